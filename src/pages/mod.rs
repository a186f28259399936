//! The GitHub Pages destination. A change is read (`snapshot`), composed (`compose`), planned
//! (`plan`), approved, and then applied (`change`).

mod account;
pub mod artifact;
mod builds;
mod change;
pub mod checklist;
pub mod compose;
pub mod delete;
pub mod destination;
pub mod doctor;
pub mod form;
mod glance;
pub mod history;
pub mod id;
mod journal;
pub mod location;
mod manifest;
mod offer;
pub mod offline;
pub mod options;
mod plan;
pub mod preview;
pub mod private;
mod provision;
pub mod publish;
mod question;
pub mod refresh;
pub mod registry;
pub mod setup;
mod site;
mod snapshot;
pub mod status;
mod write_test;

use std::cell::Cell;

pub use offer::{ROW, watched_token};

use crate::{
    config::{Config, RowValues, settings},
    consent::{self, Approved, Plan, Policy},
    error::{Error, Result},
    github::{Api, Repo},
    host::{Caller, Door},
    wording,
};
use location::{Layout, Location, Target};
use options::{Options, Strategy};
use registry::Registry;

/// What one call works with: the options in effect, and the registry as the call found it.
pub struct Pages<'a> {
    pub options: Options,
    /// The profile has `baseUrl`, and does not say of which repository.
    base_url_in_doubt: bool,
    /// The options that the settings file overrides.
    chosen: Vec<String>,
    profile: RowValues,
    pub registry: Registry,
    api: Api,
    /// GitHub gave up on listing a folder in a query, so this call does not ask that again.
    lists_apart: Cell<bool>,
    caller: &'a Caller,
}

impl<'a> Pages<'a> {
    pub fn open(config: &Config, caller: &'a Caller) -> Result<Self> {
        let profile = config.row(ROW.id)?;
        let mut row = profile.clone();
        let chosen = settings::apply(&mut row, options::CHOOSABLE)?;
        let mut options = Options::read(&row)?;
        // Turning approval off on DSH's settings page does not let scripts and other agents loose.
        let outside_dsh = caller.door != Door::Panel && caller.session.is_none();
        let chosen_off =
            options.approval == Policy::Off && chosen.iter().any(|name| name == "approval");
        if outside_dsh && chosen_off {
            options.approval = Policy::Always;
        }
        let registry = Registry::load()?;
        options.repository = registry.link().or(options.repository);
        options.strategy = registry.strategy().unwrap_or(options.strategy);
        let moved = options.base_url.is_some() && is_another_repository(&profile, &options)?;
        if moved && names_repository(&profile) {
            // It is the address of the profile's repository, so links made from it would be dead.
            options.base_url = None;
        }
        let api = Api::new(options.endpoint.clone(), offer::TOKEN, &options.token_env);
        let base_url_in_doubt = moved && options.base_url.is_some();
        let lists_apart = Cell::new(false);
        Ok(Self { options, base_url_in_doubt, chosen, profile, registry, api, lists_apart, caller })
    }

    /// Where new artifacts go, as a key in [`crate::links`].
    pub fn destination_name(&self) -> Result<String> {
        let Location { repo, branch, .. } = self.shared_target()?.location;
        let repo = repo.to_string().to_lowercase();
        Ok(format!("{}/{repo}:{branch}", self.options.endpoint.web_host()))
    }

    /// Whether the destination changes with the token's user.
    fn follows_token(&self) -> bool {
        self.options.owner.is_none() && self.options.repository.is_none()
    }

    /// Asks GitHub whose token it is, if the destination depends on that.
    pub fn confirm_destination(&self) -> Result<()> {
        if self.follows_token() {
            account::remember(&self.api, &account::as_owner(&self.api, account::ask(&self.api)?)?);
        }
        Ok(())
    }

    fn approve<P: Plan>(&self, plan: P) -> Result<Approved<P>> {
        consent::approve(plan, self.options.approval, self.caller)
    }

