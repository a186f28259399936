//! What an HTML document says about itself, and where tags can be added to it.

use std::ops::Range;

use html_escape::decode_html_entities;
use lol_html::html_content::TextType;
use lol_html::{HtmlRewriter, Settings, doc_text};

use super::Tag;
use crate::text::{find_markup, one_line};

const MAX_TITLE: usize = 200;
const MAX_DESCRIPTION: usize = 300;
/// How much of a heading's or a paragraph's markup is read for its text.
const MAX_PROSE_BYTES: usize = 8 * 1024;

#[derive(Default)]
pub struct Outline {
    pub doctype: Option<Range<usize>>,
    /// The offset after the `<html>` tag.
    pub html: Option<usize>,
    /// The offset after the `<head>` tag.
    pub head: Option<usize>,
    /// The labels in charset declarations.
    pub charsets: Vec<Range<usize>>,
    /// The document's own content security policies.
    pub policies: Vec<String>,
    pub has_base: bool,
    pub has_title: bool,
    /// The first point where a module may be loaded, and so the last one for an import map.
    pub first_script: Option<usize>,
    /// The JSON of the import maps.
    pub import_maps: Vec<Range<usize>>,
    title: Option<String>,
    heading: Option<String>,
    subheading: Option<String>,
    description: Option<String>,
    paragraph: Option<String>,
}

impl Outline {
    pub fn title(&self) -> Option<String> {
        self.title.as_ref().or(self.heading.as_ref()).or(self.subheading.as_ref()).cloned()
    }

    pub fn description(&self) -> Option<String> {
        self.description.clone().or_else(|| self.paragraph.clone())
    }

    /// Enough of the page's words to tell their language.
    pub fn sample(&self) -> String {
        [self.title(), self.description()].map(Option::unwrap_or_default).join(" ")
    }

    pub(super) fn note(&mut self, source: &str, tag: &Tag) {
        let content = &source[tag.content()];
        match tag.name.as_str() {
            "html" => self.html = self.html.or(Some(tag.span.end)),
            "head" => self.head = self.head.or(Some(tag.span.end)),
            "base" => self.has_base = true,
            "meta" => self.note_meta(source, tag),
            "title" if !self.has_title => {
                self.has_title = true;
                self.title = one_line(&decode_html_entities(content), MAX_TITLE);
            }
            "h1" if self.heading.is_none() => self.heading = one_line(&prose(content), MAX_TITLE),
            "h2" if self.subheading.is_none() => {
                self.subheading = one_line(&prose(content), MAX_TITLE);
            }
            "p" if self.paragraph.is_none() => {
                self.paragraph = one_line(&prose(content), MAX_DESCRIPTION);
            }
            "script" if tag.keyword(source, "type") == "importmap" => {
                self.import_maps.push(tag.content());
            }
            "script" => self.first_script = self.first_script.or(Some(tag.span.start)),
            "link" if tag.has_rel(source, &["modulepreload"]) => {
                self.first_script = self.first_script.or(Some(tag.span.start));
            }
            _ => {}
        }
    }

    fn note_meta(&mut self, source: &str, meta: &Tag) {
        self.charsets.extend(meta.attribute("charset").map(|charset| charset.value.clone()));
        let Some(content) = meta.attribute("content") else { return };
        let raw = &source[content.value.clone()];
        match meta.keyword(source, "http-equiv").as_str() {
            "content-type" => {
                let start = content.value.start;
                self.charsets.extend(charset_label(raw).map(|at| start + at.start..start + at.end));
            }
            "content-security-policy" => self.policies.push(decode_html_entities(raw).into_owned()),
            _ => {}
        }
        let is_preview = meta.keyword(source, "property") == "og:description";
        if meta.keyword(source, "name") == "description"
            || (is_preview && self.description.is_none())
        {
            self.description = one_line(&decode_html_entities(raw), MAX_DESCRIPTION);
        }
    }
}

/// The span of `gbk` in `text/html; charset=gbk`.
fn charset_label(content_type: &str) -> Option<Range<usize>> {
    let after = content_type.to_ascii_lowercase().find("charset")? + "charset".len();
    let rest = content_type[after..].trim_start_matches([' ', '=', '"', '\'']);
    let start = content_type.len() - rest.len();
    Some(start..start + rest.find([' ', ';', '"', '\'']).unwrap_or(rest.len()))
}

/// The text that a heading's or a paragraph's markup shows.
fn prose(markup: &str) -> String {
    let mut markup = &markup[..markup.floor_char_boundary(MAX_PROSE_BYTES)];
    // A paragraph needs no end tag.
    for block in ["<p>", "<p ", "<div", "<ul", "<ol", "<table", "<h2", "<h3"] {
        markup = &markup[..find_markup(markup, block).next().unwrap_or(markup.len())];
    }
    let mut text = String::new();
    let settings =
        Settings::new().with_strict(false).append_document_content_handler(doc_text!(|chunk| {
            if chunk.text_type() == TextType::Data {
                text.push_str(chunk.as_str());
            }
            Ok(())
        }));
    let mut parser = HtmlRewriter::new(settings, |_: &[u8]| {});
    parser
        .write(markup.replace("<br", " <br").as_bytes())
        .and_then(|()| parser.end())
        .expect("a lenient parser with no memory limit takes any input");
    decode_html_entities(&text).into_owned()
}
