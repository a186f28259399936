//! What the probe can be told to do. Bytes travel as UTF-8 text, and WIT cases by their WIT names.

use crate::bindings::dsh::pages::{
    approval, credentials, diagrams, fs_within_workspace as workspace, git, http_fetch, runtime,
    store,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};

const DEFAULT_MAX_BYTES: u64 = 1 << 20;
const DEFAULT_MAX_ENTRIES: u32 = 1000;
const DEFAULT_STALL_MS: u32 = 20_000;

static COUNTER: AtomicU32 = AtomicU32::new(0);

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Step {
    Fetch { batch: Vec<Request> },
    Stat { path: String },
    Read { path: String, max_bytes: Option<u64> },
    Children { path: String, max_entries: Option<u32> },
    Replace { path: String, expected: String, text: String },
    Git(GitCommand),
    Lock { repository: String },
    Find { binding: String },
    HeldIn { text: String },
    Hold { binding: String, text: String },
    ReadProfile { binding: String },
    WriteProfile { binding: String, changes: Vec<(String, Option<String>)> },
    Ask { question: String, person_only: Option<bool> },
    StoreRead { area: String, path: String },
    Swap { area: String, path: String, expected: Expected, text: Option<String> },
    Entries { area: String, path: String },
    RemoveFolder { area: String, path: String },
    Locate { area: String, path: String },
    Draw { source: String, id: String },
    Now,
    Sleep { ms: u32 },
    Random { length: u32 },
    Progress { message: String },
    Count,
    Allocate { mebibytes: u32 },
    Trap,
    Panic,
    Recurse,
    Spin,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Request {
    url: String,
    method: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    #[serde(default)]
    body: String,
    credential: Option<String>,
    max_reply_bytes: Option<u64>,
    stall_ms: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GitCommand {
    folder: String,
    subcommand: String,
    arguments: Vec<String>,
    config: BTreeMap<String, String>,
    transports: Option<Vec<String>>,
    input: String,
    max_output_bytes: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expected {
    Anything,
    Absent,
    Version(String),
    /// Whatever the call's latest `store-read` found.
    LastRead,
}

pub fn run(steps: Vec<Step>) -> Vec<Value> {
    let mut last_read = None;
    steps.into_iter().map(|step| perform(step, &mut last_read)).collect()
}

fn perform(step: Step, last_read: &mut Option<String>) -> Value {
    match step {
        Step::Fetch { batch } => fetch(batch),
        Step::Stat { path } => workspace::stat(&path).map_or_else(workspace_error, entry),
        Step::Read { path, max_bytes } => {
            workspace::read(&path, max_bytes.unwrap_or(DEFAULT_MAX_BYTES))
                .map_or_else(workspace_error, |bytes| json!({ "text": text(&bytes) }))
        }
        Step::Children { path, max_entries } => {
            workspace::children(&path, max_entries.unwrap_or(DEFAULT_MAX_ENTRIES))
                .map_or_else(workspace_error, |entries| entries.into_iter().map(entry).collect())
        }
        Step::Replace { path, expected, text } => {
            workspace::replace(&path, expected.as_bytes(), text.as_bytes())
                .map_or_else(workspace_error, Value::from)
        }
        Step::Git(command) => run_git(command),
        Step::Lock { repository } => {
            git::lock(&repository);
            Value::Null
        }
        Step::Find { binding } => json!(credentials::find(&binding).map(source)),
        Step::HeldIn { text } => json!(credentials::held_in(text.as_bytes())),
        Step::Hold { binding, text } => {
            credentials::hold(&binding, &text);
            Value::Null
        }
        Step::ReadProfile { binding } => match credentials::read_profile(&binding) {
            Ok(view) => {
                json!({ "path": view.path, "address": view.address, "values": view.values })
            }
            Err(_) => json!("failed"),
        },
        Step::WriteProfile { binding, changes } => {
            json!(credentials::write_profile(&binding, &changes).map_or("failed", |()| "written"))
        }
        Step::Ask { question, person_only } => {
            json!(match approval::ask(&question, person_only.unwrap_or(false)) {
                approval::Answer::Allowed => "allowed",
                approval::Answer::Refused => "refused",
                approval::Answer::Unavailable => "unavailable",
            })
        }
        Step::StoreRead { area, path } => {
            store::read(&area, &path).map_or_else(store_error, |file| {
                *last_read = file.as_ref().map(|file| file.version.clone());
                json!(
                    file.map(|file| json!({ "text": text(&file.bytes), "version": file.version }))
                )
            })
        }
        Step::Swap { area, path, expected, text } => {
            let expected = match expected {
                Expected::Anything => store::Expected::Anything,
                Expected::Absent => store::Expected::Absent,
                Expected::Version(version) => store::Expected::Version(version),
                Expected::LastRead => {
                    last_read.clone().map_or(store::Expected::Absent, store::Expected::Version)
                }
            };
            store::swap(&area, &path, &expected, text.as_deref().map(str::as_bytes))
                .map_or_else(store_error, |()| json!("swapped"))
        }
        Step::Entries { area, path } => {
            store::entries(&area, &path).map_or_else(store_error, |mut entries| {
                entries.sort_by(|one, other| one.name.cmp(&other.name));
                entries.iter().map(|file| json!({ "name": file.name, "size": file.size })).collect()
            })
        }
        Step::RemoveFolder { area, path } => {
            store::remove_folder(&area, &path).map_or_else(store_error, |()| json!("removed"))
        }
        Step::Locate { area, path } => {
            store::locate(&area, &path).map_or_else(store_error, Value::from)
        }
        Step::Draw { source, id } => diagrams::draw(&source, &id)
            .map_or_else(|why| json!({ "error": why }), |svg| json!({ "svg": svg })),
        Step::Now => json!(runtime::now()),
        Step::Sleep { ms } => {
            runtime::sleep(ms);
            Value::Null
        }
        Step::Random { length } => json!(runtime::random(length)),
        Step::Progress { message } => {
            runtime::progress(&message);
            Value::Null
        }
        Step::Count => json!(COUNTER.fetch_add(1, Ordering::Relaxed) + 1),
        Step::Allocate { mebibytes } => {
            for _ in 0..mebibytes {
                black_box(Vec::<u8>::with_capacity(1 << 20).leak());
            }
            json!(mebibytes)
        }
        Step::Trap => std::process::abort(),
        Step::Panic => panic!("the probe was told to panic"),
        Step::Recurse => json!(recurse(0)),
        Step::Spin => loop {
            black_box(());
        },
    }
}

fn recurse(depth: u64) -> u64 {
    if black_box(true) { black_box(recurse(depth + 1)) + 1 } else { depth }
}

fn fetch(batch: Vec<Request>) -> Value {
    let batch: Vec<_> = batch
        .into_iter()
        .map(|request| http_fetch::Request {
            method: request.method.unwrap_or_else(|| "GET".into()),
            url: request.url,
            headers: request.headers.into_iter().collect(),
            body: request.body.into_bytes(),
            credential: request.credential,
            max_reply_bytes: request.max_reply_bytes.unwrap_or(DEFAULT_MAX_BYTES),
            stall_ms: request.stall_ms.unwrap_or(DEFAULT_STALL_MS),
        })
        .collect();
    let replies = http_fetch::fetch(&batch);
    replies.into_iter().map(|reply| reply.map_or_else(failure, response)).collect()
}

fn run_git(command: GitCommand) -> Value {
    let command = git::Command {
        folder: command.folder,
        subcommand: command.subcommand,
        arguments: command.arguments,
        config: command.config.into_iter().collect(),
        transports: command.transports,
        input: command.input.into_bytes(),
        max_output_bytes: command.max_output_bytes.unwrap_or(u32::MAX),
    };
    match git::run(&[command]).remove(0) {
        Ok(git::Output { status, stdout, stderr }) => {
            json!({ "status": status, "stdout": text(&stdout), "stderr": text(&stderr) })
        }
        Err(git::Error::Denied) => json!({ "error": "denied" }),
        Err(git::Error::NoWorkspace) => json!({ "error": "no-workspace" }),
        Err(git::Error::TimedOut) => json!({ "error": "timed-out" }),
        Err(git::Error::Failed(detail)) => json!({ "error": "failed", "detail": detail }),
    }
}

fn response(response: http_fetch::Response) -> Value {
    let headers: Map<_, _> =
        response.headers.into_iter().map(|(name, value)| (name, value.into())).collect();
    json!({ "status": response.status, "headers": headers, "text": text(&response.body) })
}

fn failure(failure: http_fetch::Failure) -> Value {
    let kind = match failure.kind {
        http_fetch::FailureKind::Denied => "denied",
        http_fetch::FailureKind::Network => "network",
        http_fetch::FailureKind::Stalled => "stalled",
        http_fetch::FailureKind::TooLarge => "too-large",
    };
    json!({ "error": kind, "maybeSent": failure.maybe_sent, "detail": failure.detail })
}

fn entry(entry: workspace::Entry) -> Value {
    let kind = match entry.kind {
        workspace::Kind::File => "file",
        workspace::Kind::Folder => "folder",
        workspace::Kind::Link => "link",
        workspace::Kind::Other => "other",
    };
    json!({ "path": entry.path, "kind": kind, "size": entry.size })
}

fn workspace_error(error: workspace::Error) -> Value {
    match error {
        workspace::Error::Missing => json!({ "error": "missing" }),
        workspace::Error::TooLarge(size) => json!({ "error": "too-large", "size": size }),
        workspace::Error::Failed(detail) => json!({ "error": "failed", "detail": detail }),
        workspace::Error::Denied(denial) => {
            let why = match denial {
                workspace::Denial::NoWorkspace => "no-workspace",
                workspace::Denial::Outside => "outside",
                workspace::Denial::Link => "link",
                workspace::Denial::WrongKind => "wrong-kind",
            };
            json!({ "error": "denied", "why": why })
        }
    }
}

fn store_error(error: store::Error) -> Value {
    match error {
        store::Error::Conflict => json!({ "error": "conflict" }),
        store::Error::Denied => json!({ "error": "denied" }),
        store::Error::Failed(detail) => json!({ "error": "failed", "detail": detail }),
    }
}

fn source(source: credentials::Source) -> &'static str {
    match source {
        credentials::Source::Env => "env",
        credentials::Source::File => "file",
        credentials::Source::ProjectEnv => "project-env",
        credentials::Source::UserEnv => "user-env",
        credentials::Source::GithubCli => "github-cli",
        credentials::Source::Other => "other",
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
