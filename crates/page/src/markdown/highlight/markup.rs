//! HTML and XML, with their scripts and styles.

use super::{Class, Highlighter, Painter, skip, skip_past};

pub fn paint(painter: &mut Painter, highlighter: &mut Highlighter) {
    let bytes = painter.code.as_bytes();
    let mut at = 0;
    while let Some(skipped) = memchr::memchr(b'<', &bytes[at..]) {
        let open = at + skipped;
        if bytes[open..].starts_with(b"<!--") {
            at = skip_past(bytes, open + 4, "-->");
            painter.paint(open..at, Class::Comment);
            continue;
        }
        let name = skip(bytes, open + 1, |b| b"/?!".contains(&b));
        at = skip(bytes, name, is_name);
        if at == name {
            continue;
        }
        painter.paint(name..at, Class::Keyword);
        let inner = match &bytes[open + 1..at] {
            b"script" => Some(("js", "</script")),
            b"style" => Some(("css", "</style")),
            _ => None,
        };
        at = paint_attributes(painter, at);
        if let Some((language, closer)) = inner {
            let end = painter.code[at..].find(closer).map_or(bytes.len(), |length| at + length);
            highlighter.paint(painter, language, at..end);
            at = end;
        }
    }
}

fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_:.@".contains(&byte) || !byte.is_ascii()
}

/// Returns where the tag ends.
fn paint_attributes(painter: &mut Painter, mut at: usize) -> usize {
    let bytes = painter.code.as_bytes();
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        match byte {
            b'>' => return at + 1,
            b'<' => break,
            b'"' | b'\'' => {
                at = bytes.len().min(skip(bytes, at + 1, |b| b != byte) + 1);
                painter.paint(start..at, Class::String);
            }
            _ if is_name(byte) => {
                at = skip(bytes, at, is_name);
                painter.paint(start..at, Class::Key);
            }
            _ => at += 1,
        }
    }
    at
}
