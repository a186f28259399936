//! Finds candidate bytes 64 at a time, so that the rules see only a small part of a text.

use std::ops::Range;

use wide::u8x16;

const BLOCK: usize = 64;

/// The base64 length of the shortest credential that a host holds. No known token is shorter.
const MIN_RUN: usize = 11;

/// A set of bytes, as a test of sixteen at once. It must leave out NUL, which pads the last block.
pub trait Class: Fn(u8x16) -> u8x16 + Copy {}
impl<F: Fn(u8x16) -> u8x16 + Copy> Class for F {}

#[inline(always)]
pub fn is(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
pub fn between(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    let offset = bytes - u8x16::splat(first);
    offset.min(u8x16::splat(last - first)).simd_eq(offset)
}

/// Both base64 alphabets, which also spell every known token.
#[inline(always)]
pub fn base64(bytes: u8x16) -> u8x16 {
    between(bytes | u8x16::splat(0x20), b'a', b'z')
        | between(bytes, b'/', b'9')
        | is(bytes, b'+')
        | is(bytes, b'-')
        | is(bytes, b'_')
}

#[inline(always)]
pub fn hex(bytes: u8x16) -> u8x16 {
    between(bytes | u8x16::splat(0x20), b'a', b'f') | between(bytes, b'0', b'9')
}

/// One bit for each of the 64 bytes from `at`.
#[inline(always)]
fn mask(text: &[u8], at: usize, class: impl Class) -> u64 {
    let rest = &text[at..];
    let mut padded;
    let block = if let Some(block) = rest.first_chunk::<BLOCK>() {
        block
    } else {
        padded = [0; BLOCK];
        padded[..rest.len()].copy_from_slice(rest);
        &padded
    };
    let (lanes, _) = block.as_chunks::<16>();
    let bits =
        |lane: usize| u64::from(class(u8x16::from_array(lanes[lane])).to_bitmask()) << (16 * lane);
    bits(0) | bits(1) | bits(2) | bits(3)
}

/// Visits the offset of every byte of the class. The visitor returns the offset to go on from.
#[inline(always)]
pub fn for_each_byte(text: &[u8], class: impl Class, mut visit: impl FnMut(usize) -> usize) {
    let mut block = 0;
    while block < text.len() {
        let mut bits = mask(text, block, class);
        let mut resume = 0;
        while bits != 0 {
            let at = block + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            if at >= resume {
                resume = visit(at);
            }
        }
        block = resume.max(block + BLOCK);
    }
}

/// Visits the offset of every byte of the class in a part of the text.
#[inline(always)]
pub fn for_each_in(
    text: &[u8],
    part: Range<usize>,
    class: impl Class,
    mut visit: impl FnMut(usize),
) {
    for block in part.clone().step_by(BLOCK) {
        let mut bits =
            mask(text, block, class) & u64::MAX >> BLOCK.saturating_sub(part.end - block);
        while bits != 0 {
            visit(block + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

/// Every unbroken run of at least [`MIN_RUN`] bytes of the class.
pub fn long_runs(text: &[u8], class: impl Class) -> Vec<Range<usize>> {
    runs_of::<MIN_RUN>(text, class)
}

/// Every unbroken run of at least `LEAST` bytes of the class, which is 8 to 16.
pub fn runs_of<const LEAST: usize>(text: &[u8], class: impl Class) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let bits = mask(text, at, class);
        let starts = [1, 2, 4, LEAST - 8].iter().fold(bits, |bits, shift| bits & (bits >> shift));
        if starts == 0 {
            at += BLOCK - (LEAST - 1);
            continue;
        }
        let skipped = starts.trailing_zeros();
        let start = at + skipped as usize;
        let mut end = start + (bits >> skipped).trailing_ones() as usize;
        if end == at + BLOCK {
            end += run_length(&text[end..], class);
        }
        runs.push(start..end);
        at = end;
    }
    runs
}

/// The length of the longest start of `text` whose bytes are all of the class.
pub fn run_length(text: &[u8], class: impl Class) -> usize {
    let mut length = 0;
    loop {
        let more = mask(text, length, class).trailing_ones() as usize;
        length += more;
        if more < BLOCK {
            return length;
        }
    }
}

/// The longest start of `text` whose bytes all pass.
pub fn leading(text: &[u8], pass: impl Fn(u8) -> bool) -> &[u8] {
    &text[..text.iter().position(|&byte| !pass(byte)).unwrap_or(text.len())]
}

/// The longest end of `text` whose bytes all pass.
pub fn trailing(text: &[u8], pass: impl Fn(u8) -> bool) -> &[u8] {
    &text[text.iter().rposition(|&byte| !pass(byte)).map_or(0, |at| at + 1)..]
}

/// `text` without the bytes at its start that pass.
pub fn skip(text: &[u8], pass: impl Fn(u8) -> bool) -> &[u8] {
    &text[leading(text, pass).len()..]
}

/// `text` without the bytes at its end that pass.
pub fn skip_back(text: &[u8], pass: impl Fn(u8) -> bool) -> &[u8] {
    &text[..text.len() - trailing(text, pass).len()]
}

/// At most the first `limit` bytes.
pub fn first(text: &[u8], limit: usize) -> &[u8] {
    &text[..text.len().min(limit)]
}

/// At most the last `limit` bytes.
pub fn last(text: &[u8], limit: usize) -> &[u8] {
    &text[text.len().saturating_sub(limit)..]
}

pub fn count_newlines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}
