//! The HTML files of a bundle.

use html_escape::encode_text;

use super::Writer;
use crate::address::href;
use crate::markdown::Rendered;
use crate::marked::{self, ALIASES_NOTE, Additions, FILES_NOTE, SOURCE_NOTE};
use crate::names::{self, INDEX};
use crate::record::stored;
use crate::scan::Role;
use crate::site::{FRONT, HtmlPage, Id};
use crate::splice::Splice;
use crate::{Head, import_map};

impl Writer<'_> {
    /// The page and, for a front page whose references were rewritten, the author's source.
    pub(super) fn html_page(&mut self, id: Id, page: &HtmlPage) -> (Vec<u8>, Option<Vec<u8>>) {
        let rewrites = self.rewrites(id, page);
        let has_source = id == FRONT && !rewrites.is_empty();
        let mut tags = self.tags(id);
        if has_source {
            tags += &marked::note(SOURCE_NOTE, self.site.html_source_name());
        }
        // Scripts and stylesheets are read in the page's encoding.
        let loads_code = self.site[id]
            .edges
            .iter()
            .any(|edge| matches!(edge.reference.role, Role::Script | Role::Stylesheet));
        let additions = Additions {
            tags: &tags,
            title: if id == FRONT { self.head.title } else { self.file_title(id) },
            wraps_fragment: id == FRONT,
            needs_charset: loads_code || !page.text.is_ascii(),
        };
        let mut splice = additions.splice(&page.text, &page.outline);
        splice.append(rewrites);
        let source = has_source.then(|| {
            let additions = Additions { tags: &self.marked_tags, ..additions };
            additions.splice(&page.text, &page.outline).apply(page.text.as_bytes())
        });
        (splice.apply(page.text.as_bytes()), source)
    }

    fn rewrites(&mut self, id: Id, page: &HtmlPage) -> Splice {
        let policies = page.outline.policies.iter().map(String::as_str);
        let is_allowed = policies.chain([self.head.csp]).all(import_map::is_allowed_by);
        let own = page.import_map.as_ref();
        let (map, is_whole) = own.map(|own| self.import_map(id, own)).unzip();
        let map = map.filter(|map| Some(map) != own);
        let is_blocked = map.is_some() && !is_allowed;
        if is_blocked {
            let file = self.site[id].label();
            let warning = format!(
                "The content security policy of {file} forbids an inline import map, so its modules \
                 have no versions, and a browser may use cached ones for a while after an update."
            );
            self.site.warnings.add(warning);
        }
        let mut splice = self.addresses(id, is_whole == Some(true) && !is_blocked);
        if let Some(map) = map.filter(|_| is_allowed) {
            map.write(&page.outline, &mut splice);
        }
        // The hash is of the file as saved, whose own references may have been rewritten.
        let tags = self.site[id].edges.iter().filter_map(|edge| edge.reference.tag);
        for integrity in tags.filter_map(|tag| page.tags[tag].attribute("integrity")) {
            splice.replace(integrity.span.clone(), "");
        }
        splice
    }

    pub(super) fn markdown_page(&self, id: Id, page: Rendered) -> Vec<u8> {
        if id == FRONT {
            return page.into_document(self.head, &self.tags(id)).into_bytes();
        }
        let name = &self.site[id].name;
        let (title, description) = (page.title.clone(), page.description.clone());
        let url = self.head.url.map(|url| url.to_owned() + &href(INDEX, name));
        let head = Head {
            title: title.as_deref().unwrap_or_else(|| self.file_title(id)),
            description: description.as_deref(),
            url: url.as_deref(),
            ..*self.head
        };
        let mut document = page.into_document(&head, &self.marked_tags);
        let main = document.find("<main").and_then(|at| Some(at + document[at..].find('>')? + 1));
        let home = encode_text(self.home.as_deref().unwrap_or(self.head.title));
        let link = format!("<a href=\"{}\">← {home}</a>", href(name, INDEX));
        let way_back = format!("\n<nav aria-label=\"Site\"><p><small>{link}</small></p></nav>");
        document.insert_str(main.expect("a Markdown page has a main element"), &way_back);
        document.into_bytes()
    }

    fn tags(&self, id: Id) -> String {
        let mut tags = self.marked_tags.clone();
        if id != FRONT {
            return tags;
        }
        if !self.site.aliases.is_empty() {
            tags += &marked::note(ALIASES_NOTE, &serde_json::json!(self.site.aliases).to_string());
        }
        let records = stored::write(&self.site.records);
        if !records.is_empty() {
            tags += &marked::note(FILES_NOTE, &records);
        }
        tags
    }

    fn file_title(&self, id: Id) -> &str {
        let path = names::without_extension(&self.site[id].name);
        names::file_name(path.strip_suffix("/index").unwrap_or(path))
    }
}
