//! Headings: their ids, the contents list, and the links that point at them.

use std::ops::Range;

use icu_properties::props::{EnumeratedProperty, GeneralCategory};
use memchr::memmem;
use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};

use super::emoji;
use super::escape::{self, push};
use super::summary::{is_blank, one_line};
use super::warnings::{Warnings, excerpt};

const MAX_HEADING_CHARS: usize = 200;
/// A contents list needs this many entries, and a page of this many bytes.
const MIN_ENTRIES: usize = 4;
const MIN_PAGE_BYTES: usize = 3000;
/// Past this the list loses its second level, and then is left out.
const MAX_ENTRIES: usize = 200;

struct Heading {
    level: u8,
    id: String,
    text: String,
}

impl Heading {
    /// Worked out when asked for, since a very long page shows few of its headings in a list.
    fn label(&self) -> String {
        one_line(&emoji::replace(&self.text), MAX_HEADING_CHARS)
    }
}

struct OpenHeading {
    level: u8,
    /// Where in the HTML the id goes.
    id_at: usize,
    text: String,
}

#[derive(Default)]
pub struct Outline {
    headings: Vec<Heading>,
    open: Option<OpenHeading>,
    /// Each id of the page, and how many later headings wanted it too.
    ids: FxHashMap<String, usize>,
    /// Fragments that links name, with their offset in the source.
    links: Vec<(String, usize)>,
}

impl Outline {
    /// `html` ends with the heading's start tag.
    pub fn start_heading(&mut self, level: u8, html: &str) {
        self.open = Some(OpenHeading { level, id_at: html.len() - 1, text: String::new() });
    }

    pub fn add_text(&mut self, text: &str) {
        if let Some(heading) = &mut self.open {
            heading.text.push_str(text);
        }
    }

    /// Gives the heading its id, unless its author did, and a link to itself.
    pub fn end_heading(&mut self, html: &mut String, own_id: Option<String>) {
        let Some(OpenHeading { level, id_at, text }) = self.open.take() else { return };
        let id = own_id.unwrap_or_else(|| {
            let id = self.unique(slug(&text));
            if !id.is_empty() && html.get(id_at..).is_some_and(|rest| rest.starts_with('>')) {
                html.insert_str(id_at, &[" id=\"", &id, "\""].concat());
            }
            id
        });
        if !id.is_empty() {
            html.push_str("<a class=\"anchor\" href=\"#");
            escape::attribute_value(html, &id);
            html.push_str("\" aria-hidden=\"true\" tabindex=\"-1\"></a>");
        }
        if text.contains(|c| !is_blank(c)) {
            self.headings.push(Heading { level, id, text });
        }
    }

    fn unique(&mut self, slug: String) -> String {
        let mut id = slug.clone();
        while self.ids.contains_key(&id) {
            let repeats = self.ids.entry(slug.clone()).or_default();
            *repeats += 1;
            id = format!("{slug}-{repeats}");
        }
        self.ids.insert(id.clone(), 0);
        id
    }

    pub fn count(&self) -> usize {
        self.headings.len()
    }

    /// Forgets headings that are no part of the running text.
    pub fn forget(&mut self, headings: Range<usize>) {
        self.headings.drain(headings);
    }

    pub fn note_link(&mut self, fragment: &str, offset: usize) {
        self.links.push((percent_decode_str(fragment).decode_utf8_lossy().into_owned(), offset));
    }

    /// `anchors` are the ids and names in the author's own HTML.
    pub fn check_links(&mut self, anchors: Vec<String>, html: &mut str, warnings: &mut Warnings) {
        self.ids.extend(anchors.into_iter().map(|anchor| (anchor, 0)));
        let mut in_other_case = FxHashSet::default();
        for (fragment, offset) in &self.links {
            if matches!(fragment.as_str(), "" | "top") || self.ids.contains_key(fragment) {
                continue;
            }
            if self.ids.contains_key(&fragment.to_ascii_lowercase()) {
                in_other_case.insert(fragment.as_str());
            } else {
                let fragment = excerpt(fragment);
                warnings.add(*offset, format!("the link to #{fragment} matches no heading"));
            }
        }
        if !in_other_case.is_empty() {
            lower_case_links(html, &in_other_case);
        }
    }

    pub fn title(&self) -> Option<String> {
        self.headings.first().map(Heading::label)
    }

    pub fn has_top_heading(&self) -> bool {
        self.headings.iter().any(|heading| heading.level == 1)
    }

    /// The contents list, if the page is long enough to need one.
    pub fn contents(&self, label: &str, page_bytes: usize) -> Option<String> {
        let (first, rest) = self.headings.split_first()?;
        let is_title = rest.iter().all(|heading| heading.level > first.level);
        let sections = if is_title { rest } else { &self.headings };
        let top = sections.iter().map(|heading| heading.level).min()?;
        let down_to = |level: u8| -> Vec<&Heading> {
            sections.iter().filter(|h| h.level <= level && !h.id.is_empty()).collect()
        };
        let entries = [top + 1, top].into_iter().map(down_to).find(|e| e.len() <= MAX_ENTRIES)?;
        if entries.len() < MIN_ENTRIES || page_bytes < MIN_PAGE_BYTES {
            return None;
        }

        // Beside the author's own list, ours shows only where it has a margin to itself.
        let main_sections = entries.iter().filter(|heading| heading.level == top).count();
        let has_own_list = self.links.len() >= main_sections.max(MIN_ENTRIES);
        let class = if has_own_list { "contents spare" } else { "contents" };
        let mut html = format!(
            "<nav class=\"{class}\" aria-label=\"{label}\"><details><summary>{label}</summary><ul>\n"
        );
        for heading in entries {
            let class = if heading.level > top { " class=\"sub\"" } else { "" };
            push!(html, "<li", class, "><a href=\"#");
            escape::attribute_value(&mut html, &heading.id);
            html.push_str("\">");
            escape::text(&mut html, &heading.label());
            html.push_str("</a></li>\n");
        }
        Some(html + "</ul></details></nav>\n")
    }
}

/// On GitHub, a script leads `#isMatch` to the id `ismatch`.
fn lower_case_links(html: &mut str, fragments: &FxHashSet<&str>) {
    const START: &str = "<a href=\"#";
    let starts: Vec<_> =
        memmem::find_iter(html.as_bytes(), START).map(|at| at + START.len()).collect();
    for start in starts {
        let end = html[start..].find('"').map_or(start, |length| start + length);
        if fragments.contains(&*percent_decode_str(&html[start..end]).decode_utf8_lossy()) {
            html[start..end].make_ascii_lowercase();
        }
    }
}

/// GitHub's rule: lower case, a hyphen for each space, and only word characters otherwise.
fn slug(text: &str) -> String {
    use GeneralCategory::{
        ConnectorPunctuation, DecimalNumber, EnclosingMark, NonspacingMark, SpacingMark,
    };
    let is_kept = |c: &char| {
        if c.is_ascii() {
            return c.is_ascii_alphanumeric() || matches!(c, ' ' | '-' | '_');
        }
        c.is_alphabetic()
            || matches!(
                GeneralCategory::for_char(*c),
                DecimalNumber | ConnectorPunctuation | NonspacingMark | SpacingMark | EnclosingMark
            )
    };
    let mut slug = String::with_capacity(text.len());
    slug.extend(
        text.to_lowercase().chars().filter(is_kept).map(|c| if c == ' ' { '-' } else { c }),
    );
    slug
}
