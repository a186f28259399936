//! Finds an existing artifact by its id or link, and opens it.

pub(super) mod folder;
mod reference;
mod spot;

use reference::{Reference, same_page};
pub(super) use spot::url_at;
pub use spot::{Spot, no_such_file};

use super::{
    Pages,
    id::ArtifactId,
    location::Target,
    manifest::Record,
    options::Strategy,
    private::{self, Key},
    registry::{Entry, Registry, Status},
    snapshot::{Listing, Snapshot, Wants},
};
use crate::{
    error::{Error, Result},
    host,
    sources::PageKind,
    text,
    wording::{self, Place},
};

pub const INDEX: &str = "index.html";
pub const MARKDOWN_SOURCE: &str = "source.md";
/// Reads can lag behind writes; this many more are tried before GitHub's word is taken.
const STALE_READS: u32 = 5;

/// An artifact as its reader sees it: for a private one, decrypted.
#[derive(Clone, PartialEq)]
pub struct Edition {
    pub title: String,
    pub description: Option<String>,
    pub kind: PageKind,
    pub files: Listing,
    pub key: Option<Key>,
}

/// Which text to fetch along with the artifact, to spare a round trip.
pub enum Prefetch {
    Nothing,
    Source,
    File(String),
}

pub struct Artifact {
    pub spot: Spot,
    pub(super) record: Record,
    /// The key in the link that named it.
    offered_key: Option<Key>,
}

impl Artifact {
    pub fn find(pages: &Pages, reference: &str, prefetch: Prefetch) -> Result<Self> {
        Self::find_with(pages, reference, prefetch, Wants::default())
    }

    pub(super) fn find_with(
        pages: &Pages,
        reference: &str,
        prefetch: Prefetch,
        wants: Wants,
    ) -> Result<Self> {
        let Reference { ids, url, key } = Reference::parse(pages, reference)?;
        for id in &ids {
            let known = pages.registry.entry(id);
            let texts = texts(&prefetch, known.as_ref(), key.is_some());
            let wants = Wants { id: Some(id.clone()), texts, ..wants.clone() };
            let snapshot = match &known {
                Some(entry) => Some(read_known(pages, entry, &wants)?),
                None => search(pages, id, &wants)?,
            };
            let Some(snapshot) = snapshot else { continue };
            let snapshot = folder::confirm(pages, id, &wants, snapshot)?;
            let record = record_in(pages, &snapshot, id, known.as_ref())?;
            let spot = Spot::new(pages, id.clone(), snapshot)?;
            // The same id on someone else's site is another artifact.
            let named = |url: &String| {
                same_page(url, &spot.url)
                    || known.as_ref().is_some_and(|entry| same_page(url, entry.page_url()))
            };
            if url.as_ref().is_none_or(named) {
                correct_entry(pages, known, &spot)?;
                return Ok(Self { spot, record, offered_key: key });
            }
        }
        Err(Error::new(
            "not-found",
            format!(
                "There is no artifact {} in the repositories in use.",
                url.unwrap_or_else(|| ids[0].to_string())
            ),
            format!(
                "Look for it with {}. For one in another repository, link that with {}.",
                Place::List,
                Place::Repository
            ),
        ))
    }

    pub fn rev(&self) -> u64 {
        self.record.rev
    }

    pub fn open(&mut self, pages: &Pages) -> Result<Edition> {
        let edition =
            open(pages, &mut self.spot.snapshot, &self.record, self.offered_key.as_ref())?;
        if let Some(key) =
            edition.key.as_ref().filter(|key| Some(*key) == self.offered_key.as_ref())
        {
            private::keep_key(&self.spot.id, key)?;
            let entry = self.spot.entry(&self.record, &edition);
            if pages.registry.entry(&entry.id).is_none_or(|known| known.url != entry.url) {
                Registry::update(&pages.options.endpoint, |registry| registry.record(&entry))?;
            }
        }
        Ok(edition)
    }
}

/// The registry's entry for an id, or for a link that it has recorded. Asks GitHub nothing.
pub(super) fn known(pages: &Pages, reference: &str) -> Option<Entry> {
    let Reference { ids, url, .. } = Reference::parse(pages, reference).ok()?;
    let entry = pages.registry.entry(ids.first()?)?;
    url.is_none_or(|url| same_page(&url, entry.page_url())).then_some(entry)
}

/// Opens the artifact as it is at the snapshot's commit.
pub(super) fn open(
    pages: &Pages,
    snapshot: &mut Snapshot,
    record: &Record,
    offered_key: Option<&Key>,
) -> Result<Edition> {
    let files = snapshot.files_of(Some(record));
    if !private::is_sealed(record) {
        let Record { title, description, kind, .. } = record.clone();
        return Ok(Edition { title, description, kind, files, key: None });
    }
    let name = private::SEALED_FILE;
    let blob = files.get(name).ok_or_else(|| no_such_file(&record.id, name, &files))?;
    let sealed = snapshot.blobs.read(&pages.api, &snapshot.location.repo, blob)?.to_vec();
    private::unseal(&record.id, &sealed, offered_key, &mut snapshot.blobs)
}

