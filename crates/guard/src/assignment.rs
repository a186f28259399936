//! Values that only the name before them gives away.

use crate::code::{is_between_strings, is_camel, is_code};
use crate::findings::Report;
use crate::http;
use crate::label::{Label, Name};
use crate::scan::{self, first, is, leading};
use crate::value::{has_letter_and_digit, is_phrase, is_placeholder, looks_generated};

/// A colon, and two words for "is". Each takes three bytes.
const CHINESE_SEPARATORS: [&[u8]; 3] = ["：".as_bytes(), "是".as_bytes(), "为".as_bytes()];
/// The most blank space between a separator and its value.
const MAX_GAP: usize = 48;
const MAX_ROW: usize = 512;

/// A value after a separator, and its kind if it is a secret.
pub type Judged<'a> = (&'a [u8], Option<&'static str>);

pub fn find(text: &[u8], report: Report) {
    let separators = |bytes| {
        let [colon, shi, wei] = CHINESE_SEPARATORS.map(|separator| is(bytes, separator[2]));
        let assigns = is(bytes, b':') | is(bytes, b'=') | colon | shi | wei;
        assigns | is(bytes, b'|') | is(bytes, b'>') | is(bytes, b',')
    };
    // A rejected value may hold a secret of its own. An allowance for rereading keeps that linear.
    let mut allowance = text.len().saturating_mul(4);
    scan::for_each_byte(text, separators, |at| {
        let (head, after) = text.split_at(at + 1);
        let judged = match head {
            [.., b':'] if after.starts_with(b"//") => http::url(&after[2..]),
            [before @ .., b':' | b'='] => assigned(before, after),
            [before @ .., b' ', b'|'] => table_cell(before, after),
            // Most tags have no text after them.
            [.., b'>'] if matches!(after, [b'<' | b'\n' | b' ', ..]) => None,
            [before @ .., b'>'] => element(before, after),
            [before @ .., b'"' | b'\'', b','] => second_argument(before, after),
            [.., b','] => None,
            _ => in_chinese(head, after),
        };
        let Some((value, kind)) = judged else { return at + 1 };
        if let Some(kind) = kind {
            report(kind, at, value);
        }
        allowance = allowance.saturating_sub(value.len());
        at + 1 + if kind.is_some() || allowance == 0 { value.len() } else { 0 }
    });
}

/// `name = value`, `"name": "value"` and their kin.
fn assigned<'a>(before: &[u8], after: &'a [u8]) -> Option<Judged<'a>> {
    let label = Label::ending(before)?;
    let gap = gap(after);
    let rest = &after[gap..];
    let quote = rest.first().copied().filter(|byte| b"\"'`".contains(byte));
    let rest = &rest[usize::from(quote.is_some())..];
    if label.name == Name::Authorization {
        return http::authorization(rest);
    }
    let rest = rest.strip_prefix(b"base64:").unwrap_or(rest);
    if let Some(quote) = quote {
        let (value, is_closed) = quoted(rest, quote);
        return judge(&label, value, is_closed && !is_between_strings(value));
    }

    let is_tight = gap == 0 && before.ends_with(label.word());
    let value = if matches!(label.lead(), [.., b'?' | b'&']) {
        leading(rest, |byte| is_bare(byte) && byte != b'&')
    } else if is_tight && label.is_variable() {
        leading(rest, |byte| is_bare(byte) || b"()[]{}".contains(&byte))
    } else {
        leading(rest, is_bare)
    };
    let is_literal = !is_code(value, rest.get(value.len()).copied(), is_tight);
    let sentence_end = value.strip_suffix(b".").filter(|value| !value.ends_with(b"."));
    judge(&label, sentence_end.unwrap_or(value), is_literal)
}

/// After "is" comes a description as often as a value.
fn in_chinese<'a>(head: &[u8], after: &'a [u8]) -> Option<Judged<'a>> {
    let (before, separator) = head.split_last_chunk::<3>()?;
    let which = CHINESE_SEPARATORS.iter().position(|known| known == separator)?;
    let (value, kind) = assigned(before, after)?;
    Some((value, kind.filter(|_| which == 0 || is_unmistakable(value))))
}

/// The length of what stands between a separator and its value.
fn gap(after: &[u8]) -> usize {
    let near = first(after, MAX_GAP);
    let rest = match scan::skip(near, |byte| matches!(byte, b' ' | b'\t' | b'=' | b'>')) {
        // Markdown's `**Password:** value`.
        [b'*', b'*', b' ', rest @ ..] => rest,
        // The quotation marks ‘, “ and 「.
        [0xe2, 0x80, 0x98 | 0x9c, rest @ ..] | [0xe3, 0x80, 0x8c, rest @ ..] => rest,
        // YAML's block scalars.
        [b'|', b'-', rest @ ..] | [b'|' | b'-', rest @ ..]
            if matches!(rest, [b'\r' | b'\n', ..]) =>
        {
            rest.trim_ascii_start()
        }
        rest => rest,
    };
    near.len() - rest.len()
}

