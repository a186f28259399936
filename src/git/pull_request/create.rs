//! Pushes the current branch and opens its pull request, under one approval.

use serde_json::json;

use super::{Changed, PullRequest, PullRequests, changed, checked_title, shown_body};
use crate::{
    error::{Error, Result},
    git::{Done, change::Risk},
    github::Unanswered,
    host,
    text::{self, file_name},
    wording,
};

const MAX_ATTEMPTS: u32 = 3;

pub struct Proposal<'a> {
    pub title: &'a str,
    pub body: &'a str,
    /// By default the repository's default branch.
    pub base: Option<&'a str>,
    pub draft: bool,
}

impl PullRequests<'_> {
    pub fn create(&self, Proposal { title, body, base, draft }: Proposal) -> Result<Changed> {
        let title = checked_title(title)?;
        let head = self.local.head()?;
        let branch = head.on_branch()?;
        let (remote, home) = self.home_of(branch)?;
        let (default_branch, open) = self.open_from(branch)?;
        let base = base.or(default_branch.as_deref()).unwrap_or("main");
        // Otherwise the push would go straight to the base.
        if home == self.repo
            && (branch == base
                || Some(branch) == default_branch.as_deref()
                    && self.local.options.push_before_pr_create)
        {
            return Err(Error::new(
                "on-base-branch",
                format!(
                    "The current branch is {}, which pull requests go into.",
                    file_name(branch)
                ),
                wording::for_panel(
                    "Create a branch with git_branch first.",
                    "Create a branch first.",
                ),
            ));
        }
        let existing = |open: Vec<PullRequest>| {
            open.into_iter().find(|pull| pull.comes_from(&home) && pull.base == base)
        };
        if let Some(pull_request) = existing(open) {
            let summary = format!(
                "Nothing was pushed or created: {} is open already. Push the branch, or edit that pull request.",
                self.name(&pull_request)
            );
            return Ok(Changed { done: Done::unchanged(summary), pull_request });
        }

        if Some(base) != default_branch.as_deref() {
            self.require_base(base)?;
        }
        self.screen(Some(&title), Some(body))?;
        let source = format!("{}:{branch}", home.owner);
        let question = format!(
            "Open a {}pull request in {} from {} into {}?\nTitle: {}\nBody: {}",
            if draft { "draft " } else { "" },
            self.repo,
            text::quoted(&source),
            file_name(base),
            text::quoted(&title),
            shown_body(body),
        );
        let pushed = if self.local.options.push_before_pr_create {
            let push = self.local.plan_push(remote, branch)?;
            let change = self.local.approve(
                &format!("{}\n{question}", push.question()),
                self.local.push_risk(&push)?,
            )?;
            Some(push.apply(change)?)
        } else {
            // The panel's form does not say which repository it goes to.
            self.approve(question, self.local.risk_of_click(true, Risk::Ordinary))?;
            None
        };

        let mut fields =
            json!({ "title": title, "body": body, "head": source, "base": base, "draft": draft });
        if home != self.repo && home.owner.eq_ignore_ascii_case(&self.repo.owner) {
            fields["head_repo"] = home.to_string().into();
        }
        let created = self.post(&fields, || Ok(existing(self.open_from(branch)?.1)));
        let pull = created.map_err(|error| match &pushed {
            Some(pushed) => Error {
                message: format!(
                    "{} But no pull request is confirmed. {}",
                    pushed.summary, error.message
                ),
                ..error
            },
            None => error,
        })?;
        let mut outcome = changed(format!("Opened {}.", self.name(&pull)), pull);
        outcome.done.notes.extend(
            pushed.into_iter().flat_map(|pushed| [pushed.summary].into_iter().chain(pushed.notes)),
        );
        Ok(outcome)
    }

    /// Sending again is safe, since GitHub allows one open pull request for a head and a base.
    fn post(
        &self,
        fields: &serde_json::Value,
        find: impl Fn() -> Result<Option<PullRequest>>,
    ) -> Result<PullRequest> {
        let mut attempt = 1;
        loop {
            let error = match self.api.send_once(self.api.json("POST", &self.path("pulls"), fields))
            {
                Ok(reply)
                    if reply.status() == 422 && reply.message().contains("already exists") =>
                {
                    reply.refusal("open the pull request")
                }
                Ok(reply) => {
                    return Ok(PullRequest::from_rest(
                        &reply.success("open the pull request")?.json()?,
                    ));
                }
                Err(Unanswered::NotApplied(error)) => return Err(error),
                Err(Unanswered::MaybeApplied(error)) => error,
            };
            host::back_off(attempt, 250, 2000);
            match find()? {
                Some(pull) => return Ok(pull),
                None if attempt == MAX_ATTEMPTS => return Err(error),
                None => attempt += 1,
            }
        }
    }
}
