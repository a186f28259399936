//! Loads a page and its assets from the workspace, through the path guard and within a size limit.

use std::collections::BTreeSet;

use guard::PathRefusal;
use page::{Child, Draft, File, Files, Kind, Source, Unavailable};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    config::RowValues,
    error::{Error, Result},
    given::given,
    host::{
        diagrams,
        workspace::{self, Failure},
    },
    text::{self, quoted},
    wording,
};

const DEFAULT_MAX_PUBLISH_BYTES: u64 = 10 << 20;
const MAX_FOLDER_ENTRIES: u32 = 20_000;
const MAX_NAME_PARTS: usize = 32;
const MAX_NAME_PART_BYTES: usize = 255;

/// [`Kind`] as arguments, results and stored formats spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PageKind {
    Html,
    Markdown,
}

impl PageKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Markdown => "markdown",
        }
    }
}

impl From<Kind> for PageKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Html => Self::Html,
            Kind::Markdown => Self::Markdown,
        }
    }
}

impl From<PageKind> for Kind {
    fn from(kind: PageKind) -> Self {
        match kind {
            PageKind::Html => Self::Html,
            PageKind::Markdown => Self::Markdown,
        }
    }
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Asset {
    pub path: String,
    /// Published name, such as img/a.png. Default: the file's name.
    #[serde(default, deserialize_with = "given")]
    pub name: Option<String>,
}

/// Gives each asset under the page's folder the name by which the page refers to it. A page that
/// is no file counts as lying in `current_folder`. All paths are absolute.
pub fn name_by_place(assets: &mut [Asset], page: Option<&str>, current_folder: Option<&str>) {
    let is_folder =
        |path| workspace::stat(path).is_ok_and(|entry| entry.kind == workspace::Kind::Folder);
    let Some(base) = page.or(current_folder).filter(|_| !assets.is_empty()) else { return };
    let separator = if base.starts_with('/') { '/' } else { '\\' };
    let folder = match page {
        Some(file) if !is_folder(file) => {
            file.rsplit_once(separator).map_or(file, |(folder, _)| folder)
        }
        _ => base.trim_end_matches(separator),
    };
    for asset in assets.iter_mut().filter(|asset| asset.name.is_none()) {
        let below = asset.path.strip_prefix(folder).and_then(|rest| rest.strip_prefix(separator));
        asset.name = below.map(|name| name.replace(separator, "/"));
    }
}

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
    /// Every path that was read or listed, whether or not it was there.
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
            consulted: BTreeSet::new(),
        }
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
        let (path, entry_kind) = self.locate(given)?;
        if entry_kind == workspace::Kind::Folder {
            return Ok(Source::Folder { path });
        }
        let bytes = self.read_named(given, &path)?;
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
            return Err(Error::argument(
                wording::for_command("content is blank.", "Standard input is blank."),
                "Give the page's Markdown or HTML.",
            ));
        }
        self.spend("the text", text.len() as u64)?;
        Ok(Source::Inline { kind, text })
    }

    pub fn assets(&mut self, assets: &[Asset]) -> Result<Files> {
        let mut files = Files::new();
        for asset in assets {
            let (path, _) = self.locate(&asset.path)?;
            let name = asset.name.as_deref().or(path.rsplit('/').next()).unwrap_or_default();
            let name = self.asset_name(name)?;
            let bytes = self.read_named(&asset.path, &path)?;
            let file = File { bytes, origin: Some(path), rendered: false };
            if files.insert(name.clone(), file).is_some() {
                return Err(Error::argument(
                    format!("Two assets would be published as {}.", quoted(&name)),
                    "Give one of them another name.",
                ));
            }
        }
        Ok(files)
    }

    pub fn draft(
        &mut self,
        request: page::Request,
        published: &mut dyn Published,
    ) -> Result<Draft> {
        Ok(page::draft(request, &mut Lent { loader: self, published })?)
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

    fn locate(&self, given: &str) -> Result<(String, workspace::Kind)> {
        let entry = workspace::stat(given).map_err(|failure| failure.explain(given))?;
        self.guard(given, &entry.path)?;
        Ok((entry.path, entry.kind))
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

    fn asset_name(&self, name: &str) -> Result<String> {
        let name = published_name(name);
        let bad_part = |part: &str| {
            part.is_empty() || part.starts_with('.') || part.len() > MAX_NAME_PART_BYTES
        };
        if name.split('/').any(bad_part)
            || name.split('/').count() > MAX_NAME_PARTS
            || name.contains('\\')
            || text::first_hidden_character(name).is_some()
        {
            return Err(Error::argument(
                format!("{} cannot be an asset's name.", quoted(name)),
                "Use a relative name such as img/chart.png, with / between folders and no part that starts with a dot.",
            ));
        }
        if matches!(name, "index.html" | "source.md") {
            return Err(Error::argument(
                format!("The name {name} belongs to the page itself."),
                "Give the asset another name.",
            ));
        }
        self.guard(name, name)?;
        Ok(name.to_owned())
    }
}

/// A name as a caller may write it, like a relative path.
pub fn published_name(given: &str) -> &str {
    given.trim_start_matches("./")
}

fn why(refusal: PathRefusal) -> &'static str {
    match refusal {
        PathRefusal::Hidden => "it is hidden, or in a hidden folder",
        PathRefusal::Credential => "its name is that of a credential file",
    }
}

