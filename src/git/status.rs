//! What differs between HEAD, the index and the working tree.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Repository,
    command::{fields, lossy},
    place::Paths,
    programs,
};
use crate::{error::Result, host::Door, text};

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// The top of the working tree.
    pub root: String,
    /// Absent when HEAD is detached.
    pub branch: Option<String>,
    /// Absent before the first commit.
    pub commit: Option<String>,
    pub upstream: Option<String>,
    /// Absent if there is no upstream, or it is gone.
    pub ahead: Option<u64>,
    pub behind: Option<u64>,
    /// merge, rebase, cherry-pick, revert or bisect.
    pub in_progress: Option<&'static str>,
    pub staged: Vec<File>,
    pub unstaged: Vec<File>,
    pub untracked: Vec<File>,
    pub conflicted: Vec<File>,
    /// The lists stop at maxOutputBytes.
    pub truncated: bool,
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct File {
    /// From the workspace.
    pub path: String,
    pub change: &'static str,
    /// The path before a rename or copy.
    pub from: Option<String>,
    pub submodule: Option<bool>,
}

/// One line of the porcelain format. Paths are from the top of the repository, and any bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub kind: Kind,
    pub path: Vec<u8>,
    pub from: Option<Vec<u8>>,
    pub submodule: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Git's letters, with `.` for no change.
    Tracked {
        index: u8,
        worktree: u8,
    },
    Conflicted {
        ours: u8,
        theirs: u8,
    },
    Untracked,
}

/// `dirty` compares a submodule's commit without starting git inside it.
const FORMAT: [&str; 3] = ["--porcelain=v2", "-z", "--ignore-submodules=dirty"];

impl Repository<'_> {
    pub fn status(&self) -> Result<Status> {
        // The panel lists each file that it can act on. For a model, a new folder is one line.
        let in_panel = self.caller.door == Door::Panel;
        let untracked = if in_panel { "-uall" } else { "-unormal" };
        let leaves_some_out = in_panel && !self.place.prefix.is_empty();
        let scope = if leaves_some_out { whole_workspace() } else { Paths(Vec::new()) };
        let output = self
            .git("status")
            .args(FORMAT)
            .args(["--branch", "--ahead-behind", untracked])
            .args(scope.arguments())
            .output()?;
        if output.status.is_some_and(|status| status != 0) {
            return Err(output.failure());
        }
        let mut status = Status {
            root: self.place.top.clone(),
            in_progress: self.operation()?,
            truncated: output.status.is_none(),
            ..Status::default()
        };
        for header in fields(&output.stdout).map_while(|field| field.strip_prefix(b"# ")) {
            status.read_header(&lossy(header));
        }
        for entry in parse(&output.stdout) {
            let file = |change| File {
                path: self.place.shown(&entry.path),
                change,
                from: entry
                    .from
                    .as_ref()
                    .filter(|_| matches!(change, "renamed" | "copied"))
                    .map(|from| self.place.shown(from)),
                submodule: entry.submodule.then_some(true),
            };
            match entry.kind {
                Kind::Untracked => status.untracked.push(file("untracked")),
                Kind::Conflicted { ours, theirs } => {
                    status.conflicted.push(file(conflict_name(ours, theirs)))
                }
                Kind::Tracked { index, worktree } => {
                    status.staged.extend(change_name(index).map(file));
                    status.unstaged.extend(change_name(worktree).map(file));
                }
            }
        }
        if !status.unstaged.is_empty() && programs::has_own_filter(&self.settings) {
            status.notes.push("The repository's own filters were not run, so a filtered file may only seem modified.".into());
        }
        if leaves_some_out {
            status.notes.extend(self.changes_outside()?);
        }
        Ok(status)
    }

    fn changes_outside(&self) -> Result<Option<String>> {
        let mut files = self.entries(&["-uno", "--no-renames"], &Paths(Vec::new()))?;
        files.retain(|file| !file.path.starts_with(self.place.prefix.as_bytes()));
        if files.is_empty() {
            return Ok(None);
        }
        let changed = text::count(files.len(), "changed file");
        let mut note = format!("Not listed: {changed} outside this workspace.");
        files.retain(|file| matches!(file.kind, Kind::Tracked { index, .. } if index != b'.'));
        if !files.is_empty() {
            note +=
                &format!(" A commit includes what is staged there: {}.", self.list_files(&files));
        }
        Ok(Some(note))
    }

    pub(super) fn entries(&self, options: &[&str], paths: &Paths) -> Result<Vec<Entry>> {
        Ok(parse(
            &self
                .git("status")
                .args(FORMAT)
                .args(options.iter().copied())
                .args(paths.arguments())
                .run()?,
        ))
    }
}

