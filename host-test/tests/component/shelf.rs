//! The local shelf, through the real component.

mod formats;
mod history;
mod promotion;
mod safety;
mod writing;

use dsh_pages_host_test::{Door, Machine, Outcome};
use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;

#[track_caller]
fn run(user: &Machine, arguments: Value) -> Outcome {
    user.call("artifact", arguments).unwrap()
}

/// The error's code.
#[track_caller]
fn refusal(user: &Machine, arguments: Value) -> String {
    user.call("artifact", arguments).unwrap_err().code
}

fn writing(path: &str, content: &str) -> Value {
    json!({ "command": "write", "path": path, "content": content })
}

fn deleting(path: &str) -> Value {
    json!({ "command": "delete", "path": path })
}

#[track_caller]
fn write(user: &Machine, path: &str, content: &str) -> Outcome {
    run(user, writing(path, content))
}

#[track_caller]
fn read(user: &Machine, path: &str) -> String {
    run(user, json!({ "command": "read", "path": path })).text
}

#[track_caller]
fn list(user: &Machine) -> String {
    run(user, json!({ "command": "list" })).text
}

fn on_shelf(user: &Machine, path: &str) -> PathBuf {
    user.home().join("artifacts").join(path)
}

#[track_caller]
fn stored(user: &Machine, path: &str) -> String {
    fs::read_to_string(on_shelf(user, path)).unwrap()
}

#[track_caller]
fn in_panel(user: &Machine, arguments: Value) -> Value {
    let mut panel = user.clone();
    panel.caller.door = Door::Panel;
    panel.call("artifact_revisions", arguments).unwrap().value
}

/// Each revision's id and content, newest first.
#[track_caller]
fn revisions(user: &Machine, path: &str) -> Vec<(Value, String)> {
    let listed = in_panel(user, json!({ "action": "list", "path": path }));
    let open = |revision: &Value| {
        let page = in_panel(user, json!({ "action": "read", "path": path, "id": revision["id"] }));
        (revision["id"].clone(), page["content"].as_str().unwrap().to_owned())
    };
    listed["revisions"].as_array().unwrap().iter().map(open).collect()
}

#[track_caller]
fn history(user: &Machine, path: &str) -> Vec<String> {
    revisions(user, path).into_iter().map(|(_, content)| content).collect()
}
