//! Unpacks gzip and zip members, within limits.
//!
//! Members are found by their own headers, wherever they are. That covers Office documents, an
//! archive stored in another, and entries that a zip's directory no longer lists.

use memchr::memmem::find_iter;
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

use crate::embedded;

const MAX_UNPACKED: usize = 64 << 20;
const MAX_MEMBERS: usize = 10_000;
const MAX_DEPTH: usize = 4;
const MAX_GZIP_NAME: usize = 4096;

/// Takes a file and, for one inside a `data:` address, the line of that address.
type Visit<'a> = &'a mut dyn FnMut(&[u8], Option<usize>);

/// Visits the file, then all that is packed in it. False if a limit left something unvisited.
pub fn for_each_file(bytes: &[u8], visit: Visit) -> bool {
    Budget { bytes: MAX_UNPACKED, members: MAX_MEMBERS }.walk(bytes, MAX_DEPTH, visit).is_some()
}

struct Budget {
    bytes: usize,
    members: usize,
}

impl Budget {
    fn walk(&mut self, file: &[u8], depth: usize, visit: Visit) -> Option<()> {
        visit(file, None);
        // These need no budget: each level is a quarter smaller than the last.
        for (embedded, line) in embedded::files(file) {
            self.walk(&embedded, depth, &mut |inner, _| visit(inner, Some(line)))?;
        }
        let mut resume = 0;
        for at in signatures(file) {
            if at < resume {
                continue;
            }
            let stream = gzip_stream(&file[at..]).or_else(|| zip_stream(&file[at..]));
            let Some(stream) = stream else { continue };
            self.members = self.members.checked_sub(1)?;
            let (member, read, status) = inflate(stream, self.bytes);
            if status == TINFLStatus::Done {
                resume = file.len() - stream.len() + read;
            }
            // A damaged stream's input is searched again, so reading it must cost something too.
            let cost = member.len().max(read);
            let left = self.bytes.checked_sub(cost);
            self.bytes = left.unwrap_or(0);
            self.walk(&member, depth.checked_sub(1)?, visit)?;
            if left.is_none() || status == TINFLStatus::HasMoreOutput {
                return None;
            }
        }
        Some(())
    }
}

/// Where a gzip or a zip member may start, in order.
fn signatures(file: &[u8]) -> Vec<usize> {
    let mut found: Vec<_> =
        find_iter(file, b"\x1f\x8b\x08").chain(find_iter(file, b"PK\x03\x04")).collect();
    found.sort_unstable();
    found
}

/// The deflate stream after a gzip header (RFC 1952).
fn gzip_stream(bytes: &[u8]) -> Option<&[u8]> {
    let [0x1f, 0x8b, 8, flags @ 0..32, _, _, _, _, _, _, rest @ ..] = bytes else { return None };
    let [checksum, extra, name, comment] = [2, 4, 8, 16].map(|flag| flags & flag != 0);
    let mut rest = rest;
    if extra {
        rest = rest.get(2 + length_at(rest, 0)?..)?;
    }
    for _ in 0..u8::from(name) + u8::from(comment) {
        rest = &rest[memchr::memchr(0, crate::scan::first(rest, MAX_GZIP_NAME))? + 1..];
    }
    rest.get(if checksum { 2 } else { 0 }..)
}

/// The deflate stream after a zip entry's local header.
fn zip_stream(bytes: &[u8]) -> Option<&[u8]> {
    let [b'P', b'K', 3, 4, _, _, _, _, 8, 0, ..] = bytes else { return None };
    bytes.get(30 + length_at(bytes, 26)? + length_at(bytes, 28)?..)
}

fn length_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

/// As much as can be unpacked, the number of bytes read, and why it stopped.
fn inflate(stream: &[u8], limit: usize) -> (Vec<u8>, usize, TINFLStatus) {
    let mut state = Box::<DecompressorOxide>::default();
    let mut out = Vec::new();
    let (mut read, mut written) = (0, 0);
    loop {
        out.resize((out.len() * 2).max(4096).min(limit), 0);
        let flags = TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (status, took, gave) =
            decompress(&mut state, &stream[read..], &mut out, written, flags);
        read += took;
        written += gave;
        if status != TINFLStatus::HasMoreOutput || out.len() == limit {
            out.truncate(written);
            return (out, read, status);
        }
    }
}
