//! A user's computer, as a test sees it.

use crate::bindings::{Caller, Catalog, Door, Grant, Pages, Secret, Source, tools};
use crate::capability::credentials::Secrets;
use crate::instance::{Instance, no_grant};
use crate::{Approver, Cause, Clock, Failure, Limits, Outcome, Question, Trap, Wasm, checks};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tempfile::TempDir;
use wasmtime::{Result, Store};

/// A temporary home and workspace, and all else that a call can see.
///
/// A clone has its own settings but shares the folders, the clock and the record, so it suits
/// another thread or an approver that acts while it is asked.
#[derive(Clone)]
pub struct Machine {
    /// Maps a row id to that row's options.
    pub config: Value,
    /// At first an agent in this machine's workspace.
    pub caller: Caller,
    /// At first a person who allows everything.
    pub approver: Approver,
    pub limits: Limits,
    pub clock: Clock,
    /// Environment variables that are no secrets.
    pub variables: HashMap<String, String>,
    pub(crate) secrets: Secrets,
    wasm: Wasm,
    home: PathBuf,
    /// Keeps the default home alive.
    _temporary_home: Arc<TempDir>,
    workspace: Arc<TempDir>,
    record: Arc<Mutex<Record>>,
}

/// What the machine's calls have shown and how long they have waited, in order.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Also those that no person saw.
    pub questions: Vec<Question>,
    pub progress: Vec<String>,
    pub sleeps: Vec<Duration>,
}

impl Default for Machine {
    fn default() -> Self {
        Self::new()
    }
}

impl Machine {
    pub fn new() -> Self {
        Self::running(Wasm::Pages)
    }

    pub fn running(wasm: Wasm) -> Self {
        let (home, workspace) = (temporary_folder(), temporary_folder());
        Self {
            config: json!({}),
            caller: Caller {
                door: Door::Agent,
                workspace: Some(workspace.path().display().to_string()),
                working_folder: None,
                remote: false,
                session: None,
                subagent: false,
                preset: None,
                sandbox_mode: None,
                approval_policy: None,
            },
            approver: Approver::Allows,
            limits: Limits::default(),
            clock: Clock::default(),
            // Nothing can listen on port 0, and the folder is relative to the user's home.
            variables: [
                ("HTMLRUN_BASE_URL", "http://127.0.0.1:0"),
                ("HTMLRUN_CONFIG_DIR", ".htmlrun"),
            ]
            .map(|(name, value)| (name.into(), value.into()))
            .into(),
            secrets: Secrets::default(),
            wasm,
            home: home.path().into(),
            _temporary_home: home,
            workspace,
            record: Arc::default(),
        }
    }

    /// The same user in another project: a copy with an empty workspace and record.
    pub fn sharing_home(&self) -> Self {
        let workspace = temporary_folder();
        let mut other = Self { workspace, record: Arc::default(), ..self.clone() };
        other.caller.workspace = Some(other.workspace().display().to_string());
        other
    }

    /// The same user on another computer: a copy with an empty home, workspace and record.
    pub fn elsewhere(&self) -> Self {
        let home = temporary_folder();
        Self { home: home.path().into(), _temporary_home: home, ..self.sharing_home() }
    }

    /// What `$DSH_HOME` names.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// What `~` names.
    pub fn user_home(&self) -> PathBuf {
        self.home.join("user")
    }

    pub(crate) fn variable(&self, name: &str) -> Option<(&str, Source)> {
        let plain = self.variables.get(name).map(|value| (value.as_str(), Source::Env));
        self.secrets.get(&Secret::Named(name.into())).or(plain)
    }

    pub fn set_home(&mut self, home: impl Into<PathBuf>) {
        self.home = home.into();
    }

    pub fn workspace(&self) -> &Path {
        self.workspace.path()
    }

