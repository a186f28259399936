//! Start tags, and the addresses in their attributes.

use std::borrow::Cow;
use std::ops::Range;

use html_escape::decode_html_entities;

use super::{Found, Role, css};

/// An element, as spans of its document.
#[derive(Clone, Debug)]
pub struct Tag {
    pub name: String,
    /// The start tag.
    pub span: Range<usize>,
    pub attributes: Vec<Attribute>,
    /// Empty, and right after the start tag, for an element whose content is not needed.
    pub end_tag: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    /// In lower case.
    pub name: String,
    /// From the name to the closing quote.
    pub span: Range<usize>,
    pub value: Range<usize>,
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    pub fn value<'a>(&self, source: &'a str, name: &str) -> Option<Cow<'a, str>> {
        Some(decode_html_entities(&source[self.attribute(name)?.value.clone()]))
    }

    /// The value of an attribute that holds keywords: trimmed, in lower case, and empty if absent.
    pub fn keyword(&self, source: &str, name: &str) -> String {
        self.value(source, name).unwrap_or_default().trim().to_ascii_lowercase()
    }

    pub fn has_rel(&self, source: &str, relations: &[&str]) -> bool {
        self.keyword(source, "rel").split_ascii_whitespace().any(|rel| relations.contains(&rel))
    }

    /// What stands between the start tag and the end tag.
    pub fn content(&self) -> Range<usize> {
        self.span.end..self.end_tag.start
    }

    /// The role of the file that `attribute` names, if its value is one address.
    pub(super) fn role(&self, source: &str, attribute: &str) -> Option<Role> {
        match (self.name.as_str(), attribute) {
            ("a" | "area", "href") if self.has("download") => Some(Role::Download),
            ("a" | "area", "href" | "xlink:href") => Some(Role::Link),
            ("link", "href") => self.link_role(source),
            ("script", "src") if self.keyword(source, "type") == "module" => Some(Role::Module),
            ("script", "src" | "href" | "xlink:href") => Some(Role::Script),
            ("img" | "source" | "video" | "audio" | "track" | "input", "src")
            | ("iframe" | "frame" | "embed", "src")
            | ("video", "poster")
            | ("object", "data")
            | ("image" | "use" | "feimage", "href" | "xlink:href")
            | ("body" | "table" | "td" | "th", "background") => Some(Role::Embed),
            ("img" | "source" | "video", "data-src") => Some(Role::Fetch),
            _ => None,
        }
    }

    fn link_role(&self, source: &str) -> Option<Role> {
        self.keyword(source, "rel").split_ascii_whitespace().find_map(|rel| match rel {
            "stylesheet" => Some(Role::Stylesheet),
            "modulepreload" => Some(Role::Module),
            "preload" => Some(match self.keyword(source, "as").as_str() {
                "style" => Role::Stylesheet,
                "script" => Role::Script,
                _ => Role::Embed,
            }),
            "prefetch" => Some(Role::Fetch),
            "manifest" => Some(Role::Embed),
            _ => (rel.contains("icon") || rel.starts_with("apple-touch")).then_some(Role::Embed),
        })
    }
}

/// The references in an attribute's value, with spans in `raw`. `role` marks a single address.
pub fn scan(name: &str, raw: &str, role: Option<Role>) -> Found {
    let mut found = Found::default();
    let is_list = matches!(name, "srcset" | "imagesrcset");
    if let Some(role) = role {
        found.add(0..raw.len(), &decode_html_entities(raw), role);
    } else if is_list || (name == "style" && raw.contains('(')) {
        let value = Decoded::new(raw);
        found = if is_list { srcset(&value.text) } else { css::scan(&value.text) };
        for reference in &mut found.references {
            reference.span = value.in_raw(reference.span.start)..value.in_raw(reference.span.end);
        }
    }
    for reference in &mut found.references {
        reference.in_attribute = true;
    }
    found
}

/// An address runs to the next space, and may hold commas. Its descriptors run to the next comma.
fn srcset(list: &str) -> Found {
    let mut found = Found::default();
    let mut rest = list;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == ',');
        let Some(word) = rest.split_ascii_whitespace().next() else { return found };
        let (start, address) = (list.len() - rest.len(), word.trim_end_matches(','));
        found.add(start..start + address.len(), address, Role::Embed);
        rest = rest[address.len()..].split_once(',').map_or("", |(_, next)| next);
    }
}

/// A value with its character references resolved, which can map offsets back.
struct Decoded {
    text: String,
    /// Pairs of an offset in `text` and the same point in the raw value, in order.
    anchors: Vec<(usize, usize)>,
}

impl Decoded {
    fn new(raw: &str) -> Self {
        let mut decoded = Self { text: String::new(), anchors: vec![(0, 0)] };
        let mut read = 0;
        for piece in raw.split_inclusive(';') {
            let (plain, entity) = piece.split_at(piece.rfind('&').unwrap_or(piece.len()));
            decoded.text.push_str(plain);
            decoded.text.push_str(&decode_html_entities(entity));
            read += piece.len();
            decoded.anchors.push((decoded.text.len(), read));
        }
        decoded
    }

    fn in_raw(&self, offset: usize) -> usize {
        let (text, raw) = self.anchors[self.anchors.partition_point(|&(at, _)| at <= offset) - 1];
        raw + (offset - text)
    }
}
