//! When a file stays, leaves or is taken anew.

use dsh_pages_page::{Kind, Source, strip_marked_tags};

use crate::workspace::*;

impl Workspace {
    fn listed(&self) -> String {
        let assets = self.published.keys().filter(|name| !name.starts_with("source."));
        assets.filter(|name| *name != "index.html").cloned().collect::<Vec<_>>().join(" ")
    }

    fn online(&self, name: &str) -> &str {
        str::from_utf8(&self.published[name].bytes).unwrap()
    }

    /// Returns the warnings.
    fn send(&mut self, source: Source, assets: &[(&str, &str)]) -> Vec<String> {
        let bundle = self.build(source, assets, &HEAD).unwrap();
        self.published.retain(|name, _| !bundle.dropped.contains(name));
        self.published.extend(bundle.files);
        bundle.warnings
    }

    fn send_path(&mut self, path: &str, assets: &[(&str, &str)]) -> Vec<String> {
        self.send(self.source(path), assets)
    }

    fn edit(&mut self, old: &str, new: &str, assets: &[(&str, &str)]) -> Vec<String> {
        let (kind, text) = stored_source(&self.published);
        assert!(text.contains(old));
        self.send(Source::Stored { kind, text: text.replace(old, new) }, assets)
    }

    fn lose_notes(&mut self) {
        let bare = strip_marked_tags(self.online("index.html"));
        self.published.get_mut("index.html").unwrap().bytes = bare.into_bytes();
    }
}

#[test]
fn a_found_file_leaves_with_its_last_reference_and_a_named_one_stays() {
    let source = "![](a.png) ![](b.png) ![](c.png) ![](named.png)";
    let mut workspace = Workspace::new(&[("r.md", source)]);
    ["a.png", "b.png", "c.png", "named.png"].iter().for_each(|name| workspace.set(name, ""));
    workspace.send_path("r.md", &[("named.png", "named.png")]);
    workspace.set("r.md", source.replace("![](a.png)", ""));
    workspace.send_path("r.md", &[]);
    assert_eq!(workspace.listed(), "b.png c.png named.png");
    workspace.edit("![](b.png)", "", &[]);
    assert_eq!(workspace.listed(), "c.png named.png");
    workspace.send(Source::Inline { kind: Kind::Markdown, text: "None".into() }, &[]);
    assert_eq!(workspace.listed(), "named.png");
    assert!(!workspace.online("index.html").contains("named.png"));
}

#[test]
fn a_file_stays_while_one_that_is_not_read_refers_to_it() {
    let html = page(
        "<link rel=stylesheet href=a.css><link rel=stylesheet href=b.css><script type=module src=app.js></script>",
    );
    let mut workspace = Workspace::new(&[
        ("p.html", &html),
        ("a.css", "a{b:url(a.png);c:url(both.png)}"),
        ("b.css", "a{c:url(both.png)}"),
        ("a.png", ""),
        ("both.png", ""),
        ("app.js", "import './m.js'"),
        ("m.js", "import './app.js'"),
    ]);
    workspace.send_path("p.html", &[]);
    workspace.files.clear();
    workspace.edit("<link rel=stylesheet href=a.css>", "", &[]);
    assert_eq!(workspace.listed(), "app.js b.css both.png m.js");
    workspace.edit("src=app.js", "", &[]);
    assert_eq!(workspace.listed(), "b.css both.png");
    assert!(!workspace.online("index.html").contains("m.js"));
    workspace.set("b.css", "a{}");
    workspace.edit("", "", &[("b.css", "b.css")]);
    assert_eq!(workspace.listed(), "b.css");
}

#[test]
fn a_folder_loses_what_is_gone_and_keeps_what_was_named() {
    let mut workspace = Workspace::new(&[
        ("d/index.html", "<p>One"),
        ("d/gone.md", "# Gone"),
        ("d/loose.txt", ""),
        ("t.css", "a{b:url(t.png)}"),
        ("t.png", ""),
    ]);
    workspace.send_path("d", &[("t.css", "t.css")]);
    workspace.edit("One", "Two", &[]);
    assert_eq!(workspace.listed(), "gone.html gone.md loose.txt t.css t.png");
    workspace.files.remove("d/gone.md");
    assert_warns(&workspace.send_path("d", &[]), &[]);
    assert_eq!(workspace.listed(), "loose.txt t.css t.png");
}

#[test]
fn files_of_unknown_origin_are_never_dropped() {
    let mut workspace = Workspace::new(&[("r.md", "![](a.png)"), ("a.png", "")]);
    workspace.send_path("r.md", &[]);
    workspace.lose_notes();
    workspace.send_path("r.md", &[]);
    workspace.edit("![](a.png)", "None", &[]);
    assert_eq!(workspace.listed(), "a.png");

    let mut workspace = Workspace::new(&[("d/README.md", "A"), ("d/b.txt", ""), ("a.csv", "")]);
    workspace.send_path("d", &[("a.csv", "a.csv")]);
    workspace.lose_notes();
    assert_warns(&workspace.send_path("d", &[]), &["by name: a.csv."]);
    workspace.files.remove("d/b.txt");
    assert_warns(&workspace.send_path("d", &[]), &[]);
    assert_eq!(workspace.listed(), "a.csv");
}

