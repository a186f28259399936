//! An artifact's address, and its files.

use super::{Edition, INDEX};
use crate::{
    error::{Error, Result},
    github::Blob,
    pages::{
        Pages,
        id::ArtifactId,
        location::Location,
        manifest::Record,
        private,
        registry::{Entry, Registry},
        site::{self, Site},
        snapshot::{Listing, Snapshot},
    },
    sources::PageKind,
    text,
};

/// Where an artifact is or will be, and the state of that branch.
pub struct Spot {
    pub id: ArtifactId,
    pub(in crate::pages) snapshot: Snapshot,
    /// Without any key.
    pub url: String,
    /// Its entry in the registry, as the call found it.
    pub(in crate::pages) known: Option<Entry>,
}

impl Spot {
    pub(in crate::pages) fn new(
        pages: &Pages,
        id: ArtifactId,
        snapshot: Snapshot,
        known: Option<Entry>,
    ) -> Result<Self> {
        let url = url_at(pages, &snapshot.site, &snapshot.location, &id, known.as_ref())?;
        Ok(Self { id, snapshot, url, known })
    }

    /// Whether the registry has another artifact under this id.
    fn is_namesake(&self, pages: &Pages) -> bool {
        self.known.is_none() && pages.registry.contains(&self.id)
    }

    /// What leads a later call here.
    pub fn reference(&self, pages: &Pages) -> &str {
        if self.is_namesake(pages) { &self.url } else { self.id.as_str() }
    }

    /// A namesake gets no entry: the links that files and drafts have to the other would lead to it.
    pub(in crate::pages) fn record(&self, pages: &Pages, entry: &Entry) -> Result<()> {
        if self.is_namesake(pages) {
            return Ok(());
        }
        Registry::update(&pages.options.endpoint, |registry| registry.record(entry))
    }

    pub fn has_address(&self) -> bool {
        !self.url.starts_with(site::NO_ADDRESS_YET)
    }

    pub fn repository(&self) -> String {
        self.snapshot.location.repo.to_string()
    }

    pub fn link(&self, edition: &Edition) -> String {
        private::link(&self.url, edition.key.as_ref())
    }

    pub fn bytes(&mut self, pages: &Pages, blob: &Blob) -> Result<&[u8]> {
        self.snapshot.blobs.read(&pages.api, &self.snapshot.location.repo, blob)
    }

    /// The file that holds the author's source. Only the page knows whether a `source.html` is
    /// that, or one of the author's assets.
    pub fn source_name(&mut self, pages: &Pages, edition: &Edition) -> Result<&'static str> {
        let in_doubt = edition.kind == PageKind::Html
            && page::HTML_SOURCES.iter().any(|name| edition.files.contains_key(*name));
        let index = match edition.files.get(INDEX).filter(|_| in_doubt) {
            Some(blob) => self.bytes(pages, blob)?,
            None => &[],
        };
        Ok(page::source_name(edition.kind.into(), &String::from_utf8_lossy(index)))
    }

    /// Every file but the page and its source.
    pub fn assets(&mut self, pages: &Pages, edition: &Edition) -> Result<Listing> {
        let source = self.source_name(pages, edition)?;
        let mut files = edition.files.clone();
        files.retain(|name, _| name != INDEX && name != source);
        Ok(files)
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

    pub(in crate::pages) fn entry(&self, record: &Record, edition: &Edition) -> Entry {
        Entry::new(record, &self.snapshot.location, self.url.clone()).opened_as(edition)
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

/// The address that was recorded is better than a guess, unless the artifact has moved.
pub(in crate::pages) fn url_at(
    pages: &Pages,
    site: &Site,
    location: &Location,
    id: &ArtifactId,
    known: Option<&Entry>,
) -> Result<String> {
    let stated = site.stated_url(&pages.options, location).is_some();
    let in_place =
        |was: &Location| was.repo == location.repo && was.site_path(id) == location.site_path(id);
    let url = match known.filter(|entry| !stated && in_place(&entry.location)) {
        Some(entry) => entry.page_url().to_owned(),
        None => {
            (match site.url(&pages.options, location) {
                Err(_) if site.is_disabled() => site::NO_ADDRESS_YET.to_owned(),
                site_url => site_url?,
            }) + &location.site_path(id)
        }
    };
    Ok(if known.is_some_and(|entry| entry.private) { site::over_https(&url) } else { url })
}
