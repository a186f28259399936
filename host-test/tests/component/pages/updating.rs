use super::*;

fn with_page_and_assets() -> World {
    let world = World::new();
    world.user.write("a.md", "# Tides\n\nFirst words.\n\n![](a.png)\n");
    world.user.write("a.png", binary(1, 300));
    world.user.write("data.csv", "\u{feff}a,b\r\n");
    world.publish(json!({ "slug": "a", "path": "a.md", "assets": [{ "path": "data.csv" }] }));
    world.questions();
    world
}

#[test]
fn an_update_keeps_the_link_and_the_assets_it_does_not_mention() {
    let world = with_page_and_assets();
    let updated = world
        .publish(json!({ "id": "a", "content": "# Tides\n\nNew words. ![](a.png)", "baseRev": 1 }));
    assert_eq!(
        (&updated["rev"], &updated["created"], &updated["warnings"]),
        (&json!(2), &json!(false), &json!([]))
    );
    assert_eq!(updated["files"], json!(["a.png", "data.csv", "index.html", "source.md"]));
    assert_has(&visit_text(&updated["url"]), "New words.");
    assert_eq!(world.stored("a/data.csv"), "\u{feff}a,b\r\n");
    assert_has(
        &world
            .refused(
                "conflict",
                "artifact_publish",
                json!({ "id": "a", "title": "B", "baseRev": 1 }),
            )
            .message,
        "rev 2",
    );
}

#[test]
fn a_link_names_its_artifact_but_another_sites_link_does_not() {
    let world = with_page_and_assets();
    let url = format!("{}a/", world.repo().site_url());
    assert_eq!(ok(&world.user.elsewhere(), "artifact_read", json!({ "id": url }))["id"], "a");
    world.refused(
        "not-found",
        "artifact_publish",
        json!({ "id": "https://other.example/a/", "content": "B" }),
    );
}

#[test]
fn a_title_from_the_document_follows_it_and_a_given_one_stays() {
    let world = with_page_and_assets();
    assert_eq!(
        world.publish(json!({ "id": "a", "content": "# Winds\n\nGusts." }))["title"],
        "Winds"
    );
    world.publish(json!({ "id": "a", "title": "Weather" }));
    assert_has(&world.stored("a/index.html"), "<title>Weather</title>");
    assert_eq!(
        world.publish(json!({ "id": "a", "content": "# Rain\n\nDrops." }))["title"],
        "Weather"
    );
    assert_eq!(world.manifest()["artifacts"]["a"]["description"], "Drops.");
}

#[test]
fn renaming_an_html_page_changes_its_title_only_if_the_two_were_the_same() {
    let world = World::new();
    let html = |title: &str| format!("<html><head><title>{title}</title></head></html>");
    world.publish(json!({ "slug": "same", "content": html("Q&amp;A") }));
    world.publish(json!({ "slug": "own", "content": html("Its own"), "title": "Q&A" }));
    for (id, expected) in [("same", "a &lt; b"), ("own", "Its own")] {
        world.publish(json!({ "id": id, "title": "a < b" }));
        assert_eq!(world.ok("artifact_read", json!({ "id": id }))["content"], html(expected));
    }
}

#[test]
fn edits_change_the_source_from_any_machine() {
    let world = with_page_and_assets();
    let edits = json!([{ "old": "First", "new": "Second" }]);
    let updated =
        ok(&world.user.elsewhere(), "artifact_publish", json!({ "id": "a", "edits": edits }));
    assert_eq!(updated["warnings"], json!([]));
    assert_eq!(world.stored("a/source.md"), "# Tides\n\nSecond words.\n\n![](a.png)\n");
    assert_has(&visit_text(&updated["url"]), "a.png");
}

#[test]
fn an_edit_that_misses_or_is_ambiguous_changes_nothing() {
    let world = with_page_and_assets();
    for old in ["Absent", "s"] {
        let edits = json!([{ "old": "First", "new": "Next" }, { "old": old, "new": "x" }]);
        let failure =
            world.user.call("artifact_publish", json!({ "id": "a", "edits": edits })).unwrap_err();
        assert_has(&failure.message, "2");
    }
    assert_eq!(
        (world.manifest()["artifacts"]["a"]["rev"].clone(), world.questions().len()),
        (json!(1), 0)
    );
}

#[test]
fn removal_mistakes_are_found_before_asking() {
    let world = with_page_and_assets();
    world.refused(
        "file-not-found",
        "artifact_publish",
        json!({ "id": "a", "removeAssets": ["b.png"] }),
    );
    world.refused(
        "invalid-argument",
        "artifact_publish",
        json!({ "id": "a", "removeAssets": ["source.md"] }),
    );
    assert_eq!(world.questions().len(), 0);
}

#[test]
fn a_removed_asset_stays_removed_though_the_page_refers_to_it() {
    let world = with_page_and_assets();
    let updated = world.publish(json!({ "id": "a", "path": "a.md", "removeAssets": ["a.png"] }));
    assert_eq!(updated["files"], json!(["data.csv", "index.html", "source.md"]));
    assert_has(&updated["warnings"], "a.png");
    let retitled = world.publish(json!({ "id": "a", "title": "Other" }));
    assert_eq!(retitled["files"], updated["files"]);
}

