//! The workspace, with a memory of its listings and of the files that it lacks.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Child, Context, Unavailable, names};

pub struct Workspace<'a> {
    pub context: &'a mut dyn Context,
    /// The entries of each folder that was listed, by their folded names.
    listings: BTreeMap<String, BTreeMap<String, Vec<Child>>>,
    missing: BTreeSet<String>,
}

impl<'a> Workspace<'a> {
    pub fn new(context: &'a mut dyn Context) -> Self {
        Self { context, listings: BTreeMap::new(), missing: BTreeSet::new() }
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, Unavailable> {
        let result = self.context.read(path);
        if result == Err(Unavailable::Missing) {
            self.missing.insert(path.to_owned());
        }
        result
    }

    pub fn is_known_to_lack(&self, path: &str) -> bool {
        self.missing.contains(path)
    }

    /// The entry at `path` as the workspace spells it, if there is one in any letter case.
    pub fn entry_in_any_case(&mut self, path: &str) -> Option<Child> {
        let mut entry = Child { path: String::new(), is_folder: true };
        for part in path.split('/').filter(|part| !part.is_empty()) {
            if !entry.is_folder {
                return None;
            }
            let listing = self.listings.entry(entry.path).or_insert_with_key(|folder| {
                let mut listing = BTreeMap::<_, Vec<_>>::new();
                for child in self.context.children(folder).unwrap_or_default() {
                    let name = names::folded(names::file_name(&child.path));
                    listing.entry(name).or_default().push(child);
                }
                listing
            });
            let alike = listing.get(&names::folded(part))?.iter();
            let best =
                alike.min_by_key(|child| (names::file_name(&child.path) != part, &child.path));
            entry = best?.clone();
        }
        Some(entry)
    }
}
