//! Imports, module identity and versions.

use dsh_pages_page::{Bundle, Head};
use serde_json::{Value, json};

use crate::workspace::*;

fn import_map(bundle: &Bundle) -> Value {
    let rest = text(bundle, "index.html").split_once("importmap\">").expect("an import map").1;
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn address(bundle: &Bundle, name: &str) -> String {
    format!("./{}", versioned(bundle, name))
}

fn with_entry(files: &[(&str, &str)]) -> Workspace {
    let mut workspace = Workspace::new(files);
    workspace.set("p.html", page("<script type=module src=app.js></script>"));
    workspace
}

#[test]
fn the_lexer_finds_imports_in_code_only() {
    let finds = [
        "import './a.js'",
        "import x,{y as from}from\"./a.js\"",
        "export * as n from /* c */ './a.js'",
        "import d from './a.js' with {type:'json'}",
        "const m = await import(`./a.js`)",
        "f(...import('./a.js', {}))",
        "`${ {a:`}`}.a } ${import('./a.js')}`",
        "x = a / b; import('./a.js'); y = c / d",
        "x = f(a) / 2; import('./a.js') // /",
        "x = i++ / 2; import('./a.js') // /",
        "x = a.in / 2; import('./a.js') // /",
        "if (a) /'/.test(b); import('./a.js')",
        "function f(){} /['/]/.test(b); import('./a.js')",
        "s = 'it\\'s'; import('./\\u0061.js')",
        "\u{feff}import './a.js'",
    ];
    let ignores = [
        "// import './a.js'",
        "/* import './a.js' */",
        "s = \"import './a.js'\"",
        "s = `import('./a.js') ${1} import './a.js'`",
        "r = /import '.\\/a.js'/; return /import('./.a.js')/",
        "o.import('./a.js'); Array.from('./a.js')",
        "let from; from\n'./a.js'",
    ];
    for code in finds.iter().chain(&ignores) {
        let bundle = with_entry(&[("app.js", code), ("a.js", "")]).publish("p.html");
        assert_eq!(bundle.files.contains_key("a.js"), finds.contains(code), "{code}");
    }
}

#[test]
fn modules_ship_unchanged_and_the_map_gives_each_one_address() {
    let files = [
        ("app.js", "import './lib/a.js'"),
        ("lib/a.js", "import '../app.js'; import('./b.js')"),
        ("lib/b.js", ""),
    ];
    let bundle = with_entry(&files).publish("p.html");
    for (name, code) in files {
        assert_eq!(text(&bundle, name), code);
        assert_eq!(import_map(&bundle)["imports"][format!("./{name}")], address(&bundle, name));
    }
    let entry = format!("</script><script type=module src={}>", versioned(&bundle, "app.js"));
    assert_holds(text(&bundle, "index.html"), &[&entry]);
    assert_survives_update(&bundle);
}

#[test]
fn a_module_reached_by_two_paths_is_published_once() {
    let html = page(
        r#"<script type=module>import "../site/a.js?v=3"; import "/a.js"; import "../lib/b.js"</script>"#,
    );
    let files =
        [("site/p.html", html.as_str()), ("site/a.js", ""), ("lib/b.js", "import '../site/a.js'")];
    let bundle = Workspace::new(&files).publish("site/p.html");
    assert_eq!(names(&bundle), ["_up/lib/b.js", "a.js", "index.html", "source.html"]);
    assert_eq!(text(&bundle, "_up/lib/b.js"), "import '../../a.js'");
    assert_holds(
        text(&bundle, "index.html"),
        &[r#"import "./a.js"; import "./a.js"; import "./_up/lib/b.js""#],
    );
    assert_survives_update(&bundle);
}

#[test]
fn the_authors_import_map_is_followed_and_extended() {
    let html = page(
        r#"<script type="importmap">{"imports":{"far":"https://example.test/x.js","near":"/n.js","lib/":"./lib/"}}</script>
        <script type=module>import "near"; import "lib/a.js"; import "far"</script>"#,
    );
    let bundle =
        Workspace::new(&[("p.html", &html), ("n.js", ""), ("lib/a.js", "import '../n.js'")])
            .publish("p.html");
    assert_warns(&bundle.warnings, &[]);
    let expected = json!({"imports": {
        "far": "https://example.test/x.js",
        "near": address(&bundle, "n.js"),
        "lib/": "./lib/",
        "./n.js": address(&bundle, "n.js"),
        "lib/a.js": address(&bundle, "lib/a.js"),
    }});
    assert_eq!(import_map(&bundle), expected);
    assert_survives_update(&bundle);
}

#[test]
fn a_computed_import_finds_named_modules_in_the_map() {
    let mut workspace = with_entry(&[("app.js", "import(`./${lang}.js`)"), ("zh.js", "")]);
    let bundle = workspace.publish_with("p.html", &[("zh.js", "zh.js")]);
    assert_eq!(import_map(&bundle)["imports"]["./zh.js"], address(&bundle, "zh.js"));
}

#[test]
fn classic_scripts_get_a_version_and_no_map() {
    let html = page(
        r#"<script src="a.js?v=1&amp;x=2" integrity="sha384-x"></script><script defer src="b.js"></script>"#,
    );
    let bundle =
        Workspace::new(&[("p.html", &html), ("a.js", "1"), ("b.js", "2")]).publish("p.html");
    let index = text(&bundle, "index.html");
    assert_holds(
        index,
        &[&versioned(&bundle, "a.js").replace('?', "?x=2&amp;"), &versioned(&bundle, "b.js")],
    );
    assert!(!index.contains("importmap") && !index.contains("integrity"));
    assert_survives_update(&bundle);
}

#[test]
fn only_a_name_that_holds_a_hash_goes_without_a_version() {
    let hashed = ["main.3f9a1c0b.js", "assets/index-B3xk9aZq.js", "_next/static/chunks/app.js"];
    let plain = [
        "report-20240101.js",
        "assets/chart-DarkMode.js",
        "assets/app-version2.js",
        "d3.v7.min.js",
    ];
    for name in hashed.iter().chain(&plain) {
        let html = page(&format!("<script src={name}></script>"));
        let bundle = Workspace::new(&[("p.html", &html), (name, "")]).publish("p.html");
        assert_eq!(text(&bundle, "index.html").contains("?v="), plain.contains(name), "{name}");
    }
}

#[test]
fn a_policy_that_forbids_the_map_leaves_modules_with_one_address() {
    let mut workspace = with_entry(&[("app.js", "import './a.js'"), ("a.js", "import './app.js'")]);
    let head = Head { csp: "default-src 'self'", ..HEAD };
    let bundle = workspace.build(workspace.source("p.html"), &[], &head).unwrap();
    assert_holds(text(&bundle, "index.html"), &["<body><script type=module src=app.js>"]);
    assert_warns(&bundle.warnings, &["forbids an inline import map"]);
}

#[test]
fn data_files_are_pointed_out_and_not_published() {
    let code =
        "fetch('data.json'); fetch('/api/x'); new URL('./w.wasm', import.meta.url); import 'react'";
    let bundle =
        with_entry(&[("app.js", code), ("data.json", ""), ("w.wasm", "")]).publish("p.html");
    assert_eq!(names(&bundle), ["app.js", "index.html", "source.html"]);
    assert_warns(
        &bundle.warnings,
        &["load data.json, which is not published", "./w.wasm", "imports \"react\""],
    );
}

#[test]
fn a_build_for_the_root_of_a_domain_with_an_unknown_loader_is_pointed_out() {
    let code =
        r#"const __vite__mapDeps=(i,m=__vite__mapDeps,d=(m.f||(m.f=["assets/b.js"])))=>d[i]"#;
    let bundle = with_entry(&[("app.js", code), ("assets/b.js", "")]).publish("p.html");
    assert_warns(&bundle.warnings, &["--base ./"]);
}

#[test]
fn a_vite_build_for_the_root_of_a_domain_gets_a_relative_base() {
    let code = r#"const __vite__mapDeps=(i,m=__vite__mapDeps,d=(m.f||(m.f=["assets/b.css"])))=>d[i];
        const g="modulepreload",v=function(c){return"/"+c},P="/assets/a-Wjm3pGJ1.png",Q=g+"/b.png";"#;
    let mut workspace = Workspace::new(&[
        ("assets/app.js", code),
        ("assets/b.css", ""),
        ("assets/a-Wjm3pGJ1.png", ""),
        ("b.png", ""),
    ]);
    workspace.set("p.html", page("<script type=module src=/assets/app.js></script>"));
    let bundle = workspace.publish("p.html");
    assert_warns(&bundle.warnings, &[]);
    let loader = "{return new URL(c,import.meta.url).href}";
    let pictures = r#"P="assets/a-Wjm3pGJ1.png",Q=g+"/b.png""#;
    assert_holds(text(&bundle, "assets/app.js"), &[r#"["./b.css"]"#, loader, pictures]);
    assert!(names(&bundle).contains(&"assets/b.css"));
}

#[test]
fn a_picture_beside_a_module_is_published() {
    let code = "new URL('a.png', import.meta.url)";
    let bundle = with_entry(&[("app.js", code), ("a.png", "")]).publish("p.html");
    assert_eq!(names(&bundle), ["a.png", "app.js", "index.html", "source.html"]);
}

#[test]
fn a_script_fetches_from_the_page_that_runs_it() {
    let code = r#"fetch("README.md");var i="/img/a.png";"#;
    let mut workspace = Workspace::new(&[
        ("s/README.md", "# S"),
        ("s/img/a.png", ""),
        ("s/blog/index.html", "<script type=module src=app.js></script>"),
        ("s/blog/README.md", "# B"),
        ("s/blog/app.js", "import '../lib.js'"),
        ("s/lib.js", code),
    ]);
    let bundle = workspace.publish("s");
    assert_warns(&bundle.warnings, &[]);
    assert_eq!(text(&bundle, "lib.js"), r#"fetch("README.md");var i="../img/a.png";"#);

    workspace.set("s/a.html", "<script type=module src=lib.js></script>");
    let bundle = workspace.publish("s");
    assert_eq!(text(&bundle, "lib.js"), r#"fetch("README.md");var i="img/a.png";"#);
    assert_warns(&bundle.warnings, &["work from a.html but not"]);
}

#[test]
fn import_maps_do_not_grow_as_pages_times_scripts() {
    let imports: String = (0..400).map(|n| format!("import './nav/{n}.js';")).collect();
    let too_many: &[&str] = &["too many pages and modules"];
    let sites = [
        ("", "x => import(x)", &[][..]),
        ("type=module", "x => import(x)", too_many),
        ("type=module", &imports, too_many),
    ];
    for (kind, app, warnings) in sites {
        let mut workspace = Workspace::new(&[("s/index.html", "<p>"), ("s/app.js", app)]);
        for n in 0..400 {
            let scripts = format!(
                "<script type=module src=app.js></script><script {kind} src=nav/{n}.js></script>"
            );
            workspace.set(&format!("s/{n}.html"), scripts);
            workspace.set(&format!("s/nav/{n}.js"), "");
        }
        let bundle = workspace.publish("s");
        assert_warns(&bundle.warnings, warnings);
        let size: usize = bundle.files.values().map(|file| file.bytes.len()).sum();
        assert!(size < 1_500_000, "{size}");
        let last = text(&bundle, "99.html");
        assert_eq!(last.contains("src=app.js?v="), last.contains("importmap"));
    }
}
