//! From a workspace file or a shelf draft to the one document that html.run takes.

use page::{Child, Files, Kind, Source, Unavailable};

use super::{HtmlRun, draft_identity};
use crate::{
    error::{Error, Result},
    host::diagrams,
    links, paths,
    screening::Screening,
    shelf,
    sources::{self, Loader, NothingPublished, Standalone},
    text::{self, file_name, quoted},
    wording,
};

pub enum Subject {
    File { path: String, inline: bool },
    Shelf(String),
}

pub struct Document {
    /// For a person to recognise it by.
    pub label: String,
    /// An absolute path, which is the page's identity at html.run.
    pub identity: String,
    /// The file of the shelf draft that it is.
    pub draft: Option<String>,
    pub html: String,
    /// Workspace paths, with their sizes.
    pub inlined: Vec<(String, u64)>,
    pub warnings: Vec<String>,
    /// Whether this machine has published it privately on GitHub Pages.
    pub was_private: bool,
}

impl Document {
    pub fn title(&self) -> String {
        shelf::document::title_of(&self.html).unwrap_or_else(|| self.label.clone())
    }
}

pub(super) fn build(
    service: &HtmlRun,
    subject: Subject,
    screening: &mut Screening,
) -> Result<Document> {
    let options = &service.options;
    let mut loader =
        Loader::new(options.max_publish_bytes, "maxPublishBytes", options.block_secrets)
            .starting_in(service.caller.working_folder.as_deref());
    let (document, ids) = match subject {
        Subject::Shelf(name) => {
            let draft = shelf::promoted(service.config, &name)?;
            loader.spend("the draft", draft.html.len() as u64)?;
            let label = format!("the shelf draft {}", quoted(&draft.name));
            let identity = draft_identity::of(&draft.location)?;
            let ids = links::all(&draft.location)?.into_values().collect();
            let document = Document {
                draft: Some(draft.location),
                warnings: draft.warnings,
                html: page::as_document(&draft.html, &draft.name),
                ..as_written(label, identity, draft.html, screening)
            };
            (document, ids)
        }
        Subject::File { path, inline } => (
            of_file(service, loader, &path, inline, screening)?,
            links::in_workspace(service.caller, &path)?,
        ),
    };
    Ok(Document { was_private: links::first_private(ids)?.is_some(), ..document })
}

fn of_file(
    service: &HtmlRun,
    mut loader: Loader,
    given: &str,
    inline: bool,
    screening: &mut Screening,
) -> Result<Document> {
    let Source::File { path, kind, bytes } = read_file(&mut loader, given)? else {
        return Err(Error::argument(
            format!("{} is a folder, and html.run takes one page.", quoted(given)),
            wording::for_command(
                "Name its front page, or publish the folder with artifact_publish.",
                "Name its front page, or publish the folder with --to pages.",
            ),
        ));
    };
    let workspace = service.caller.workspace.as_deref().unwrap_or_default();
    let identity = identity(workspace, given, &loader.workspace_path(&path));
    if kind == Kind::Html && !inline {
        let html = page::decode(&path, &bytes)?;
        page::refuse_blank(&path, &html)?;
        return Ok(as_written(file_name(&path), identity, html, screening));
    }
    let source = Source::File { path: path.clone(), kind, bytes };
    let name = sources::name_of(&source);
    let request = page::Request { source, assets: Files::new(), kept: Default::default() };
    let draft = match inline {
        true => loader.draft(request, &mut NothingPublished)?,
        false => page::draft(request, &mut NoFiles)?,
    };
    inlined(draft, &name, &path, identity, screening)
}

/// The loader's own advice for another kind of file names arguments that this tool lacks.
fn read_file(loader: &mut Loader, given: &str) -> Result<Source> {
    loader.file_or_folder(given, None).map_err(|error| match error.code {
        "invalid-argument" => {
            Error { hint: "Give a .html, .htm, .md or .markdown file.".into(), ..error }
        }
        _ => error,
    })
}

fn as_written(
    label: String,
    identity: String,
    html: String,
    screening: &mut Screening,
) -> Document {
    screening.check(&label, html.as_bytes());
    let (inlined, warnings) = (Vec::new(), Vec::new());
    Document { label, identity, draft: None, html, inlined, warnings, was_private: false }
}

fn inlined(
    draft: page::Draft,
    name: &str,
    path: &str,
    identity: String,
    screening: &mut Screening,
) -> Result<Document> {
    let Standalone { html, files, warnings } = sources::to_document(draft, name)?;
    // The parts are screened in place of the whole, so that a finding names a file and its line.
    screening.check_bundle(&files);

    let origins =
        files.values().filter_map(|file| Some((file.origin.clone()?, file.bytes.len() as u64)));
    let mut inlined: Vec<_> = origins.filter(|(origin, _)| origin != path).collect();
    inlined.sort();
    inlined.dedup_by(|a, b| a.0 == b.0);
    let label = text::file_name(path);
    Ok(Document { label, identity, draft: None, html, inlined, warnings, was_private: false })
}

/// The path as the official clients send it: absolute and normalised, with no link resolved.
fn identity(workspace: &str, given: &str, inside: &str) -> String {
    let separator = if workspace.starts_with('/') { "/" } else { "\\" };
    let inside = inside.replace('/', separator);
    let root = given.strip_suffix(&inside).filter(|root| {
        let is_normal =
            !root.contains("//") && !root.split(['/', '\\']).any(|part| matches!(part, "." | ".."));
        paths::is_absolute(root) && is_normal
    });
    format!("{}{separator}{inside}", root.unwrap_or(workspace).trim_end_matches(['/', '\\']))
}

struct NoFiles;

impl page::Context for NoFiles {
    fn read(&mut self, _path: &str) -> Result<Vec<u8>, Unavailable> {
        Err(Unavailable::Refused(wording::for_command("noInline is set", "inlining is off").into()))
    }

    fn children(&mut self, _folder: &str) -> Result<Vec<Child>, Unavailable> {
        Err(Unavailable::Missing)
    }

    fn read_kept(&mut self, _name: &str) -> Result<Vec<u8>, Unavailable> {
        Err(Unavailable::Missing)
    }

    fn draw(&mut self, source: &str, id: &str) -> Result<String, String> {
        diagrams::draw(source, id)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_spelling_of_a_path_has_the_official_identity() {
        for (workspace, given, expected) in [
            ("/w", "./a/../b/p.html", "/w/b/p.html"),
            ("/w/", "b/p.html", "/w/b/p.html"),
            ("/w", "/w/a/../b/p.html", "/w/b/p.html"),
            ("/link", "/real/b/p.html", "/real/b/p.html"),
            (r"C:\w", "b/p.html", r"C:\w\b\p.html"),
        ] {
            assert_eq!(super::identity(workspace, given, "b/p.html"), expected);
        }
    }
}
