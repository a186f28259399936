//! The import map that gives each module of a page its versioned address.
//!
//! With versions in the map rather than in the modules, cycles need no care, a computed `import()`
//! gets the same instance as a static one, and a module ships as it was written.

use std::collections::{BTreeMap, BTreeSet};

use super::Writer;
use crate::address::{Version, dotted, href, is_path_specifier, plain_href};
use crate::import_map::{Change, ImportMap};
use crate::scan::Role;
use crate::site::{FRONT, Id, Site};

/// The most entries that a site's import maps get in all. Each page has a map of its own, so without
/// a limit the site would grow as its pages times its modules.
const MAX_ENTRIES: usize = 20_000;

pub fn importable(site: &Site) -> Vec<Id> {
    let mut is_classic = vec![false; site.nodes.len()];
    for edge in site.nodes.iter().flat_map(|node| &node.edges) {
        is_classic[edge.target] |= edge.reference.role == Role::Script;
    }
    site.ids().filter(|&id| site[id].is_script() && !is_classic[id]).collect()
}

/// The modules that a page may load.
#[derive(Default)]
struct Modules {
    by_path: BTreeSet<Id>,
    by_name: BTreeMap<String, Id>,
    /// Whether it may load any script at all.
    needs_all: bool,
}

impl Writer<'_> {
    /// The page's own map, with working addresses, and whether it has an entry for each module.
    pub(super) fn import_map(&mut self, page: Id, own: &ImportMap) -> (ImportMap, bool) {
        let Modules { mut by_path, mut by_name, needs_all } = self.modules(page);
        let all_fit = self.pages * self.importable.len() <= MAX_ENTRIES;
        if needs_all && all_fit {
            by_path.extend(&self.importable);
        }
        by_path.retain(|&id| self.stamps[id].is_some());
        let fits = self.map_entries + by_path.len() <= MAX_ENTRIES;
        if !fits {
            by_path.clear();
        }
        self.map_entries += by_path.len();
        if !fits || needs_all && !all_fit {
            self.site.warnings.add(
                "The site has too many pages and modules to give every module a version, so a \
                 browser may use cached ones for a while after an update.",
            );
        }

        let from = &self.site[page].name;
        let mut map = own.clone();
        let targets: BTreeMap<&str, Id> =
            self.site[page].own_imports.iter().map(|(path, id)| (path.as_str(), *id)).collect();
        map.update(|_, address| {
            let Some(&id) = targets.get(address.path.as_str()) else { return Change::Keep };
            let stamp = self.stamps[id].as_deref().filter(|_| fits && !address.has_own_query());
            let address = address.rewritten(
                from,
                &self.site[id].name,
                stamp.map_or(Version::Keep, Version::Set),
            );
            address.map_or(Change::Keep, |address| Change::Set(dotted(address)))
        });

        for (specifier, _) in own.local_entries() {
            by_name.remove(&specifier);
        }
        for id in by_path {
            let name = &self.site[id].name;
            by_name.insert(dotted(plain_href(from, name)), id);
            // To a browser, `(` and `%28` are different modules.
            if name.contains(['\'', '(', ')', '&', ',', ':']) {
                by_name.insert(dotted(href(from, name)), id);
            }
        }
        for (specifier, id) in by_name {
            let version = self.stamps[id]
                .as_ref()
                .filter(|_| fits)
                .map_or_else(String::new, |stamp| format!("?v={stamp}"));
            map.add(specifier, dotted(href(from, &self.site[id].name)) + &version);
        }
        (map, fits)
    }

    fn modules(&self, page: Id) -> Modules {
        let site = &self.site;
        let edges = site[page].edges.iter().filter(|edge| edge.reference.role == Role::Module);
        let entries: BTreeSet<Id> = edges.map(|edge| edge.target).collect();
        let mut modules = Modules::default();
        let mut needs_all = false;
        let published = site.published_imports.as_deref().filter(|_| page == FRONT);
        let (mut seen, mut stack) = (BTreeSet::from([page]), vec![page]);
        let mut has_recalled = false;
        while let Some(id) = stack.pop() {
            let node = &site[id];
            let imports = node.edges.iter().filter(|edge| edge.reference.role == Role::Import);
            modules.by_path.extend(imports.map(|edge| edge.target));
            modules.by_name.extend(node.mapped_imports.iter().cloned());
            needs_all |= node.has_computed_import;
            let mut next: Vec<Id> = node.imports().collect();
            // A kept script has not been read. A kept page has its map already.
            if node.is_kept()
                && !site[page].is_kept()
                && !std::mem::replace(&mut has_recalled, true)
            {
                needs_all |=
                    published.is_none_or(|imports| imports.is_empty() && !entries.is_empty());
                for (specifier, id) in published.unwrap_or_default() {
                    if is_path_specifier(specifier) {
                        modules.by_path.insert(*id);
                    } else {
                        modules.by_name.insert(specifier.clone(), *id);
                    }
                    next.push(*id);
                }
            }
            stack.extend(next.into_iter().filter(|&id| seen.insert(id)));
        }
        // A lone script has nothing that could import it under another address.
        if self.has_several_scripts {
            modules.by_path.extend(entries);
            modules.needs_all = needs_all;
        }
        modules
    }
}
