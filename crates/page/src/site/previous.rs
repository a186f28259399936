//! What an update learns from the page that is published now. Each read may be a round trip.

use std::collections::BTreeMap;

use super::{Body, FRONT, Id, Node, Site};
use crate::import_map::ImportMap;
use crate::marked::{ALIASES_NOTE, FILES_NOTE, read_note};
use crate::names::INDEX;
use crate::record::{Records, stored};
use crate::{Context, Error, Unavailable, scan};

/// The published front page, which is read at most once, and only when it is needed.
#[derive(Default)]
pub struct Previous {
    is_read: bool,
    html: Option<String>,
    aliases: BTreeMap<String, String>,
}

impl Previous {
    pub fn is_read(&self) -> bool {
        self.is_read
    }

    fn read(&mut self, context: &mut dyn Context) -> Result<(), Error> {
        if !std::mem::replace(&mut self.is_read, true)
            && let Some(bytes) = read_kept(INDEX, context)?
        {
            let html = self.html.insert(String::from_utf8_lossy(&bytes).into_owned());
            let note = read_note(html, ALIASES_NOTE).unwrap_or_default();
            self.aliases = serde_json::from_str(&note).unwrap_or_default();
        }
        Ok(())
    }

    /// The records of the site's kept files.
    pub fn records(&mut self, site: &Site, context: &mut dyn Context) -> Result<Records, Error> {
        if !site.kept_blobs.is_empty() {
            self.read(context)?;
        }
        let note = self.html.as_deref().and_then(|html| read_note(html, FILES_NOTE));
        Ok(stored::read(&note.unwrap_or_default(), site.kept_blobs.keys()))
    }

    /// The name that `path` in the stored source led to when the workspace was at hand.
    pub fn alias(&mut self, path: &str, context: &mut dyn Context) -> Result<Option<&str>, Error> {
        self.read(context)?;
        Ok(self.aliases.get(path).map(String::as_str))
    }

    /// The published import map says what kept scripts import, so they need not be downloaded.
    pub fn imports(
        &mut self,
        site: &Site,
        context: &mut dyn Context,
    ) -> Result<Option<Vec<(String, Id)>>, Error> {
        let mut scripts = site.nodes.iter().filter(|node| node.is_script());
        let is_html = matches!(site[FRONT].body, Body::Html(_));
        let mut imported = site.nodes.iter().flat_map(Node::imports).map(|id| &site[id]);
        let loads_kept_script = imported.any(|node| node.is_script() && node.is_kept());
        if !is_html || !loads_kept_script || scripts.nth(1).is_none() {
            return Ok(None);
        }
        self.read(context)?;
        let Some(html) = &self.html else { return Ok(None) };
        let map = ImportMap::of(html, &scan::html(html).outline).unwrap_or_default();
        let entries = map.local_entries().into_iter().filter_map(|(specifier, address)| {
            Some((specifier, site.find(&address.reaches(INDEX)?)?))
        });
        Ok(Some(entries.collect()))
    }
}

/// A kept file that cannot be had is no error, since an update can do without it.
pub fn read_kept(name: &str, context: &mut dyn Context) -> Result<Option<Vec<u8>>, Error> {
    match context.read_kept(name) {
        Err(Unavailable::Fatal(error)) => Err(error),
        result => Ok(result.ok()),
    }
}
