//! The walk: each file is scanned once, and the files that it refers to are scanned in turn.

mod fetches;
mod markdown;
mod read;

use std::collections::BTreeSet;

use super::locate::{Locator, Miss, Mode};
use super::previous::read_kept;
use super::{Body, Edge, Id, Node};
use crate::Error;
use crate::address::Address;
use crate::scan::{Found, Reference, Role};

/// The most kept pages that are downloaded to give them a replaced file's new version.
const MAX_REOPENED_PAGES: usize = 20;

struct Walk<'w, 'a> {
    locator: &'w mut Locator<'a>,
    /// Whether the call names a stylesheet, whose version the kept ones that import it must get.
    replaces_stylesheet: bool,
    reopened: BTreeSet<Id>,
    scripts: Scripts,
    deferred: Deferred,
}

/// What the files so far have shown of how the site loads its scripts.
#[derive(Default)]
struct Scripts {
    has_import_map: bool,
    /// From import maps: the page, a prefix of specifiers and the folder that it stands for.
    prefixes: Vec<(Id, String, Address)>,
    /// A script of a Vite build whose chunks load only if the build's loader is rebased too.
    rebased_list: Option<Id>,
    has_rebased_loader: bool,
}

/// Addresses that can be resolved only after the other files, each with the file that holds it.
#[derive(Default)]
struct Deferred {
    /// These start from the page that runs the script.
    fetches: Vec<(Id, Reference)>,
    /// These publish no file themselves, but another reference may yet publish theirs.
    not_taken: Vec<(Id, Reference)>,
    mentions: Vec<(Id, Address)>,
}

/// Resolves every reference in the locator's site, which grows by the files that they publish.
pub fn run(locator: &mut Locator) -> Result<(), Error> {
    let named = || locator.site.nodes.iter().filter(|node| node.is_named());
    let replaces_script = named().any(Node::is_script);
    let mut walk = Walk {
        replaces_stylesheet: named().any(Node::is_stylesheet),
        locator,
        reopened: BTreeSet::new(),
        scripts: Scripts::default(),
        deferred: Deferred::default(),
    };
    if walk.replaces_stylesheet || replaces_script {
        walk.reopen_kept_pages()?;
    }
    while let Some(id) = walk.locator.site.unread.pop_front() {
        walk.read(id)?;
        if walk.locator.site.unread.is_empty() {
            fetches::follow(walk.locator, std::mem::take(&mut walk.deferred.fetches))?;
        }
    }

    let Walk { scripts, deferred, .. } = walk;
    for (from, reference) in deferred.not_taken {
        if let Some(target) = locator.resolve(from, &reference.address, reference.role)? {
            locator.site[from].edges.push(Edge { reference, base: from, target });
        }
    }
    if let (Some(id), false) = (scripts.rebased_list, scripts.has_rebased_loader) {
        locator.site.warn(id, "loads its chunks from a fixed base. Build it with `--base ./`.");
    }
    deferred.mentions.iter().try_for_each(|(from, address)| locator.keep_mentioned(*from, address))
}

impl Walk<'_, '_> {
    fn follow(&mut self, from: Id, found: Found) -> Result<(), Error> {
        self.locator.site[from].has_computed_import = found.has_computed_import;
        self.deferred.mentions.extend(found.mentions.into_iter().map(|address| (from, address)));
        for reference in found.references {
            if reference.role == Role::Fetch && self.locator.site[from].is_script() {
                self.deferred.fetches.push((from, reference));
                continue;
            }
            match self.locator.locate(from, &reference.address, reference.role) {
                Ok(target) => {
                    if reference.role == Role::Stylesheet && self.replaces_stylesheet {
                        self.reopen(target)?;
                    }
                    self.locator.site[from].edges.push(Edge { reference, base: from, target });
                }
                Err(Miss::NotTaken { .. }) => self.deferred.not_taken.push((from, reference)),
                Err(miss) => self.locator.report(from, &reference.address, miss)?,
            }
        }
        found.bare_imports.into_iter().try_for_each(|specifier| self.follow_bare(from, specifier))
    }

    /// Follows an import that is no path, such as `three/addons/a.js`, through the import maps.
    fn follow_bare(&mut self, from: Id, specifier: String) -> Result<(), Error> {
        let Self { locator, scripts, .. } = self;
        let matching = scripts.prefixes.iter().filter(|(_, start, _)| specifier.starts_with(start));
        if let Some((page, prefix, folder)) = matching.max_by_key(|(_, prefix, _)| prefix.len()) {
            let mut address = folder.clone();
            address.path.push_str(&specifier[prefix.len()..]);
            match locator.locate(*page, &address, Role::Import) {
                Ok(target) => locator.site[from].mapped_imports.push((specifier, target)),
                Err(miss) => locator.report(from, &address, miss)?,
            }
        } else if !scripts.has_import_map && locator.mode != Mode::Folder {
            // A folder gets no warning, since it may hold scripts that no page runs.
            let cause = "which a browser cannot find without an import map";
            locator.site.warn(from, &format!("imports \"{specifier}\", {cause}."));
        }
        Ok(())
    }

    /// Downloads a kept file to be scanned, since its addresses may need new versions.
    fn reopen(&mut self, id: Id) -> Result<(), Error> {
        let Locator { site, workspace, .. } = self.locator;
        if site[id].is_kept()
            && self.reopened.insert(id)
            && let Some(bytes) = read_kept(&site[id].name, workspace.context)?
        {
            site[id].body = Body::Bytes(bytes);
            site.unread.push_back(id);
        }
        Ok(())
    }

    fn reopen_kept_pages(&mut self) -> Result<(), Error> {
        let site = &mut self.locator.site;
        let pages: Vec<_> =
            site.ids().filter(|&id| site[id].is_kept() && site[id].is_page()).collect();
        if pages.len() > MAX_REOPENED_PAGES {
            site.warnings.add(
                "Only the front page has the new version of the replaced file, so the other pages \
                 may show a cached copy for a while. To avoid that, publish the folder again.",
            );
            return Ok(());
        }
        pages.into_iter().try_for_each(|id| self.reopen(id))
    }
}
