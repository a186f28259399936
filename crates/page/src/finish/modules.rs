//! The import map that gives each module of a page its versioned address.
//!
//! With versions in the map rather than in the modules, cycles need no care, a computed `import()`
//! gets the same instance as a static one, and a module ships as it was written.

use std::collections::{BTreeMap, BTreeSet};

use super::Writer;
use crate::address::{Version, dotted, href, is_path_specifier, plain_href};
use crate::import_map::{Change, ImportMap};
use crate::scan::Role;
use crate::site::{FRONT, Id};

/// The modules that a page may load.
#[derive(Default)]
struct Modules {
    by_path: BTreeSet<Id>,
    by_name: BTreeMap<String, Id>,
}

impl Writer<'_> {
    /// The page's own map, with working addresses and an entry for each module.
    pub(super) fn import_map(&self, page: Id, own: &ImportMap) -> ImportMap {
        let from = &self.site[page].name;
        let mut map = own.clone();
        let targets: BTreeMap<&str, Id> =
            self.site[page].own_imports.iter().map(|(path, id)| (path.as_str(), *id)).collect();
        map.update(|_, address| {
            let Some(&id) = targets.get(address.path.as_str()) else { return Change::Keep };
            let stamp = self.stamps[id].as_deref().filter(|_| !address.has_own_query());
            let address = address.rewritten(
                from,
                &self.site[id].name,
                stamp.map_or(Version::Keep, Version::Set),
            );
            address.map_or(Change::Keep, |address| Change::Set(dotted(address)))
        });

        let Modules { by_path, mut by_name } = self.modules(page);
        for (specifier, _) in own.local_entries() {
            by_name.remove(&specifier);
        }
        for id in by_path.into_iter().filter(|&id| self.stamps[id].is_some()) {
            let name = &self.site[id].name;
            by_name.insert(dotted(plain_href(from, name)), id);
            // To a browser, `(` and `%28` are different modules.
            if name.contains(['\'', '(', ')', '&', ',', ':']) {
                by_name.insert(dotted(href(from, name)), id);
            }
        }
        for (specifier, id) in by_name {
            let version =
                self.stamps[id].as_ref().map_or_else(String::new, |stamp| format!("?v={stamp}"));
            map.add(specifier, dotted(href(from, &self.site[id].name)) + &version);
        }
        map
    }

    fn modules(&self, page: Id) -> Modules {
        let site = &self.site;
        let loaded_as = |role| {
            let edges = site[page].edges.iter().filter(move |edge| edge.reference.role == role);
            edges.map(|edge| edge.target).collect::<BTreeSet<Id>>()
        };
        let (entries, classic) = (loaded_as(Role::Module), loaded_as(Role::Script));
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
            if node.kept.is_some()
                && site[page].kept.is_none()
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
        if self.scripts.len() > 1 {
            modules.by_path.extend(entries);
            if needs_all {
                modules.by_path.extend(self.scripts.iter().filter(|id| !classic.contains(id)));
            }
        }
        modules
    }
}
