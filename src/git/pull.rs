//! Fetches and pulls.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Done, PullMode, Repository,
    change::{Change, Risk, listed, still},
    command::fields,
    log::Commit,
    remote::Remote,
    repository::short,
};
use crate::{
    error::{Error, Result},
    text::{self, file_name},
    wording,
};

impl Repository<'_> {
    pub fn fetch(&self, remote: Option<&str>) -> Result<Done> {
        let remote = self.fetch_remote(remote, self.head()?.branch.as_deref())?;
        let plan = format!(
            "Fetch from {}, and stop tracking the branches that it no longer has?",
            remote.describe()
        );
        let change = self.approve(&plan, self.fetch_risk(&remote, Risk::Ordinary))?;
        let before = self.tracking_refs(&remote)?;
        change
            .fetch(&remote)?
            .args(["--prune", "--", &remote.name])
            .args(self.tracking_refspecs(&remote))
            .run()?;
        let mut moved = self.tracking_refs(&remote)?;
        let gone: Vec<_> = before
            .iter()
            .filter(|(name, _)| !moved.contains_key(*name))
            .map(|(name, commit)| format!("{} (was {})", file_name(name), short(commit)))
            .collect();
        moved.retain(|name, commit| before.get(name) != Some(commit));
        let news = match moved.is_empty() {
            true => "no new commits".to_owned(),
            false => format!("updated {}", listed(moved.keys().map(|name| file_name(name)))),
        };
        let mut done = change.done(format!("Fetched {}: {news}.", file_name(&remote.name)));
        if !gone.is_empty() {
            done.notes.push(format!("Gone from the remote: {}.", listed(gone.into_iter())));
        }
        Ok(done)
    }

    /// Those of the remote's refspecs that write only its own tracking branches.
    fn tracking_refspecs(&self, remote: &Remote) -> Vec<String> {
        let folder = remote.tracking_folder();
        let key = format!("remote.{}.fetch", remote.name);
        let tracks =
            |refspec: &&str| refspec.split_once(':').is_some_and(|(_, to)| to.starts_with(&folder));
        let mut refspecs: Vec<_> =
            self.settings.all(&key).filter(tracks).map(String::from).collect();
        if refspecs.is_empty() {
            refspecs.push(format!("+refs/heads/*:{folder}*"));
        }
        refspecs.extend(
            self.settings.all(&key).filter(|refspec| refspec.starts_with('^')).map(String::from),
        );
        refspecs
    }

    /// Each of the remote's branches as last fetched, with its commit.
    pub(super) fn tracking_refs(&self, remote: &Remote) -> Result<BTreeMap<String, String>> {
        let folder = remote.tracking_folder();
        let listing =
            self.git("for-each-ref").args(["--format=%(refname) %(objectname)", &folder]).text()?;
        let refs = listing.lines().filter_map(|line| line.strip_prefix(&folder)?.split_once(' '));
        Ok(refs
            .filter(|(name, _)| *name != "HEAD")
            .map(|(name, commit)| (name.into(), commit.into()))
            .collect())
    }

    pub fn pull(&self, remote: Option<&str>, mode: Option<PullMode>) -> Result<Done> {
        self.require_no_operation()?;
        let head = self.head()?;
        let branch = head.on_branch()?;
        let remote = self.fetch_remote(remote, Some(branch))?;
        let source = self.source_of(branch, &remote)?;
        let mode = mode.unwrap_or(self.options.default_pull_mode);
        let how = match mode {
            PullMode::FfOnly => "fast-forward only",
            PullMode::Rebase => "rebasing local commits onto it",
            PullMode::Merge => "merging if they have diverged",
        };
        let shown = file_name(source.strip_prefix("refs/heads/").unwrap_or(&source));
        let plan =
            format!("Pull {shown} from {} into {}, {how}?", remote.describe(), head.describe());
        let risk = self.fetch_risk(&remote, self.checkout_risk(Risk::Reversible));
        let change = self.approve(&plan, risk)?;
        change.repository.require_no_operation()?;
        still(change.repository.head()? == head, "The current branch")?;

        let theirs = change.fetch_ref(&remote, &source)?;
        if mode == PullMode::Rebase
            && head.commit.is_some()
            && let Some(name) = source.strip_prefix("refs/heads/")
        {
            change.repository.require_not_rewritten(&(remote.tracking_folder() + name), &theirs)?;
        }
        let message = format!("Merge {shown} of {} into {branch}", remote.name);
        change.integrate(
            &theirs,
            if head.commit.is_some() { mode } else { PullMode::FfOnly },
            &message,
        )?;
        let commit = change.repository.resolve("HEAD")?;
        let changed = commit != head.commit;
        let state = if changed { "is now" } else { "was up to date" };
        let summary = format!(
            "Pulled: {} {state} at {}.",
            file_name(branch),
            short(commit.as_deref().unwrap_or_default())
        );
        Ok(Done { changed, branch: Some(branch.into()), commit, ..change.done(summary) })
    }

    /// The branch's upstream on that remote, or else the branch of the same name.
    fn source_of(&self, branch: &str, remote: &Remote) -> Result<String> {
        let upstream = self
            .branch_setting(branch, "merge")
            .filter(|_| self.branch_setting(branch, "remote") == Some(&remote.name));
        let source = upstream.map_or_else(|| format!("refs/heads/{branch}"), Into::into);
        if source.starts_with("refs/")
            && self.git("check-ref-format").args([&source]).output()?.succeeded()
        {
            return Ok(source);
        }
        Err(Error::new(
            "no-upstream",
            format!(
                "The upstream of {} is not a ref: {}.",
                file_name(branch),
                text::quoted(&source)
            ),
            wording::user_must("set one with git branch --set-upstream-to."),
        ))
    }

    /// After a force push, a rebase must either bring back the commits that it removed or lose them.
    fn require_not_rewritten(&self, tracking: &str, theirs: &str) -> Result<()> {
        let fork_point = self.git("merge-base").args(["--fork-point", tracking, "HEAD"]);
        let Some(fork_point) = fork_point.output()?.optional()? else { return Ok(()) };
        let removed = self.commits_beyond(&fork_point, &[theirs.into()])?;
        if removed.is_empty() {
            return Ok(());
        }
        Err(Error::new(
            "diverged",
            format!(
                "Nothing was rebased: a force push has removed {} from the remote's branch.",
                listed(removed.iter().map(Commit::label))
            ),
            wording::for_person(
                "Ask the user. A pull with mode merge keeps them, and their own git pull --rebase drops them.",
                "A pull with mode merge keeps them, and your own git pull --rebase drops them.",
            ),
        ))
    }

    pub(super) fn require_no_operation(&self) -> Result<()> {
        self.operation()?.map_or(Ok(()), |name| Err(in_progress(name)))
    }

    /// Beyond a fast-forward, git overwrites ignored files without a word, whatever its options.
    fn require_no_ignored_file_at(&self, written: &[u8]) -> Result<()> {
        let files: BTreeSet<_> = fields(written).collect();
        let folders: BTreeSet<_> = files.iter().flat_map(|file| folders_of(file)).collect();
        let ignored = self
            .git("ls-files")
            .args(["-z", "--others", "--ignored", "--exclude-standard", "--full-name", "--", ":/"])
            .max_output(u32::MAX)
            .run()?;
        let in_the_way = |path: &&[u8]| {
            files.contains(path)
                || folders.contains(path)
                || folders_of(path).any(|folder| files.contains(folder))
        };
        match fields(&ignored).find(in_the_way) {
            None => Ok(()),
            Some(path) => Err(Error::new(
                "local-changes",
                format!(
                    "The pull would overwrite the ignored file {}.",
                    file_name(&self.place.shown(path))
                ),
                "Move it away first.",
            )),
        }
    }
}

