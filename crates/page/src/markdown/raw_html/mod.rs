//! The author's own HTML, one tag at a time.
//!
//! Only a tag with attributes goes to the sanitiser, so the cost follows the amount of HTML and
//! not the size of the document. Elements are closed with the Markdown element that holds them.

mod policy;
mod scan;

use super::Use;
use super::document::Style;
use super::elements::TABLE_WRAPPER;
use super::escape::{self, push};
use super::writer::Writer;
use policy::{Closing, Sanitiser};
use scan::{Tag, Token};

/// Deeper tags show as text.
const MAX_OPEN: usize = 100;

struct Element {
    name: &'static str,
    /// The writer's depth at the start tag.
    depth: usize,
    id: Option<String>,
    /// Its start tag showed as text, so its end tag does too.
    is_text: bool,
    /// Its end tag came inside a Markdown element, which must close first.
    has_ended: bool,
}

#[derive(Default)]
pub struct RawHtml {
    open: Vec<Element>,
    anchors: Vec<String>,
    sanitiser: Option<Sanitiser>,
}

impl RawHtml {
    pub fn is_closed(&self) -> bool {
        self.open.is_empty()
    }

    pub fn forbids_links(&self) -> bool {
        self.open.iter().any(|element| matches!(element.name, "a" | "code" | "pre"))
    }

    pub fn is_in_code(&self) -> bool {
        self.open.iter().any(|element| matches!(element.name, "code" | "pre"))
    }

    pub fn into_anchors(self) -> Vec<String> {
        self.anchors
    }
}

