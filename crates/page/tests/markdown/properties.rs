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
