//! Runs the rules over a text and keeps one finding for each value.

use crate::scan;
use crate::text::Text;
use crate::{assignment, column, command, http, private_key, prose, token};

/// The most findings listed one by one for a file. Any more become one that nobody may allow.
pub const MAX_FINDINGS: usize = 100;

/// Something that looks like a secret. It never holds the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// With its article, such as "a GitHub token".
    pub kind: &'static str,
    /// Counted from 1.
    pub line: usize,
    /// Nobody may allow it: a credential that the host holds, or the excess over [`MAX_FINDINGS`].
    pub held: bool,
    /// Equal for equal values, however encoded, so that one decision covers a source and its
    /// rendering. Never show or store it: a weak password can be guessed from its hash.
    pub fingerprint: [u8; 20],
}

impl Finding {
    pub(crate) fn held(line: usize) -> Self {
        Self::final_refusal("a credential that dsh-pages itself uses", line)
    }

    fn final_refusal(kind: &'static str, line: usize) -> Self {
        Self { kind, line, held: true, fingerprint: fingerprint(kind.as_bytes()) }
    }
}

/// Takes a rule's kind, the offset at which it matched, and the value.
pub type Report<'a> = &'a mut dyn FnMut(&'static str, usize, &[u8]);

type Rule = fn(&[u8], Report);

const RULES: [Rule; 6] = [
    private_key::find,
    assignment::find,
    prose::find,
    http::find_bearer,
    command::find,
    column::find,
];

#[derive(Default)]
pub struct Findings {
    listed: Vec<Finding>,
    first_unlisted_line: Option<usize>,
}

impl Findings {
    /// The most specific rules run first, since a value keeps the first kind that it gets.
    pub fn add_shapes_in(&mut self, text: &Text) {
        let Text { raw, plain, joined, runs, line: outer_line } = text;
        let mut add = |kind, line, value: &[u8]| self.add(kind, outer_line.unwrap_or(line), value);
        token::find(&joined.bytes, runs, &joined.seams, &mut |kind, at, value| {
            add(kind, joined.line_at(at), value);
        });
        // Dropping a tag or an escape can also glue a token to its neighbour.
        if text.has_escapes() {
            by_line(raw, token::find_on_single_lines, &mut add);
        }
        for rule in RULES {
            by_line(&plain.bytes, rule, &mut add);
        }
    }

    pub fn add(&mut self, kind: &'static str, line: usize, value: &[u8]) {
        if self.first_unlisted_line.is_some() {
            return;
        }
        let fingerprint = fingerprint(value);
        if self.listed.iter().any(|known| known.fingerprint == fingerprint) {
            return;
        }
        if self.listed.len() == MAX_FINDINGS {
            self.first_unlisted_line = Some(line);
        } else {
            let place = self.listed.partition_point(|known| known.line <= line);
            self.listed.insert(place, Finding { kind, line, held: false, fingerprint });
        }
    }

    pub fn finish(mut self, held_line: Option<usize>) -> Vec<Finding> {
        // A held credential usually has a known shape too, and must not seem allowable.
        self.listed.retain(|finding| Some(finding.line) != held_line);
        let excess = self.first_unlisted_line.map(|line| {
            Finding::final_refusal("a list of possible secrets too long to review", line)
        });
        held_line.map(Finding::held).into_iter().chain(excess).chain(self.listed).collect()
    }
}

/// Reports lines in place of offsets. It counts on from the last, since they come mostly in order.
fn by_line(text: &[u8], rule: Rule, report: Report) {
    let (mut counted, mut line) = (0, 1);
    rule(text, &mut |kind, at, value| {
        if at < counted {
            (counted, line) = (0, 1);
        }
        line += scan::count_newlines(&text[counted..at]);
        counted = at;
        report(kind, line, value);
    });
}

fn fingerprint(value: &[u8]) -> [u8; 20] {
    sha1_smol::Sha1::from(value).digest().bytes()
}
