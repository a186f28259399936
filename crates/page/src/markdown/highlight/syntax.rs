//! What the lexer needs to know of a language.

pub struct Syntax {
    /// Word lists are separated by spaces.
    pub names: &'static str,
    pub keywords: &'static [&'static str],
    pub types: &'static str,
    pub constants: &'static str,
    pub line_comments: &'static [&'static str],
    pub block_comment: Option<(&'static str, &'static str)>,
    /// Quotes of strings that end with their line, and of those that need not.
    pub quotes: &'static [u8],
    pub long_quotes: &'static [&'static str],
    /// Characters that start a variable, and a decorator or directive.
    pub variables: &'static [u8],
    pub directives: &'static [u8],
    /// Characters that make a key of the word or string before them.
    pub key_ends: &'static [u8],
    pub traits: &'static [Trait],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trait {
    /// A capitalised word names a type.
    CapitalTypes,
    /// Keywords match in any letter case.
    AnyCase,
    /// Words may hold hyphens.
    Hyphens,
    /// Unquoted words may be paths or prose, so `#` starts a comment only after a space.
    BareText,
    /// `'` quotes one character, and otherwise is no quote.
    Characters,
    /// A letter may come right before a quote, as in `f'…'`.
    StringPrefixes,
    /// A backslash means nothing between single quotes.
    RawSingleQuotes,
    /// `/…/` is a regular expression where a value may start.
    RegularExpressions,
    /// The first word of a line or pipeline stage is a command.
    Commands,
    /// A line may be a `[section]`.
    Sections,
}

pub const PLAIN: Syntax = Syntax {
    names: "",
    keywords: &[],
    types: "",
    constants: "true false null",
    line_comments: &[],
    block_comment: None,
    quotes: b"\"'",
    long_quotes: &[],
    variables: b"",
    directives: b"",
    key_ends: b"",
    traits: &[],
};

pub const LIKE_C: Syntax = Syntax {
    line_comments: &["//"],
    block_comment: Some(("/*", "*/")),
    directives: b"@",
    traits: &[Trait::CapitalTypes],
    ..PLAIN
};

pub const LIKE_SCRIPT: Syntax = Syntax { line_comments: &["#"], ..PLAIN };
