use super::*;

fn history(world: &World, action: &str, mut more: Value) -> Value {
    more["id"] = json!("a");
    more["action"] = json!(action);
    world.ok("artifact_history", more)
}

fn revs(listed: &Value) -> Vec<u64> {
    listed["revisions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|revision| revision["rev"].as_u64().unwrap())
        .collect()
}

/// Rev 1 has `old.png` and `both.png`; rev 2 has `new.png` and another `both.png`.
fn with_two_revisions() -> World {
    let world = World::new();
    for (seed, name) in ["old.png", "both.png", "new.png"].into_iter().enumerate() {
        world.user.write(name, binary(seed as u64, 100));
    }
    world.publish(
        json!({ "slug": "a", "content": "# One\n\nSame.\n\n![](old.png) ![](both.png)\n" }),
    );
    world.page("ab");
    world.user.write("both.png", binary(9, 100));
    let assets = json!([{ "path": "both.png" }]);
    let content = "# Two\n\nSame.\n\n![](new.png) ![](both.png)\n";
    world.publish(
        json!({ "id": "a", "content": content, "assets": assets, "removeAssets": ["old.png"] }),
    );
    world
}

#[test]
fn a_diff_shows_the_source_and_the_assets_that_changed() {
    let world = with_two_revisions();
    let patch = "--- rev 1\n+++ rev 2\n@@ -1,5 +1,5 @@\n-# One\n+# Two\n \n Same.\n \n-![](old.png) ![](both.png)\n+![](new.png) ![](both.png)\n";
    assert_eq!(
        history(&world, "diff", json!({}))["diff"],
        json!({ "from": 1, "patch": patch, "truncated": false, "added": ["new.png"], "changed": ["both.png"], "removed": ["old.png"] })
    );
    assert_has(&world.ok("artifact_read", json!({ "id": "a", "rev": 1 }))["content"], "# One");
    world.refused("no-such-revision", "artifact_read", json!({ "id": "a", "rev": 3 }));
}

#[test]
fn a_diff_of_two_large_unrelated_sources_is_bounded() {
    let world = World::new();
    let lines = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..100_000).map(|_| format!("line {}\n", random.u32(..5000))).collect::<String>()
    };
    world.publish(json!({ "slug": "a", "content": lines(1) }));
    world.publish(json!({ "id": "a", "content": lines(2) }));
    let diff = &history(&world, "diff", json!({}))["diff"];
    assert_eq!((text(&diff["patch"]).len(), &diff["truncated"]), (20_000, &json!(true)));
}

#[test]
fn a_restore_is_one_commit_that_brings_back_the_assets_too() {
    let world = with_two_revisions();
    let commits = world.repo().commits(BRANCH);
    let teammate = world.user.elsewhere();
    let restore = json!({ "id": "a", "action": "restore", "rev": 1 });
    let (restored, log) = world.github.record(|| ok(&teammate, "artifact_history", restore));
    assert_eq!(
        (&restored["rev"], &restored["restored"]["title"], log.waves()),
        (&json!(3), &json!("One"), 4)
    );
    assert_eq!(world.repo().commits(BRANCH).len(), commits.len() + 1);
    let folder = |commit: &str| git(&world.repo(), &["rev-parse", &format!("{commit}:a")]);
    assert_eq!(folder(BRANCH), folder(&commits[2].oid));

    world.ok("artifact_delete", json!({ "id": "a" }));
    world.refused(
        "deleted",
        "artifact_history",
        json!({ "id": "a", "action": "restore", "rev": 1 }),
    );
}

#[test]
fn revisions_by_anyone_are_listed_in_pages() {
    let world = World::new();
    world.publish(json!({ "slug": "a", "content": "<!doctype html><p>rev 1" }));
    let mut manifest = world.manifest();
    for rev in 2..=130 {
        manifest["artifacts"]["a"]["rev"] = json!(rev);
        let files = [(MANIFEST, manifest.to_string()), ("a/index.html", format!("<p>rev {rev}"))];
        world.repo().commit(
            BRANCH,
            &format!("Update artifact a to rev {rev}: By the old plugin"),
            &files,
        );
    }
    world.repo().commit(BRANCH, "A fix by hand", &[("a/notes.txt", "x")]);
    world.publish(json!({ "id": "a", "title": "Only the title" }));

    let mut seen = Vec::new();
    let mut cursor = Value::Null;
    loop {
        let page = history(&world, "list", json!({ "limit": 50, "cursor": cursor }));
        seen.extend(revs(&page));
        cursor = page["nextCursor"].clone();
        if cursor.is_null() {
            break;
        }
    }
    assert_eq!(seen, (1..=131).rev().collect::<Vec<_>>());
    assert_eq!(world.ok("artifact_read", json!({ "id": "a", "rev": 2 }))["content"], "<p>rev 2");
}
