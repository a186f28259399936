use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::Result,
    git::{
        self,
        status::{File, Status},
    },
    row::Row,
    text::{self, file_name},
};

const MAX_SHOWN: usize = 100;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {}

pub struct GitStatus;

impl Tool for GitStatus {
    const NAME: &str = "git_status";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str = "Show the branch, its upstream, any merge or rebase in progress, and staged, unstaged, untracked and conflicted files.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::git(&["status", "hash-object"]);

    type Arguments = Arguments;
    type Output = Status;

    fn run(_: Arguments, call: &Call) -> Result<Status> {
        call.repository()?.status()
    }
}

impl Present for Status {
    fn text(&self) -> String {
        let mut first = match (&self.branch, &self.commit) {
            (Some(branch), Some(_)) => format!("On branch {}", file_name(branch)),
            (Some(branch), None) => format!("On branch {}, with no commits yet", file_name(branch)),
            (None, commit) => {
                format!("HEAD is detached at {}", git::short(commit.as_deref().unwrap_or_default()))
            }
        };
        first += &match (self.upstream.as_deref().map(file_name), self.ahead.zip(self.behind)) {
            (Some(upstream), Some((ahead, behind))) => {
                format!(", {ahead} ahead of and {behind} behind {upstream}.")
            }
            (Some(upstream), None) => format!("; its upstream {upstream} is gone."),
            (None, _) => "; no upstream.".to_owned(),
        };
        let mut lines = vec![first];
        lines.extend(self.in_progress.map(|name| format!("A {name} is in progress.")));
        let groups = [
            ("Conflicted", &self.conflicted),
            ("Staged", &self.staged),
            ("Unstaged", &self.unstaged),
            ("Untracked", &self.untracked),
        ];
        for (heading, files) in groups.iter().filter(|(_, files)| !files.is_empty()) {
            let shown = if files.len() > MAX_SHOWN {
                format!(", first {MAX_SHOWN} shown")
            } else {
                String::new()
            };
            lines.push(format!("{heading} ({}{shown}):", files.len()));
            lines.extend(files.iter().take(MAX_SHOWN).map(line));
        }
        if self.truncated {
            lines.push("There are more: the lists stop at maxOutputBytes.".into());
        } else if groups.iter().all(|(_, files)| files.is_empty()) {
            lines.push("No changes.".into());
        }
        lines.join("\n") + &text::bullets("Note", &self.notes)
    }
}

fn line(file: &File) -> String {
    let path = file_name(&file.path);
    match (file.change, &file.from) {
        ("untracked", _) => format!("  {path}"),
        (change, Some(from)) => format!("  {change}: {} -> {path}", file_name(from)),
        (change, None) => {
            format!("  {change}: {path}{}", file.submodule.map_or("", |_| " (submodule)"))
        }
    }
}
