//! Undoes what hides a secret from a plain search: highlighting, entities, `%` and `\` escapes.
//!
//! One lenient pass reads them all, nested and in bytes of any encoding, and keeps line numbers:
//! an escaped line feed becomes a carriage return.

use std::borrow::Cow;

use crate::scan::{self, first, is, leading};

/// The escapes to undo.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    /// Every scheme, also one inside another.
    All,
    Markup,
    Percent,
    Backslash,
}

pub struct Unescaped<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// Offsets in the source of escapes that may really be a literal part of a credential.
    pub doubts: Vec<usize>,
}

/// What an escape stands for, and how many bytes it takes after its first.
type Escape = (Meaning, usize);

#[derive(Clone, Copy)]
enum Meaning {
    Nothing,
    Byte(u8),
    Wide(char),
}

const ESC: u8 = 0x1b;
const MAX_NESTING: usize = 3;
const MAX_ATTRIBUTE: usize = 200;

pub fn unescape(source: &[u8], scheme: Scheme) -> Unescaped<'_> {
    let mut out = Vec::new();
    let mut doubts = Vec::new();
    let mut copied = 0;
    let mut doubted_until = 0;
    let introducers = |bytes| {
        is(bytes, b'<') | is(bytes, b'&') | is(bytes, b'%') | is(bytes, b'\\') | is(bytes, ESC)
    };
    scan::for_each_byte(source, introducers, |at| {
        let Some((mut meaning, length)) = read(source[at], &source[at + 1..], scheme) else {
            return at + 1;
        };
        let mut end = at + 1 + length;
        let mut doubtful = matches!(source[at], b'%' | b'\\');
        for _ in 1..MAX_NESTING {
            let (Scheme::All, Meaning::Byte(byte @ (b'&' | b'%' | b'\\' | ESC))) =
                (scheme, meaning)
            else {
                break;
            };
            let Some((inner, length)) = read(byte, &source[end..], scheme) else { break };
            (meaning, end, doubtful) = (inner, end + length, true);
        }
        if doubtful && at >= doubted_until {
            doubts.push(at);
            doubted_until = line_end(source, at);
        }
        if copied == 0 {
            out.reserve(source.len());
        }
        append(&mut out, source, copied, at);
        match meaning {
            Meaning::Nothing => {}
            Meaning::Byte(b'\n') => out.push(b'\r'),
            Meaning::Byte(byte) => out.push(byte),
            Meaning::Wide(wide) => out.extend(wide.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        copied = end;
        end
    });
    if copied == 0 {
        return Unescaped { bytes: Cow::Borrowed(source), doubts };
    }
    out.extend_from_slice(&source[copied..]);
    Unescaped { bytes: Cow::Owned(out), doubts }
}

/// Copies `source[from..to]`. A copy of unknown length leaves WebAssembly for the runtime, which
/// costs far more than copying a fixed sixteen bytes and dropping the excess.
#[inline(always)]
fn append(out: &mut Vec<u8>, source: &[u8], from: usize, to: usize) {
    match source[from..].first_chunk::<16>() {
        Some(chunk) if to - from <= 16 => {
            let length = out.len() + to - from;
            out.extend_from_slice(chunk);
            out.truncate(length);
        }
        _ => out.extend_from_slice(&source[from..to]),
    }
}

pub fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length)
}

#[inline(always)]
fn read(introducer: u8, rest: &[u8], scheme: Scheme) -> Option<Escape> {
    match (introducer, scheme) {
        (b'<', Scheme::All | Scheme::Markup) => Some((Meaning::Nothing, inline_tag(rest)?)),
        (b'&', Scheme::All | Scheme::Markup) => entity(rest),
        (b'%', Scheme::All | Scheme::Percent) => Some((hex_byte(rest)?, 2)),
        (b'\\', Scheme::All | Scheme::Backslash) => backslash(rest),
        (ESC, Scheme::All) => Some((Meaning::Nothing, terminal_colour(rest)?)),
        _ => None,
    }
}

/// The length of a tag that only styles text. Tags with other attributes stay, to be screened.
#[inline(always)]
fn inline_tag(tag: &[u8]) -> Option<usize> {
    if tag.starts_with(b"/span>") {
        return Some("/span>".len());
    }
    let named = tag.strip_prefix(b"/").unwrap_or(tag);
    let mut rest = match named {
        [b's', b'p', b'a', b'n', rest @ ..]
        | [b'c', b'o', b'd', b'e', rest @ ..]
        | [b'm', b'a', b'r', b'k', rest @ ..]
        | [b's', b't', b'r', b'o', b'n', b'g', rest @ ..]
        | [b'w', b'b', b'r', rest @ ..]
        | [b'e', b'm', rest @ ..]
        | [b'b' | b'i' | b'u', rest @ ..] => rest,
        _ => return None,
    };
    loop {
        let value = match rest {
            [b'>', rest @ ..] | [b'/', b'>', rest @ ..] => return Some(tag.len() - rest.len()),
            _ => rest.strip_prefix(b" class=\"").or_else(|| rest.strip_prefix(b" style=\""))?,
        };
        let inside = leading(first(value, MAX_ATTRIBUTE), |b| !matches!(b, b'"' | b'\n' | b'<'));
        rest = value[inside.len()..].strip_prefix(b"\"")?;
    }
}

