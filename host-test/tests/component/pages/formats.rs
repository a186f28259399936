//! The manifest and registry that dsh-gh-pages-artifacts reads and writes too.

use super::*;
use std::fs;

const OLD_MANIFEST: &str = r#"{
  "version": 1,
  "artifacts": {
    "9": {
      "id": "9",
      "title": "潮汐",
      "kind": "html",
      "createdAt": "2026-03-04T09:15:00.000Z",
      "updatedAt": "2026-03-06T17:02:41.318Z",
      "rev": 2,
      "files": [
        "index.html"
      ],
      "description": "High and low water"
    }
  },
  "tombstones": [
    "old-draft"
  ]
}
"#;

fn with_old_artifact() -> World {
    let world = World::new();
    let html = "<html><head>\n<meta name=\"robots\" content=\"noindex, nofollow\" data-dsh-artifacts></head>Old</html>";
    world.repo().commit(
        BRANCH,
        "Update artifact 9 to rev 2: 潮汐",
        &[(MANIFEST, OLD_MANIFEST), ("9/index.html", html)],
    );
    world
}

#[test]
fn an_old_artifact_opens_and_its_record_is_written_back_byte_for_byte() {
    let world = with_old_artifact();
    assert_eq!(
        world.ok("artifact_read", json!({ "id": "9" }))["content"],
        "<html><head></head>Old</html>"
    );
    assert_eq!(
        world.publish(json!({ "id": "9", "description": "High and low water" }))["unchanged"],
        true
    );
    world.page("zebra");
    world.ok("artifact_delete", json!({ "id": "zebra" }));
    assert_eq!(
        world.stored(MANIFEST),
        OLD_MANIFEST.replace("\"old-draft\"", "\"old-draft\",\n    \"zebra\"")
    );
}

#[test]
fn records_are_in_javascripts_key_order_and_commits_have_the_known_subjects() {
    let world = with_old_artifact();
    for id in ["b", "01", "10"] {
        world.page(id);
    }
    let manifest = world.manifest();
    assert!(manifest["artifacts"].as_object().unwrap().keys().eq(["9", "10", "01", "b"]));
    let keys = ["id", "title", "kind", "createdAt", "updatedAt", "rev", "files", "description"];
    assert!(manifest["artifacts"]["b"].as_object().unwrap().keys().eq(keys));
    assert_eq!(
        text(&manifest["artifacts"]["b"]["createdAt"]).len(),
        "2026-03-04T09:15:00.000Z".len()
    );

    world.publish(json!({ "id": "b", "title": format!("Long   {}", "x".repeat(80)) }));
    world.ok("artifact_delete", json!({ "id": "10" }));
    let commits = world.repo().commits(BRANCH);
    let subjects: Vec<_> =
        commits[..3].iter().map(|commit| commit.message.lines().next().unwrap()).collect();
    let cut = format!("Update artifact b to rev 2: Long {}...", "x".repeat(64));
    assert_eq!(subjects, ["Delete artifact 10: Page 10", &cut, "Publish artifact 10: Page 10"]);
}

#[test]
fn unusual_names_are_published_but_kept_out_of_the_manifest() {
    let world = World::new();
    world.user.write("a.md", "![](图.png) ![](<my chart.png>) ![](_next/a.png) ![](plain.png)");
    for name in ["图.png", "my chart.png", "_next/a.png", "plain.png"] {
        world.user.write(name, binary(1, 20));
    }
    world.publish(json!({ "slug": "a", "path": "a.md" }));
    world.repo().commit(BRANCH, "By hand", &[("a/.DS_Store", "x"), ("CNAME", "pages.example")]);
    let updated = world.publish(json!({ "id": "a", "title": "B" }));
    assert_eq!(updated["files"].as_array().unwrap().len(), 7);
    assert_eq!(
        world.manifest()["artifacts"]["a"]["files"],
        json!(["index.html", "plain.png", "source.md"])
    );
    world.ok("artifact_delete", json!({ "id": "a" }));
    assert_eq!(world.repo().files(BRANCH), [MANIFEST, ".nojekyll", "CNAME"]);
}

#[test]
fn a_manifest_spoilt_by_a_stray_name_is_repaired_by_the_next_write() {
    let world = with_old_artifact();
    let spoilt = OLD_MANIFEST.replace("\"index.html\"", "\".DS_Store\", \"index.html\"");
    world.repo().commit(BRANCH, "Spoil", &[(MANIFEST, spoilt)]);
    world.page("a");
    assert_eq!(world.manifest()["artifacts"]["9"]["files"], json!(["index.html"]));
}

#[test]
fn a_corrupt_or_newer_manifest_is_never_overwritten() {
    for manifest in [
        String::new(),
        "[]".to_owned(),
        OLD_MANIFEST[..200].to_owned(),
        OLD_MANIFEST.replace("\"version\": 1", "\"version\": 2"),
        OLD_MANIFEST.replace("\"html\"", "\"slides\""),
        OLD_MANIFEST.replace("\"id\": \"9\"", "\"id\": \"8\""),
        OLD_MANIFEST.replace("\"rev\": 2", "\"rev\": 0"),
    ] {
        let world = World::new();
        world.repo().commit(BRANCH, "Break", &[(MANIFEST, manifest)]);
        world.refused("manifest-unreadable", "artifact_publish", json!({ "content": "A" }));
        world.refused("manifest-unreadable", "artifact_delete", json!({ "id": "9" }));
        assert_has(&world.ok("artifact_list", json!({}))["notes"], MANIFEST);
    }
}

