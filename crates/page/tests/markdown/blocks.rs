use crate::{check, check_has, corpus, render};

#[test]
fn heading_ids_match_github() {
    for (heading, id) in [
        ("Hello, World!", "hello-world"),
        ("`a_b` & *c*", "a_b--c"),
        ("🚀 快速开始（v2.0）", "-快速开始v20"),
        ("Ünï Привет हिन्दी", "ünï-привет-हिन्दी"),
        ("[Link](x) ![image](y)", "link-"),
    ] {
        check_has(&format!("## {heading}"), &format!("<h2 id=\"{id}\">"));
    }
    for id in ["a", "a-1", "a-1-1", "a-2"] {
        check_has("# A\n# A\n# A-1\n# A", &format!("<h1 id=\"{id}\">"));
    }
}

#[test]
#[cfg_attr(not(has_corpora), ignore = "../shared/corpora is absent")]
fn a_real_documents_contents_list_finds_its_headings() {
    for name in ["README.md", "README-zh.md"] {
        let source = corpus(&format!("command-line-guide/{name}"));
        let page = render(&source);
        let entries = source.lines().filter(|line| line.starts_with("- ["));
        let ids: Vec<_> =
            entries.filter_map(|l| l.split_once("](#")?.1.strip_suffix(')')).collect();
        assert!(ids.len() >= 10, "{name} has {} entries", ids.len());
        for id in ids {
            assert!(page.body().contains(&format!("<h2 id=\"{id}\">")), "{name} lacks #{id}");
        }
    }
}

#[test]
fn a_link_to_no_heading_earns_a_warning() {
    let page = render("[a](#%E4%B8%80) [b](#b) [c](#)\n\n[d](#gone)\n# 一\n<a name=\"b\"></a>");
    assert_eq!(page.warnings, ["line 3: the link to #gone matches no heading"]);
}

#[test]
fn only_long_pages_get_a_contents_list() {
    let page = |words: usize| {
        let sections = (1..=4).map(|n| format!("## Part {n}\n{}\n", "word ".repeat(words)));
        render(&format!("# Title\n{}", sections.collect::<String>()))
    };
    assert!(!page(5).body().contains("<nav"));
    let long = page(200);
    assert!(long.body().contains("</h1>\n<nav class=\"contents\""));
    assert!(long.body().contains("<ul>\n<li><a href=\"#part-1\">Part 1</a></li>"));
}

#[test]
fn alerts_and_tasks_speak_the_pages_language() {
    check_has("> [!WARNING]\n> Hot", "<p class=\"alert-title\">Warning</p>\n<p>Hot</p>");
    check_has("> [!WARNING]\n> 小心烫手", "<p class=\"alert-title\">警告</p>");
    check_has("- [x] a", "<li><input type=\"checkbox\" checked disabled aria-label=\"Done\"> a");
}

#[test]
fn footnotes_are_numbered_by_first_use() {
    let page = render("[^a]: A\n\nx[^B] y[^a] z[^b]\n\n[^b]: B\n\n[^c]: unused");
    assert!(page.body().starts_with("<p>x<sup class=\"note\"><a href=\"#fn:1\" id=\"ref:1:1\">1<"));
    for part in ["<li id=\"fn:1\">\n<p>B ", "<li id=\"fn:2\">\n<p>A ", "href=\"#ref:1:2\""] {
        assert!(page.body().contains(part), "{part}");
    }
    assert!(!page.body().contains("unused"));
    assert_eq!(page.warnings, ["line 7: footnote [^c] is never used, so not shown"]);
}

#[test]
fn code_is_highlighted() {
    for (language, code, class, token) in [
        ("rust", "fn f<'a>(x: &'a str) { '\"' }", "s", "'\"'"),
        ("Rust,ignore", "let x", "k", "let"),
        ("ts", "x = /\"[/]/g; // c", "c", "// c"),
        ("js", "a / b / `x`", "s", "`x`"),
        ("python", "f'''a\n#b''' # c", "s", "'''a\n#b'''"),
        ("bash", "echo a#b ${#x} | grep -v x", "f", "grep"),
        ("json", "{\"a\": \"b\"}", "p", "\"a\""),
        ("yaml", "runs-on: it's # c", "c", "# c"),
        ("sql", "Select 'a\\' FROM t", "k", "FROM"),
        ("toml", "[[bin]]\nname = 1", "k", "[[bin]]"),
        ("css", "a { font-size: 1.5em }", "p", "font-size"),
        ("html", "<p a=\"b\"><script>let x</script>", "k", "let"),
        ("console", "$ ls\nif", "f", "ls"),
        ("diff", "--- a\n+++ b\n--- c\n d", "del", "--- c"),
    ] {
        let span = format!("<span class=\"{class}\">{token}</span>");
        check_has(&format!("```{language}\n{code}\n```"), &span);
    }
    check(
        "```a\"b\nif <x>\n```",
        "<pre tabindex=\"0\"><code class=\"language-a&quot;b\">if &lt;x&gt;\n</code></pre>",
    );
}

#[test]
fn display_formulas_survive_lines_that_look_like_markdown() {
    for (open, close) in [("$$", "$$"), (r"\[", r"\]"), ("```math", "```")] {
        check_has(
            &format!("{open}\na\n=\nb\n+ c\n{close}"),
            "<math display=\"block\"><mi>a</mi><mo>=</mo><mi>b</mi><mo>+</mo><mi>c</mi></math>",
        );
    }
}

#[test]
fn diagrams_get_their_own_ids() {
    let source = "```mermaid\ngraph\n```\n".repeat(2);
    check_has(&source, "style=\"--width:320px\"><svg id=\"Diagram1\"");
    check_has(&source, "<svg id=\"Diagram2\"");
}

#[test]
fn what_cannot_be_rendered_shows_as_source_with_its_line() {
    let page = render("---\ntitle: T\n---\n\n```mermaid\nnope <b>\n```\n\n**注：**文\n$\\nope$");
    assert!(page.body().contains("nope &lt;b&gt;\n</code>"));
    assert!(page.body().contains("<code>$\\nope$</code>"));
    assert_eq!(page.warnings[0], "line 5: the diagram is shown as source: unknown diagram");
    assert!(page.warnings[1].starts_with("line 10: the formula is shown as source: "));
}

#[test]
fn warnings_are_capped() {
    let warnings = render(&"$\\nope$\n".repeat(80)).warnings;
    assert_eq!(warnings.len(), 50);
    assert_eq!(warnings[49], "line 50: 31 more warnings from here on are not listed");
}

#[test]
fn common_latex_beyond_the_converters_own_renders() {
    for latex in [
        r"\boxed{x}",
        r"\mathbbm{1} \mathds{1} \pmb{x} \mbox{if}",
        r"\sum_{\substack{i \\ j}} \textcolor{red}{x}",
        r"\begin{split} a &= b \end{split} \tag{7}",
    ] {
        check_has(&format!("$${latex}$$"), "<math display=\"block\">");
    }
}
