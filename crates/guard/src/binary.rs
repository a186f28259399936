//! Cuts a binary file down to the stretches that may be text, which are a small part of a picture.

use std::borrow::Cow;
use std::iter::repeat_n;

use crate::scan::{self, between, is};

/// No credential, and no secret with its name, has fewer ASCII characters in a row.
const MIN_ASCII: usize = 8;
/// Room for the rest of a name or a value in another script.
const MARGIN: usize = 96;

/// A file with no NUL is text, and stays whole. Lines keep their numbers.
pub fn legible(file: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(0, file).is_none() {
        return Cow::Borrowed(file);
    }
    let ascii = |bytes| between(bytes, b' ', b'~') | between(bytes, b'\t', b'\r') | is(bytes, 0x1b);
    let mut kept = Vec::new();
    let mut copied = 0;
    for run in scan::runs_of::<MIN_ASCII>(file, ascii) {
        let start = run.start.saturating_sub(MARGIN).max(copied);
        if start > copied {
            // The NUL stops two stretches from being joined as one wrapped line.
            kept.extend(repeat_n(b'\n', scan::count_newlines(&file[copied..start])));
            kept.push(0);
        }
        copied = file.len().min(run.end + MARGIN);
        kept.extend_from_slice(&file[start..copied]);
    }
    Cow::Owned(kept)
}
