use super::*;

fn ids(listed: &Value) -> Vec<&str> {
    listed["artifacts"].as_array().unwrap().iter().map(|row| text(&row["id"])).collect()
}

#[test]
fn the_list_is_newest_first_with_search_and_paging() {
    let world = World::new();
    for id in ["one", "two", "three"] {
        world.page(id);
    }
    world.ok("artifact_delete", json!({ "id": "two" }));
    let list = |arguments| world.ok("artifact_list", arguments);
    assert_eq!(ids(&list(json!({}))), ["three", "one"]);
    assert_eq!(ids(&list(json!({ "query": " PAGE ON " }))), ["one"]);
    assert_eq!(ids(&list(json!({ "query": "one page" }))), ["one"]);
    let link = list(json!({}))["artifacts"][0]["url"].clone();
    assert_eq!(ids(&list(json!({ "query": link }))), ["three"]);
    let page = list(json!({ "includeDeleted": true, "limit": 2 }));
    assert_eq!(
        (ids(&page), &page["total"], &page["nextOffset"]),
        (vec!["two", "three"], &json!(3), &json!(2))
    );
    assert_eq!(ids(&list(json!({ "includeDeleted": true, "offset": 2 }))), ["one"]);
    world.refused("invalid-argument", "artifact_list", json!({ "limit": 201 }));
    world.refused("invalid-argument", "artifact_list", json!({ "limit": 0 }));
}

#[test]
fn the_list_follows_what_other_machines_do_in_any_repository() {
    for strategy in ["shared", "per-artifact"] {
        let world = World::new().with("repoStrategy", strategy);
        world.page("edited");
        world.page("deleted");
        let teammate = world.user.elsewhere();
        ok(&teammate, "artifact_publish", json!({ "id": "edited", "title": "Edited there" }));
        ok(&teammate, "artifact_delete", json!({ "id": "deleted" }));
        let added = ok(&teammate, "artifact_publish", json!({ "slug": "added", "content": "New" }));

        let listed = world.ok("artifact_list", json!({}));
        assert_eq!(
            (ids(&listed), &listed["notes"]),
            (vec!["added", "edited"], &json!([])),
            "{strategy}"
        );
        assert_eq!(listed["artifacts"][0]["url"], added["url"]);
        assert_eq!(listed["artifacts"][1]["title"], "Edited there");
        assert_eq!(world.registry()["artifacts"]["deleted"]["status"], "deleted");
        for user in [&world.user, &world.user.elsewhere()] {
            ok(user, "artifact_list", json!({}));
            let (_, log) = world.github.record(|| ok(user, "artifact_list", json!({})));
            assert_eq!(log.waves(), 1, "{strategy}\n{log}");
        }
    }
}

#[test]
fn without_github_the_list_still_shows_what_is_known() {
    let mut world = World::new();
    world.page("a");
    world.github.set_reachable(false);
    let listed = world.ok("artifact_list", json!({}));
    assert_eq!(ids(&listed), ["a"]);
    assert_has(&listed["notes"], "out of date");
    world.user.remove_secret("GH_PAGES_TOKEN");
    assert_has(&world.ok("artifact_list", json!({}))["notes"], "GH_PAGES_TOKEN is not set");
}

#[test]
fn an_artifact_whose_repository_is_gone_can_be_taken_off_the_list() {
    let world = World::new().with("repoStrategy", "per-artifact");
    world.page("a");
    world.github.repo("octocat/artifact-a").delete();
    assert_has(&world.ok("artifact_list", json!({}))["notes"], "artifact-a");
    world.refused("artifact-gone", "artifact_read", json!({ "id": "a" }));
    assert_has(&world.ok("artifact_delete", json!({ "id": "a" }))["notes"], "not found");
    let (listed, log) = world.github.record(|| world.ok("artifact_list", json!({})));
    assert_eq!((&listed["total"], &listed["notes"], log.waves()), (&json!(0), &json!([]), 1));
}

/// Deletes the page `a` with a token that cannot see it, and returns its link.
fn take_off_the_list(world: &mut World) -> Value {
    let page = world.page("a");
    world.github.add_user("stranger");
    let blind = world.github.add_token("stranger", simulators::github::Grant::default());
    world.user.set_secret("GH_PAGES_TOKEN", &blind, Source::Env);
    world.github.repo(text(&page["repository"])).configure(|settings| settings.private = true);
    let unlisted = world.user.call("artifact_delete", json!({ "id": page["url"] })).unwrap();
    assert!(unlisted.text.starts_with("Took a off the list."), "{}", unlisted.text);
    assert_eq!(world.ok("artifact_list", json!({}))["total"], 0);
    world.user.set_secret("GH_PAGES_TOKEN", world.github.token(), Source::Env);
    page["url"].clone()
}

#[test]
fn a_page_taken_off_the_list_while_out_of_sight_can_still_be_deleted() {
    let mut world = World::new();
    take_off_the_list(&mut world);
    world.ok("artifact_delete", json!({ "id": "a" }));
    assert_eq!(world.manifest()["tombstones"], json!(["a"]));
}

#[test]
fn a_page_taken_off_the_list_comes_back_once_it_is_seen_online() {
    for strategy in ["shared", "per-artifact"] {
        let mut world = World::new().with("repoStrategy", strategy);
        let url = take_off_the_list(&mut world);
        assert_eq!(world.ok("artifact_list", json!({}))["artifacts"][0]["url"], url, "{strategy}");
    }
    let mut world = World::new();
    take_off_the_list(&mut world);
    world.publish(json!({ "id": "a", "content": "Second" }));
    assert_eq!(world.registry()["artifacts"]["a"]["status"], "published");
}

#[test]
fn a_reverted_deletion_is_believed_once_it_can_be_no_stale_read() {
    let world = World::new();
    world.page("a");
    let files = [MANIFEST, "a/index.html", "a/source.md"].map(|path| (path, world.stored(path)));
    world.ok("artifact_delete", json!({ "id": "a" }));
    world.repo().commit(BRANCH, "Revert", &files);
    assert_eq!(world.ok("artifact_list", json!({}))["total"], 0);
    world.user.clock.advance(std::time::Duration::from_secs(601));
    assert_eq!(ids(&world.ok("artifact_list", json!({}))), ["a"]);
}
