//! Each door is told the next step in its own terms. host-test/node/wording.test.mjs holds every
//! message of the source to the same rule.

use crate::pages::{World, assert_has};
use dsh_pages_host_test::{Answer, Approver, Door};
use serde_json::{Value, json};

const DOORS: [Door; 4] = [Door::Agent, Door::Script, Door::Terminal, Door::Panel];

/// `expected` has a phrase for each of [`DOORS`], from the result's text or the failure.
#[track_caller]
fn check(world: &mut World, tool: &str, arguments: Value, expected: [&str; 4]) {
    for (door, phrase) in DOORS.into_iter().zip(expected) {
        world.user.caller.door = door;
        let said = match world.user.call(tool, arguments.clone()) {
            Ok(outcome) => outcome.text,
            Err(failure) => failure.to_string(),
        };
        assert_has(&said, phrase);
        assert!(door == Door::Agent || !said.to_lowercase().contains("the user"), "{said}");
    }
}

#[test]
fn a_hint_names_what_its_reader_can_use() {
    let world = &mut World::new();
    let lists = ["artifact_list", "artifact_list", "`dsh-pages list`", "the library"];
    check(world, "artifact_read", json!({ "id": "lost" }), lists);
    let limits = [": limit is", ": limit is", ": --limit is", ": limit is"];
    check(world, "artifact_list", json!({ "limit": 999 }), limits);
    let kinds = ["schema", "schema", "--help", "schema"];
    check(world, "artifact_publish", json!({ "kind": "pdf" }), kinds);

    world.user.approver = Approver::scripted(|_| Answer::Refused);
    let refusals = ["Ask the user", "Answer y", "Answer y", "repeat the step"];
    check(world, "artifact_publish", json!({ "content": "A" }), refusals);
}

#[test]
fn so_does_a_hint_inside_a_note() {
    let world = &mut World::new().with("repo", "lost");
    let steps = ["The user must create it", "Create it", "Create it", "Create it"];
    check(world, "artifact_list", json!({}), steps);
}

#[test]
fn a_warning_advises_assets_only_where_there_are_any() {
    let world = &mut World::new();
    world.user.write("a.md", "[Data](data.csv)");
    world.user.write("data.csv", "1,2");
    let ways = ["in `assets`", "in `assets`", "with --asset", "will not work."];
    check(world, "artifact_publish", json!({ "path": "a.md", "dryRun": true }), ways);

    world.user.caller.door = Door::Terminal;
    let write = json!({ "command": "write", "path": "a", "file": "a.md" });
    let written = world.user.call("artifact", write).unwrap().text;
    assert_has(&written, "on your local shelf");
    assert!(written.ends_with("the link will not work."), "{written}");
}

#[test]
fn a_missing_token_names_where_its_reader_can_put_one() {
    let world = &mut World::new().with("tokenEnv", "UNSET_TOKEN");
    let ways = ["export it", "export it", "export it", "Save one in Settings"];
    check(world, "artifact_publish", json!({ "content": "A" }), ways);
}
