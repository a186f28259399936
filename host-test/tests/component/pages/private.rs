use super::*;
use base64::{Engine, prelude::BASE64_STANDARD};
use std::os::unix::fs::PermissionsExt;

const MARKER: &str = "zqmarker";

fn publish_private(world: &World) -> Value {
    world.user.write(
        "zqmarker-file.md",
        "# Zqmarker title\n\nThe zqmarker body.\n\n![](zqmarker-image.png)\n",
    );
    world.user.write("zqmarker-image.png", [binary(1, 40), b"zqmarker pixels".to_vec()].concat());
    world.publish(json!({ "path": "zqmarker-file.md", "description": "A zqmarker description", "private": true }))
}

fn key_of(published: &Value) -> &str {
    let key = text(&published["url"]).split_once('#').unwrap().1;
    assert!(key.len() == 43 && !key.contains('_'), "{key}");
    key
}

/// Whether the needle is in the bytes, or in base64 within them at any depth.
fn reveals(bytes: &[u8], needle: &str) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c));
    text.to_lowercase().contains(&needle.to_lowercase())
        || runs
            .filter(|run| run.len() > 16)
            .filter_map(|run| BASE64_STANDARD.decode(run).ok())
            .any(|inner| reveals(&inner, needle))
}

pub(super) fn github_knows(world: &World, needle: &str) -> bool {
    let log = world.github.log();
    let requests = log.iter().flat_map(|exchange| {
        [exchange.request.body.to_vec(), format!("{:?}", exchange.request).into_bytes()]
    });
    let repos = world.github.repos().into_iter();
    let stored = repos.flat_map(|repo| {
        [
            git(&repo, &["cat-file", "--batch-all-objects", "--batch"]),
            format!("{} {:?}", repo.full_name(), repo.settings()).into_bytes(),
        ]
    });
    requests.chain(stored).any(|bytes| reveals(&bytes, needle))
}

#[test]
fn nothing_readable_reaches_github() {
    for strategy in ["shared", "per-artifact"] {
        let world = World::new().with("repoStrategy", strategy);
        let published = publish_private(&world);
        let id = &published["id"];
        assert!(world.questions()[0].starts_with("Only people with the whole link can read "));
        world.publish(json!({ "id": published["url"], "edits": [{ "old": "body", "new": "zqmarker edit" }], "title": "Zqmarker again" }));
        ok(
            &world.user.elsewhere(),
            "artifact_read",
            json!({ "id": published["url"], "file": "source.md" }),
        );
        world.ok("artifact_history", json!({ "id": id, "action": "restore", "rev": 1 }));
        world.ok("artifact_status", json!({ "id": id }));
        world.ok("artifact_list", json!({}));
        world.ok("artifact_delete", json!({ "id": id }));
        assert!(!github_knows(&world, MARKER), "{strategy}");
        assert!(!github_knows(&world, key_of(&published)));
        assert!(!format!("{:?}", world.github.sites().log()).contains(key_of(&published)));

        world.publish(json!({ "content": "A public zqmarker, to show that the search can find one", "title": "A", "description": "A" }));
        assert!(github_knows(&world, MARKER));
    }
}

