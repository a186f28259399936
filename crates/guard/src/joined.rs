//! A text with its line breaks taken out, so that a wrapped secret is whole again.

use crate::scan::{self, is, skip, skip_back};

pub struct Joined {
    pub bytes: Vec<u8>,
    /// Where each line feed was. A text's first line ends at the first of these.
    line_ends: Vec<usize>,
    /// Where each break of any kind was, in order and without repeats.
    pub seams: Vec<usize>,
}

impl Joined {
    pub fn new(text: &[u8]) -> Self {
        let mut bytes = Vec::with_capacity(text.len());
        let (mut line_ends, mut seams) = (Vec::new(), Vec::new());
        let mut start = 0;
        scan::for_each_byte(
            text,
            |bytes| is(bytes, b'\n') | is(bytes, b'\r'),
            |at| {
                let line = without_margins(&text[start..at]);
                if !line.is_empty() {
                    bytes.extend_from_slice(line);
                    seams.push(bytes.len());
                }
                if text[at] == b'\n' {
                    line_ends.push(bytes.len());
                }
                start = at + 1;
                start
            },
        );
        bytes.extend_from_slice(without_margins(&text[start..]));
        Self { bytes, line_ends, seams }
    }

    /// The line, counted from 1, that the byte at this offset came from.
    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end <= offset)
    }
}

/// Drops indentation, quote and comment marks, and the syntax that continues a string.
fn without_margins(line: &[u8]) -> &[u8] {
    let is_blank = |byte| matches!(byte, b' ' | b'\t');
    let line = skip(line, |byte| matches!(byte, b' ' | b'\t' | b'>' | b'#'));
    let line = skip_back(line, |byte| matches!(byte, b' ' | b'\t' | b'\\'));
    let line = match line {
        [b'+', b' ', b'"' | b'\'', rest @ ..] | [b'"' | b'\'', rest @ ..] => rest,
        [b'/', b'/', b' ', rest @ ..] | [b'*', b' ', rest @ ..] => skip(rest, is_blank),
        _ => line,
    };
    match line {
        [rest @ .., b'"' | b'\'', b' ', b'+']
        | [rest @ .., b'"' | b'\'', b'+']
        | [rest @ .., b'"' | b'\'']
        | [rest @ .., b'<', b'b', b'r', b'>']
        | [rest @ .., b'<', b'b', b'r', b' ', b'/', b'>'] => rest,
        _ => line,
    }
}
