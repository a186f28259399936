use super::*;
use std::os::unix::fs::symlink;

#[test]
fn only_plain_files_inside_the_workspace_are_published() {
    let world = World::new();
    let outside = world.user.write(world.user.home().join("outside.md"), "Outside");
    for name in ["a.md", ".hidden.md", ".secrets/a.md", "prod.env", "id_rsa"] {
        world.user.write(name, "Words");
    }
    symlink(&outside, world.user.workspace().join("link.md")).unwrap();
    symlink(world.user.home(), world.user.workspace().join("linked")).unwrap();
    assert!(
        Command::new("mkfifo")
            .arg(world.user.workspace().join("pipe.md"))
            .status()
            .unwrap()
            .success()
    );
    for (path, code) in [
        (outside.to_str().unwrap(), "outside-workspace"),
        ("../a.md", "outside-workspace"),
        ("link.md", "symbolic-link"),
        ("linked/outside.md", "symbolic-link"),
        (".hidden.md", "refused-path"),
        (".secrets/a.md", "refused-path"),
        ("prod.env", "refused-path"),
        ("id_rsa", "refused-path"),
        ("pipe.md", "not-a-file"),
        ("absent.md", "file-not-found"),
    ] {
        world.refused(code, "artifact_publish", json!({ "path": path }));
        world.refused(
            code,
            "artifact_publish",
            json!({ "path": "a.md", "assets": [{ "path": path, "name": "b.txt" }] }),
        );
    }
    world.publish(json!({ "path": world.user.workspace().join("a.md") }));
}

#[test]
fn found_files_pass_the_same_guards() {
    let world = World::new();
    world.user.write("server.pem", "Words");
    symlink(
        world.user.write(world.user.home().join("a.png"), "Outside"),
        world.user.workspace().join("link.png"),
    )
    .unwrap();
    world.user.write("a.md", "![](server.pem) ![](link.png) ![](../../etc/passwd)");
    let published = world.publish(json!({ "path": "a.md" }));
    assert_eq!(published["files"], json!(["index.html", "source.md"]));
    assert_eq!(published["warnings"].as_array().unwrap().len(), 3, "{published}");
}

#[test]
fn the_size_limit_covers_the_page_and_what_it_brings() {
    let world = World::new().with("maxPublishBytes", 2000);
    world.user.write("a.md", "![](a.png)");
    world.user.write("a.png", binary(1, 1991));
    let failure = world.refused("too-large", "artifact_publish", json!({ "path": "a.md" }));
    assert_has(&failure, "a.png");
    assert_has(&failure, "maxPublishBytes");
    world.refused("too-large", "artifact_publish", json!({ "content": "a".repeat(2001) }));
    world.user.write("a.png", binary(1, 1990));
    world.publish(json!({ "path": "a.md" }));
}

#[test]
fn a_file_gives_the_same_page_however_it_was_saved() {
    let world = World::new();
    let clean = "# 潮汐\n\nHigh water.\n\n- a\n- b\n";
    let utf16 = |text: &str| {
        [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    };
    world.user.write("a.md", clean);
    world.publish(json!({ "slug": "a", "path": "a.md" }));
    let page = world.stored("a/index.html");
    for (name, bytes) in [
        ("REPORT.MD", clean.into()),
        ("季度 报告.md", format!("\u{feff}{clean}").into_bytes()),
        ("crlf.md", clean.replace('\n', "\r\n").into_bytes()),
        ("utf16.md", utf16(clean)),
    ] {
        world.user.write(name, bytes);
        world.publish(json!({ "id": "a", "path": name }));
        assert_eq!(world.stored("a/index.html"), page, "{name}");
    }
    world.user.write("gbk.md", b"# \xb3\xb1\xcf\xab\n");
    assert_has(
        &world.user.call("artifact_publish", json!({ "path": "gbk.md" })).unwrap_err().message,
        "gbk.md",
    );
}

#[test]
fn deep_nesting_never_traps() {
    let world = World::new();
    for (content, kind) in [
        (">".repeat(200_000), "markdown"),
        ("[".repeat(200_000), "markdown"),
        ("<div>".repeat(100_000), "markdown"),
        (format!("$${}$$", "{".repeat(100_000)), "markdown"),
        ("<div>".repeat(100_000), "html"),
        (format!("<style>{}</style>", "@media{".repeat(100_000)), "html"),
    ] {
        let outcome = world.user.try_call(
            "artifact_publish",
            json!({ "content": content, "kind": kind, "dryRun": true }),
        );
        assert!(outcome.is_ok(), "{kind} {}", &content[..20]);
    }
    let nested = format!(r#"{{"assets":{}}}"#, "[".repeat(100_000));
    assert_eq!(
        world.user.try_call("artifact_publish", nested).unwrap().unwrap_err().code,
        "invalid-argument"
    );
}
