//! GitHub on loopback: REST, GraphQL, git over HTTP and Pages, all on real bare repositories.

mod access;
mod cdn;
mod front;
mod git;
mod graphql;
mod handle;
mod limits;
mod merging;
mod pages;
mod pulls;
mod repository;
mod rest;
mod secondary;
mod settings;
mod smart_http;
mod state;

use std::collections::BTreeMap;
use std::io;
use std::ops::Deref;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use self::access::Caller;
pub use self::handle::{CommitInfo, Repo};
pub use self::limits::RateLimit;
pub use self::merging::{MergeMethod, MergeRules};
pub use self::pulls::{Check, Pull};
pub use self::settings::*;
use self::state::{Account, State};
use crate::{Request, Server, lock};

/// The user that every simulator starts with.
pub const USER: &str = "octocat";
/// The repository that [`GitHub::seed`] makes.
pub const ARTIFACTS: &str = "octocat/dsh-artifacts";

/// Derefs to the API's [`Server`], for the log, latency and faults. Stops when dropped.
///
/// Set-up methods panic when misused, as befits test equipment.
pub struct GitHub {
    api: Server,
    sites: Server,
    state: Arc<Mutex<State>>,
    token: String,
}

impl GitHub {
    /// Starts with [`USER`] on the free plan, a token that may do everything, and no repository.
    pub fn start() -> Self {
        Self::start_on(0).expect("the GitHub simulator starts")
    }

    /// Starts with [`ARTIFACTS`] ready to publish into, served from the root of `gh-pages`.
    pub fn seeded() -> Self {
        let github = Self::start();
        github.seed("/");
        github
    }

    pub fn start_on(port: u16) -> io::Result<Self> {
        graphql::load_schema()?;
        let state = Arc::new(Mutex::new(State::new()?));
        let (for_api, for_sites) = (state.clone(), state.clone());
        let api = Server::new(move |request| front::serve(&mut lock(&for_api), request))?;
        let sites = Server::new(move |request| lock(&for_sites).serve_through_cdn(request))?;
        lock(&state).origin = format!("http://127.0.0.1:{}", api.listen(port)?);
        let mut github = Self { api, sites, state, token: String::new() };
        github.token = github.add_user(USER);
        Ok(github)
    }

    /// Makes [`ARTIFACTS`], with `main`, and `gh-pages` served from `path`: `/` or `/docs`.
    pub fn seed(&self, path: &str) -> Repo {
        let repo = self.create_repo(ARTIFACTS);
        repo.commit("main", "Initial commit", &[("README.md", "# dsh-artifacts\n")]);
        let marker = format!("{path}/.nojekyll");
        repo.commit("gh-pages", "Start the site", &[(marker.trim_start_matches('/'), "")]);
        repo.set_site(Some(Site::new("gh-pages", path)));
        repo
    }

    /// The value for `apiBaseUrl`.
    pub fn api_url(&self) -> String {
        lock(&self.state).api_url()
    }

    pub fn graphql_url(&self) -> String {
        format!("{}/graphql", self.api_url().trim_end_matches("/v3"))
    }

    /// The token of [`USER`].
    pub fn token(&self) -> &str {
        &self.token
    }

    /// The server of the Pages sites, which has its own log and faults.
    pub fn sites(&self) -> &Server {
        &self.sites
    }

    /// Stands for `https://<login>.github.io`.
    pub fn site_origin(&self, login: &str) -> String {
        let port = lock(&self.state).account(login).expect("the account exists").site_port;
        format!("http://127.0.0.1:{port}")
    }

    pub fn configure<T>(&self, change: impl FnOnce(&mut Settings) -> T) -> T {
        change(&mut lock(&self.state).settings)
    }

    /// Returns a function that moves the clock of the secondary limits, the limit on builds and
    /// the CDN ahead, for a client whose sleeps take no real time.
    pub fn time_skipper(&self) -> impl Fn(Duration) + Send + Sync + use<> {
        let state = Arc::downgrade(&self.state);
        move |time| {
            if let Some(state) = state.upgrade() {
                lock(&state).skipped += time;
            }
        }
    }

    /// Returns a token that may do everything the user may.
    pub fn add_user(&self, login: &str) -> String {
        self.add_account(login, None);
        self.add_token(login, Grant::default())
    }

    /// A member's role holds for all its repositories. Creating one takes `Write`.
    pub fn add_org(&self, login: &str, members: &[(&str, Role)]) {
        self.add_account(login, Some(members.iter().map(|&(m, role)| (m.into(), role)).collect()));
    }

    fn add_account(&self, login: &str, members: Option<BTreeMap<String, Role>>) {
        let site_port = self.sites.listen(0).expect("a loopback port is free");
        let mut state = lock(&self.state);
        assert!(state.account(login).is_none(), "{login} already exists");
        let (id, login) = (state.next_id(), login.into());
        state.accounts.push(Account { id, login, plan: Plan::Free, members, site_port });
    }

    pub fn set_plan(&self, login: &str, plan: Plan) {
        let mut state = lock(&self.state);
        let account = state.accounts.iter_mut().find(|account| account.login == login);
        account.expect("the account exists").plan = plan;
    }

    pub fn add_token(&self, login: &str, grant: Grant) -> String {
        let mut state = lock(&self.state);
        let account = state.account(login).expect("the account exists").login.clone();
        let seed = format!("{} {}", state.next_id(), state.origin);
        let digest = sha1_smol::Sha1::from(seed).hexdigest();
        let token = format!("gh{}_{}", if grant.app { 's' } else { 'p' }, &digest[..36]);
        state.tokens.insert(token.clone(), Caller { token: token.clone(), account, grant });
        token
    }

    pub fn revoke_token(&self, token: &str) {
        lock(&self.state).tokens.remove(token);
    }

    /// Makes an empty public repository, given as `owner/name`.
    pub fn create_repo(&self, full_name: &str) -> Repo {
        let (owner, name) = full_name.split_once('/').expect("the name is owner/name");
        let mut state = lock(&self.state);
        assert!(!state.is_taken(owner, name), "{full_name} already exists");
        Repo::new(self.state.clone(), state.create_repo(owner, name, RepoSettings::default()))
    }

    pub fn find_repo(&self, full_name: &str) -> Option<Repo> {
        let (owner, name) = full_name.split_once('/')?;
        Some(Repo::new(self.state.clone(), lock(&self.state).find(owner, name)?.id))
    }

    pub fn repo(&self, full_name: &str) -> Repo {
        self.find_repo(full_name).unwrap_or_else(|| panic!("there is no repository {full_name}"))
    }

    /// Every repository, oldest first.
    pub fn repos(&self) -> Vec<Repo> {
        lock(&self.state).repositories.keys().map(|&id| Repo::new(self.state.clone(), id)).collect()
    }
}

impl Deref for GitHub {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.api
    }
}

pub fn is_graphql(request: &Request) -> bool {
    matches!(request.path.as_str(), "/graphql" | "/api/graphql")
}

/// A GraphQL mutation, or a REST request other than GET. Fits [`Fault::when`](crate::Fault::when).
pub fn is_write(request: &Request) -> bool {
    if is_graphql(request) {
        graphql::is_mutation(request)
    } else {
        !matches!(request.method.as_str(), "GET" | "HEAD")
            && !request.path.ends_with("/git-upload-pack")
    }
}

/// A REST or GraphQL write that would move a branch: the moment at which a change lands.
pub fn moves_branch(request: &Request) -> bool {
    let path = &request.path;
    is_write(request)
        && (path.contains("/git/refs")
            || path.contains("/contents/")
            || is_graphql(request) && request.text().contains("createCommitOnBranch"))
}
