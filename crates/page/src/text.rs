//! Bytes to text, and small operations on text.

use encoding_rs::{Encoding, UTF_8};

use crate::{Error, Kind, scan};

pub const BOM: char = '\u{feff}';

/// How far into an HTML file its charset is looked for.
const DECLARATION_WINDOW: usize = 16 * 1024;

/// The text of a file as people save it. `name` is for the error, and says whether it is HTML.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Error> {
    decode_as(name, Kind::of_path(name), bytes.to_vec())
}

/// An empty file is what a failed build leaves, and must not blank a live page.
pub fn refuse_blank(name: &str, text: &str) -> Result<(), Error> {
    if !text.trim().is_empty() {
        return Ok(());
    }
    let hint = "Write the document into it first.".to_owned();
    Err(Error { code: "invalid-content", message: format!("{name} is empty."), hint })
}

pub fn decode_as(name: &str, kind: Option<Kind>, bytes: Vec<u8>) -> Result<String, Error> {
    let text = match Encoding::for_bom(&bytes) {
        Some((encoding, length)) => transcode(name, encoding, &bytes[length..])?,
        // An editor that saves as UTF-8 leaves an old declaration in place, so UTF-8 goes first.
        None => String::from_utf8(bytes).or_else(|error| {
            let bytes = error.as_bytes();
            let declared = if kind == Some(Kind::Html) { declared_encoding(bytes) } else { None };
            transcode(name, declared.unwrap_or(UTF_8), bytes)
        })?,
    };
    if text.contains('\0') {
        let cause = "it holds NUL bytes, like a binary file or UTF-16 with no byte order mark";
        return Err(undecodable(name, cause));
    }
    Ok(text)
}

fn declared_encoding(html: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&html[..html.len().min(DECLARATION_WINDOW)]);
    let label = scan::outline(&start).charsets.into_iter().next()?;
    Encoding::for_label(start[label].as_bytes()).map(Encoding::output_encoding)
}

fn transcode(name: &str, encoding: &'static Encoding, bytes: &[u8]) -> Result<String, Error> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    text.map(String::from).ok_or_else(|| {
        let (lossy, _) = encoding.decode_without_bom_handling(bytes);
        let line = line_at(&lossy, lossy.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        undecodable(name, &format!("line {line} is not valid {}", encoding.name()))
    })
}

fn undecodable(name: &str, cause: &str) -> Error {
    Error::new(
        "bad-encoding",
        format!("{name} cannot be read as text: {cause}."),
        "Save the file as UTF-8 and try again.",
    )
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1
}

/// What follows `prefix`, which is matched in any letter case.
pub fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The offsets of `markup`, which starts with `<`, in any letter case.
pub fn find_markup<'a>(text: &'a str, markup: &'a str) -> impl Iterator<Item = usize> + 'a {
    memchr::memchr_iter(b'<', text.as_bytes())
        .filter(move |&at| after_prefix(&text[at..], markup).is_some())
}

/// `text` on one line of at most `limit` characters, unless it is blank.
pub fn one_line(text: &str, limit: usize) -> Option<String> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if line.chars().nth(limit).is_some() {
        return Some(line.chars().take(limit - 1).chain(['…']).collect());
    }
    (!line.is_empty()).then_some(line)
}
