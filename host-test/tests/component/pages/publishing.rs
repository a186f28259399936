use super::*;
use simulators::github::Protection;

#[test]
fn a_markdown_file_becomes_a_page_at_the_link() {
    let world = World::new();
    world.user.write(
        "notes/tides.md",
        "# Tide tables\n\nHigh water at **noon**.\n\n![Harbour](img/harbour.png)\n",
    );
    world.user.write("notes/img/harbour.png", binary(1, 500));
    world.user.write("notes/img/unrelated.png", binary(2, 500));
    let published = world.publish(json!({ "path": "notes/tides.md" }));

    let id = text(&published["id"]);
    let suffix = id.strip_prefix("tide-tables-").unwrap();
    assert!(
        suffix.len() == 6 && suffix.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'2'..=b'7'))
    );
    let url = format!("{}{id}/", world.repo().site_url());
    assert_eq!(
        published,
        json!({
            "id": id, "title": "Tide tables", "kind": "markdown", "url": url,
            "repository": ARTIFACTS, "newRepository": false, "rev": 1, "created": true,
            "commit": world.repo().head(BRANCH),
            "files": ["img/harbour.png", "index.html", "source.md"], "warnings": [],
        })
    );
    assert_has(&visit_text(&published["url"]), "<strong>noon</strong>");
    assert_eq!(visit(&format!("{url}img/harbour.png")), Ok(binary(1, 500)));
    assert_eq!(world.manifest()["artifacts"][id]["description"], "High water at noon.");
    git(&world.repo(), &["fsck", "--strict"]);
}

#[test]
fn a_linked_document_is_published_only_if_it_is_marked_as_a_download() {
    let world = World::new();
    world.user.write("pay.csv", "a,b");
    world.user.write("tides.csv", "a,b");
    let content = "[Pay](pay.csv) <a download href=\"tides.csv\">Tides</a>";
    let published = world.publish(json!({ "content": content }));
    assert_eq!(published["files"], json!(["index.html", "source.md", "tides.csv"]));
    assert_has(&published["warnings"], "pay.csv");
}

#[test]
fn html_ships_as_written_plus_the_marked_tags() {
    let world = World::new();
    let html = "<html><head><title>Tides</title></head><body><script>1 < 2</script></body></html>";
    world.publish(json!({ "slug": "tides", "content": html }));
    let tags = "\n<meta http-equiv=\"Content-Security-Policy\" content=\"object-src 'none'; base-uri 'none'\" data-dsh-artifacts>\
                \n<meta name=\"robots\" content=\"noindex, nofollow\" data-dsh-artifacts>";
    assert_eq!(world.stored("tides/index.html"), html.replace("<head>", &format!("<head>{tags}")));
    assert_eq!(world.ok("artifact_read", json!({ "id": "tides" }))["content"], html);
}

#[test]
fn titles_in_any_script_give_readable_ids() {
    let world = World::new();
    for (title, stem) in
        [("季度报告", "ji-du-bao-gao-"), ("Café Größe", "cafe-grosse-"), ("👩‍💻", "artifact-")]
    {
        let published = world.publish(json!({ "title": title, "content": "Words." }));
        assert!(text(&published["id"]).starts_with(stem), "{published}");
        assert_eq!(published["title"], title);
    }
}

#[test]
fn a_diagram_is_drawn_at_publish_time() {
    let world = World::new();
    let published = world.publish(
        json!({ "content": "# Flow\n\n```mermaid\nflowchart LR\n  Ebb --> Flood\n```\n" }),
    );
    assert_eq!(published["warnings"], json!([]));
    let page = visit_text(&published["url"]);
    assert!(page.contains("<svg") && page.contains("Flood") && !page.contains("<script"));
}

#[test]
fn a_dry_run_reports_and_neither_asks_nor_writes() {
    let world = World::new();
    world.user.write("a.md", "# A\n\n![here](a.png) ![gone](gone.png)\n");
    world.user.write("a.png", binary(1, 300));
    let head = world.repo().head(BRANCH);
    let planned = world.publish(json!({ "path": "a.md", "dryRun": true }));
    assert_eq!(planned["sizes"][0], json!({ "name": "a.png", "bytes": 300 }));
    assert_has(&planned["warnings"], "gone.png");
    assert_eq!((world.repo().head(BRANCH), world.questions().len()), (head, 0));
    assert_eq!(std::fs::read_dir(world.user.home()).unwrap().count(), 0);
}

#[test]
fn bad_arguments_are_refused_before_any_request() {
    let world = World::new();
    world.user.write("a.txt", "text");
    world.user.write("a.pdf", "text");
    for (arguments, cause) in [
        (json!({}), "no page"),
        (json!({ "content": " \n" }), "blank"),
        (json!({ "content": "a", "path": "a.txt" }), "exclude"),
        (json!({ "content": "a", "titel": "a" }), "titel"),
        (json!({ "content": 7 }), "content"),
        (json!({ "content": "a", "title": "a\u{202e}b" }), "U+202E"),
        (json!({ "content": "a", "title": "a".repeat(201) }), "201"),
        (json!({ "content": "a", "description": "two\nlines" }), "description"),
        (json!({ "content": "a", "slug": "Not-Valid" }), "Not-Valid"),
        (json!({ "content": "a", "slug": "assets" }), "reserved"),
        (json!({ "content": "a", "removeAssets": ["b.png"] }), "for updates"),
        (json!({ "content": "a", "id": "a", "slug": "b" }), "slug"),
        (json!({ "path": "a.txt" }), "Markdown or HTML"),
        (json!({ "path": "a.pdf", "kind": "html" }), "not a page"),
        (json!({ "content": "a", "assets": [{ "path": "a.txt", "name": "../b" }] }), "../b"),
        (
            json!({ "content": "a", "assets": [{ "path": "a.txt", "name": "index.html" }] }),
            "index.html",
        ),
        (
            json!({ "content": "a", "assets": [{ "path": "a.txt" }, { "path": "a.txt" }] }),
            "Two assets",
        ),
    ] {
        assert_has(
            &world.refused("invalid-argument", "artifact_publish", arguments).message,
            cause,
        );
    }
    assert_eq!(world.github.log().len(), 0);
}