    fn require_token(&self) -> Result<()> {
        if self.api.token_source().is_some() {
            return Ok(());
        }
        let name = &self.options.token_env;
        let token = format!(
            "a fine-grained token at {} with Contents: read and write and Pages: read on the artifacts repository",
            self.options.endpoint.token_page()
        );
        let file = format!("the line {name}=... to the file .env in $DSH_HOME (default ~/.dsh)");
        let keep = match self.caller.session {
            Some(_) => "save it in DSH's Settings, under Publishing,".to_owned(),
            None => format!("export it as {name}"),
        };
        let step = wording::user_must(&format!("create {token}, and {keep} or add {file}."));
        let hint = step
            + wording::for_person(
                " It must never be pasted into a chat.",
                "\n`dsh-pages setup` makes that repository. `dsh-pages preview` and the shelf need no token.",
            );
        let hint = wording::for_panel(hint, "Save one in Settings, under Publishing.".into());
        Err(Error::new("no-token", format!("There is no GitHub token: {name} is not set."), hint))
    }

    /// The publishing token is meant to be too weak to make repositories, so `gh`'s login comes first.
    fn with_strongest_login(mut self) -> Result<Self> {
        let login = Api::new(self.options.endpoint.clone(), offer::CLI_LOGIN, "the login of gh");
        if login.token_source().is_some() {
            self.api = login;
        }
        self.require_token().map_err(|missing| Error {
            hint: format!(
                "Run `gh auth login`, or set {} to a token with Administration, Contents and Pages: read and write.",
                self.options.token_env
            ),
            ..missing
        })?;
        Ok(self)
    }

    /// Where the strategy puts an artifact.
    fn target_for(&self, id: &id::ArtifactId) -> Result<Target> {
        match self.options.strategy {
            Strategy::Shared => self.shared_target(),
            Strategy::PerArtifact => self.own_target(id),
        }
    }

    fn shared_target(&self) -> Result<Target> {
        match &self.options.repository {
            Some(repo) => Ok(self.target(repo.clone(), Layout::Folder)),
            None => self.owned_target(self.options.repo.clone(), Layout::Folder),
        }
    }

    /// The repository of its own that an artifact has, or would get.
    fn own_target(&self, id: &id::ArtifactId) -> Result<Target> {
        let name = format!("{}{id}", self.options.repo_prefix);
        if !crate::github::is_repo_name(&name) {
            return Err(Error::argument(
                format!("The repository name {name} would be longer than 100 characters."),
                format!("Use a shorter {} or repoPrefix.", wording::argument("slug")),
            ));
        }
        self.owned_target(name, Layout::Root)
    }

    fn owned_target(&self, name: String, layout: Layout) -> Result<Target> {
        let owner = match &self.options.owner {
            Some(owner) => owner.clone(),
            None => account::login(self)?,
        };
        let target = self.target(Repo { owner, name }, layout);
        Ok(Target { owner_from_token: self.options.owner.is_none(), ..target })
    }

    fn target(&self, repo: Repo, layout: Layout) -> Target {
        let options = &self.options;
        let location = Location {
            repo,
            branch: options.branch.clone(),
            site_dir: options.site_dir.unwrap_or_default(),
            path_prefix: match layout {
                Layout::Folder => options.path_prefix.clone(),
                Layout::Root => String::new(),
            },
            layout,
        };
        Target { location, follows_pages: options.site_dir.is_none(), owner_from_token: false }
    }
}

/// Whether a choice has put another shared repository in place of the profile's.
fn is_another_repository(profile: &RowValues, options: &Options) -> Result<bool> {
    let owned = || Some(Repo { owner: options.owner.clone()?, name: options.repo.clone() });
    let Some(in_use) = options.repository.clone().or_else(owned) else { return Ok(false) };
    Ok(!Options::read(profile)?.is_shared(&in_use))
}

fn names_repository(profile: &RowValues) -> bool {
    let is_set = |option| profile.raw(option).is_some_and(|value| value != "");
    ["repository", "owner", "repo"].into_iter().any(is_set)
}