#[test]
fn markdown_can_become_html_and_a_fragment_keeps_it_so() {
    let world = with_page_and_assets();
    let updated = world.publish(json!({ "id": "a", "content": "<!doctype html><p>Whole" }));
    assert_eq!(updated["files"], json!(["data.csv", "index.html"]));
    assert_eq!(world.publish(json!({ "id": "a", "content": "<p>Part</p>" }))["kind"], "html");
}

#[test]
fn replacing_only_a_stylesheet_changes_its_address_in_the_page() {
    let world = World::new();
    let html = "<!doctype html><html><head><meta charset=\"utf-8\"><link rel=\"stylesheet\" href=\"a.css\"></head></html>";
    world.user.write("a.html", html);
    world.user.write("a.css", "p { color: red }");
    world.publish(json!({ "slug": "a", "path": "a.html" }));
    let before = world.stored("a/index.html");
    world.user.write("a.css", "p { color: blue }");
    world.publish(json!({ "id": "a", "assets": [{ "path": "a.css" }] }));
    assert_ne!(world.stored("a/index.html"), before);
    assert_eq!(world.ok("artifact_read", json!({ "id": "a" }))["content"], html);
    assert_eq!(world.publish(json!({ "id": "a", "path": "a.html" }))["unchanged"], true);
}

#[test]
fn publishing_a_folder_again_removes_what_is_gone_and_leaves_hidden_files_out() {
    let world = World::new();
    let deep = "a/b/c/d/e/f/g/h/图 1.png";
    world.user.write("site/README.md", "# Manual\n\n[Next](guide.md)\n");
    world.user.write("site/guide.md", "# Guide\n");
    world.user.write("site/.env", "A=1");
    world.user.write("site/server.pem", "A");
    let old = world.user.write(format!("site/{deep}"), binary(1, 50));
    let published = world.publish(json!({ "slug": "m", "path": "site" }));
    assert!(world.repo().files(BRANCH).contains(&format!("m/{deep}")));
    for left_out in [".env", "server.pem"] {
        assert_has(&published["warnings"], left_out);
        assert!(!published["files"].to_string().contains(left_out));
    }
    assert_eq!(world.publish(json!({ "id": "m", "path": "site" }))["unchanged"], true);

    std::fs::remove_file(old).unwrap();
    world.publish(json!({ "id": "m", "path": "site" }));
    assert!(!world.repo().files(BRANCH).iter().any(|path| path.ends_with(".png")));
    assert_has(world.questions().last().unwrap(), "Removes 1 file");
}

#[test]
fn delete_removes_the_folder_and_retires_the_id() {
    let world = with_page_and_assets();
    let other = world.page("b");
    let outcome = world.user.call("artifact_delete", json!({ "id": "a" })).unwrap();
    let url = format!("{}a/", world.repo().site_url());
    let commit = world.repo().head(BRANCH);
    assert_eq!(
        outcome.value,
        json!({ "id": "a", "url": url, "repository": ARTIFACTS, "deleted": true, "commit": commit, "notes": [] })
    );
    assert_has(&outcome.text, "git history");
    assert_eq!(visit(&url), Err(404));
    assert_has(&visit_text(&other["url"]), "Page b");
    assert_eq!(world.manifest()["tombstones"], json!(["a"]));
    world.refused("deleted", "artifact_delete", json!({ "id": "a" }));
    world.refused("deleted", "artifact_publish", json!({ "id": "a", "content": "Back" }));
}

#[test]
fn reading_goes_in_windows_of_utf16_units() {
    let world = World::new();
    world.user.write("a.bin", binary(1, 9));
    world.publish(json!({ "slug": "a", "content": "ab😀cd", "assets": [{ "path": "a.bin" }] }));
    let read = |offset, limit| {
        let window =
            world.ok("artifact_read", json!({ "id": "a", "offset": offset, "limit": limit }));
        json!([window["content"], window["nextOffset"], window["totalChars"]])
    };
    assert_eq!(read(0, 3), json!(["ab", 2, 6]));
    assert_eq!(read(2, 3), json!(["😀c", 5, 6]));
    assert_eq!(read(9, 3), json!(["", null, 6]));
    world.refused("invalid-argument", "artifact_read", json!({ "id": "a", "limit": 20_001 }));
    world.refused("invalid-argument", "artifact_read", json!({ "id": "a", "file": "a.bin" }));
    world.refused(
        "file-not-found",
        "artifact_read",
        json!({ "id": "a", "file": "../.dsh-artifacts.json" }),
    );
}

#[test]
fn the_source_of_an_html_page_cannot_be_removed() {
    let world = World::new();
    world.user.write("a.css", "p {}");
    world.user.write("a.html", "<!doctype html><link rel=stylesheet href=a.css>");
    assert_has(&world.publish(json!({ "slug": "a", "path": "a.html" }))["files"], "source.html");
    let removal = json!({ "id": "a", "removeAssets": ["source.html"] });
    world.refused("invalid-argument", "artifact_publish", removal);
}

