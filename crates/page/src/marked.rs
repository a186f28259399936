//! The marked tags: what publishing adds to the head of a page, and reading takes out again.

use std::borrow::Cow;
use std::ops::Range;

use html_escape::{decode_html_entities, encode_double_quoted_attribute, encode_text};

use crate::names::{HTML_SOURCES, INDEX, MARKDOWN_SOURCE};
use crate::scan::Outline;
use crate::splice::Splice;
use crate::text::find_markup;
use crate::{Head, Kind, markdown};

const MARKER: &str = "data-dsh-artifacts";

/// Names the file that holds the author's source.
pub const SOURCE_NOTE: &str = "dsh-pages-source";
/// Gives, as JSON, the published names that do not follow from the page's addresses alone.
pub const ALIASES_NOTE: &str = "dsh-pages-aliases";
/// Says why each file is published.
pub const FILES_NOTE: &str = "dsh-pages-files";

const CHARSET: &str = r#"<meta charset="utf-8">"#;
const MARKED_CHARSET: &str = r#"<meta charset="utf-8" data-dsh-artifacts>"#;
const FRAGMENT_HEAD: &str = r#"
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="dsh-pages">"#;

/// A browser looks for the charset in this many bytes.
const CHARSET_WINDOW: usize = 1024;

/// The CSP and robots tags, each after a line break.
pub fn tags(head: &Head) -> String {
    let mut tags = String::new();
    if !head.csp.is_empty() {
        tags += &meta("http-equiv", "Content-Security-Policy", head.csp);
    }
    if head.noindex {
        tags += &meta("name", "robots", "noindex, nofollow");
    }
    tags
}

/// A marked tag that a later update reads back with [`read_note`].
pub fn note(name: &str, content: &str) -> String {
    meta("name", name, content)
}

fn meta(key: &str, name: &str, content: &str) -> String {
    let content = encode_double_quoted_attribute(content);
    format!("\n<meta {key}=\"{name}\" content=\"{content}\" {MARKER}>")
}

pub fn read_note<'a>(html: &'a str, name: &str) -> Option<Cow<'a, str>> {
    let start = format!("<meta name=\"{name}\" content=\"");
    let rest = marked_spans(html).find_map(|span| html[span].strip_prefix(&start))?;
    Some(decode_html_entities(rest.split_once('"')?.0))
}

/// The name of the file that holds the author's source, given the published `index.html`.
pub fn source_name(kind: Kind, index_html: &str) -> &'static str {
    match kind {
        Kind::Markdown => MARKDOWN_SOURCE,
        Kind::Html => {
            let noted = read_note(index_html, SOURCE_NOTE);
            HTML_SOURCES.into_iter().find(|&name| noted.as_deref() == Some(name)).unwrap_or(INDEX)
        }
    }
}

/// A published HTML page without the marked tags.
pub fn strip_marked_tags(html: &str) -> String {
    removal(html).apply_to_text(html)
}

pub fn removal(html: &str) -> Splice {
    let mut splice = Splice::default();
    for span in marked_spans(html) {
        splice.replace(with_indent(html, span), "");
    }
    splice
}

/// For a page that leaves the site: no notes, and a charset that is the page's own.
pub fn settle(html: &str, splice: &mut Splice) {
    for span in marked_spans(html) {
        let tag = &html[span.clone()];
        if tag == MARKED_CHARSET {
            splice.replace(span, CHARSET);
        } else if [SOURCE_NOTE, ALIASES_NOTE, FILES_NOTE].iter().any(|note| tag.contains(note)) {
            splice.replace(with_indent(html, span), "");
        }
    }
}

