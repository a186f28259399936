//! Cuts a long document into parts that parse alone as they would together.
//!
//! The parser's tree is up to twenty times the size of its text. One part's tree fits the
//! processor's cache, and its memory serves the next part.

use memchr::memmem;

const PART_BYTES: usize = 32 * 1024;
const TREE_FACTOR: usize = 20;

pub struct Parts<'a> {
    source: &'a str,
    is_divisible: bool,
}

impl<'a> Parts<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, is_divisible: source.len() > PART_BYTES && !may_have_definitions(source) }
    }

    /// Where a part of at least `min_bytes` ends: before an unindented block, no list item, that
    /// follows a blank line. Only fenced code and raw HTML can run past such a place.
    pub fn end(&self, start: usize, min_bytes: usize) -> usize {
        let from = start + min_bytes.max(PART_BYTES);
        let rest = self.source.as_bytes().get(from..).filter(|_| self.is_divisible);
        let rest = rest.unwrap_or_default();
        let starts_block = |at: &usize| {
            rest.get(*at)
                .is_some_and(|b| b.is_ascii_alphabetic() || !b.is_ascii() || b"#|".contains(b))
        };
        let cut = memmem::find_iter(rest, "\n\n").map(|at| at + 2).find(starts_block);
        cut.map_or(self.source.len(), |at| from + at)
    }
}

/// Grows the heap once for the tree of a part that could not be cut. The tree then grows in place,
/// where it would otherwise be copied at each doubling. Room that it never touches costs nothing.
pub fn make_room_for_tree(part_bytes: usize) {
    if part_bytes > 2 * PART_BYTES {
        let mut room = Vec::<u8>::new();
        let _ = room.try_reserve_exact(part_bytes.saturating_mul(TREE_FACTOR));
        std::hint::black_box(room);
    }
}

/// A `[label]:` of a link or a footnote applies to the whole document.
fn may_have_definitions(source: &str) -> bool {
    let mut searched = 0;
    memmem::find_iter(source.as_bytes(), "]:").any(|close| {
        let before = &source[std::mem::replace(&mut searched, close)..close];
        before.rsplit_once('[').is_some_and(|(before, _label)| {
            let line = before.rsplit('\n').next().unwrap_or_default();
            // After a word it is an index, as in `if rows[0]:`.
            line.ends_with('\\') || !line.trim_end().ends_with(char::is_alphabetic)
        })
    })
}
