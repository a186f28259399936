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
    text::{bullets, count, file_name},
};

const MAX_SHOWN: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    staged: Option<bool>,
    /// Files or folders, not patterns. Includes their untracked files.
    paths: Option<Vec<String>>,
    /// To continue a long patch.
    offset: Option<usize>,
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
        let (paths, offset) = (paths.unwrap_or_default(), offset.unwrap_or_default());
        let diff = call.repository()?.diff(staged.unwrap_or_default(), &paths, offset)?;
        Ok(Output { offset, diff })
    }
}

impl Present for Output {
    fn text(&self) -> String {
        let Diff { files, patch, next_offset, truncated, notes } = &self.diff;
        let notes = bullets("Note", notes);
        if files.is_empty() && patch.is_empty() {
            return format!("No differences.{notes}");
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
        lines.join("\n") + &notes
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