#[test]
fn an_id_is_never_used_twice() {
    let world = World::new();
    world.page("live");
    world.page("gone");
    world.ok("artifact_delete", json!({ "id": "gone" }));
    world.repo().commit(BRANCH, "By hand", &[("theirs/page.html", "theirs")]);
    let elsewhere = World { user: world.user.elsewhere(), ..world };
    for slug in ["live", "gone", "theirs"] {
        elsewhere.refused(
            "id-taken",
            "artifact_publish",
            json!({ "slug": slug, "content": "New" }),
        );
    }
    elsewhere.page("constructor");
}

#[test]
fn a_missing_branch_and_an_empty_repository_are_started() {
    for has_main in [true, false] {
        let world = World::on(GitHub::start());
        let repo = world.github.create_repo(ARTIFACTS);
        if has_main {
            repo.commit("main", "Start", &[("secret-plans.txt", "Not for the site")]);
        }
        let published = world.page("first");
        assert_has(&visit_text(&published["url"]), "First words.");
        assert_eq!(
            repo.files(BRANCH),
            [MANIFEST, ".nojekyll", "first/index.html", "first/source.md"]
        );
        assert_eq!(repo.commits(BRANCH).len(), 1);
        assert_has(&world.questions()[0], "Turns on GitHub Pages");
    }
}

#[test]
fn both_ways_of_committing_store_the_same_files() {
    let trees =
        [Value::Null, json!({ "name": "Pages Bot", "email": "bot@example.com" })].map(|author| {
            let world =
                World::new().with("baseUrl", "https://pages.example").with("commitAuthor", author);
            world.user.write("a.md", "# A\n\n![](a.png) ![](b.png)\n");
            world.user.write("a.png", binary(1, 900));
            world.user.write("b.png", binary(2, 900));
            world.user.write("empty.txt", "");
            world.publish(
                json!({ "slug": "a", "path": "a.md", "assets": [{ "path": "empty.txt" }] }),
            );
            world.publish(
                json!({ "id": "a", "content": "# A\n\n![](a.png)\n", "removeAssets": ["b.png"] }),
            );
            git(&world.repo(), &["fsck", "--strict"]);
            let commit = world.repo().commits(BRANCH).remove(0);
            (
                git(&world.repo(), &["rev-parse", "gh-pages:a"]),
                commit.author_name,
                commit.committer_name,
            )
        });
    assert_eq!(trees[0].0, trees[1].0);
    assert_eq!((trees[1].1.as_str(), trees[1].2.as_str()), ("Pages Bot", "Pages Bot"));
}

#[test]
fn a_protected_branch_is_named_as_the_cause() {
    for protection in [Protection::Classic, Protection::Ruleset] {
        for author in [Value::Null, json!({ "name": "Bot", "email": "bot@example.com" })] {
            let world = World::new().with("commitAuthor", author);
            world
                .repo()
                .configure(|settings| settings.protection.insert(BRANCH.into(), protection));
            let failure =
                world.refused("protected-branch", "artifact_publish", json!({ "content": "A" }));
            assert_has(&failure.message, "not applied");
        }
    }
}

#[test]
fn a_folder_of_a_thousand_files_publishes_even_if_the_mutation_caps_them() {
    for cap in [None, Some(100)] {
        let world = World::new();
        world.github.configure(|settings| settings.max_files_per_commit = cap);
        world.user.write("site/index.html", "<!doctype html><title>Site</title>");
        for number in 1..1000 {
            world.user.write(format!("site/data/{number}.json"), format!("[{number}]"));
        }
        let published = world.publish(json!({ "slug": "site", "path": "site" }));
        assert_eq!(published["files"].as_array().unwrap().len(), 1000);
        assert_eq!(world.stored("site/data/999.json"), "[999]");
        assert_eq!(world.repo().commits(BRANCH).len(), 2);
        assert_has(&world.questions()[0], "999 .json files under data/");
    }
}

#[test]
fn the_largest_document_publishes_within_400_mib_and_reads_back_whole() {
    let mut world = World::new();
    world.user.limits.memory_bytes = 400 << 20;
    let section =
        "## Tides\n\nThe *water* rises, and 潮水 falls.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n";
    let source = section.repeat(10_000_000 / section.len()) + "The end.";
    world.user.write("big.md", &source);
    world.publish(json!({ "slug": "big", "path": "big.md" }));
    let length = source.encode_utf16().count();
    let window = world.ok("artifact_read", json!({ "id": "big", "offset": length - 8 }));
    assert_eq!((&window["content"], &window["totalChars"]), (&json!("The end."), &json!(length)));
}
