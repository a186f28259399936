//! Files that a page holds in `data:` addresses, as one with its scripts inlined does.

use crate::scan::{self, between, is};

const MARKER: &str = ";base64,";

/// Each such file, with the line that holds it.
pub fn files(text: &[u8]) -> impl Iterator<Item = (Vec<u8>, usize)> {
    let base64 = |bytes| {
        let letters = between(bytes, b'a', b'z') | between(bytes, b'A', b'Z');
        letters | between(bytes, b'/', b'9') | is(bytes, b'+')
    };
    let (mut counted, mut line) = (0, 1);
    memchr::memmem::find_iter(text, MARKER).filter_map(move |at| {
        let rest = &text[at + MARKER.len()..];
        let length = scan::run_length(rest, base64);
        // One character is less than a byte.
        let encoded = &rest[..length - usize::from(length % 4 == 1)];
        line += scan::count_newlines(&text[counted..at]);
        counted = at;
        Some((base64_simd::forgiving_decode_to_vec(encoded).ok()?, line))
    })
}
