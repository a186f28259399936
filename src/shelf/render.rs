//! From what an author gives to a self-contained document.

use super::{
    Shelf,
    document::{Document, Origin, Source, digest},
    name::Name,
    records::Kind,
};
use crate::{
    error::{Error, Result},
    host::workspace,
    sources::{Loader, NothingPublished, PageKind, Standalone, to_document},
    text::{self, quoted},
    wording,
};

/// A source and the files that it refers to, before they are encoded.
const MAX_GATHERED_BYTES: u64 = 32 << 20;

pub enum Input {
    Content(String),
    File(String),
    Edits(Vec<(String, String)>),
}

pub struct Renderer<'a> {
    pub shelf: &'a Shelf<'a>,
    pub name: &'a Name,
    pub kind: Kind,
    pub format: Option<PageKind>,
    pub warnings: Vec<String>,
}

impl Renderer<'_> {
    /// `current` is the stored file, if there is one.
    pub fn render(&mut self, input: &Input, current: Option<&[u8]>) -> Result<Document> {
        let current = current.map(|bytes| Document::parse(self.name, bytes.to_vec()));
        let document = match input {
            Input::Content(text) => self.content(text, current.and_then(Result::ok))?,
            Input::File(path) => self.file(path)?,
            Input::Edits(edits) => {
                self.edits(edits, current.ok_or_else(|| super::not_found(self.name))??)?
            }
        };
        if self.kind == Kind::Slides && !is_deck(&document) {
            return Err(Error::new(
                "empty-deck",
                "A slides deck must be HTML with at least one <section>.",
                wording::for_command(
                    "Write one <section> for each slide, or pass kind as html.",
                    "Write one <section> for each slide, or choose another --name.",
                ),
            ));
        }
        Ok(document)
    }

    fn content(&mut self, text: &str, current: Option<Document>) -> Result<Document> {
        self.check_size(text)?;
        let format = self.format.unwrap_or_else(|| guess_format(text, current.as_ref()));
        if format == PageKind::Markdown {
            return self.build(format, text.to_owned(), self.here(None));
        }
        let mentioned =
            |path: &&String| path.rsplit('/').next().is_some_and(|file| text.contains(file));
        if let Some(path) = current.iter().flat_map(Document::inlined).find(mentioned) {
            self.warnings.push(format!(
                "HTML content is stored as written, so {} is no longer inlined. {} instead.",
                text::file_name(path),
                wording::for_command("Pass file", "Name a file")
            ));
        }
        Ok(Document { html: text.to_owned(), source: None })
    }

    fn file(&mut self, given: &str) -> Result<Document> {
        let mut loader = loader(self.shelf.caller.working_folder.as_deref());
        let page::Source::File { path, kind, bytes } = loader.file_or_folder(given, self.format)?
        else {
            return Err(Error::argument(
                format!("{} is a folder, and an artifact is one document.", quoted(given)),
                "Name the page in it, such as its index.html.",
            ));
        };
        let text = page::decode(&path, &bytes)?;
        self.check_size(&text)?;
        self.build(kind.into(), text, self.here(Some(loader.workspace_path(&path))))
    }

    fn edits(&mut self, edits: &[(String, String)], current: Document) -> Result<Document> {
        let edits: Vec<_> = edits.iter().map(|(old, new)| (old.as_str(), new.as_str())).collect();
        let text = page::apply_edits(current.text(), &edits)?;
        self.check_size(&text)?;
        let Some(Source { format, origin, .. }) = current.source else {
            return Ok(Document { html: text, source: None });
        };
        let is_here = origin.workspace == self.workspace();
        let is_lost = |path: &&String| !is_here || workspace::stat(path).is_err();
        if let Some(path) = origin.inlined.iter().find(is_lost) {
            return Err(Error::new(
                "inlined-file-missing",
                format!(
                    "The artifact holds {}, which is gone or in another workspace, and an edit would lose it.",
                    quoted(path)
                ),
                "Edit it where that file is, or write the whole artifact again.",
            ));
        }
        self.build(format, text, if is_here { origin } else { self.here(None) })
    }

    /// Runs the page pipeline, and notes in `origin` which files it inlined.
    fn build(&mut self, format: PageKind, text: String, mut origin: Origin) -> Result<Document> {
        let (kind, mut loader) = (format.into(), loader(origin.folder.as_deref()));
        let source = match origin.file.as_deref().map(|file| loader.enter(file)) {
            Some(path) => page::Source::File { path, kind, bytes: text.clone().into_bytes() },
            None => page::Source::Inline { kind, text: text.clone() },
        };
        let request =
            page::Request { source, assets: Default::default(), kept: Default::default() };
        let draft = loader.draft(request, &mut NothingPublished)?;
        let Standalone { html, files, warnings } = to_document(draft, self.name.stem())?;
        self.warnings.extend(warnings);

        let paths =
            files.into_values().filter_map(|each| Some(loader.workspace_path(&each.origin?)));
        origin.inlined = paths.filter(|path| Some(path) != origin.file.as_ref()).collect();
        let has_source = format == PageKind::Markdown || !origin.inlined.is_empty();
        Ok(Document { html, source: has_source.then_some(Source { format, text, origin }) })
    }

    /// The origin of a source that this call gives.
    fn here(&self, file: Option<String>) -> Origin {
        // The note goes wherever the file is sent, so it holds no absolute path.
        let in_workspace = |folder| workspace::stat(folder).map_or("..".into(), |entry| entry.path);
        let folder = self.shelf.caller.working_folder.as_deref().map(in_workspace);
        let folder = folder.filter(|folder| file.is_none() && !folder.is_empty());
        Origin { workspace: self.workspace(), file, folder, inlined: Vec::new() }
    }

    fn workspace(&self) -> String {
        digest(self.shelf.caller.workspace.as_deref().unwrap_or_default())
    }

    /// The limit is on what an author writes and a model reads, not on the files inlined into it.
    fn check_size(&self, text: &str) -> Result<()> {
        let (length, limit) = (text::length(text), self.shelf.options.max_chars);
        if length <= limit {
            return Ok(());
        }
        Err(Error::new(
            "too-large",
            format!("The artifact has {length} characters, and the limit is {limit}."),
            format!(
                "Move images, scripts and data into files beside it and {}, or {}raise maxArtifactChars.",
                wording::for_command("pass file", "name its file"),
                wording::have_user()
            ),
        ))
    }
}

