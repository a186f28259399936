//! What a single file publishes, and under which names.

use dsh_pages_page::{Kind, Source};

use crate::workspace::*;

#[test]
fn every_kind_of_reference_is_followed_and_nothing_else() {
    let html = page(
        r#"<link rel="shortcut icon" href=a.ico><img SRC='b.png' srcset="c.png 2x,d,e.png 3x">
        <video poster="f.png"><source src="g.mp4#t=2"><track src="h.vtt"></video>
        <a download href="i.csv"></a><object data="j.pdf"></object><svg><use href="k.svg#x"/></svg>
        <p style="background:url(&quot;l.png&quot;)"></p><noscript><img src="m.png"></noscript>
        <style>a{background:image-set("n.png" 1x type("image/png"))} /* url(no.png) */ b{content:"url(no.png)"}</style>
        <template><img src="o.png"></template><!-- <img src="no.png"> --><textarea><img src=no.png></textarea>
        <img src="https://example.test/no.png"><img src="//example.test/no.png"><img src="data:,x"><a href="?q#x"></a>"#,
    );
    let wanted =
        "a.ico b.png c.png d,e.png f.png g.mp4 h.vtt i.csv j.pdf k.svg l.png m.png n.png o.png";
    let mut workspace = Workspace::new(&[("page.html", &html), ("no.png", "")]);
    wanted.split(' ').for_each(|name| workspace.set(name, name));
    let bundle = workspace.publish("page.html");
    assert_warns(&bundle.warnings, &[]);
    assert_eq!(names(&bundle).join(" ").replace(" index.html", ""), wanted);
    assert_eq!(stored_source(&bundle.files).1, html);
}

#[test]
fn real_names_are_kept_and_need_no_rewriting() {
    let html = page(
        r#"<img src="my chart.png"><img src="R&amp;D%20plan.png?x=1"><img src="图/潮汐.png"><img src="_next/a.png">"#,
    );
    let files = ["R&D plan.png", "_next/a.png", "index.html", "my chart.png", "图/潮汐.png"];
    let mut workspace = Workspace::default();
    files.iter().for_each(|name| workspace.set(name, html.as_str()));
    assert_eq!(names(&workspace.publish("index.html")), files);
}

#[test]
fn addresses_that_would_not_work_are_rewritten() {
    let html = page(
        r#"<img src="../../img/a b.png?x=1&amp;y=2#z"><img src=/logo.png><img src="Pics\Photo.PNG">
        <img src="100%.png"><iframe src="index.html"></iframe><a download href="source.md"></a>
        <p style='background:url(&quot;../up.png&quot;);color:red'><img src=".cache/c.png">"#,
    );
    let mut workspace = Workspace::new(&[("private/site/docs/report.html", &html)]);
    for path in ["img/a b.png", "site/logo.png", "site/up.png"] {
        workspace.set(&format!("private/{path}"), path);
    }
    for path in ["pics/photo.png", "100%.png", "index.html", "source.md", ".cache/c.png"] {
        workspace.set(&format!("private/site/docs/{path}"), path);
    }
    let bundle = workspace.publish("private/site/docs/report.html");
    assert_warns(&bundle.warnings, &[]);
    assert_holds(
        text(&bundle, "index.html"),
        &[
            r#"src="_up/_up/img/a%20b.png?x=1&amp;y=2#z""#,
            "src=logo.png>",
            r#"src="pics/photo.png""#,
            r#"src="100%25.png""#,
            r#"src="index_.html""#,
            r#"href="source_.md""#,
            "url(&quot;_up/up.png&quot;);color:red",
            r#"src="_.cache/c.png""#,
        ],
    );
    assert!(!names(&bundle).concat().contains("private"));
    assert_eq!(stored_source(&bundle.files).1, html);
    assert_holds(text(&bundle, "source.html"), &[TAGS]);
    assert_survives_update(&bundle);
}

