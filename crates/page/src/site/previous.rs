//! What an update needs from the files that are published already. Each read may be a round trip.

use std::rc::Rc;

use super::walk::Walk;
use super::{Body, FRONT, Id};
use crate::import_map::ImportMap;
use crate::marked::{ALIASES_NOTE, read_note};
use crate::names::INDEX;
use crate::{Error, Unavailable, scan};

/// The most kept pages that are read to give them a replaced file's new version.
const MAX_REOPENED_PAGES: usize = 20;

impl Walk<'_> {
    fn read_kept(&mut self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        match self.context.read_kept(name) {
            Err(Unavailable::Fatal(error)) => Err(error),
            result => Ok(result.ok()),
        }
    }

    pub(super) fn previous_index(&mut self) -> Result<Option<Rc<str>>, Error> {
        if self.previous.is_none() {
            let bytes = self.read_kept(INDEX)?;
            self.previous = Some(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into()));
        }
        Ok(self.previous.clone().flatten())
    }

    /// The file that `path` in the stored source led to when the workspace was at hand.
    pub(super) fn recall_alias(&mut self, path: &str) -> Result<Option<Id>, Error> {
        if self.published_aliases.is_none() {
            let index = self.previous_index()?.unwrap_or_default();
            let note = read_note(&index, ALIASES_NOTE).unwrap_or_default();
            self.published_aliases = Some(serde_json::from_str(&note).unwrap_or_default());
        }
        let name = self.published_aliases.as_ref().and_then(|aliases| aliases.get(path));
        Ok(name.and_then(|name| self.site.find(name)))
    }

    /// Reads a kept file, whose references may need new versions.
    pub(super) fn reopen(&mut self, id: Id) -> Result<(), Error> {
        if self.site[id].kept.is_some()
            && self.reopened.insert(id)
            && let Some(bytes) = self.read_kept(&self.site[id].name.clone())?
        {
            self.site[id].body = Body::Bytes(bytes);
            self.queue.push_back(id);
        }
        Ok(())
    }

    pub(super) fn reopen_kept_pages(&mut self) -> Result<(), Error> {
        if !self.replaces_stylesheet && !self.replaces_script {
            return Ok(());
        }
        let is_kept_page = |&id: &Id| self.site[id].kept.is_some() && self.site[id].is_page();
        let pages: Vec<Id> = self.site.ids().filter(is_kept_page).collect();
        if pages.len() > MAX_REOPENED_PAGES {
            self.site.warnings.add(
                "Only the front page has the new version of the replaced file, so the other pages \
                 may show a cached copy for a while. To avoid that, publish the folder again.",
            );
            return Ok(());
        }
        pages.into_iter().try_for_each(|id| self.reopen(id))
    }

    /// What kept scripts import is in the published import map, which spares reading them.
    pub(super) fn recall_imports(&mut self) -> Result<(), Error> {
        let scripts = || self.site.nodes.iter().filter(|node| node.is_script());
        let is_html = matches!(self.site[FRONT].body, Body::Html(_));
        let loads_kept_script = self.site.nodes.iter().any(|node| {
            node.imports().any(|id| self.site[id].is_script() && self.site[id].kept.is_some())
        });
        if !is_html || !loads_kept_script || scripts().nth(1).is_none() {
            return Ok(());
        }
        let Some(index) = self.previous_index()? else { return Ok(()) };
        let map = ImportMap::of(&index, &scan::html(&index).outline).unwrap_or_default();
        let entries = map.local_entries().into_iter().filter_map(|(specifier, address)| {
            Some((specifier, self.site.find(&address.reaches(INDEX)?)?))
        });
        self.site.published_imports = Some(entries.collect());
        Ok(())
    }
}
