//! Writes prose, turning bare web and mail addresses into links as GitHub does.

use std::ops::Range;

use super::escape::{self, push};
use super::locale::is_cjk;

/// Bytes that need escaping or may belong to an address, so that one pass finds both.
static NOTABLE: [bool; 256] = {
    let (mut table, bytes, mut index) = ([false; 256], b"&<>:.@", 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

/// Longer than any host name or mailbox, and a bound on the work for a near miss.
const MAX_NAME: usize = 255;

pub fn write(html: &mut String, text: &str) {
    let bytes = text.as_bytes();
    let (mut written, mut next) = (0, 0);
    while let Some(skipped) = find_notable(&bytes[next..]) {
        let at = next + skipped;
        next = at + 1;
        let link = match bytes[at] {
            b':' => with_scheme(text, at).map(|range| (range, "")),
            b'.' => with_www(text, at).map(|range| (range, "http://")),
            b'@' => mailbox(text, at).map(|range| (range, "mailto:")),
            _ => {
                html.push_str(&text[written..at]);
                escape::text(html, &text[at..next]);
                written = next;
                continue;
            }
        };
        if let Some((range, scheme)) = link.filter(|(range, _)| range.start >= written) {
            push!(html, &text[written..range.start], "<a");
            escape::address(html, "href", &[scheme, &text[range.clone()]].concat());
            html.push('>');
            escape::text(html, &text[range.clone()]);
            html.push_str("</a>");
            (written, next) = (range.end, range.end);
        }
    }
    html.push_str(&text[written..]);
}

fn find_notable(bytes: &[u8]) -> Option<usize> {
    let is_notable = |byte: &u8| NOTABLE[usize::from(*byte)];
    // Eight bytes to a branch.
    let is_plain = |chunk: &&[u8; 8]| !chunk.iter().fold(false, |any, byte| any | is_notable(byte));
    let plain = 8 * bytes.as_chunks().0.iter().take_while(is_plain).count();
    bytes[plain..].iter().position(is_notable).map(|at| plain + at)
}

fn with_scheme(text: &str, colon: usize) -> Option<Range<usize>> {
    if !text[colon..].starts_with("://") {
        return None;
    }
    let start = text[..colon].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    let is_scheme = |scheme: &&str| text[start..colon].eq_ignore_ascii_case(scheme);
    ["https", "http", "ftp"].into_iter().find(is_scheme)?;
    Some(start..address_end(text, colon + 3)?)
}

fn with_www(text: &str, dot: usize) -> Option<Range<usize>> {
    let before = text[..dot].strip_suffix("www")?;
    if before.ends_with(|c: char| c.is_ascii_graphic() && !"*_~(\"'".contains(c)) {
        return None;
    }
    Some(before.len()..address_end(text, dot + 1)?)
}

/// Where the address whose host starts at `host` ends.
fn address_end(text: &str, host: usize) -> Option<usize> {
    let rest = &text[host..];
    let in_host = |c: char| {
        c.is_ascii_alphanumeric() || "-_.".contains(c) || !(c.is_ascii() || is_cjk(c) || ends(c))
    };
    let window = &rest[..rest.floor_char_boundary(MAX_NAME)];
    let name = &window[..window.find(|c| !in_host(c)).unwrap_or(window.len())];
    let mut last_labels = name.trim_end_matches(['.', '_']).rsplit('.').take(2);
    if name.starts_with(['.', '-']) || last_labels.any(|l| l.is_empty() || l.contains('_')) {
        return None;
    }
    // Chinese prose follows an address with no space, but a path may be Chinese too.
    let mut has_path = false;
    let end = rest.find(|c: char| {
        has_path |= "/?#".contains(c);
        ends(c) || (is_cjk(c) && !has_path)
    });
    Some(host + trim_punctuation(&rest[..end.unwrap_or(rest.len())]).len())
}

fn ends(c: char) -> bool {
    c.is_whitespace() || "<“”‘’…—«»".contains(c) || (is_cjk(c) && !c.is_alphanumeric())
}

/// Drops the end of the sentence, and brackets that the address did not open.
fn trim_punctuation(mut address: &str) -> &str {
    let surplus =
        |open, close| address.matches(close).count().saturating_sub(address.matches(open).count());
    let (mut round, mut square) = (surplus('(', ')'), surplus('[', ']'));
    while let Some(last) = address.bytes().next_back() {
        match last {
            b'?' | b'!' | b'.' | b',' | b':' | b'*' | b'_' | b'~' | b'\'' | b'"' | b'>' => {}
            b')' if round > 0 => round -= 1,
            b']' if square > 0 => square -= 1,
            b';' => {
                let name = &address[..address.len() - 1];
                let before = name.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
                if before.ends_with('&') {
                    address = before;
                }
            }
            _ => break,
        }
        address = &address[..address.len() - 1];
    }
    address
}

fn mailbox(text: &str, at_sign: usize) -> Option<Range<usize>> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let start = text[..at_sign].trim_end_matches(|c| in_name(c) || c == '+').len();
    let rest = &text[at_sign + 1..];
    let host = rest[..rest.find(|c| !in_name(c)).unwrap_or(rest.len())].trim_end_matches('.');
    // A last label of digits is a version, as in `react@18.2.0`.
    let is_host = host.contains('.')
        && !host.starts_with('.')
        && host.ends_with(|c: char| c.is_ascii_alphabetic());
    let is_remote_path =
        rest[host.len()..].strip_prefix(':').is_some_and(|p| p.starts_with(in_name));
    (start < at_sign && is_host && !is_remote_path).then_some(start..at_sign + 1 + host.len())
}
