//! Edits a pull request, and comments on one.

use serde_json::{Map, Value, json};

use super::{Changed, PullRequest, PullRequests, State, changed, checked_title, shown_body};
use crate::{
    error::{Error, Result},
    git::change::Risk,
    github::{Unanswered, graphql::Answer},
    host::{self, Door},
    text::{self, file_name},
    wording,
};

const MAX_LOOKS: u32 = 3;

/// What is None stays as it is.
pub struct Edit<'a> {
    pub title: Option<&'a str>,
    pub body: Option<&'a str>,
    pub base: Option<&'a str>,
    pub state: Option<State>,
    pub draft: Option<bool>,
}

impl PullRequests<'_> {
    pub fn edit(
        &self,
        number: Option<u32>,
        Edit { title, body, base, state, draft }: Edit,
    ) -> Result<Changed> {
        let title = title.map(checked_title).transpose()?;
        let state = match state {
            None => None,
            Some(State::Open) => Some("open"),
            Some(State::Closed) => Some("closed"),
            Some(_) => {
                return Err(Error::argument(
                    "The action edit takes the state open or closed.",
                    "To merge, use the action merge.",
                ));
            }
        };
        // A model that fills in every argument does not mean to wipe the description.
        let alone = title.is_none() && base.is_none() && state.is_none() && draft.is_none();
        let literal = alone || self.local.caller.door == Door::Panel;
        let body = body.filter(|body| literal || !body.trim().is_empty());
        let mut fields = Map::new();
        let mut lines = Vec::new();
        let mut set = |name: &str, value: Option<&str>, show: fn(&str) -> String| {
            fields.extend(value.map(|value| (name.to_owned(), value.into())));
            lines.extend(value.map(|value| format!("New {name}: {}", show(value))));
        };
        set("title", title.as_deref(), text::quoted);
        set("body", body, shown_body);
        set("base", base, file_name);
        set("state", state, file_name);
        lines.extend(draft.map(|draft| {
            if draft { "Make it a draft." } else { "Mark it ready for review." }.to_owned()
        }));
        if lines.is_empty() {
            return Err(Error::argument(
                "The action edit has nothing to change.",
                wording::for_panel(
                    "Pass title, body, base, state or draft.",
                    "Change something first.",
                ),
            ));
        }

        let (mut pull, _) = self.view(number)?;
        base.map(|base| self.require_base(base)).transpose()?;
        self.screen(title.as_deref(), body)?;
        self.approve(
            format!("Edit {}?\n{}", self.name(&pull), lines.join("\n")),
            Risk::Reversible,
        )?;
        if !fields.is_empty() {
            // Setting the same values twice does no harm.
            let request = self.api.json(
                "PATCH",
                &self.path(&format!("pulls/{}", pull.number)),
                &fields.into(),
            );
            pull = PullRequest::from_rest(
                &self.api.send(request)?.success("edit the pull request")?.json()?,
            );
        }
        if let Some(draft) = draft.filter(|draft| *draft != pull.draft) {
            self.set_draft(&pull, draft)?;
            pull.draft = draft;
        }
        Ok(changed(format!("Edited {}.", self.name(&pull)), pull))
    }

    /// REST cannot do this.
    fn set_draft(&self, pull: &PullRequest, draft: bool) -> Result<()> {
        let doing = "change whether it is a draft";
        let mutation =
            if draft { "convertPullRequestToDraft" } else { "markPullRequestReadyForReview" };
        let query = format!(
            "mutation($id:ID!){{{mutation}(input:{{pullRequestId:$id}}){{clientMutationId}}}}"
        );
        let body = json!({ "query": query, "variables": { "id": pull.id } });
        let answer: Answer = self
            .api
            .send(self.api.graphql(body.to_string().into_bytes()))?
            .success(doing)?
            .json()?;
        answer.errors.first().map_or(Ok(()), |problem| Err(problem.refusal(doing)))
    }

    pub fn comment(&self, number: Option<u32>, body: &str) -> Result<Changed> {
        if body.trim().is_empty() {
            return Err(Error::argument("body is blank.", "Give the comment's text."));
        }
        let (pull, before) = self.view(number)?;
        self.screen(None, Some(body))?;
        self.approve(
            format!("Comment on {}?\nComment: {}", self.name(&pull), shown_body(body)),
            Risk::Ordinary,
        )?;

        let request = self.api.json(
            "POST",
            &self.path(&format!("issues/{}/comments", pull.number)),
            &json!({ "body": body }),
        );
        let url = match self.api.send_once(request) {
            Ok(reply) => reply.success("add the comment")?.json::<Value>()?["html_url"]
                .as_str()
                .unwrap_or(&pull.url)
                .to_owned(),
            Err(Unanswered::NotApplied(error)) => return Err(error),
            Err(Unanswered::MaybeApplied(error)) => self.confirm(error, || {
                let mut comments = self.view_number(pull.number)?.1.comments;
                comments.retain(|new| {
                    new.mine && !before.comments.iter().any(|old| old.url == new.url)
                });
                let words = text::collapse_whitespace;
                Ok(comments
                    .into_iter()
                    .find(|new| words(&new.body) == words(body))
                    .map(|new| new.url))
            })?,
        };
        Ok(changed(format!("Commented on {}: {url}", self.name(&pull)), pull))
    }

    /// After a lost reply, looks for the write's effect. It is never sent again: it may still land.
    pub(super) fn confirm<T>(
        &self,
        lost: Error,
        look: impl Fn() -> Result<Option<T>>,
    ) -> Result<T> {
        for attempt in 1..=MAX_LOOKS {
            host::back_off(attempt, 500, 4000);
            if let Ok(Some(effect)) = look() {
                return Ok(effect);
            }
        }
        Err(Error::new(
            "outcome-unknown",
            format!("GitHub's answer was lost, and the change does not show. {}", lost.message),
            "It was not sent again. View the pull request before repeating it.",
        ))
    }
}
