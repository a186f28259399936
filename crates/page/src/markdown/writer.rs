//! One pass from the parser's events to HTML.

use math_core::MathDisplay;
use pulldown_cmark::{
    Alignment, BlockQuoteKind, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd,
};

use super::document::{Style, Styles};
use super::escape::{self, push};
use super::footnotes::Footnotes;
use super::highlight::Highlighter;
use super::locale::Labels;
use super::marks::{self, Marked};
use super::math::Math;
use super::outline::Outline;
use super::raw_html::RawHtml;
use super::summary::Summary;
use super::warnings::Warnings;
use super::{Resolver, Use, autolink};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM);

const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];
pub const TABLE_WRAPPER: &str = "<div class=\"table\" tabindex=\"0\">";

#[derive(Default)]
pub struct Body {
    pub html: String,
    pub outline: Outline,
    pub styles: Styles,
    pub preview_image: Option<String>,
    /// Where the heading that opens the page ends in `html`, else 0.
    pub title_end: usize,
}

#[derive(Default)]
struct Table {
    alignments: Vec<Alignment>,
    column: usize,
    in_head: bool,
    has_body: bool,
}

struct OpenFootnote {
    label: String,
    offset: usize,
    html_start: usize,
    headings_before: usize,
}

pub struct Writer<'a> {
    pub(super) resolver: &'a mut dyn Resolver,
    pub(super) body: Body,
    pub(super) highlighter: Highlighter,
    pub(super) math: Math,
    pub(super) raw: RawHtml,
    pub(super) diagrams: usize,
    /// Where the current event starts in the source.
    pub(super) offset: usize,
    /// How many of Markdown's own elements are open.
    pub(super) depth: usize,
    labels: &'static Labels,
    has_marks: bool,
    open_links: usize,
    table: Table,
    footnotes: Footnotes,
    open_footnotes: Vec<OpenFootnote>,
    summary: Summary,
    warnings: Warnings,
}

impl<'a> Writer<'a> {
    pub fn new(resolver: &'a mut dyn Resolver, labels: &'static Labels) -> Self {
        Self {
            resolver,
            body: Body::default(),
            highlighter: Highlighter::default(),
            math: Math::default(),
            raw: RawHtml::default(),
            diagrams: 0,
            offset: 0,
            depth: 0,
            labels,
            has_marks: false,
            open_links: 0,
            table: Table::default(),
            footnotes: Footnotes::default(),
            open_footnotes: Vec::new(),
            summary: Summary::default(),
            warnings: Warnings::default(),
        }
    }

    /// The body, the description and the warnings.
    pub fn write(mut self, source: &Marked) -> (Body, Option<String>, Warnings) {
        self.has_marks = source.has_marks();
        self.body.html.reserve(source.text.len() * 2);
        let mut events = Parser::new_ext(&source.text, OPTIONS).into_offset_iter();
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
            self.offset = range.start;
            match event {
                Event::Start(tag @ (Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Image { .. })) => {
                    collect_text(events.by_ref().map(|(event, _)| event), &mut text);
                    self.leaf(&tag, &self.original(&text));
                    text.clear();
                }
                event => self.event(event),
            }
        }
        self.finish()
    }

    fn finish(mut self) -> (Body, Option<String>, Warnings) {
        self.close_raw_elements();
        if !self.footnotes.is_empty() {
            self.body.styles.add(Style::Footnotes);
        }
        self.footnotes.write_list(&mut self.body.html, self.labels, &mut self.warnings);
        self.body.outline.check_links(self.raw.into_anchors(), &mut self.warnings);
        (self.body, self.summary.finish(), self.warnings)
    }

    pub(super) fn warn(&mut self, message: impl Into<String>) {
        self.warnings.add(self.offset, message);
    }

    /// Adds to the plain text of the open heading and paragraph.
    pub(super) fn note_text(&mut self, text: &str) {
        self.body.outline.add_text(text);
        self.summary.add(text, self.open_links > 0);
    }

    fn original<'t>(&self, text: &'t str) -> CowStr<'t> {
        if self.has_marks { marks::remove(text) } else { CowStr::Borrowed(text) }
    }

    fn push(&mut self, html: &str) {
        self.body.html.push_str(html);
    }

    fn text(&mut self, text: &str) {
        self.note_text(text);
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

    fn line_break(&mut self, html: &str) {
        self.note_text("\n");
        self.push(html);
    }

    /// An element that holds only text.
    fn leaf(&mut self, tag: &Tag, text: &str) {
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

    fn start(&mut self, tag: Tag) {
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
                self.table = Table { alignments, column: 0, in_head: true, has_body: false };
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
    }

    fn end(&mut self, tag: TagEnd) {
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
            TagEnd::BlockQuote(None) => self.push("</blockquote>\n"),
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
            TagEnd::TableCell => self.push("</td>"),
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
