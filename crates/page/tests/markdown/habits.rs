//! What people and models write, though CommonMark reads it another way.

use crate::{check, check_has, check_inline, render};

#[test]
fn fields_and_hand_typed_items_keep_their_lines() {
    check_inline("**A:** 1\n**B**: 2", "<strong>A:</strong> 1<br>\n<strong>B</strong>: 2");
    check_has("> **日期：**今天\n> **作者：**我", "今天<br>\n<strong>作者：</strong>我");
    check_inline("a\n✅ b\n• c\n2、d", "a<br>\n✅ b<br>\n• c<br>\n2、d");
    check_inline("a\n**b** c: d\n2 e", "a\n<strong>b</strong> c: d\n2 e");
    let page = render("**Date:** today\n**Owner:** us\n\nSales rose.");
    assert_eq!(page.description.as_deref(), Some("Sales rose."));
}

#[test]
fn wrapped_chinese_has_no_gap() {
    check_inline("第一行，\n第二行\nthird\n한국\n어", "第一行，第二行\nthird\n한국\n어");
}

#[test]
fn shortcodes_become_emoji() {
    check_inline(":rocket: up:+1: :+1::tada: 好:warning:", "🚀 up:+1: 👍🎉 好⚠\u{fe0f}");
    for text in ["1:100:2", "a::b::c", ":no_such_name:", ":a:b", "x <code>:x:</code>"] {
        check_inline(text, text);
    }
    check_inline("`:x:`", "<code>:x:</code>");
    let page = render("# :rocket: Start");
    assert!(page.body().starts_with("<h1 id=\"rocket-start\">🚀 Start"));
    assert_eq!(page.title.as_deref(), Some("🚀 Start"));
}

#[test]
fn other_spaces_follow_a_marker() {
    for space in ['\u{a0}', '\u{3000}'] {
        let source = "## A\n\n- b\n\n1. **c**";
        assert_eq!(render(&source.replace(' ', &space.to_string())).body(), render(source).body());
        check_has(&format!("```\n#{space}a\n```"), &format!("#{space}a"));
    }
}

#[test]
fn an_alert_may_start_on_the_line_of_its_marker() {
    check(
        "> [!tip] Title\n> a\n> b\n>\n> > c\n\n> d",
        "<div class=\"alert tip\" role=\"note\">\n<p class=\"alert-title\">Tip</p>\n\
         <p>Title<br>\na\nb</p>\n<blockquote>\n<p>c</p>\n</blockquote>\n</div>\n\
         <blockquote>\n<p>d</p>\n</blockquote>",
    );
    check_has("> [!NOTE] **a**", "<p><strong>a</strong></p>");
}

#[test]
fn a_contents_marker_is_not_shown() {
    check("[TOC]\n\n[[_TOC_]]\n\nsee [TOC]", "<p>see [TOC]</p>");
}

#[test]
fn a_link_finds_its_heading_in_any_case() {
    let page = render("[a](#isMatch) [b](#Own)\n\n## isMatch\n\n<a name=\"Own\"></a>\n\n## Own");
    assert!(page.body().starts_with("<p><a href=\"#ismatch\">a</a> <a href=\"#Own\">"));
    assert_eq!(page.warnings, [""; 0]);
}

#[test]
fn no_cell_is_lost_unnoticed() {
    let table = |row: &str| format!("| a | b |\n|---|---|\n{row}\n");
    check_has(&table("| `x | y` | z |"), "<td><code>x | y</code></td><td>z</td>");
    check_has(&table("| $5 or $P(a|b)$ | z |"), "</math></td><td>z</td>");
    check_has(&table("| ` | ` |"), "<td>`</td><td>`</td>");
    for row in ["| x | y |", "| x |", "x | y", "| x | y | |", "| `x | y` | z |"] {
        assert_eq!(render(&table(row)).warnings, [""; 0], "{row}");
    }
    assert_eq!(render("> a | b\n> -|-\n> c | d\n> e\n> f | g").warnings, [""; 0]);
    let warnings = render(&table("| $5 | $6 | z |")).warnings;
    assert!(warnings[0].starts_with("line 3: a row has more cells than its header"));
}

#[test]
fn a_cell_of_prose_is_marked_for_its_width() {
    let (prose, link) = ("word ".repeat(10), format!("[a](https://a.io/{})", "x".repeat(60)));
    let source = format!("|a|b|\n|-:|-|\n|{prose}|{link}|");
    check_has(&source, "<td align=\"right\" class=\"long\">word");
    check_has(&source, "</td><td><a href");
}

#[test]
fn a_file_name_may_have_spaces() {
    check_inline(
        "![a](local/my chart (1).png)",
        r#"<img src="assets/my%20chart%20(1).png" alt="a">"#,
    );
    check_inline("([b](周报 1.md))", r#"(<a href="%E5%91%A8%E6%8A%A5%201.md">b</a>)"#);
    check_inline("![a](b.png \"c d.png\")", r#"<img src="b.png" alt="a" title="c d.png">"#);
    check_inline("`![a](b c.png)`", "<code>![a](b c.png)</code>");
    for text in ["rows[0](a, b.len)", "[1](see above) or (c.png)"] {
        check_inline(text, text);
    }
}

#[test]
fn a_cell_of_one_word_does_not_break_at_its_hyphens() {
    let cells = r#"<td class="word">eu-west-1</td><td>-38%</td><td>a well-set page</td>"#;
    check_has("|a|b|c|\n|-|-|-|\n|eu-west-1|-38%|a well-set page|", cells);
}

#[test]
fn a_description_leaves_out_latex() {
    let page = render(r"With $n$ jobs it takes $\frac{1}{n}$ s.");
    assert_eq!(page.description.as_deref(), Some("With n jobs it takes … s."));
}
