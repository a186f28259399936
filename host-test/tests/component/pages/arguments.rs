//! Calls as models really make them.

use super::*;

fn among_blanks(meant: Value) -> Value {
    let mut arguments = json!({
        "path": "", "content": "", "shelf": false, "id": "", "edits": [{ "old": "", "new": "" }],
        "title": "", "description": null, "kind": "", "slug": "", "assets": [], "removeAssets": [],
        "baseRev": 0, "private": false, "rotateKey": false, "dryRun": false,
    });
    arguments.as_object_mut().unwrap().extend(meant.as_object().unwrap().clone());
    arguments
}

#[test]
fn a_blank_is_an_argument_left_out() {
    let world = World::new();
    world.user.write("a.md", "# Tides\n\nHigh");
    world.user.write("a.csv", "1");
    let assets = json!([{ "path": "./a.csv", "name": "" }]);
    let created = world.publish(among_blanks(json!({ "path": "./a.md", "assets": assets })));
    assert_eq!(created["files"], json!(["a.csv", "index.html", "source.md"]));
    let id = &created["id"];
    world.publish(among_blanks(json!({ "id": id, "edits": [{ "old": "High", "new": "" }] })));

    let read = json!({ "id": id, "file": "", "rev": 0, "offset": 0, "limit": null });
    assert_eq!(world.ok("artifact_read", read)["content"], "# Tides\n\n");
    let history = json!({ "id": id, "action": "list", "rev": 0, "limit": null, "cursor": "" });
    assert_eq!(world.ok("artifact_history", history)["revisions"][1]["rev"], 1);
    assert_eq!(world.ok("artifact_list", json!({ "query": "", "limit": null }))["total"], 1);
    assert_eq!(world.ok("artifact_status", json!({ "id": "" }))["ready"], true);
    world.ok("artifact_repository", json!({ "action": "show", "repository": "", "strategy": "" }));
}

#[test]
fn a_blank_private_neither_blocks_an_update_nor_makes_the_page_public() {
    let world = World::new();
    let created = world.publish(json!({ "content": "First", "private": true }));
    let updated = world.publish(among_blanks(json!({ "id": created["id"], "content": "Second" })));
    assert_eq!((&updated["url"], &updated["rev"]), (&created["url"], &json!(2)));
    assert_has(&updated["warnings"], "never makes a page public");
    assert!(!world.stored(&format!("{}/index.html", text(&created["id"]))).contains("Second"));
}

#[test]
fn an_update_may_repeat_the_slug_and_kind_but_not_change_them() {
    let world = World::new();
    world.page("a");
    let update = |kind| json!({ "id": "a", "slug": "a", "kind": kind, "title": "Other" });
    let refusal = world.refused("invalid-argument", "artifact_publish", update("html"));
    assert_has(&refusal.message, "kind");
    assert_eq!(world.publish(update("markdown"))["rev"], 2);
}

#[test]
fn ids_links_and_names_are_read_as_they_are_copied() {
    let world = World::new();
    world.user.write("a.csv", "1");
    let page = json!({ "slug": "tides", "content": "A", "assets": [{ "path": "a.csv" }] });
    let url = text(&world.publish(page)["url"]).to_owned();
    for id in [" Tides ".into(), "`tides`".into(), format!("<{url}>"), url.replace("http://", "")] {
        assert_eq!(
            world.ok("artifact_read", json!({ "id": id, "file": "./a.csv" }))["content"],
            "1"
        );
    }
    let file = json!({ "id": format!("{url}a.csv") });
    assert_has(&world.refused("invalid-argument", "artifact_delete", file).hint, "link");
    let updated = world.publish(json!({ "id": "tides", "removeAssets": ["./a.csv"] }));
    assert_eq!(updated["files"], json!(["index.html", "source.md"]));
}
