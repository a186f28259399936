//! Built sites and trees of Markdown.

use dsh_pages_page::MAX_FILES;

use crate::workspace::*;

#[test]
fn a_tree_of_markdown_becomes_a_linked_site() {
    let bundle = Workspace::new(&[
        ("docs/ReadMe.md", "# Manual <1>\n[a](guide/README.md) [b](guide/set%20up.md#x) [c](/docs/faq.md) [d](guide) [e](ReadMe.md)"),
        ("docs/faq.md", "No heading. [home](/ReadMe.md) [out](../private.md)"),
        ("docs/guide/README.md", "# Guide\n[up](../ReadMe.md) ![](../../img/a.png)"),
        ("docs/guide/set up.md", "# Setting up\n[faq](../faq.md)"),
        ("img/a.png", ""),
        ("private.md", ""),
    ])
    .publish("docs");
    assert_warns(&bundle.warnings, &["docs/faq.md links to ../private.md"]);
    let links = [
        "href=\"guide/\">a",
        "href=\"guide/set%20up.html#x\"",
        "href=\"faq.html\"",
        "href=\"guide/\">d",
        "href=\"./\">e",
    ];
    assert_holds(text(&bundle, "index.html"), &links);
    assert_holds(text(&bundle, "faq.html"), &[TAGS, "<title>faq</title>", "href=\"./\">home"]);
    assert_holds(
        text(&bundle, "guide/index.html"),
        &["href=\"../\">up", "src=\"../_up/img/a.png\""],
    );
    assert_holds(
        text(&bundle, "guide/set up.html"),
        &[
            "<title>Setting up</title>",
            "<a href=\"../\">← Manual",
            "/tides/guide/set%20up.html",
            "\"../faq.html\"",
        ],
    );
    assert!(bundle.files["faq.html"].rendered && !bundle.files["faq.md"].rendered);
    assert!(!names(&bundle).concat().contains("private"));
    assert_survives_update(&bundle);
}

#[test]
fn pages_that_want_one_name_all_get_one() {
    let bundle = Workspace::new(&[
        (
            "s/index.html",
            "<a href=index.md></a><a href=README.md></a><a href=a.md></a><a href=source.md></a>",
        ),
        ("s/index.md", "one"),
        ("s/README.md", "two"),
        ("s/a.md", "three"),
        ("s/a.html", "four"),
        ("s/source.md", "five"),
    ])
    .publish("s");
    for (name, word) in [
        ("index.md.html", "one"),
        ("README.html", "two"),
        ("a.md.html", "three"),
        ("source_.html", "five"),
    ] {
        assert_holds(text(&bundle, name), &[&format!("<p>{word}</p>")]);
        assert_holds(text(&bundle, "index.html"), &[&format!("href={name}>")]);
    }
    assert_survives_update(&bundle);
}

#[test]
fn a_built_site_works_under_any_path() {
    let html = page(
        r#"<a href="/">h</a><a href="/about">a</a><a href="/blog/">b</a><img src="/logo.png"><img src="/up.png">"#,
    );
    let bundle = Workspace::new(&[
        ("dist/index.html", &html),
        ("dist/about.html", &html),
        ("dist/blog/index.html", &html),
        ("dist/part.html", "<li>row</li>"),
        ("dist/logo.png", ""),
        ("up.png", ""),
    ])
    .publish("dist");
    let links = r#"<a href="../">h</a><a href="../about.html">a</a><a href="./">b</a><img src="../logo.png">"#;
    assert_holds(text(&bundle, "blog/index.html"), &[TAGS, links]);
    assert_eq!(text(&bundle, "part.html"), format!("{TAGS}<li>row</li>"));
    assert!(!bundle.files.contains_key("up.png"));
    assert_survives_update(&bundle);
}

#[test]
fn hidden_files_credentials_and_packages_are_left_out_and_reported() {
    let mut workspace =
        Workspace::new(&[("index.html", "<script src=node_modules/c/c.js></script>")]);
    for path in [
        ".env",
        ".git/config",
        "secret.pem",
        "secrets/a.txt",
        "node_modules/c/c.js",
        "node_modules/d.js",
    ] {
        workspace.set(path, "");
    }
    let bundle = workspace.publish("");
    assert_eq!(names(&bundle), ["index.html", "node_modules/c/c.js", "source.html"]);
    assert_warns(
        &bundle.warnings,
        &[".env, .git.", "secret.pem was left out", "secrets was left out", "node_modules"],
    );
}

#[test]
fn a_folder_that_cannot_be_a_site_is_refused() {
    let mut workspace =
        Workspace::new(&[("a/b.md", ""), ("a/sub/index.html", ""), ("secrets/index.md", "")]);
    assert_eq!(workspace.refusal("a").code, "no-front-page");
    assert_eq!(workspace.refusal("secrets").code, "refused-path");
    workspace.set(&format!("deep/{}index.md", "d/".repeat(40)), "");
    assert_eq!(workspace.refusal("deep").code, "folder-too-deep");
}

#[test]
fn a_folder_may_hold_files_up_to_the_limit() {
    let mut workspace = Workspace::new(&[("s/index.md", "Front")]);
    (1..MAX_FILES).for_each(|n| workspace.set(&format!("s/{}/{n}.txt", n % 10), ""));
    assert_eq!(workspace.publish("s").files.len(), MAX_FILES + 1);
    workspace.set("s/one-more.txt", "");
    assert_eq!(workspace.refusal("s").code, "too-many-files");
}

#[test]
fn a_file_says_whether_the_front_page_leads_to_it() {
    let unreferred = |bundle: dsh_pages_page::Bundle| -> Vec<String> {
        bundle
            .files
            .into_iter()
            .filter(|(_, file)| !file.referred_to)
            .map(|(name, _)| name)
            .collect()
    };
    let mut workspace = Workspace::new(&[
        ("d/README.md", "[Guide](guide.md)"),
        ("d/guide.md", "![](a.png) [App](app.html)"),
        ("d/app.html", "<link rel=stylesheet href=s.css><script>fetch('rows.json')</script>"),
        ("d/s.css", "a{b:url(b.png)}"),
        ("d/orphan.md", "![](c.png) [Guide](guide.md)"),
    ]);
    for name in ["d/a.png", "d/b.png", "d/c.png", "d/rows.json", "d/users.csv", "extra.csv"] {
        workspace.set(name, "");
    }
    let named = [("extra.csv", "extra.csv"), ("rows.json", "d/rows.json")];
    assert_eq!(
        unreferred(workspace.publish_with("d", &named)),
        ["c.png", "extra.csv", "orphan.html", "orphan.md", "users.csv"]
    );
    let bundle = workspace.publish_with("d/app.html", &named);
    assert!(bundle.files.contains_key("source.html"));
    assert_eq!(unreferred(bundle), ["extra.csv"]);
}
