//! The HTML of each of Markdown's own elements.

use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, LinkType, Tag, TagEnd};

use super::Use;
use super::document::Style;
use super::escape::{self, push};
use super::writer::Writer;

const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];
const ALERT_MARKERS: [(&str, BlockQuoteKind); 5] = [
    ("[!NOTE] ", BlockQuoteKind::Note),
    ("[!TIP] ", BlockQuoteKind::Tip),
    ("[!IMPORTANT] ", BlockQuoteKind::Important),
    ("[!WARNING] ", BlockQuoteKind::Warning),
    ("[!CAUTION] ", BlockQuoteKind::Caution),
];
/// A cell with more text than this is prose, and gets a width to be read at.
const SHORT_CELL_BYTES: usize = 44;
const MAX_WORD_BYTES: usize = 24;
pub const TABLE_WRAPPER: &str = "<div class=\"table\" tabindex=\"0\">";

#[derive(Default)]
pub struct Table {
    alignments: Vec<Alignment>,
    column: usize,
    in_head: bool,
    has_body: bool,
    /// Where the open cell's start tag has its `>`.
    cell_tag_end: usize,
    pub cell_text_bytes: usize,
}

/// Alerts with text on the line of their marker, which the parser takes for quotations.
#[derive(Default)]
pub struct Alerts {
    /// The writer's depth at each one that is open.
    depths: Vec<usize>,
    marker_bytes: usize,
    pub is_on_first_line: bool,
}

impl Alerts {
    pub fn without_marker<'t>(&mut self, text: &'t str) -> &'t str {
        match std::mem::take(&mut self.marker_bytes) {
            0 => text,
            bytes => text.get(bytes..).unwrap_or(text).trim_start(),
        }
    }
}

pub struct OpenFootnote {
    label: String,
    offset: usize,
    html_start: usize,
    headings_before: usize,
}

