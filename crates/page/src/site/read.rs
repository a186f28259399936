//! Looks into one file, according to what it is.

use std::collections::BTreeMap;

use encoding_rs::{Encoding, UTF_8};

use super::walk::Walk;
use super::{Body, FRONT, HtmlPage, Id, on_disk};
use crate::address::{Address, Version};
use crate::import_map::ImportMap;
use crate::markdown::{self, Resolver, Use};
use crate::scan::{self, Code, Document, Role, Tag, vite};
use crate::splice::Splice;
use crate::text::decode_as;
use crate::{Error, Kind, marked, names};

impl Walk<'_> {
    pub(super) fn read(&mut self, id: Id) -> Result<(), Error> {
        let body = std::mem::take(&mut self.site[id].body);
        let node = &self.site[id];
        self.site[id].body = match body {
            Body::Text(Kind::Markdown, text) => self.read_markdown(id, &text)?,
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
        let node = &self.site[id];
        let script = str::from_utf8(&bytes).ok().filter(|_| node.is_script());
        let rebased = vite::rebase(script.unwrap_or_default(), &node.name);
        self.rebased_list = self.rebased_list.or(rebased.has_list.then_some(id));
        self.has_rebased_loader |= rebased.has_loader;
        if rebased.splice.is_empty() { bytes } else { rebased.splice.apply(&bytes) }
    }

    pub(super) fn check_base(&mut self) {
        if let Some(id) = self.rebased_list.filter(|_| !self.has_rebased_loader) {
            self.warn(id, "loads its chunks from a fixed base. Build it with `--base ./`.");
        }
    }

    fn read_code(&mut self, id: Id, mut code: Code) -> Result<Body, Error> {
        if !code.is_unicode() {
            self.warn(id, "is not UTF-8, so its text may show wrongly. Save it as UTF-8.");
        }
        let mut found = code.scan(&self.site[id].name);
        let relative = self.relative_addresses(id, &found);
        if !relative.is_empty() {
            code = Code::new(code.into_bytes(relative));
            found = code.scan(&self.site[id].name);
        }
        self.follow(id, found)?;
        Ok(Body::Code(code))
    }

    fn read_html(&mut self, id: Id, text: String) -> Result<Body, Error> {
        let (mut text, mut document) = normalised(text);
        let relative = self.relative_addresses(id, &document.found);
        if !relative.is_empty() {
            text = relative.apply_to_text(&text);
            document = scan::html(&text);
        }
        let Document { found, tags, outline } = document;
        if outline.has_base {
            self.warn(id, "has a <base> tag. Its files were looked for as if it had none.");
        }
        let import_map = ImportMap::of(&text, &outline);
        if import_map.is_none() || outline.import_maps.len() > 1 {
            self.warn(id, "needs one import map, in valid JSON, for the files in it to be found.");
        }
        self.has_import_map |= !outline.import_maps.is_empty();
        for (specifier, address) in import_map.iter().flat_map(ImportMap::local_entries) {
            if specifier.ends_with('/') {
                self.prefixes.push((id, specifier, address));
            } else {
                match self.locate(id, &address, Role::Import) {
                    Ok(target) => self.site[id].own_imports.push((address.path, target)),
                    Err(miss) => self.report(id, &address, miss)?,
                }
            }
        }
        self.follow(id, found)?;
        self.read_documents(id, &text, &tags)?;
        Ok(Body::Html(Box::new(HtmlPage { text, outline, tags, import_map })))
    }

    /// Looks into a page's manifest, and each SVG that it opens as a document. As a picture, an
    /// SVG loads nothing, so what it names must not be published.
    fn read_documents(&mut self, page: Id, text: &str, tags: &[Tag]) -> Result<(), Error> {
        for index in 0..self.site[page].edges.len() {
            let edge = &self.site[page].edges[index];
            let (Some(tag), id) = (edge.reference.tag.map(|tag| &tags[tag]), edge.target) else {
                continue;
            };
            let is_document = match names::extension(&self.site[id].name).as_str() {
                "svg" => matches!(tag.name.as_str(), "object" | "embed" | "iframe"),
                "json" | "webmanifest" => tag.keyword(text, "rel") == "manifest",
                _ => false,
            };
            if is_document && let Body::Bytes(bytes) = &mut self.site[id].body {
                let code = Code::new(std::mem::take(bytes));
                self.site[id].body = self.read_code(id, code)?;
            }
        }
        Ok(())
    }

    fn read_markdown(&mut self, id: Id, text: &str) -> Result<Body, Error> {
        let mut links = Links { walk: self, page: id, relative: BTreeMap::new(), failure: None };
        let mut rendered = markdown::render(text, &mut links);
        let Links { relative, failure, .. } = links;
        if let Some(error) = failure {
            return Err(error);
        }
        if !relative.is_empty() {
            let (text, is_partial) = on_disk::in_markdown(text, &relative);
            let origin = self.site[id].origin.as_ref().and_then(|path| self.by_origin.get(path));
            if let Some(source) = origin.copied().or((id == FRONT).then_some(self.own_source)) {
                self.site[source].body = Body::Bytes(text.into_bytes());
            }
            if is_partial {
                self.warn(
                    id,
                    "has an absolute path, which its published source shows. Use a relative one.",
                );
            }
        }
        let file = if id == FRONT { String::new() } else { format!("{}, ", self.site[id].label()) };
        for warning in std::mem::take(&mut rendered.warnings) {
            self.site.warnings.add(format!("{file}{warning}"));
        }
        Ok(Body::Markdown(Box::new(rendered)))
    }

    pub(super) fn warn(&mut self, id: Id, predicate: &str) {
        let warning = format!("{} {predicate}", self.site[id].label());
        self.site.warnings.add(warning);
    }
}

/// The source with no marked tags and no charset but UTF-8, and what it holds.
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

/// Answers the Markdown renderer.
struct Links<'w, 'a> {
    walk: &'w mut Walk<'a>,
    page: Id,
    /// Absolute paths as they are written, and the relative addresses that stand for them.
    relative: BTreeMap<String, String>,
    failure: Option<Error>,
}

impl Resolver for Links<'_, '_> {
    fn resolve(&mut self, written: &str, usage: Use) -> Option<String> {
        let mut address = Address::parse(written).filter(|_| self.failure.is_none())?;
        let relative = self.walk.made_relative(self.page, &address);
        if let Some(relative) = &relative {
            address = Address::parse(relative)?;
            self.relative.insert(written.to_owned(), relative.clone());
        }
        let role = match usage {
            Use::Embed => Role::Embed,
            Use::Link => Role::Link,
            Use::Download => Role::Download,
        };
        match self.walk.locate(self.page, &address, role) {
            Ok(target) => {
                let site = &mut self.walk.site;
                site[self.page].uses.push(target);
                address
                    .rewritten(&site[self.page].name, &site[target].name, Version::Keep)
                    .or(relative)
            }
            Err(miss) => {
                self.failure = self.walk.report(self.page, &address, miss).err();
                relative
            }
        }
    }

    fn draw(&mut self, source: &str, id: &str) -> Result<String, String> {
        self.walk.context.draw(source, id)
    }
}
