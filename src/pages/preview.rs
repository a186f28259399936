//! One edition as a single document, for a frame that has no network.

use super::{
    Pages,
    artifact::{Edition, INDEX, Spot},
};
use crate::error::Result;

/// Each file costs a request. Past these, the smallest files are taken.
const MAX_FILES: usize = 60;
const MAX_BYTES: u64 = 16 << 20;

pub fn document(pages: &Pages, spot: &mut Spot, edition: &Edition) -> Result<String> {
    let files = edition.files.iter();
    let mut wanted: Vec<_> =
        files.filter(|(name, _)| *name == INDEX || page::Kind::of_path(name).is_none()).collect();
    wanted.sort_by_key(|(name, blob)| (*name != INDEX, blob.size));
    wanted.truncate(MAX_FILES);
    let mut total = 0;
    wanted.retain(|(name, blob)| {
        total += blob.size;
        *name == INDEX || total <= MAX_BYTES
    });

    let snapshot = &mut spot.snapshot;
    snapshot.blobs.fetch(
        &pages.api,
        &snapshot.location.repo,
        wanted.iter().map(|(_, blob)| *blob),
    )?;
    let files = wanted.into_iter().map(|(name, blob)| {
        let bytes = snapshot.blobs.bytes(blob).to_vec();
        (name.clone(), page::File { bytes, origin: None, rendered: false, referred_to: false })
    });
    Ok(page::inline(&files.collect())?.0)
}
