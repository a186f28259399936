use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::Result,
    git::{
        self,
        diff::{Diff, FileSummary},
    },
    row::Row,
    text::{count, file_name},
};

const MAX_SHOWN: usize = 200;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Arguments {
    staged: bool,
    /// Files or folders, not patterns. Includes their untracked files.
    paths: Vec<String>,
    /// To continue a long patch.
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    offset: usize,
    #[serde(flatten)]
    diff: Diff,
}

pub struct GitDiff;

impl Tool for GitDiff {
    const NAME: &str = "git_diff";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str = "Show unstaged or staged changes: a summary and the patch.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::git(&["diff", "ls-files"]);

    type Arguments = Arguments;
    type Output = Output;

    fn run(Arguments { staged, paths, offset }: Arguments, call: &Call) -> Result<Output> {
        Ok(Output { offset, diff: call.repository()?.diff(staged, &paths, offset)? })
    }
}

impl Present for Output {
    fn text(&self) -> String {
        let Diff { files, patch, next_offset, truncated } = &self.diff;
        if files.is_empty() && patch.is_empty() {
            return "No differences.".into();
        }
        let mut lines = Vec::new();
        if self.offset == 0 {
            lines.push(format!("{} changed:", count(files.len(), "file")));
            lines.extend(files.iter().take(MAX_SHOWN).map(line));
            lines.extend(
                (files.len() > MAX_SHOWN)
                    .then(|| format!("  and {} more", files.len() - MAX_SHOWN)),
            );
        }
        lines.push(patch.strip_suffix('\n').unwrap_or(patch).to_owned());
        lines.extend(next_offset.map(|offset| format!("The patch continues at offset {offset}.")));
        lines.extend(
            truncated.then(|| {
                "The whole diff is too large to show. Name fewer paths for the rest.".into()
            }),
        );
        lines.join("\n")
    }
}

fn line(file: &FileSummary) -> String {
    let from =
        file.from.as_ref().map(|from| format!("{} -> ", file_name(from))).unwrap_or_default();
    let counts = file
        .added
        .zip(file.removed)
        .map_or("binary".into(), |(added, removed)| format!("+{added} -{removed}"));
    format!("  {from}{} ({counts})", file_name(&file.path))
}
