//! Reads UTF-16 text, with or without a byte order mark, also inside a binary file.

use crate::scan::count_newlines;

/// How far text in other scripts may reach beyond the ASCII that gave it away. Even, in bytes.
const MARGIN: usize = 512;

type Order = fn([u8; 2]) -> u16;

/// Visits, as UTF-8, each way in which the bytes may be UTF-16.
pub fn for_each_reading(bytes: &[u8], visit: &mut dyn FnMut(&[u8])) {
    match bytes {
        [0xff, 0xfe, rest @ ..] => visit(&decode(rest, u16::from_le_bytes, 0)),
        [0xfe, 0xff, rest @ ..] => visit(&decode(rest, u16::from_be_bytes, 0)),
        _ => {}
    }
    for (first, last) in wide_ascii_spans(bytes).into_iter().flatten() {
        // The NUL at `first` ends a little-endian unit or starts a big-endian one.
        let orders: [(usize, Order); 2] =
            [(first - 1, u16::from_le_bytes), (first, u16::from_be_bytes)];
        for (unit, order) in orders {
            let start = unit.checked_sub(MARGIN).unwrap_or(unit % 2);
            let end = bytes.len().min(last + MARGIN);
            visit(&decode(&bytes[start..end], order, count_newlines(&bytes[..start])));
        }
    }
}

/// For even and for odd offsets, the first and last NUL that is inside widened ASCII.
fn wide_ascii_spans(bytes: &[u8]) -> [Option<(usize, usize)>; 2] {
    let mut spans = [None; 2];
    for at in memchr::memchr_iter(0, bytes).filter(|&at| at > 0) {
        if let [b' '..=b'~', 0, b' '..=b'~', 0, b' '..=b'~', 0, b' '..=b'~', ..] = bytes[at - 1..] {
            spans[at % 2].get_or_insert((at, at)).1 = at;
        }
    }
    spans
}

/// Starts with `lines_before` empty lines, so that line numbers are those of the whole file.
fn decode(bytes: &[u8], order: Order, lines_before: usize) -> Vec<u8> {
    let (units, _) = bytes.as_chunks();
    let mut text = "\n".repeat(lines_before);
    let characters = char::decode_utf16(units.iter().map(|&unit| order(unit)));
    text.extend(characters.map(|read| read.unwrap_or(char::REPLACEMENT_CHARACTER)));
    text.into_bytes()
}
