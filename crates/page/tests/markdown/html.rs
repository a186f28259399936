use dsh_pages_page::markdown::Use;

use crate::{check, check_has, check_inline, render, text_of};

#[test]
fn harmless_html_works() {
    for html in
        ["a<br>b", "H<sub>2</sub>O <kbd>K</kbd>", "x <a name=\"n\" title=\"&lt;&amp;\"></a>"]
    {
        check_inline(html, html);
    }
    check(
        "<DETAILS open>\n<summary>S &amp; T</summary>\n\n*a*\n\n</details>",
        "<details open=\"\">\n<summary>S &amp; T</summary>\n<p><em>a</em></p>\n</details>",
    );
    check_has("<table><tr><td colspan=2 class=x>a", "<table><tr><td colspan=\"2\">a</table></div>");
    check_has("<p style='position:fixed;text-align:center'>", "<p style=\"text-align:center\">");
}

#[test]
fn an_html_heading_is_a_heading() {
    let page = render("<h1 align=\"center\">Tides &amp; <b>Moons</b></h1>");
    assert!(page.body().starts_with("<h1 align=\"center\" id=\"tides--moons\">"));
    assert_eq!(page.title.as_deref(), Some("Tides & Moons"));
}

#[test]
fn comments_are_not_shown() {
    check_inline("a<!-- x -->b", "ab");
    check("<!-- x\n\n# y -->", "");
    check("<div><!-- <b> --></div>", "<div></div>");
    assert!(!render("<svg>\n<!-- hidden -->\n</svg>").document.contains("hidden -->"));
    let unclosed = render("a\n\n<!-- x\n\nb");
    assert_eq!(unclosed.body(), "<p>a</p>");
    assert!(unclosed.warnings[0].starts_with("line 3: a comment has no -->"));
}

#[test]
fn what_could_run_stays_text() {
    for html in [
        "<script>alert(1)</script>",
        "<style>p { color: red }</style>",
        "<iframe src=\"x\"></iframe>",
        "a <svg onload=\"x()\"></svg>",
        "a <img src=\"x\" onerror=\"x()\">",
        "<div ONCLICK='x()'>a</div>",
    ] {
        let page = render(html);
        assert_eq!(text_of(page.body()).trim(), html);
        assert_eq!(page.warnings.len(), 1, "{html}");
    }
    check("<div id=\"a\"onclick=\"x()\">", "<div id=\"a\"></div>");
}

#[test]
fn unknown_tags_are_text() {
    check_inline("Vec<String> for <your-name>", "Vec&lt;String&gt; for &lt;your-name&gt;");
}

#[test]
fn unbalanced_html_stays_inside_its_block() {
    check("a <b>b\n\nc", "<p>a <b>b</b></p>\n<p>c</p>");
    check("</div></main>", "&lt;/main&gt;");
    check("<details>\n\na</details>\n\nb", "<details>\n<p>a</p>\n</details><p>b</p>");
    check_inline("<a id=\"x\"/>b", "<a id=\"x\"></a>b");
}

#[test]
fn addresses_in_html_are_resolved() {
    let page = render(
        "<div><a href='local/a&amp;b.pdf'><img src=local/c.png srcset='local/d.png 2x,local/e.png'>\
         </a><video poster='local/f.png'></video></div>",
    );
    assert_eq!(
        page.body(),
        "<div><a href=\"assets/a&amp;b.pdf\"><img src=\"assets/c.png\" \
         srcset=\"assets/d.png 2x, assets/e.png\" alt=\"\"></a>\
         <video poster=\"assets/f.png\" controls></video></div>"
    );
    assert_eq!(page.addresses[0], ("local/a&b.pdf".to_owned(), Use::Link));
    assert!(page.addresses[1..].iter().all(|(_, usage)| *usage == Use::Embed));
}
