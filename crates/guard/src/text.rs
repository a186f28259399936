//! The forms in which one text is read, each worked out once.

use std::ops::Range;

use crate::joined::Joined;
use crate::scan;
use crate::unescape::{Scheme, Unescaped, unescape};

pub struct Text<'a> {
    pub raw: &'a [u8],
    /// `raw` with escapes undone. Lines keep their numbers.
    pub plain: Unescaped<'a>,
    /// `plain` with its lines joined.
    pub joined: Joined,
    /// The long runs of base64 characters in `joined`.
    pub runs: Vec<Range<usize>>,
    /// The line of the screened file that holds all of this text, if one does.
    pub line: Option<usize>,
}

impl<'a> Text<'a> {
    pub fn new(raw: &'a [u8]) -> Self {
        let plain = unescape(raw, Scheme::All);
        let joined = Joined::new(&plain.bytes);
        let runs = scan::long_runs(&joined.bytes, scan::base64);
        Self { raw, plain, joined, runs, line: None }
    }

    /// Every escape is longer than what it stands for.
    pub fn has_escapes(&self) -> bool {
        self.plain.bytes.len() != self.raw.len()
    }
}
