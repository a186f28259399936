//! Takes files into the site: from the published page, from the call and from the workspace.

use super::candidates::{Candidates, respelled};
use super::{Locator, Miss, Mode};
use crate::address::Address;
use crate::record::stored::Digest;
use crate::record::{self, Provenance, Records, Retention};
use crate::site::{Body, Id, MAX_FILES, Node, too_many_files};
use crate::{Error, Unavailable, names};

impl Locator<'_> {
    /// Adds the published files that this publish may use, and returns the records of them all.
    pub fn add_kept(&mut self) -> Result<Records, Error> {
        let old = self.previous.records(&self.site, self.workspace.context)?;
        self.carried_over = record::carried_over(&old, self.mode == Mode::Folder);
        for (name, record) in &self.carried_over {
            let id = self.site.put(Node { provenance: Provenance::Kept, ..Node::new(name) });
            if let Retention::Pinned(path) = &record.retention {
                self.by_pinned_path.insert(path.clone(), id);
            }
        }
        Ok(old)
    }

    pub fn add_named(&mut self, name: &str, origin: Option<String>, bytes: Vec<u8>) -> Id {
        let path = Digest::of(origin.as_deref().unwrap_or_default());
        let (provenance, body) = (Provenance::Named, Body::Bytes(bytes));
        let id = self.site.put(Node { origin, provenance, body, ..Node::new(name) });
        self.by_pinned_path.insert(path, id);
        id
    }

    pub fn add_from_workspace(
        &mut self,
        place: &str,
        path: &str,
        bytes: Vec<u8>,
        provenance: Provenance,
    ) -> Result<Id, Error> {
        if self.by_path.len() >= MAX_FILES {
            return Err(too_many_files());
        }
        let (name, place) = (names::name_of(place), place.to_owned());
        let (origin, body) = (Some(path.to_owned()), Body::Bytes(bytes));
        let id = self.site.put(Node { name, place, origin, provenance, body, ..Node::default() });
        self.by_path.entry(path.to_owned()).or_insert(id);
        Ok(id)
    }

    /// Takes the first candidate that exists, or else one that differs only in letter case.
    pub(super) fn take_any(&mut self, candidates: &Candidates) -> Result<Id, Miss> {
        for path in &candidates.paths {
            match self.take(&candidates.place, path) {
                Err(Miss::Missing) => {}
                result => return result,
            }
        }
        let Some(path) = self.file_in_any_case(candidates) else {
            return Err(if candidates.paths.is_empty() { Miss::Outside } else { Miss::Missing });
        };
        match self.pinned_from(std::slice::from_ref(&path))? {
            Some(id) => Ok(id),
            None => self.take(&respelled(&candidates.place, &path), &path),
        }
    }

    pub(super) fn take(&mut self, place: &str, path: &str) -> Result<Id, Miss> {
        if matches!(names::file_name(place), "" | "..") || self.workspace.is_known_to_lack(path) {
            return Err(Miss::Missing);
        }
        if let Some(id) = self.site.find_fresh(&names::name_of(place)) {
            return Ok(id);
        }
        let bytes = match self.by_path.get(path).map(|&id| &self.site[id].body) {
            Some(Body::Bytes(bytes)) => bytes.clone(),
            _ => self.workspace.read(path).map_err(|why| Miss::of(path, why))?,
        };
        Ok(self.add_from_workspace(place, path, bytes, Provenance::Reached)?)
    }

    /// Reads the workspace file that an address in the file `from` means, without adding it.
    pub fn read_unpublished(&mut self, from: Id, address: &Address) -> Result<Vec<u8>, Miss> {
        let paths = self.candidates(from, address).paths;
        if address.is_on_disk() || paths.is_empty() {
            return Err(Miss::Outside);
        }
        for path in &paths {
            match self.workspace.read(path) {
                Err(Unavailable::Missing) => {}
                result => return result.map_err(|why| Miss::of(path, why)),
            }
        }
        Err(Miss::Missing)
    }

    /// The path of the first candidate that is a file, as the workspace spells it.
    pub(super) fn file_in_any_case(&mut self, candidates: &Candidates) -> Option<String> {
        let paths = candidates.paths.iter();
        let mut entries = paths.filter_map(|path| self.workspace.entry_in_any_case(path));
        entries.find(|entry| !entry.is_folder).map(|entry| entry.path)
    }
}
