//! Loads a page and its assets from the workspace, through the path guard and within a size limit.

mod assets;
mod checkout;
mod document;
mod kind;
mod references;

use std::collections::BTreeSet;

use guard::PathRefusal;
use page::{Kind, Source};

pub use assets::{Asset, name_by_place, published_name};
use checkout::Checkout;
pub use checkout::path_in_checkout;
pub use document::{MAX_TITLE, Standalone, name_of, to_document};
pub use kind::PageKind;
pub use references::{NothingPublished, Published};

use crate::{
    config::RowValues,
    error::{Error, Result},
    host::workspace::{self, Failure},
    text::{self, quoted},
    wording,
};

const DEFAULT_MAX_PUBLISH_BYTES: u64 = 10 << 20;

pub fn max_publish_bytes(row: &RowValues) -> Result<u64> {
    let allowed = |bytes: u64| (bytes >= 1024).then_some(bytes);
    let chosen = row.checked("maxPublishBytes", "a whole number of at least 1024", allowed)?;
    Ok(chosen.unwrap_or(DEFAULT_MAX_PUBLISH_BYTES))
}

pub struct Loader {
    limit: u64,
    used: u64,
    /// The option that sets `limit`, for the error.
    limit_option: Option<&'static str>,
    /// Whether the path guard applies to files that the call names. Found files always pass it.
    guard_named: bool,
    follows_references: bool,
    /// Whether the call could have named more files, which warnings may then advise.
    takes_assets: bool,
    working_folder: Option<String>,
    /// The paths that the loader gives out start here.
    checkout: Checkout,
    /// Where the references of a page that is no file start.
    text_folder: String,
    /// Every workspace path that was read or listed, whether or not it was there.
    pub consulted: BTreeSet<String>,
}

impl Loader {
    pub fn new(limit: u64, limit_option: &'static str, guard_named: bool) -> Self {
        Self { limit_option: Some(limit_option), guard_named, ..Self::fixed(limit) }
    }

    /// With a limit that no option changes.
    pub fn fixed(limit: u64) -> Self {
        Self {
            limit,
            used: 0,
            limit_option: None,
            guard_named: true,
            follows_references: true,
            takes_assets: false,
            working_folder: None,
            checkout: Checkout::default(),
            text_folder: String::new(),
            consulted: BTreeSet::new(),
        }
    }

    /// For a caller whose relative paths start in this folder, and not at the workspace's root.
    pub fn starting_in(mut self, working_folder: Option<&str>) -> Self {
        let Some(folder) = working_folder else { return self };
        self.text_folder = match workspace::stat(folder) {
            Ok(entry) => self.enter(&entry.path),
            // Every relative reference then leads outside, as it does for the caller.
            Err(_) => "..".into(),
        };
        Self { working_folder: Some(folder.into()), ..self }
    }

    /// Moves to the checkout that holds a workspace path, and returns the path as seen from there.
    pub fn enter(&mut self, workspace_path: &str) -> String {
        self.checkout = Checkout::holding(workspace_path);
        self.checkout.inside(workspace_path).unwrap_or(workspace_path).into()
    }

    /// Of a path that the loader gave out.
    pub fn workspace_path(&self, path: &str) -> String {
        self.checkout.workspace_path(path)
    }

    pub fn taking_assets(self) -> Self {
        Self { takes_assets: true, ..self }
    }

    /// HTML that was not written in this workspace, and so picks up none of its files.
    pub fn self_contained(&mut self, html: String) -> Result<Source> {
        self.follows_references = false;
        self.content(html, Kind::Html)
    }

    pub fn file_or_folder(&mut self, given: &str, kind: Option<PageKind>) -> Result<Source> {
        let entry = self.locate(given)?;
        let path = self.enter(&entry.path);
        if entry.kind == workspace::Kind::Folder {
            return Ok(Source::Folder { path });
        }
        let bytes = self.read_named(given, &entry.path)?;
        let inferred = Kind::of_path(&path);
        if inferred.is_none() && !path.to_lowercase().ends_with(".txt") {
            return Err(Error::argument(
                format!("{} is not a page.", quoted(given)),
                "Give a .md, .markdown, .html, .htm or .txt file, or a folder. Other files are assets.",
            ));
        }
        let kind = kind.map(Kind::from).or(inferred).ok_or_else(|| {
            Error::argument(
                format!("{} could be Markdown or HTML.", quoted(given)),
                wording::for_command(
                    "Pass kind as markdown or html.",
                    "Pass --kind as markdown or html.",
                ),
            )
        })?;
        Ok(Source::File { path, kind, bytes })
    }

    pub fn content(&mut self, text: String, kind: Kind) -> Result<Source> {
        if text.trim().is_empty() {
            return Err(Error::argument("content is blank.", "Give the page's Markdown or HTML."));
        }
        self.spend("the text", text.len() as u64)?;
        Ok(Source::Inline { kind, text })
    }

    pub fn spend(&mut self, what: &str, bytes: u64) -> Result<()> {
        self.used += bytes;
        if self.used <= self.limit {
            return Ok(());
        }
        Err(Error::new(
            "too-large",
            format!(
                "With {what} ({}) the page and its assets exceed the limit of {}.",
                text::size(bytes),
                text::size(self.limit)
            ),
            match self.limit_option {
                Some(option) => {
                    format!(
                        "Publish fewer or smaller files, or {}raise {option}.",
                        wording::have_user()
                    )
                }
                None => "Use fewer or smaller files.".to_owned(),
            },
        ))
    }

    fn locate(&self, given: &str) -> Result<workspace::Entry> {
        let entry = workspace::locate(self.working_folder.as_deref(), given)
            .map_err(|failure| failure.explain(given))?;
        self.guard(given, path_in_checkout(&entry.path))?;
        Ok(entry)
    }

    fn guard(&self, given: &str, path: &str) -> Result<()> {
        match guard::screen_path(path) {
            Err(refusal) if self.guard_named => Err(Error::new(
                "refused-path",
                format!("{} is not published: {}.", quoted(given), why(refusal)),
                format!(
                    "Leave it out. If it holds nothing secret, {}give it another name.",
                    wording::have_user()
                ),
            )),
            _ => Ok(()),
        }
    }

    fn read_named(&mut self, given: &str, path: &str) -> Result<Vec<u8>> {
        self.read(path)?.map_err(|failure| failure.explain(given))
    }

    /// The outer error is the size limit, which stops the call; the inner one is about this file.
    fn read(&mut self, path: &str) -> Result<Result<Vec<u8>, Failure>> {
        self.consulted.insert(path.to_owned());
        let read = workspace::read(path, self.limit.saturating_sub(self.used));
        match &read {
            Ok(bytes) => self.spend(&quoted(path), bytes.len() as u64)?,
            Err(Failure::TooLarge(size)) => self.spend(&quoted(path), *size)?,
            Err(_) => {}
        }
        Ok(read)
    }
}

fn why(refusal: PathRefusal) -> &'static str {
    match refusal {
        PathRefusal::Hidden => "it is hidden, or in a hidden folder",
        PathRefusal::Credential => "its name is that of a credential file",
    }
}
