//! Turns sources into a bundle of files, with no I/O of its own.
//!
//! [`draft`] does the heavy work and needs no address; [`Draft::finish`] adds the head.

mod address;
mod edits;
mod finish;
mod import_map;
mod inline;
pub mod markdown;
mod marked;
mod media;
mod names;
mod record;
mod scan;
mod site;
mod splice;
mod text;
mod warnings;

use std::collections::BTreeMap;

pub use edits::apply_edits;
pub use inline::{MAX_INLINED_BYTES, inline};
pub use marked::{source_name, strip_marked_tags};
pub use media::media_type;
pub use names::HTML_SOURCES;
pub use site::MAX_FILES;
pub use text::{decode, refuse_blank};

/// Published name, joined by `/`, to content.
pub type Files = BTreeMap<String, File>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub bytes: Vec<u8>,
    /// The workspace path that it came from, if any.
    pub origin: Option<String>,
    /// Rendered from another file of the bundle, rather than written by the author.
    pub rendered: bool,
    /// Whether references and links lead to it from the front page. The front page counts, and so
    /// does the source of each page that counts. False for a file that is there only because it was
    /// named or lies in the folder, or that only a kept file refers to, since those are not read.
    pub referred_to: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Html,
    Markdown,
}

impl Kind {
    /// By extension, in any letter case. `None` for `.txt` and for what is no page.
    pub fn of_path(path: &str) -> Option<Self> {
        match names::extension(path).as_str() {
            "html" | "htm" => Some(Self::Html),
            "md" | "markdown" | "mdown" => Some(Self::Markdown),
            _ => None,
        }
    }

    /// HTML if it opens with a doctype or an `<html>` tag.
    pub fn of_content(content: &str) -> Self {
        let start = content.trim_start_matches(|c: char| c.is_whitespace() || c == text::BOM);
        let is_doctype = text::after_prefix(start, "<!doctype")
            .is_some_and(|rest| text::after_prefix(rest.trim_start(), "html").is_some());
        let is_root = text::after_prefix(start, "<html")
            .is_some_and(|rest| rest.starts_with(|c: char| c == '>' || c.is_ascii_whitespace()));
        if is_doctype || is_root { Self::Html } else { Self::Markdown }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
}

impl Error {
    fn new(code: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }
}

/// Why a file cannot be had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unavailable {
    Missing,
    /// Left out, for a reason that completes "NAME was left out: ".
    Refused(String),
    /// Stops the draft, such as a size limit.
    Fatal(Error),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Child {
    pub path: String,
    pub is_folder: bool,
}

/// What the caller lends. Workspace paths are relative, normalised and joined by `/`.
pub trait Context {
    /// The caller applies the path guard and the size limit.
    fn read(&mut self, path: &str) -> Result<Vec<u8>, Unavailable>;
    fn children(&mut self, folder: &str) -> Result<Vec<Child>, Unavailable>;
    /// The workspace path of the file that has this absolute path, if it is one of the workspace's.
    fn workspace_path(&mut self, _absolute: &str) -> Option<String> {
        None
    }
    /// Where the references of a page that is no file start.
    fn text_folder(&self) -> &str {
        ""
    }
    /// The bytes of a file named in [`Request::kept`], or of the `index.html` that is being
    /// replaced (`Missing` is a fine answer for that one). It may cost a round trip.
    fn read_kept(&mut self, name: &str) -> Result<Vec<u8>, Unavailable>;
    /// Mermaid source to SVG, or why not.
    fn draw(&mut self, source: &str, id: &str) -> Result<String, String>;
    /// Completes "To publish it, " in a warning, if the author can add to [`Request::assets`].
    fn way_to_add_a_file(&self) -> Option<&'static str> {
        None
    }
}

pub enum Source {
    /// A workspace file; its references are followed from its folder.
    File { path: String, kind: Kind, bytes: Vec<u8> },
    /// Text given in the call. References resolve to assets and kept files, then from
    /// [`Context::text_folder`].
    Inline { kind: Kind, text: String },
    /// The stored source of a page, perhaps edited. References resolve to assets and kept files
    /// first, under the names that the first publish gave them, then as inline text's do.
    Stored { kind: Kind, text: String },
    /// A built site or a tree of Markdown.
    Folder { path: String },
}

pub struct Request {
    pub source: Source,
    /// Files named in the call, already read.
    pub assets: Files,
    /// Files that are published already, but for the old source: name to git blob id, in hex.
    pub kept: BTreeMap<String, String>,
}

/// What goes into the head of the pages.
pub struct Head<'a> {
    pub title: &'a str,
    pub description: Option<&'a str>,
    /// The page's address, ending in `/`, where known.
    pub url: Option<&'a str>,
    pub csp: &'a str,
    pub noindex: bool,
}

pub struct Draft {
    pub kind: Kind,
    /// From the document, as plain text on one line.
    pub title: Option<String>,
    pub description: Option<String>,
    site: site::Site,
}

pub struct Bundle {
    /// `index.html`, the author's source where that differs, and the assets.
    pub files: Files,
    /// Files of [`Request::kept`] that leave: nothing refers to them, or their folder lost them.
    pub dropped: Vec<String>,
    pub warnings: Vec<String>,
}

/// The text of an HTML document's `<title>`, or else of its first `<h1>`.
pub fn title_of(html: &str) -> Option<String> {
    scan::outline(html).title()
}

/// HTML with the head and the charset that publishing would add, and its addresses as they are.
pub fn as_document(html: &str, default_title: &str) -> String {
    let outline = scan::outline(html);
    let title = outline.title();
    let additions = marked::Additions {
        tags: "",
        title: title.as_deref().unwrap_or(default_title),
        wraps_fragment: true,
        needs_charset: !html.is_ascii(),
    };
    additions.splice(html, &outline).apply_to_text(html)
}

/// Reads the source and all that it refers to, and renders the Markdown.
pub fn draft(request: Request, context: &mut dyn Context) -> Result<Draft, Error> {
    let site = site::gather(request, context)?;
    let (kind, title, description) = site.summary();
    Ok(Draft { kind, title, description, site })
}

impl Draft {
    pub fn finish(self, head: &Head) -> Bundle {
        finish::bundle(self.site, head)
    }
}
