use dsh_pages_page::Head;

use crate::{UNTITLED, check, render, render_with};

#[test]
fn front_matter_gives_title_description_and_language() {
    for source in [
        "---\ntitle: Q3: it's up\ntags:\n  - a\ndescription: >-\n  One\n  two\nlang: pt_BR\n---\nx",
        "---\nTitle: 'Q3: it''s up' # why\ndescription: \"One\\ntwo\"\nlang: pt-BR\n...\nx",
        "+++\ntitle = \"Q3: it's up\"\ndescription = 'One two'\nlang = 'pt-BR'\n+++\nx",
    ] {
        let page = render(source);
        assert_eq!(page.title.as_deref(), Some("Q3: it's up"));
        assert_eq!(page.description.as_deref(), Some("One two"));
        assert!(page.document.contains("<html lang=\"pt-BR\">"));
        assert_eq!(page.body(), "<p>x</p>");
    }
}

#[test]
fn text_between_rules_is_not_front_matter() {
    check("---\n\nSome words\n\n---", "<hr>\n<p>Some words</p>\n<hr>");
}

#[test]
fn title_and_description_default_from_the_text() {
    let page =
        render("# A *b* `c`\n\n[![build](x)](y) [Docs](z)\n\n> Quote\n\nOne\n[two](x).\n\nNo");
    assert_eq!(page.title.as_deref(), Some("A b c"));
    assert_eq!(page.description.as_deref(), Some("One two."));
    let long = render(&"字".repeat(300)).description.unwrap();
    assert_eq!(long, "字".repeat(199) + "…");
}

#[test]
fn language_is_detected() {
    for (text, attributes) in [
        ("The word 你好 is a greeting in the north", "lang=\"en\""),
        ("用 cargo build 构建这个项目\n```\nthe a b c d e f g h i j\n```", "lang=\"zh-Hans\""),
        ("這個專案的說明", "lang=\"zh-Hant\""),
        ("これは日本語の文書です", "lang=\"ja\""),
        ("한국어 문서입니다", "lang=\"ko\""),
        ("Это русский текст", "lang=\"ru\""),
        ("Das ist nicht der Plan und das Ziel", "lang=\"de\""),
        ("هذه وثيقة عربية", "lang=\"ar\" dir=\"rtl\""),
        ("---\nlang: \"><b>\n---\n", "lang=\"en\""),
    ] {
        assert!(render(text).document.contains(&format!("<html {attributes}>")), "{text}");
    }
}

#[test]
fn the_head_has_marked_tags_and_link_previews() {
    let url = Some("https://example.com/p/");
    let head = Head { title: "A <b>", description: Some("\"D\""), url, ..UNTITLED };
    let source = "![](https://example.com/far.png) ![](local/a.svg) ![](<local/图 1.png>)";
    let page = render_with(source, &head, "\n<meta marked>");
    for part in [
        "<meta charset=\"utf-8\">\n<meta marked>\n<meta name=\"viewport\"",
        "<meta name=\"generator\" content=\"dsh-pages\">",
        "<meta name=\"description\" content=\"&quot;D&quot;\">\n<title>A &lt;b&gt;</title>",
        "\"og:image\" content=\"https://example.com/p/assets/%E5%9B%BE%201.png\"",
    ] {
        assert!(page.document.contains(part), "{part}");
    }
}

#[test]
fn the_title_shows_only_where_the_text_has_none() {
    let head = Head { title: "T", ..UNTITLED };
    for (source, is_added) in [("x", true), ("## Part", true), ("# Own", false), ("## T", false)] {
        assert_eq!(render_with(source, &head, "").body().starts_with("<h1>T</h1>"), is_added);
    }
}

#[test]
fn a_page_carries_only_the_styles_it_needs() {
    for (source, rule) in [("|a|\n|-|", ".table {"), ("$x$", "mtd {"), ("```c\nint\n```", ".k {")] {
        assert!(render(source).document.contains(rule));
        assert!(!render("plain").document.contains(rule));
    }
}
