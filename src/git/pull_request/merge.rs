//! Merges the head that was approved, and no other.
//!
//! GitHub's endpoint bypasses protection for anyone who may, without being asked to. So the merge
//! state is read before the question, and again before each request.

use serde_json::{Value, json};

use super::{
    Changed, Details, Method, PERMISSIONS, PullRequest, PullRequests, Readiness, changed,
    readiness::Obstacle,
};
use crate::{
    consent,
    error::{Error, Result},
    git::{
        Done,
        change::{Risk, still},
        short,
    },
    github::Unanswered,
    host::{self, git},
    text::{self, file_name},
    wording,
};

const MAX_ATTEMPTS: u32 = 3;
const MAX_WAITS: u32 = 4;
const SHORTEST_SHA: usize = 7;

#[derive(Clone, Copy)]
pub struct Merge<'a> {
    pub method: Method,
    /// The head that the caller looked at, if it wants no other merged.
    pub sha: Option<&'a str>,
    /// Likewise.
    pub base: Option<&'a str>,
    /// Ask a person to bypass the base's protection, if the merge needs that.
    pub bypass: bool,
}

impl PullRequests<'_> {
    pub fn merge(&self, number: Option<u32>, merge: Merge) -> Result<Changed> {
        if merge.sha.is_some_and(|sha| sha.len() < SHORTEST_SHA) {
            return Err(Error::argument(
                "sha is too short.",
                format!("Give at least {SHORTEST_SHA} characters of the head's commit id."),
            ));
        }
        let (mut pull, details) = self.once_worked_out(self.view(number)?)?;
        let (name, base) = (self.name(&pull), file_name(&pull.base));
        if pull.state == "merged" {
            let done = Done {
                commit: details.merge_commit,
                ..Done::unchanged(format!("{name} was merged already."))
            };
            return Ok(Changed { done, pull_request: pull });
        }
        let readiness = self.require_mergeable(&pull, &details, merge)?;
        let is_bypass = !readiness.unmet_rules.is_empty();
        if is_bypass && !(merge.bypass && readiness.offers_bypass) {
            return Err(protected(&name, &base, readiness));
        }

        let mut notes = Vec::from_iter(self.unpushed_note(&pull)?);
        let plan = format!(
            "{name} into {base}, {}{}",
            describe(&pull, &details, merge.method),
            text::bullets("Note", &notes)
        );
        if is_bypass {
            let unmet = readiness.unmet_in_words();
            let question = format!(
                "Bypass the protection of {base}, and merge {plan}\nThis skips every rule that it does not meet: {unmet}."
            );
            consent::require_person(&question, self.local.caller)?;
            git::lock(&self.local.place.common_dir);
            notes.push(format!("The protection of {base} was bypassed: {unmet}."));
        } else {
            self.approve(format!("Merge {plan}"), Risk::Destructive)?;
        }

        let commit = self.put_merge(&pull, merge, readiness)?;
        pull.state = "merged".into();
        let mut outcome =
            changed(format!("Merged {name} into {base} as {}.", short(&commit)), pull);
        outcome.done.commit = Some(commit);
        outcome.done.notes = notes;
        Ok(outcome)
    }

    /// Views it again, for a few seconds, while its merge state is unknown.
    fn once_worked_out(&self, mut view: (PullRequest, Details)) -> Result<(PullRequest, Details)> {
        for attempt in 1..=MAX_WAITS {
            if !view.0.is_open() || !view.1.is_being_worked_out() {
                break;
            }
            host::back_off(attempt, 500, 4000);
            view = self.view_number(view.0.number)?;
        }
        Ok(view)
    }

    /// Refuses whatever a bypass would not get past.
    fn require_mergeable<'d>(
        &self,
        pull: &PullRequest,
        details: &'d Details,
        merge: Merge,
    ) -> Result<&'d Readiness> {
        let name = self.name(pull);
        let refuse = |fact: &str, hint: &str| {
            Err(Error::new("not-mergeable", format!("{name} {fact}."), hint))
        };
        let Some(readiness) = &details.readiness else {
            let hint = wording::for_panel("Reopen it with the action edit.", "Reopen it first.");
            return refuse("is closed", hint);
        };
        if merge.base.is_some_and(|base| base != pull.base) {
            let hint = wording::for_panel(
                "Leave base out, or change it with the action edit.",
                "Look at it again, then merge.",
            );
            return refuse("has another base", hint);
        }
        if let Some(obstacle) = readiness.obstacle {
            return Err(obstructed(&name, &pull.url, obstacle));
        }
        let is_seen = merge.sha.is_none_or(|sha| pull.sha.starts_with(&sha.to_lowercase()));
        still(is_seen, "The pull request's head")?;
        if details.is_being_worked_out() {
            return refuse(
                "has a merge state that GitHub has not yet worked out",
                "Try again in a minute.",
            );
        }
        if !readiness.methods.contains(&merge.method) {
            return refuse(
                &format!("cannot be merged by the method {}", merge.method.name()),
                &format!("Use the method {}.", readiness.methods_in_words()),
            );
        }
        Ok(readiness)
    }

    /// GitHub ties a merge to the head, but not to the base or to the rules that it meets.
    fn require_as_approved(
        &self,
        pull: &PullRequest,
        merge: Merge,
        approved: &Readiness,
    ) -> Result<()> {
        let (now, details) = self.once_worked_out(self.view_number(pull.number)?)?;
        still(now.is_open(), "The pull request's state")?;
        still(now.base == pull.base, "The pull request's base")?;
        still(now.sha == pull.sha, "The pull request's head")?;
        let unmet = &self.require_mergeable(&now, &details, merge)?.unmet_rules;
        still(
            unmet.iter().all(|rule| approved.unmet_rules.contains(rule)),
            "The pull request's merge state",
        )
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

    fn put_merge(&self, pull: &PullRequest, merge: Merge, approved: &Readiness) -> Result<String> {
        let path = self.path(&format!("pulls/{}/merge", pull.number));
        let fields = json!({ "sha": pull.sha, "merge_method": merge.method });
        let mut attempt = 1;
        loop {
            self.require_as_approved(pull, merge, approved)?;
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

/// The question, from the method on.
fn describe(pull: &PullRequest, details: &Details, method: Method) -> String {
    let how = match method {
        Method::Merge => "with a merge commit",
        Method::Squash => "squashed",
        Method::Rebase => "rebased",
    };
    format!(
        "{how}?\nHead: {} at {}, {} by {}.\nChecks: {}. Reviews: {}.",
        file_name(&pull.head),
        short(&pull.sha),
        text::count(details.commits as usize, "commit"),
        file_name(&pull.author),
        details.checks_state,
        details.review_decision.as_deref().unwrap_or("no decision").replace('_', " "),
    )
}

fn obstructed(name: &str, url: &str, obstacle: Obstacle) -> Error {
    let message = format!("{name} {}.", obstacle.fact());
    let hint = match obstacle {
        Obstacle::Permission => return Error::new("permission-denied", message, PERMISSIONS),
        Obstacle::Draft => wording::for_panel(
            "Mark it ready with the action edit and draft false.",
            "Mark it ready for review first.",
        )
        .into(),
        Obstacle::Conflicts => "Merge the base into its branch, and push.".into(),
        Obstacle::Stack | Obstacle::Queue | Obstacle::Methods => {
            wording::user_must(&format!("go on at GitHub itself: {url}"))
        }
    };
    Error::new("not-mergeable", message, hint)
}

fn protected(name: &str, base: &str, readiness: &Readiness) -> Error {
    let otherwise = match readiness.offers_bypass {
        true => wording::for_person(
            "Only if the user asks to bypass the protection, pass bypass true; they must then confirm it.",
            wording::for_panel(
                "Or pass bypass true, and confirm it at the prompt.",
                "Or choose Bypass and merge.",
            ),
        ),
        false => "This token's user may not bypass them.",
    };
    Error::new(
        "merge-blocked",
        format!("{name} does not meet the rules of {base}: {}.", readiness.unmet_in_words()),
        format!("Merge it once it meets them. {otherwise}"),
    )
}
