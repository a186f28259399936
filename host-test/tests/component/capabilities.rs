//! Runs `capability-cases.json`, the table that every host must pass.

mod servers;

use dsh_pages_host_test::{Answer, Approver, Cause, Machine, Source, Trap, Wasm};
use serde_json::{Value, json};
use servers::Servers;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};

const TABLE: &str = include_str!("../../capability-cases.json");

/// One test for each group: the part of a case's name before the colon.
macro_rules! groups {
    ($($test:ident: $group:literal,)*) => {
        const GROUPS: &[&str] = &[$($group),*];
        $(#[test] fn $test() { run_group($group) })*
    };
}

groups! {
    origins: "http",
    credentials: "credential",
    profiles: "profile",
    probes: "probe",
    reply_limits: "limit",
    maybe_sent: "maybe-sent",
    workspace: "workspace",
    store: "store",
    approval: "approval",
    git: "git",
    edits: "edit",
    grants: "grant",
}

#[test]
fn every_case_is_in_a_group_that_runs() {
    for case in list(&parse(TABLE)["cases"]) {
        assert!(GROUPS.contains(&group_of(case)), "{} never runs", case["name"]);
    }
}

fn run_group(group: &str) {
    let table = parse(TABLE);
    let cases: Vec<_> = list(&table["cases"]).iter().filter(|c| group_of(c) == group).collect();
    assert!(!cases.is_empty(), "the table has no case in {group}");
    for case in cases {
        // Shown when the case fails.
        println!("{}", case["name"]);
        run_case(&table, case);
    }
}

fn run_case(table: &Value, case: &Value) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let servers = Servers::start();
    let fill = |value: &Value| {
        parse(&servers.fill(&value.to_string()).replace("{root}", root.to_str().unwrap()))
    };
    let case = fill(case);
    create_fixture(&root, &table["fixture"]);

    let mut machine = Machine::running(Wasm::Probe);
    machine.set_home(root.join("home"));
    let workspace = case.get("workspace").cloned().unwrap_or(json!(root.join("workspace")));
    machine.caller.workspace = workspace.as_str().map(Into::into);
    machine.caller.remote = case["remote"] == true;
    for (name, value) in fields(&table["secrets"]["env"]) {
        machine.set_secret(name, text(value), Source::Env);
    }
    for (host, token) in fields(&table["secrets"]["github-cli"]) {
        machine.gh_login(host, text(token));
    }
    for (path, content) in fields(&case["files"]) {
        machine.write(root.join(path), text(content));
    }
    let questions = Arc::default();
    machine.approver = approver(case["approver"].as_str(), Arc::clone(&questions));
    let mut grant = fill(&table["grant"]);
    for (key, value) in fields(&case["grant"]) {
        grant[key] = value.clone();
    }
    machine.config = json!({ "probe": { "grant": grant } });

    let results = perform(&mut machine, &case);

    if case["trap"] == true {
        let trap = results.expect_err("the call traps");
        assert!(matches!(trap.cause, Cause::NotGranted(_)), "{trap}");
    } else {
        let expected = list(&case["steps"]).iter().map(|step| step["expect"].clone()).collect();
        assert_matches(&results.unwrap(), &expected);
    }
    assert_matches(&json!(servers.requests()), &json!(list(&case["requests"])));
    assert_eq!(*questions.lock().unwrap(), list(&case["questions"]));
    for expected in list(&case["after"]) {
        assert_matches(&inspect(&root, text(&expected["path"])), expected);
    }
}

fn perform(machine: &mut Machine, case: &Value) -> Result<Value, Trap> {
    let steps = case["steps"].clone();
    match case["during"].as_str() {
        None => {
            let outcome = machine.try_call("probe", json!({ "steps": steps }))?.unwrap();
            Ok(outcome.value["results"].clone())
        }
        Some("describe") => {
            machine.config["probe"]["inDescribe"] = steps;
            machine.try_describe(None).map(|_| Value::Null)
        }
        Some("grant-for") => {
            machine.config["probe"]["inGrantFor"] = steps;
            machine.try_grant_for("probe").map(|_| Value::Null)
        }
        Some(other) => panic!("unknown export {other}"),
    }
}

fn approver(name: Option<&str>, questions: Arc<Mutex<Vec<Value>>>) -> Approver {
    let answer = match name {
        Some("allows") => Answer::Allowed,
        Some("refuses") => Answer::Refused,
        Some("in-advance") => return Approver::InAdvance,
        Some("absent") | None => return Approver::Absent,
        Some(other) => panic!("unknown approver {other}"),
    };
    Approver::scripted(move |question| {
        questions.lock().unwrap().push(json!(question.text));
        answer
    })
}

fn create_fixture(root: &Path, fixture: &Value) {
    for entry in list(fixture) {
        let path = root.join(text(&entry["path"]));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if let Some(target) = entry["link"].as_str() {
            symlink(target, path).unwrap();
        } else if entry["folder"] == true {
            fs::create_dir(path).unwrap();
        } else if entry["fifo"] == true {
            assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
        } else {
            fs::write(path, text(&entry["text"])).unwrap();
        }
    }
}

fn inspect(root: &Path, path: &str) -> Value {
    let file = root.join(path);
    let mode = file.metadata().ok().map(|file| format!("{:o}", file.permissions().mode() & 0o777));
    let text = fs::read_to_string(&file).ok();
    json!({ "path": path, "missing": !file.exists(), "mode": mode, "text": text })
}

#[track_caller]
fn assert_matches(actual: &Value, expected: &Value) {
    assert!(matches(actual, expected), "expected {expected:#}\nbut got {actual:#}");
}

fn matches(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(key, expected)| actual.get(key).is_some_and(|value| matches(value, expected))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(actual, expected)| matches(actual, expected))
        }
        _ => actual == expected,
    }
}

fn group_of(case: &Value) -> &str {
    text(&case["name"]).split_once(':').unwrap().0
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
