use dsh_pages_page::markdown::Use;

use crate::{check_has, check_inline, render};

#[test]
fn emphasis_works_beside_cjk_punctuation() {
    check_inline("**注意：**这是", "<strong>注意：</strong>这是");
    check_inline("这是**“引用”**的话", "这是<strong>“引用”</strong>的话");
    check_inline("用**`code`**写", "用<strong><code>code</code></strong>写");
    check_inline("**结论：**OK", "<strong>结论：</strong>OK");
    check_inline("~~旧。~~新*「斜」*体", "<del>旧。</del>新<em>「斜」</em>体");
    check_inline("**甲：**乙，**丙：**丁", "<strong>甲：</strong>乙，<strong>丙：</strong>丁");
    check_inline("看**[文档](a)**吧", "看<strong><a href=\"a\">文档</a></strong>吧");
    check_inline("**a:**b", "**a:**b");
    check_inline(r"字\*，\*字 3~5天，7~8天", "字*，*字 3~5天，7~8天");
}

#[test]
fn code_and_addresses_keep_what_the_author_wrote() {
    let tricky = r"**注意：**这 $5-$6 \(x^2\) https://a.b/__c__";
    check_inline(&format!("`{tricky}`"), &format!("<code>{tricky}</code>"));
    check_has(&format!("```\n{tricky}\n\\[\n- a\n\\]\n```"), &format!("{tricky}\n\\[\n- a\n\\]\n"));
    let page = render("![a](图*，$1-$2.png)");
    assert_eq!(page.addresses, [("图*，$1-$2.png".to_owned(), Use::Embed)]);
}

#[test]
fn prices_and_variables_stay_text() {
    for text in [
        "$5 and $10",
        "$1 or $2 or $5-$10",
        "$5-$10, or $1,000/$2,000",
        "US$5，HK$40",
        "5$, 10$",
        "$HOME/$USER and $PATH:${HOME}",
        "售价$5，成本（$）",
        "Cost ($) and price ($)",
        "价格（$）和成本（$）",
        "Rated $$ or $$$, never $$$$.",
    ] {
        check_inline(text, text);
    }
    check_inline("$5 for **two**/$9", "$5 for <strong>two</strong>/$9");
    check_inline(
        r"file\(s\) \(see above\) \[1\] \[--size=N\]",
        "file(s) (see above) [1] [--size=N]",
    );
}

#[test]
fn formulas_become_mathml() {
    let math = "<math><msup><mi>x</mi><mn>2</mn></msup></math>";
    for source in ["$x^2$", "$`x^2`$", r"\(x^2\)", r"\( x^2 \)"] {
        check_inline(source, math);
    }
    check_inline("$5 buys $x^2$", &format!("$5 buys {math}"));
    check_inline("设$x^2$为", &format!("设{math}为"));
    for source in ["CO$_2$", "10$^3$", r"10$\times$", r"$\sim$5"] {
        check_has(source, "<math>");
    }
    check_has("the $n$th of $2n$", "<mi>n</mi></math>th of <math><mn>2</mn>");
}

#[test]
fn bare_addresses_become_links() {
    let link = |address: &str| format!("<a href=\"{address}\">{address}</a>");
    check_inline("见https://a.cn/x，然后", &format!("见{}，然后", link("https://a.cn/x")));
    check_inline("到https://a.cn获取", &format!("到{}获取", link("https://a.cn")));
    for address in ["https://a.io/p/__init__.py", "http://localhost:3000/a_b_c?x=1"] {
        check_inline(address, &link(address));
    }
    check_inline("[https://a.io](b)", "<a href=\"b\">https://a.io</a>");
    check_inline("<a href=\"b\">https://a.io</a>", "<a href=\"b\">https://a.io</a>");
    check_inline("react@18.2.0 git@host.io:o/r", "react@18.2.0 git@host.io:o/r");
}

#[test]
fn script_addresses_are_dropped() {
    for address in ["javascript:x", "JaVa&#9;Script:x", "vbscript:x", "data:text/html,x"] {
        let page = render(&format!("[a]({address})"));
        assert_eq!(page.body(), "<p><a>a</a></p>");
        assert_eq!(page.warnings, ["line 1: an address that could run a script was dropped"]);
        check_inline(&format!("<a href=\"{address}\">a</a>"), "<a>a</a>");
    }
    check_inline("[a](data:image/svg+xml,x)", "<a>a</a>");
}

#[test]
fn harmless_schemes_work() {
    for address in ["tel:+15550100", "mailto:a@example.com"] {
        let html = format!("<a href=\"{address}\">a</a>");
        check_inline(&format!("[a]({address})"), &html);
        check_inline(&html, &html);
    }
    let image = "<img src=\"data:image/png;base64,AA==\" alt=\"a\">";
    check_has("![a](data:image/png;base64,AA==)", image);
    check_has(image, image);
}

#[test]
fn a_formula_cannot_carry_html() {
    for latex in [r"\operatorname{<img/src=x/onerror=y>}", r"\href{javascript:x}{y}"] {
        let page = render(&format!("${latex}$"));
        assert!(!page.body().contains("<img") && !page.body().contains("href=\"j"), "{latex}");
    }
}
