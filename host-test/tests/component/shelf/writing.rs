//! Markdown, files, edits and windows.

use super::*;

const PICTURE: &str = "data:image/png;base64,";

fn editing(path: &str, old: &str, new: &str) -> Value {
    json!({ "command": "write", "path": path, "edits": [{ "old": old, "new": new }] })
}

fn from_file(path: &str, file: &str) -> Value {
    json!({ "command": "write", "path": path, "file": file })
}

#[test]
fn html_is_stored_as_written() {
    let user = Machine::new();
    for content in [
        "",
        "Plain words",
        "\u{feff}<!doctype html>\r\n<h1>A</h1>\r\n\r\n# not a heading",
        "  <p>**stars**</p>\n\n- dash",
        "Total: <b>3</b><script>\n\nlet a = `x`;\n</script>",
    ] {
        write(&user, "a", content);
        assert_eq!([stored(&user, "a.html"), read(&user, "a")], [content; 2]);
    }
}

#[test]
fn markdown_is_rendered_and_read_back_as_markdown() {
    for (content, rendered) in [
        ("# Title\n\nAn <!-- aside --> arrow -->", "</h1>"),
        ("\u{feff}# 标题\r\n\r\n<b>正文</b>", "</h1>"),
        ("Some **bold** words", "<strong>bold</strong>"),
        ("One.\n\nTwo.", "<p>Two.</p>"),
        ("| a |\n|---|\n| b<br>c |", "<table"),
    ] {
        let user = Machine::new();
        assert_eq!(write(&user, "a", content).value["format"], "markdown");
        assert!(stored(&user, "a.html").contains(rendered), "{content}");
        assert_eq!(read(&user, "a"), content);
        assert_eq!(write(&user, "a", content).value["unchanged"], true);
    }
}

#[test]
fn format_overrides_the_guess() {
    let user = Machine::new();
    run(&user, json!({ "command": "write", "path": "a", "content": "# A", "format": "html" }));
    assert_eq!(stored(&user, "a.html"), "# A");
    let content = "<p>Logo</p>\n\n# A";
    run(
        &user,
        json!({ "command": "write", "path": "a", "content": content, "format": "markdown" }),
    );
    assert_eq!(write(&user, "a", &(read(&user, "a") + "B")).value["title"], "AB");
    let page = run(&user, json!({ "command": "read", "path": "a", "format": "html" })).text;
    assert!(page.contains("<title>AB</title>") && !page.contains("dsh-pages-source"));
}

#[test]
fn a_page_that_was_changed_by_hand_is_its_own_source() {
    let user = Machine::new();
    write(&user, "a", "# Draft\n\nMistake.");
    let changed = stored(&user, "a.html").replace("Mistake.</p>", "Fixed.</p>");
    user.write(on_shelf(&user, "a.html"), changed + "\n");
    let page = read(&user, "a");
    assert!(page.contains("<p>Fixed.</p>") && !page.contains("# Draft"));
}

#[test]
fn edits_change_the_source_or_nothing() {
    let user = Machine::new();
    assert_eq!(refusal(&user, editing("a", "x", "y")), "not-found");
    write(&user, "a", "# Old\n\nsame same");
    assert_eq!(run(&user, editing("a", "# Old", "# New")).value["title"], "New");
    user.call("artifact", editing("a", "same", "other")).unwrap_err();
    assert_eq!(read(&user, "a"), "# New\n\nsame same");
    assert_eq!(refusal(&user, json!({ "command": "write", "path": "a" })), "invalid-content");
}