/// `| name | value |`. The next cell may well be another heading.
fn table_cell<'a>(before: &[u8], after: &'a [u8]) -> Option<Judged<'a>> {
    let label = Label::ending(before)?;
    let is_margin = |byte| matches!(byte, b' ' | b'`');
    let rest = scan::skip(after, is_margin);
    let value = leading(rest, |byte| is_bare(byte) && byte != b'|');
    let is_whole_cell = scan::skip(&rest[value.len()..], is_margin).starts_with(b"|");
    // A union of types has bars too, but none at the end of its line.
    let mut lines = first(after, MAX_ROW).split(|&byte| byte == b'\n');
    let is_row = lines.next().is_some_and(|line| line.trim_ascii_end().ends_with(b"|"));
    judge(&label, value, is_row && is_whole_cell && is_unmistakable(value))
}

/// `<name>value</name>`.
fn element<'a>(before: &[u8], after: &'a [u8]) -> Option<Judged<'a>> {
    let label = Label::ending(before).filter(|label| label.lead().ends_with(b"<"))?;
    let value = leading(after, |byte| byte.is_ascii_graphic() && byte != b'<');
    let closing = after[value.len()..].strip_prefix(b"</");
    judge(&label, value, closing.is_some_and(|tag| tag.starts_with(label.word())))
}

/// `define("name", "value")`.
fn second_argument<'a>(before: &[u8], after: &'a [u8]) -> Option<Judged<'a>> {
    let label = Label::ending(before).filter(|label| matches!(label.lead(), [.., b'(', _]))?;
    let [quote @ (b'"' | b'\''), rest @ ..] = after.trim_ascii_start() else { return None };
    let (value, is_closed) = quoted(rest, *quote);
    judge(&label, value, is_closed && rest[value.len() + 1..].starts_with(b")"))
}

/// A string's content up to any blank, and whether the string ends there.
fn quoted(rest: &[u8], quote: u8) -> (&[u8], bool) {
    let value = leading(rest, |byte| byte.is_ascii_graphic() && byte != quote);
    (value, rest.get(value.len()) == Some(&quote))
}

/// A byte of a value without quotes.
pub fn is_bare(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"\"'`<>,;()[]{}".contains(&byte)
}

/// For places where an ordinary word is as likely as a value.
pub fn is_unmistakable(value: &[u8]) -> bool {
    let is_name = is_camel(value) && is_capitalised(value);
    !(is_name || is_phrase(value) || is_code(value, None, false))
}

/// Whether capitals are few and each starts a word.
fn is_capitalised(value: &[u8]) -> bool {
    !value.windows(2).any(|pair| pair.iter().all(u8::is_ascii_uppercase)) && !looks_generated(value)
}

pub fn kind_of(name: Name) -> &'static str {
    match name {
        Name::Password | Name::Login => "a password",
        Name::AwsSecret => "an AWS secret key",
        Name::Key | Name::OtherKey | Name::Authorization => "a secret key or token",
    }
}

fn judge<'a>(label: &Label, value: &'a [u8], is_literal: bool) -> Option<Judged<'a>> {
    let kind = kind_of(label.name);
    // CSS modules map a name to itself behind a hash.
    let is_echo = value.strip_suffix(label.word()).is_some_and(|hash| hash.ends_with(b"_"));
    Some((value, (is_literal && !is_echo && is_secret(label.name, value)).then_some(kind)))
}

pub fn is_secret(name: Name, value: &[u8]) -> bool {
    let is_long_and_random = value.len() >= 20 && looks_generated(value);
    let is_mixed = || is_long_and_random || has_letter_and_digit(value);
    let is_strong = match name {
        Name::Login => return value.len() >= 12 && http::is_real_login(value),
        Name::Password => {
            value.len() >= 8 && (is_mixed() || has_symbol_among_letters(value) || is_jumbled(value))
        }
        Name::OtherKey => is_long_and_random && !is_phrase(value),
        _ => value.len() >= 12 && is_mixed() && !is_phrase(value),
    };
    is_strong
        && !is_place(value)
        && !is_quantity(value)
        && !is_time(value)
        && !is_placeholder(value)
}

fn has_symbol_among_letters(value: &[u8]) -> bool {
    let is_symbol = |byte: &u8| b"!@#%^*".contains(byte);
    value.iter().all(|byte| byte.is_ascii_alphabetic() || is_symbol(byte))
        && value[1..value.len() - 1].iter().any(is_symbol)
}

/// Letters with more capitals among them than a name has.
fn is_jumbled(value: &[u8]) -> bool {
    let capitals = value.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    value.len() >= 10
        && value.iter().all(u8::is_ascii_alphabetic)
        && capitals * 3 > value.len()
        && looks_generated(value)
}

/// A path or an address.
fn is_place(value: &[u8]) -> bool {
    matches!(value, [b'/' | b'~' | b'.', ..] if is_phrase(value))
        || matches!(value, [b'A'..=b'Z', b':', b'\\' | b'/', ..])
        || value.starts_with(b"arn:")
        || value.windows(3).any(|three| three == b"://")
}

/// A decimal or a ratio with a unit, such as `0.25USD`.
fn is_quantity(value: &[u8]) -> bool {
    let number = leading(value, |byte| matches!(byte, b'.'..=b'9'));
    !number.iter().all(u8::is_ascii_digit) && value.len() - number.len() <= 3
}

/// Such as `2024-05-01T10:00Z`.
fn is_time(value: &[u8]) -> bool {
    matches!(value, [b'1' | b'2', _, _, _, b'-', _, _, b'-', ..])
        && value.iter().all(|byte| byte.is_ascii_digit() || b"-:.+TZ".contains(byte))
}
