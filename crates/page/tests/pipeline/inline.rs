//! One self-contained document.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use dsh_pages_page::{Error, Head, inline};

use crate::workspace::*;

fn try_inline(
    workspace: &mut Workspace,
    path: &str,
    assets: &[(&str, &str)],
) -> Result<(String, Vec<String>), Error> {
    let head = Head { csp: "", noindex: false, ..HEAD };
    inline(&workspace.build(workspace.source(path), assets, &head)?.files)
}

fn inlined(body: &str, files: &[(&str, &str)]) -> (String, Vec<String>) {
    let mut workspace = Workspace::new(files);
    workspace.set("p.html", page(body));
    try_inline(&mut workspace, "p.html", &[]).unwrap()
}

fn url(kind: &str, content: &str) -> String {
    let charset = if kind.starts_with("text/") { ";charset=utf-8" } else { "" };
    format!("data:{kind}{charset};base64,{}", STANDARD.encode(content))
}

#[test]
fn every_address_becomes_its_file() {
    let body = r#"<link rel=icon href=@><img src=@ srcset="@ 1x, @ 2x"><video poster='@'></video>
        <p style="background:url(@)"><style>a{b:url("@#x")}</style>"#;
    let (html, warnings) = inlined(&body.replace('@', "%E5%9B%BE%201.png"), &[("图 1.png", "png")]);
    assert_eq!(html, page(&body.replace('@', &url("image/png", "png"))));
    assert_warns(&warnings, &[]);
}

#[test]
fn stylesheets_keep_their_media_and_their_imports() {
    let files = [
        ("a.css", "@import 'sub/b.css' print;"),
        ("sub/b.css", "@import '../a.css';b{c:url(i.png)}"),
        ("sub/i.png", "i"),
    ];
    let (html, _) = inlined("<link rel=stylesheet href=a.css media='(width > 1px)'>", &files);
    let inner = format!("@import '{}';b{{c:url({})}}", url("text/css", ""), url("image/png", "i"));
    assert_eq!(
        html,
        page(&format!(
            "<style media='(width > 1px)'>@import '{}' print;</style>",
            url("text/css", &inner)
        ))
    );
}

#[test]
fn scripts_keep_their_timing_and_cannot_end_early() {
    let body =
        "<script id=a src=a.js></script><script defer src=a.js></script><script src=b.js></script>";
    let (html, _) = inlined(body, &[("a.js", "a()"), ("b.js", "'</SCRIPT>'")]);
    let (a, b) = (url("text/javascript", "a()"), url("text/javascript", "'</SCRIPT>'"));
    assert_eq!(
        html,
        page(&format!(
            "<script id=a>a()</script><script defer src={a}></script><script src={b}></script>"
        ))
    );
}

#[test]
fn modules_in_a_cycle_are_each_there_once() {
    let body = "<link rel=modulepreload href=b.js><script type=module async src=a.js></script>";
    let (html, _) = inlined(body, &[("a.js", "import './b.js'"), ("b.js", "import('./a.js')")]);
    let a = url("text/javascript", "import 'inlined/b.js'\n//# sourceURL=a.js\n");
    let b = url("text/javascript", "import('inlined/a.js')\n//# sourceURL=b.js\n");
    let map = format!(
        r#"<script type="importmap">{{"imports":{{"inlined/a.js":"{a}","inlined/b.js":"{b}"}}}}</script>"#
    );
    assert_eq!(
        html,
        page(&format!("{map}<script type=module async>import \"inlined/a.js\";</script>"))
    );
}

#[test]
fn downloads_keep_their_names_and_links_to_the_page_stay_in_it() {
    let (html, _) = inlined(
        "<a download href=a.csv></a><a href=a.csv></a><a href=p.html#x></a>",
        &[("a.csv", "1")],
    );
    let link = format!("<a download=\"a.csv\" href={}></a>", url("text/csv", "1"));
    assert_eq!(html, page(&format!("{link}{link}<a href=#x></a>")));
}

#[test]
fn named_data_is_inlined_where_a_literal_loads_it_and_the_rest_is_reported() {
    let html =
        page("<script>fetch('d.json'); import(name)</script><svg><use href='s.svg#a'/></svg>");
    let mut workspace =
        Workspace::new(&[("p.html", &html), ("d.json", "{}"), ("e.json", ""), ("s.svg", "")]);
    let (html, warnings) =
        try_inline(&mut workspace, "p.html", &[("d.json", "d.json"), ("e.json", "e.json")])
            .unwrap();
    assert_holds(&html, &[&format!("fetch('{}')", url("application/json", "{}"))]);
    assert_warns(
        &warnings,
        &["computes the address", "s.svg cannot be inlined", "names them: e.json."],
    );
}

#[test]
fn a_worker_with_imports_is_reported() {
    let files = [
        ("p.html", "<script>new Worker('w.js')</script>"),
        ("w.js", "import './a.js'"),
        ("a.js", ""),
    ];
    let (_, warnings) =
        try_inline(&mut Workspace::new(&files), "p.html", &[("w.js", "w.js")]).unwrap();
    assert_warns(&warnings, &["worker w.js"]);
}

#[test]
fn the_lazy_chunks_of_a_vite_build_are_inlined() {
    let code = r#"const __vite__mapDeps=(i,m=__vite__mapDeps,d=(m.f||(m.f=["./b.js","./b.css"])))=>i.map(i=>d[i]);f("./b.css")"#;
    let (html, warnings) =
        inlined("<script src=a.js></script>", &[("a.js", code), ("b.js", "b"), ("b.css", "b{}")]);
    let css = "data:text/css;charset=utf-8,b%7B%7D/*.css";
    let list = format!(r#"["{}","{css}"]"#, url("text/javascript", ""));
    assert_holds(&html, &[&list, r#"f("./b.css")"#]);
    assert_warns(&warnings, &[]);
}

#[test]
fn markdown_is_inlined_with_no_marked_tag() {
    let mut workspace = Workspace::new(&[
        ("d/r.md", "![](../a.png) [x](r.md)"),
        ("a.png", "a"),
        ("p.html", "<head>潮"),
    ]);
    let (html, _) = try_inline(&mut workspace, "d/r.md", &[]).unwrap();
    assert!(html.contains(&url("image/png", "a")) && !html.contains("data-dsh-artifacts"));
    assert_eq!(
        try_inline(&mut workspace, "p.html", &[]).unwrap().0,
        "<head>\n<meta charset=\"utf-8\">潮"
    );
}

#[test]
fn a_site_of_several_pages_is_refused() {
    let mut workspace = Workspace::new(&[("s/index.md", "[a](a.md)"), ("s/a.md", "")]);
    assert_eq!(try_inline(&mut workspace, "s", &[]).unwrap_err().code, "several-pages");
}

#[test]
fn blow_up_is_refused() {
    let mut workspace = Workspace::new(&[("p.html", "<link rel=stylesheet href=0.css>")]);
    (0..20).for_each(|n| workspace.set(&format!("{n}.css"), format!("@import '{}.css';", n + 1)));
    assert_eq!(try_inline(&mut workspace, "p.html", &[]).unwrap_err().code, "too-deeply-nested");
    workspace.set("0.css", "a{b:url(a.png)}".repeat(100));
    workspace.set("a.png", vec![0; 1 << 20]);
    assert_eq!(try_inline(&mut workspace, "p.html", &[]).unwrap_err().code, "too-large");
}
