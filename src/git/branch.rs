//! Lists, creates, switches and deletes branches. Nothing here forces anything.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Done, Repository,
    change::{Risk, still},
    log::unknown_revision,
    pull::in_progress,
    repository::{Head, plain, short},
};
use crate::{
    error::{Error, Result},
    text::{self, file_name},
    wording,
};

/// Without `--quiet`, git would look into each submodule to list the local changes.
pub(super) const SWITCH: [&str; 2] = ["--quiet", "--no-overwrite-ignore"];

#[derive(Serialize, JsonSchema)]
pub struct Branch {
    pub name: String,
    pub current: bool,
    /// A remote's branch, as last fetched.
    pub remote: bool,
    pub commit: String,
    pub upstream: Option<String>,
    /// Such as "ahead 1, behind 2" or "gone".
    pub tracking: Option<String>,
    pub subject: String,
}

impl Repository<'_> {
    /// Local ones first, each kind by its latest commit.
    pub fn branches(&self) -> Result<Vec<Branch>> {
        const FORMAT: &str = "--format=%(symref)%00%(refname)%00%(HEAD)%00%(objectname)%00%(upstream:short)%00%(upstream:track,nobracket)%00%(subject)";
        let listing = self
            .git("for-each-ref")
            .args([FORMAT, "--sort=-committerdate", "refs/heads", "refs/remotes"])
            .text()?;
        let read = |line: &str| {
            let ["", full, head, commit, upstream, tracking, subject] =
                line.split('\0').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let filled = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
            Some(Branch {
                name: full.splitn(3, '/').last()?.into(),
                current: head == "*",
                remote: full.starts_with("refs/remotes/"),
                commit: commit.into(),
                upstream: filled(upstream),
                tracking: filled(tracking),
                subject: subject.into(),
            })
        };
        let mut branches: Vec<_> = listing.lines().filter_map(read).collect();
        branches.sort_by_key(|branch| branch.remote);
        Ok(branches)
    }

    pub fn create_branch(&self, name: &str, from: Option<&str>) -> Result<Done> {
        let shown = file_name(name);
        if self.branch_tip(name)?.is_some() {
            return Err(Error::new(
                "branch-exists",
                format!("The branch {shown} exists already."),
                "Switch to it, or choose another name.",
            ));
        }
        let start = from
            .map(|from| self.resolve(from)?.ok_or_else(|| unknown_revision(from)))
            .transpose()?;
        let (origin, risk) = match from.zip(start.as_deref()) {
            Some((from, commit)) => (
                format!(" from {} ({})", file_name(from), short(commit)),
                self.checkout_risk(Risk::Ordinary),
            ),
            None => (String::new(), Risk::Ordinary),
        };
        let destination = start.as_deref().unwrap_or("HEAD");
        self.require_free_to_switch(destination)?;
        let change =
            self.approve(&format!("Create the branch {shown}{origin} and switch to it?"), risk)?;
        change.repository.require_free_to_switch(destination)?;
        change
            .git("switch")
            .args(SWITCH)
            .args(["--no-track", "--create", name])
            .args(start)
            .run()?;
        Ok(Done {
            branch: Some(name.into()),
            ..change.done(format!("Created the branch {shown}{origin} and switched to it."))
        })
    }

    /// A name that only a remote has, with or without the remote's, becomes a local branch that
    /// tracks it.
    pub fn switch_branch(&self, name: &str) -> Result<Done> {
        let shown = file_name(name);
        let branch = Some(name.to_owned());
        if self.head()?.branch == branch {
            return Ok(Done { branch, ..Done::unchanged(format!("Already on {shown}.")) });
        }
        if self.branch_tip(name)?.is_none() {
            if let Some((remote, bare)) = self.split_remote(name)
                && let Some(tip) = self.resolve(&format!("refs/remotes/{name}"))?
            {
                return self.switch_to_remote(remote, bare, &tip);
            }
            let pattern = format!("refs/remotes/*/{name}");
            if self.git("for-each-ref").args(["--count=1", &pattern]).run()?.is_empty() {
                return Err(no_such_branch("branch", name));
            }
        }
        let destination = format!("refs/heads/{name}");
        self.require_free_to_switch(&destination)?;
        let change = self.approve(
            &format!("Switch to the branch {shown}?"),
            self.checkout_risk(Risk::Ordinary),
        )?;
        change.repository.require_free_to_switch(&destination)?;
        change
            .git("switch")
            .args(SWITCH)
            .args(["--guess", name])
            .config("checkout.defaultRemote", &self.options.default_remote)
            .run()?;
        Ok(Done { branch, ..change.done(format!("Switched to {shown}.")) })
    }

    /// `origin/a/b` as `origin` and `a/b`. A remote's name can have slashes too.
    fn split_remote<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let mut splits = name.rmatch_indices('/').map(|(at, _)| (&name[..at], &name[at + 1..]));
        splits.find(|(remote, _)| self.has_remote(remote))
    }

    fn switch_to_remote(&self, remote: &str, name: &str, tip: &str) -> Result<Done> {
        let (shown, theirs) = (file_name(name), file_name(&format!("{remote}/{name}")));
        let source = format!("refs/heads/{name}");
        if let Some(local_tip) = self.branch_tip(name)? {
            let tracks = self.branch_setting(name, "remote") == Some(remote)
                && self.branch_setting(name, "merge") == Some(&source);
            if !tracks && local_tip != tip {
                return Err(Error::new(
                    "branch-exists",
                    format!("There is a local branch {shown}, which does not track {theirs}."),
                    wording::for_panel(
                        "Switch to that one, or create a branch of another name from the remote's.",
                        "Switch to that one, or delete it first.",
                    ),
                ));
            }
            let mut done = self.switch_branch(name)?;
            done.notes.extend((local_tip != tip).then(|| {
                format!("The local branch {shown} is not at the same commit as {theirs}.")
            }));
            return Ok(done);
        }
        let remote = self.remote(remote)?;
        self.require_free_to_switch(tip)?;
        let what = format!("a new branch {shown} that tracks {theirs} ({})", short(tip));
        let change =
            self.approve(&format!("Switch to {what}?"), self.checkout_risk(Risk::Ordinary))?;
        change.repository.require_free_to_switch(tip)?;
        change.git("switch").args(SWITCH).args(["--no-track", "--create", name, tip]).run()?;
        change.set_upstream(name, &remote, &source)?;
        Ok(Done { branch: Some(name.into()), ..change.done(format!("Switched to {what}.")) })
    }

    pub fn delete_branch(&self, name: &str) -> Result<Done> {
        let tip = self.branch_tip(name)?.ok_or_else(|| no_such_branch("local branch", name))?;
        if self.head()?.branch.as_deref() == Some(name) {
            return Err(Error::new(
                "current-branch",
                format!("{} is the current branch.", file_name(name)),
                "Switch to another one first.",
            ));
        }
        let named = format!("the local branch {} at {}", file_name(name), short(&tip));
        let change =
            self.approve(&format!("Delete {named}, if it is merged?"), Risk::Destructive)?;
        still(change.repository.branch_tip(name)?.as_ref() == Some(&tip), "The branch")?;
        change.git("branch").args(["--delete", "--", name]).run()?;
        Ok(Done { commit: Some(tip), ..change.done(format!("Deleted {named}.")) })
    }

    /// Git would leave the commits of a detached HEAD behind, to be collected as garbage.
    pub(super) fn require_free_to_switch(&self, destination: &str) -> Result<()> {
        if let Some(operation) = self.operation()?.filter(|name| *name != "bisect") {
            return Err(in_progress(operation));
        }
        let Head { branch: None, commit: Some(commit) } = self.head()? else { return Ok(()) };
        let holders = self.git("for-each-ref").args(["--count=1", "--contains", &commit]);
        let holders = holders.args(["refs/heads", "refs/remotes", "refs/tags"]).run()?;
        if !holders.is_empty() || self.resolve(destination)?.as_ref() == Some(&commit) {
            return Ok(());
        }
        Err(Error::new(
            "detached-head",
            format!("The commit {} is on no branch, and switching would lose it.", short(&commit)),
            wording::for_panel(
                "Create a branch here first, with git_branch and no from.",
                "Create a branch here first.",
            ),
        ))
    }

    /// Fails unless the name is one that a branch can have.
    pub(super) fn branch_tip(&self, name: &str) -> Result<Option<String>> {
        let full = format!("refs/heads/{}", plain("branch name", name)?);
        let reserved = matches!(name, "HEAD" | "@") || name.starts_with("refs/");
        if reserved || !self.git("check-ref-format").args([&full]).output()?.succeeded() {
            return Err(Error::argument(
                format!("{} is not a valid branch name.", text::quoted(name)),
                "Leave out spaces, .., @{ and the characters ~ ^ : ? * [ \\.",
            ));
        }
        self.resolve(&full)
    }
}

fn no_such_branch(kind: &str, name: &str) -> Error {
    Error::new(
        "unknown-ref",
        format!("There is no {kind} {}.", text::quoted(name)),
        "List the branches, and name one of those.",
    )
}
