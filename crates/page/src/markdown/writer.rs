//! One pass from the parser's events to HTML.

use std::ops::Range;

use math_core::MathDisplay;
use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd};

use super::document::{Style, Styles};
use super::elements::{Alerts, OpenFootnote, Table};
use super::escape::{self, push};
use super::footnotes::Footnotes;
use super::highlight::Highlighter;
use super::locale::Labels;
use super::marks::{self, Marked};
use super::math::Math;
use super::outline::Outline;
use super::parts::{Parts, make_room_for_tree};
use super::raw_html::RawHtml;
use super::summary::Summary;
use super::warnings::Warnings;
use super::{Resolver, autolink, breaks, emoji};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM);

const MAX_RESERVED_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Body {
    pub html: String,
    pub outline: Outline,
    pub styles: Styles,
    pub preview_image: Option<String>,
    /// Where the heading that opens the page ends in `html`, else 0.
    pub title_end: usize,
}

pub struct Writer<'a> {
    pub(super) resolver: &'a mut dyn Resolver,
    pub(super) body: Body,
    pub(super) highlighter: Highlighter,
    pub(super) math: Option<Math>,
    pub(super) raw: RawHtml,
    pub(super) diagrams: usize,
    /// Where the current event starts in the source.
    pub(super) offset: usize,
    /// How many of Markdown's own elements are open.
    pub(super) depth: usize,
    pub(super) labels: &'static Labels,
    pub(super) open_links: usize,
    pub(super) table: Table,
    pub(super) alerts: Alerts,
    pub(super) footnotes: Footnotes,
    pub(super) open_footnotes: Vec<OpenFootnote>,
    pub(super) summary: Summary,
    has_marks: bool,
    warnings: Warnings,
}

impl<'a> Writer<'a> {
    pub fn new(resolver: &'a mut dyn Resolver, labels: &'static Labels) -> Self {
        Self {
            resolver,
            body: Body::default(),
            highlighter: Highlighter::default(),
            math: None,
            raw: RawHtml::default(),
            diagrams: 0,
            offset: 0,
            depth: 0,
            labels,
            has_marks: false,
            open_links: 0,
            table: Table::default(),
            alerts: Alerts::default(),
            footnotes: Footnotes::default(),
            open_footnotes: Vec::new(),
            summary: Summary::default(),
            warnings: Warnings::default(),
        }
    }

    /// The body, the description and the warnings.
    pub fn write(mut self, source: &Marked) -> (Body, Option<String>, Warnings) {
        self.has_marks = source.has_marks();
        // Growing would copy the page, and room that is never written to costs nothing.
        self.body.html.reserve((source.text.len() * 6).min(MAX_RESERVED_BYTES));
        let parts = Parts::new(&source.text);
        let (mut start, mut min_bytes) = (0, 0);
        while start < source.text.len() {
            let end = parts.end(start, min_bytes);
            let written = self.write_part(&source.text, start..end);
            min_bytes = 2 * (end - written);
            start = written;
        }
        self.finish()
    }

