//! Emphasis beside CJK punctuation, and no emphasis inside a bare address.

use memchr::memmem;

use super::{Edit, LETTER};
use crate::markdown::locale::is_cjk;

pub fn find(source: &str, edits: &mut Vec<Edit>) {
    if !source.is_ascii() {
        beside_cjk(source, edits);
    }
    inside_addresses(source, edits);
}

/// CommonMark wants a space outside `**注意：**`, which CJK text never has. A letter between the
/// punctuation and the stars lifts that rule.
fn beside_cjk(source: &str, edits: &mut Vec<Edit>) {
    let bytes = source.as_bytes();
    let mut end = 0;
    for start in memchr::memchr2_iter(b'*', b'~', bytes) {
        if start < end {
            continue;
        }
        end = start + bytes[start..].iter().take_while(|b| **b == bytes[start]).count();
        let neighbours = source[..start].chars().next_back().zip(source[end..].chars().next());
        let Some((before, after)) = neighbours else { continue };
        if !(is_cjk(before) || is_cjk(after))
            || before.is_whitespace()
            || after.is_whitespace()
            || before == '\\'
            || (bytes[start] == b'~' && end - start != 2)
        {
            continue;
        }
        match (before.is_alphanumeric(), after.is_alphanumeric()) {
            (false, true) => edits.push((start..start, LETTER)),
            (true, false) => edits.push((end..end, LETTER)),
            _ => {}
        }
    }
}

/// An underscore after a letter opens nothing, which keeps `https://host/__init__.py` whole.
fn inside_addresses(source: &str, edits: &mut Vec<Edit>) {
    let bytes = source.as_bytes();
    let mut end = 0;
    for start in memmem::find_iter(bytes, "://") {
        if start < end {
            continue;
        }
        let in_address = |b: &&u8| b.is_ascii_graphic() && !b"<>)]|".contains(b);
        end = start + bytes[start..].iter().take_while(in_address).count();
        for at in (start..end).filter(|at| bytes[*at] == b'_') {
            if b"/=#?&-".contains(&bytes[at - 1]) {
                edits.push((at..at, LETTER));
            }
        }
    }
}