#[test]
fn a_file_has_its_assets_inlined_and_only_its_own_text_counted() {
    let user = Machine::new();
    let source = "<link rel=stylesheet href=s.css><h1>One</h1><img src=big.png><img src=.env>";
    user.write("site/page.html", source);
    user.write("site/s.css", "h1 { color: teal }");
    user.write("site/big.png", vec![7; 600_000]);
    user.write("site/.env", "hidden");
    let written = run(&user, from_file("a", "site/page.html"));
    assert!(written.value["warnings"][0].as_str().unwrap().contains(".env"));
    assert!(read(&user, "a").starts_with(&format!("{source}\n[This is the source")));

    run(&user, editing("a", "One", "Two"));
    let page = in_panel(&user, json!({ "action": "read", "path": "a" }))["content"].to_string();
    assert!(page.len() > 800_000 && page.contains("color: teal") && page.contains("Two"));
    let window = run(&user, json!({ "command": "read", "path": "a", "format": "html" }));
    assert_eq!(window.value["nextOffset"], 20_000);
    assert!(window.text.ends_with("More from offset 20000.]"));

    assert!(write(&user, "a", source).text.contains("no longer inlined"));
}

#[test]
fn a_warning_names_no_argument_that_the_tool_lacks() {
    let user = Machine::new();
    user.write("page.html", "<script>fetch('data.json')</script>");
    user.write("data.json", "[]");
    let warnings = run(&user, from_file("a", "page.html")).value["warnings"].clone();
    assert_eq!(warnings, json!(["page.html seems to load data.json, which is not published."]));
}

#[test]
fn an_edit_never_drops_or_swaps_an_inlined_file() {
    let user = Machine::new();
    let picture = user.write("chart.png", "ours");
    write(&user, "a", "# One\n\n![Chart](chart.png)");
    let elsewhere = user.sharing_home();
    elsewhere.write("chart.png", "theirs");
    assert_eq!(refusal(&elsewhere, editing("a", "One", "Two")), "inlined-file-missing");
    fs::remove_file(picture).unwrap();
    assert_eq!(refusal(&user, editing("a", "One", "Two")), "inlined-file-missing");
    assert!(stored(&user, "a.html").contains(&format!("{PICTURE}b3Vycw==")));
}

#[test]
fn a_bad_file_writes_nothing() {
    let user = Machine::new();
    user.write("site/index.html", "<p>Hi</p>");
    user.write("empty.md", "");
    user.write(".private/a.md", "# A");
    for (file, code) in [
        ("none.md", "file-not-found"),
        ("empty.md", "invalid-content"),
        ("site", "invalid-argument"),
        (".private/a.md", "refused-path"),
    ] {
        assert_eq!(refusal(&user, from_file("a", file)), code);
    }
    assert!(!on_shelf(&user, "").exists());
}

#[test]
fn a_theme_variable_needs_a_fallback() {
    let user = Machine::new();
    let warnings = |css: &str| {
        write(&user, "a", &format!("<style>{css}</style>")).value["warnings"].to_string()
    };
    assert!(
        warnings("p { color: var(--dsw-alias-bg-base) }").contains("--dsw-alias-bg-base has no")
    );
    assert_eq!(warnings("p { color: var(--dsw-alias-bg-base, red) }"), "[]");
    assert_eq!(warnings("p { --dsw-alias-x: red; color: var(--dsw-alias-x) }"), "[]");
}

#[test]
fn a_blank_is_an_argument_left_out() {
    let user = Machine::new();
    let among_blanks = |command: &str, argument: &str, value: Value| {
        let mut arguments = json!({
            "command": command, "path": "a", "content": "", "file": "", "format": "", "kind": "",
            "edits": [{ "old": "", "new": "" }], "session": "", "offset": 0, "limit": 0,
        });
        arguments[argument] = value;
        run(&user, arguments)
    };
    user.write("a.md", "# Two");
    among_blanks("write", "content", json!("# One"));
    among_blanks("write", "file", json!("a.md"));
    among_blanks("write", "edits", json!([{ "old": "Two", "new": "Three" }]));
    assert_eq!(among_blanks("read", "edits", json!([])).text, "# Three");
    assert_eq!(among_blanks("list", "path", json!("")).value["total"], 1);
}

#[test]
fn an_endless_theme_variable_does_not_hold_up_a_write() {
    let content = format!("<p>{} var(--dsw-alias-bg)</p>", "--dsw-alias-".repeat(33_000));
    let warnings = write(&Machine::new(), "a", &content).value["warnings"].to_string();
    assert!(warnings.contains("--dsw-alias-bg has no fallback"), "{warnings}");
}
