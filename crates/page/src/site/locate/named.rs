//! A named file has one published copy, wherever the page's addresses look for it.

use super::{Candidates, Locator, Miss};
use crate::address::Address;
use crate::record::Retention;
use crate::record::stored::Digest;
use crate::site::Id;
use crate::{Unavailable, names};

impl Locator<'_> {
    /// The named file that an address means. `kept` is the published file at that address, if any.
    pub(super) fn named(
        &mut self,
        candidates: &Candidates,
        kept: Option<Id>,
    ) -> Result<Option<Id>, Miss> {
        if self.mode.is_text() {
            let by_ending = self.named_by_ending(&candidates.place);
            if by_ending.is_some() || kept.is_some() {
                return Ok(by_ending);
            }
        }
        self.pinned_from(&candidates.paths)
    }

    /// The file that this call or an earlier one named from one of these paths. When publishing
    /// from a path, it is read again.
    pub(super) fn pinned_from(&mut self, paths: &[String]) -> Result<Option<Id>, Miss> {
        let pinned = paths.iter().find_map(|path| {
            let digest = Digest::of(path);
            let id = *self.by_pinned_path.get(&digest)?;
            // A file from another path may since have taken its name.
            (self.retention(id) == Retention::Pinned(digest)).then_some((id, path))
        });
        let Some((id, path)) = pinned else { return Ok(None) };
        if self.site[id].is_kept() && !self.mode.is_text() {
            let name = self.site[id].name.clone();
            match self.workspace.read(path) {
                Ok(bytes) => return Ok(Some(self.add_named(&name, Some(path.clone()), bytes))),
                Err(Unavailable::Missing) => {}
                Err(why) => return Err(Miss::of(path, why)),
            }
        }
        Ok(Some(id))
    }

    /// Text lies in no folder, so its `img/a.png` means the `docs/img/a.png` that the call names.
    fn named_by_ending(&self, place: &str) -> Option<Id> {
        let id = self.site.find(names::file_name(place)).filter(|&id| self.site[id].is_named())?;
        let ending = place.trim_start_matches("../");
        let before = self.site[id].origin.as_ref()?.strip_suffix(ending)?;
        (ending.contains('/') && (before.is_empty() || before.ends_with('/'))).then_some(id)
    }

    /// When `docs/css/s.css` is named as `s.css`, it replaces the published `css/s.css`. Its
    /// addresses then mean the published files around that one.
    pub(super) fn beside_replaced(&self, from: Id, address: &Address) -> Option<Id> {
        let site = &self.site;
        if !site[from].is_named() || !self.mode.is_text() {
            return None;
        }
        let kept = site.ids().filter(|&id| site[id].is_kept());
        kept.filter(|&id| self.named_by_ending(&site[id].place) == Some(from))
            .find_map(|id| site.find(&self.candidates(id, address).names[0]))
    }
}
