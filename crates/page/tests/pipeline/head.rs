//! The marked tags, and what a document says about itself.

use dsh_pages_page::{Files, Head, Kind, Request, Source, as_document, draft, strip_marked_tags};

use crate::workspace::*;

/// `expected` has `@` for the marked tags.
#[track_caller]
fn check(source: &str, expected: &str) {
    let bundle = Workspace::new(&[("p.html", source)]).publish("p.html");
    assert_eq!(names(&bundle), ["index.html"]);
    assert_eq!(text(&bundle, "index.html"), expected.replace('@', TAGS));
    assert_survives_update(&bundle);
}

#[test]
fn a_head_gets_the_tags_and_nothing_else() {
    check(
        "\u{feff}<html><head><title>Own</title></head>",
        "<html><head>@<title>Own</title></head>",
    );
    check("<!-- <head> --><HEAD id='>'>\r\n<header>", "<!-- <head> --><HEAD id='>'>@\r\n<header>");
    check("<head>\r\n\t<META name=a DATA-DSH-ARTIFACTS>x", "<head>@x");
}

#[test]
fn a_document_with_no_head_gets_one() {
    check(
        "<html lang=de><p>x",
        "<html lang=de><head><meta charset=\"utf-8\">@\n<title>Tides</title></head><p>x",
    );
    check(
        "<html><title>Own</title>",
        "<html><head><meta charset=\"utf-8\">@\n</head><title>Own</title>",
    );
}

#[test]
fn a_fragment_becomes_a_document() {
    let expected = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">@
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="dsh-pages">
<title>Tides</title>
</head>
<body>
<header>x</header>
</body>
</html>
"#;
    check(" <!DOCTYPE html>\n<header>x</header>\n\n", expected);
}

#[test]
fn an_empty_file_is_refused() {
    assert_eq!(Workspace::new(&[("p.md", " \n")]).refusal("p.md").message, "p.md is empty.");
}

#[test]
fn a_fragment_gets_the_language_of_its_words() {
    let document = as_document("<h2>季度总结</h2><p>收入增长", "draft");
    assert_holds(&document, &["<html lang=\"zh-Hans\">", "<title>季度总结</title>"]);
    assert_eq!(as_document(&document, "draft"), document);
}

#[test]
fn a_page_with_no_charset_in_reach_gets_a_marked_one() {
    let charset = "\n<meta charset=\"utf-8\" data-dsh-artifacts>";
    check("<head></head>潮", &format!("<head>@{charset}</head>潮"));
    let late = format!("<!--{}--><meta charset=utf-8>潮", "-x".repeat(450));
    check(&format!("<head>{late}"), &format!("<head>@{charset}{late}"));
}

#[test]
fn the_policy_stays_text_and_each_tag_is_optional() {
    let index = |head: &Head| {
        let source = Source::Inline { kind: Kind::Html, text: "<head>".into() };
        text(&Workspace::default().build(source, &[], head).unwrap(), "index.html").to_owned()
    };
    assert_eq!(index(&Head { csp: "", noindex: false, ..HEAD }), "<head>");
    assert_holds(
        &index(&Head { csp: "a\"><b>&", ..HEAD }),
        &["content=\"a&quot;&gt;&lt;b&gt;&amp;\" "],
    );
}

#[test]
fn stripping_takes_only_marked_meta_tags() {
    let others = "<meta name=a><meta data-dsh-artifactsx><metal data-dsh-artifacts><p data-dsh-artifacts><meta ";
    assert_eq!(
        strip_marked_tags(&format!("a\n\n  <meta data-dsh-artifacts/>{others}")),
        format!("a\n{others}")
    );
}

#[test]
fn title_and_description_come_from_the_document() {
    let summary = |html: &str| {
        let source = Source::Inline { kind: Kind::Html, text: html.into() };
        let request = Request { source, assets: Files::new(), kept: Default::default() };
        let draft = draft(request, &mut Workspace::default()).unwrap();
        format!("{}|{}", draft.title.unwrap_or_default(), draft.description.unwrap_or_default())
    };
    assert_eq!(
        summary("<title> R&amp;D\n plan</title><meta name=Description content='a &lt; b'><p>x"),
        "R&D plan|a < b"
    );
    assert_eq!(
        summary(
            "<svg><title>icon</title></svg><h1>A<br><b>B</b></h1><p> </p><p>One <i>two</i><p>three"
        ),
        "A B|One two"
    );
    assert_eq!(summary("<h2>A</h2><h1>B</h1>"), "B|");
    assert_eq!(summary("<h2>A</h2><h2>B</h2>"), "A|");
    assert_eq!(summary("<div>text</div>"), "|");
}

#[test]
fn the_kind_follows_the_extension_or_the_opening() {
    let kinds = ["A.HTM", "a.b/REPORT.MD", "a.txt", "a.md/b"].map(Kind::of_path);
    assert_eq!(kinds, [Some(Kind::Html), Some(Kind::Markdown), None, None]);
    let kinds =
        ["\u{feff} <!DOCTYPE HTML>", "<html lang=en>", "<htmlx>", "<div>"].map(Kind::of_content);
    assert_eq!(kinds, [Kind::Html, Kind::Html, Kind::Markdown, Kind::Markdown]);
}
