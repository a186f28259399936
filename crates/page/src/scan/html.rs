//! One pass over an HTML document, for its references and its outline.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use lol_html::html_content::{Element, EndTag};
use lol_html::{HtmlRewriter, Settings, doctype, element};

use super::attribute::{self, Attribute, Tag};
use super::{Found, Outline, css, js};

/// Only the first few paragraphs and headings can supply a description or a title.
const MAX_PROSE_ELEMENTS: usize = 8;

#[derive(Default)]
pub struct Document {
    pub found: Found,
    /// The elements that references belong to.
    pub tags: Vec<Tag>,
    pub outline: Outline,
}

pub fn html(source: &str) -> Document {
    let mut document = Document::default();
    let (tags, doctype) = elements(source, 0..source.len());
    document.outline.doctype = doctype;
    let mut read_to = 0;
    for tag in tags {
        document.outline.note(source, &tag);
        // In SVG these elements can nest, and the outermost holds the text of them all.
        if matches!(tag.name.as_str(), "noscript" | "script" | "style") && tag.span.start >= read_to
        {
            read_to = tag.end_tag.start;
            document.read_content(source, &tag);
        }
        document.read_attributes(source, tag);
    }
    document
}

/// Spares the search for references, which reads every inlined file.
pub fn outline(source: &str) -> Outline {
    let (tags, doctype) = elements(source, 0..source.len());
    let mut outline = Outline::default();
    outline.doctype = doctype;
    tags.iter().for_each(|tag| outline.note(source, tag));
    outline
}

impl Document {
    fn read_content(&mut self, source: &str, tag: &Tag) {
        let content = tag.content();
        match tag.name.as_str() {
            "style" => self.found.absorb(css::scan(&source[content.clone()]), content.start),
            "script" if !tag.has("src") && is_javascript(source, tag) => {
                self.found.absorb(js::scan(&source[content.clone()]), content.start);
            }
            "script" if tag.keyword(source, "type") == "application/json" => {
                self.found.mentions.extend(js::scan(&source[content]).mentions);
            }
            // The tokenizer takes this as text, as a browser with scripts does.
            "noscript" => {
                let mut read_to = 0;
                for inner in elements(source, content).0 {
                    if inner.name == "style" && inner.span.start >= read_to {
                        read_to = inner.end_tag.start;
                        self.read_content(source, &inner);
                    }
                    self.read_attributes(source, inner);
                }
            }
            _ => {}
        }
    }

    fn read_attributes(&mut self, source: &str, tag: Tag) {
        let mut is_referred_to = false;
        for Attribute { name, value, .. } in &tag.attributes {
            if name.starts_with("on") {
                self.found.mentions.extend(js::scan(&source[value.clone()]).mentions);
            } else if name.starts_with("data-") {
                self.found.mention(&source[value.clone()]);
            }
            let role = tag.role(source, name);
            let mut found = attribute::scan(name, &source[value.clone()], role);
            if let (Some(_), [reference]) = (role, &mut found.references[..]) {
                reference.tag = Some(self.tags.len());
                is_referred_to = true;
            }
            self.found.absorb(found, value.start);
        }
        if is_referred_to {
            self.tags.push(tag);
        }
    }
}

fn is_javascript(source: &str, script: &Tag) -> bool {
    let kind = script.keyword(source, "type");
    kind.is_empty() || kind == "module" || kind.ends_with("/javascript")
}

/// The elements in a part of `source` that may matter, and the span of its doctype.
fn elements(source: &str, part: Range<usize>) -> (Vec<Tag>, Option<Range<usize>>) {
    let offset = part.start;
    let tags = Rc::new(RefCell::new(Vec::new()));
    let mut first_doctype = None;
    let (mut headings, mut subheadings, mut paragraphs) = (0, 0, 0);
    let is_icon_title = Cell::new(false);
    let settings = Settings::new()
        .with_strict(false)
        .append_document_content_handler(doctype!(|doctype| {
            first_doctype.get_or_insert(doctype.source_location().bytes());
            Ok(())
        }))
        .append_element_content_handler(element!("svg title", |_| {
            is_icon_title.set(true);
            Ok(())
        }))
        .append_element_content_handler(element!("*", |element| {
            let name = element.tag_name();
            let needs_content = match name.as_str() {
                "script" | "style" | "noscript" => true,
                "title" if is_icon_title.take() => return Ok(()),
                "title" => true,
                "h1" => is_early(&mut headings),
                "h2" => is_early(&mut subheadings),
                "p" => is_early(&mut paragraphs),
                _ => false,
            };
            if !needs_content && !may_matter(&name, element) {
                return Ok(());
            }
            let mut tag = start_tag(source, offset, name, element);
            if needs_content && element.can_have_content() {
                let (tags, index) = (Rc::clone(&tags), tags.borrow().len());
                tag.end_tag = part.end..part.end;
                element.on_end_tag(Box::new(move |end: &mut EndTag| {
                    let tag: &mut Tag = &mut tags.borrow_mut()[index];
                    tag.end_tag = shifted(end.source_location().bytes(), offset);
                    Ok(())
                }))?;
            }
            tags.borrow_mut().push(tag);
            Ok(())
        }));
    let mut parser = HtmlRewriter::new(settings, |_: &[u8]| {});
    parser
        .write(source[part.clone()].as_bytes())
        .and_then(|()| parser.end())
        .expect("a lenient parser with no memory limit takes any input");
    (tags.take(), first_doctype)
}

fn is_early(count: &mut usize) -> bool {
    *count += 1;
    *count <= MAX_PROSE_ELEMENTS
}

fn may_matter(name: &str, element: &Element) -> bool {
    let may_refer = |attribute: &lol_html::html_content::Attribute| match attribute.name().as_str()
    {
        "href" | "xlink:href" | "src" | "srcset" | "imagesrcset" | "poster" | "data"
        | "data-src" | "background" => true,
        "style" => attribute.value().contains('('),
        name if name.starts_with("on") || name.starts_with("data-") => {
            attribute.value().contains('.')
        }
        _ => false,
    };
    matches!(name, "html" | "head" | "meta") || element.attributes().iter().any(may_refer)
}

fn start_tag(source: &str, offset: usize, name: String, element: &Element) -> Tag {
    let attributes = element.attributes().iter().filter_map(|attribute| {
        let name = shifted(attribute.name_source_location()?.bytes(), offset);
        let value = attribute.value_source_location().map(|value| shifted(value.bytes(), offset));
        let value = value.filter(|value| value.start > name.end).unwrap_or(name.end..name.end);
        let is_quoted = value.start > name.end && source[..value.start].ends_with(['"', '\'']);
        let span = name.start..value.end + usize::from(is_quoted);
        Some(Attribute { name: attribute.name(), span, value })
    });
    // Of two attributes with one name, a browser takes the first.
    let mut seen = BTreeSet::new();
    let attributes = attributes.filter(|attribute| seen.insert(attribute.name.clone()));
    let span = shifted(element.source_location().bytes(), offset);
    Tag { name, end_tag: span.end..span.end, span, attributes: attributes.collect() }
}

fn shifted(span: Range<usize>, offset: usize) -> Range<usize> {
    span.start + offset..span.end + offset
}
