//! Markdown to a finished HTML document.

mod address;
mod autolink;
mod blocks;
mod breaks;
mod document;
mod elements;
mod emoji;
mod escape;
mod fences;
mod footnotes;
mod front_matter;
mod highlight;
mod locale;
mod marks;
mod math;
mod outline;
mod parts;
mod raw_html;
mod summary;
mod warnings;
mod writer;

use std::borrow::Cow;

use crate::Head;
use locale::Locale;
use writer::{Body, Writer};

/// How a document uses an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// Shown in the page, such as an image or a video.
    Embed,
    Link,
    /// A link that its author marked `download`.
    Download,
}

pub trait Resolver {
    /// The address to write in place of the author's, or `None` to keep it.
    fn resolve(&mut self, address: &str, usage: Use) -> Option<String>;
    /// The bytes of a workspace file, or why not. Reading a file does not publish it.
    fn read(&mut self, address: &str) -> Result<Vec<u8>, String>;
    fn draw(&mut self, source: &str, id: &str) -> Result<String, String>;
}

pub struct Rendered {
    /// From the front matter, else the first heading.
    pub title: Option<String>,
    /// From the front matter, else the first paragraph.
    pub description: Option<String>,
    /// Each starts "line N: ".
    pub warnings: Vec<String>,
    locale: Locale,
    body: Body,
}

pub fn render(source: &str, resolver: &mut dyn Resolver) -> Rendered {
    let source = normalise(source);
    let (front_matter, markdown) = front_matter::split(&source);
    let first_line = 1 + source[..source.len() - markdown.len()].matches('\n').count();
    let locale = Locale::new(front_matter.lang.as_deref(), markdown);

    let marked = marks::insert(markdown);
    let (body, summary, warnings) = Writer::new(resolver, locale.labels()).write(&marked);
    Rendered {
        title: front_matter.title.or_else(|| body.outline.title()),
        description: front_matter.description.or(summary),
        warnings: warnings.into_lines(&marked.text, first_line),
        locale,
        body,
    }
}

/// The language tag that suits some plain text.
pub(crate) fn language_of(text: &str) -> String {
    Locale::new(None, text).tag
}

impl Rendered {
    /// The whole document. `marked_tags` go right after the charset.
    pub fn into_document(self, head: &Head, marked_tags: &str) -> String {
        document::assemble(self.body, &self.locale, head, marked_tags)
    }
}

/// No BOM, one kind of line end, and no NUL.
fn normalise(source: &str) -> Cow<'_, str> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    if memchr::memchr2(b'\r', 0, source.as_bytes()).is_none() {
        return Cow::Borrowed(source);
    }
    let mut clean = String::with_capacity(source.len());
    let mut copied = 0;
    for at in memchr::memchr2_iter(b'\r', 0, source.as_bytes()) {
        clean.push_str(&source[copied..at]);
        copied = at + 1;
        match source.as_bytes()[at..] {
            [0, ..] => clean.push(char::REPLACEMENT_CHARACTER),
            [_, b'\n', ..] => {}
            _ => clean.push('\n'),
        }
    }
    clean.push_str(&source[copied..]);
    Cow::Owned(clean)
}