impl Writer<'_> {
    /// An element that holds only text.
    pub(super) fn leaf(&mut self, tag: &Tag, text: &str) {
        match tag {
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                self.fenced_block(&self.original(info), text);
            }
            Tag::Image { dest_url, title, .. } => {
                self.push("<img");
                self.address_attribute("src", dest_url, Use::Embed);
                escape::attribute(&mut self.body.html, "alt", text);
                self.end_start_tag(title);
            }
            Tag::HtmlBlock => self.raw_block(text),
            _ => self.code_block("", text),
        }
    }

    fn address_attribute(&mut self, name: &str, address: &str, usage: Use) {
        if let Some(address) = self.address(&self.original(address), usage) {
            escape::address(&mut self.body.html, name, &address);
        }
    }

    fn end_start_tag(&mut self, title: &str) {
        if !title.is_empty() {
            let title = self.original(title);
            escape::attribute(&mut self.body.html, "title", &title);
        }
        self.push(">");
    }

    pub(super) fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Paragraph => {
                if self.depth == 0 {
                    self.summary.start_paragraph();
                }
                self.push("<p>");
            }
            Tag::Heading { level, .. } => {
                push!(self.body.html, "<", HEADINGS[level as usize - 1], ">");
                self.body.outline.start_heading(level as u8, &self.body.html);
            }
            Tag::BlockQuote(None) => self.push("<blockquote>\n"),
            Tag::BlockQuote(Some(kind)) => self.start_alert(kind),
            Tag::List(None) => self.push("<ul>\n"),
            Tag::List(Some(1)) => self.push("<ol>\n"),
            Tag::List(Some(start)) => self.push(&format!("<ol start=\"{start}\">\n")),
            Tag::Item => self.push("<li>"),
            Tag::FootnoteDefinition(label) => self.open_footnotes.push(OpenFootnote {
                label: self.original(&label).to_string(),
                offset: self.offset,
                html_start: self.body.html.len(),
                headings_before: self.body.outline.count(),
            }),
            Tag::Table(alignments) => {
                self.body.styles.add(Style::Table);
                self.table = Table { alignments, in_head: true, ..Table::default() };
                push!(self.body.html, TABLE_WRAPPER, "<table>\n");
            }
            Tag::TableHead => self.push("<thead>\n<tr>"),
            Tag::TableRow => {
                self.table.column = 0;
                let had_body = std::mem::replace(&mut self.table.has_body, true);
                self.push(if had_body { "<tr>" } else { "<tbody>\n<tr>" });
            }
            Tag::TableCell => self.start_cell(),
            Tag::Emphasis => self.push("<em>"),
            Tag::Strong => self.push("<strong>"),
            Tag::Strikethrough => self.push("<del>"),
            Tag::Link { link_type, dest_url, title, .. } => {
                self.open_links += 1;
                self.push("<a");
                if link_type == LinkType::Email {
                    self.address_attribute("href", &format!("mailto:{dest_url}"), Use::Link);
                } else {
                    self.address_attribute("href", &dest_url, Use::Link);
                }
                self.end_start_tag(&title);
            }
            // Leaves, and syntax that is switched off.
            _ => {}
        }
    }

    pub(super) fn start_quote(&mut self, source: &str) {
        let text = source.trim_start().strip_prefix('>').unwrap_or_default();
        let text = text.strip_prefix(' ').unwrap_or(text);
        let found = ALERT_MARKERS.into_iter().find(|(marker, _)| {
            text.get(..marker.len()).is_some_and(|start| start.eq_ignore_ascii_case(marker))
        });
        if let Some((marker, _)) = found {
            self.alerts.depths.push(self.depth);
            self.alerts.marker_bytes = marker.len();
            self.alerts.is_on_first_line = true;
        }
        self.start(Tag::BlockQuote(found.map(|(_, kind)| kind)));
        self.depth += 1;
    }

    fn start_alert(&mut self, kind: BlockQuoteKind) {
        self.body.styles.add(Style::Alerts);
        let [note, tip, important, warning, caution] = self.labels.alerts;
        let (class, label) = match kind {
            BlockQuoteKind::Note => ("note", note),
            BlockQuoteKind::Tip => ("tip", tip),
            BlockQuoteKind::Important => ("important", important),
            BlockQuoteKind::Warning => ("warning", warning),
            BlockQuoteKind::Caution => ("caution", caution),
        };
        push!(self.body.html, "<div class=\"alert ", class, "\" role=\"note\">\n");
        push!(self.body.html, "<p class=\"alert-title\">", label, "</p>\n");
    }

    fn start_cell(&mut self) {
        let html = &mut self.body.html;
        html.push_str(if self.table.in_head { "<th" } else { "<td" });
        match self.table.alignments.get(self.table.column) {
            Some(Alignment::Left) => html.push_str(" align=\"left\">"),
            Some(Alignment::Center) => html.push_str(" align=\"center\">"),
            Some(Alignment::Right) => html.push_str(" align=\"right\">"),
            _ => html.push('>'),
        }
        self.table.column += 1;
        self.table.cell_tag_end = html.len() - 1;
        self.table.cell_text_bytes = 0;
    }

    fn end_body_cell(&mut self) {
        if self.table.cell_text_bytes > SHORT_CELL_BYTES {
            self.body.html.insert_str(self.table.cell_tag_end, " class=\"long\"");
        } else if is_hyphenated_word(&self.body.html[self.table.cell_tag_end + 1..]) {
            self.body.html.insert_str(self.table.cell_tag_end, " class=\"word\"");
        }
        self.push("</td>");
    }

    /// `rest` is the row's source after the last cell that the header has room for.
    pub(super) fn check_row_end(&mut self, rest: &str) {
        if !rest.trim_matches(['|', ' ', '\t', '\n']).is_empty() {
            self.warn("a row has more cells than its header, and loses them; write a bar as \\|");
        }
    }

    pub(super) fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph => {
                self.summary.end_paragraph();
                self.push("</p>\n");
            }
            TagEnd::Heading(level) => {
                self.body.outline.end_heading(&mut self.body.html, None);
                push!(self.body.html, "</", HEADINGS[level as usize - 1], ">\n");
                self.note_block_end();
            }
            TagEnd::BlockQuote(None) => {
                let alert = self.alerts.depths.pop_if(|depth| *depth == self.depth);
                self.push(if alert.is_some() { "</div>\n" } else { "</blockquote>\n" });
            }
            TagEnd::BlockQuote(Some(_)) => self.push("</div>\n"),
            TagEnd::List(true) => self.push("</ol>\n"),
            TagEnd::List(false) => self.push("</ul>\n"),
            TagEnd::Item => self.push("</li>\n"),
            TagEnd::FootnoteDefinition => {
                if let Some(note) = self.open_footnotes.pop() {
                    self.body.outline.forget(note.headings_before..self.body.outline.count());
                    let html = self.body.html.split_off(note.html_start);
                    self.footnotes.define(&note.label, html, note.offset);
                }
            }
            TagEnd::Table if self.table.has_body => self.push("</tbody>\n</table></div>\n"),
            TagEnd::Table => self.push("</table></div>\n"),
            TagEnd::TableHead => {
                self.table.in_head = false;
                self.push("</tr>\n</thead>\n");
            }
            TagEnd::TableRow => self.push("</tr>\n"),
            TagEnd::TableCell if self.table.in_head => self.push("</th>"),
            TagEnd::TableCell => self.end_body_cell(),
            TagEnd::Emphasis => self.push("</em>"),
            TagEnd::Strong => self.push("</strong>"),
            TagEnd::Strikethrough => self.push("</del>"),
            TagEnd::Link => {
                self.open_links -= 1;
                self.push("</a>");
            }
            _ => {}
        }
    }
}

/// A date or a name such as `eu-west-1`, which a browser would break at its hyphens.
fn is_hyphenated_word(html: &str) -> bool {
    matches!(html.as_bytes(), [_, rest @ ..]
        if rest.len() < MAX_WORD_BYTES && rest.contains(&b'-') && !rest.contains(&b' '))
}