#[test]
fn a_private_page_is_updated_read_and_listed_like_any_other_and_stays_private() {
    let world = World::new();
    let published = publish_private(&world);
    let id = text(&published["id"]);
    let updated =
        world.publish(json!({ "id": id, "content": "# Second\n\n![](zqmarker-image.png)" }));
    assert_eq!(
        (&updated["url"], &updated["private"], &updated["warnings"]),
        (&published["url"], &json!(true), &json!([]))
    );
    assert_has(&world.ok("artifact_read", json!({ "id": id }))["content"], "# Second");
    let row = &world.ok("artifact_list", json!({}))["artifacts"][0];
    assert_eq!(
        (&row["title"], &row["url"], &row["kind"]),
        (&json!("Second"), &published["url"], &json!("markdown"))
    );
    world.refused("invalid-argument", "artifact_publish", json!({ "id": id, "private": false }));
    let keys = world.user.home().join(format!("dsh-pages/keys/{id}.json"));
    assert_eq!(keys.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn on_another_machine_the_whole_link_is_enough() {
    for strategy in ["shared", "per-artifact"] {
        let world = World::new().with("repoStrategy", strategy);
        let published = publish_private(&world);
        let world = World { user: world.user.elsewhere(), ..world };
        let update = |id: &Value| json!({ "id": id, "edits": [{ "old": "body", "new": "text" }] });
        world.refused("key-needed", "artifact_publish", update(&published["id"]));
        let wrong = text(&published["url"]).replace(key_of(&published), &"A".repeat(43));
        world.refused("key-needed", "artifact_publish", update(&json!(wrong)));
        assert_eq!(world.publish(update(&published["url"]))["url"], published["url"]);
        assert_has(
            &world.ok("artifact_read", json!({ "id": published["id"] }))["content"],
            "zqmarker text",
        );
    }
}

#[test]
fn rotating_the_key_gives_a_new_link_and_keeps_the_history_open_here() {
    let world = World::new();
    let published = publish_private(&world);
    let rotated = world.publish(json!({ "id": published["id"], "rotateKey": true }));
    assert_ne!(key_of(&rotated), key_of(&published));
    assert_has(&rotated["warnings"], "still opens earlier revisions");
    assert_eq!(world.ok("artifact_list", json!({}))["artifacts"][0]["url"], rotated["url"]);
    assert_has(
        &world.ok("artifact_read", json!({ "id": published["id"], "rev": 1 }))["content"],
        "body",
    );
    let stranger = World { user: world.user.elsewhere(), ..world };
    stranger.refused("key-needed", "artifact_read", json!({ "id": published["url"] }));
}

#[test]
fn a_public_page_can_become_private_and_a_restore_does_not_undo_that() {
    let world = World::new();
    world.page("a");
    let private = world.publish(json!({ "id": "a", "private": true, "content": "# Zqmarker" }));
    assert_has(&private["warnings"], "stay public");
    assert_has(world.questions().last().unwrap(), "stay public");
    let restored =
        world.ok("artifact_history", json!({ "id": "a", "action": "restore", "rev": 1 }));
    assert_eq!(restored["url"], private["url"]);
    assert_eq!(
        world.manifest()["artifacts"]["a"]["files"],
        json!(["dsh-sealed-1.txt", "index.html"])
    );
    assert!(!world.stored("a/index.html").contains("First words") && !github_knows(&world, MARKER));
}

#[test]
fn every_encryption_has_a_fresh_nonce() {
    let world = World::new();
    let id = publish_private(&world)["id"].clone();
    let nonce = || world.stored(&format!("{}/dsh-sealed-1.txt", text(&id)))[..16].to_owned();
    let first = nonce();
    world.publish(json!({ "id": id, "title": "Other" }));
    assert_ne!(nonce(), first);
}

#[test]
fn a_slug_and_a_site_of_several_pages_are_refused() {
    let world = World::new();
    world.user.write("site/README.md", "[Next](next.md)");
    world.user.write("site/next.md", "# Next");
    world.refused("several-pages", "artifact_publish", json!({ "path": "site", "private": true }));
    world.refused(
        "invalid-argument",
        "artifact_publish",
        json!({ "content": "A", "slug": "a", "private": true }),
    );
}

#[test]
fn a_private_link_is_https_though_the_site_is_stated_as_http() {
    let world = World::new().with("baseUrl", "http://pages.example");
    let url = publish_private(&world)["url"].clone();
    assert!(text(&url).starts_with("https://pages.example/private-"), "{url}");
    assert_eq!(world.ok("artifact_list", json!({}))["artifacts"][0]["url"], url);
    assert_eq!(world.page("a")["url"], "http://pages.example/a/");
}

#[test]
fn a_rebuilt_registry_gets_its_private_links_back() {
    let world = World::new();
    let published = publish_private(&world);
    let id = &published["id"];
    for (tool, arguments) in [
        ("artifact_list", json!({})),
        ("artifact_read", json!({ "id": id })),
        ("artifact_history", json!({ "id": id, "action": "list" })),
    ] {
        world.damage_registry();
        assert_has(&world.ok(tool, arguments), key_of(&published));
        let entry = &world.registry()["artifacts"][text(id)];
        assert_eq!([&entry["url"], &entry["title"]], [&published["url"], &published["title"]]);
    }
    let (_, log) = world.github.record(|| world.ok("artifact_list", json!({})));
    assert_eq!(log.waves(), 1, "{log}");
}

#[test]
fn the_list_keeps_a_key_only_while_it_opens_the_page() {
    let world = World::new();
    let published = publish_private(&world);
    let (teammate, url) = (world.user.elsewhere(), &published["url"]);
    let listed = || world.ok("artifact_list", json!({}))["artifacts"][0].clone();
    ok(&teammate, "artifact_publish", json!({ "id": url, "title": "Retitled" }));
    assert_eq!([&listed()["url"], &listed()["title"]], [url, &json!("Retitled")]);

    let rotated = ok(&teammate, "artifact_publish", json!({ "id": url, "rotateKey": true }));
    let keyless = text(url).split_once('#').unwrap().0;
    let history = world.ok("artifact_history", json!({ "id": url, "action": "list" }));
    assert_eq!([&history["url"], &listed()["url"]], [keyless; 2]);
    world.ok("artifact_read", json!({ "id": rotated["url"] }));
    assert_eq!(listed()["url"], rotated["url"]);
}
