//! The control API: `POST /` with `{"command": …}` does what the library's method does.

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use dsh_pages_simulators::github::{Grant, Plan, Role, Site};
use dsh_pages_simulators::{Fault, GitHub, HtmlRun, Log, Request, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::faults::FaultSpec;

pub type Outcome = Result<Value, Box<dyn Error>>;

#[derive(Deserialize)]
#[serde(tag = "command", deny_unknown_fields)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    Configure { settings: Map<String, Value> },
    AddUser { login: String },
    AddOrg { login: String, members: BTreeMap<String, Role> },
    SetPlan { login: String, plan: Plan },
    AddToken { login: String, grant: Grant },
    RevokeToken { token: String },
    CreateRepo { repo: String },
    Repos,
    Describe { repo: String },
    ConfigureRepo { repo: String, settings: Map<String, Value> },
    Rename { repo: String, name: String },
    DeleteRepo { repo: String },
    Commit { repo: String, branch: String, message: String, files: BTreeMap<String, Option<File>> },
    Rival { repo: String, branch: String },
    SetBranch { repo: String, branch: String, revision: Option<String> },
    Read { repo: String, revision: String, path: String },
    Files { repo: String, revision: String },
    Commits { repo: String, revision: String },
    StaleReads { repo: String, count: u32 },
    SetSite { repo: String, site: Option<Site> },
    FinishBuilds { repo: String },
    Deploy { repo: String },
    Log { since: Option<usize> },
    SiteLog { since: Option<usize> },
    ClearLog,
    SkipTime { ms: u64 },
    SetLatency { ms: u64 },
    SetSettle { ms: u64 },
    SetUploadLimit { bytes_per_second: Option<u64> },
    SetReachable { reachable: bool },
    Inject { fault: Box<FaultSpec> },
    Hits { fault: usize },
    ClearFaults,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum File {
    Text(String),
    Bytes { base64: String },
}

impl File {
    fn into_bytes(self) -> Result<Vec<u8>, base64::DecodeError> {
        match self {
            Self::Text(text) => Ok(text.into()),
            Self::Bytes { base64 } => BASE64_STANDARD.decode(base64),
        }
    }
}

pub struct Control {
    github: Arc<GitHub>,
    html_run: HtmlRun,
    faults: Mutex<Vec<Fault>>,
}

impl Control {
    pub fn new(github: Arc<GitHub>, html_run: HtmlRun) -> Arc<Self> {
        Arc::new(Self { github, html_run, faults: Mutex::default() })
    }

    pub fn serve(self: &Arc<Self>, request: &Request) -> Response {
        let outcome = match request.path.as_str() {
            "/htmlrun" => crate::htmlrun::run(&self.html_run, request.json()),
            _ => self.run(request.json()),
        };
        match outcome {
            Ok(value) => Response::json(200, &value),
            Err(error) => Response::bytes(400, "text/plain", error.to_string()),
        }
    }

    #[expect(clippy::unit_arg, reason = "a method that returns nothing answers null")]
    pub fn run(self: &Arc<Self>, command: Value) -> Outcome {
        let github = &*self.github;
        let find = |name: &str| github.find_repo(name).ok_or(format!("no repository {name}"));
        let faults = || self.faults.lock().map_err(|error| error.to_string());
        match serde_json::from_value(command)? {
            Command::Configure { settings } => github.configure(|own| merge(own, settings)),
            Command::AddUser { login } => reply(github.add_user(&login)),
            Command::AddOrg { login, members } => {
                let members: Vec<_> = members.iter().map(|(m, &role)| (m.as_str(), role)).collect();
                reply(github.add_org(&login, &members))
            }
            Command::SetPlan { login, plan } => reply(github.set_plan(&login, plan)),
            Command::AddToken { login, grant } => reply(github.add_token(&login, grant)),
            Command::RevokeToken { token } => reply(github.revoke_token(&token)),
            Command::CreateRepo { repo } => reply(github.create_repo(&repo).full_name()),
            Command::Repos => Ok(github.repos().iter().map(|repo| repo.full_name()).collect()),
            Command::Describe { repo } => {
                let repo = find(&repo)?;
                Ok(json!({
                    "fullName": repo.full_name(),
                    "path": repo.path(),
                    "cloneUrl": repo.clone_url(),
                    "siteUrl": repo.site_url(),
                    "site": repo.site(),
                    "settings": repo.settings(),
                }))
            }
            Command::ConfigureRepo { repo, settings } => {
                find(&repo)?.configure(|own| merge(own, settings))
            }
            Command::Rename { repo, name } => reply(find(&repo)?.rename(&name)),
            Command::DeleteRepo { repo } => reply(find(&repo)?.delete()),
            Command::Commit { repo, branch, message, files } => {
                let mut decoded = Vec::new();
                for (path, file) in files {
                    decoded.push((path, file.map(File::into_bytes).transpose()?));
                }
                let files: Vec<_> = decoded.iter().map(|(p, c)| (&**p, c.as_deref())).collect();
                reply(find(&repo)?.change(&branch, &message, &files))
            }
            Command::Rival { repo, branch } => reply(find(&repo)?.rival(&branch)()),
            Command::SetBranch { repo, branch, revision } => {
                reply(find(&repo)?.set_branch(&branch, revision.as_deref()))
            }
            Command::Read { repo, revision, path } => {
                reply(find(&repo)?.read(&revision, &path).map(|b| BASE64_STANDARD.encode(b)))
            }
            Command::Files { repo, revision } => reply(find(&repo)?.files(&revision)),
            Command::Commits { repo, revision } => reply(find(&repo)?.commits(&revision)),
            Command::StaleReads { repo, count } => reply(find(&repo)?.stale_reads(count)),
            Command::SetSite { repo, site } => reply(find(&repo)?.set_site(site)),
            Command::FinishBuilds { repo } => reply(find(&repo)?.finish_builds()),
            Command::Deploy { repo } => reply(find(&repo)?.deploy()),
            Command::Log { since } => Ok(describe(&github.log(), since)),
            Command::SiteLog { since } => Ok(describe(&github.sites().log(), since)),
            Command::ClearLog => {
                github.sites().clear_log();
                reply(github.clear_log())
            }
            Command::SkipTime { ms } => reply(github.time_skipper()(Duration::from_millis(ms))),
            Command::SetLatency { ms } => reply(github.set_latency(Duration::from_millis(ms))),
            Command::SetSettle { ms } => reply(github.set_settle(Duration::from_millis(ms))),
            Command::SetUploadLimit { bytes_per_second } => {
                reply(github.set_upload_limit(bytes_per_second))
            }
            Command::SetReachable { reachable } => reply(github.set_reachable(reachable)),
            Command::Inject { fault } => {
                let mut faults = faults()?;
                faults.push(github.inject(fault.build(self)?));
                reply(faults.len() - 1)
            }
            Command::Hits { fault } => reply(faults()?.get(fault).ok_or("no such fault")?.hits()),
            Command::ClearFaults => reply(github.clear_faults()),
        }
    }
}

pub fn reply(value: impl Serialize) -> Outcome {
    Ok(serde_json::to_value(value)?)
}

/// Changes the given fields, and returns all of them.
pub fn merge<T: Serialize + DeserializeOwned>(
    target: &mut T,
    changes: Map<String, Value>,
) -> Outcome {
    let mut all = serde_json::to_value(&*target)?;
    for (name, value) in changes {
        all[name] = value;
    }
    *target = T::deserialize(&all)?;
    Ok(all)
}

fn describe(log: &Log, since: Option<usize>) -> Value {
    let log = log.since(since.unwrap_or(0));
    json!({ "waves": log.waves(), "exchanges": log.to_json() })
}
