//! A named file has one published copy, wherever the page's addresses look for it.

use super::locate::Miss;
use super::spot::Spot;
use super::tenure::{Tenure, digest};
use super::walk::Walk;
use super::{Body, Id, Node};
use crate::address::Address;
use crate::names;

impl Walk<'_> {
    /// The named file that `spot` means. `kept` is the published file that has the spot's name.
    pub(super) fn named(&mut self, spot: &Spot, kept: Option<Id>) -> Result<Option<Id>, Miss> {
        if !self.has_workspace_layout() {
            let by_path = || Some(self.named_by_path(spot)?.0).filter(|_| kept.is_none());
            return Ok(self.named_by_ending(spot).or_else(by_path));
        }
        let Some((id, path)) = self.named_by_path(spot) else { return Ok(None) };
        if self.site[id].kept.is_some() {
            match self.read_file(path) {
                Ok(bytes) => {
                    self.add_named_file(self.site[id].name.clone(), Some(path.clone()), bytes);
                }
                Err(Miss::Missing) => {}
                Err(miss) => return Err(miss),
            }
        }
        Ok(Some(id))
    }

    fn named_by_path<'s>(&self, spot: &'s Spot) -> Option<(Id, &'s String)> {
        spot.paths.iter().find_map(|path| {
            let key = digest(path);
            let id = *self.named_origins.get(&key)?;
            // Its name may since have gone to another file.
            (self.site[id].tenure == Tenure::Named(key)).then_some((id, path))
        })
    }

    /// Text has no folder, so `img/a.png` means the `docs/img/a.png` that the call names.
    fn named_by_ending(&self, spot: &Spot) -> Option<Id> {
        let id =
            self.site.find(names::file_name(&spot.place)).filter(|&id| self.site[id].is_named)?;
        let before =
            self.site[id].origin.as_ref()?.strip_suffix(spot.place.trim_start_matches("../"))?;
        let is_in_folder = spot.place.trim_start_matches("../").contains('/');
        (is_in_folder && (before.is_empty() || before.ends_with('/'))).then_some(id)
    }

    /// `docs/css/s.css`, named as `s.css`, takes the place of the published `css/s.css`, and so
    /// means the files that lie around that one.
    pub(super) fn beside_replaced(&self, from: Id, address: &Address) -> Option<Id> {
        if !self.site[from].is_named || self.has_workspace_layout() {
            return None;
        }
        let name = &self.site[from].name;
        let alike = self.site.ids().filter(|&id| {
            self.site[id].kept.is_some() && names::file_name(&self.site[id].name) == name
        });
        let mut replaced = alike.filter(|&id| {
            let place = self.site[id].place.clone();
            self.named_by_ending(&Spot { place, names: Vec::new(), paths: Vec::new() })
                == Some(from)
        });
        replaced.find_map(|id| self.site.find(&self.spot(id, address).names[0]))
    }

    pub(super) fn add_named_file(
        &mut self,
        name: String,
        origin: Option<String>,
        bytes: Vec<u8>,
    ) -> Id {
        let path = origin.clone().unwrap_or_default();
        let id = self.add(Node {
            place: names::place_of(&name),
            name,
            origin,
            is_named: true,
            tenure: Tenure::named(&path),
            body: Body::Bytes(bytes),
            ..Node::default()
        });
        self.named_origins.insert(digest(&path), id);
        id
    }
}
