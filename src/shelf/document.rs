//! An artifact's file. A page that was made from something else ends with a comment that holds its
//! source, so that the two are written, kept and restored as one.

use serde::{Deserialize, Serialize};

use super::name::Name;
use crate::{
    error::Result,
    sources::{MAX_TITLE, PageKind},
};

const OPENING: &str = "\n<!--dsh-pages-source ";
const CLOSING: &str = "-->";

pub struct Document {
    pub html: String,
    /// `None` if the HTML is what its author wrote.
    pub source: Option<Source>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub format: PageKind,
    pub text: String,
    #[serde(flatten)]
    pub origin: Origin,
}

/// Where the files that a source refers to were found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// A digest of the workspace's path.
    pub workspace: String,
    pub file: Option<String>,
    /// Where the references of a source with no file start, if not at the workspace's root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    pub inlined: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Note<S> {
    /// A digest of the HTML, which shows whether another program has changed it since.
    page: String,
    source: S,
}

impl Document {
    pub fn parse(name: &Name, bytes: Vec<u8>) -> Result<Self> {
        // What was written comes back exactly. Only a file from elsewhere needs decoding.
        let text = String::from_utf8(bytes)
            .or_else(|error| page::decode(&name.file(), error.as_bytes()))?;
        Ok(Self::of_text(text))
    }

    fn of_text(mut html: String) -> Self {
        let found = html.rfind(OPENING).and_then(|start| {
            let (json, after) = html[start + OPENING.len()..].split_once(CLOSING)?;
            let note: Note<Source> = serde_json::from_str(json).ok()?;
            Some((start..html.len() - after.len(), note))
        });
        let source = found.and_then(|(span, note)| {
            html.replace_range(span, "");
            (note.page == digest(&html)).then_some(note.source)
        });
        Self { html, source }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Some(source) = &self.source else { return self.html.clone().into_bytes() };
        let json = serde_json::to_string(&Note { page: digest(&self.html), source })
            .expect("a note has string keys");
        // With no angle bracket, nothing in it can end the comment or open a tag.
        let json = json.replace('<', "\\u003c").replace('>', "\\u003e");
        [&self.html, OPENING, &json, CLOSING].concat().into_bytes()
    }

    /// What its author wrote.
    pub fn text(&self) -> &str {
        self.source.as_ref().map_or(&self.html, |source| &source.text)
    }

    pub fn format(&self) -> PageKind {
        self.source.as_ref().map_or(PageKind::Html, |source| source.format)
    }

    pub fn inlined(&self) -> &[String] {
        self.source.as_ref().map_or(&[], |source| &source.origin.inlined)
    }

    pub fn title(&self) -> Option<String> {
        title_of(&self.html)
    }
}

pub fn title_of(html: &str) -> Option<String> {
    crate::text::to_line(&page::title_of(html)?, MAX_TITLE)
}

pub(super) fn title_of_file(bytes: &[u8]) -> Option<String> {
    title_of(&String::from_utf8_lossy(bytes))
}

pub fn digest(text: &str) -> String {
    sha1_smol::Sha1::from(text).hexdigest()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const AWKWARD: &str = "(\\PC|-->|--!>|<!--|\r\n|\n<!--dsh-pages-source |\\\\u003c){0,12}";

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn page_and_source_come_back_exactly(html in AWKWARD, text in AWKWARD) {
            let source = Source { format: PageKind::Markdown, text, origin: Origin::default() };
            let written = Document { html, source: Some(source) };
            let read = Document::of_text(String::from_utf8(written.to_bytes()).unwrap());
            prop_assert_eq!((read.html, read.source), (written.html, written.source));
        }
    }
}