#[test]
fn a_named_file_has_one_copy_however_the_page_is_updated() {
    let pages = [
        ("q.md", "[x](data/pay.csv)", "data/pay.csv"),
        ("d/q.md", "[x](../data/pay.csv)", "data/pay.csv"),
        ("d/q.html", "<script>fetch('data/pay.csv')</script>", "d/data/pay.csv"),
    ];
    for (path, source, data) in pages {
        let mut workspace = Workspace::new(&[(path, source), (data, "1")]);
        let named = [("pay.csv", data)];
        assert_survives_update(&workspace.publish_with(path, &named));
        for step in 0..5 {
            workspace.set(data, step.to_string());
            let (kind, text) = (Kind::of_path(path).unwrap(), source.to_owned());
            let (warnings, expected) = match step {
                0 => (workspace.send_path(path, &named), "0"),
                1 => (workspace.edit("", "", &named), "1"),
                2 => (workspace.send_path(path, &[]), "2"),
                3 => (workspace.send(Source::Inline { kind, text }, &[]), "2"),
                _ => (workspace.edit("", "", &[]), "2"),
            };
            assert_warns(&warnings, &[]);
            assert_eq!(
                (workspace.listed().as_str(), workspace.online("pay.csv")),
                ("pay.csv", expected)
            );
            let index = workspace.online("index.html");
            assert!(
                index.contains("href=\"pay.csv\"") || index.contains("fetch('pay.csv')"),
                "{path} {step}"
            );
        }
    }
}

#[test]
fn naming_a_picture_that_was_found_replaces_it() {
    let mut workspace = Workspace::new(&[("d/r.md", "![](img/a.png)"), ("d/img/a.png", "old")]);
    workspace.send_path("d/r.md", &[]);
    workspace.set("d/img/a.png", "new");
    workspace.edit("", "", &[("a.png", "d/img/a.png")]);
    assert_eq!((workspace.listed().as_str(), workspace.online("a.png")), ("a.png", "new"));
    assert_holds(workspace.online("index.html"), &["src=\"a.png\""]);
}

#[test]
fn data_is_taken_anew_only_from_where_it_came() {
    let html = page("<script src=s.js></script><a href=pay.csv></a><img src=shot.png>");
    let mut workspace =
        Workspace::new(&[("s.html", &html), ("s.js", "fetch('s.json')"), ("s.json", "1")]);
    for name in ["pay.csv", "shot.png"] {
        workspace.set(name, "private");
        workspace.set(&format!("safe/{name}"), "safe");
    }
    let named = [("s.json", "s.json"), ("pay.csv", "safe/pay.csv"), ("shot.png", "safe/shot.png")];
    workspace.send_path("s.html", &named);
    workspace.set("s.json", "2");
    assert_warns(&workspace.send_path("s.html", &[]), &["pay.csv stays", "shot.png stays"]);
    assert_eq!(named.map(|(name, _)| workspace.online(name)), ["2", "safe", "safe"]);

    workspace.lose_notes();
    workspace.set("s.json", "3");
    assert_holds(&workspace.send_path("s.html", &[]).concat(), &["s.json stays"]);
    assert_eq!((workspace.online("s.json"), workspace.online("pay.csv")), ("2", "safe"));
}

#[test]
fn a_found_file_stays_while_a_script_names_it() {
    let names = ["a.png", "b.png", "c.png", "d.png", "e.png", "gone.png"];
    let tags = names.map(|name| format!("<img src={name}>")).concat();
    let rest = r#"<script src=js/app.js></script><script>show(["b.png"]) // "gone.png"</script>
        <p onclick="show('c.png')" data-full="d.png"><script type=application/json>["e.png"]</script>"#;
    let mut workspace = Workspace::new(&[
        ("p.html", &page(&format!("{tags}{rest}"))),
        ("js/app.js", "show('a.png', 'unpublished.png')"),
        ("unpublished.png", ""),
    ]);
    names.iter().for_each(|name| workspace.set(name, "old"));
    let needed = "a.png b.png c.png d.png e.png js/app.js";
    workspace.send_path("p.html", &[]);
    assert_warns(&workspace.edit(&tags, "", &[]), &[]);
    assert_eq!(workspace.listed(), needed);

    workspace.set("p.html", page(rest));
    workspace.set("a.png", "new");
    assert_warns(&workspace.send_path("p.html", &[]), &[]);
    assert_eq!((workspace.listed().as_str(), workspace.online("a.png")), (needed, "new"));
    workspace.edit(rest, "None", &[]);
    assert_eq!(workspace.listed(), "");
}

#[test]
fn a_stylesheet_that_is_named_in_place_of_a_found_one_keeps_its_files() {
    let mut workspace = Workspace::new(&[
        ("d/p.html", &page("<link rel=stylesheet href=css/s.css>")),
        ("d/css/s.css", "a{b:url(../img/a.png);c:url(b.png)}"),
        ("d/img/a.png", ""),
        ("d/css/b.png", ""),
    ]);
    workspace.send_path("d/p.html", &[]);
    workspace.files.retain(|path, _| !path.ends_with(".png"));
    assert_warns(&workspace.edit("", "", &[("s.css", "d/css/s.css")]), &[]);
    assert_eq!(workspace.listed(), "css/b.png img/a.png s.css");
    assert_eq!(workspace.online("s.css"), "a{b:url(img/a.png);c:url(css/b.png)}");
}
