//! What holds for any input.

use dsh_pages_page::{apply_edits, inline};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::workspace::*;

/// Text made of the pieces that the parsers care about, which `|` separates.
fn soup(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

const HTML: &str = "<html>|<head>|<!doctype html>|<img src=|<img srcset=|<a href=|<a download href=|<p style=|<p>|<h1>|\
    <link rel=stylesheet href=|<script type=module src=|<script src=|<script>|</script>|<style>|</style>|<svg>|\
    <script type=importmap>|<noscript>|</noscript>|<title>|<meta charset=|<iframe src=|<!--|-->|>|>|/>|\"|'| |\r\n|\
    &quot;|&|;|url(|)|import |../|/|a.js|a.css|a.png|p.html|潮|%|?|#| integrity=|<img src=/a.png>|<script src=a.js></script>";
const CODE: &str = "import |export |from |(|)|{|}|'|\"|`|${|/|*|\\|\n|潮|;|@import |url(|./a.js|a.css|/a.png|'./a.js'|fetch";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_page_publishes_inlines_and_keeps_its_source(body in soup(HTML), code in soup(CODE)) {
        let html = format!("<head>{body}");
        let files = [("d/p.html", html.as_str()), ("d/a.js", &code), ("d/a.css", &code), ("a.png", "")];
        let mut workspace = Workspace::new(&files);
        let bundle = workspace.publish_with("d/p.html", &[("a.js", "d/a.js"), ("a.css", "d/a.css")]);
        if !html.contains("charset") {
            prop_assert_eq!(stored_source(&bundle.files).1, html);
        }
        prop_assert!(inline(&bundle.files).is_ok());
    }

    #[test]
    fn any_file_name_is_reached_on_the_site(name in "[a-b %#?&'\"()<>,:;+=潮]{1,8}", up in 0..3usize) {
        let written = format!("{}{}.png", "../".repeat(up), utf8_percent_encode(&name, NON_ALPHANUMERIC));
        let path = format!("{}{name}.png", "d/".repeat(2 - up));
        let html = page(&format!("<img src=\"{written}\">"));
        let bundle = Workspace::new(&[("d/d/p.html", &html), (&path, "it")]).publish("d/d/p.html");
        let src = text(&bundle, "index.html").split("src=\"").nth(1).unwrap().split(['"', '?', '#']).next().unwrap();
        prop_assert_eq!(text(&bundle, &percent_decode_str(src).decode_utf8().unwrap()), "it");
        assert_survives_update(&bundle);
    }

    #[test]
    fn an_edit_does_the_same_under_either_line_ending(text in "[ab\n]{0,12}\n", old in "[ab\n]{1,4}", new in "[c\n]{0,3}") {
        let crlf = |text: String| text.replace('\n', "\r\n");
        let edits = [(old.as_str(), new.as_str())];
        prop_assert_eq!(apply_edits(&crlf(text.clone()), &edits), apply_edits(&text, &edits).map(crlf));
    }
}
