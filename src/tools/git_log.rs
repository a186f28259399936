use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool, within};
use crate::{
    error::Result,
    git::{self, log::Commit},
    given,
    row::Row,
    text,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// 1 to 200. Default 20.
    limit: Option<usize>,
    /// Branch, tag, commit or range such as main..HEAD.
    r#ref: Option<String>,
    paths: Option<Vec<String>>,
    /// Commits to skip.
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    commits: Vec<Commit>,
    next_offset: Option<usize>,
    notes: Vec<String>,
}

pub struct GitLog;

impl Tool for GitLog {
    const NAME: &str = "git_log";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str = "List commits, newest first.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::git(&["log"]);

    type Arguments = Arguments;
    type Output = Output;

    fn run(Arguments { limit, r#ref, paths, offset }: Arguments, call: &Call) -> Result<Output> {
        let limit = within("limit", limit, 20, 200)?;
        let (paths, offset) = (paths.unwrap_or_default(), offset.unwrap_or_default());
        let mut commits = call.repository()?.log(given::text(&r#ref), &paths, offset, limit + 1)?;
        let next_offset = (commits.len() > limit).then(|| offset + limit);
        commits.truncate(limit);
        let note = (commits.is_empty() && offset == 0 && !paths.is_empty())
            .then(|| "Paths are names, not patterns.".to_owned());
        Ok(Output { commits, next_offset, notes: Vec::from_iter(note) })
    }
}

impl Present for Output {
    fn text(&self) -> String {
        if self.commits.is_empty() {
            return format!("No commits.{}", text::bullets("Note", &self.notes));
        }
        let line = |commit: &Commit| {
            let refs = if commit.refs.is_empty() {
                String::new()
            } else {
                format!(" ({})", commit.refs.join(", "))
            };
            let author = text::to_line(&commit.author, 60).unwrap_or_default();
            format!("{} {author}, {}{refs}", commit.label(), text::prefix(&commit.date, 10))
        };
        let more = self.next_offset.map(|offset| format!("More from offset {offset}."));
        self.commits.iter().map(line).chain(more).collect::<Vec<_>>().join("\n")
    }
}
