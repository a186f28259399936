//! Syntax highlighting by table: one linear pass, and nothing to compile at start-up.

mod code;
mod languages;
mod lines;
mod markup;
mod syntax;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::escape;
use syntax::Syntax;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Keyword,
    String,
    Constant,
    Comment,
    Function,
    Type,
    Key,
    Added,
    Removed,
}

impl Class {
    fn start_tag(self) -> &'static str {
        match self {
            Self::Keyword => "<span class=\"k\">",
            Self::String => "<span class=\"s\">",
            Self::Constant => "<span class=\"n\">",
            Self::Comment => "<span class=\"c\">",
            Self::Function => "<span class=\"f\">",
            Self::Type => "<span class=\"t\">",
            Self::Key => "<span class=\"p\">",
            Self::Added => "<span class=\"add\">",
            Self::Removed => "<span class=\"del\">",
        }
    }
}

/// Writes all of `code`, escaped and in order, whatever a lexer asks it to colour.
struct Painter<'a> {
    html: &'a mut String,
    code: &'a str,
    written: usize,
}

impl Painter<'_> {
    fn paint(&mut self, range: Range<usize>, class: Class) {
        let before = self.code.get(self.written..range.start);
        let token = self.code.get(range.clone()).filter(|token| !token.is_empty());
        if let Some((before, token)) = before.zip(token) {
            escape::text(self.html, before);
            self.html.push_str(class.start_tag());
            escape::text(self.html, token);
            self.html.push_str("</span>");
            self.written = range.end;
        }
    }
}

type Words = FxHashMap<&'static [u8], Class>;

/// Keeps the word table of each language that the page has used.
#[derive(Default)]
pub struct Highlighter(FxHashMap<&'static str, Words>);

impl Highlighter {
    /// Writes the code, and says whether any of it has colour.
    pub fn write(&mut self, html: &mut String, language: &str, code: &str) -> bool {
        let mut painter = Painter { html, code, written: 0 };
        // Some authors add a file name, as in `js:app.js`.
        let language = language.split(':').next().unwrap_or_default().to_ascii_lowercase();
        match language.as_str() {
            "" | "text" | "txt" => {}
            "diff" | "patch" => lines::diff(&mut painter),
            "markdown" | "md" | "mdx" => lines::markdown(&mut painter),
            "console" | "shell-session" | "terminal" => {
                for command in lines::commands(code) {
                    self.paint(&mut painter, "sh", command);
                }
            }
            "html" | "xml" | "svg" | "xhtml" | "vue" | "svelte" | "plist" => {
                markup::paint(&mut painter, self);
            }
            name => self.paint(&mut painter, name, 0..code.len()),
        }
        escape::text(painter.html, &code[painter.written..]);
        painter.written > 0
    }

    fn paint(&mut self, painter: &mut Painter, language: &str, range: Range<usize>) {
        if let Some(syntax) = languages::find(language) {
            let words = self.0.entry(syntax.names).or_insert_with(|| words_of(syntax));
            code::paint(painter, syntax, words, range);
        }
    }
}

fn words_of(syntax: &Syntax) -> Words {
    let classed = |list: &'static str, class| {
        list.split_ascii_whitespace().map(move |word| (word.as_bytes(), class))
    };
    classed(syntax.types, Class::Type)
        .chain(classed(syntax.constants, Class::Constant))
        .chain(syntax.keywords.iter().flat_map(|list| classed(list, Class::Keyword)))
        .collect()
}

/// The offset of the first byte from `start` on that fails `belongs`.
fn skip(bytes: &[u8], start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    let rest = bytes.get(start..).unwrap_or_default();
    bytes.len() - rest.len() + rest.iter().take_while(|byte| belongs(**byte)).count()
}

/// The offset just past the next `closer` from `start` on, or the end.
fn skip_past(bytes: &[u8], start: usize, closer: &str) -> usize {
    let found = memchr::memmem::find(&bytes[start..], closer.as_bytes());
    found.map_or(bytes.len(), |at| start + at + closer.len())
}
