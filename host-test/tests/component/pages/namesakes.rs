//! One id in two repositories.

use super::*;
use simulators::github::Site;

const TEAM: &str = "octocat/team";

/// Our `weekly` is a shelf draft, and the repository in use has a teammate's. Returns both links.
fn with_two_weeklies() -> (World, Value, Value) {
    let world = World::new();
    world.ok("artifact", json!({ "command": "write", "path": "weekly", "content": "# Ours" }));
    let ours = world.publish(json!({ "shelf": "weekly", "slug": "weekly" }))["url"].clone();
    let team = world.github.create_repo(TEAM);
    team.commit(BRANCH, "Start", &[(".nojekyll", "")]);
    team.set_site(Some(Site::default()));
    let world = world.with("repository", TEAM);
    let page = json!({ "slug": "weekly", "content": "# Theirs" });
    let theirs = ok(&world.user.elsewhere(), "artifact_publish", page)["url"].clone();
    (world, ours, theirs)
}

#[test]
fn an_id_that_could_mean_either_is_refused_and_the_list_gives_both_links() {
    let (world, ours, theirs) = with_two_weeklies();
    let update = json!({ "id": "weekly", "content": "New" });
    assert_has(&world.refused("ambiguous-id", "artifact_publish", update).message, TEAM);
    world.refused("ambiguous-id", "artifact_delete", json!({ "id": "weekly" }));
    let listed = world.ok("artifact_list", json!({}));
    assert_eq!(listed["artifacts"][0]["url"], ours);
    assert_has(&listed["notes"], text(&theirs));
}

#[test]
fn each_link_reaches_its_own_artifact_and_leaves_the_other_alone() {
    let (world, ours, theirs) = with_two_weeklies();
    let entry = world.registry()["artifacts"]["weekly"].clone();
    assert_eq!(world.ok("artifact_read", json!({ "id": theirs }))["content"], "# Theirs");
    assert_eq!(world.ok("artifact_status", json!({ "id": theirs }))["artifact"]["url"], theirs);

    world.user.write("team.md", "# Edited");
    world.publish_file("team.md", json!({ "page": { "id": theirs } }));
    assert_eq!(world.publish_file("team.md", json!({}))["url"], theirs);
    assert_has(&visit_text(&theirs), "Edited");
    world.ok("artifact_delete", json!({ "id": theirs }));
    assert_eq!(world.registry()["artifacts"]["weekly"], entry);
    assert_has(&visit_text(&ours), "Ours");
}

#[test]
fn a_draft_and_a_panel_still_mean_the_one_on_the_list() {
    let (world, ours, theirs) = with_two_weeklies();
    assert_eq!(world.publish(json!({ "shelf": "weekly", "title": "Ours again" }))["url"], ours);
    let deleted = ok(&world.through(Door::Panel), "artifact_delete", json!({ "id": "weekly" }));
    assert_eq!(deleted["url"], ours);
    assert_eq!(world.ok("artifact_read", json!({ "id": theirs }))["content"], "# Theirs");
}

#[test]
fn looking_for_a_namesake_costs_no_round_trip() {
    let world = World::new();
    world.page("a");
    world.github.create_repo(TEAM);
    let world = world.with("repository", TEAM);
    let (_, log) = world.github.record(|| world.ok("artifact_read", json!({ "id": "a" })));
    assert_eq!(log.waves(), 1, "{log}");
}
