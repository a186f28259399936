//! The lexer for every language that a [`Syntax`] describes.

use std::ops::Range;

use super::syntax::{Syntax, Trait};
use super::{Class, Painter, Words, skip, skip_past};

/// How far to look for the end of something that may turn out to be no token.
const LOOK_AHEAD: usize = 200;
const LONGEST_KEYWORD: usize = 24;

/// Where a token ends, and its colour.
type Token = (usize, Option<Class>);

struct Lexer<'a> {
    bytes: &'a [u8],
    start: usize,
    syntax: &'a Syntax,
    words: &'a Words,
    /// One bit for each [`Trait`].
    traits: u32,
}

pub fn paint(painter: &mut Painter, syntax: &Syntax, words: &Words, range: Range<usize>) {
    let bytes = &painter.code.as_bytes()[..range.end];
    let traits = syntax.traits.iter().fold(0, |bits, one| bits | 1 << *one as u32);
    let lexer = Lexer { bytes, start: range.start, syntax, words, traits };
    let mut at = range.start;
    while let Some(&byte) = bytes.get(at) {
        let (end, class) = match byte {
            b' ' | b'\n' | b'\t' | b')' | b',' | b']' | b'}' => (at + 1, None),
            b'0'..=b'9' => lexer.number(at),
            b'\\' => (at + 2, None),
            _ if is_word(byte) => lexer.word(at),
            _ => lexer.punctuation(at).unwrap_or((at + 1, None)),
        };
        if let Some(class) = class {
            painter.paint(at..end, class);
        }
        at = end;
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl Lexer<'_> {
    fn has(&self, wanted: Trait) -> bool {
        self.traits & 1 << wanted as u32 != 0
    }

    /// The start and end of the code count as line ends.
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(b'\n')
    }

    fn before(&self, at: usize) -> u8 {
        if at > self.start { self.bytes[at - 1] } else { b'\n' }
    }

    /// Where the spaces before `at` start.
    fn back_over_spaces(&self, at: usize) -> usize {
        at - self.bytes[self.start..at].iter().rev().take_while(|b| b" \t".contains(b)).count()
    }

    fn starts(&self, at: usize, opener: &str) -> bool {
        opener.as_bytes()[0] == self.bytes[at] && self.bytes[at..].starts_with(opener.as_bytes())
    }

    fn word_end(&self, at: usize) -> usize {
        match (self.has(Trait::BareText), self.has(Trait::Hyphens)) {
            (true, _) => skip(self.bytes, at, |b| is_word(b) || matches!(b, b'-' | b'.' | b'/')),
            (_, true) => skip(self.bytes, at, |b| is_word(b) || b == b'-'),
            _ => skip(self.bytes, at, is_word),
        }
    }

    fn number(&self, at: usize) -> Token {
        if self.has(Trait::BareText) {
            let end = self.word_end(at);
            let is_number = self.bytes[at..end].iter().all(|b| b.is_ascii_digit() || *b == b'.');
            return (end, (is_number && self.before(at) != b'-').then_some(Class::Constant));
        }
        let mut end = skip(self.bytes, at, is_word);
        if self.byte(end) == b'.' && self.byte(end + 1).is_ascii_digit() {
            end = skip(self.bytes, end + 1, is_word);
        }
        (end, Some(Class::Constant))
    }

    fn word(&self, at: usize) -> Token {
        let end = self.word_end(at);
        let word = &self.bytes[at..end];
        let class = if self.is_key(end) {
            Some(Class::Key)
        } else if let Some(class) = self.look_up(word).filter(|_| !self.is_member(at)) {
            Some(class)
        } else if self.has(Trait::CapitalTypes) && word[0].is_ascii_uppercase() {
            let is_shouted = word.len() > 1 && !word.iter().any(u8::is_ascii_lowercase);
            Some(if is_shouted { Class::Constant } else { Class::Type })
        } else {
            let is_call = matches!(self.bytes[end..], [b'(', ..] | [b'!', b'(' | b'[', ..]);
            (is_call || self.is_command(at, end)).then_some(Class::Function)
        };
        (end, class)
    }

    fn look_up(&self, word: &[u8]) -> Option<Class> {
        if !self.has(Trait::AnyCase) {
            return self.words.get(word).copied();
        }
        let mut buffer = [0; LONGEST_KEYWORD];
        let lower = buffer.get_mut(..word.len())?;
        lower.copy_from_slice(word);
        lower.make_ascii_lowercase();
        self.words.get(&*lower).copied()
    }

    /// A member such as `.type`, or an option such as `--in`, is no keyword.
    fn is_member(&self, at: usize) -> bool {
        match self.before(at) {
            b'.' => self.before(at - 1) != b'.',
            b'-' | b'/' => self.has(Trait::BareText),
            _ => false,
        }
    }

    fn is_key(&self, end: usize) -> bool {
        if self.syntax.key_ends.is_empty() {
            return false;
        }
        let next = skip(self.bytes, end, |b| b == b' ');
        self.syntax.key_ends.contains(&self.byte(next))
            && match self.byte(next) {
                b':' => self.byte(next + 1).is_ascii_whitespace() || self.before(end) == b'"',
                _ => self.byte(next + 1) != b'=',
            }
    }

    fn is_command(&self, at: usize, end: usize) -> bool {
        if !self.has(Trait::Commands) || self.byte(end) == b'=' {
            return false;
        }
        let spaces = self.back_over_spaces(at);
        match self.before(spaces) {
            b'\n' => spaces == self.start || self.before(spaces - 1) != b'\\',
            before => b"|;&($".contains(&before),
        }
    }

    fn punctuation(&self, at: usize) -> Option<Token> {
        let (syntax, byte) = (self.syntax, self.bytes[at]);
        if let Some(end) = self.comment(at) {
            return Some((end, Some(Class::Comment)));
        }
        if let Some(end) = self.string(at) {
            return Some((end, Some(if self.is_key(end) { Class::Key } else { Class::String })));
        }
        let (end, class) = match byte {
            _ if syntax.variables.contains(&byte) => (self.variable(at)?, Class::Key),
            _ if syntax.directives.contains(&byte) => (self.directive(at)?, Class::Function),
            b'/' if self.has(Trait::RegularExpressions) => (self.regex(at)?, Class::String),
            b'[' if self.has(Trait::Sections) && self.before(at) == b'\n' => {
                (self.bracketed(at, b']')?, Class::Keyword)
            }
            _ => return None,
        };
        Some((end, Some(class)))
    }

    fn comment(&self, at: usize) -> Option<usize> {
        if let Some((opener, closer)) = self.syntax.block_comment
            && self.starts(at, opener)
        {
            return Some(skip_past(self.bytes, at + opener.len(), closer));
        }
        let opens = self.syntax.line_comments.iter().any(|opener| self.starts(at, opener));
        let is_in_text = match self.before(at) {
            b':' => self.bytes[at] == b'/',
            before => self.has(Trait::BareText) && !before.is_ascii_whitespace(),
        };
        (opens && !is_in_text).then(|| skip(self.bytes, at, |b| b != b'\n'))
    }

    fn string(&self, at: usize) -> Option<usize> {
        let byte = self.bytes[at];
        if byte == b'\'' {
            if self.has(Trait::Characters) {
                return self.character(at);
            }
            if is_word(self.before(at)) && !self.has(Trait::StringPrefixes) {
                return None;
            }
        }
        let long = self.syntax.long_quotes.iter().find(|quote| self.starts(at, quote));
        let quote = match long {
            Some(quote) => quote.as_bytes(),
            None if self.syntax.quotes.contains(&byte) => &self.bytes[at..=at],
            None => return None,
        };
        let has_escapes = byte != b'\'' || !self.has(Trait::RawSingleQuotes);
        let mut end = at + quote.len();
        while let Some(&next) = self.bytes.get(end) {
            match next {
                b'\\' if has_escapes => end += 1,
                b'\n' if long.is_none() => return Some(end),
                _ if next == byte && self.bytes[end..].starts_with(quote) => {
                    return Some(end + quote.len());
                }
                _ => {}
            }
            end += 1;
        }
        Some(self.bytes.len())
    }

    fn character(&self, at: usize) -> Option<usize> {
        if self.byte(at + 1) == b'\\' {
            return self.bracketed(at + 2, b'\'');
        }
        let is_continuation = |byte: u8| byte & 0xc0 == 0x80;
        let end = skip(self.bytes, at + 2, is_continuation);
        (self.byte(end) == b'\'').then_some(end + 1)
    }

    /// Just past `closer`, if that is near and on the same line.
    fn bracketed(&self, at: usize, closer: u8) -> Option<usize> {
        let near = &self.bytes[..self.bytes.len().min(at + LOOK_AHEAD)];
        let end = skip(near, at + 1, |b| b != closer && b != b'\n');
        (self.byte(end) == closer).then(|| skip(near, end, |b| b == closer))
    }

    fn variable(&self, at: usize) -> Option<usize> {
        match self.byte(at + 1) {
            b'{' => self.bracketed(at, b'}'),
            next => is_word(next).then(|| skip(self.bytes, at + 1, is_word)),
        }
    }

    fn directive(&self, at: usize) -> Option<usize> {
        match self.byte(at + 1) {
            b'[' | b'!' => self.bracketed(at, b']'),
            next => (is_word(next) && !is_word(self.before(at))).then(|| self.word_end(at + 1)),
        }
    }

    fn regex(&self, at: usize) -> Option<usize> {
        if !b"(,=:[!&|?;~\n".contains(&self.before(self.back_over_spaces(at))) {
            return None;
        }
        let (mut end, mut in_class) = (at + 1, false);
        while end < at + LOOK_AHEAD {
            match self.byte(end) {
                b'\n' => break,
                b'\\' => end += 1,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => return Some(skip(self.bytes, end + 1, is_word)),
                _ => {}
            }
            end += 1;
        }
        None
    }
}
