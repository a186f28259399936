//! Stages, unstages and discards changes. Each acts on the files that its prompt counted.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Done, Repository,
    change::{Risk, listed, still},
    diff,
    place::{Paths, below},
    status::{Entry, Kind, whole_workspace},
};
use crate::{
    error::{Error, Result},
    host::workspace::{self, Failure},
    text, wording,
};

/// One of the lists of a status that can be staged.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Conflicted,
    Unstaged,
    Untracked,
}

impl Repository<'_> {
    pub fn stage(&self, paths: &[String]) -> Result<Done> {
        let paths = self.named_paths(paths)?;
        let files = self.entries(&["-uall", "--no-renames"], &paths)?;
        self.require_known(&paths, &files)?;
        self.stage_files(files)
    }

    /// All of the group that is in the workspace, however many files that is.
    pub fn stage_group(&self, group: Group) -> Result<Done> {
        let untracked = if matches!(group, Group::Untracked) { "-uall" } else { "-uno" };
        let mut files = self.entries(&[untracked, "--no-renames"], &whole_workspace())?;
        files.retain(|file| match group {
            Group::Conflicted => matches!(file.kind, Kind::Conflicted { .. }),
            Group::Unstaged => matches!(file.kind, Kind::Tracked { .. }),
            Group::Untracked => file.kind == Kind::Untracked,
        });
        self.stage_files(files)
    }

    fn stage_files(&self, mut files: Vec<Entry>) -> Result<Done> {
        // A path that ends in a slash is another repository.
        let nested: Vec<_> = files.extract_if(.., |file| file.path.ends_with(b"/")).collect();
        let left_out = (!nested.is_empty()).then(|| {
            format!("Left out, as repositories of their own: {}.", self.list_files(&nested))
        });
        files.retain(|file| !matches!(file.kind, Kind::Tracked { worktree: b'.', .. }));
        if files.is_empty() {
            let notes = Vec::from_iter(left_out);
            return Ok(Done { notes, ..Done::unchanged("Those paths have nothing to stage.") });
        }
        files.iter().try_for_each(|file| self.require_resolved(file))?;
        let named = self.name_files(&files);
        let change = self.approve(&format!("Stage {named}?"), Risk::Staging)?;
        // Unlike `git add`, this starts no git inside a submodule.
        let update =
            change.git("update-index").args(["--add", "--remove", "--replace", "-z", "--stdin"]);
        update.input(self.path_list(&files, b"")).run()?;
        let mut done = change.done(format!("Staged {named}."));
        done.notes.extend(left_out);
        Ok(done)
    }

    /// Staging a conflicted file is all that git asks for to call it resolved.
    fn require_resolved(&self, file: &Entry) -> Result<()> {
        if !matches!(file.kind, Kind::Conflicted { .. }) {
            return Ok(());
        }
        let path = self.place.for_git(&file.path);
        let diff = self.git("diff").args(diff::PLAIN).args(["--ours", "--text", "-U0"]);
        let patch = diff.args(Paths(vec![path]).arguments()).max_output(u32::MAX).text()?;
        if !patch.contains("\n+<<<<<<< ") || !patch.contains("\n+>>>>>>> ") {
            return Ok(());
        }
        Err(Error::new(
            "conflict",
            format!(
                "Nothing was staged: {} still has conflict markers.",
                text::file_name(&self.place.shown(&file.path))
            ),
            "Edit each part between <<<<<<< and >>>>>>> to what it should be, then stage it.",
        ))
    }

    pub fn unstage(&self, paths: &[String]) -> Result<Done> {
        let paths = self.named_paths(paths)?;
        // Everything, so that either name of a renamed file finds both.
        let mut files = self.entries(&["-uno"], &Paths(Vec::new()))?;
        files.retain(|file| paths.0.iter().any(|path| self.covers(path, file)));
        self.require_known(&paths, &files)?;
        files.retain(|file| matches!(file.kind, Kind::Tracked { index, worktree } if index != b'.' || worktree == b'A'));
        if files.is_empty() {
            return Ok(Done::unchanged("Those paths have nothing staged."));
        }
        let named = self.name_files(&files);
        let change =
            self.approve(&format!("Unstage {named}? The files stay as they are."), Risk::Staging)?;
        let reset =
            change.git("reset").args(["--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"]);
        reset.input(self.path_list(&files, b":(literal)")).run()?;
        Ok(change.done(format!("Unstaged {named}.")))
    }

    /// Puts back the staged content of tracked files.
    pub fn restore(&self, paths: &[String]) -> Result<Done> {
        let paths = self.named_paths(paths)?;
        self.require_known(&paths, &[])?;
        let plan @ (files, _) = &self.discardable(&paths)?;
        if files.is_empty() {
            return Ok(Done::unchanged("Those paths have no unstaged changes to discard."));
        }
        let named = self.name_files(files);
        let change = self.approve(
            &format!("Discard the unstaged changes to {named}? This cannot be undone."),
            self.write_risk(Risk::Destructive),
        )?;
        still(change.repository.discardable(&paths)? == *plan, "One of the files")?;
        let checkout = change.git("checkout-index").args(["--force", "--index", "-z", "--stdin"]);
        checkout.input(self.path_list(files, b"")).run()?;
        Ok(change.done(format!("Discarded the unstaged changes to {named}.")))
    }

    /// The files, and a digest of what would be lost.
    fn discardable(&self, paths: &Paths) -> Result<(Vec<Entry>, sha1_smol::Digest)> {
        let mut files = self.entries(&["-uno", "--no-renames"], paths)?;
        if let Some(file) = files.iter().find(|file| matches!(file.kind, Kind::Conflicted { .. })) {
            return Err(Error::new(
                "conflict",
                format!(
                    "Nothing was discarded: {} has a conflict.",
                    text::file_name(&self.place.shown(&file.path))
                ),
                "Resolve and stage it, or name only other files.",
            ));
        }
        // A file that is only meant to be added has no staged content, and would be emptied.
        files.retain(|file| {
            matches!(file.kind, Kind::Tracked { worktree: b'M' | b'T' | b'D', .. })
                && !file.submodule
        });
        for file in files
            .iter()
            .filter(|file| matches!(file.kind, Kind::Tracked { worktree: b'D' | b'T', .. }))
        {
            require_clear_way(&self.place.start.workspace_path(&self.place.for_git(&file.path)))?;
        }
        let patch = self
            .git("diff")
            .args(diff::PLAIN)
            .args(["--full-index", "-U0", "-D"])
            .args(paths.arguments());
        Ok((files, sha1_smol::Sha1::from(patch.max_output(u32::MAX).output()?.stdout).digest()))
    }

    fn named_paths(&self, paths: &[String]) -> Result<Paths> {
        if paths.is_empty() {
            return Err(Error::argument(
                "paths is empty.",
                "Name files or folders; \".\" is the whole working directory.",
            ));
        }
        self.place.paths(paths)
    }

    fn covers(&self, path: &str, file: &Entry) -> bool {
        let folder = format!("{}{path}", self.place.prefix);
        let mut names = std::iter::once(&file.path).chain(&file.from);
        folder.is_empty()
            || names.any(|name| below(&folder, &String::from_utf8_lossy(name)).is_some())
    }

    /// Each path must cover one of the files or be tracked, so that a misspelt one is not passed over.
    fn require_known(&self, paths: &Paths, files: &[Entry]) -> Result<()> {
        let unmatched = paths
            .0
            .iter()
            .filter(|path| !path.is_empty() && !files.iter().any(|file| self.covers(path, file)));
        match self.not_tracked(Paths(unmatched.cloned().collect()))?.first() {
            None => Ok(()),
            Some(path) => Err(Error::new(
                "path-not-found",
                format!(
                    "Nothing was changed: {} is missing, ignored or not tracked.",
                    text::quoted(&self.place.for_caller(path))
                ),
                wording::for_panel(
                    "Use the paths that git_status shows. They are names, not patterns, and an untracked file can only be staged.",
                    "Refresh the list. An untracked file can only be staged.",
                ),
            )),
        }
    }

    /// Those of the paths that neither are nor hold a tracked file.
    pub(super) fn not_tracked(&self, mut paths: Paths) -> Result<Vec<String>> {
        if !paths.0.is_empty() {
            let listing = self.git("ls-files").args(["-z"]).args(paths.arguments());
            let listing = listing.max_output(u32::MAX).text()?;
            paths.0.retain(|path| !listing.split('\0').any(|file| below(path, file).is_some()));
        }
        Ok(paths.0)
    }

    fn name_files(&self, files: &[Entry]) -> String {
        format!("{}: {}", text::count(files.len(), "file"), self.list_files(files))
    }

    pub(super) fn list_files(&self, files: &[Entry]) -> String {
        listed(files.iter().map(|file| text::file_name(&self.place.shown(&file.path))))
    }

    /// For git's standard input: from the workspace, each after `magic` and before a NUL.
    fn path_list(&self, files: &[Entry], magic: &[u8]) -> Vec<u8> {
        let paths = files.iter().flat_map(|file| std::iter::once(&file.path).chain(&file.from));
        let inside = paths.filter_map(|path| path.strip_prefix(self.place.prefix.as_bytes()));
        inside.flat_map(|path| [magic, path, b"\0"].concat()).collect()
    }
}

/// Git would delete an untracked folder that stands where a file was, or a file where its folder was.
fn require_clear_way(path: &str) -> Result<()> {
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    for part in folders.chain([path]) {
        let is_folder = match workspace::stat(part) {
            Err(Failure::Missing) => break,
            found => found.is_ok_and(|entry| entry.kind == workspace::Kind::Folder),
        };
        if is_folder == (part == path) {
            return Err(Error::new(
                "untracked-in-the-way",
                format!(
                    "Restoring {} would delete the untracked {}.",
                    text::quoted(path),
                    text::quoted(part)
                ),
                "Move that away first.",
            ));
        }
    }
    Ok(())
}
