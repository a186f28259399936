//! Where an address points, among the published files and in the workspace.

use super::walk::{Mode, Walk};
use super::{FRONT, Id};
use crate::Child;
use crate::address::Address;
use crate::names::{self, MARKDOWN_SOURCE, ROOT};

pub struct Spot {
    /// The place that a newly found file gets.
    pub place: String,
    /// The names that it may have been published under, the likeliest first.
    pub names: Vec<String>,
    /// The workspace paths that it may have, the likeliest first.
    pub paths: Vec<String>,
}

impl Walk<'_> {
    pub(super) fn spot(&self, from: Id, address: &Address) -> Spot {
        if address.is_root_absolute() {
            return self.absolute_spot(from, &address.path);
        }
        let referrer = &self.site[from];
        let folder = names::folder(referrer.origin.as_ref().unwrap_or(&referrer.place));
        let path = names::join(folder, &address.path);
        let mut place = names::join(names::folder(&referrer.place), &address.path);
        // A path that leaves the page's folder may lead back into it. The front page's own
        // addresses must give the same names where the folder is not known.
        if from != FRONT
            && !referrer.is_named
            && !names::climbs_out(&path)
            && names::climbs_out(&place)
        {
            place = names::relative(&names::join(&self.root, names::INDEX), &path);
        }
        let paths = if names::climbs_out(&path) { Vec::new() } else { vec![path] };
        Spot { names: vec![names::name_of(&place)], place, paths }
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
            let children = self
                .listings
                .entry(entry.path)
                .or_insert_with_key(|folder| self.context.children(folder).unwrap_or_default());
            let lowercase = part.to_lowercase();
            let exact = children.iter().find(|child| names::file_name(&child.path) == part);
            let alike = children
                .iter()
                .filter(|child| names::file_name(&child.path).to_lowercase() == lowercase);
            entry = exact.or_else(|| alike.min_by_key(|child| &child.path))?.clone();
        }
        Some(entry)
    }
}

/// `place`, with the letter case that its last parts have in `path`.
pub fn respelled(place: &str, path: &str) -> String {
    let mut real_parts = path.rsplit('/');
    let mut parts: Vec<&str> = place
        .rsplit('/')
        .map(|part| {
            real_parts
                .next()
                .filter(|real| real.to_lowercase() == part.to_lowercase())
                .unwrap_or(part)
        })
        .collect();
    parts.reverse();
    parts.join("/")
}
