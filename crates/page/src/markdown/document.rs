//! The page around the body: its head, styles, title and contents list.

use super::escape::{self, push};
use super::locale::Locale;
use super::writer::Body;
use crate::Head;

/// A part of the style sheet that only some pages need.
#[derive(Clone, Copy)]
pub enum Style {
    Alerts,
    Code,
    Contents,
    Diagram,
    Footnotes,
    Highlight,
    Math,
    RawHtml,
    Table,
    Tasks,
}

const BASE_SHEET: &str = include_str!("styles/base.css");
const SHEETS: [(Style, &str); 10] = [
    (Style::Alerts, include_str!("styles/alerts.css")),
    (Style::Code, include_str!("styles/code.css")),
    (Style::Contents, include_str!("styles/contents.css")),
    (Style::Diagram, include_str!("styles/diagram.css")),
    (Style::Footnotes, include_str!("styles/footnotes.css")),
    (Style::Highlight, include_str!("styles/highlight.css")),
    (Style::Math, include_str!("styles/math.css")),
    (Style::RawHtml, include_str!("styles/raw-html.css")),
    (Style::Table, include_str!("styles/table.css")),
    (Style::Tasks, include_str!("styles/tasks.css")),
];

#[derive(Default)]
pub struct Styles([bool; SHEETS.len()]);

impl Styles {
    pub fn add(&mut self, style: Style) {
        self.0[style as usize] = true;
    }

    fn write(&self, html: &mut String) {
        let needed = SHEETS.iter().filter(|(style, _)| self.0[*style as usize]);
        html.push_str("<style>");
        for sheet in [BASE_SHEET].into_iter().chain(needed.map(|(_, sheet)| *sheet)) {
            // In these sheets a comment has a line to itself, and no value spans lines.
            html.extend(sheet.lines().map(str::trim).filter(|line| !line.starts_with("/*")));
        }
        html.push_str("</style>\n");
    }
}

pub fn assemble(mut body: Body, locale: &Locale, head: &Head, marked_tags: &str) -> String {
    let contents = body.outline.contents(locale.labels().contents, body.html.len());
    if contents.is_some() {
        body.styles.add(Style::Contents);
    }

    let mut top = String::from("<!doctype html>\n<html");
    escape::attribute(&mut top, "lang", &locale.tag);
    if locale.is_right_to_left() {
        top.push_str(" dir=\"rtl\"");
    }
    push!(top, ">\n<head>\n<meta charset=\"utf-8\">", marked_tags, "\n");
    write_metadata(&mut top, head, body.preview_image.as_deref());
    body.styles.write(&mut top);
    top.push_str("</head>\n<body>\n<main class=\"doc\">\n");

    let shows_title =
        body.outline.has_top_heading() || body.outline.title().as_deref() == Some(head.title);
    if !shows_title && !head.title.is_empty() {
        top.push_str("<h1>");
        escape::text(&mut top, head.title);
        top.push_str("</h1>\n");
    }
    push!(top, &body.html[..body.title_end], &contents.unwrap_or_default());

    // In place, so that a large page is never held twice.
    let mut html = body.html;
    html.replace_range(..body.title_end, &top);
    html.push_str("</main>\n</body>\n</html>\n");
    html.shrink_to_fit();
    html
}

fn write_metadata(html: &mut String, head: &Head, preview_image: Option<&str>) {
    let image = head.url.zip(preview_image).and_then(|(page, image)| {
        url::Url::parse(page).and_then(|page| page.join(image)).ok().map(String::from)
    });
    let card = if image.is_some() { "summary_large_image" } else { "summary" };

    meta(html, "name", "viewport", Some("width=device-width, initial-scale=1"));
    meta(html, "name", "generator", Some("dsh-pages"));
    meta(html, "name", "description", head.description);
    html.push_str("<title>");
    escape::text(html, head.title);
    html.push_str("</title>\n");
    meta(html, "property", "og:type", Some("article"));
    meta(html, "property", "og:title", Some(head.title));
    meta(html, "property", "og:description", head.description);
    meta(html, "property", "og:url", head.url);
    meta(html, "property", "og:image", image.as_deref());
    meta(html, "name", "twitter:card", Some(card));
    // Saves the browser a request for /favicon.ico that would fail.
    html.push_str("<link rel=\"icon\" href=\"data:,\">\n");
}

fn meta(html: &mut String, kind: &str, name: &str, content: Option<&str>) {
    if let Some(content) = content {
        push!(html, "<meta ", kind, "=\"", name, "\"");
        escape::attribute(html, "content", content);
        html.push_str(">\n");
    }
}
