//! Where an address points, among the published files and in the workspace.

use std::collections::BTreeMap;

use super::walk::{Mode, Walk};
use super::{FRONT, Id};
use crate::Child;
use crate::address::Address;
use crate::names::{self, MARKDOWN_SOURCE, ROOT};

pub struct Spot {
    /// The place that a newly found file gets.
    pub place: String,
    /// The names that follow from the address alone, the likeliest first.
    pub names: Vec<String>,
    /// The workspace paths that it may have, the likeliest first.
    pub paths: Vec<String>,
}

/// A folder's entries, by their folded names.
pub struct Listing(BTreeMap<String, Vec<Child>>);

impl Listing {
    fn new(children: Vec<Child>) -> Self {
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for child in children {
            entries.entry(names::folded(names::file_name(&child.path))).or_default().push(child);
        }
        Self(entries)
    }

    fn find(&self, name: &str) -> Option<&Child> {
        let alike = self.0.get(&names::folded(name))?;
        alike.iter().min_by_key(|child| (names::file_name(&child.path) != name, &child.path))
    }
}

impl Walk<'_> {
    pub(super) fn spot(&self, from: Id, address: &Address) -> Spot {
        if address.is_root_absolute() {
            return self.absolute_spot(from, &address.path);
        }
        let referrer = &self.site[from];
        let file = match &referrer.origin {
            Some(origin) => origin,
            None if self.has_workspace_layout() => &referrer.place,
            None => &names::join(&self.root, &referrer.place),
        };
        let path = names::join(names::folder(file), &address.path);
        let place = names::join(names::folder(&referrer.place), &address.path);
        let mut spot = Spot { names: vec![names::name_of(&place)], place, paths: Vec::new() };
        if names::climbs_out(&path) {
            return spot;
        }
        // A path that leaves the page's folder may lead back into it.
        if names::climbs_out(&spot.place) && !referrer.is_named {
            let direct = self.place_in_workspace(&path);
            if direct.len() < spot.place.len() {
                spot.place = direct;
            }
        }
        spot.paths.push(path);
        spot
    }

    pub(super) fn place_in_workspace(&self, path: &str) -> String {
        if path == self.root {
            return String::new();
        }
        names::relative(&names::join(&self.root, names::INDEX), path)
    }

    /// The root is the published folder; for a Markdown file it is the workspace, as on GitHub;
    /// and for an HTML file it is the nearest folder that has the file.
    fn absolute_spot(&self, from: Id, path: &str) -> Spot {
        let rest = names::join("", path).trim_start_matches("../").to_owned();
        let mut roots = vec![self.root.as_str()];
        while let Some(last) = roots.last().filter(|last| !last.is_empty()) {
            roots.push(names::folder(last));
        }
        let mut paths: Vec<String> = roots.iter().map(|root| names::join(root, &rest)).collect();
        let mut places = vec![rest.clone()];
        if self.mode == Mode::Folder {
            paths.retain(|path| *path == self.root || names::below(&self.root, path).is_some());
        } else if from == FRONT && self.site[self.own_source].name == MARKDOWN_SOURCE {
            paths.reverse();
            places.insert(0, names::join(ROOT, &rest));
        }
        let names = places.iter().map(|place| names::name_of(place)).collect();
        Spot { place: places.swap_remove(0), names, paths }
    }

    /// The entry at `path` as the workspace spells it, if there is one in any letter case.
    pub(super) fn entry_in_any_case(&mut self, path: &str) -> Option<Child> {
        let mut entry = Child { path: String::new(), is_folder: true };
        for part in path.split('/').filter(|part| !part.is_empty()) {
            if !entry.is_folder {
                return None;
            }
            let listing = self.listings.entry(entry.path).or_insert_with_key(|folder| {
                Listing::new(self.context.children(folder).unwrap_or_default())
            });
            entry = listing.find(part)?.clone();
        }
        Some(entry)
    }
}

/// `place`, with the spelling that its last parts have in `path`.
pub fn respelled(place: &str, path: &str) -> String {
    let mut real_parts = path.rsplit('/');
    let mut parts: Vec<&str> = place
        .rsplit('/')
        .map(|part| {
            real_parts
                .next()
                .filter(|real| names::folded(real) == names::folded(part))
                .unwrap_or(part)
        })
        .collect();
    parts.reverse();
    parts.join("/")
}
