//! Merges the head that was approved, and no other.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Changed, PullRequest, PullRequests, changed};
use crate::{
    error::{Error, Result},
    git::{
        Done,
        change::{Risk, still},
        short,
    },
    github::Unanswered,
    host,
    text::{self, file_name},
    wording,
};

const MAX_ATTEMPTS: u32 = 3;
const SHORTEST_SHA: usize = 7;

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[default]
    Merge,
    Squash,
    Rebase,
}

impl PullRequests<'_> {
    /// `seen` is the head that the caller looked at, if it wants no other merged. Likewise `base`.
    pub fn merge(
        &self,
        number: Option<u32>,
        method: Method,
        seen: Option<&str>,
        base: Option<&str>,
    ) -> Result<Changed> {
        if seen.is_some_and(|sha| sha.len() < SHORTEST_SHA) {
            return Err(Error::argument(
                "sha is too short.",
                format!("Give at least {SHORTEST_SHA} characters of the head's commit id."),
            ));
        }
        let (mut pull, details) = self.view(number)?;
        let name = self.name(&pull);
        if pull.state == "merged" {
            let done = Done {
                commit: details.merge_commit,
                ..Done::unchanged(format!("{name} was merged already."))
            };
            return Ok(Changed { done, pull_request: pull });
        }
        let obstacle = match details.mergeable.as_str() {
            _ if !pull.is_open() => Some((
                "is closed",
                wording::for_panel("Reopen it with the action edit.", "Reopen it first."),
            )),
            _ if pull.draft => Some((
                "is a draft",
                wording::for_panel(
                    "Mark it ready with the action edit and draft false.",
                    "Mark it ready for review first.",
                ),
            )),
            _ if base.is_some_and(|base| base != pull.base) => Some((
                "has another base",
                wording::for_panel(
                    "Leave base out, or change it with the action edit.",
                    "Look at it again, then merge.",
                ),
            )),
            "conflicting" => {
                Some(("conflicts with its base", "Merge the base into its branch, and push."))
            }
            _ => None,
        };
        if let Some((fact, hint)) = obstacle {
            return Err(Error::new("not-mergeable", format!("{name} {fact}."), hint));
        }
        still(
            seen.is_none_or(|sha| pull.sha.starts_with(&sha.to_lowercase())),
            "The pull request's head",
        )?;

        let how = match method {
            Method::Merge => "with a merge commit",
            Method::Squash => "squashed",
            Method::Rebase => "rebased",
        };
        let question = format!(
            "Merge {name} into {}, {how}?\nHead: {} at {}, {} by {}.\nChecks: {}. Reviews: {}.",
            file_name(&pull.base),
            file_name(&pull.head),
            short(&pull.sha),
            text::count(details.commits as usize, "commit"),
            file_name(&pull.author),
            details.checks_state,
            details.review_decision.as_deref().unwrap_or("no decision").replace('_', " "),
        );
        let unpushed = self.unpushed_note(&pull)?;
        self.approve(question + &text::bullets("Note", unpushed.as_slice()), Risk::Destructive)?;
        // GitHub ties the merge to the head, but not to the base.
        still(self.view_number(pull.number)?.0.base == pull.base, "The pull request's base")?;

        let commit = self.put_merge(&pull, method)?;
        pull.state = "merged".into();
        let mut outcome = changed(
            format!("Merged {name} into {} as {}.", file_name(&pull.base), short(&commit)),
            pull,
        );
        outcome.done.commit = Some(commit);
        outcome.done.notes.extend(unpushed);
        Ok(outcome)
    }

    fn unpushed_note(&self, pull: &PullRequest) -> Result<Option<String>> {
        let ours = self.home_of(&pull.head).is_ok_and(|(_, home)| pull.comes_from(&home));
        let tip = self.local.resolve(&format!("refs/heads/{}", pull.head))?.filter(|_| ours);
        let Some((tip, merged)) = tip.zip(self.local.resolve(&pull.sha)?) else { return Ok(None) };
        let count = self.local.commits_beyond(&tip, &[merged])?.len();
        Ok((count > 0).then(|| {
            format!(
                "The merge leaves out {} of the local branch, not pushed.",
                text::count(count, "commit")
            )
        }))
    }

    fn put_merge(&self, pull: &PullRequest, method: Method) -> Result<String> {
        let path = self.path(&format!("pulls/{}/merge", pull.number));
        let fields = json!({ "sha": pull.sha, "merge_method": method });
        let mut attempt = 1;
        loop {
            let reply = match self.api.send_once(self.api.json("PUT", &path, &fields)) {
                Ok(reply) => reply,
                Err(Unanswered::NotApplied(error)) => return Err(error),
                Err(Unanswered::MaybeApplied(error)) => {
                    return self.confirm(error, || {
                        let (now, details) = self.view_number(pull.number)?;
                        Ok(details
                            .merge_commit
                            .filter(|_| now.state == "merged" && now.sha == pull.sha))
                    });
                }
            };
            still(reply.status() != 409, "The pull request's head")?;
            if attempt == MAX_ATTEMPTS || !reply.message().contains("Base branch was modified") {
                let merged: Value = reply.success("merge the pull request")?.json()?;
                return Ok(merged["sha"].as_str().unwrap_or_default().into());
            }
            host::back_off(attempt, 500, 4000);
            attempt += 1;
        }
    }
}
