//! `url()`, `@import` and `image-set()` in CSS.

use std::ops::Range;

use cssparser::{ParseError, Parser, ParserInput, Token};

use super::{Found, Role};
use crate::text::BOM;

/// Blocks nested deeper than this are passed over, which bounds the recursion.
const MAX_DEPTH: usize = 64;

pub fn scan(css: &str) -> Found {
    let body = css.trim_start_matches(BOM);
    let mut in_body = Found::default();
    block(&mut Parser::new(&mut ParserInput::new(body)), None, 0, &mut in_body);
    let mut found = Found::default();
    found.absorb(in_body, css.len() - body.len());
    found
}

/// `strings` is the role of a string in this block, where a string is an address.
fn block(parser: &mut Parser, strings: Option<Role>, depth: usize, found: &mut Found) {
    let mut follows_import = false;
    let mut in_namespace_rule = false;
    loop {
        parser.skip_whitespace();
        let start = parser.position();
        let Ok(token) = parser.next().cloned() else { return };
        let span = start.byte_index()..parser.position().byte_index();
        let import = std::mem::take(&mut follows_import).then_some(Role::Stylesheet);
        let mut inner_strings = None;
        match &token {
            Token::AtKeyword(name) => {
                follows_import = name.eq_ignore_ascii_case("import");
                in_namespace_rule = name.eq_ignore_ascii_case("namespace");
            }
            Token::Semicolon => in_namespace_rule = false,
            _ if in_namespace_rule => {}
            Token::UnquotedUrl(address) => {
                if let Some(span) = between(parser.slice_from(start), span, &['('], &[')']) {
                    found.add(span, address, import.unwrap_or(Role::Embed));
                }
            }
            Token::QuotedString(address) => {
                let quotes = &['"', '\''];
                let span = between(parser.slice_from(start), span, quotes, quotes);
                if let (Some(span), Some(role)) = (span, import.or(strings)) {
                    found.add(span, address, role);
                }
            }
            Token::Function(name) if takes_addresses(name) => {
                inner_strings = import.or(Some(Role::Embed));
            }
            _ => {}
        }
        if opens_block(&token) && depth < MAX_DEPTH {
            // The only error is a block that is cut short, and what it held has been seen.
            let _ = parser.parse_nested_block(|inner| {
                block(inner, inner_strings, depth + 1, found);
                Ok::<_, ParseError<()>>(())
            });
        }
    }
}

fn takes_addresses(function: &str) -> bool {
    ["url", "image-set", "-webkit-image-set"].iter().any(|name| function.eq_ignore_ascii_case(name))
}

fn opens_block(token: &Token) -> bool {
    matches!(
        token,
        Token::Function(_)
            | Token::ParenthesisBlock
            | Token::SquareBracketBlock
            | Token::CurlyBracketBlock
    )
}

/// The part of a token's span that is inside its delimiters.
fn between(token: &str, span: Range<usize>, open: &[char], close: &[char]) -> Option<Range<usize>> {
    let inside = token.split_once(open)?.1.strip_suffix(close)?;
    Some(span.end - 1 - inside.len()..span.end - 1)
}
