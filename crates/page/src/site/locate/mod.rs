//! Finds the file that an address means, and decides whether the reference publishes it.

mod candidates;
mod miss;
mod named;
pub mod on_disk;
mod take;

use std::collections::BTreeMap;

use candidates::Candidates;
pub use miss::Miss;

use super::previous::Previous;
use super::workspace::Workspace;
use super::{FRONT, Id, Site};
use crate::address::Address;
use crate::media::is_media;
use crate::names::{self, HTML_SOURCE, INDEX};
use crate::record::stored::Digest;
use crate::record::{Records, Retention};
use crate::scan::Role;
use crate::{Context, Error, Kind};

/// Which kind of [`Source`](crate::Source) is being published.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    File,
    Folder,
    Inline,
    Stored,
}

impl Mode {
    /// Text is no file of the workspace, so its addresses need not be true paths there.
    fn is_text(self) -> bool {
        matches!(self, Self::Inline | Self::Stored)
    }
}

/// The site so far, and the places where a further file may be found.
pub struct Locator<'a> {
    pub site: Site,
    pub workspace: Workspace<'a>,
    pub previous: Previous,
    pub mode: Mode,
    /// The front page's folder in the workspace.
    pub root: String,
    /// The records of the published files that this publish may use.
    carried_over: Records,
    /// The source and the files that were found in the workspace, by their paths there.
    by_path: BTreeMap<String, Id>,
    by_pinned_path: BTreeMap<Digest, Id>,
}

impl<'a> Locator<'a> {
    /// `site` holds the front page and its source.
    pub fn new(site: Site, mode: Mode, context: &'a mut dyn Context) -> Self {
        let (origin, source) = (&site[FRONT].origin, site[FRONT].source.unwrap_or(FRONT));
        Self {
            root: origin.as_deref().map_or(context.text_folder(), names::folder).to_owned(),
            by_path: origin.iter().map(|path| (path.clone(), source)).collect(),
            by_pinned_path: BTreeMap::new(),
            carried_over: Records::new(),
            previous: Previous::default(),
            workspace: Workspace::new(context),
            site,
            mode,
        }
    }

    /// The file that an address in the file `from` means. If there is none, the author is told.
    pub fn resolve(
        &mut self,
        from: Id,
        address: &Address,
        role: Role,
    ) -> Result<Option<Id>, Error> {
        match self.locate(from, address, role) {
            Ok(id) => Ok(Some(id)),
            Err(miss) => self.report(from, address, miss).map(|()| None),
        }
    }

    pub fn locate(&mut self, from: Id, address: &Address, role: Role) -> Result<Id, Miss> {
        let referrer = &self.site[from];
        // The addresses in a published file were rewritten, so they lead straight to their files.
        if referrer.is_kept() {
            let name = address.reaches(&referrer.name);
            return name.and_then(|name| self.site.find(&name)).ok_or(Miss::AlreadyReported);
        }
        match self.locate_as_written(from, address, role) {
            Err(Miss::Missing) => self.beside_replaced(from, address).ok_or(Miss::Missing),
            result => result,
        }
    }

    /// Locates an address as its author wrote it, starting from the file `from`.
    pub fn locate_as_written(
        &mut self,
        from: Id,
        address: &Address,
        role: Role,
    ) -> Result<Id, Miss> {
        if address.is_on_disk() {
            return Err(Miss::Outside);
        }
        let candidates = self.candidates(from, address);
        let known = self.find_by_path(&candidates).or_else(|| self.find_by_name(&candidates, role));
        let id = match known {
            Some(id) if !self.site[id].is_kept() => self.unless_another_file(id, &candidates)?,
            kept => match self.named(&candidates, kept)? {
                Some(id) => id,
                None => self.keep_or_take(from, address, &candidates, role, kept)?,
            },
        };
        if from == FRONT && self.needs_alias(id, &candidates, role) {
            self.site.add_alias(&address.path, id);
        }
        Ok(if role == Role::Link { self.site.page_of(id) } else { id })
    }

    /// A string in a script publishes no file, but keeps one published after its last tag is gone.
    pub fn keep_mentioned(&mut self, from: Id, address: &Address) -> Result<(), Error> {
        let page = if self.site[from].is_page() { from } else { FRONT };
        let candidates = self.candidates(page, address);
        let Some(id) = self.site.find(&candidates.names[0]) else { return Ok(()) };
        if self.retention(id) != Retention::WhileReferenced {
            return Ok(());
        }
        // No more references will be followed, so read the file again only if it has none.
        let file = &self.site[id];
        let is_kept_leaf = file.is_kept() && self.carried_over[&file.name].refers_to.is_empty();
        if is_kept_leaf && is_media(&file.name) && !self.mode.is_text() {
            match self.take_any(&candidates) {
                Ok(_) | Err(Miss::Missing | Miss::Outside) => {}
                Err(miss) => self.report(from, address, miss)?,
            }
        }
        self.site[from].uses.push(id);
        Ok(())
    }

    fn retention(&self, id: Id) -> Retention {
        let file = &self.site[id];
        Retention::after(self.carried_over.get(&file.name), file.provenance, file.origin.as_deref())
    }

    /// A file that is in the site already is used under the name that it has, whatever the address.
    /// Otherwise a module could get two addresses, and run twice.
    fn find_by_path(&self, candidates: &Candidates) -> Option<Id> {
        // A later path counts only if the earlier ones do not exist, which is known only of a folder.
        let known = if self.mode == Mode::Folder { candidates.paths.len() } else { 1 };
        candidates.paths.iter().take(known).find_map(|path| self.by_path.get(path).copied())
    }