#[test]
fn an_old_registry_is_followed_and_kept_whole() {
    let world = World::new().with("repo", "unused");
    world.repo().commit(BRANCH, "Old", &[(MANIFEST, OLD_MANIFEST), ("p/9/index.html", "<p>Old")]);
    let team = world.github.create_repo("octocat/team-pages");
    let entry = json!({
        "id": "9", "title": "潮汐", "kind": "html", "url": "https://octocat.github.io/dsh-artifacts/p/9/",
        "location": { "owner": USER, "repo": "dsh-artifacts", "branch": BRANCH, "siteDir": "", "pathPrefix": "p", "layout": "folder" },
        "createdAt": "2026-03-04T09:15:00.000Z", "updatedAt": "2026-03-06T17:02:41.318Z", "rev": 2,
        "status": "published", "starred": true,
    });
    let settings = json!({ "link": { "owner": USER, "repo": "team-pages", "linkedAt": "2026-03-01T08:00:00.000Z" }, "theme": "dark" });
    let registry =
        json!({ "version": 1, "settings": settings, "artifacts": { "9": entry, "odd": 7 } });
    world.user.write(world.user.home().join(ROW).join("registry.json"), registry.to_string());

    assert_eq!(world.ok("artifact_read", json!({ "id": "9" }))["content"], "<p>Old");
    assert_eq!(world.page("new")["repository"], team.full_name());
    let kept = world.registry();
    assert_eq!(
        (&kept["settings"], &kept["artifacts"]["9"], &kept["artifacts"]["odd"]),
        (&settings, &entry, &json!(7))
    );
    assert!(
        kept["artifacts"]["new"]["location"]
            .as_object()
            .unwrap()
            .keys()
            .eq(entry["location"].as_object().unwrap().keys())
    );

    world.ok("artifact_repository", json!({ "action": "unlink" }));
    assert_eq!(world.registry()["settings"], json!({ "theme": "dark" }));
}

#[test]
fn a_damaged_registry_is_set_aside_and_a_newer_one_left_alone() {
    let world = World::new();
    let folder = world.user.home().join(ROW);
    world.user.write(folder.join("registry.json"), "{ broken");
    world.page("a");
    let aside = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let aside: Vec<_> =
        aside.filter(|path| path.to_string_lossy().contains("registry.json.unreadable-")).collect();
    assert_eq!(fs::read_to_string(&aside[0]).unwrap(), "{ broken");

    world.user.write(folder.join("registry.json"), r#"{ "version": 2 }"#);
    world.refused("state-unreadable", "artifact_publish", json!({ "content": "B" }));
}

#[test]
fn the_index_page_shows_titles_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let world = World::new().with("registryDir", folder.path().to_str());
    let published = world.publish(json!({ "content": "A", "title": "<script>alert(1)</script>" }));
    let index =
        fs::read_to_string(text(&world.ok("artifact_list", json!({}))["indexFile"])).unwrap();
    assert!(folder.path().join("registry.json").exists());
    assert_has(&index, &format!(r#"<a href="{}">&lt;script&gt;"#, text(&published["url"])));
}

const OWN_ASSET: &str = "<p>Where the figures come from";

/// dsh-gh-pages-artifacts reserves only index.html and source.md.
fn with_old_asset_named_like_a_source(kind: &str) -> World {
    let world = World::new();
    let mut files = vec![("9/index.html", "<html><head></head><a href=source.html>Old</a></html>")];
    files.extend((kind == "markdown").then_some(("9/source.md", "[Old](source.html)")));
    let manifest = OLD_MANIFEST
        .replace("\"index.html\"", "\"index.html\", \"source.html\"")
        .replace("\"html\"", &format!("{kind:?}"));
    files.extend([("9/source.html", OWN_ASSET), (MANIFEST, &manifest)]);
    world.repo().commit(BRANCH, "Update artifact 9 to rev 2: 潮汐", &files);
    world.user.write("a.css", "p {}");
    world.user.write(
        "a.html",
        "<!doctype html><link rel=stylesheet href=a.css><a href=source.html>New</a>",
    );
    world
}

#[test]
fn an_old_asset_named_like_a_source_survives_every_update() {
    for kind in ["html", "markdown"] {
        let world = with_old_asset_named_like_a_source(kind);
        for (mut update, words) in [
            (json!({ "edits": [{ "old": "Old", "new": "Edited" }] }), "Edited"),
            (json!({ "path": "a.html" }), "New"),
            (json!({ "edits": [{ "old": "New", "new": "Newer" }] }), "Newer"),
            (json!({ "content": "[Plain](source.html)" }), "Plain"),
        ] {
            update["id"] = "9".into();
            assert_eq!(world.publish(update)["warnings"], json!([]), "{kind}, {words}");
            assert_has(&world.stored("9/source.html"), OWN_ASSET);
            assert_has(&world.stored("9/index.html"), "source.html");
            assert_has(&world.ok("artifact_read", json!({ "id": "9" }))["content"], words);
        }
        let files = json!(["index.html", "source.html", "source.md"]);
        assert_eq!(world.manifest()["artifacts"]["9"]["files"], files);
    }
}

#[test]
fn an_old_asset_named_like_a_source_can_be_replaced_and_removed() {
    let world = with_old_asset_named_like_a_source("html");
    world.user.write("source.html", "<p>Corrected");
    world.publish(json!({ "id": "9", "assets": [{ "path": "source.html" }] }));
    assert_has(&world.stored("9/source.html"), "Corrected");
    let diff = world.ok("artifact_history", json!({ "id": "9", "action": "diff" }));
    assert_eq!(diff["diff"]["changed"], json!(["source.html"]));

    world.publish(json!({ "id": "9", "path": "a.html", "removeAssets": ["source.html"] }));
    assert!(!world.stored("9/source.html").contains("Corrected"));
    assert_has(&world.ok("artifact_read", json!({ "id": "9" }))["content"], "href=a.css>");
}