pub(super) fn texts(prefetch: &Prefetch, known: Option<&Entry>, has_key: bool) -> Vec<String> {
    let sealed = private::SEALED_FILE;
    let names = match (prefetch, known.map(|entry| entry.kind)) {
        _ if has_key || known.is_some_and(|entry| entry.private) => vec![sealed],
        (Prefetch::Nothing, _) => vec![],
        (Prefetch::File(name), _) => vec![name.as_str()],
        (Prefetch::Source, Some(PageKind::Markdown)) => vec![MARKDOWN_SOURCE],
        (Prefetch::Source, Some(PageKind::Html)) => vec![INDEX, "source.html"],
        (Prefetch::Source, None) => vec![INDEX, MARKDOWN_SOURCE, "source.html"],
    };
    names.into_iter().map(str::to_owned).collect()
}

fn read_known(pages: &Pages, entry: &Entry, wants: &Wants) -> Result<Snapshot> {
    let target = Target::from(entry.location.clone());
    if entry.status == Status::Deleted {
        // One that was taken off the list while the token could not see it is still online.
        let snapshot = Snapshot::read(pages, &target, wants)?;
        let online = snapshot.manifest()?.record(&entry.id).is_some();
        return if online { Ok(snapshot) } else { Err(deleted(&entry.id)) };
    }
    let mut attempt = 0;
    loop {
        let snapshot = Snapshot::read(pages, &target, wants)?;
        let manifest = snapshot.manifest()?;
        let current = manifest.is_deleted(&entry.id)
            || manifest.record(&entry.id).is_some_and(|record| record.rev >= entry.rev);
        if current || attempt == STALE_READS {
            return Ok(snapshot);
        }
        host::back_off(attempt, 500, 8000);
        attempt += 1;
    }
}

/// Looks for an artifact that another machine published, first where the strategy would put it.
fn search(pages: &Pages, id: &ArtifactId, wants: &Wants) -> Result<Option<Snapshot>> {
    let shared_first = pages.options.strategy == Strategy::Shared;
    for shared in [shared_first, !shared_first] {
        let target = match if shared { pages.shared_target() } else { pages.own_target(id) } {
            Err(_) if shared != shared_first => continue,
            target => target?,
        };
        let snapshot = Snapshot::read(pages, &target, wants)?;
        let manifest = snapshot.manifest()?;
        if manifest.record(id).is_some() || manifest.is_deleted(id) {
            return Ok(Some(snapshot));
        }
    }
    Ok(None)
}

/// An entry may hold a wrong guess at the folder, as those of dsh-gh-pages-artifacts do.
fn correct_entry(pages: &Pages, known: Option<Entry>, spot: &Spot) -> Result<()> {
    let (id, location) = (&spot.id, &spot.snapshot.location);
    if let Some(known) = known.filter(|known| known.location.folder(id) != location.folder(id)) {
        let entry = Entry { location: location.clone(), url: spot.known_link(pages), ..known };
        Registry::update(&pages.options.endpoint, |registry| registry.record(&entry))?;
    }
    Ok(())
}

fn record_in(
    pages: &Pages,
    snapshot: &Snapshot,
    id: &ArtifactId,
    known: Option<&Entry>,
) -> Result<Record> {
    let manifest = snapshot.manifest()?;
    if let Some(record) = manifest.record(id) {
        return Ok(record.clone());
    }
    if !manifest.is_deleted(id) {
        return Err(Error::new(
            "artifact-gone",
            format!(
                "Artifact {id} is no longer in {}, or the token cannot see it there.",
                snapshot.location.repo
            ),
            format!(
                "Check the token's access. If the repository or branch was removed, {} takes the artifact off the list.",
                wording::for_each("artifact_delete", "`dsh-pages delete`", "deleting it")
            ),
        ));
    }
    if let Some(entry) = known {
        let entry = entry.clone().deleted(text::timestamp(host::runtime::now()));
        Registry::update(&pages.options.endpoint, |registry| registry.record(&entry))?;
    }
    Err(deleted(id))
}

pub(super) fn deleted(id: &ArtifactId) -> Error {
    Error::new(
        "deleted",
        format!("Artifact {id} was deleted, and its id is never used again."),
        wording::for_command(
            "Publish the page as a new artifact.",
            "To publish the page at a new link, run `dsh-pages publish` without --id.",
        ),
    )
}
