//! Finds the file that a reference means, and decides whether the reference publishes it.

use super::spot::{Spot, respelled};
use super::tenure::Tenure;
use super::walk::{Mode, Walk};
use super::{Body, FRONT, Id};
use crate::address::Address;
use crate::media::is_media;
use crate::names::{self, HTML_SOURCE, INDEX};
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
        match self.locate_from(from, address, role) {
            Err(Miss::Missing) => self.beside_replaced(from, address).ok_or(Miss::Missing),
            result => result,
        }
    }

    /// For an address as its author wrote it, which starts from the file `from`.
    pub(super) fn locate_from(
        &mut self,
        from: Id,
        address: &Address,
        role: Role,
    ) -> Result<Id, Miss> {
        if address.is_on_disk() {
            return Err(Miss::Outside);
        }
        let spot = self.spot(from, address);
        let id = match self.gathered(&spot).or_else(|| self.published(&spot, role)) {
            Some(id) if self.site[id].kept.is_none() => self.unless_taken(id, &spot)?,
            kept => match self.named(&spot, kept)? {
                Some(id) => id,
                None => self.kept_or_found(from, address, &spot, role, kept)?,
            },
        };
        if from == FRONT && self.needs_alias(id, &spot, role) {
            self.site.add_alias(&address.path, id);
        }
        Ok(if role == Role::Link { self.site.page_of(id) } else { id })
    }

    /// The file, if the walk has it under whatever name. So a module has one address.
    fn gathered(&self, spot: &Spot) -> Option<Id> {
        // Only a folder has been read whole, so that a path that is not there does not exist.
        let known = if self.mode == Mode::Folder { spot.paths.len() } else { 1 };
        spot.paths.iter().take(known).find_map(|path| self.by_origin.get(path).copied())
    }

    fn published(&self, spot: &Spot, role: Role) -> Option<Id> {
        let exact = spot.names.iter().find_map(|name| self.site.find(name));
        let under_reserved_name =
            || self.site.find(HTML_SOURCE).filter(|_| spot.place == HTML_SOURCE);
        exact
            .or_else(under_reserved_name)
            .or_else(|| self.page_at(spot).filter(|_| !role.is_guess()))
    }

    /// A file's page takes its assets anew; text does not.
    fn kept_or_found(
        &mut self,
        from: Id,
        address: &Address,
        spot: &Spot,
        role: Role,
        kept: Option<Id>,
    ) -> Result<Id, Miss> {
        let is_text = !self.has_workspace_layout();
        // A page with assets has been read for its note, so asking costs nothing.
        let may_recall = self.mode == Mode::Stored || self.previous.is_some();
        let alias = match kept {
            None if from == FRONT && may_recall => self.recall_alias(&address.path)?,
            _ => None,
        };
        let alias = alias.filter(|&id| is_text || self.site[id].kept.is_some());
        let published = (kept.or(alias))
            .or_else(|| spot.names.iter().find_map(|name| self.site.find_in_any_case(name)));
        let id = match published {
            Some(id) if is_text => id,
            _ => self.look_in_workspace(spot, role, published)?,
        };
        if alias == Some(id) {
            self.site.add_alias(&address.path, id);
        }
        Ok(id)
    }

    /// Whether it took the workspace's layout to see that the address means this file.
    fn needs_alias(&self, id: Id, spot: &Spot, role: Role) -> bool {
        let name = names::folded(&self.site[id].name);
        let is_evident = spot.names.iter().any(|evident| names::folded(evident) == name)
            || (id == FRONT && spot.names[0] == names::name_of(INDEX));
        let is_gathered = || spot.paths.iter().any(|path| self.by_origin.get(path) == Some(&id));
        let is_named = matches!(self.site[id].tenure, Tenure::Named(_));
        !is_evident && (is_named || !role.is_guess() && is_gathered())
    }

    fn look_in_workspace(
        &mut self,
        spot: &Spot,
        role: Role,
        published: Option<Id>,
    ) -> Result<Id, Miss> {
        let is_asked = match role {
            // Pictures are linked to be seen at full size. Documents may not be meant for others.
            Role::Link => is_media(&spot.place),
            Role::Beside => is_media(&spot.place),
            // Where bundlers put the pictures that a script imports.
            Role::Fetch => is_media(&spot.place) && spot.place.starts_with("assets/"),
            _ => true,
        };
        let kept = published.filter(|&id| self.site[id].kept.is_some());
        let takes = match kept.map(|id| &self.site[id].tenure) {
            None => is_asked,
            Some(Tenure::Found) => true,
            Some(Tenure::Folder) => is_asked || role.is_guess(),
            Some(Tenure::Unknown) => is_asked,
            // It was named from another path, perhaps to stand in for this file.
            Some(Tenure::Named(_)) => false,
        };
        if takes {
            return match (self.take_from_workspace(spot), published) {
                (Err(Miss::Missing | Miss::Outside), Some(id)) => Ok(id),
                (result, _) => result,
            };
        }
        if let Some(id) = published {
            if kept.is_some() && self.site[id].tenure != Tenure::Folder {
                self.warn_not_taken(id, spot);
            }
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

    fn warn_not_taken(&mut self, id: Id, spot: &Spot) {
        let entry = spot.paths.iter().find_map(|path| self.entry_in_any_case(path));
        if let Some(entry) = entry.filter(|entry| !entry.is_folder) {
            let warning = format!(
                "{} stays as it was published, since it may not have come from the workspace's {}.{}",
                self.site[id].name,
                entry.path,
                self.advice("")
            );
            self.site.warnings.add(warning);
        }
    }

    /// The page that a link to a folder, or with no extension, means.
    fn page_at(&self, spot: &Spot) -> Option<Id> {
        spot.names.iter().filter(|name| Kind::of_path(name).is_none()).find_map(|name| {
            let pages =
                [names::join(name, INDEX), names::join(name, "index.htm"), format!("{name}.html")];
            pages.iter().find_map(|page| self.site.find_in_any_case(page))
        })
    }

    /// `id` has the name that the address gives, but may be another file: the assets of a renamed
    /// stylesheet land among the page's own, and a real folder may be named `_up`.
    fn unless_taken(&mut self, id: Id, spot: &Spot) -> Result<Id, Miss> {
        let node = &self.site[id];
        let (Some(origin), [path]) = (&node.origin, &spot.paths[..]) else { return Ok(id) };
        if node.is_named
            || node.name != spot.names[0]
            || names::folded(origin) == names::folded(path)
        {
            return Ok(id);
        }
        let place = self.place_in_workspace(path);
        if names::name_of(&place) != node.name {
            return match self.take(&place, path) {
                Err(Miss::Missing) => Ok(id),
                result => result,
            };
        }
        if node.place == place {
            return Ok(id);
        }
        Err(Miss::Refused {
            path: path.clone(),
            reason: format!("{origin} has its published name"),
        })
    }

    pub(super) fn take_from_workspace(&mut self, spot: &Spot) -> Result<Id, Miss> {
        for path in &spot.paths {
            match self.take(&spot.place, path) {
                Err(Miss::Missing) => {}
                result => return result,
            }
        }
        for path in &spot.paths {
            if let Some(entry) = self.entry_in_any_case(path).filter(|entry| !entry.is_folder) {
                let real = Spot {
                    place: String::new(),
                    names: Vec::new(),
                    paths: vec![entry.path.clone()],
                };
                if let Some(id) = self.named(&real, None)? {
                    return Ok(id);
                }
                return self.take(&respelled(&spot.place, &entry.path), &entry.path);
            }
        }
        Err(if spot.paths.is_empty() { Miss::Outside } else { Miss::Missing })
    }

    fn take(&mut self, place: &str, path: &str) -> Result<Id, Miss> {
        if matches!(names::file_name(place), "" | "..") || self.missing.contains(path) {
            return Err(Miss::Missing);
        }
        if let Some(id) =
            self.site.find(&names::name_of(place)).filter(|&id| self.site[id].kept.is_none())
        {
            return Ok(id);
        }
        let bytes = match self.by_origin.get(path).map(|&id| &self.site[id].body) {
            Some(Body::Bytes(bytes)) => bytes.clone(),
            _ => self.read_file(path)?,
        };
        Ok(self.add_found(place.to_owned(), path.to_owned(), bytes)?)
    }

    pub(super) fn read_file(&mut self, path: &str) -> Result<Vec<u8>, Miss> {
        self.context.read(path).map_err(|why| match why {
            Unavailable::Missing => {
                self.missing.insert(path.to_owned());
                Miss::Missing
            }
            Unavailable::Refused(reason) => Miss::Refused { path: path.to_owned(), reason },
            Unavailable::Fatal(error) => Miss::Fatal(error),
        })
    }
}
