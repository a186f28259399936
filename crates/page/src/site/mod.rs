//! The files of a page and the references between them, gathered from the workspace.

mod folder;
mod gather;
mod locate;
mod previous;
mod walk;
mod workspace;

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Index, IndexMut};

pub use gather::gather;

use crate::import_map::ImportMap;
use crate::markdown::Rendered;
use crate::media::{self, media_type};
use crate::names::{self, HTML_SOURCES, MARKDOWN_SOURCE};
use crate::record::{Provenance, Records, ResolvedFile};
use crate::scan::{Code, Outline, Reference, Role, Tag};
use crate::warnings::Warnings;
use crate::{Error, Kind};

/// The most files that one page takes from the workspace.
pub const MAX_FILES: usize = 5_000;

fn too_many_files() -> Error {
    Error::new(
        "too-many-files",
        format!("The page has more than {MAX_FILES} files."),
        "Publish a folder that holds only the built site, or split it into several pages.",
    )
}

/// A position in [`Site::nodes`].
pub type Id = usize;
pub const FRONT: Id = 0;

#[derive(Default)]
pub struct Site {
    pub nodes: Vec<Node>,
    by_name: BTreeMap<String, Id>,
    by_folded_name: BTreeMap<String, Id>,
    /// The files that are yet to be scanned for references.
    unread: VecDeque<Id>,
    /// The git blob id of each file that is published already, by name.
    kept_blobs: BTreeMap<String, String>,
    /// Addresses in the front page that an update could not resolve without the workspace, such as
    /// the page's own file name, and the published names that they lead to.
    pub aliases: BTreeMap<String, String>,
    /// The import map that is published now, which stands in for reading the kept scripts.
    pub published_imports: Option<Vec<(String, Id)>>,
    /// The published files that are to be deleted.
    pub dropped: Vec<String>,
    pub records: Records,
    pub warnings: Warnings,
}

/// One published file.
#[derive(Default)]
pub struct Node {
    pub name: String,
    /// Its path as seen from the front page's folder, which may start with `../`.
    place: String,
    /// The workspace path that it was read from.
    pub origin: Option<String>,
    provenance: Provenance,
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
    /// The file is kept, and has not been downloaded.
    #[default]
    Absent,
    /// The file has not been scanned yet, or is of a type that holds no references.
    Bytes(Vec<u8>),
    /// The source of a page that is yet to be read.
    Text(Kind, String),
    Code(Code),
    Html(Box<HtmlPage>),
    Markdown(Box<Rendered>),
}

pub struct HtmlPage {
    /// The author's source, in UTF-8 and declared as such, without the marked tags.
    pub text: String,
    pub outline: Outline,
    pub tags: Vec<Tag>,
    /// `None` if the page has an import map that cannot be extended.
    pub import_map: Option<ImportMap>,
}

pub struct Edge {
    pub reference: Reference,
    /// The file that a relative address starts from.
    pub base: Id,
    pub target: Id,
}

impl Node {
    fn new(name: &str) -> Self {
        Self { name: name.to_owned(), place: names::place_of(name), ..Self::default() }
    }

    pub fn is_kept(&self) -> bool {
        self.provenance == Provenance::Kept
    }

    fn is_named(&self) -> bool {
        self.provenance == Provenance::Named
    }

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

    /// Finds a file that is not merely kept, and so may not be replaced.
    fn find_fresh(&self, name: &str) -> Option<Id> {
        self.find(name).filter(|&id| !self[id].is_kept())
    }

    pub fn kept_blob(&self, id: Id) -> Option<&str> {
        self[id].is_kept().then(|| self.kept_blobs[&self[id].name].as_str())
    }

    /// The name for the author's source of an HTML front page.
    pub fn html_source_name(&self) -> &'static str {
        let [usual, spare] = HTML_SOURCES;
        if self.find(usual).is_some() { spare } else { usual }
    }

    fn find_in_any_case(&self, name: &str) -> Option<Id> {
        self.by_folded_name.get(&names::folded(name)).copied()
    }

    /// Adds a file, in place of any that has its name, and queues it to be scanned.
    fn put(&mut self, node: Node) -> Id {
        let id = *self.by_name.entry(node.name.clone()).or_insert(self.nodes.len());
        self.by_folded_name.entry(names::folded(&node.name)).or_insert(id);
        if !node.is_kept() {
            self.unread.push_back(id);
        }
        match self.nodes.get_mut(id) {
            Some(earlier) => *earlier = node,
            None => self.nodes.push(node),
        }
        id
    }

    /// Leaves an empty node in the file's position, so that the other ids stay valid.
    fn drop_file(&mut self, name: String) {
        if let Some(id) = self.by_name.remove(&name) {
            self[id] = Node::default();
        }
        self.dropped.push(name);
    }

    fn resolved(&self, node: &Node) -> ResolvedFile {
        let targets = node.edges.iter().map(|edge| edge.target).chain(node.imports());
        let targets = targets.chain(node.uses.iter().copied()).chain(node.source);
        let refers_to = targets.map(|id| self[id].name.clone()).collect();
        ResolvedFile { provenance: node.provenance, origin: node.origin.clone(), refers_to }
    }

    /// Adds a warning whose subject is the file.
    fn warn(&mut self, id: Id, predicate: &str) {
        self.warnings.add(format!("{} {predicate}", self[id].label()));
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
