//! Commits exactly what was staged when the person was asked.

use super::{
    Done, Repository,
    change::{Change, Risk, listed, still},
    command::{Command, fields},
    programs::NO_HOOKS,
    repository::{Head, short},
    status::change_name,
};
use crate::{
    error::{Error, Result},
    screening::Screening,
    text, wording,
};

const MAX_MESSAGE: usize = 65_536;
const MAX_MESSAGE_SHOWN: usize = 2000;

/// Each changed path with its modes and object ids. With the parent, that fixes the tree.
const RAW: [&str; 6] =
    ["--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--ignore-submodules=none"];

#[derive(PartialEq)]
struct Staged {
    head: Head,
    operation: Option<&'static str>,
    raw: Vec<u8>,
}

impl Repository<'_> {
    pub fn commit(&self, message: &str) -> Result<Done> {
        let message = checked_message(message)?;
        let staged = self.staged()?;
        let files = self.name_staged(&staged)?;
        let mut screening = Screening::new(self.options.block_secrets);
        screening.check("the commit message", message.as_bytes());
        self.screen_staged(&mut screening)?;
        screening.settle("committed", self.caller)?;

        let target = staged.head.describe();
        let concluding = staged
            .operation
            .filter(|name| *name != "bisect")
            .map(|name| format!(" during a {name}"));
        let plan = format!(
            "Commit {} to {target}{}?\nMessage: {}\nFiles: {}.",
            text::count(files.len(), "file"),
            concluding.unwrap_or_default(),
            text::quoted(&text::shorten(&text::collapse_whitespace(&message), MAX_MESSAGE_SHOWN)),
            listed(files.iter().cloned()),
        );
        let change = self.approve(&plan, Risk::Ordinary)?;
        let tree = change.repository.git("write-tree").text()?;
        still(change.repository.staged()? == staged, "What is staged")?;
        git_commit(&change, &message).run()?;
        let commit = keep_to_tree(&change, &staged, &tree, &message)?;

        let summary = format!(
            "Committed {} to {target} as {}.",
            text::count(files.len(), "file"),
            short(&commit)
        );
        let mut done = change.done(summary);
        if staged.operation == Some("rebase") {
            done.notes.push(
                "The rebase is still in progress, until git rebase --continue is run.".into(),
            );
        }
        Ok(Done { branch: staged.head.branch, commit: Some(commit), ..done })
    }

    fn staged(&self) -> Result<Staged> {
        let raw = self.git("diff").args(["--cached"]).args(RAW).max_output(u32::MAX).run()?;
        Ok(Staged { head: self.head()?, operation: self.operation()?, raw })
    }

    fn name_staged(&self, staged: &Staged) -> Result<Vec<String>> {
        let mut files = Vec::new();
        let mut fields = fields(&staged.raw);
        while let (Some([.., letter]), Some(path)) = (fields.next(), fields.next()) {
            let name = text::file_name(&self.place.shown(path));
            if *letter == b'U' {
                return Err(Error::new(
                    "conflict",
                    format!("{name} still has a conflict."),
                    wording::for_panel(
                        "Resolve and stage each file that git_status lists as conflicted.",
                        "Resolve and stage each conflicted file.",
                    ),
                ));
            }
            files.push(format!("{name} ({})", change_name(*letter).unwrap_or_default()));
        }
        if files.is_empty() && staged.operation != Some("merge") {
            return Err(Error::new(
                "nothing-staged",
                "Nothing is staged, so there is nothing to commit.",
                wording::for_panel("Stage files with git_stage first.", "Stage files first."),
            ));
        }
        Ok(files)
    }
}

fn git_commit(change: &Change, message: &str) -> Command {
    change.git("commit").args(["--quiet", "--cleanup=whitespace", "--file=-"]).input(message)
}

/// A hook can stage more while git commits. That was neither screened nor approved, so it does not stay.
fn keep_to_tree(change: &Change, staged: &Staged, tree: &str, message: &str) -> Result<String> {
    let repository = &change.repository;
    let head =
        |suffix| repository.git("rev-parse").args(["--verify", &format!("HEAD{suffix}")]).text();
    let made = head("")?;
    if head("^{tree}")? == tree {
        return Ok(made);
    }
    if staged.operation == Some("merge") {
        // Taking it back would forget the merge.
        repository.git("read-tree").args([tree]).run()?;
        git_commit(change, message)
            .config("core.hooksPath", NO_HOOKS)
            .args(["--amend", "--allow-empty"])
            .run()?;
        return head("");
    }
    let undo = match &staged.head.commit {
        Some(parent) => ["HEAD", parent, &made],
        None => ["-d", "HEAD", &made],
    };
    repository.git("update-ref").args(undo).run()?;
    Err(Error::new(
        "changed-meanwhile",
        "A hook changed what was staged, so the commit was taken back. Its changes are still staged.",
        wording::for_panel(
            "Review them with git_diff, then commit again.",
            "Review them, then commit again.",
        ),
    ))
}

fn checked_message(message: &str) -> Result<String> {
    let message = message.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n");
    let fault = if message.is_empty() {
        "is blank"
    } else if message.contains('\0') {
        "contains a NUL character"
    } else if text::length(&message) > MAX_MESSAGE {
        "is too long"
    } else {
        return Ok(message);
    };
    Err(Error::argument(
        format!("message {fault}."),
        format!("Give 1 to {MAX_MESSAGE} characters of text."),
    ))
}
