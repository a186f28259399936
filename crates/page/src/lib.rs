//! Turns sources into a bundle of files, with no I/O of its own.
//!
//! [`draft`] does the heavy work and needs no address; [`Draft::finish`] adds the head.

pub mod markdown;

use std::collections::BTreeMap;

/// Published name, joined by `/`, to content.
pub type Files = BTreeMap<String, File>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub bytes: Vec<u8>,
    /// The workspace path that it came from, if any.
    pub origin: Option<String>,
    /// Rendered from another file of the bundle, rather than written by the author.
    pub rendered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Html,
    Markdown,
}

impl Kind {
    /// By extension, in any letter case. `None` for `.txt` and for what is no page.
    pub fn of_path(_path: &str) -> Option<Self> {
        todo!()
    }

    pub fn of_content(_content: &str) -> Self {
        todo!()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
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
    /// The bytes of a file named in [`Request::kept`]. It may cost a round trip.
    fn read_kept(&mut self, name: &str) -> Result<Vec<u8>, Unavailable>;
    /// Mermaid source to SVG, or why not.
    fn draw(&mut self, source: &str, id: &str) -> Result<String, String>;
}

pub enum Source {
    /// A workspace file; its references are followed from its folder.
    File { path: String, kind: Kind, bytes: Vec<u8> },
    /// Text given in the call. References resolve to assets and kept files, then from the workspace root.
    Inline { kind: Kind, text: String },
    /// The stored source of a page, perhaps edited. References resolve to assets and kept files
    /// first, under the names that the first publish gave them, then from the workspace root.
    Stored { kind: Kind, text: String },
    /// A built site or a tree of Markdown.
    Folder { path: String },
}

pub struct Request {
    pub source: Source,
    /// Files named in the call, already read.
    pub assets: Files,
    /// Files that are published already and stay: name to git blob id, in hex.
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
}

pub struct Bundle {
    /// `index.html`, the author's source where that differs, and the assets.
    pub files: Files,
    pub warnings: Vec<String>,
}

pub fn draft(_request: Request, _context: &mut dyn Context) -> Result<Draft, Error> {
    todo!()
}

impl Draft {
    pub fn finish(self, _head: &Head) -> Bundle {
        todo!()
    }
}

/// One self-contained document, with its warnings, from the files of a finished bundle.
pub fn inline(_files: &Files) -> Result<(String, Vec<String>), Error> {
    todo!()
}

/// The name of the file that holds the author's source, given the published `index.html`.
pub fn source_name(_kind: Kind, _index_html: &str) -> &'static str {
    todo!()
}

/// A published HTML page without the marked tags.
pub fn strip_marked_tags(_html: &str) -> String {
    todo!()
}

/// The text of a file as people save it. `name` is for the error, and says whether it is HTML.
pub fn decode(_name: &str, _bytes: &[u8]) -> Result<String, Error> {
    todo!()
}

/// Applies exact, unique replacements, all or none.
pub fn apply_edits(_text: &str, _edits: &[(&str, &str)]) -> Result<String, Error> {
    todo!()
}