#[test]
fn markdown_takes_a_root_absolute_path_from_the_workspace() {
    let source = "# R\n\n![](/img/a.png) ![](img/a.png) ![](<../my chart.png>)\n";
    let files = [
        ("docs/R.MD", source),
        ("img/a.png", "root"),
        ("docs/img/a.png", "near"),
        ("my chart.png", ""),
    ];
    let bundle = Workspace::new(&files).publish("docs/R.MD");
    assert_eq!((text(&bundle, "_root/img/a.png"), text(&bundle, "img/a.png")), ("root", "near"));
    assert_holds(
        text(&bundle, "index.html"),
        &[r#"src="_root/img/a.png""#, r#"src="_up/my%20chart.png""#],
    );
    assert_eq!(text(&bundle, "source.md"), source);
    assert_survives_update(&bundle);
}

#[test]
fn a_plain_link_publishes_a_picture_but_no_document() {
    let source = "[a](notes.md) [b](other.html) [c](pay.xlsx) [d](big.png) [e](gone.md) [f](sub/)";
    let mut workspace = Workspace::new(&[("r.md", source)]);
    ["notes.md", "other.html", "pay.xlsx", "big.png", "sub/a"]
        .iter()
        .for_each(|name| workspace.set(name, ""));
    let bundle = workspace.publish("r.md");
    assert_eq!(names(&bundle), ["big.png", "index.html", "source.md"]);
    let expected =
        ["links to notes.md", "other.html", "pay.xlsx", "gone.md, which was not found", "sub/"];
    assert_warns(&bundle.warnings, &expected);
}

#[test]
fn a_link_works_when_its_file_is_published_for_another_reason() {
    let html = page(r#"<a href="a.csv"></a><a download href="a.csv"></a><a href="out/b.csv"></a>"#);
    let mut workspace = Workspace::new(&[("p.html", &html), ("a.csv", ""), ("out/b.csv", "b")]);
    let bundle = workspace.publish_with("p.html", &[("b.csv", "out/b.csv")]);
    assert_warns(&bundle.warnings, &[]);
    assert_eq!(names(&bundle), ["a.csv", "b.csv", "index.html", "source.html"]);
    assert_holds(text(&bundle, "index.html"), &[r#"href="b.csv""#]);
}

#[test]
fn files_that_cannot_be_had_earn_a_warning_each() {
    let html = page(
        r#"<img src="gone.png"><img src="gone.png"><img src="secret.png"><img src="../out.png"><img src="C:\a.png">"#,
    );
    let bundle = Workspace::new(&[("p.html", &html), ("secret.png", "")]).publish("p.html");
    assert_eq!(names(&bundle), ["index.html"]);
    let expected = [
        "p.html refers to gone.png",
        "secret.png was left out: its name",
        "../out.png, which is no path",
        "C:/a.png",
    ];
    assert_warns(&bundle.warnings, &expected);
}

#[test]
fn warnings_are_bounded() {
    let images: String = (0..500).map(|n| format!("![](gone{n}.png)\n")).collect();
    let warnings = Workspace::new(&[("r.md", &images)]).publish("r.md").warnings;
    assert_eq!((warnings.len(), warnings[30].as_str()), (31, "Further warnings, not shown: 470."));
}

#[test]
fn a_fatal_read_stops_the_draft() {
    let mut workspace =
        Workspace::new(&[("r.md", "![](huge.png)"), ("p.html", "<img src=huge.png>")]);
    assert_eq!(workspace.refusal("r.md").code, "too-large");
    assert_eq!(workspace.refusal("p.html").code, "too-large");
}

#[test]
fn stylesheets_are_followed_and_ship_as_saved_but_for_addresses() {
    let css = "\u{feff}@namespace url(ns);@import url( '../b.css' ) print;\r\n@media x{a{src:URL( /f\\ 1.woff2?#x )}}";
    let html =
        page("<link rel=stylesheet href=css/a.css><link rel=preload as=style href=css/a.css>");
    let bundle = Workspace::new(&[
        ("p.html", &html),
        ("css/a.css", css),
        ("b.css", "\u{feff}b{}\r\n"),
        ("f 1.woff2", ""),
    ])
    .publish("p.html");
    assert_warns(&bundle.warnings, &[]);
    let expected = css
        .replace("b.css", &versioned(&bundle, "b.css"))
        .replace(" /f\\ 1.woff2?#x ", "../f%201.woff2#x");
    assert_eq!(text(&bundle, "css/a.css"), expected);
    assert_eq!(text(&bundle, "b.css"), "\u{feff}b{}\r\n");
    assert_eq!(text(&bundle, "index.html").matches(&versioned(&bundle, "css/a.css")).count(), 2);
}

#[test]
fn named_assets_are_published_and_followed_without_taking_each_others_place() {
    let files = [
        ("p.html", "<img src=bg.png>"),
        ("bg.png", "page"),
        ("theme/t.css", "a{b:url(bg.png);c:url(dot.png)}"),
        ("theme/bg.png", "theme"),
        ("theme/dot.png", "dot"),
    ];
    let bundle = Workspace::new(&files).publish_with("p.html", &[("t.css", "theme/t.css")]);
    assert_eq!(text(&bundle, "t.css"), "a{b:url(theme/bg.png);c:url(dot.png)}");
    let found = ["bg.png", "theme/bg.png", "dot.png"].map(|name| text(&bundle, name));
    assert_eq!(found, ["page", "theme", "dot"]);
}

#[test]
fn a_real_folder_named_like_ours_is_never_mistaken() {
    let files = [
        ("d/p.html", "<img src=../a.png><img src=_up/a.png>"),
        ("a.png", "1"),
        ("d/_up/a.png", "2"),
    ];
    assert_warns(
        &Workspace::new(&files).publish("d/p.html").warnings,
        &["d/_up/a.png was left out"],
    );
}

#[test]
fn an_asset_cannot_take_the_pages_name_or_leave_its_folder() {
    for name in ["source.md", "source.dsh-pages.html", "index.html", "../a", ".env", "a//b"] {
        let source = Source::Inline { kind: Kind::Markdown, text: "x".into() };
        let error =
            Workspace::new(&[("a", "")]).build(source, &[(name, "a")], &HEAD).err().unwrap();
        assert_eq!(error.code, "bad-asset-name");
    }
}

#[test]
fn inline_text_finds_assets_and_then_the_workspace() {
    let mut workspace =
        Workspace::new(&[("out/x.png", "named"), ("a.png", "root"), ("b.png", "b")]);
    let source = Source::Inline { kind: Kind::Markdown, text: "![](a.png) ![](b.png)".into() };
    let bundle = workspace.build(source, &[("a.png", "out/x.png")], &HEAD).unwrap();
    assert_eq!((text(&bundle, "a.png"), text(&bundle, "b.png")), ("named", "b"));
}

#[test]
fn accents_match_whether_composed_or_not() {
    for (written, saved) in [("caf\u{e9}", "cafe\u{301}"), ("cafe\u{301}", "Caf\u{e9}")] {
        let source = format!("![]({written}/{written}.png) [a]({written}.md)");
        let mut workspace = Workspace::new(&[("s/README.md", &source)]);
        workspace.set(&format!("s/{saved}/{saved}.png"), "");
        workspace.set(&format!("s/{saved}.md"), "# A");
        let folder = workspace.publish("s");
        assert_warns(&folder.warnings, &[]);
        assert_eq!(names(&folder).len(), 5);
        assert_survives_update(&folder);
        let file = workspace.publish("s/README.md");
        assert_warns(&file.warnings, &["is not published"]);
        assert!(file.files.contains_key(&format!("{saved}/{saved}.png")));
        assert_survives_update(&file);
    }
    let lookalikes = [("r.md", "![](①.png) ![](<é a.png>)"), ("1.png", ""), ("é_a.png", "")];
    assert_warns(&Workspace::new(&lookalikes).publish("r.md").warnings, &["①.png", "é a.png"]);
}

#[test]
fn a_manifest_and_an_svg_document_bring_their_pictures_but_an_svg_picture_does_not() {
    let html =
        page("<link rel=manifest href=app/m.json><object data=f.svg></object><img src=g.svg>");
    let bundle = Workspace::new(&[
        ("p.html", &html),
        ("app/m.json", r#"{"icons": [{"src": "\/i.png"}, {"src": "gone.png"}]}"#),
        ("f.svg", r#"<?xml version="1.0"?><svg><image xlink:href="f.png"/></svg>"#),
        ("g.svg", r#"<svg><image href="unseen.png"/></svg>"#),
        ("i.png", ""),
        ("f.png", ""),
        ("unseen.png", ""),
    ])
    .publish("p.html");
    assert_eq!(names(&bundle), ["app/m.json", "f.png", "f.svg", "g.svg", "i.png", "index.html"]);
    assert_holds(text(&bundle, "app/m.json"), &[r#""../i.png""#]);
    assert_warns(&bundle.warnings, &["gone.png"]);
    assert_survives_update(&bundle);
}

#[test]
fn an_absolute_path_in_the_workspace_is_published_as_a_relative_one() {
    let markdown = "![](/home/kim/w/img/a.png) ![](<file:///home/kim/w/d/b c.png>)\n\n\
        <img src=\"/home/kim/w/img/a.png\"> ![][r]\n\n[r]: file://localhost/home/kim/w/d/b%20c.png\n";
    let html = page(
        r#"<img src="file:///home/kim/w/img/a.png"><link rel=stylesheet href=/home/kim/w/d/a.css>"#,
    );
    let mut workspace = Workspace::new(&[
        ("d/README.md", markdown),
        ("d/other.md", markdown),
        ("d/p.html", &html),
        ("d/a.css", "a{b:url('/home/kim/w/d/b c.png')}"),
        ("img/a.png", ""),
        ("d/b c.png", ""),
    ]);
    for path in ["d/README.md", "d/p.html", "d"] {
        let bundle = workspace.publish(path);
        assert_warns(&bundle.warnings, &[]);
        assert_holds(&names(&bundle).join("|"), &["_up/img/a.png|", "|b c.png|"]);
        for name in names(&bundle) {
            assert!(!text(&bundle, name).contains("kim"), "{name}: {}", text(&bundle, name));
        }
        assert_survives_update(&bundle);
    }

    let bundle = workspace.publish_with("d", &[("other.md", "d/other.md")]);
    assert!(!text(&bundle, "other.md").contains("kim"));

    workspace.set("secret.png", "");
    workspace.set(
        "r.md",
        "![](/home/kim/w/secret.png) ![](file:///home/kim/a.png) [a](/home/kim/w/d/p.html)",
    );
    let bundle = workspace.publish("r.md");
    assert_eq!(names(&bundle), ["index.html", "source.md"]);
    assert_warns(&bundle.warnings, &["secret.png was left out", "no path inside", "not published"]);
}

#[test]
fn the_workspace_itself_has_a_name_in_errors() {
    assert_holds(&Workspace::new(&[("a.txt", "")]).refusal("").message, &["The folder \".\" has"]);
}
