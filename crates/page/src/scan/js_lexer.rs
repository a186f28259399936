//! Just enough of JavaScript's lexical grammar to tell code from strings, comments and regexes.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name, a keyword or a number.
    Word(&'a str),
    /// The span between the quotes of a string, or of a template with no substitution.
    Text(Range<usize>),
    Mark(u8),
    /// A regex, a property name, `++` or the end of a template: something that can be divided.
    Value,
}

/// Keywords that an expression follows, so that a `/` after them opens a regex.
const BEFORE_EXPRESSION: &[&str] = &[
    "await",
    "case",
    "default",
    "delete",
    "do",
    "else",
    "in",
    "instanceof",
    "new",
    "of",
    "return",
    "throw",
    "typeof",
    "void",
    "yield",
];

/// What an open bracket belongs to.
#[derive(PartialEq)]
enum Bracket {
    /// A block or the head of an `if` or a loop: a statement follows its end.
    Statement,
    Expression,
    Substitution,
}

pub struct Lexer<'a> {
    source: &'a str,
    at: usize,
    open: Vec<Bracket>,
    previous: Token<'a>,
    regex_may_follow: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            at: 0,
            open: Vec::new(),
            previous: Token::Mark(b';'),
            regex_may_follow: true,
        }
    }

    fn rest(&self) -> &'a [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn skip_past(&mut self, end: &str) {
        let found = memchr::memmem::find(self.rest(), end.as_bytes());
        self.at = found.map_or(self.source.len(), |offset| self.at + offset + end.len());
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.rest() {
                [byte, ..] if byte.is_ascii_whitespace() => self.at += 1,
                // A byte order mark and a no-break space.
                [0xef, 0xbb, 0xbf, ..] => self.at += 3,
                [0xc2, 0xa0, ..] => self.at += 2,
                [b'/', b'/', ..] | [b'#', b'!', ..] => self.skip_past("\n"),
                [b'/', b'*', ..] => {
                    self.at += 2;
                    self.skip_past("*/");
                }
                _ => return,
            }
        }
    }

    /// The next byte of a literal that no backslash escapes.
    fn unescaped(&mut self) -> Option<u8> {
        loop {
            match self.rest() {
                [b'\\', b'\r', b'\n', ..] => self.at += 3,
                [b'\\', ..] => self.at += 2,
                [byte, ..] => {
                    self.at += 1;
                    return Some(*byte);
                }
                [] => return None,
            }
        }
    }

    fn string(&mut self, quote: u8) -> Token<'a> {
        let start = self.at;
        while let Some(byte) = self.unescaped().filter(|&byte| byte != b'\n') {
            if byte == quote {
                return Token::Text(start..self.at - 1);
            }
        }
        Token::Value
    }

    fn template(&mut self, from_start: bool) -> Token<'a> {
        let start = self.at;
        while let Some(byte) = self.unescaped() {
            match byte {
                b'`' if from_start => return Token::Text(start..self.at - 1),
                b'`' => break,
                b'$' if self.rest().starts_with(b"{") => {
                    self.at += 1;
                    self.open.push(Bracket::Substitution);
                    return Token::Mark(b'$');
                }
                _ => {}
            }
        }
        Token::Value
    }

    fn regex(&mut self) -> Token<'a> {
        let mut in_class = false;
        while let Some(byte) = self.unescaped() {
            match byte {
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                b'\n' => break,
                _ => {}
            }
        }
        Token::Value
    }

    fn word(&mut self) -> Token<'a> {
        let start = self.at - 1;
        self.at += self.rest().iter().take_while(|&&byte| is_word_byte(byte)).count();
        let word = self.source.get(start..self.at).unwrap_or_default();
        let is_property = self.previous == Token::Mark(b'.');
        let is_keyword =
            matches!(word, "import" | "export" | "from" | "if" | "for" | "while" | "with")
                || BEFORE_EXPRESSION.contains(&word);
        if is_property && is_keyword { Token::Value } else { Token::Word(word) }
    }

    fn open_bracket(&mut self, bracket: u8) -> Token<'a> {
        let is_statement = match (bracket, &self.previous) {
            (b'(', previous) => matches!(previous, Token::Word("if" | "for" | "while" | "with")),
            (_, Token::Mark(mark)) => b");{}>".contains(mark),
            (_, previous) => *previous != Token::Word("return"),
        };
        self.open.push(if is_statement { Bracket::Statement } else { Bracket::Expression });
        Token::Mark(bracket)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_blanks();
        let byte = *self.rest().first()?;
        self.at += 1;
        let mut closed = None;
        let token = match byte {
            b'"' | b'\'' => self.string(byte),
            b'`' => self.template(true),
            b'/' if self.regex_may_follow => self.regex(),
            b'(' | b'{' => self.open_bracket(byte),
            b')' | b'}' => {
                closed = self.open.pop();
                if closed == Some(Bracket::Substitution) {
                    self.template(false)
                } else {
                    Token::Mark(byte)
                }
            }
            b'+' | b'-' if self.rest().first() == Some(&byte) => {
                self.at += 1;
                Token::Value
            }
            // A spread, which is no property access.
            b'.' if self.rest().starts_with(b"..") => {
                self.at += 2;
                Token::Mark(b'~')
            }
            _ if is_word_byte(byte) => self.word(),
            _ => Token::Mark(byte),
        };
        self.regex_may_follow = match token {
            Token::Word(word) => BEFORE_EXPRESSION.contains(&word),
            Token::Mark(b')' | b'}') => closed == Some(Bracket::Statement),
            Token::Mark(b']') | Token::Text(_) | Token::Value => false,
            Token::Mark(_) => true,
        };
        self.previous = token.clone();
        Some(token)
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#') || !byte.is_ascii()
}
