//! Serial round trips to GitHub. Every call is a fresh instance, so every count is a cold one.

use super::*;
use dsh_pages_host_test::{Answer, Approver};
use simulators::Log;
use std::sync::{Arc, Mutex};

#[track_caller]
fn trips(world: &World, waves: usize, tool: &str, arguments: Value) -> (Value, Log) {
    let (result, log) = world.github.record(|| world.ok(tool, arguments));
    assert_eq!(log.waves(), waves, "\n{log}");
    (result, log)
}

fn write_page_with_images(world: &World, words: &str) {
    let images: String = (0..10).map(|number| format!("![]({number}.png)\n")).collect();
    world.user.write("a.md", format!("# A\n\n{words}\n\n{images}"));
    for number in 0..10 {
        world.user.write(format!("{number}.png"), binary(number, 20_000));
    }
}

#[test]
fn the_life_of_a_page_with_ten_images() {
    let world = World::new();
    write_page_with_images(&world, "First");
    let (_, log) = trips(&world, 2, "artifact_publish", json!({ "slug": "a", "path": "a.md" }));
    assert_eq!(log.len(), 3, "\n{log}");

    write_page_with_images(&world, "Second");
    let (_, log) = trips(&world, 2, "artifact_publish", json!({ "id": "a", "path": "a.md" }));
    let mutation: Value = serde_json::from_slice(&log[2].request.body).unwrap();
    let additions = mutation["variables"]["input"]["fileChanges"]["additions"].as_array().unwrap();
    let sent: Vec<_> = additions.iter().map(|addition| text(&addition["path"])).collect();
    assert_eq!(sent, ["a/index.html", "a/source.md", MANIFEST]);

    world.questions();
    let head = world.repo().head(BRANCH);
    let (same, _) = trips(&world, 1, "artifact_publish", json!({ "id": "a", "path": "a.md" }));
    assert_eq!((&same["rev"], &same["unchanged"]), (&json!(2), &json!(true)));
    assert_eq!((world.repo().head(BRANCH), world.questions().len()), (head, 0));

    trips(
        &world,
        2,
        "artifact_publish",
        json!({ "id": "a", "edits": [{ "old": "Second", "new": "Third" }] }),
    );
    trips(&world, 1, "artifact_list", json!({}));
    trips(&world, 1, "artifact_read", json!({ "id": "a" }));
    trips(&world, 1, "artifact_status", json!({}));
    trips(&world, 1, "artifact_status", json!({ "id": "a" }));
    assert_eq!(world.github.sites().log().len(), 1);
    trips(&world, 1, "artifact_history", json!({ "id": "a", "action": "list" }));
    trips(&world, 3, "artifact_history", json!({ "id": "a", "action": "restore", "rev": 1 }));
    trips(&world, 2, "artifact_delete", json!({ "id": "a" }));
}

#[test]
fn an_html_page_with_a_stored_source_costs_the_same() {
    let world = World::new();
    world.user.write("a.css", "p {}");
    for (key, words) in [("slug", "First"), ("id", "Second")] {
        world.user.write("a.html", format!("<link rel=stylesheet href=a.css>{words}"));
        let (page, _) = trips(&world, 2, "artifact_publish", json!({ key: "a", "path": "a.html" }));
        assert_eq!(page["files"], json!(["a.css", "index.html", "source.html"]));
    }
}

#[test]
fn only_one_request_follows_the_approval() {
    let World { github, mut user } = World::new();
    let (github, seen) = (Arc::new(github), Arc::new(Mutex::new(0)));
    let (watched, count) = (github.clone(), seen.clone());
    user.approver = Approver::scripted(move |_| {
        *count.lock().unwrap() = watched.log().len();
        Answer::Allowed
    });
    ok(&user, "artifact_publish", json!({ "content": "# A" }));
    assert_eq!((*seen.lock().unwrap(), github.log().len()), (2, 3));
}

#[test]
fn another_machine_and_a_site_in_docs_cost_nothing_more() {
    let github = GitHub::start();
    github.seed("/docs");
    let world = World::on(github).with("pathPrefix", "p/q");
    trips(&world, 2, "artifact_publish", json!({ "slug": "a", "content": "# A" }));
    let world = World { user: world.user.elsewhere(), ..world };
    trips(&world, 1, "artifact_read", json!({ "id": "a" }));
    trips(&world, 1, "artifact_list", json!({}));
    trips(&world, 2, "artifact_publish", json!({ "id": "a", "content": "# B" }));
}

#[test]
fn the_tokens_user_is_asked_for_once() {
    let world = World::new().with("owner", Value::Null);
    trips(&world, 3, "artifact_publish", json!({ "content": "# A" }));
    trips(&world, 2, "artifact_publish", json!({ "content": "# B" }));
    trips(&world, 1, "artifact_list", json!({}));
}

#[test]
fn five_thousand_artifacts_cost_one_more_and_none_is_cut_off() {
    let world = World::new();
    world.repo().commit(BRANCH, "Many", &[(MANIFEST, crowded_manifest(5000))]);
    trips(&world, 3, "artifact_publish", json!({ "slug": "new", "content": "# New" }));
    assert_eq!(world.manifest()["artifacts"].as_object().unwrap().len(), 5001);
    let (listed, _) = trips(&world, 2, "artifact_list", json!({ "query": "report-04999" }));
    assert_eq!(listed["total"], 1);
}

#[test]
fn a_manifest_too_large_for_graphql_is_not_taken_for_a_missing_one() {
    let world = World::new();
    world.repo().commit(BRANCH, "Many", &[(MANIFEST, crowded_manifest(27_000))]);
    assert!(world.stored(MANIFEST).len() > 10 << 20);
    world.page("new");
    assert_eq!(world.manifest()["artifacts"].as_object().unwrap().len(), 27_001);
}

#[test]
fn a_private_page_costs_the_same() {
    let world = World::new();
    let (published, _) =
        trips(&world, 2, "artifact_publish", json!({ "content": "# A", "private": true }));
    let id = &published["id"];
    trips(&world, 1, "artifact_read", json!({ "id": id }));
    trips(&world, 1, "artifact_publish", json!({ "id": id, "content": "# A" }));
    trips(&world, 2, "artifact_publish", json!({ "id": id, "content": "# B" }));
    trips(&world, 3, "artifact_history", json!({ "id": id, "action": "restore", "rev": 1 }));
}
