//! Remembers what each file of a folder says, so that a listing opens only those that changed.
//! The memory is a cache: it may be lost, damaged or unwritable.

use std::collections::BTreeMap;

use serde::{Serialize, de::DeserializeOwned};

use super::{AREA, document};
use crate::{
    host::store::{Entry, Slot},
    state,
};

/// File name to size, time and digest.
type Cache<T> = BTreeMap<String, (u64, u64, T)>;

/// The digest of each of `entries`, by name. A file that cannot be read has none.
pub fn of<T: Serialize + DeserializeOwned>(
    folder: &str,
    entries: &[Entry],
    digest: impl Fn(&[u8]) -> T,
) -> impl Iterator<Item = (String, T)> {
    let key = document::digest(&(super::root() + folder));
    let slot = state::slot(&format!("cache/shelf-{key}.json"));
    let stored = slot.read().ok().flatten();
    let mut cache: Cache<T> =
        stored.and_then(|file| serde_json::from_slice(&file.bytes).ok()).unwrap_or_default();

    let mut is_stale = false;
    let mut current = Cache::new();
    for Entry { name, size, modified } in entries {
        let known = cache.remove(name).filter(|known| (&known.0, &known.1) == (size, modified));
        let known = known.or_else(|| {
            let path = if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") };
            let file = Slot::new(AREA, path).read().ok()??;
            is_stale = true;
            Some((*size, *modified, digest(&file.bytes)))
        });
        current.extend(known.map(|known| (name.clone(), known)));
    }
    if is_stale || !cache.is_empty() {
        slot.overwrite(&serde_json::to_vec(&current).expect("file names are strings")).ok();
    }
    current.into_iter().map(|(name, (_, _, digest))| (name, digest))
}
