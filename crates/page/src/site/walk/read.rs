//! Scans one file for references, according to its type.

use encoding_rs::{Encoding, UTF_8};

use super::{Walk, markdown};
use crate::import_map::ImportMap;
use crate::scan::{self, Code, Document, Role, Tag, vite};
use crate::site::{Body, HtmlPage, Id};
use crate::splice::Splice;
use crate::text::decode_as;
use crate::{Error, Kind, marked, names};

impl Walk<'_, '_> {
    pub(super) fn read(&mut self, id: Id) -> Result<(), Error> {
        let body = std::mem::take(&mut self.locator.site[id].body);
        let node = &self.locator.site[id];
        self.locator.site[id].body = match body {
            Body::Text(Kind::Markdown, text) => markdown::read(self.locator, id, &text)?,
            Body::Text(Kind::Html, text) => self.read_html(id, text)?,
            Body::Bytes(bytes) if node.is_page() => {
                let text = decode_as(node.label(), Some(Kind::Html), bytes)?;
                self.read_html(id, text)?
            }
            Body::Bytes(bytes) if node.is_script() || node.is_stylesheet() => {
                let bytes = self.with_relative_base(id, bytes);
                self.read_code(id, Code::new(bytes))?
            }
            other => other,
        };
        Ok(())
    }

    fn with_relative_base(&mut self, id: Id, bytes: Vec<u8>) -> Vec<u8> {
        let node = &self.locator.site[id];
        let script = str::from_utf8(&bytes).ok().filter(|_| node.is_script());
        let rebased = vite::rebase(script.unwrap_or_default(), &node.name);
        if rebased.has_list {
            self.scripts.rebased_list.get_or_insert(id);
        }
        self.scripts.has_rebased_loader |= rebased.has_loader;
        if rebased.splice.is_empty() { bytes } else { rebased.splice.apply(&bytes) }
    }

    fn read_code(&mut self, id: Id, mut code: Code) -> Result<Body, Error> {
        if !code.is_unicode() {
            let predicate = "is not UTF-8, so its text may show wrongly. Save it as UTF-8.";
            self.locator.site.warn(id, predicate);
        }
        let mut found = code.scan(&self.locator.site[id].name);
        let relative = self.locator.relative_addresses(id, &found);
        if !relative.is_empty() {
            code = Code::new(code.into_bytes(relative));
            found = code.scan(&self.locator.site[id].name);
        }
        self.follow(id, found)?;
        Ok(Body::Code(code))
    }

    fn read_html(&mut self, id: Id, text: String) -> Result<Body, Error> {
        let (mut text, mut document) = normalised(text);
        let relative = self.locator.relative_addresses(id, &document.found);
        if !relative.is_empty() {
            text = relative.apply_to_text(&text);
            document = scan::html(&text);
        }
        let Document { found, tags, outline } = document;
        if outline.has_base {
            let predicate = "has a <base> tag. Its files were looked for as if it had none.";
            self.locator.site.warn(id, predicate);
        }
        let import_map = ImportMap::of(&text, &outline);
        if import_map.is_none() || outline.import_maps.len() > 1 {
            let predicate = "needs one import map, in valid JSON, for the files in it to be found.";
            self.locator.site.warn(id, predicate);
        }
        self.scripts.has_import_map |= !outline.import_maps.is_empty();
        for (specifier, address) in import_map.iter().flat_map(ImportMap::local_entries) {
            if specifier.ends_with('/') {
                self.scripts.prefixes.push((id, specifier, address));
            } else if let Some(target) = self.locator.resolve(id, &address, Role::Import)? {
                self.locator.site[id].own_imports.push((address.path, target));
            }
        }
        self.follow(id, found)?;
        self.read_documents(id, &text, &tags)?;
        Ok(Body::Html(Box::new(HtmlPage { text, outline, tags, import_map })))
    }

    /// Looks into a page's manifest, and each SVG that it opens as a document. As a picture, an
    /// SVG loads nothing, so what it names must not be published.
    fn read_documents(&mut self, page: Id, text: &str, tags: &[Tag]) -> Result<(), Error> {
        for index in 0..self.locator.site[page].edges.len() {
            let edge = &self.locator.site[page].edges[index];
            let (Some(tag), id) = (edge.reference.tag.map(|tag| &tags[tag]), edge.target) else {
                continue;
            };
            let is_document = match names::extension(&self.locator.site[id].name).as_str() {
                "svg" => matches!(tag.name.as_str(), "object" | "embed" | "iframe"),
                "json" | "webmanifest" => tag.keyword(text, "rel") == "manifest",
                _ => false,
            };
            if is_document && let Body::Bytes(bytes) = &mut self.locator.site[id].body {
                let code = Code::new(std::mem::take(bytes));
                self.locator.site[id].body = self.read_code(id, code)?;
            }
        }
        Ok(())
    }
}

/// Removes the marked tags from an HTML source, makes it declare UTF-8, and scans it.
fn normalised(mut text: String) -> (String, Document) {
    let marked = marked::removal(&text);
    if !marked.is_empty() {
        text = marked.apply_to_text(&text);
    }
    let document = scan::html(&text);
    let mut untrue = Splice::default();
    for label in document.outline.charsets.iter().filter(|label| !label.is_empty()) {
        if Encoding::for_label(text[label.clone()].as_bytes()) != Some(UTF_8) {
            untrue.replace(label.clone(), "utf-8");
        }
    }
    if untrue.is_empty() {
        return (text, document);
    }
    let text = untrue.apply_to_text(&text);
    let document = scan::html(&text);
    (text, document)
}
