//! Finds an existing artifact by its id or link, and opens it.

pub(super) mod folder;
mod lookup;
mod reference;
mod spot;

use lookup::Lookup;
use reference::{Reference, same_page};
pub(super) use spot::url_at;
pub use spot::{Spot, no_such_file};

use super::{
    Pages,
    id::ArtifactId,
    manifest::Record,
    private::{self, Key},
    registry::Entry,
    snapshot::{Listing, Snapshot, Wants},
};
use crate::{
    error::{Error, Result},
    sources::PageKind,
    wording::{self, Place},
};

pub const INDEX: &str = "index.html";
pub const MARKDOWN_SOURCE: &str = "source.md";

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
    PageAndSource,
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
            let wants = |known: Option<&Entry>| Wants {
                id: Some(id.clone()),
                texts: texts(&prefetch, known, key.is_some()),
                viewer: pages.follows_token(),
                ..wants.clone()
            };
            let lookup = Lookup { pages, id, url: url.as_deref(), wants: &wants };
            if let Some((spot, record)) = lookup.find()? {
                return Ok(Self { spot, record, offered_key: key });
            }
        }
        let as_path = format!(" For a folder that you published, write ./{}", ids[0]);
        let as_path = wording::for_command("", if url.is_none() { &as_path } else { "" });
        Err(Error::new(
            "not-found",
            format!(
                "There is no artifact {} in the repositories in use.",
                url.unwrap_or_else(|| ids[0].to_string())
            ),
            format!(
                "Look for it with {}. For one in another repository, link that with {}.{as_path}",
                Place::List,
                Place::Repository
            ),
        ))
    }

    pub fn rev(&self) -> u64 {
        self.record.rev
    }

    /// Also gives the list the link of a private page, which only opening it can tell.
    pub fn open(&mut self, pages: &Pages) -> Result<Edition> {
        let edition =
            open(pages, &mut self.spot.snapshot, &self.record, self.offered_key.as_ref())?;
        let Some(key) = &edition.key else { return Ok(edition) };
        if Some(key) == self.offered_key.as_ref() {
            private::keep_key(&self.spot.id, key)?;
        }
        let known = self.spot.known.as_ref();
        let entry = self.spot.entry(&self.record, &edition).following(known);
        if known.is_none_or(|known| known.url != entry.url) {
            // The key is kept, so the next call can try this again.
            let _ = self.spot.record(pages, &entry);
        }
        Ok(edition)
    }

    /// A private page's link has a key only if that opens the page as it is now.
    pub fn link(&mut self, pages: &Pages) -> String {
        let is_current =
            |known: &&Entry| known.rev == self.rev() && !known.key_fragment().is_empty();
        match self.spot.known.as_ref().filter(is_current) {
            Some(known) => format!("{}{}", self.spot.url, known.key_fragment()),
            None => match self.open(pages) {
                Ok(edition) => self.spot.link(&edition),
                Err(_) => self.spot.url.clone(),
            },
        }
    }
}

/// Whether this machine has ever seen the artifact private. Its keys outlive the registry.
pub fn is_private(pages: &Pages, reference: &str) -> Result<bool> {
    let Ok(Reference { ids, .. }) = Reference::parse(pages, reference) else { return Ok(false) };
    for id in &ids {
        if pages.registry.entry(id).is_some_and(|entry| entry.private) || private::has_key(id)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What names this machine's artifact with that id, even if the repository in use has another.
pub fn exact_reference(pages: &Pages, id: &str) -> String {
    let moved = known(pages, id).filter(|entry| lookup::other_home(pages, entry).is_some());
    moved.map_or_else(|| id.to_owned(), |entry| entry.page_url().to_owned())
}

/// The registry's entry for an id, or for a link that it has recorded. Asks GitHub nothing.
pub(super) fn known(pages: &Pages, reference: &str) -> Option<Entry> {
    let Reference { ids, url, .. } = Reference::parse(pages, reference).ok()?;
    let entry = pages.registry.entry(ids.first()?)?;
    url.is_none_or(|url| same_page(&url, entry.page_url())).then_some(entry)
}

/// For a caller that goes by the entry alone. Asks GitHub only if the reference is a bare id and
/// another repository is in use, and leaves any other fault for the caller to meet.
pub(super) fn refuse_ambiguous(pages: &Pages, reference: &str, entry: &Entry) -> Result<()> {
    let is_bare = Reference::parse(pages, reference)?.url.is_none();
    if !is_bare || lookup::other_home(pages, entry).is_none() {
        return Ok(());
    }
    match Artifact::find(pages, reference, Prefetch::Nothing) {
        Err(error) if error.code == "ambiguous-id" => Err(error),
        _ => Ok(()),
    }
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
        (Prefetch::Source | Prefetch::PageAndSource, Some(PageKind::Html)) => {
            vec![INDEX, "source.html"]
        }
        (Prefetch::Source | Prefetch::PageAndSource, _) => {
            vec![INDEX, MARKDOWN_SOURCE, "source.html"]
        }
    };
    names.into_iter().map(str::to_owned).collect()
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
