//! Looks into one file, according to what it is.

use encoding_rs::{Encoding, UTF_8};

use super::walk::Walk;
use super::{Body, FRONT, HtmlPage, Id};
use crate::address::{Address, Version};
use crate::import_map::ImportMap;
use crate::markdown::{self, Resolver, Use};
use crate::scan::{self, Code, Document, Role, vite};
use crate::splice::Splice;
use crate::text::decode_as;
use crate::{Error, Kind, marked};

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

    fn read_code(&mut self, id: Id, code: Code) -> Result<Body, Error> {
        if !code.is_unicode() {
            self.warn(id, "is not UTF-8, so its text may show wrongly. Save it as UTF-8.");
        }
        let found = code.scan(&self.site[id].name);
        self.follow(id, found)?;
        Ok(Body::Code(code))
    }

    fn read_html(&mut self, id: Id, text: String) -> Result<Body, Error> {
        let (text, Document { found, tags, outline }) = normalised(text);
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
        Ok(Body::Html(Box::new(HtmlPage { text, outline, tags, import_map })))
    }

    fn read_markdown(&mut self, id: Id, text: &str) -> Result<Body, Error> {
        let mut links = Links { walk: self, page: id, failure: None };
        let mut rendered = markdown::render(text, &mut links);
        if let Some(error) = links.failure {
            return Err(error);
        }
        let file = if id == FRONT { String::new() } else { format!("{}, ", self.site[id].label()) };
        for warning in std::mem::take(&mut rendered.warnings) {
            self.site.warnings.add(format!("{file}{warning}"));
        }
        Ok(Body::Markdown(Box::new(rendered)))
    }

    fn warn(&mut self, id: Id, predicate: &str) {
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
    failure: Option<Error>,
}

impl Resolver for Links<'_, '_> {
    fn resolve(&mut self, address: &str, usage: Use) -> Option<String> {
        let address = Address::parse(address).filter(|_| self.failure.is_none())?;
        let role = match usage {
            Use::Embed => Role::Embed,
            Use::Link => Role::Link,
            Use::Download => Role::Download,
        };
        match self.walk.locate(self.page, &address, role) {
            Ok(target) => {
                let site = &self.walk.site;
                address.rewritten(&site[self.page].name, &site[target].name, Version::Keep)
            }
            Err(miss) => {
                self.failure = self.walk.report(self.page, &address, miss).err();
                None
            }
        }
    }

    fn draw(&mut self, source: &str, id: &str) -> Result<String, String> {
        self.walk.context.draw(source, id)
    }
}
