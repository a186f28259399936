//! Looks for the host's own credentials. Their shape is unknown, so everything that could encode
//! one is decoded and shown to the host.

use base64_simd::{AsOut, STANDARD_NO_PAD};

use crate::scan;
use crate::text::Text;
use crate::unescape::{Scheme, line_end, unescape};

const MIN_CREDENTIAL: usize = 8;
/// Below this size, copying pieces together is cheaper than a call for each.
const BATCH: usize = 256 << 10;
const WINDOW: usize = 512 << 10;
/// An encoded credential is taken to be no longer than this, which is more than a header can hold.
const REACH: usize = 32 << 10;

type Holds<'a> = &'a mut dyn FnMut(&[u8]) -> bool;

/// The line on which the first held credential starts.
pub fn find_line(text: &Text, holds: Holds) -> Option<usize> {
    if !contains(text, holds) {
        return None;
    }
    if text.line.is_some() {
        return text.line;
    }
    let raw = text.raw;
    let mut hit = |from: usize, to: usize| contains(&Text::new(&raw[from..to]), holds);
    let end = bisect(0, raw.len(), |clean, middle| hit(clean.saturating_sub(REACH), middle));
    let start = bisect(end.saturating_sub(REACH), end, |_, middle| !hit(middle, end)) - 1;
    Some(1 + scan::count_newlines(&raw[..start]))
}

/// The first offset after `low` that passes, given that `high` does. The test also gets `low`.
fn bisect(mut low: usize, mut high: usize, mut passes: impl FnMut(usize, usize) -> bool) -> usize {
    while high - low > 1 {
        let middle = low.midpoint(high);
        if passes(low, middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}

fn contains(text: &Text, holds: Holds) -> bool {
    if text.raw.len() < MIN_CREDENTIAL {
        return false;
    }
    let mut host = Host { holds, batch: Vec::new(), found: false };
    host.show(text.raw);
    if text.has_escapes() {
        host.show(&text.plain.bytes);
    }
    if !text.joined.seams.is_empty() {
        host.show(&text.joined.bytes);
    }

    // A credential with `%41` or `\n` in it survives only the one decoding that was meant.
    let doubtful = doubtful_lines(text);
    for scheme in [Scheme::Markup, Scheme::Percent, Scheme::Backslash] {
        let reading = unescape(&doubtful, scheme).bytes;
        if reading.len() != doubtful.len() {
            host.show(&reading);
        }
    }

    // Runs need no separator: each is decoded at every alignment anyway.
    let mut encoded = Vec::new();
    for run in &text.runs {
        encoded.extend_from_slice(&text.joined.bytes[run.clone()]);
    }
    show_as_hex(&encoded, &mut host);
    show_as_base64(encoded, &mut host);
    host.flush();
    host.found
}

fn doubtful_lines(text: &Text) -> Vec<u8> {
    let mut lines = Vec::new();
    for &at in &text.plain.doubts {
        let start = memchr::memrchr(b'\n', &text.raw[..at]).unwrap_or(0);
        lines.extend_from_slice(&text.raw[start..line_end(text.raw, at)]);
    }
    lines
}

fn show_as_hex(encoded: &[u8], host: &mut Host) {
    let nibble = |digit: u8| (digit & 0xf) + 9 * (digit >> 6);
    let runs = scan::long_runs(encoded, scan::hex);
    for alignment in 0..2 {
        let mut decoded = Vec::new();
        for run in &runs {
            let (pairs, _) = encoded[run.start + alignment..run.end].as_chunks();
            decoded.extend(pairs.iter().map(|&[high, low]| nibble(high) << 4 | nibble(low)));
        }
        host.show(&decoded);
    }
}

fn show_as_base64(mut encoded: Vec<u8>, host: &mut Host) {
    for byte in &mut encoded {
        *byte = standard_base64(*byte);
    }
    // Filler completes the last group at every alignment.
    let length = encoded.len().next_multiple_of(4);
    encoded.resize(length + 3, b'A');
    let mut decoded = vec![0; length / 4 * 3];
    for alignment in 0..4 {
        STANDARD_NO_PAD
            .decode(&encoded[alignment..][..length], decoded[..].as_out())
            .expect("whole groups of base64 characters decode");
        host.show(&decoded);
    }
}

/// Maps the URL-safe alphabet to the standard one.
pub fn standard_base64(byte: u8) -> u8 {
    let byte = if byte == b'-' { b'+' } else { byte };
    if byte == b'_' { b'/' } else { byte }
}

/// Gathers small pieces into few calls.
struct Host<'a> {
    holds: Holds<'a>,
    batch: Vec<u8>,
    found: bool,
}

impl Host<'_> {
    fn show(&mut self, piece: &[u8]) {
        if self.found || piece.len() < MIN_CREDENTIAL {
            return;
        }
        if piece.len() >= BATCH {
            // The host copies what it is shown, so a large piece goes in overlapping windows.
            let window = |start| scan::first(&piece[start..], WINDOW + REACH);
            self.found = (0..piece.len()).step_by(WINDOW).map(window).any(&mut self.holds);
            return;
        }
        self.batch.extend_from_slice(piece);
        self.batch.push(0);
        if self.batch.len() >= BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.found = self.found || (!self.batch.is_empty() && (self.holds)(&self.batch));
        self.batch.clear();
    }
}
