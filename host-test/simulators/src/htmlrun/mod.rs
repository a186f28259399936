//! html.run on loopback, as its two official clients expect it. What they do not show, such as
//! the form of links and the wording of most messages, is this simulator's own.

mod api;
mod site;
mod state;

use std::io;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

pub use self::state::{AccessMode, Artifact, Settings};
use self::state::{Standing, State};
use crate::{Server, lock};

/// The account that every simulator starts with.
pub const ACCOUNT: &str = "测试账号";

/// Derefs to its [`Server`], for the log, latency and faults. Stops when dropped.
pub struct HtmlRun {
    server: Server,
    state: Arc<Mutex<State>>,
}

impl HtmlRun {
    pub fn start() -> io::Result<Self> {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let server = Server::new(move |request| match request.path.starts_with("/api/") {
            true => lock(&shared).serve_api(request),
            false => lock(&shared).serve_site(request),
        })?;
        lock(&state).origin = format!("http://127.0.0.1:{}", server.listen(0)?);
        Ok(Self { server, state })
    }

    /// The value for `HTMLRUN_BASE_URL`.
    pub fn url(&self) -> String {
        lock(&self.state).origin.clone()
    }

    pub fn configure<T>(&self, change: impl FnOnce(&mut Settings) -> T) -> T {
        change(&mut lock(&self.state).settings)
    }

    /// As on the website's token page.
    pub fn add_token(&self, account: &str) -> String {
        lock(&self.state).issue(account, Standing::Active)
    }

    pub fn revoke(&self, token: &str) {
        lock(&self.state).tokens.get_mut(token).expect("the token exists").standing =
            Standing::Revoked;
    }

    /// A code that can be exchanged for `token` once.
    pub fn pairing_code(&self, token: &str) -> String {
        let mut state = lock(&self.state);
        let code = state.new_code();
        state.pairings.insert(code.clone(), Some(token.to_owned()));
        code
    }

    /// As when the user opens the activation link and agrees.
    pub fn confirm(&self, activate_url: &str) {
        let code = activate_url.rsplit('/').next().unwrap_or_default();
        assert!(lock(&self.state).activate(code), "{activate_url} is no activation link");
    }

    pub fn artifacts(&self) -> Vec<Artifact> {
        lock(&self.state).artifacts.clone()
    }
}

impl Deref for HtmlRun {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}
