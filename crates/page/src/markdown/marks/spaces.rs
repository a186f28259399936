//! Lets a no-break or a full-width space follow `#` or a list's marker. Both look like a space,
//! and come from pasting and from Chinese keyboards.

use memchr::memmem;

use super::{Edit, FULL_WIDTH_SPACE, NO_BREAK_SPACE};

/// Longer than any marker with its indent.
const MAX_MARKER_BYTES: usize = 32;

pub fn find(source: &str, edits: &mut Vec<Edit>) {
    let bytes = source.as_bytes();
    for (space, mark) in [("\u{a0}", NO_BREAK_SPACE), ("\u{3000}", FULL_WIDTH_SPACE)] {
        for at in memmem::find_iter(bytes, space) {
            let near = &bytes[at.saturating_sub(MAX_MARKER_BYTES)..at];
            let line = near.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
            if line.len() < MAX_MARKER_BYTES && is_marker(line.trim_ascii_start()) {
                edits.push((at..at + space.len(), mark));
            }
        }
    }
}

fn is_marker(text: &[u8]) -> bool {
    match text {
        [b'-'] => true,
        [b'#', rest @ ..] => rest.iter().all(|byte| *byte == b'#'),
        [number @ .., b'.'] => !number.is_empty() && number.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}