#[test]
fn a_picture_that_is_taken_out_is_removed_and_the_prompt_says_so() {
    for private in [false, true] {
        let world = World::new();
        world.user.write("r.md", "# R\n\n![](a.png) ![](b.png)");
        for name in ["a.png", "b.png", "named.png"] {
            world.user.write(name, binary(1, 30));
        }
        let first =
            json!({ "path": "r.md", "private": private, "assets": [{ "path": "named.png" }] });
        let id = &world.publish(first)["id"];
        world.user.write("r.md", "# R\n\n![](b.png)");
        let edits = json!([{ "old": "![](b.png)", "new": "None" }]);
        for (update, gone) in [
            (json!({ "id": id, "path": "r.md" }), "a.png"),
            (json!({ "id": id, "edits": edits }), "b.png"),
        ] {
            let (updated, log) = world.github.record(|| world.publish(update));
            assert_eq!(log.waves(), 2, "\n{log}");
            let question = world.questions().pop().unwrap();
            assert_has(&question, "Removes 1 file");
            assert_has(&question, &format!("Removes: {gone} ("));
            assert_has(&updated["files"], "named.png");
            assert!(!world.repo().files(BRANCH).iter().any(|path| path.ends_with(gone)));
        }
    }
}

#[test]
fn publishing_a_folder_again_keeps_its_named_assets() {
    let world = World::new();
    world.user.write("dist/index.html", "<script src=a.js></script>");
    world.user.write("dist/a.js", "fetch('data.csv')");
    world.user.write("data.csv", "1");
    world.publish(json!({ "slug": "d", "path": "dist", "assets": [{ "path": "data.csv" }] }));
    let (again, log) = world.github.record(|| world.publish(json!({ "id": "d", "path": "dist" })));
    assert_eq!((&again["unchanged"], log.waves()), (&json!(true), 1));
    assert_eq!(world.stored("d/data.csv"), "1");
}

#[test]
fn a_linked_asset_is_sent_again_when_it_changes_and_goes_when_it_is_removed() {
    let world = World::new();
    world.user.write("q.md", "[x](data/pay.csv)");
    world.user.write("data/pay.csv", "1");
    world.publish(json!({ "slug": "q", "path": "q.md", "assets": [{ "path": "data/pay.csv" }] }));
    assert_eq!(world.publish(json!({ "id": "q", "path": "q.md" }))["unchanged"], true);
    world.user.write("data/pay.csv", "2");
    world.publish(json!({ "id": "q", "path": "q.md" }));
    assert_eq!(world.stored("q/pay.csv"), "2");
    let removed = world.publish(json!({ "id": "q", "path": "q.md", "removeAssets": ["pay.csv"] }));
    assert_eq!(removed["files"], json!(["index.html", "source.md"]));
}

#[test]
fn an_absolute_path_publishes_its_picture_and_is_not_published() {
    let world = World::new();
    let path = world.user.write("img/a.png", binary(1, 30));
    world.user.write("r.md", format!("![]({0}) ![](file://{0})", path.display()));
    let published = world.publish(json!({ "slug": "r", "path": "r.md" }));
    assert_eq!(published["files"], json!(["img/a.png", "index.html", "source.md"]));
    assert_eq!(world.stored("r/source.md"), "![](./img/a.png) ![](./img/a.png)");
    assert!(!world.stored("r/index.html").contains(world.user.workspace().to_str().unwrap()));
}

#[test]
fn a_removed_stylesheet_takes_its_pictures_along() {
    let world = World::new();
    world.user.write("t.css", "p { background: url(t.png) }");
    world.user.write("t.png", binary(1, 30));
    let first = json!({ "slug": "a", "content": "<html><p>A", "assets": [{ "path": "t.css" }] });
    assert_has(&world.publish(first)["files"], "t.png");
    let removal = json!({ "id": "a", "removeAssets": ["t.css"] });
    let (removed, log) = world.github.record(|| world.publish(removal));
    assert_eq!((&removed["files"], log.waves()), (&json!(["index.html"]), 2));
}

#[test]
fn a_removed_svg_or_manifest_takes_its_pictures_along() {
    let world = World::new();
    world.user.write("p.html", "<link rel=manifest href=m.json><object data=g.svg></object>");
    world.user.write("m.json", r#"{"icons":[{"src":"m.png"}]}"#);
    world.user.write("g.svg", "<svg><image href='g.png'/></svg>");
    world.user.write("m.png", binary(1, 30));
    world.user.write("g.png", binary(2, 30));
    world.publish(json!({ "slug": "a", "path": "p.html" }));
    for (name, picture) in [("m.json", "a/m.png"), ("g.svg", "a/g.png")] {
        let is_stored = || world.repo().files(BRANCH).iter().any(|path| path == picture);
        assert!(is_stored());
        world.publish(json!({ "id": "a", "removeAssets": [name] }));
        assert!(!is_stored());
    }
}
