//! Finds an existing artifact by its id or link, and opens it.

use super::{
    Pages,
    id::ArtifactId,
    location::{Location, Target},
    manifest::Record,
    options::Strategy,
    private::{self, Key},
    registry::{Entry, Registry, Status},
    site::Site,
    snapshot::{Listing, Snapshot, Wants},
};
use crate::{
    error::{Error, Result},
    github::{Blob, Endpoint},
    host,
    sources::PageKind,
    text,
};

pub const INDEX: &str = "index.html";
/// The page and its source, under every name that they can have.
pub const PAGE_FILES: [&str; 3] = [INDEX, "source.md", "source.html"];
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

/// Where an artifact is or will be, and the state of that branch.
pub struct Spot {
    pub id: ArtifactId,
    pub(super) snapshot: Snapshot,
    /// Without any key.
    pub url: String,
}

impl Spot {
    pub(super) fn new(pages: &Pages, id: ArtifactId, snapshot: Snapshot) -> Result<Self> {
        let known = pages.registry.entry(&id);
        let url = url_at(pages, &snapshot.site, &snapshot.location, &id, known.as_ref())?;
        Ok(Self { id, snapshot, url })
    }

    pub fn repository(&self) -> String {
        self.snapshot.location.repo.to_string()
    }

    pub fn link(&self, edition: &Edition) -> String {
        private::link(&self.url, edition.key.as_ref())
    }

    /// The link with whatever key the registry has for it, found without opening the artifact.
    pub fn known_link(&self, pages: &Pages) -> String {
        let known = pages.registry.entry(&self.id);
        format!("{}{}", self.url, known.as_ref().map_or("", Entry::key_fragment))
    }

    pub fn bytes(&mut self, pages: &Pages, blob: &Blob) -> Result<&[u8]> {
        self.snapshot.blobs.read(&pages.api, &self.snapshot.location.repo, blob)
    }

    /// The file that holds the author's source.
    pub fn source_name(&mut self, pages: &Pages, edition: &Edition) -> Result<&'static str> {
        let index = match edition.kind {
            PageKind::Html => self.text(pages, edition, INDEX)?,
            PageKind::Markdown => String::new(),
        };
        Ok(page::source_name(edition.kind.into(), &index))
    }

    pub fn source(&mut self, pages: &Pages, edition: &Edition) -> Result<String> {
        let name = self.source_name(pages, edition)?;
        self.as_written(pages, edition, name)
    }

    /// A file's text without the tags that publishing added.
    pub fn as_written(&mut self, pages: &Pages, edition: &Edition, name: &str) -> Result<String> {
        let text = self.text(pages, edition, name)?;
        let rendered = edition.kind == PageKind::Markdown && name == INDEX;
        let marked = page::Kind::of_path(name) == Some(page::Kind::Html) && !rendered;
        Ok(if marked { page::strip_marked_tags(&text) } else { text })
    }

    fn text(&mut self, pages: &Pages, edition: &Edition, name: &str) -> Result<String> {
        let blob =
            edition.files.get(name).ok_or_else(|| no_such_file(&self.id, name, &edition.files))?;
        Ok(page::decode(name, self.bytes(pages, blob)?)?)
    }

    pub(super) fn entry(&self, record: &Record, edition: &Edition) -> Entry {
        Entry {
            title: edition.title.clone(),
            description: edition.description.clone(),
            kind: edition.kind,
            ..Entry::new(record, &self.snapshot.location, self.link(edition))
        }
    }
}

pub fn no_such_file(id: &ArtifactId, name: &str, files: &Listing) -> Error {
    let names: Vec<_> = files.keys().map(|name| text::file_name(name)).collect();
    Error::new(
        "file-not-found",
        format!("Artifact {id} has no file {}.", text::quoted(name)),
        format!("Its files are: {}.", text::shorten(&names.join(", "), 600)),
    )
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
            let record = record_in(pages, &snapshot, id, known.as_ref())?;
            let spot = Spot::new(pages, id.clone(), snapshot)?;
            // The same id on someone else's site is another artifact.
            let named = |url: &String| {
                same_page(url, &spot.url)
                    || known.as_ref().is_some_and(|entry| same_page(url, entry.page_url()))
            };
            if url.as_ref().is_none_or(named) {
                return Ok(Self { spot, record, offered_key: key });
            }
        }
        Err(Error::new(
            "not-found",
            format!(
                "There is no artifact {} in the repositories in use.",
                url.unwrap_or_else(|| ids[0].to_string())
            ),
            "artifact_list shows the ids. For one in another repository, link that with artifact_repository.",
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
        (Prefetch::Source, Some(PageKind::Markdown)) => vec!["source.md"],
        (Prefetch::Source, Some(PageKind::Html)) => vec![INDEX, "source.html"],
        (Prefetch::Source, None) => PAGE_FILES.to_vec(),
    };
    names.into_iter().map(str::to_owned).collect()
}

fn read_known(pages: &Pages, entry: &Entry, wants: &Wants) -> Result<Snapshot> {
    if entry.status == Status::Deleted {
        return Err(deleted(&entry.id));
    }
    let target = Target::from(entry.location.clone());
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
            "Check the token's access. If the repository or branch was removed, artifact_delete takes the artifact off the list.",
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
        "Publish the page as a new artifact.",
    )
}

/// The address that was recorded is better than a guess, unless the repository has been renamed.
pub(super) fn url_at(
    pages: &Pages,
    site: &Site,
    location: &Location,
    id: &ArtifactId,
    known: Option<&Entry>,
) -> Result<String> {
    let stated = site.stated_url(&pages.options, location).is_some();
    match known.filter(|entry| !stated && entry.location.repo == location.repo) {
        Some(entry) => Ok(entry.page_url().to_owned()),
        None => Ok(site.url(&pages.options, location)? + &location.site_path(id)),
    }
}

fn same_page(one: &str, other: &str) -> bool {
    let without_scheme = |url: &str| url.split_once("://").map(|(_, rest)| rest.to_lowercase());
    without_scheme(one) == without_scheme(other)
}

/// An id, or a link with the ids that it could stand for.
struct Reference {
    ids: Vec<ArtifactId>,
    url: Option<String>,
    key: Option<Key>,
}

impl Reference {
    fn parse(pages: &Pages, text: &str) -> Result<Self> {
        let (address, fragment) = text.trim().split_once('#').unwrap_or((text.trim(), ""));
        let key = Key::parse(fragment);
        let Some(url) = Endpoint::plain_url(address.split('?').next().unwrap_or_default()) else {
            return Ok(Self { ids: vec![ArtifactId::parse(address)?], url: None, key });
        };
        let bare = url.as_str().trim_end_matches(INDEX).trim_end_matches('/');
        let url = format!("{bare}/");
        let last = bare.rsplit('/').next().unwrap_or_default();
        let ids = match pages
            .registry
            .entries()
            .into_iter()
            .find(|entry| same_page(entry.page_url(), &url))
        {
            Some(entry) => vec![entry.id],
            None => {
                let unprefixed =
                    last.strip_prefix(&pages.options.repo_prefix).filter(|id| *id != last);
                let mut ids = vec![ArtifactId::parse(last)?];
                ids.extend(unprefixed.and_then(|id| ArtifactId::parse(id).ok()));
                ids
            }
        };
        Ok(Self { ids, url: Some(url), key })
    }
}
