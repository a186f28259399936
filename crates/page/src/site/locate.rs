//! Finds the file that a reference means, and decides whether the reference publishes it.

use super::spot::{Spot, respelled};
use super::walk::{Mode, Walk};
use super::{Body, FRONT, Id};
use crate::address::Address;
use crate::media::is_media;
use crate::names::{self, INDEX};
use crate::scan::Role;
use crate::{Error, Kind, Unavailable};

/// Why a reference leads to no published file.
pub enum Miss {
    Missing,
    Outside,
    Refused {
        path: String,
        reason: String,
    },
    /// Such a reference does not publish its file.
    Unasked {
        role: Role,
        exists: bool,
    },
    /// It was reported when its file was first published.
    Silent,
    Fatal(Error),
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl Walk<'_> {
    pub(super) fn locate(&mut self, from: Id, address: &Address, role: Role) -> Result<Id, Miss> {
        let referrer = &self.site[from];
        if referrer.kept.is_some() {
            let name = address.reaches(&referrer.name);
            return name.and_then(|name| self.site.find(&name)).ok_or(Miss::Silent);
        }
        if address.is_on_disk() {
            return Err(Miss::Outside);
        }
        let spot = self.spot(from, address);
        let id = self.file_at(from, &spot, role)?;
        Ok(if role == Role::Link { self.site.page_of(id) } else { id })
    }

    fn file_at(&mut self, from: Id, spot: &Spot, role: Role) -> Result<Id, Miss> {
        if let Some(id) = self.gathered(from, spot) {
            return Ok(id);
        }
        let exact = spot.names.iter().find_map(|name| self.site.find(name));
        if let Some(id) = exact.filter(|&id| self.site[id].kept.is_none()) {
            return self.unless_taken(id, spot);
        }
        let published = exact
            .or_else(|| self.page_at(spot).filter(|_| role == Role::Link))
            .or_else(|| spot.names.iter().find_map(|name| self.site.find_in_any_case(name)));
        if matches!(self.mode, Mode::Inline | Mode::Stored) {
            if let Some(id) = published {
                return Ok(id);
            }
            if from == FRONT && self.is_own_place(&spot.place)? {
                return Ok(self.own_source);
            }
        }

        let is_asked = match role {
            // Pictures are linked to be seen at full size. Documents may not be meant for others.
            Role::Link => is_media(&spot.place),
            _ => !role.is_guess(),
        };
        let is_named = spot.paths.iter().any(|path| self.named_origins.contains_key(path));
        if is_asked || is_named {
            return match (self.take_from_workspace(spot), published) {
                (Err(Miss::Missing | Miss::Outside), Some(id)) => Ok(id),
                (result, _) => result,
            };
        }
        if let Some(id) = published {
            return Ok(id);
        }
        let exists = spot.paths.iter().any(|path| {
            self.entry_in_any_case(path).is_some_and(|entry| role == Role::Link || !entry.is_folder)
        });
        let means_front = spot.names.contains(&names::name_of(INDEX)) && role == Role::Link;
        if means_front && (!exists || self.mode != Mode::File) {
            return Ok(FRONT);
        }
        Err(Miss::Unasked { role, exists })
    }

    /// The file, if the walk has it under whatever name. So a module has one address.
    fn gathered(&mut self, from: Id, spot: &Spot) -> Option<Id> {
        let candidates = if self.mode == Mode::Folder { spot.paths.len() } else { 1 };
        let id = *spot.paths.iter().take(candidates).find_map(|path| self.by_origin.get(path))?;
        if from == FRONT && id == self.own_source && spot.place != INDEX {
            self.site.own_place.get_or_insert_with(|| spot.place.clone());
        }
        // The front page's addresses keep to their own names, for a stored source to find.
        (from != FRONT || id == self.own_source).then_some(id)
    }

    /// The page that a link to a folder, or with no extension, means.
    fn page_at(&self, spot: &Spot) -> Option<Id> {
        spot.names.iter().filter(|name| Kind::of_path(name).is_none()).find_map(|name| {
            let pages =
                [names::join(name, INDEX), names::join(name, "index.htm"), format!("{name}.html")];
            pages.iter().find_map(|page| self.site.find_in_any_case(page))
        })
    }

    /// Refuses a file whose name another has, as with a real folder named `_up`.
    fn unless_taken(&self, id: Id, spot: &Spot) -> Result<Id, Miss> {
        let node = &self.site[id];
        if node.is_named || node.place == spot.place || node.name != spot.names[0] {
            return Ok(id);
        }
        let reason = format!("its published name is taken by {}", node.label());
        Err(Miss::Refused { path: spot.place.clone(), reason })
    }

    fn take_from_workspace(&mut self, spot: &Spot) -> Result<Id, Miss> {
        for path in &spot.paths {
            match self.take(&spot.place, path) {
                Err(Miss::Missing) => {}
                result => return result,
            }
        }
        for path in &spot.paths {
            if let Some(entry) = self.entry_in_any_case(path).filter(|entry| !entry.is_folder) {
                return self.take(&respelled(&spot.place, &entry.path), &entry.path);
            }
        }
        Err(if spot.paths.is_empty() { Miss::Outside } else { Miss::Missing })
    }

    fn take(&mut self, place: &str, path: &str) -> Result<Id, Miss> {
        if names::file_name(place).is_empty() || names::file_name(place) == ".." {
            return Err(Miss::Missing);
        }
        if let Some(id) =
            self.site.find(&names::name_of(place)).filter(|&id| self.site[id].kept.is_none())
        {
            return Ok(id);
        }
        let known = self.named_origins.get(path).or_else(|| self.by_origin.get(path));
        let bytes = match known.map(|&id| &self.site[id].body) {
            Some(Body::Bytes(bytes)) => bytes.clone(),
            _ => self.context.read(path).map_err(|why| match why {
                Unavailable::Missing => Miss::Missing,
                Unavailable::Refused(reason) => Miss::Refused { path: path.to_owned(), reason },
                Unavailable::Fatal(error) => Miss::Fatal(error),
            })?,
        };
        Ok(self.add_found(place.to_owned(), path.to_owned(), bytes)?)
    }
}
