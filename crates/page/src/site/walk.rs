//! The walk: each file is read once, and what it refers to joins the queue.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use super::locate::Miss;
use super::spot::Listing;
use super::tenure::Tenure;
use super::{Body, Edge, FRONT, Id, MAX_FILES, Node, Site};
use crate::address::Address;
use crate::names;
use crate::scan::{Found, Reference, Role};
use crate::{Context, Error};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    File,
    Folder,
    Inline,
    Stored,
}

pub struct Walk<'a> {
    pub(super) site: Site,
    pub(super) context: &'a mut dyn Context,
    pub(super) mode: Mode,
    /// The front page's folder in the workspace.
    pub(super) root: String,
    /// The file that holds the front page's source.
    pub(super) own_source: Id,
    pub(super) by_origin: BTreeMap<String, Id>,
    /// The files that this call or an earlier one named, by the digests of their paths.
    pub(super) named_origins: BTreeMap<String, Id>,
    /// Whether the published page has a folder's files.
    pub(super) was_folder: bool,
    pub(super) replaces_stylesheet: bool,
    pub(super) replaces_script: bool,
    pub(super) reopened: BTreeSet<Id>,
    pub(super) listings: BTreeMap<String, Listing>,
    /// Paths that were asked for in vain.
    pub(super) missing: BTreeSet<String>,
    /// The `index.html` that is being replaced, once it has been asked for.
    pub(super) previous: Option<Option<Rc<str>>>,
    pub(super) published_aliases: Option<BTreeMap<String, String>>,
    /// From import maps: the page, a prefix of specifiers and the folder that it stands for.
    pub(super) prefixes: Vec<(Id, String, Address)>,
    pub(super) has_import_map: bool,
    /// A script of a Vite build whose chunks load only if the build's loader is rebased too.
    pub(super) rebased_list: Option<Id>,
    pub(super) has_rebased_loader: bool,
    pub(super) queue: VecDeque<Id>,
    /// References in scripts that start from the page.
    pub(super) fetches: Vec<(Id, Reference)>,
    pub(super) mentions: Vec<(Id, Address)>,
    /// References that publish nothing, whose files may yet be found by others.
    waiting: Vec<(Id, Reference)>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(context: &'a mut dyn Context) -> Self {
        Self {
            site: Site::default(),
            root: context.text_folder().to_owned(),
            context,
            mode: Mode::File,
            own_source: FRONT,
            by_origin: BTreeMap::new(),
            named_origins: BTreeMap::new(),
            was_folder: false,
            replaces_stylesheet: false,
            replaces_script: false,
            reopened: BTreeSet::new(),
            listings: BTreeMap::new(),
            missing: BTreeSet::new(),
            previous: None,
            published_aliases: None,
            prefixes: Vec::new(),
            has_import_map: false,
            rebased_list: None,
            has_rebased_loader: false,
            queue: VecDeque::new(),
            fetches: Vec::new(),
            mentions: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Whether the page is read from the workspace, so that its addresses are true paths there.
    pub(super) fn has_workspace_layout(&self) -> bool {
        matches!(self.mode, Mode::File | Mode::Folder)
    }

    pub(super) fn add(&mut self, node: Node) -> Id {
        let id = self.site.put(node);
        self.queue.push_back(id);
        id
    }

    pub(super) fn add_found(
        &mut self,
        place: String,
        path: String,
        bytes: Vec<u8>,
    ) -> Result<Id, Error> {
        if self.by_origin.len() >= MAX_FILES {
            return Err(too_many_files());
        }
        let (name, origin) = (names::name_of(&place), Some(path.clone()));
        let tenure = match self.site.find(&name).map(|id| self.site[id].tenure.clone()) {
            Some(Tenure::Named(_)) => Tenure::named(&path),
            earlier => earlier.unwrap_or_default(),
        };
        let body = Body::Bytes(bytes);
        let id = self.add(Node { name, place, origin, tenure, body, ..Node::default() });
        self.by_origin.entry(path).or_insert(id);
        Ok(id)
    }

    pub(super) fn run(mut self) -> Result<Site, Error> {
        while !self.queue.is_empty() {
            while let Some(id) = self.queue.pop_front() {
                self.read(id)?;
            }
            if !self.fetches.is_empty() {
                self.follow_fetches()?;
            }
        }
        for (from, reference) in std::mem::take(&mut self.waiting) {
            match self.locate(from, &reference.address, reference.role) {
                Ok(target) => self.site[from].edges.push(Edge { reference, base: from, target }),
                Err(miss) => self.report(from, &reference.address, miss)?,
            }
        }
        self.check_base();
        self.keep_mentioned()?;
        self.settle_tenures();
        self.recall_imports()?;
        Ok(self.site)
    }

    pub(super) fn follow(&mut self, from: Id, found: Found) -> Result<(), Error> {
        self.site[from].has_computed_import = found.has_computed_import;
        self.mentions.extend(found.mentions.into_iter().map(|address| (from, address)));
        for reference in found.references {
            if reference.role == Role::Fetch && self.site[from].is_script() {
                self.fetches.push((from, reference));
                continue;
            }
            match self.locate(from, &reference.address, reference.role) {
                Ok(target) => {
                    if reference.role == Role::Stylesheet && self.replaces_stylesheet {
                        self.reopen(target)?;
                    }
                    self.site[from].edges.push(Edge { reference, base: from, target });
                }
                Err(Miss::Unasked { .. }) => self.waiting.push((from, reference)),
                Err(miss) => self.report(from, &reference.address, miss)?,
            }
        }
        found.bare_imports.into_iter().try_for_each(|specifier| self.follow_bare(from, specifier))
    }

    fn follow_bare(&mut self, from: Id, specifier: String) -> Result<(), Error> {
        let matching = self.prefixes.iter().filter(|(_, prefix, _)| specifier.starts_with(prefix));
        if let Some((page, prefix, folder)) = matching.max_by_key(|(_, prefix, _)| prefix.len()) {
            let (page, mut address) = (*page, folder.clone());
            address.path.push_str(&specifier[prefix.len()..]);
            match self.locate(page, &address, Role::Import) {
                Ok(target) => self.site[from].mapped_imports.push((specifier, target)),
                Err(miss) => self.report(from, &address, miss)?,
            }
            return Ok(());
        }
        // A folder may hold scripts that no page runs.
        if !self.has_import_map && self.mode != Mode::Folder {
            let file = self.site[from].label();
            let warning = format!(
                "{file} imports \"{specifier}\", which a browser cannot find without an import map."
            );
            self.site.warnings.add(warning);
        }
        Ok(())
    }

    /// Turns a miss into a warning, unless it is fatal.
    pub(super) fn report(&mut self, from: Id, address: &Address, miss: Miss) -> Result<(), Error> {
        let (file, target) = (self.site[from].label(), &address.path);
        let warning = match miss {
            Miss::Fatal(error) => return Err(error),
            Miss::Silent | Miss::Unasked { role: Role::Fetch | Role::Beside, exists: false } => {
                return Ok(());
            }
            Miss::Refused { path, reason } => {
                self.warn_left_out(&path, &reason);
                return Ok(());
            }
            Miss::Missing | Miss::Unasked { exists: false, .. } => {
                format!("{file} refers to {target}, which was not found.")
            }
            Miss::Outside => format!(
                "{file} refers to {target}, which is no path inside the workspace. Put the file there, and use a relative path."
            ),
            Miss::Unasked { role: Role::Link, .. } => format!(
                "{file} links to {target}, which is not published, so the link will not work.{}",
                self.advice(", or publish a folder that holds both")
            ),
            Miss::Unasked { .. } => {
                format!("{file} seems to load {target}, which is not published.{}", self.advice(""))
            }
        };
        self.site.warnings.add(warning);
        Ok(())
    }

    pub(super) fn advice(&self, alternative: &str) -> String {
        let way = self.context.way_to_add_a_file();
        way.map(|way| format!(" To publish it, {way}{alternative}.")).unwrap_or_default()
    }

    pub(super) fn warn_left_out(&mut self, path: &str, reason: &str) {
        self.site.warnings.add(format!("{path} was left out: {}.", reason.trim_end_matches('.')));
    }
}

pub fn too_many_files() -> Error {
    Error::new(
        "too-many-files",
        format!("The page has more than {MAX_FILES} files."),
        "Publish a folder that holds only the built site, or split it into several pages.",
    )
}