fn terminal_colour(rest: &[u8]) -> Option<usize> {
    let codes = leading(rest.strip_prefix(b"[")?, |byte| byte.is_ascii_digit() || byte == b';');
    rest[1 + codes.len()..].starts_with(b"m").then_some(codes.len() + 2)
}

fn entity(rest: &[u8]) -> Option<Escape> {
    let (radix, marker) = match rest {
        [b'#', b'x' | b'X', ..] => (16, 2),
        [b'#', ..] => (10, 1),
        _ => {
            let name = leading(first(rest, 16), |byte| byte.is_ascii_alphanumeric());
            rest[name.len()..].strip_prefix(b";")?;
            return Some((character(named_entity(name)?.into())?, name.len() + 1));
        }
    };
    let digits = leading(first(&rest[marker..], 8), |byte| char::from(byte).is_digit(radix));
    let length = marker + digits.len();
    // Browsers do without the semicolon.
    let semicolon = usize::from(rest.get(length) == Some(&b';'));
    Some((character(number(digits, radix)?)?, length + semicolon))
}

/// The entities that stand for ASCII or for nothing visible.
fn named_entity(name: &[u8]) -> Option<char> {
    Some(match name {
        b"quot" | b"QUOT" => '"',
        b"amp" | b"AMP" => '&',
        b"lt" | b"LT" => '<',
        b"gt" | b"GT" => '>',
        b"apos" => '\'',
        b"nbsp" => ' ',
        b"Tab" => '\t',
        b"NewLine" => '\n',
        b"excl" => '!',
        b"num" => '#',
        b"dollar" => '$',
        b"percnt" => '%',
        b"lpar" => '(',
        b"rpar" => ')',
        b"ast" | b"midast" => '*',
        b"plus" => '+',
        b"comma" => ',',
        b"hyphen" | b"dash" => '-',
        b"period" => '.',
        b"sol" => '/',
        b"colon" => ':',
        b"semi" => ';',
        b"equals" => '=',
        b"quest" => '?',
        b"commat" => '@',
        b"lsqb" | b"lbrack" => '[',
        b"bsol" => '\\',
        b"rsqb" | b"rbrack" => ']',
        b"Hat" => '^',
        b"lowbar" | b"UnderBar" => '_',
        b"grave" | b"DiacriticalGrave" => '`',
        b"lcub" | b"lbrace" => '{',
        b"verbar" | b"vert" | b"VerticalLine" => '|',
        b"rcub" | b"rbrace" => '}',
        b"shy" | b"ZeroWidthSpace" | b"zwnj" | b"zwj" | b"NoBreak" => '\u{200b}',
        _ => return None,
    })
}

fn backslash(rest: &[u8]) -> Option<Escape> {
    match rest {
        [b'n' | b'r', ..] => Some((Meaning::Byte(b'\r'), 1)),
        [b't', ..] => Some((Meaning::Byte(b'\t'), 1)),
        [b'x', digits @ ..] => Some((hex_byte(digits)?, 3)),
        [b'u', b'{', rest @ ..] => {
            let digits = leading(first(rest, 6), |byte| byte.is_ascii_hexdigit());
            rest[digits.len()..].strip_prefix(b"}")?;
            Some((character(number(digits, 16)?)?, digits.len() + 3))
        }
        [b'u', rest @ ..] => {
            let unit = number(rest.get(..4)?, 16)?;
            if let Some(meaning) = character(unit) {
                return Some((meaning, 5));
            }
            let low = number(rest[4..].strip_prefix(b"\\u")?.get(..4)?, 16)?;
            let pair = char::decode_utf16([unit as u16, low as u16]).next()?.ok()?;
            Some((Meaning::Wide(pair), 11))
        }
        [byte, ..] if byte.is_ascii_punctuation() => Some((Meaning::Byte(*byte), 1)),
        _ => None,
    }
}

fn hex_byte(digits: &[u8]) -> Option<Meaning> {
    Some(Meaning::Byte(number(digits.get(..2)?, 16)? as u8))
}

/// The value of one to eight digits.
fn number(digits: &[u8], radix: u32) -> Option<u32> {
    digits.first()?;
    digits.iter().try_fold(0, |sum, &digit| Some(sum * radix + char::from(digit).to_digit(radix)?))
}

fn character(code: u32) -> Option<Meaning> {
    Some(match char::from_u32(code)? {
        '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' => Meaning::Nothing,
        ascii if ascii.is_ascii() => Meaning::Byte(ascii as u8),
        wide => Meaning::Wide(wide),
    })
}