impl Change<'_> {
    /// Brings a commit into the current branch.
    pub(super) fn integrate(&self, theirs: &str, mode: PullMode, message: &str) -> Result<()> {
        let common = ["--quiet", "--no-stat", "--no-autostash"];
        // A branch's `mergeOptions` could otherwise stop short of the commit.
        let whole = ["--no-overwrite-ignore", "--no-squash", "--commit"];
        let merge = || self.git("merge").args(common).args(whole);
        let command = match mode {
            PullMode::FfOnly => merge().args(["--ff-only"]),
            PullMode::Merge => merge().args(["--ff", "--no-edit", "--message", message]),
            PullMode::Rebase => {
                self.git("rebase").args(common).args(["--merge", "--no-autosquash"])
            }
        };
        if mode != PullMode::FfOnly {
            if self.repository.commits_beyond(theirs, &["HEAD".into()])?.is_empty() {
                return Ok(());
            }
            self.repository.require_no_ignored_file_at(&self.written_by(theirs, mode)?)?;
        }
        let output = command.args([theirs]).output()?;
        if output.succeeded() {
            return Ok(());
        }
        let unmerged = self
            .repository
            .git("diff")
            .args(["--cached", "--name-only", "-z", "--no-relative", "--diff-filter=U"])
            .run()?;
        let files: Vec<_> =
            fields(&unmerged).map(|path| file_name(&self.repository.place.shown(path))).collect();
        // No tool can continue a rebase, so none is left half done.
        if mode == PullMode::Rebase && self.repository.operation()? == Some("rebase") {
            self.git("rebase").args(["--abort"]).run()?;
        }
        let (state, hint) = match mode {
            _ if files.is_empty() => return Err(output.failure()),
            PullMode::Rebase => {
                ("The rebase was undone", "Pull with mode merge, and resolve them.")
            }
            _ => ("The merge is in progress", "Edit those files, stage them, and commit."),
        };
        Err(Error::new(
            "conflict",
            format!("There are conflicts in {}. {state}.", listed(files.into_iter())),
            hint,
        ))
    }

    /// The files that a merge or rebase may write, each before a NUL.
    fn written_by(&self, theirs: &str, mode: PullMode) -> Result<Vec<u8>> {
        let names = |subcommand, revisions: &[&str]| {
            self.repository
                .git(subcommand)
                .args(["--name-only", "-z", "--no-renames", "--no-relative", "--diff-filter=d"])
                .args(revisions.iter().copied())
                .args(["--"])
                .max_output(u32::MAX)
                .run()
        };
        if mode != PullMode::Rebase {
            return names("diff", &[&format!("HEAD...{theirs}")]);
        }
        // A rebase passes through their tree and each local commit, so it also writes files that
        // have since been untracked.
        let replayed = names("log", &["--format=", &format!("{theirs}..HEAD")])?;
        Ok([names("diff", &["HEAD", theirs])?, replayed].concat())
    }
}

fn folders_of(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    (0..path.len()).filter(|&end| path[end] == b'/').map(|end| &path[..end])
}

pub(super) fn in_progress(operation: &str) -> Error {
    Error::new(
        "in-progress",
        format!("A {operation} is in progress."),
        format!("Finish it first, or {}abort it with git.", wording::have_user()),
    )
}
