//! What each source was published as, so that publishing it again updates the same link.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{error::Result, state};

const FILE: &str = "links.json";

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

pub fn remember(source: &str, destination: &str, id: &str) -> Result<()> {
    state::update(FILE, |links: &mut Links| {
        let ids = links.sources.entry(source.to_owned()).or_default();
        ids.insert(destination.to_owned(), id.to_owned());
    })
}

/// For a source that is gone: another at its path must not take over its links. Returns whether it had any.
pub fn forget(source: &str) -> Result<bool> {
    let had_links = state::load::<Links>(FILE)?.sources.contains_key(source);
    if had_links {
        state::update(FILE, |links: &mut Links| drop(links.sources.remove(source)))?;
    }
    Ok(had_links)
}
