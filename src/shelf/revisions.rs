//! Earlier contents, each in full. A revision's id is the time at which it was written.

use schemars::JsonSchema;
use serde::Serialize;

use super::{AREA, document, name::Name};
use crate::{
    error::{Error, Result},
    host::store::{Expected, Slot},
    text, wording,
};

#[derive(Serialize, JsonSchema)]
pub struct Revision {
    pub id: String,
    pub written: String,
    pub bytes: usize,
    pub title: Option<String>,
}

/// An artifact's revisions at one moment.
pub struct Revisions<'a> {
    name: &'a Name,
    /// Oldest first.
    ids: Vec<u64>,
}

impl<'a> Revisions<'a> {
    pub fn of(name: &'a Name) -> Result<Self> {
        let entries = folder(name).entries()?;
        let ids = entries.iter().filter_map(|entry| entry.name.strip_suffix(".html")?.parse().ok());
        let mut ids: Vec<_> = ids.collect();
        ids.sort_unstable();
        Ok(Self { name, ids })
    }

    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// Newest first.
    pub fn list(&self) -> Result<Vec<Revision>> {
        let current = super::slot(self.name).read()?.map(|file| file.bytes);
        if current.is_none() && self.ids.is_empty() {
            return Err(super::not_found(self.name));
        }
        let mut revisions = Vec::new();
        for &id in self.ids.iter().rev() {
            let Some(file) = self.slot(id).read()? else { continue };
            // A write that is under way, or was killed, has kept what it has not yet replaced.
            if revisions.is_empty() && Some(&file.bytes) == current.as_ref() {
                continue;
            }
            revisions.push(Revision {
                id: id.to_string(),
                written: text::timestamp(id),
                bytes: file.bytes.len(),
                title: document::title_of_file(&file.bytes),
            });
        }
        Ok(revisions)
    }

    pub fn newest(&self) -> Result<String> {
        self.list()?.into_iter().next().map(|revision| revision.id).ok_or_else(|| {
            Error::new(
                "invalid-version",
                format!("{} has no earlier revision.", text::quoted(&self.name.file())),
                "Compare it once it has been changed.",
            )
        })
    }

    pub fn read(&self, id: &str) -> Result<Vec<u8>> {
        let file = id.parse().ok().map(|id| self.slot(id).read()).transpose()?.flatten();
        file.map(|file| file.bytes).ok_or_else(|| {
            Error::new(
                "invalid-version",
                format!(
                    "{} has no revision {}.",
                    text::quoted(&self.name.file()),
                    text::quoted(&text::shorten(id, 40))
                ),
                wording::for_command(
                    "List its revisions to see their ids.",
                    "`dsh-pages shelf history` shows their ids.",
                ),
            )
        })
    }

    /// Keeps `bytes` as the newest revision. They must have been read after `self` was: then racing
    /// writers that displace the same content meet at one file, and keep it once.
    pub(super) fn keep(&self, bytes: &[u8], written: u64) -> Result<()> {
        let holds = |id| -> Result<bool> {
            Ok(self.slot(id).read()?.is_some_and(|file| file.bytes == bytes))
        };
        let mut id = match self.ids.last() {
            Some(&newest) if holds(newest)? => return Ok(()),
            // A file that was copied in may be older than its history, and would be pruned first.
            Some(&newest) => written.max(newest + 1),
            None => written,
        };
        while !self.slot(id).swap(&Expected::Absent, Some(bytes))? && !holds(id)? {
            id += 1;
        }
        Ok(())
    }

    pub(super) fn prune(&self, limit: usize) -> Result<()> {
        for &id in &self.ids[..self.ids.len().saturating_sub(limit)] {
            self.slot(id).swap(&Expected::Anything, None)?;
        }
        Ok(())
    }

    fn slot(&self, id: u64) -> Slot {
        Slot::new(AREA, format!(".versions/{}/{id}.html", self.name.stem()))
    }
}

pub(super) fn folder(name: &Name) -> Slot {
    Slot::new(AREA, format!(".versions/{}", name.stem()))
}