    fn find_by_name(&self, candidates: &Candidates, role: Role) -> Option<Id> {
        let mut found = candidates.names.iter().find_map(|name| self.site.find(name));
        // The source gives up this one reserved name to an asset that has it.
        if found.is_none() && candidates.place == HTML_SOURCE {
            found = self.site.find(HTML_SOURCE);
        }
        if found.is_some() || role.is_guess() {
            return found;
        }
        // An address of a folder, or with no extension, means a page.
        candidates.names.iter().filter(|name| Kind::of_path(name).is_none()).find_map(|name| {
            let pages =
                [names::join(name, INDEX), names::join(name, "index.htm"), format!("{name}.html")];
            pages.iter().find_map(|page| self.site.find_in_any_case(page))
        })
    }

    /// When publishing from a path, read the assets again. For text, reuse the published ones.
    fn keep_or_take(
        &mut self,
        from: Id,
        address: &Address,
        candidates: &Candidates,
        role: Role,
        kept: Option<Id>,
    ) -> Result<Id, Miss> {
        let is_text = self.mode.is_text();
        // Only a stored source is worth a round trip for its aliases.
        let may_ask = self.mode == Mode::Stored || self.previous.is_read();
        let mut alias = None;
        if kept.is_none() && from == FRONT && may_ask {
            let name = self.previous.alias(&address.path, self.workspace.context)?;
            let id = name.and_then(|name| self.site.find(name));
            alias = id.filter(|&id| is_text || self.site[id].is_kept());
        }
        let published = (kept.or(alias))
            .or_else(|| candidates.names.iter().find_map(|name| self.site.find_in_any_case(name)));
        let id = match published {
            Some(id) if is_text => id,
            _ => self.look_in_workspace(candidates, role, published)?,
        };
        if alias == Some(id) {
            self.site.add_alias(&address.path, id);
        }
        Ok(id)
    }

    /// Whether an update without the workspace could not tell that the address means this file.
    fn needs_alias(&self, id: Id, candidates: &Candidates, role: Role) -> bool {
        let name = names::folded(&self.site[id].name);
        let is_evident = candidates.names.iter().any(|evident| names::folded(evident) == name)
            || (id == FRONT && candidates.names[0] == names::name_of(INDEX));
        let is_at_path = || candidates.paths.iter().any(|path| self.by_path.get(path) == Some(&id));
        let is_pinned = matches!(self.retention(id), Retention::Pinned(_));
        !is_evident && (is_pinned || !role.is_guess() && is_at_path())
    }

    fn look_in_workspace(
        &mut self,
        candidates: &Candidates,
        role: Role,
        published: Option<Id>,
    ) -> Result<Id, Miss> {
        let place = &candidates.place;
        let role_publishes = match role {
            // Pictures are linked to be seen at full size. Documents may not be meant for others.
            Role::Link | Role::Beside => is_media(place),
            // Bundlers put the pictures that a script imports in `assets`.
            Role::Fetch => is_media(place) && place.starts_with("assets/"),
            _ => true,
        };
        let kept = published.filter(|&id| self.site[id].is_kept()).map(|id| self.retention(id));
        let takes = match kept {
            None | Some(Retention::Unknown) => role_publishes,
            Some(Retention::WhileReferenced) => true,
            Some(Retention::WhileInFolder) => role_publishes || role.is_guess(),
            // It was named from another path, perhaps to stand in for this file.
            Some(Retention::Pinned(_)) => false,
        };
        if takes {
            return match (self.take_any(candidates), published) {
                (Err(Miss::Missing | Miss::Outside), Some(id)) => Ok(id),
                (result, _) => result,
            };
        }
        if let Some(id) = published {
            if matches!(kept, Some(Retention::Pinned(_) | Retention::Unknown)) {
                self.warn_not_taken(id, candidates);
            }
            return Ok(id);
        }
        let exists = candidates.paths.iter().any(|path| {
            let entry = self.workspace.entry_in_any_case(path);
            entry.is_some_and(|entry| role == Role::Link || !entry.is_folder)
        });
        let means_front = candidates.names.contains(&names::name_of(INDEX)) && role == Role::Link;
        if means_front && (!exists || self.mode != Mode::File) {
            return Ok(FRONT);
        }
        Err(Miss::NotTaken { role, exists })
    }

    fn warn_not_taken(&mut self, id: Id, candidates: &Candidates) {
        let entry = candidates.paths.iter().find_map(|path| self.workspace.entry_in_any_case(path));
        if let Some(entry) = entry.filter(|entry| !entry.is_folder) {
            self.site.warnings.add(format!(
                "{} stays as it was published, since it may not have come from the workspace's {}.{}",
                self.site[id].name,
                entry.path,
                self.advice("")
            ));
        }
    }

    /// `id` has the name that the address gives, but may be another file: the assets of a renamed
    /// stylesheet land among the page's own, and a real folder may be named `_up`.
    fn unless_another_file(&mut self, id: Id, candidates: &Candidates) -> Result<Id, Miss> {
        let node = &self.site[id];
        let (Some(origin), [path]) = (&node.origin, &candidates.paths[..]) else { return Ok(id) };
        let is_same_path = || names::folded(origin) == names::folded(path);
        if node.is_named() || node.name != candidates.names[0] || is_same_path() {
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
        let reason = format!("{origin} has its published name");
        Err(Miss::Refused { path: path.clone(), reason })
    }
}