    /// Returns where it stopped: before a last block that may go on in the next part.
    fn write_part(&mut self, source: &str, part: Range<usize>) -> usize {
        make_room_for_tree(part.len());
        let part_text = &source[part.clone()];
        let mut events = Parser::new_ext(part_text, OPTIONS).into_offset_iter();
        let mut last_cell_end = 0;
        // The parser cuts text at every character that might have been markup.
        let mut text = String::new();
        while let Some((event, range)) = events.next() {
            if let Event::Text(piece) = &event {
                text.push_str(piece);
                continue;
            }
            if !text.is_empty() {
                self.text(&self.original(&text));
                text.clear();
            }
            self.offset = part.start + range.start;
            match event {
                Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock)
                    if self.depth == 0 && range.end == part.len() && part.end < source.len() =>
                {
                    return source[..self.offset].trim_end_matches([' ', '\t']).len();
                }
                Event::Start(tag @ (Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Image { .. })) => {
                    collect_text(events.by_ref().map(|(event, _)| event), &mut text);
                    self.leaf(&tag, &self.original(&text));
                    text.clear();
                }
                Event::Start(Tag::Paragraph) if asks_for_contents(&part_text[range.clone()]) => {
                    collect_text(events.by_ref().map(|(event, _)| event), &mut String::new());
                }
                Event::Start(Tag::BlockQuote(None)) => self.start_quote(&part_text[range]),
                Event::SoftBreak => self.soft_break(&part_text[range.end..]),
                Event::End(TagEnd::TableCell) => {
                    last_cell_end = range.end;
                    self.event(event);
                }
                Event::End(TagEnd::TableRow) => {
                    self.check_row_end(part_text.get(last_cell_end..range.end).unwrap_or_default());
                    self.event(event);
                }
                event => self.event(event),
            }
        }
        part.end
    }

    fn finish(mut self) -> (Body, Option<String>, Warnings) {
        self.close_raw_elements();
        if !self.footnotes.is_empty() {
            self.body.styles.add(Style::Footnotes);
        }
        self.footnotes.write_list(&mut self.body.html, self.labels, &mut self.warnings);
        let anchors = self.raw.into_anchors();
        self.body.outline.check_links(anchors, &mut self.body.html, &mut self.warnings);
        (self.body, self.summary.finish(), self.warnings)
    }

    pub(super) fn warn(&mut self, message: impl Into<String>) {
        self.warnings.add(self.offset, message);
    }

    /// Adds to the plain text of the open heading and paragraph.
    pub(super) fn note_text(&mut self, text: &str) {
        self.body.outline.add_text(text);
        self.summary.add(text, self.open_links > 0);
        self.table.cell_text_bytes += text.len();
    }

    /// LaTeX's commands would only clutter a description.
    pub(super) fn note_formula(&mut self, latex: &str) {
        self.body.outline.add_text(latex);
        self.summary.add(if latex.contains('\\') { "…" } else { latex }, self.open_links > 0);
        self.table.cell_text_bytes += latex.len();
    }

    pub(super) fn original<'t>(&self, text: &'t str) -> CowStr<'t> {
        if self.has_marks { marks::remove(text) } else { CowStr::Borrowed(text) }
    }

    pub(super) fn push(&mut self, html: &str) {
        self.body.html.push_str(html);
    }

    fn text(&mut self, text: &str) {
        let text = self.alerts.without_marker(text);
        self.note_text(text);
        let text = &if self.raw.is_in_code() { text.into() } else { emoji::replace(text) };
        if self.open_links > 0 || self.raw.forbids_links() {
            escape::text(&mut self.body.html, text);
        } else {
            autolink::write(&mut self.body.html, text);
        }
    }

    fn event(&mut self, event: Event) {
        match event {
            Event::Start(tag) => {
                self.start(tag);
                self.depth += 1;
            }
            Event::End(tag) => {
                self.alerts.is_on_first_line &= tag != TagEnd::Paragraph;
                self.close_raw_elements();
                self.depth -= 1;
                self.end(tag);
                self.close_ended_raw_elements();
            }
            Event::Text(text) => self.text(&self.original(&text)),
            Event::Code(code) => {
                let code = self.original(&code);
                self.note_text(&code);
                self.push("<code>");
                escape::text(&mut self.body.html, &code);
                self.push("</code>");
            }
            Event::InlineMath(latex) => self.formula(&self.original(&latex), MathDisplay::Inline),
            Event::DisplayMath(latex) => self.formula(&self.original(&latex), MathDisplay::Block),
            Event::Html(html) | Event::InlineHtml(html) => self.raw_html(&self.original(&html)),
            Event::FootnoteReference(label) => {
                let label = self.original(&label);
                self.footnotes.write_reference(&mut self.body.html, &label);
            }
            Event::SoftBreak => self.line_break("\n"),
            Event::HardBreak => self.line_break("<br>\n"),
            Event::Rule => self.push("<hr>\n"),
            Event::TaskListMarker(is_done) => {
                self.body.styles.add(Style::Tasks);
                let (checked, label) =
                    if is_done { (" checked", self.labels.done) } else { ("", self.labels.to_do) };
                push!(self.body.html, "<input type=\"checkbox\"", checked, " disabled");
                push!(self.body.html, " aria-label=\"", label, "\"> ");
            }
        }
    }

    /// `next` is the source from the next line on.
    fn soft_break(&mut self, next: &str) {
        if self.alerts.is_on_first_line || breaks::stands_alone(next) {
            self.summary.skip_paragraph();
            self.line_break("<br>\n");
        } else if !breaks::joins(&self.body.html, next) {
            self.line_break("\n");
        }
    }

    fn line_break(&mut self, html: &str) {
        self.alerts.is_on_first_line = false;
        self.note_text("\n");
        self.push(html);
    }

    /// Remembers the end of the block that holds the page's opening `h1`.
    pub(super) fn note_block_end(&mut self) {
        let outline = &self.body.outline;
        let is_outermost = self.depth == 0 && self.raw.is_closed();
        if self.body.title_end == 0
            && is_outermost
            && outline.count() == 1
            && outline.has_top_heading()
        {
            self.body.title_end = self.body.html.len();
        }
    }
}

/// Other renderers put a contents list at this marker. A long page has one already.
fn asks_for_contents(paragraph: &str) -> bool {
    let is_marker = |marker: &&str| paragraph.trim_end().eq_ignore_ascii_case(marker);
    paragraph.starts_with('[') && ["[toc]", "[[toc]]", "[[_toc_]]"].iter().any(is_marker)
}

/// Gathers the text up to the end of the element that has just started.
fn collect_text<'e>(events: impl Iterator<Item = Event<'e>>, text: &mut String) {
    let mut depth = 0_usize;
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => return,
            Event::End(_) => depth -= 1,
            Event::Text(piece)
            | Event::Code(piece)
            | Event::Html(piece)
            | Event::InlineMath(piece)
            | Event::DisplayMath(piece) => text.push_str(&piece),
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            _ => {}
        }
    }
}
