//! Why each file is published, which decides when it leaves.
//!
//! A note in the front page carries that from one update to the next, and so into restored and
//! private pages. It holds digests, since the page must not give away a name or a workspace path.
//!
//! | Word | Says |
//! |---|---|
//! | `*` | The files that no word mentions are a folder's. Without it, they are unknown. |
//! | `~NAME` | Found |
//! | `PATH=NAME` | Named, and read from that path |
//! | `?NAME` | Unknown |
//! | `NAME:NAME,NAME` | The first refers to the others, which were found |

use std::collections::{BTreeMap, BTreeSet};

use sha1_smol::Sha1;

use super::locate::Miss;
use super::walk::{Mode, Walk};
use super::{FRONT, Id, Node};
use crate::marked::{FILES_NOTE, read_note};
use crate::media::is_media;
use crate::{Error, names, warnings};

const DIGEST_LENGTH: usize = 8;

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Tenure {
    /// Leaves with its last reference.
    #[default]
    Found,
    /// Leaves when a folder is published without it.
    Folder,
    /// Stays until it is removed. Holds the digest of its workspace path.
    Named(String),
    /// Published with no note, so it may have been named.
    Unknown,
}

impl Tenure {
    pub fn named(path: &str) -> Self {
        Self::Named(digest(path))
    }
}

pub fn digest(text: &str) -> String {
    Sha1::from(text).digest().to_string()[..DIGEST_LENGTH].to_owned()
}

impl Walk<'_> {
    pub(super) fn add_kept(&mut self, mut kept: BTreeMap<String, String>) -> Result<(), Error> {
        kept.retain(|name, _| names::suits_an_asset(name));
        if kept.is_empty() {
            return Ok(());
        }
        let index = self.previous_index()?.unwrap_or_default();
        let note = read_note(&index, FILES_NOTE).unwrap_or_default();
        // By digest, what the note says before a file's name.
        let mut marks = BTreeMap::<String, String>::new();
        for word in note.split(' ').filter(|word| !word.contains(':')) {
            if let Some((mark, name)) =
                word.split_at_checked(word.len().saturating_sub(DIGEST_LENGTH))
            {
                marks.insert(name.to_owned(), mark.to_owned());
            }
        }
        self.was_folder = marks.contains_key("*");

        let mut ids = BTreeMap::<String, Id>::new();
        for (name, blob) in kept {
            let key = digest(&name);
            let tenure = match marks.get(&key).map(String::as_str) {
                None if self.was_folder => Tenure::Folder,
                Some("~") => Tenure::Found,
                mark => match mark.and_then(|mark| mark.strip_suffix('=')) {
                    Some(path) => Tenure::Named(path.to_owned()),
                    None => Tenure::Unknown,
                },
            };
            if tenure == Tenure::Folder && self.mode == Mode::Folder {
                self.site.dropped.push(name);
                continue;
            }
            let place = names::place_of(&name);
            let node = Node { name, place, kept: Some(blob), tenure, ..Node::default() };
            let id = self.site.put(node);
            if let Tenure::Named(path) = &self.site[id].tenure {
                self.named_origins.insert(path.clone(), id);
            }
            ids.insert(key, id);
        }
        for (from, targets) in note.split(' ').filter_map(|word| word.split_once(':')) {
            if let Some(&from) = ids.get(from) {
                self.site[from].uses =
                    targets.split(',').filter_map(|to| ids.get(to).copied()).collect();
            }
        }
        Ok(())
    }

    /// A found file that a script names is still needed, though no tag may show it any more.
    pub(super) fn keep_mentioned(&mut self) -> Result<(), Error> {
        for (from, address) in std::mem::take(&mut self.mentions) {
            let page = if self.site[from].is_page() { from } else { FRONT };
            let spot = self.spot(page, &address);
            let Some(id) = self.site.find(&spot.names[0]) else { continue };
            let file = &self.site[id];
            if file.tenure != Tenure::Found {
                continue;
            }
            // The walk is over, so only what refers to nothing can be taken anew.
            let is_leaf = is_media(&file.name) && file.uses.is_empty();
            if is_leaf && file.kept.is_some() && self.has_workspace_layout() {
                match self.take_from_workspace(&spot) {
                    Ok(_) | Err(Miss::Missing | Miss::Outside) => {}
                    Err(miss) => self.report(from, &address, miss)?,
                }
            }
            self.site[from].uses.push(id);
        }
        Ok(())
    }

    /// Drops the found files that nothing leads to any more, and notes the tenure of the rest.
    pub(super) fn settle_tenures(&mut self) {
        let site = &mut self.site;
        let may_leave = |node: &Node| node.kept.is_some() && node.tenure == Tenure::Found;
        let mut stays: Vec<bool> = site.nodes.iter().map(|node| !may_leave(node)).collect();
        let mut stack: Vec<Id> = site.ids().filter(|&id| stays[id]).collect();
        while let Some(id) = stack.pop() {
            stack.extend(site[id].targets().filter(|&to| !std::mem::replace(&mut stays[to], true)));
        }
        for id in site.ids().filter(|&id| !stays[id]) {
            let name = std::mem::take(&mut site[id]).name;
            site.by_name.remove(&name);
            site.dropped.push(name);
        }
        self.warn_of_strangers();
        self.site.files_note = self.note();
    }

    /// Once, since from then on the note tells them from the folder's own.
    fn warn_of_strangers(&mut self) {
        let unknown = self.site.nodes.iter().filter(|node| node.tenure == Tenure::Unknown);
        let names: Vec<String> = unknown.map(|node| node.name.clone()).collect();
        if self.mode == Mode::Folder && !self.was_folder && !names.is_empty() {
            self.site.warnings.add(format!(
                "These files are not in the folder, but may have been added as assets, so they stay \
                 published until they are removed by name: {}.",
                warnings::list(&names)
            ));
        }
    }

    fn note(&self) -> String {
        let site = &self.site;
        let is_asset = |&id: &Id| id != FRONT && id != self.own_source && !site[id].name.is_empty();
        let has_folder = site.nodes.iter().any(|node| node.tenure == Tenure::Folder);
        let mut words = BTreeSet::new();
        for node in site.ids().filter(is_asset).map(|id| &site[id]) {
            let name = digest(&node.name);
            words.extend(match &node.tenure {
                Tenure::Found => Some(format!("~{name}")),
                Tenure::Folder => Some("*".to_owned()),
                Tenure::Named(path) => Some(format!("{path}={name}")),
                Tenure::Unknown => has_folder.then(|| format!("?{name}")),
            });
            let mut found = BTreeSet::new();
            for id in node.targets().filter(is_asset).filter(|&id| site[id].tenure == Tenure::Found)
            {
                found.insert(digest(&site[id].name));
            }
            if !found.is_empty() {
                words.insert(format!("{name}:{}", Vec::from_iter(found).join(",")));
            }
        }
        Vec::from_iter(words).join(" ")
    }
}
