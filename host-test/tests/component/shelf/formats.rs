//! The folder and the options of dsh-artifact.

use super::*;
use std::time::{Duration, UNIX_EPOCH};

fn put(user: &Machine, path: &str, content: &str, modified_ms: u64) {
    let file = fs::File::open(user.write(on_shelf(user, path), content)).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_millis(modified_ms)).unwrap();
}

fn with_old_store() -> Machine {
    let user = Machine::new();
    let late_title = format!("<style>{}</style><h1>R&amp;D <em>plan</em></h1>", " ".repeat(9000));
    for (path, content, modified) in [
        ("tides.html", "<title>Tides</title>new", 1_772_615_800_000),
        ("review.html", "<section>One</section>", 2000),
        ("季度 计划.html", &late_title, 2000),
        ("notes.txt", "no artifact", 0),
        ("nested/early.html", "no artifact", 0),
        (".versions/tides/1772615700000.html", "<title>Tide</title>old", 0),
        (".sessions/tides.json", r#"["sess-a","sess-b"]"#, 0),
        (".sessions/review.json", "[corrupt", 0),
        (".kinds/review.json", r#""slides""#, 0),
        (".assets/review/ab.png", "picture", 0),
    ] {
        put(&user, path, content, modified);
    }
    user
}

#[test]
fn an_old_store_lists_whole_in_any_session() {
    let mut user = with_old_store();
    user.caller.session = Some("another".into());
    let expected =
        "Artifacts (3):\n- tides.html\tTides\n- review.html\treview\n- 季度 计划.html\tR&D plan";
    assert_eq!([list(&user), list(&user)], [expected; 2]);

    let second = run(&user, json!({ "command": "list", "offset": 1, "limit": 1 })).value;
    assert_eq!(
        (&second["artifacts"][0]["kind"], &second["nextOffset"]),
        (&json!("slides"), &json!(2))
    );
    let own = run(&user, json!({ "command": "list", "session": "sess-b" }));
    assert_eq!(own.text, "Artifacts (1):\n- tides.html\tTides");
}

#[test]
fn a_listing_follows_files_that_change_behind_its_back() {
    let user = Machine::new();
    assert!(list(&user).starts_with("No artifacts yet"));
    put(&user, "a.html", "<h1>One</h1>", 1000);
    assert!(list(&user).ends_with("One"));
    put(&user, "a.html", "<h1>Two</h1>", 2000);
    assert!(list(&user).ends_with("Two"));
    for cache in fs::read_dir(user.home().join("dsh-pages/cache")).unwrap() {
        fs::write(cache.unwrap().path(), "{damaged").unwrap();
    }
    assert!(list(&user).ends_with("Two"));
}

#[test]
fn a_write_continues_the_old_records() {
    let mut user = with_old_store();
    user.caller.session = Some("sess-c".into());
    write(&user, "tides", "newer");
    write(&user, "tides", "newer");
    assert_eq!(stored(&user, ".versions/tides/1772615800000.html"), "<title>Tides</title>new");
    assert_eq!(history(&user, "tides"), ["<title>Tides</title>new", "<title>Tide</title>old"]);
    assert_eq!(stored(&user, ".sessions/tides.json"), r#"["sess-a","sess-b","sess-c"]"#);
}

#[test]
fn a_deck_keeps_its_kind_and_assets_until_it_is_deleted() {
    let user = with_old_store();
    assert_eq!(refusal(&user, writing("review", "<p>No slide</p>")), "empty-deck");
    let text = write(&user, "review", "<section>Two</section>").text;
    assert!(text.starts_with("Wrote the deck review.html") && text.contains("no deck renderer"));
    assert_eq!(stored(&user, ".kinds/review.json"), r#""slides""#);
    assert_eq!(stored(&user, ".assets/review/ab.png"), "picture");

    assert_eq!(run(&user, deleting("review")).text, "Deleted review.html.");
    for path in [
        "review.html",
        ".kinds/review.json",
        ".sessions/review.json",
        ".assets/review",
        ".versions/review",
    ] {
        assert!(!on_shelf(&user, path).exists(), "{path}");
    }
    assert_eq!(history(&user, "tides").len(), 1);
}

#[test]
fn kind_html_removes_the_record() {
    let user = with_old_store();
    run(&user, json!({ "command": "write", "path": "review", "content": "", "kind": "html" }));
    assert!(!on_shelf(&user, ".kinds/review.json").exists());
}

#[test]
fn names_stay_on_the_flat_shelf() {
    let user = Machine::new();
    let absolute = on_shelf(&user, "b.html").display().to_string();
    for (path, file) in [
        ("a.htm", "a.htm.html"),
        ("A.HTML", "A.HTML.html"),
        ("./x/../c", "c.html"),
        (" 报 告", " 报 告.html"),
        (&absolute, "b.html"),
    ] {
        write(&user, path, "<p>Here</p>");
        assert_eq!(stored(&user, file), "<p>Here</p>");
    }
    for path in ["", " ", ".hidden", ".html", "..", "a/b", ".versions/a/1", "a\0", &"长".repeat(90)]
    {
        assert_eq!(refusal(&user, writing(path, "x")), "invalid-path", "{path}");
    }
    let beside = user.home().join("artifacts-2/a").display().to_string();
    for path in ["../a", &beside] {
        assert_eq!(refusal(&user, writing(path, "x")), "outside-store", "{path}");
    }
    assert_eq!(refusal(&user, json!({ "command": "read", "path": "none" })), "not-found");
    assert_eq!(refusal(&user, deleting("none")), "not-found");
}

#[test]
fn a_stored_name_that_windows_reserves_opens_updates_and_deletes_elsewhere() {
    let user = Machine::new();
    for name in ["Q3: what now?", "c:d", "CON"] {
        let file = format!("{name}.html");
        user.write(on_shelf(&user, &file), "<p>Old</p>");
        assert!(list(&user).contains(&file) && read(&user, name).contains("Old"), "{name}");
        write(&user, name, "<p>New</p>");
        assert_eq!(history(&user, name), ["<p>Old</p>"]);
        run(&user, deleting(name));
        assert!(!on_shelf(&user, &file).exists());
    }
}

#[test]
fn every_option_works() {
    let mut user = Machine::new();
    let offered = |user: &Machine| {
        let catalog = user.describe(None);
        let has_section = catalog.prompt_sections.iter().any(|section| section.name == "artifact");
        (has_section, catalog.skills.iter().any(|skill| skill.name == "writing-artifacts"))
    };
    assert_eq!(offered(&user), (true, true));
    let root = user.home().join("my shelf");
    user.config = json!({ "artifact": {
        "root": format!("{}/", root.display()), "maxArtifactChars": 3, "promptSection": false,
        "skill": false, "palette": { "bg-base": "#fff", "--own": "red" }, "approval": "off",
    } });
    assert_eq!(offered(&user), (false, false));
    assert_eq!(write(&user, "a", "一二三").value["path"], json!(root.join("a.html")));
    assert_eq!(refusal(&user, writing("a", "一二三四")), "too-large");
    let palette = &run(&user, json!({ "command": "list" })).value["palette"];
    assert_eq!(*palette, json!({ "--dsw-alias-bg-base": "#fff", "--own": "red" }));
    run(&user, deleting("a"));
    assert_eq!(user.record().questions, []);

    user.config["artifact"]["root"] = json!("relative");
    assert_eq!(refusal(&user, json!({ "command": "list" })), "invalid-config");
}
