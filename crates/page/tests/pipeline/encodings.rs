//! Files as people save them.

use dsh_pages_page::decode;
use encoding_rs::GBK;

use crate::workspace::*;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn index(path: &str, bytes: Vec<u8>) -> String {
    let mut workspace = Workspace::default();
    workspace.set(path, bytes);
    text(&workspace.publish(path), "index.html").to_owned()
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    for (path, source) in [("R.MD", "# 潮汐\n\ntext\n"), ("p.html", &page("潮汐"))] {
        let saved = [
            format!("\u{feff}{source}").into(),
            utf16(source, u16::to_le_bytes),
            utf16(source, u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(index(path, bytes), index(path, source.into()));
        }
    }
}

#[test]
fn a_declared_charset_is_obeyed_and_then_made_true() {
    for declaration in
        ["<meta charset=@>", r#"<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=@">"#]
    {
        let html = |charset| format!("<head>{}</head>潮汐", declaration.replace('@', charset));
        let clean = index("p.html", html("utf-8").into());
        assert_eq!(index("p.html", GBK.encode(&html("gb2312")).0.into()), clean);
        assert_eq!(index("p.html", html("gb2312").into()), clean);
        assert_eq!(index("p.html", utf16(&html("UTF-16"), u16::to_le_bytes)), clean);
    }
}

#[test]
fn bytes_that_are_no_text_get_the_file_and_the_cause() {
    let message = |bytes: &[u8]| decode("a.md", bytes).unwrap_err().message;
    assert_eq!(
        message(b"one\ncaf\xe9\n"),
        "a.md cannot be read as text: line 2 is not valid UTF-8."
    );
    assert_holds(&message(b"h\0i\0"), &["UTF-16 with no byte order mark"]);
    assert_holds(&message(b"\xff\xfeh\0i"), &["not valid UTF-16LE"]);
}

#[test]
fn stylesheets_in_other_encodings_are_followed() {
    let mut workspace = Workspace::new(&[(
        "p.html",
        "<link rel=stylesheet href=a.css><link rel=stylesheet href=b.css>",
    )]);
    let wide = utf16("a{b:url(a.png)}", u16::to_le_bytes);
    workspace.set("a.css", wide.clone());
    workspace.set("b.css", b"/* caf\xe9 */a{b:url(/b.png)}");
    ["a.png", "b.png"].iter().for_each(|name| workspace.set(name, ""));
    let bundle = workspace.publish("p.html");
    assert!(bundle.files.contains_key("a.png"));
    assert_eq!(bundle.files["a.css"].bytes, wide);
    assert_eq!(bundle.files["b.css"].bytes, b"/* caf\xe9 */a{b:url(b.png)}");
    assert_warns(&bundle.warnings, &["b.css is not UTF-8"]);
}
