//! Where an address points, among the published files and in the workspace.

use super::{Locator, Mode};
use crate::address::Address;
use crate::names::{self, ROOT};
use crate::site::{FRONT, Id};

/// The files that an address may mean.
pub struct Candidates {
    /// The place that the file gets if it is new to the site. See [`names`] for what a place is.
    pub place: String,
    /// The published names that follow from the address alone, the likeliest first.
    pub names: Vec<String>,
    /// The workspace paths that it may have, the likeliest first.
    pub paths: Vec<String>,
}

impl Locator<'_> {
    pub(super) fn candidates(&self, from: Id, address: &Address) -> Candidates {
        if address.is_root_absolute() {
            return self.absolute_candidates(from, &address.path);
        }
        let referrer = &self.site[from];
        let file = match &referrer.origin {
            Some(origin) => origin,
            None if !self.mode.is_text() => &referrer.place,
            None => &names::join(&self.root, &referrer.place),
        };
        let path = names::join(names::folder(file), &address.path);
        let mut place = names::join(names::folder(&referrer.place), &address.path);
        let names = vec![names::name_of(&place)];
        if names::climbs_out(&path) {
            return Candidates { place, names, paths: Vec::new() };
        }
        // A path that leaves the page's folder may lead back into it.
        if names::climbs_out(&place) && !referrer.is_named() {
            place = std::cmp::min_by_key(place, self.place_in_workspace(&path), String::len);
        }
        Candidates { place, names, paths: vec![path] }
    }

    pub(super) fn place_in_workspace(&self, path: &str) -> String {
        if path == self.root {
            return String::new();
        }
        names::relative(&names::join(&self.root, names::INDEX), path)
    }

    /// In a folder, `/` means that folder. In a Markdown file it means the workspace, as on GitHub.
    /// In an HTML file it means the nearest folder above that has the file.
    fn absolute_candidates(&self, from: Id, path: &str) -> Candidates {
        let rest = names::join("", path).trim_start_matches("../").to_owned();
        let mut roots = vec![self.root.as_str()];
        while let Some(last) = roots.last().filter(|last| !last.is_empty()) {
            roots.push(names::folder(last));
        }
        let mut paths: Vec<String> = roots.iter().map(|root| names::join(root, &rest)).collect();
        let mut places = vec![rest.clone()];
        if self.mode == Mode::Folder {
            paths.retain(|path| *path == self.root || names::below(&self.root, path).is_some());
        } else if from == FRONT && self.site[FRONT].source.is_some() {
            paths.reverse();
            places.insert(0, names::join(ROOT, &rest));
        }
        let names = places.iter().map(|place| names::name_of(place)).collect();
        Candidates { place: places.swap_remove(0), names, paths }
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
