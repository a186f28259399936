//! Tells formulas from prices and shell variables, and finds those in LaTeX's own brackets.

use super::{CLOSE_DISPLAY, CLOSE_INLINE, DOLLAR, Edit, LETTER, OPEN_DISPLAY, OPEN_INLINE};

pub fn find(source: &str, edits: &mut Vec<Edit>) {
    let bytes = source.as_bytes();
    let mut finder =
        Finder { source, edits, dollar: None, bracket: None, double: None, prices: Vec::new() };
    let mut next = 0;
    for at in memchr::memchr2_iter(b'$', b'\\', bytes) {
        if at < next {
            continue;
        }
        next = at + 2;
        match bytes[at..] {
            [b'\\', b'(' | b'[', ..] => finder.bracket = Some(at),
            [b'\\', b')' | b']', ..] => finder.close_bracket(at),
            [b'\\', ..] => {}
            [b'$', b'$', b'$', ..] if is_rating(&source[..at], &source[at..]) => {
                next = source.len() - source[at..].trim_start_matches('$').len();
                finder.edits.extend((at..next).map(|sign| (sign..sign + 1, DOLLAR)));
            }
            [b'$', b'$', ..] => finder.double_dollar(at),
            _ => {
                next = at + 1;
                finder.single_dollar(at);
            }
        }
    }
}

/// The offsets are those of delimiters that wait for their partner.
struct Finder<'a> {
    source: &'a str,
    edits: &'a mut Vec<Edit>,
    dollar: Option<usize>,
    bracket: Option<usize>,
    double: Option<usize>,
    /// Signs that the parser leaves alone, unless the sign after them is hidden from it.
    prices: Vec<usize>,
}

impl Finder<'_> {
    fn single_dollar(&mut self, at: usize) {
        if let Some(open) = self.dollar.take() {
            let inner = &self.source[open + 1..at];
            if spans_blocks(inner) {
                self.prices.clear();
            } else if inner.ends_with([' ', '\n']) {
                self.prices.push(open);
            } else if is_formula(&self.source[..open], inner, &self.source[at + 1..]) {
                return self.prices.clear();
            } else {
                let signs = self.prices.drain(..).chain([open]);
                self.edits.extend(signs.map(|sign| (sign..sign + 1, DOLLAR)));
            }
        }
        self.dollar = (!self.source[at + 1..].starts_with(char::is_whitespace)).then_some(at);
    }

    fn double_dollar(&mut self, at: usize) {
        match self.double.take() {
            Some(open) if !spans_blocks(&self.source[open..at]) => self.keep_together(open, at),
            _ => self.double = Some(at),
        }
    }

    fn close_bracket(&mut self, at: usize) {
        let Some(open) = self.bracket.take() else { return };
        let (before, inner) = (&self.source[..open], &self.source[open + 2..at]);
        if !inner.contains(char::is_alphanumeric)
            || inner.contains(['`', '$'])
            || spans_blocks(inner)
        {
            return;
        }
        // These are also Markdown's escaped brackets, as in `file\(s\)` or `\[--size=N\]`.
        let is_command = |after: &str| after.starts_with(|c: char| c.is_ascii_alphabetic());
        let has_latex = inner.contains('^') || inner.split('\\').skip(1).any(is_command);
        let has_word = inner.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 3);
        let is_padded = inner.starts_with(char::is_whitespace);
        let is_equation = inner.contains('=') && (is_padded || !has_word);
        let joins_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '\\');
        let marks = match (&self.source[open..open + 2], &self.source[at..at + 2]) {
            _ if joins_word || before.ends_with("](") => return,
            (r"\(", r"\)") if has_latex || is_padded || !has_word => (OPEN_INLINE, CLOSE_INLINE),
            (r"\[", r"\]") if has_latex || is_equation || inner.starts_with('\n') => {
                self.keep_together(open, at);
                (OPEN_DISPLAY, CLOSE_DISPLAY)
            }
            _ => return,
        };
        self.edits.extend([(open..open + 2, marks.0), (at..at + 2, marks.1)]);
    }

    /// Stops a formula's line such as `+ b` or `=` from starting a list or ending a heading.
    fn keep_together(&mut self, open: usize, close: usize) {
        let before = self.source[..open].trim_end_matches([' ', '\t']);
        if !before.is_empty() && !before.ends_with('\n') {
            return;
        }
        for (newline, _) in self.source[open..close].match_indices('\n') {
            let line = self.source[open + newline + 1..].trim_start_matches([' ', '\t']);
            if line.starts_with(['+', '-', '*', '=', '>']) {
                let at = self.source.len() - line.len();
                self.edits.push((at..at, LETTER));
            }
        }
    }
}

/// A price level such as `$$$`, with no formula on either side of it.
fn is_rating(before: &str, from: &str) -> bool {
    let is_gap = |c: char| c.is_whitespace() || "|(),./-，。、（）".contains(c);
    before.chars().next_back().is_none_or(is_gap)
        && from.trim_start_matches('$').chars().next().is_none_or(is_gap)
}

fn spans_blocks(text: &str) -> bool {
    text.split_inclusive('\n')
        .skip(1)
        .map(|line| line.trim_start_matches([' ', '\t']))
        .any(|line| line == "\n" || line.starts_with("```") || line.starts_with("~~~"))
}

/// Whether `inner`, between two dollar signs, is a formula: not `$5-$10` or `$HOME/$USER`.
fn is_formula(before: &str, inner: &str, after: &str) -> bool {
    let is_code_span = inner.len() > 2 && inner.starts_with('`') && inner.ends_with('`');
    let starts_variable = after.starts_with(|c: char| c.is_ascii_alphabetic() || "{(_".contains(c));
    let ends_operand = inner.ends_with(|c: char| c.is_ascii_alphanumeric() || "})]|'".contains(c));
    let is_price_then_prose = inner.starts_with(|c: char| c.is_ascii_digit())
        && !inner.contains('\\')
        && (inner.contains(['，', '。', '、', '；']) || inner.ends_with(['*', '"']));
    // As in `Cost ($) and price ($)`.
    let is_unit =
        inner.len() > 1 && (inner.starts_with([')', '）']) || inner.ends_with(['(', '（']));
    // As in `CO$_2$` and `10$\times$`, whose neighbours would suit a price.
    let is_symbol = !inner.contains([' ', '\n', '`'])
        && matches!(
            inner.as_bytes(),
            [b'\\', b'a'..=b'z' | b'A'..=b'Z', ..] | [b'^' | b'_', b'0'..=b'9' | b'{' | b'\\', ..]
        );
    is_code_span
        || is_symbol
        || !(before.ends_with(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
            || inner.ends_with(char::is_whitespace)
            || inner.contains('`')
            || is_unit
            || after.starts_with(|c: char| c.is_ascii_digit())
            || (starts_variable && !ends_operand)
            || is_price_then_prose)
}
