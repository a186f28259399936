use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{render, text_of};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n\n", " ", "    ", "a", "1", "é", "文", "：", "·", "*", "**", "_", "~~", "`", "$", "$$", "\\",
    "\\(", "\\)", "\\[", "\\]", "^", "{", "}", "[", "]", "(", ")", "](", "![", "[^a]", "[^a]: ", "# ", "- ",
    "> ", "|", "|-|\n", "---\n", "<", ">", "/", "\"", "'", "=", "&", ";", "#", "@", ".", ":", "//", "/*",
    "<!--", "-->", "<b>", "</b>", "<div>", "</div>", "<h1>", "</h1>", "<h2 id=x>", "<table>", "<a href=",
    "<img src=", "<script>", "<style>", "<svg>", " onerror=", "javascript:", "https://a.b", "www.",
    "$\\text{", "$\\operatorname{", "$\\eqref{", "}$", "\u{fdd0}", "\u{fdd2}", "\u{fdfc}",
    "\u{a0}", "\u{3000}", ":x:", "> [!TIP] ", "\n|a|b|\n|-|-|\n|",
];

const LANGUAGES: &[&str] = &[
    "js", "py", "sh", "json", "yaml", "rust", "c", "sql", "css", "toml", "ruby", "lua", "html",
    "diff", "md", "console",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_can_run(source in soup()) {
        let page = render(&source);
        for piece in page.body().split('<').skip(1) {
            let (tag, _) = piece.split_once('>').unwrap();
            let outside_values: String = tag.split('"').step_by(2).collect();
            prop_assert!(!["script", "style", "svg", "!"].iter().any(|name| tag.starts_with(name)));
            prop_assert!(!outside_values.contains(" on"), "{tag}");
            prop_assert!(!tag.contains("href=\"javascript:"), "{tag}");
        }
    }

    #[test]
    fn line_ends_and_a_bom_change_nothing(source in soup()) {
        let clean = render(&source);
        let saved = render(&format!("\u{feff}{}", source.replace('\n', "\r\n")));
        prop_assert_eq!((clean.document, clean.warnings), (saved.document, saved.warnings));
    }

    #[test]
    fn code_keeps_every_character(language in select(LANGUAGES), code in soup()) {
        let code = code.replace(['\u{fdd0}', '\u{fdd2}'], "");
        let fence = "`".repeat(50);
        let page = render(&format!("{fence}{language}\n{code}\n{fence}"));
        prop_assert_eq!(text_of(page.body()), code + "\n");
    }
}

#[test]
fn deep_nesting_renders() {
    for opener in ["> ", "- ", "*a **b ", "[", "![", "<div>", "<b>"] {
        let page = render(&(opener.repeat(20_000) + "end"));
        assert!(page.body().contains("end"), "{opener}");
    }
    for opener in ["{", "\\sqrt", "x^"] {
        let page = render(&format!("```math\n{}\n```", opener.repeat(20_000)));
        assert!(page.warnings[0].contains("the formula is shown as source"), "{opener}");
    }
}

/// A definition makes the parser take a document whole; without one it goes part by part.
#[test]
fn a_long_document_renders_the_same_in_parts() {
    let gaps = "a\n\nb\n\n".repeat(9000);
    let blocks = [
        "Text $\\nope$\n\n- a\n\n- b\n\n  c\n\n1. d\n\n2. e\n\n> f\n\n|g|\n|-|\n\n    h\n\n# i\n\n"
            .repeat(900),
        format!("  ```\n{gaps}```\n\n<!--\n{gaps}-->\n\n<pre>\n{gaps}</pre>\n\n"),
        format!("<details>\n\n{gaps}</details>\n\n"),
        "- ```\n  a\n\nb\n\n~~~\nc\n\nd\n~~~\n\n<div>e</div>\n\n".repeat(2000),
    ];
    let source = blocks.concat();
    let (in_parts, whole) = (render(&source), render(&format!("{source}[unused]: x")));
    assert!(in_parts.document == whole.document);
    assert_eq!(in_parts.warnings, whole.warnings);

    let far_apart = render(&format!("[a] [^b]\n\n{gaps}[a]: x\n\n[^b]: y"));
    assert!(far_apart.body().starts_with("<p><a href=\"x\">a</a> <sup"));
}