    /// Writes a file and its folders. A relative path starts in the workspace.
    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.workspace().join(path);
        fs::create_dir_all(path.parent().expect("a file has a folder")).expect("folder is made");
        fs::write(&path, bytes).expect("file is written");
        path
    }

    /// Sets an environment variable or DSH credential.
    pub fn set_secret(&mut self, name: &str, value: &str, source: Source) {
        self.secrets.named.insert(name.into(), (value.into(), source));
    }

    pub fn remove_secret(&mut self, name: &str) {
        self.secrets.named.remove(name);
    }

    /// As `gh auth login --hostname HOST`.
    pub fn gh_login(&mut self, host: &str, token: &str) {
        self.secrets.github_cli.insert(host.into(), token.into());
    }

    pub fn record(&self) -> Record {
        self.note(|record| record.clone())
    }

    /// Returns the record and starts a new one.
    pub fn take_record(&self) -> Record {
        self.note(std::mem::take)
    }

    pub(crate) fn note<T>(&self, change: impl FnOnce(&mut Record) -> T) -> T {
        change(&mut self.record.lock().expect("no thread panics while it holds the record"))
    }

    /// Calls a tool.
    ///
    /// # Panics
    /// If the component traps, shows a held secret, is granted more than its tool declares, or
    /// returns a value that does not fit the tool's output schema.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Result<Outcome, Failure> {
        untrapped(self.try_call(tool, arguments))
    }

    /// As [`call`](Self::call), but the process dies just before its `nth` host call, counting
    /// from 1. Returns `None` if it did, and the result if the call finished first.
    #[track_caller]
    pub fn call_killed_at(
        &self,
        nth: usize,
        tool: &str,
        arguments: Value,
    ) -> Option<Result<Outcome, Failure>> {
        let mut doomed = self.clone();
        doomed.limits.kill_at_host_call = Some(nth);
        match doomed.try_call(tool, arguments) {
            Err(Trap { cause: Cause::Killed, .. }) => None,
            finished => Some(untrapped(finished)),
        }
    }

    /// As [`call`](Self::call), but returns a trap. The arguments may be any text.
    pub fn try_call(
        &self,
        tool: &str,
        arguments: impl ToString,
    ) -> Result<Result<Outcome, Failure>, Trap> {
        let grant = match self.try_grant_for(tool)? {
            Ok(grant) => grant,
            Err(failure) => return Ok(Err(failure)),
        };
        let granted = grant.capabilities;
        let (arguments, config) = (arguments.to_string(), self.config.to_string());
        let result = self.export(grant, |tools, store| {
            tools.call_call(store, tool, &arguments, &config, &self.caller)
        })?;
        let outcome = match result {
            Ok(outcome) => Outcome::from(outcome),
            Err(error) => return Ok(Err(self.failure(error))),
        };

        self.secrets.assert_not_in("a result's text", &outcome.text);
        for json in outcome.meta.iter().chain([&outcome.value]) {
            self.secrets.assert_not_in("a result", &json.to_string());
        }
        checks::assert_as_described(&self.try_describe(None)?, tool, granted, &outcome.value);
        Ok(Ok(outcome))
    }

    #[track_caller]
    pub fn describe(&self, caller: Option<&Caller>) -> Catalog {
        untrapped(self.try_describe(caller))
    }

    pub fn try_describe(&self, caller: Option<&Caller>) -> Result<Catalog, Trap> {
        let config = self.config.to_string();
        self.export(no_grant(), |tools, store| tools.call_describe(store, &config, caller))
    }

    #[track_caller]
    pub fn grant_for(&self, tool: &str) -> Result<Grant, Failure> {
        untrapped(self.try_grant_for(tool))
    }

    pub fn try_grant_for(&self, tool: &str) -> Result<Result<Grant, Failure>, Trap> {
        let config = self.config.to_string();
        let grant =
            self.export(no_grant(), |tools, store| tools.call_grant_for(store, tool, &config))?;
        Ok(grant.map_err(|error| self.failure(error)))
    }

    fn export<T>(
        &self,
        grant: Grant,
        call: impl FnOnce(&tools::Guest, &mut Store<Instance>) -> Result<T>,
    ) -> Result<T, Trap> {
        Instance::run(self.wasm, self, grant, |store, guest| {
            call(Pages::new(&mut *store, guest)?.dsh_pages_tools(), store)
        })
    }

    fn failure(&self, error: tools::Error) -> Failure {
        let failure = Failure::from(error);
        self.secrets.assert_not_in("an error", &failure.to_string());
        failure
    }
}

#[track_caller]
fn untrapped<T>(result: Result<T, Trap>) -> T {
    match result {
        Ok(value) => value,
        Err(trap) => panic!("{trap}"),
    }
}

fn temporary_folder() -> Arc<TempDir> {
    Arc::new(TempDir::with_prefix("dsh-pages-").expect("a temporary folder is made"))
}
