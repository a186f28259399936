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

fn working_in(world: &World, folder: &str) -> Machine {
    let mut moved = world.user.clone();
    moved.caller.working_folder = Some(world.user.workspace().join(folder).display().to_string());
    moved
}

#[test]
fn every_relative_path_starts_in_the_working_folder() {
    let world = World::new();
    for (path, content) in [
        ("a.md", "Root"),
        ("sub/a.md", "Sub ![](../img/x.png)"),
        ("img/x.png", "picture"),
        ("data.csv", "root"),
        ("sub/data.csv", "sub"),
        ("sub/near.png", "near"),
    ] {
        world.user.write(path, content);
    }
    let moved = working_in(&world, "sub");
    let publish = |arguments| ok(&moved, "artifact_publish", arguments);

    let page =
        publish(json!({ "slug": "file", "path": "a.md", "assets": [{ "path": "data.csv" }] }));
    assert_eq!(page["warnings"], json!([]));
    assert_has(&world.stored("file/source.md"), "Sub");
    assert_eq!(world.stored("file/data.csv"), "sub");

    let page = publish(json!({ "slug": "text", "content": "Words ![](../img/x.png)" }));
    assert_eq!(page["warnings"], json!([]));
    publish(json!({ "id": "text", "edits": [{ "old": "Words", "new": "![](near.png)" }] }));
    assert_eq!(world.stored("text/near.png"), "near");
}

#[test]
fn a_file_that_was_private_is_known_from_any_working_folder() {
    let world = World::new();
    world.user.write("sub/a.md", "Words");
    ok(&working_in(&world, "sub"), "artifact_publish", json!({ "path": "a.md", "private": true }));
    assert_eq!(world.publish(json!({ "path": "sub/a.md" }))["private"], true);
    world.user.write("other/b.md", "");
    let again =
        ok(&working_in(&world, "other"), "artifact_publish", json!({ "path": "../sub/a.md" }));
    assert_eq!(again["private"], true);
}

#[test]
fn a_file_that_was_private_in_one_checkout_is_so_in_the_others() {
    let world = World::new();
    let worktree = ".agents/worktrees/w";
    world.user.write(format!("{worktree}/.git"), "gitdir: /w/.git/worktrees/w\n");
    for name in ["a.md", "b.md", "other/a.md"] {
        world.user.write(name, "Words");
        world.user.write(format!("{worktree}/{name}"), "Words");
    }
    let moved = working_in(&world, worktree);
    let is_private = |machine: &Machine, path: &str| {
        ok(machine, "artifact_publish", json!({ "path": path }))["private"] == true
    };

    world.publish(json!({ "path": "a.md", "private": true }));
    assert!(is_private(&moved, "a.md"));
    ok(&moved, "artifact_publish", json!({ "path": "b.md", "private": true }));
    assert!(is_private(&world.user, "b.md"));
    assert!(!is_private(&moved, "other/a.md"));
}

#[test]
fn from_outside_the_workspace_text_picks_up_no_file() {
    let world = World::new();
    world.user.write("x.png", "ours");
    world.user.write(world.user.home().join("x.png"), "theirs");
    let moved = working_in(&world, world.user.home().to_str().unwrap());
    let page =
        ok(&moved, "artifact_publish", json!({ "slug": "text", "content": "Words ![](x.png)" }));
    assert_has(&page["warnings"], "x.png, which is no path inside the workspace");
    assert_eq!(world.repo().read(BRANCH, "text/x.png"), None);
}

#[test]
fn of_the_hidden_folders_only_a_worktree_is_published_from() {
    let world = World::new();
    for (folder, pointer) in
        [(".agents/worktrees/w", "/w/.git/worktrees/w"), (".private", "../.git/modules/private")]
    {
        world.user.write(format!("{folder}/.git"), format!("gitdir: {pointer}\n"));
        world.user.write(format!("{folder}/docs/README.md"), "Words ![](../X.PNG) ![](../.env)");
        world.user.write(format!("{folder}/x.png"), "picture");
        world.user.write(format!("{folder}/.env"), "hidden");
    }
    let from_submodule = working_in(&world, ".private/docs");
    let failure =
        from_submodule.call("artifact_publish", json!({ "path": "README.md" })).unwrap_err();
    assert_eq!(failure.code, "refused-path");

    let page = world.publish(json!({ "slug": "w", "path": ".agents/worktrees/w/docs/README.md" }));
    assert_eq!(page["files"], json!(["_up/x.png", "index.html", "source.md"]));
    let folder = ok(
        &working_in(&world, ".agents/worktrees/w"),
        "artifact_publish",
        json!({ "path": "docs" }),
    );
    assert_has(&folder["files"], "x.png");
}

#[test]
fn a_draft_is_edited_from_anywhere_with_the_files_that_it_was_written_with() {
    let world = World::new();
    let worktree = ".agents/worktrees/w";
    world.user.write(format!("{worktree}/.git"), "gitdir: /w/.git/worktrees/w\n");
    world.user.write(format!("{worktree}/sub/a.md"), "Words ![](x.png)");
    world.user.write(format!("{worktree}/sub/x.png"), "picture");
    world.user.write("x.png", "another");
    let moved = working_in(&world, &format!("{worktree}/sub"));

    for (name, input, value) in [("file", "file", "a.md"), ("text", "content", "Words ![](x.png)")]
    {
        ok(&moved, "artifact", json!({ "command": "write", "path": name, input: value }));
        let edits = json!([{ "old": "Words", "new": "Edited" }]);
        world.ok("artifact", json!({ "command": "write", "path": name, "edits": edits }));
        let page =
            world.ok("artifact", json!({ "command": "read", "path": name, "format": "html" }));
        assert_has(&page["content"], "Edited");
        assert_has(&page["content"], "base64,cGljdHVyZQ");
    }
}