impl Writer<'_> {
    pub(super) fn raw_block(&mut self, html: &str) {
        let start = html.trim_start();
        let first = (!start.is_empty()).then(|| scan::next(start).0);
        match first {
            Some(Token::Tag(tag)) if policy::is_active(tag.name) && !tag.is_end => {
                self.warn_of_active(&tag);
                self.code_block("html", &without_comments(html));
            }
            _ => self.raw_html(html),
        }
        self.note_block_end();
    }

    pub(super) fn raw_html(&mut self, mut html: &str) {
        while !html.is_empty() {
            let (token, length) = scan::next(html);
            let (source, rest) = html.split_at(length);
            html = rest;
            match token {
                Token::Comment { is_closed: true } => {}
                Token::Comment { is_closed: false } => {
                    self.warn("a comment has no --> in its block, so it hides all the rest of it");
                }
                Token::Text => self.raw_text(&html_escape::decode_html_entities(source)),
                Token::Tag(tag) => {
                    let is_written =
                        if tag.is_end { self.end_tag(&tag) } else { self.start_tag(&tag) };
                    if !is_written {
                        self.raw_text(source);
                    }
                }
            }
        }
    }

    fn raw_text(&mut self, text: &str) {
        self.note_text(text);
        escape::text(&mut self.body.html, text);
    }

    fn warn_of_active(&mut self, tag: &Tag) {
        let name = tag.name.to_ascii_lowercase();
        let what = if tag.has_handler { " with an event handler" } else { "" };
        self.warn(format!("<{name}>{what} is shown as text; publish HTML if it must work"));
    }

    fn start_tag(&mut self, tag: &Tag) -> bool {
        let Some((name, closing)) = policy::element(tag.name) else {
            if policy::is_active(tag.name) {
                self.warn_of_active(tag);
            }
            return false;
        };
        if self.raw.open.len() >= MAX_OPEN {
            self.warn(format!("HTML inside more than {MAX_OPEN} open tags is shown as text"));
            return false;
        }
        let mut id = None;
        if tag.has_handler {
            self.warn_of_active(tag);
        } else {
            id = self.write_start_tag(name, tag.attributes);
        }
        if closing == Closing::Required {
            let (depth, is_text) = (self.depth, tag.has_handler);
            self.raw.open.push(Element { name, depth, id, is_text, has_ended: false });
            // Authors mean `<a id="x"/>` to be empty, though HTML does not.
            if tag.attributes.ends_with("\"/") || tag.attributes.ends_with(" /") {
                self.close_from(self.raw.open.len() - 1);
            }
        }
        !tag.has_handler
    }

    /// Returns the element's id.
    fn write_start_tag(&mut self, name: &'static str, attributes: &str) -> Option<String> {
        match name {
            "table" => {
                self.body.styles.add(Style::Table);
                self.body.html.push_str(TABLE_WRAPPER);
            }
            "pre" => self.body.styles.add(Style::Code),
            "br" => self.note_text("\n"),
            _ => self.body.styles.add(Style::RawHtml),
        }
        let attributes = if attributes.trim_matches([' ', '/']).is_empty() {
            Vec::new()
        } else {
            self.raw.sanitiser.get_or_insert_with(Sanitiser::new).attributes(name, attributes)
        };
        push!(self.body.html, "<", name);
        let value_of = |wanted: &str| attributes.iter().find(|(name, _)| name == wanted);
        let link = if value_of("download").is_some() { Use::Download } else { Use::Link };
        for (attribute, value) in &attributes {
            self.write_attribute(attribute, value, link);
        }
        self.body.html.push_str(match name {
            "img" if value_of("alt").is_none() => " alt=\"\">",
            "video" | "audio" if value_of("controls").is_none() => " controls>",
            "pre" => " tabindex=\"0\">",
            _ => ">",
        });
        if let Some(level) = heading_level(name) {
            self.body.outline.start_heading(level, &self.body.html);
        }
        value_of("id").map(|(_, id)| id.clone())
    }

    fn write_attribute(&mut self, name: &str, value: &str, link: Use) {
        let value = match name {
            "href" => self.address(value.trim(), link),
            "src" | "poster" => self.address(value.trim(), Use::Embed),
            "srcset" => Some(self.source_set(value).into()),
            "id" | "name" => {
                self.raw.anchors.push(value.to_owned());
                Some(value.into())
            }
            "style" if value.is_empty() || value.contains("url(") => None,
            _ => Some(value.into()),
        };
        if let Some(value) = value {
            escape::attribute(&mut self.body.html, name, &value);
        }
    }

    /// An address runs to the next white space, so it may hold commas, as `data:` ones do.
    fn source_set(&mut self, mut rest: &str) -> String {
        let mut candidates = Vec::new();
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == ',');
            if rest.is_empty() {
                return candidates.join(", ");
            }
            let end = rest.find(|c: char| c.is_ascii_whitespace()).unwrap_or(rest.len());
            let address = rest[..end].trim_end_matches(',');
            let after = &rest[address.len()..];
            let (size, after) = after.split_once(',').unwrap_or((after, ""));
            rest = after;
            if let Some(address) = self.address(address, Use::Embed) {
                candidates.push(address.replace(' ', "%20") + size.trim_end());
            }
        }
    }

    fn end_tag(&mut self, tag: &Tag) -> bool {
        let Some((name, closing)) = policy::element(tag.name) else { return false };
        let is_partner = |element: &Element| element.name == name && !element.has_ended;
        if closing == Closing::Optional {
            push!(self.body.html, "</", name, ">");
        } else if name == "br" {
            self.body.html.push_str("<br>");
        } else if let Some(index) = self.raw.open.iter().rposition(is_partner) {
            let element = &mut self.raw.open[index];
            element.has_ended = true;
            let is_text = element.is_text;
            self.close_ended_raw_elements();
            return !is_text;
        }
        true
    }

    /// Closes what was opened inside the current Markdown element.
    pub(super) fn close_raw_elements(&mut self) {
        if !self.raw.is_closed() {
            self.close_from(self.raw.open.partition_point(|element| element.depth < self.depth));
        }
    }

    pub(super) fn close_ended_raw_elements(&mut self) {
        let is_due = |element: &Element| element.has_ended && element.depth == self.depth;
        if let Some(index) = self.raw.open.iter().position(is_due) {
            self.close_from(index);
        }
    }

    fn close_from(&mut self, index: usize) {
        for element in self.raw.open.drain(index..).rev().filter(|element| !element.is_text) {
            if heading_level(element.name).is_some() {
                self.body.outline.end_heading(&mut self.body.html, element.id);
            }
            let wrapper = if element.name == "table" { "</div>" } else { "" };
            push!(self.body.html, "</", element.name, ">", wrapper);
        }
    }
}

fn heading_level(name: &str) -> Option<u8> {
    name.strip_prefix('h')?.parse().ok()
}

fn without_comments(mut html: &str) -> String {
    let mut kept = String::new();
    while !html.is_empty() {
        let (token, length) = scan::next(html);
        if !matches!(token, Token::Comment { is_closed: true }) {
            kept.push_str(&html[..length]);
        }
        html = &html[length..];
    }
    kept
}
