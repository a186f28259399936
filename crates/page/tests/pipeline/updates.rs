//! Updates from the stored source, and replaced assets.

use dsh_pages_page::{Kind, source_name, strip_marked_tags};

use crate::workspace::*;

fn site() -> Workspace {
    let html = page(
        "<link rel=stylesheet href=a.css><script type=module src=app.js></script><img src=i.png>",
    );
    Workspace::new(&[
        ("s/index.html", &html),
        ("s/a.css", "@import 'b.css';"),
        ("s/b.css", "b{}"),
        ("s/app.js", "import './m.js'"),
        ("s/m.js", "1"),
        ("s/i.png", ""),
    ])
}

#[test]
fn an_update_reads_no_asset_and_sends_none() {
    let mut elsewhere = Workspace::elsewhere(&site().publish("s/index.html"));
    assert_eq!(names(&elsewhere.update(&[])), ["index.html", "source.html"]);
    assert_eq!(elsewhere.kept_reads, ["index.html"]);

    let first = Workspace::new(&[("r.md", "![](a.png)"), ("a.png", "")]).publish("r.md");
    let mut elsewhere = Workspace::elsewhere(&first);
    assert_warns(&elsewhere.update(&[]).warnings, &[]);
    assert_eq!(elsewhere.kept_reads, ["index.html"]);
}

#[test]
fn a_replaced_asset_gives_what_a_fresh_publish_gives() {
    for name in ["a.css", "b.css", "app.js", "m.js"] {
        let (mut workspace, path) = (site(), format!("s/{name}"));
        workspace.set(
            "s/sub/page.html",
            page("<link rel=stylesheet href=/a.css><script type=module src=../app.js></script>"),
        );
        let first = workspace.publish("s");
        let changed = [&workspace.files[&path][..], b"/* new */"].concat();
        workspace.set(&path, changed.clone());
        let fresh = workspace.publish_with("s", &[(name, &path)]);

        let mut elsewhere = Workspace::elsewhere(&first);
        elsewhere.set(&path, changed);
        let mut updated = elsewhere.update(&[(name, &path)]);
        for (name, file) in &first.files {
            updated.files.entry(name.clone()).or_insert_with(|| file.clone());
        }
        assert_ne!(text(&updated, "index.html"), text(&first, "index.html"), "{name}");
        for file in names(&fresh) {
            assert_eq!(text(&updated, file), text(&fresh, file), "{file} after {name}");
        }
    }
}

#[test]
fn a_file_takes_its_assets_anew_and_a_stored_source_does_not() {
    let mut workspace =
        Workspace::new(&[("r.md", "![](a.png) ![](b.png)"), ("a.png", "old"), ("b.png", "")]);
    workspace.published = workspace.publish("r.md").files;
    workspace.set("a.png", "new");
    workspace.files.remove("b.png");
    let again = workspace.publish("r.md");
    assert_eq!(text(&again, "a.png"), "new");
    assert_warns(&again.warnings, &[]);
    assert_eq!(names(&workspace.update(&[])), ["index.html", "source.md"]);
}

#[test]
fn a_link_to_the_pages_own_file_survives() {
    for (path, source) in
        [("d/r.md", "[top](r.md#top)"), ("d/r.html", "<a href=\"r.html#top\">top</a>")]
    {
        let bundle = Workspace::new(&[(path, source)]).publish(path);
        assert_holds(text(&bundle, "index.html"), &["href=\"./#top\""]);
        assert_survives_update(&bundle);
    }
}

#[test]
fn stylesheets_that_import_each_other_are_published() {
    let mut workspace = site();
    workspace.set("s/b.css", "@import 'a.css';");
    let bundle = workspace.publish("s/index.html");
    assert_eq!(text(&bundle, "a.css"), format!("@import '{}';", versioned(&bundle, "b.css")));
    assert_survives_update(&bundle);
}

#[test]
fn a_source_file_counts_only_while_the_page_announces_it() {
    let bundle = site().publish("s/index.html");
    let index = text(&bundle, "index.html");
    assert_eq!(source_name(Kind::Html, index), "source.html");
    assert_eq!(source_name(Kind::Html, &strip_marked_tags(index)), "index.html");
    assert_eq!(source_name(Kind::Markdown, index), "source.md");
    assert!(bundle.files["index.html"].rendered && !bundle.files["source.html"].rendered);
}