/// The files that a page already has at its destination.
pub trait Published {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>>;

    /// False when the page is only being rebuilt, and so must not pick up new files.
    fn may_grow(&self) -> bool {
        true
    }
}

pub struct NothingPublished;

impl Published for NothingPublished {
    fn read(&mut self, _name: &str) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

struct Lent<'a> {
    loader: &'a mut Loader,
    published: &'a mut dyn Published,
}

impl Lent<'_> {
    fn admit(&self, path: &str) -> Result<(), Unavailable> {
        if !self.loader.follows_references || !self.published.may_grow() {
            return Err(Unavailable::Missing);
        }
        guard::screen_path(path).map_err(|refusal| Unavailable::Refused(why(refusal).to_owned()))
    }
}

impl page::Context for Lent<'_> {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, Unavailable> {
        self.admit(path)?;
        self.loader.read(path).map_err(fatal)?.map_err(unavailable)
    }

    fn children(&mut self, folder: &str) -> Result<Vec<Child>, Unavailable> {
        self.admit(folder)?;
        self.loader.consulted.insert(folder.to_owned());
        let entries = match workspace::children(folder, MAX_FOLDER_ENTRIES) {
            // Leaving a whole folder out would publish a site with a hole in it.
            Err(failure @ (Failure::TooLarge(_) | Failure::Failed(_))) => {
                return Err(fatal(failure.explain(folder)));
            }
            entries => entries.map_err(unavailable)?,
        };
        let children = entries.into_iter().map(|entry| Child {
            is_folder: entry.kind == workspace::Kind::Folder,
            path: entry.path,
        });
        Ok(children.collect())
    }

    fn read_kept(&mut self, name: &str) -> Result<Vec<u8>, Unavailable> {
        self.published.read(name).map_err(fatal)?.ok_or(Unavailable::Missing)
    }

    fn draw(&mut self, source: &str, id: &str) -> Result<String, String> {
        diagrams::draw(source, id)
    }

    fn way_to_add_a_file(&self) -> Option<&'static str> {
        let way = wording::for_command("name it in `assets`", "name it with --asset");
        wording::for_panel(self.loader.takes_assets.then_some(way), None)
    }
}

fn fatal(error: Error) -> Unavailable {
    Unavailable::Fatal(error.into())
}

fn unavailable(failure: Failure) -> Unavailable {
    match failure {
        Failure::Missing => Unavailable::Missing,
        failure => Unavailable::Refused(failure.cause()),
    }
}
