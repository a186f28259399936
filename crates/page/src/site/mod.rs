//! The files of a page and the references between them, gathered from the workspace.

mod fetches;
mod folder;
mod locate;
mod named;
mod on_disk;
mod previous;
mod read;
mod spot;
mod start;
mod tenure;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};

pub use start::gather;
use tenure::Tenure;

use crate::Kind;
use crate::import_map::ImportMap;
use crate::markdown::Rendered;
use crate::media::{self, media_type};
use crate::names::{self, HTML_SOURCES, MARKDOWN_SOURCE};
use crate::scan::{Code, Outline, Reference, Role, Tag};
use crate::warnings::Warnings;

/// The most files that one page takes from the workspace.
pub const MAX_FILES: usize = 5_000;

/// A position in [`Site::nodes`].
pub type Id = usize;
pub const FRONT: Id = 0;

#[derive(Default)]
pub struct Site {
    pub nodes: Vec<Node>,
    by_name: BTreeMap<String, Id>,
    by_folded_name: BTreeMap<String, Id>,
    /// Paths in the front page whose files only the workspace's layout reveals, such as the
    /// page's own file name, and the names of those files.
    pub aliases: BTreeMap<String, String>,
    /// The import map that is published now, which stands in for reading the kept scripts.
    pub published_imports: Option<Vec<(String, Id)>>,
    /// Files that were published, and are to go unless they are published anew.
    pub dropped: Vec<String>,
    pub files_note: String,
    pub warnings: Warnings,
}

/// One published file.
#[derive(Default)]
pub struct Node {
    pub name: String,
    place: String,
    pub origin: Option<String>,
    /// The blob id of a file that is published already and was not found anew.
    pub kept: Option<String>,
    /// Named in the call.
    is_named: bool,
    tenure: Tenure,
    pub body: Body,
    /// For a page that is rendered from Markdown, the file that holds the Markdown.
    source: Option<Id>,
    pub edges: Vec<Edge>,
    /// What it refers to by addresses that are not rewritten through `edges`.
    uses: Vec<Id>,
    /// Imports that a prefix in an import map resolves.
    pub mapped_imports: Vec<(String, Id)>,
    /// The paths in a page's own import map.
    pub own_imports: Vec<(String, Id)>,
    pub has_computed_import: bool,
}

#[derive(Default)]
pub enum Body {
    /// Kept, and not read.
    #[default]
    Absent,
    /// Not yet looked into, or with nothing to look for.
    Bytes(Vec<u8>),
    /// The source of a page that is yet to be read.
    Text(Kind, String),
    Code(Code),
    Html(Box<HtmlPage>),
    Markdown(Box<Rendered>),
}

pub struct HtmlPage {
    /// The author's source: decoded, truly declared, with no marked tags.
    pub text: String,
    pub outline: Outline,
    pub tags: Vec<Tag>,
    /// `None` if the page's own cannot be added to.
    pub import_map: Option<ImportMap>,
}

pub struct Edge {
    pub reference: Reference,
    /// The file that a relative address starts from.
    pub base: Id,
    pub target: Id,
}

impl Node {
    pub fn is_script(&self) -> bool {
        media_type(&self.name) == media::JAVASCRIPT
    }

    pub fn is_stylesheet(&self) -> bool {
        media_type(&self.name) == media::CSS
    }

    pub fn is_page(&self) -> bool {
        media_type(&self.name) == media::HTML
    }

    /// The scripts and modules that it loads.
    pub fn imports(&self) -> impl Iterator<Item = Id> {
        let loads = |edge: &&Edge| {
            matches!(edge.reference.role, Role::Script | Role::Module | Role::Import)
        };
        let mapped = self.mapped_imports.iter().chain(&self.own_imports).map(|&(_, id)| id);
        self.edges.iter().filter(loads).map(|edge| edge.target).chain(mapped)
    }

    /// Every file that it refers to.
    fn targets(&self) -> impl Iterator<Item = Id> {
        let mapped = self.mapped_imports.iter().chain(&self.own_imports).map(|&(_, id)| id);
        self.edges.iter().map(|edge| edge.target).chain(mapped).chain(self.uses.iter().copied())
    }

    /// What warnings call it.
    pub fn label(&self) -> &str {
        match &self.origin {
            Some(path) => path,
            None if self.name == names::INDEX => "The page",
            None => &self.name,
        }
    }
}

impl Site {
    /// The front page's kind, title and description.
    pub fn summary(&self) -> (Kind, Option<String>, Option<String>) {
        match &self[FRONT].body {
            Body::Markdown(page) => (Kind::Markdown, page.title.clone(), page.description.clone()),
            Body::Html(page) => (Kind::Html, page.outline.title(), page.outline.description()),
            _ => unreachable!("the walk starts by reading the front page"),
        }
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.nodes.len()
    }

    pub fn find(&self, name: &str) -> Option<Id> {
        self.by_name.get(name).copied()
    }

    /// The front page, all that references and links lead to from it, and the sources of those pages.
    pub fn referred_to(&self) -> BTreeSet<Id> {
        let (mut reached, mut stack) = (BTreeSet::from([FRONT]), vec![FRONT]);
        while let Some(id) = stack.pop() {
            let next = self[id].targets().chain(self[id].source);
            stack.extend(next.filter(|&id| reached.insert(id)));
        }
        reached
    }

    /// The name for the author's source of an HTML front page.
    pub fn html_source_name(&self) -> &'static str {
        let [usual, spare] = HTML_SOURCES;
        if self.find(usual).is_some() { spare } else { usual }
    }

    fn find_in_any_case(&self, name: &str) -> Option<Id> {
        self.by_folded_name.get(&names::folded(name)).copied()
    }

    /// Adds a file, in place of any that has its name.
    fn put(&mut self, node: Node) -> Id {
        if let Some(id) = self.find(&node.name) {
            self[id] = node;
            return id;
        }
        let id = self.nodes.len();
        self.by_name.insert(node.name.clone(), id);
        self.by_folded_name.entry(names::folded(&node.name)).or_insert(id);
        self.nodes.push(node);
        id
    }

    fn add_alias(&mut self, path: &str, id: Id) {
        self.aliases.insert(path.to_owned(), self[id].name.clone());
    }

    /// Where a link to `id` leads: for a Markdown file, to the page rendered from it.
    fn page_of(&self, id: Id) -> Id {
        let name = &self[id].name;
        if name == MARKDOWN_SOURCE {
            return FRONT;
        }
        if Kind::of_path(name) != Some(Kind::Markdown) {
            return id;
        }
        let mut pages =
            names::page_names(name).into_iter().filter(|name| !names::is_reserved(name));
        pages.find_map(|name| self.find(&name)).unwrap_or(id)
    }
}

impl Index<Id> for Site {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<Id> for Site {
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id]
    }
}