fn loader(working_folder: Option<&str>) -> Loader {
    Loader::fixed(MAX_GATHERED_BYTES).starting_in(working_folder)
}

fn is_deck(document: &Document) -> bool {
    document.format() == PageKind::Html && document.html.to_ascii_lowercase().contains("<section")
}

/// Any fragment is valid HTML, so text is taken for Markdown only on evidence.
fn guess_format(text: &str, current: Option<&Document>) -> PageKind {
    let earlier = current.filter(|current| current.format() == PageKind::Markdown);
    let is_markdown = match (opens_with_tag(text), earlier) {
        (true, Some(earlier)) => {
            opens_with_tag(earlier.text()) && page::Kind::of_content(text) == page::Kind::Markdown
        }
        (true, None) => false,
        (false, Some(_)) => true,
        (false, None) => has_markdown_syntax(text),
    };
    if is_markdown { PageKind::Markdown } else { PageKind::Html }
}

fn opens_with_tag(text: &str) -> bool {
    without_margin(text).starts_with('<')
}

fn without_margin(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_start()
}

/// In a fragment that has elements, only what comes before them counts: scripts and styles look
/// much like Markdown.
fn has_markdown_syntax(text: &str) -> bool {
    const LINE_STARTS: [&str; 12] =
        ["# ", "## ", "### ", "#### ", "- ", "* ", "1. ", "> ", "|", "```", "---", "==="];
    let text = without_margin(text).trim_end();
    let prose = text.split('<').next().filter(|_| text.contains("</")).unwrap_or(text);
    let is_block = |line: &str| LINE_STARTS.iter().any(|start| line.starts_with(start));
    prose.lines().any(is_block)
        || prose.trim_end().lines().any(str::is_empty)
        || ["**", "](", "`"].iter().any(|mark| prose.contains(mark))
}
