use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool, within};
use crate::{
    error::Result,
    git::{self, log::Commit},
    row::Row,
    text,
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Arguments {
    /// 1 to 200. Default 20.
    limit: Option<usize>,
    /// Branch, tag, commit or range such as main..HEAD.
    r#ref: Option<String>,
    paths: Vec<String>,
    /// Commits to skip.
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    commits: Vec<Commit>,
    next_offset: Option<usize>,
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
        let mut commits = call.repository()?.log(r#ref.as_deref(), &paths, offset, limit + 1)?;
        let next_offset = (commits.len() > limit).then(|| offset + limit);
        commits.truncate(limit);
        Ok(Output { commits, next_offset })
    }
}

impl Present for Output {
    fn text(&self) -> String {
        if self.commits.is_empty() {
            return "No commits.".into();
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
