//! The manifest does not say whether a private page's key was changed, or what its title is. So a
//! page that is new to the list, or has a new revision, is opened with the keys that are here.

use crate::{
    error::Result,
    pages::{
        Pages, artifact,
        location::Target,
        private::{self, Key},
        registry::{Entry, Status},
        snapshot::{Snapshot, Wants},
    },
};

/// Each brings a whole page.
const PAGES_PER_WAVE: usize = 20;

pub fn is_in_doubt(pages: &Pages, entry: &Entry) -> bool {
    let is_news = || pages.registry.entry(&entry.id).is_none_or(|known| known.rev != entry.rev);
    let has_key =
        || !entry.key_fragment().is_empty() || private::has_key(&entry.id).unwrap_or(true);
    entry.private && entry.status == Status::Published && is_news() && has_key()
}

/// Each entry with the key that opens its page, or with none. No entry if the read was stale.
pub fn reopen(pages: &Pages, entries: &[Entry]) -> Vec<Result<Option<Entry>>> {
    let read = |entry: &Entry| {
        let (id, texts) = (Some(entry.id.clone()), vec![private::SEALED_FILE.to_owned()]);
        let wants = Wants { id, texts, skip_site: true, ..Wants::default() };
        (Target::from(entry.location.clone()), wants)
    };
    let wave = |entries: &[Entry]| {
        let reads: Vec<_> = entries.iter().map(read).collect();
        let snapshots = entries.iter().zip(Snapshot::read_all(pages, &reads));
        snapshots.map(|(entry, snapshot)| open(pages, entry.clone(), snapshot?)).collect::<Vec<_>>()
    };
    entries.chunks(PAGES_PER_WAVE).flat_map(wave).collect()
}

fn open(pages: &Pages, entry: Entry, mut snapshot: Snapshot) -> Result<Option<Entry>> {
    let record = snapshot.manifest()?.record(&entry.id).filter(|record| record.rev >= entry.rev);
    let Some(record) = record.cloned() else { return Ok(None) };
    let listed_key = Key::parse(entry.key_fragment().trim_start_matches('#'));
    match artifact::open(pages, &mut snapshot, &record, listed_key.as_ref()) {
        Ok(edition) => Ok(Some(entry.clone().opened_as(&edition).following(Some(&entry)))),
        Err(fault) if matches!(fault.code, "key-needed" | "file-not-found") => {
            Ok(Some(Entry { url: entry.page_url().to_owned(), ..entry }))
        }
        Err(fault) => Err(fault),
    }
}
