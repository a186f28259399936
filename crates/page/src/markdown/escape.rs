//! Appends users' text to HTML. Writing to a `String` cannot fail.

/// Appends each part, already HTML, to a `String`.
macro_rules! push {
    ($html:expr, $($part:expr),+ $(,)?) => {{ $($html.push_str($part);)+ }};
}
pub(super) use push;

pub fn text(html: &mut String, text: &str) {
    let _ = pulldown_cmark_escape::escape_html_body_text(html, text);
}

pub fn attribute(html: &mut String, name: &str, value: &str) {
    push!(html, " ", name, "=\"");
    attribute_value(html, value);
    html.push('"');
}

pub fn attribute_value(html: &mut String, value: &str) {
    let _ = pulldown_cmark_escape::escape_html(html, value);
}

/// An attribute whose value is percent-encoded where it needs to be.
pub fn address(html: &mut String, name: &str, address: &str) {
    push!(html, " ", name, "=\"");
    let _ = pulldown_cmark_escape::escape_href(&mut *html, address);
    html.push('"');
}
