//! Everything that GitHub knows: accounts, tokens and repositories.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::access::Caller;
use super::cdn::Cdn;
use super::git::Store;
use super::limits::Usage;
use super::repository::Repository;
use super::secondary::Recent;
use super::settings::{LostRace, Plan, RepoSettings, Role, Settings};

pub type RepoId = u64;

pub struct Account {
    pub id: u64,
    pub login: String,
    pub plan: Plan,
    /// Some for an organisation: each member's role in all its repositories.
    pub members: Option<BTreeMap<String, Role>>,
    /// Stands for `<login>.github.io`.
    pub site_port: u16,
}

impl Account {
    pub fn kind(&self) -> &'static str {
        if self.members.is_some() { "Organization" } else { "User" }
    }
}

pub struct State {
    pub origin: String,
    pub settings: Settings,
    pub accounts: Vec<Account>,
    pub tokens: HashMap<String, Caller>,
    pub usage: Usage,
    pub recent: Recent,
    pub cdn: Cdn,
    /// How far a test has moved the clock ahead.
    pub skipped: Duration,
    pub repositories: BTreeMap<RepoId, Repository>,
    last_id: u64,
    races_lost: u64,
    folder: TempDir,
}

impl State {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            origin: String::new(),
            settings: Settings::default(),
            accounts: Vec::new(),
            tokens: HashMap::new(),
            usage: Usage::default(),
            recent: Recent::default(),
            cdn: Cdn::default(),
            skipped: Duration::ZERO,
            repositories: BTreeMap::new(),
            last_id: 1000,
            races_lost: 0,
            folder: tempfile::Builder::new().prefix("github-simulator-").tempdir()?,
        })
    }

    pub fn now(&self) -> Instant {
        Instant::now() + self.skipped
    }

    pub fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn api_url(&self) -> String {
        format!("{}{}", self.origin, if self.settings.enterprise { "/api/v3" } else { "" })
    }

    pub fn account(&self, login: &str) -> Option<&Account> {
        self.accounts.iter().find(|account| account.login.eq_ignore_ascii_case(login))
    }

    pub fn owner(&self, repo: &Repository) -> &Account {
        self.account(&repo.owner).expect("accounts are never removed")
    }

    pub fn repo(&self, id: RepoId) -> &Repository {
        &self.repositories[&id]
    }

    pub fn repo_mut(&mut self, id: RepoId) -> &mut Repository {
        self.repositories.get_mut(&id).expect("the repository has not been deleted")
    }

    /// By its name, or else by one that it had before.
    pub fn find(&self, owner: &str, name: &str) -> Option<&Repository> {
        let owned = || self.repositories.values().filter(|r| r.owner.eq_ignore_ascii_case(owner));
        let matches = |other: &String| other.eq_ignore_ascii_case(name);
        owned()
            .find(|repo| matches(&repo.name))
            .or_else(|| owned().rfind(|repo| repo.former_names.iter().any(matches)))
    }

    pub fn is_taken(&self, owner: &str, name: &str) -> bool {
        self.find(owner, name).is_some_and(|repo| repo.name.eq_ignore_ascii_case(name))
    }

    pub fn create_repo(&mut self, owner: &str, name: &str, settings: RepoSettings) -> RepoId {
        let id = self.next_id();
        let owner = self.account(owner).expect("the owner has an account").login.clone();
        let git = Store::create(self.folder.path().join(format!("{id}.git")))
            .expect("the temporary folder is writable");
        self.repositories.insert(id, Repository::new(id, owner, name.into(), settings, git));
        id
    }

    /// Which of the two shapes the next lost race takes.
    pub fn race_was_simultaneous(&mut self) -> bool {
        self.races_lost += 1;
        match self.settings.lost_race {
            LostRace::Stale => false,
            LostRace::Simultaneous => true,
            LostRace::Alternate => self.races_lost.is_multiple_of(2),
        }
    }
}