impl Status {
    fn read_header(&mut self, header: &str) {
        match header.split_once(' ') {
            Some(("branch.oid", commit)) if commit != "(initial)" => {
                self.commit = Some(commit.into())
            }
            Some(("branch.head", name)) if name != "(detached)" => self.branch = Some(name.into()),
            Some(("branch.upstream", name)) => self.upstream = Some(name.into()),
            Some(("branch.ab", counts)) => {
                let mut counts = counts
                    .split(' ')
                    .map(|count| count.trim_start_matches(['+', '-']).parse().ok());
                (self.ahead, self.behind) = (counts.next().flatten(), counts.next().flatten());
            }
            _ => {}
        }
    }
}

pub(super) fn whole_workspace() -> Paths {
    Paths(vec![String::new()])
}

fn parse(output: &[u8]) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut fields = fields(output);
    while let Some(line) = fields.next() {
        let (kind, words_before_path) = match *line {
            [b'1', _, index, worktree, ..] => (Kind::Tracked { index, worktree }, 8),
            [b'2', _, index, worktree, ..] => (Kind::Tracked { index, worktree }, 9),
            [b'u', _, ours, theirs, ..] => (Kind::Conflicted { ours, theirs }, 10),
            [b'?', ..] => (Kind::Untracked, 1),
            _ => continue,
        };
        let path =
            line.splitn(words_before_path + 1, |&byte| byte == b' ').last().unwrap_or_default();
        entries.push(Entry {
            kind,
            path: path.to_vec(),
            from: (line[0] == b'2').then(|| fields.next()).flatten().map(<[u8]>::to_vec),
            submodule: kind != Kind::Untracked && line.get(5) == Some(&b'S'),
        });
    }
    entries
}

pub(super) fn change_name(letter: u8) -> Option<&'static str> {
    Some(match letter {
        b'.' => return None,
        b'A' => "added",
        b'D' => "deleted",
        b'R' => "renamed",
        b'C' => "copied",
        b'T' => "type changed",
        _ => "modified",
    })
}

fn conflict_name(ours: u8, theirs: u8) -> &'static str {
    match [ours, theirs] {
        [b'D', b'D'] => "both deleted",
        [b'A', b'A'] => "both added",
        [b'A', _] => "added by us",
        [_, b'A'] => "added by them",
        [b'D', _] => "deleted by us",
        [_, b'D'] => "deleted by them",
        _ => "both modified",
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_name_survives_and_a_cut_invents_none(new in "[?u12# \n中]{1,12}", old in "[?u12# \n中]{1,12}", cut in 0usize..120) {
            let output = format!("2 R. N... 100644 100644 100644 a b R100 {new}\0{old}\0? {old}\0").into_bytes();
            let whole = super::parse(&output);
            prop_assert_eq!(whole.len(), 2);
            prop_assert_eq!((&whole[0].path, whole[0].from.as_deref()), (&new.into_bytes(), Some(old.as_bytes())));
            for (part, entry) in super::parse(&output[..cut.min(output.len())]).iter().zip(&whole) {
                prop_assert_eq!(&part.path, &entry.path);
            }
        }
    }
}
