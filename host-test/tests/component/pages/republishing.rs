//! A file or a shelf draft keeps its link, and its privacy.

use super::*;

fn with_private_draft() -> (World, Value) {
    let world = World::new();
    world.ok("artifact", json!({ "command": "write", "path": "pay", "content": "# Pay" }));
    let published = world.publish(json!({ "shelf": "pay", "private": true }));
    (world, published)
}

#[test]
fn a_blank_does_not_make_a_private_draft_public_at_its_next_link() {
    let (world, first) = with_private_draft();
    world.ok("artifact_delete", json!({ "id": first["id"] }));
    let promote = |slug| world.publish(json!({ "shelf": "pay", "private": false, "slug": slug }));
    let second = promote("");
    assert_eq!((&second["created"], &second["private"]), (&json!(true), &json!(true)));
    assert_has(&second["warnings"], "pass a slug");
    assert_has(&visit_text(&promote("pay")["url"]), "<title>Pay</title>");
}

#[test]
fn choosing_public_in_a_panel_gives_a_private_draft_a_public_link() {
    for content in ["# Pay", "# Pay\n\nChanged"] {
        let (world, private) = with_private_draft();
        world.ok("artifact", json!({ "command": "write", "path": "pay", "content": content }));
        let public = || {
            let choice = json!({ "shelf": "pay", "private": false });
            ok(&world.through(Door::Panel), "artifact_publish", choice)
        };
        let url = public()["url"].clone();
        assert_has(&visit_text(&url), "<title>Pay</title>");
        assert_eq!(public()["url"], url);
        assert_eq!(world.manifest()["artifacts"][text(&private["id"])]["rev"], 1);
    }
}

#[test]
fn a_private_file_stays_private_though_the_registry_is_lost() {
    let world = World::new();
    world.user.write("plan.md", "# Plan");
    world.publish_file("plan.md", json!({ "page": { "private": true } }));
    world.damage_registry();
    assert_eq!(world.publish_file("plan.md", json!({ "new": true }))["private"], true);
    let public = json!({ "new": true, "page": { "private": false } });
    assert_eq!(world.publish_file("plan.md", public)["private"], Value::Null);
}

#[test]
fn a_file_has_a_link_for_each_account_whichever_token_came_last() {
    for first_after_change in ["one.md", "two.md"] {
        let mut world = World::new().with("owner", Value::Null);
        let (ours, theirs) = (world.github.token().to_owned(), world.github.add_user("hubot"));
        world.github.create_repo("hubot/dsh-artifacts");
        let one = world.user.write("one.md", "# One");
        world.user.write("two.md", "# Two");
        let original = world.publish_file("one.md", json!({}));

        world.user.set_secret("GH_PAGES_TOKEN", &theirs, Source::Env);
        let moved = world.publish_file(first_after_change, json!({}));
        assert_eq!(moved["repository"], "hubot/dsh-artifacts");
        assert_eq!(world.publish_file(first_after_change, json!({}))["url"], moved["url"]);

        world.user.set_secret("GH_PAGES_TOKEN", &ours, Source::Env);
        assert_eq!(world.publish_file("one.md", json!({}))["url"], original["url"]);
        let found = ok(&world.through(Door::Terminal), "find_link", json!({ "path": one }));
        assert_eq!(found["id"], original["id"]);
    }
}
