//! What each source was published as, so that publishing it again updates the same link.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    error::Result,
    host::{Caller, workspace},
    pages::private,
    sources::path_in_checkout,
    state,
};

const FILE: &str = "links.json";
/// In place of a destination: a private page with the source's content, which it does not update.
pub const PRIVATE_COPY: &str = "private-copy";

#[derive(Default, Serialize, Deserialize)]
struct Links {
    /// The source's absolute path, then the destination, then the id or link there.
    sources: BTreeMap<String, BTreeMap<String, String>>,
}

/// The id that `source`, an absolute path, last had at `destination`. It may be deleted by now.
pub fn find(source: &str, destination: &str) -> Result<Option<String>> {
    Ok(all(source)?.remove(destination))
}

/// The source's id at each destination.
pub fn all(source: &str) -> Result<BTreeMap<String, String>> {
    Ok(state::load::<Links>(FILE)?.sources.remove(source).unwrap_or_default())
}

/// The ids of a file or folder in the workspace, which a host may spell through a symbolic link.
/// A worktree has the same files as the main checkout, so their ids count for each other.
pub fn in_workspace(caller: &Caller, given: &str) -> Result<Vec<String>> {
    let inside = |path: &str| {
        let entry = workspace::locate(caller.working_folder.as_deref(), path).ok()?;
        Some(path_in_checkout(&entry.path).to_lowercase())
    };
    let sources = state::load::<Links>(FILE)?.sources;
    let Some(path) = inside(given) else { return Ok(Vec::new()) };
    let name = path.rsplit('/').next().unwrap_or_default();
    let mut ids = Vec::new();
    for (source, links) in sources {
        if source.to_lowercase().ends_with(name) && inside(&source).as_ref() == Some(&path) {
            ids.extend(links.into_values());
        }
    }
    Ok(ids)
}

/// The first of these ids or links whose key this machine has.
pub fn first_private(ids: Vec<String>) -> Result<Option<String>> {
    for id in ids {
        if private::has_key_for(&id)? {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

pub fn remember(source: &str, destination: &str, id: &str) -> Result<()> {
    state::update(FILE, |links: &mut Links| {
        let ids = links.sources.entry(source.to_owned()).or_default();
        ids.insert(destination.to_owned(), id.to_owned());
    })
}

/// For a source that is gone: another at its path must not take over its links. Returns whether it had any.
pub fn forget(source: &str) -> Result<bool> {
    let ids = all(source)?;
    if !ids.is_empty() {
        state::update(FILE, |links: &mut Links| drop(links.sources.remove(source)))?;
    }
    Ok(ids.keys().any(|destination| destination != PRIVATE_COPY))
}
