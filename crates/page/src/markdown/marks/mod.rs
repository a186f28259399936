//! Steers pulldown-cmark where its rules differ from what authors mean.
//!
//! Marks are Unicode noncharacters, put into the source before parsing and taken out of every
//! event afterwards. So the parser still decides all nesting, and a mark that lands in code or in
//! an address does no harm. No mark adds or removes a line.

mod cells;
mod emphasis;
mod file_names;
mod formulas;
mod spaces;

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;
use pulldown_cmark::CowStr;

/// Counts as a letter for the parser, and stands for nothing.
const LETTER: &str = "\u{fdd0}";
/// A dollar sign that opens no formula.
const DOLLAR: &str = "\u{fdd1}";
/// `\(`, `\)`, `\[` and `\]`, as the dollar signs that the parser knows.
const OPEN_INLINE: &str = "$\u{fdd2}";
const CLOSE_INLINE: &str = "\u{fdd3}$";
const OPEN_DISPLAY: &str = "$$\u{fdd4}";
const CLOSE_DISPLAY: &str = "\u{fdd5}$$";
/// A bar that ends no cell.
const BAR: &str = "\u{fdd6}";
/// Other spaces, as the one that the parser knows.
const NO_BREAK_SPACE: &str = " \u{fdd7}";
const FULL_WIDTH_SPACE: &str = " \u{fdd8}";
/// A space that ends no address.
const SPACE: &str = "\u{fdd9}";
/// How U+FDC0 to U+FDFF, and so all marks, start in UTF-8.
const PREFIX: [u8; 2] = [0xef, 0xb7];

type Edit = (Range<usize>, &'static str);

pub struct Marked<'a> {
    pub text: Cow<'a, str>,
}

pub fn insert(source: &str) -> Marked<'_> {
    let mut edits = Vec::new();
    formulas::find(source, &mut edits);
    emphasis::find(source, &mut edits);
    cells::find(source, &mut edits);
    file_names::find(source, &mut edits);
    spaces::find(source, &mut edits);
    if edits.is_empty() {
        return Marked { text: Cow::Borrowed(source) };
    }
    for at in memmem::find_iter(source.as_bytes(), &PREFIX) {
        if source[at..].starts_with(is_mark) {
            edits.push((at..at + LETTER.len(), "\u{fffd}"));
        }
    }
    edits.sort_by_key(|(range, _)| (range.start, range.end));

    let mut text = String::with_capacity(source.len() + 4 * edits.len());
    let mut copied = 0;
    for (range, mark) in edits {
        if range.start >= copied {
            text.push_str(&source[copied..range.start]);
            text.push_str(mark);
            copied = range.end;
        }
    }
    text.push_str(&source[copied..]);
    Marked { text: Cow::Owned(text) }
}

impl Marked<'_> {
    pub fn has_marks(&self) -> bool {
        matches!(self.text, Cow::Owned(_))
    }
}

fn is_mark(c: char) -> bool {
    ('\u{fdd0}'..='\u{fdd9}').contains(&c)
}

/// The text as its author wrote it.
pub fn remove(text: &str) -> CowStr<'_> {
    let mut original = String::new();
    let mut copied = 0;
    for second in memchr::memchr_iter(PREFIX[1], text.as_bytes()) {
        let at = second - 1;
        if text.as_bytes()[at] != PREFIX[0] || !text[at..].starts_with(is_mark) {
            continue;
        }
        let end = at + LETTER.len();
        let around = |mark: &str| {
            let start = at.checked_sub(mark.find(is_mark)?)?;
            let is_whole = start >= copied && text.as_bytes()[start..].starts_with(mark.as_bytes());
            is_whole.then_some(start..start + mark.len())
        };
        let meanings = [
            (DOLLAR, "$"),
            (BAR, "|"),
            (SPACE, " "),
            (NO_BREAK_SPACE, "\u{a0}"),
            (FULL_WIDTH_SPACE, "\u{3000}"),
            (OPEN_INLINE, r"\("),
            (CLOSE_INLINE, r"\)"),
            (OPEN_DISPLAY, r"\["),
            (CLOSE_DISPLAY, r"\]"),
        ];
        let found = meanings.into_iter().find_map(|(mark, meaning)| Some((around(mark)?, meaning)));
        let (range, meaning) = found.unwrap_or((at..end, ""));
        original.push_str(&text[copied..range.start]);
        original.push_str(meaning);
        copied = range.end;
    }
    if copied == 0 {
        return CowStr::Borrowed(text);
    }
    original.push_str(&text[copied..]);
    original.into()
}
