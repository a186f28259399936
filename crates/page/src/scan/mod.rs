//! Finds the local references in HTML, CSS and JavaScript, with their exact spans.

mod attribute;
mod css;
mod html;
mod js;
mod js_lexer;
mod outline;
pub mod vite;

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

pub use attribute::Tag;
pub use html::{Document, html, outline};
pub use outline::Outline;

use crate::address::Address;
use crate::media::{self, media_type};
use crate::splice::Splice;

/// What a file is to the one that refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An image, a font, a frame and the like.
    Embed,
    Download,
    Link,
    Stylesheet,
    /// A classic script.
    Script,
    /// A module that HTML names.
    Module,
    /// A module that a script or an import map names.
    Import,
    /// A script or stylesheet that a Vite build loads ahead of a dynamic import.
    Chunk,
    /// A file that a script seems to load, by an address relative to the page.
    Fetch,
    /// The same, by `new URL(address, import.meta.url)`.
    Beside,
}

impl Role {
    /// Whether it is only a guess that the file is needed.
    pub fn is_guess(self) -> bool {
        matches!(self, Self::Fetch | Self::Beside)
    }
}

#[derive(Clone, Debug)]
pub struct Reference {
    /// The address in the source, without its quotes.
    pub span: Range<usize>,
    pub address: Address,
    pub role: Role,
    pub in_attribute: bool,
    /// For an attribute that is one address: its element, in [`Document::tags`].
    pub tag: Option<usize>,
}

impl Reference {
    /// Puts `address`, which holds no quote or space, in place of the author's.
    pub fn write(&self, address: String, splice: &mut Splice) {
        let needs_escapes = self.in_attribute && address.contains('&');
        let text = if needs_escapes { address.replace('&', "&amp;") } else { address };
        splice.replace(self.span.clone(), text);
    }
}

#[derive(Default)]
pub struct Found {
    pub references: Vec<Reference>,
    /// Imported names that only an import map can resolve.
    pub bare_imports: Vec<String>,
    /// Strings for scripts that look like addresses. They keep a file, but never publish one.
    pub mentions: Vec<Address>,
    /// Whether there is an `import()` of something other than a literal.
    pub has_computed_import: bool,
}

impl Found {
    fn add(&mut self, span: Range<usize>, written: &str, role: Role) {
        if let Some(address) = Address::parse(written) {
            self.references.push(Reference { span, address, role, in_attribute: false, tag: None });
        }
    }

    fn mention(&mut self, text: &str) {
        if text.contains('.') {
            let has_type = |address: &Address| media_type(&address.path) != media::UNKNOWN;
            self.mentions.extend(Address::parse(text).filter(has_type));
        }
    }

    /// Takes in what was found in a part of the source that starts at `offset`.
    fn absorb(&mut self, part: Self, offset: usize) {
        self.references.extend(part.references.into_iter().map(|reference| Reference {
            span: reference.span.start + offset..reference.span.end + offset,
            ..reference
        }));
        self.bare_imports.extend(part.bare_imports);
        self.mentions.extend(part.mentions);
        self.has_computed_import |= part.has_computed_import;
    }
}

/// A stylesheet, a script, an SVG document or a manifest, in whatever encoding it was saved.
pub struct Code {
    saved: Vec<u8>,
    /// A UTF-16 file as UTF-8, which is what spans then refer to.
    transcoded: Option<String>,
}

impl Code {
    pub fn new(saved: Vec<u8>) -> Self {
        let utf16 = Encoding::for_bom(&saved).filter(|&(encoding, _)| encoding != UTF_8);
        let transcoded = utf16.map(|(encoding, _)| encoding.decode(&saved).0.into_owned());
        Self { saved, transcoded }
    }

    pub fn is_unicode(&self) -> bool {
        self.transcoded.is_some() || str::from_utf8(&self.saved).is_ok()
    }

    pub fn scan(&self, name: &str) -> Found {
        let text = self.text();
        match media_type(name) {
            media::CSS => css::scan(&text),
            media::SVG => html(&text).found,
            media::JSON => js::scan_manifest(&text),
            _ => js::scan(&text),
        }
    }

    /// Bytes that are not UTF-8 are masked one for one, so that spans hold for the saved file.
    fn text(&self) -> Cow<'_, str> {
        if let Some(text) = self.transcoded.as_deref().or_else(|| str::from_utf8(&self.saved).ok())
        {
            return text.into();
        }
        let mask = |&byte: &u8| if byte.is_ascii() { char::from(byte) } else { '_' };
        self.saved.iter().map(mask).collect()
    }

    /// The saved bytes, unless there is something to change.
    pub fn into_bytes(self, splice: Splice) -> Vec<u8> {
        if splice.is_empty() { self.saved } else { self.into_utf8(splice) }
    }

    pub fn into_utf8(self, splice: Splice) -> Vec<u8> {
        splice.apply(self.transcoded.as_ref().map_or(&self.saved, |text| text.as_bytes()))
    }
}
