//! The workspace's repository, opened for reading.

use super::{
    Options,
    command::{Command, lossy, together},
    place::Place,
    programs::{self, Overrides, Trust},
    settings::{self, Settings},
    start::Start,
};
use crate::{
    config::Config,
    error::{Error, Result},
    host::{
        Caller,
        workspace::{self, Denial, Failure},
    },
    text, wording,
};

/// For what git says about itself. `maxOutputBytes` bounds what it says about content.
const MAX_SETTINGS_BYTES: u32 = 4 << 20;

pub struct Repository<'a> {
    pub(super) options: Options,
    pub(super) caller: &'a Caller,
    pub(super) place: Place,
    pub(super) settings: Settings,
    overrides: Overrides,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Head {
    /// None when detached.
    pub branch: Option<String>,
    /// None before the first commit.
    pub commit: Option<String>,
}

impl<'a> Repository<'a> {
    /// The subcommands that opening runs.
    pub const OPENS_WITH: &'static [&'static str] = &["rev-parse", "config", "worktree"];

    pub fn open(config: &Config, caller: &'a Caller) -> Result<Self> {
        Self::open_with(Options::read(config)?, caller)
    }

    pub(super) fn open_with(options: Options, caller: &'a Caller) -> Result<Self> {
        let start = Start::of(caller)?;
        let bare = |subcommand| Command::new(&start, subcommand, &[], MAX_SETTINGS_BYTES);
        let [place, listing] = together([
            bare("rev-parse").args(Place::QUESTION),
            bare("config")
                .args(["--list", "-z", "--show-scope", "--show-origin"])
                .config(settings::CANARY, "true"),
        ])?;
        let place = Place::parse(&lossy(&place.success()?), start).ok_or_else(|| {
            elsewhere("Git does not take this workspace for the repository's working tree, or is older than 2.31.")
        })?;
        let settings = Settings::parse(&listing.success()?, &place)?;
        let overrides = programs::overrides(&settings, &place, Trust::Reading);
        let repository = Self { options, caller, place, settings, overrides };
        if !repository.belongs_to_workspace()? {
            let Place { top, common_dir, .. } = &repository.place;
            return Err(elsewhere(format!(
                "The workspace's .git leads outside it, to the repository {} with its files in {}.",
                text::quoted(common_dir),
                text::quoted(top)
            )));
        }
        Ok(repository)
    }

    /// An agent can write a `.git` file or `core.worktree`. So whatever lies outside the workspace
    /// counts only if something that is also outside says that they belong together.
    fn belongs_to_workspace(&self) -> Result<bool> {
        let place @ Place { top, git_dir, common_dir, prefix, .. } = &self.place;
        if !prefix.is_empty() {
            // Git found the repository by going up from the workspace.
            let found_here = [".git", "commondir"]
                .map(|name| workspace::stat(&place.start.workspace_path(name)))
                .iter()
                .any(|found| !matches!(found, Err(Failure::Missing)));
            return Ok(!found_here && !place.contains(git_dir));
        }
        let allowed = self
            .options
            .allowed_roots
            .iter()
            .any(|root| place.system().after(root, common_dir).is_some());
        if place.contains(git_dir) || allowed {
            return Ok(place.contains(common_dir) || allowed);
        }
        if git_dir == common_dir {
            // A submodule's repository names its working tree.
            return Ok(self.settings.get("core.worktree").is_some());
        }
        let worktrees = self.git("worktree").args(["list", "--porcelain"]).text()?;
        let mut listed = worktrees.lines().filter_map(|line| line.strip_prefix("worktree "));
        Ok(listed.any(|folder| place.system().after(top, folder) == Some("")))
    }

    /// A command that runs no program of the repository's and reaches no remote.
    pub(super) fn git(&self, subcommand: &str) -> Command {
        Command::new(&self.place.start, subcommand, &self.overrides, self.options.max_output_bytes)
    }

    pub(super) fn head(&self) -> Result<Head> {
        let [name, commit] = together([
            self.git("symbolic-ref").args(["--quiet", "HEAD"]),
            self.git("rev-parse").args(["--quiet", "--verify", "HEAD"]),
        ])?;
        let branch =
            name.optional()?.and_then(|name| name.strip_prefix("refs/heads/").map(Into::into));
        Ok(Head { branch, commit: commit.optional()? })
    }

    /// The id of the commit that a revision names, if any.
    pub(super) fn resolve(&self, revision: &str) -> Result<Option<String>> {
        let commit = format!("{}^{{commit}}", plain("revision", revision)?);
        self.git("rev-parse").args(["--quiet", "--verify", &commit]).output()?.optional()
    }

    /// A merge, rebase or the like that was begun and not finished.
    pub(super) fn operation(&self) -> Result<Option<&'static str>> {
        const MARKS: [(&str, &str); 6] = [
            ("rebase-merge/head-name", "rebase"),
            ("rebase-apply/next", "rebase"),
            ("MERGE_HEAD", "merge"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
            ("BISECT_LOG", "bisect"),
        ];
        let git_dir = &self.place.git_dir;
        let present = match workspace::children(git_dir, u32::MAX) {
            Ok(entries) => MARKS.map(|(mark, _)| {
                entries.iter().any(|entry| entry.path.rsplit('/').next() == mark.split('/').next())
            }),
            // Only git can look there, and hashing a file fails if it is absent.
            Err(Failure::Denied(Denial::Outside | Denial::Link)) => {
                let look = |(mark, _)| {
                    self.git("hash-object").args(["--no-filters", &format!("{git_dir}/{mark}")])
                };
                together(MARKS.map(look))?.map(|output| output.succeeded())
            }
            Err(failure) => return Err(failure.explain(git_dir)),
        };
        Ok(MARKS.iter().zip(present).find(|(_, present)| *present).map(|((_, name), _)| *name))
    }
}

impl Head {
    pub fn on_branch(&self) -> Result<&str> {
        self.branch.as_deref().ok_or_else(|| {
            Error::new(
                "detached-head",
                "HEAD is detached: it is on no branch.",
                wording::for_panel(
                    "Create or switch to one with git_branch.",
                    "Create or switch to one.",
                ),
            )
        })
    }

    pub fn describe(&self) -> String {
        self.branch
            .as_deref()
            .map_or("the detached HEAD".into(), |name| format!("branch {}", text::file_name(name)))
    }
}

/// Refuses a name that git would read as an option.
pub fn plain<'a>(what: &str, name: &'a str) -> Result<&'a str> {
    if name.is_empty() || name.starts_with('-') || name.contains(char::is_control) {
        return Err(Error::argument(
            format!("{} is not a valid {what}.", text::quoted(name)),
            "Give a name that does not start with a dash.",
        ));
    }
    Ok(name)
}

pub fn short(commit: &str) -> &str {
    commit.get(..10).unwrap_or(commit)
}

fn elsewhere(message: impl Into<String>) -> Error {
    Error::new(
        "outside-workspace",
        message,
        format!(
            "Open the repository's own folder. For a separate git directory, {}add it to allowedRoots.",
            wording::have_user()
        ),
    )
}