fn marked_spans(html: &str) -> impl Iterator<Item = Range<usize>> {
    let mut read = 0;
    find_markup(html, "<meta").filter_map(move |start| {
        if start < read {
            return None;
        }
        read = html[start..].find('>').map_or(html.len(), |length| start + length + 1);
        let tag = html[start..read].strip_suffix('>')?;
        let mut words =
            tag[1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
        let is_meta = words.next()?.eq_ignore_ascii_case("meta");
        (is_meta && words.any(|word| word.eq_ignore_ascii_case(MARKER))).then_some(start..read)
    })
}

/// The span with the spaces, tabs and one line break before it.
fn with_indent(html: &str, span: Range<usize>) -> Range<usize> {
    let before = html[..span.start].trim_end_matches([' ', '\t']);
    let before = before.strip_suffix('\n').unwrap_or(before);
    before.strip_suffix('\r').unwrap_or(before).len()..span.end
}

/// What to add to one HTML file.
pub struct Additions<'a> {
    pub tags: &'a str,
    /// For a document that has no head and no title.
    pub title: &'a str,
    /// Whether a fragment becomes a whole document. Scripts may load the others as fragments.
    pub wraps_fragment: bool,
    /// Whether a wrong guess at the encoding would show.
    pub needs_charset: bool,
}

impl Additions<'_> {
    pub fn splice(&self, html: &str, outline: &Outline) -> Splice {
        let mut splice = Splice::default();
        let tags = self.tags;
        let title = format!("\n<title>{}</title>", encode_text(self.title));
        let doctype = outline.doctype.clone().filter(|span| html[..span.start].trim().is_empty());
        let after_doctype = doctype.map_or(0, |span| span.end);
        if let Some(head) = outline.head {
            let at = head + own_charset_length(&html[head..]);
            splice.insert(at, self.with_charset(at, outline));
        } else if let Some(root) = outline.html {
            let title = if outline.has_title { "\n" } else { &title };
            splice.insert(root, format!("<head>{CHARSET}{tags}{title}</head>"));
        } else if self.wraps_fragment {
            let start = html.len() - html[after_doctype..].trim_start().len();
            let head = format!("<head>\n{CHARSET}{tags}{FRAGMENT_HEAD}{title}\n</head>");
            let lang = markdown::language_of(&outline.sample());
            splice.replace(
                0..start,
                format!("<!doctype html>\n<html lang=\"{lang}\">\n{head}\n<body>\n"),
            );
            splice.replace(html.trim_end().len().max(start)..html.len(), "\n</body>\n</html>\n");
        } else {
            let at = outline.doctype.as_ref().map_or(0, |span| span.end);
            splice.insert(at, self.with_charset(at, outline));
        }
        splice
    }

    /// The tags to insert at `offset`, with a charset unless a browser would find the page's own.
    fn with_charset(&self, offset: usize, outline: &Outline) -> String {
        let tags = self.tags;
        let is_seen = |label: &Range<usize>| {
            label.end + if label.end > offset { tags.len() } else { 0 } + "\">".len()
                < CHARSET_WINDOW
        };
        if !self.needs_charset || outline.charsets.first().is_some_and(is_seen) {
            tags.to_owned()
        } else if offset + tags.len() + MARKED_CHARSET.len() < CHARSET_WINDOW {
            format!("{tags}\n{MARKED_CHARSET}")
        } else {
            format!("\n{MARKED_CHARSET}{tags}")
        }
    }
}

/// In a head that [`Additions::splice`] wrote, the tags follow the charset. They go back there, so
/// that publishing the stored source gives the same bytes.
fn own_charset_length(head: &str) -> usize {
    let Some(rest) = head.strip_prefix('\n').unwrap_or(head).strip_prefix(CHARSET) else {
        return 0;
    };
    let is_own = if head.starts_with('\n') {
        rest.starts_with(FRAGMENT_HEAD)
    } else {
        let after_title = rest.strip_prefix("\n<title>").and_then(|title| title.split_once('<'));
        rest.starts_with("\n</head>")
            || after_title.is_some_and(|(_, end)| end.starts_with("/title></head>"))
    };
    if is_own { head.len() - rest.len() } else { 0 }
}
