//! Tokens that their issuer marks with a prefix, in the clear or inside base64 text.

use std::ops::Range;

use base64_simd::{AsOut, STANDARD_NO_PAD};

use crate::findings::Report;
use crate::held::standard_base64;
use crate::scan::{self, first, is, leading};
use crate::shape::{Body, Shape};
use crate::value::{SAMPLE, is_phrase, is_stand_in, looks_generated};

pub fn find_on_single_lines(text: &[u8], report: Report) {
    find(text, &scan::long_runs(text, scan::base64), &[], report);
}

/// `runs` are the text's long base64 runs, and `seams` the offsets where it had line breaks.
pub fn find(text: &[u8], runs: &[Range<usize>], seams: &[usize], report: Report) {
    let mut finder = Finder { text, seams, resume: 0, jwt_header_end: 0 };
    for run in runs {
        finder.search(run.clone(), report);
        if let Some(decoded) = as_base64_text(&text[run.clone()]) {
            let report: Report = &mut |kind, _, value| report(kind, run.start, value);
            let mut inner = Finder { text: &decoded, seams: &[], resume: 0, jwt_header_end: 0 };
            for run in scan::long_runs(&decoded, scan::base64) {
                inner.search(run, report);
            }
            crate::private_key::find(&decoded, report);
        }
    }
}

/// Decodes a run that is long enough for a token and starts as text does, not as an image does.
fn as_base64_text(run: &[u8]) -> Option<Vec<u8>> {
    run.get(26)?;
    let mut start = [0; 12];
    let first_groups = run.first_chunk::<16>()?.map(standard_base64);
    STANDARD_NO_PAD.decode(&first_groups, start[..].as_out()).ok()?;
    if !start.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) {
        return None;
    }
    let mut groups: Vec<u8> = run.iter().copied().map(standard_base64).collect();
    groups.resize(run.len().next_multiple_of(4), b'A');
    STANDARD_NO_PAD.decode_to_vec(groups).ok()
}

struct Finder<'a> {
    text: &'a [u8],
    /// Those not yet passed.
    seams: &'a [usize],
    /// The end of the last token.
    resume: usize,
    jwt_header_end: usize,
}

impl Finder<'_> {
    /// Tries every start of a word in the run.
    fn search(&mut self, run: Range<usize>, report: Report) {
        let text = self.text;
        // A dot, which is not part of a run, ends some prefixes.
        if text[..run.start].ends_with(b".") {
            let lead =
                scan::trailing(scan::last(&text[..run.start], 12), |b| Body::Dotted.allows(b));
            let mut at = run.start - lead.len();
            for word in lead.split_inclusive(|byte| !byte.is_ascii_alphanumeric()) {
                self.try_at(at, report);
                at += word.len();
            }
        }
        self.pass_seams(run.start);
        let mut starts = Vec::new();
        let mut note = |at: usize| starts.extend(Shape::at(&text[at..]).map(|_| at));
        note(run.start);
        let punctuation =
            |bytes| is(bytes, b'/') | is(bytes, b'+') | is(bytes, b'-') | is(bytes, b'_');
        scan::for_each_in(text, run.start..run.end - 1, punctuation, |at| note(at + 1));
        self.seams.iter().take_while(|&&seam| seam < run.end).for_each(|&seam| note(seam));
        starts.sort_unstable();
        for at in starts {
            if !is_amid_base64(&text[run.start..at], &text[at..run.end]) {
                self.try_at(at, report);
            }
        }
    }

    fn pass_seams(&mut self, at: usize) {
        while let [passed, rest @ ..] = self.seams
            && *passed <= at
        {
            self.seams = rest;
        }
    }

    fn try_at(&mut self, at: usize, report: Report) {
        self.pass_seams(at);
        if at >= self.resume
            && let Some(shape) = Shape::at(&self.text[at..])
            && let Some(end) = self.confirm(at + shape.prefix, &shape)
        {
            report(shape.kind, at, &self.text[at..end]);
            self.resume = end;
        }
    }

    /// The end of the token, if the body at `start` is a real one.
    fn confirm(&mut self, start: usize, shape: &Shape) -> Option<usize> {
        let rest = &self.text[start..];
        let allowed = |byte| shape.body.allows(byte);
        let mut least = shape.least;
        if shape.body == Body::Jwt {
            // Every later start in this header would fail in the same way, so it is read once.
            if start < self.jwt_header_end {
                return None;
            }
            let header = leading(rest, |byte| Body::UrlSafe.allows(byte)).len();
            self.jwt_header_end = start + header;
            least = least.max(header + jwt_claims_length(&rest[header..])? + 8);
        }
        if leading(first(rest, least), allowed).len() < least {
            return None;
        }
        // A token goes on over a line break only while it is too short.
        let crossed = self.seams.partition_point(|&seam| seam < start + least);
        let rest = self.seams.get(crossed).map_or(rest, |&seam| &self.text[start..seam]);
        let sample = leading(first(rest, SAMPLE), allowed);
        let is_real = match shape.body {
            Body::Capitals => sample.len() == least && !sample.iter().any(u8::is_ascii_lowercase),
            Body::Jwt => true,
            _ => !is_phrase(sample) && (crossed == 0 || looks_generated(sample)),
        };
        if !is_real || is_stand_in(sample) {
            return None;
        }
        Some(start + scan::skip_back(leading(rest, allowed), |byte| byte == b'.').len())
    }
}

/// Whether a word starts here only because an image's base64 has `+` and `/` in it.
fn is_amid_base64(before: &[u8], after: &[u8]) -> bool {
    let (before, after) = (scan::last(before, SAMPLE), first(after, SAMPLE));
    before.len() >= 32
        && before.iter().chain(after).any(|&byte| byte == b'+')
        && !before.iter().chain(after).any(|byte| b"-_".contains(byte))
        && looks_generated(before)
}

/// The length of a JWT's middle part, with both its dots.
fn jwt_claims_length(rest: &[u8]) -> Option<usize> {
    let claims = rest.strip_prefix(b".eyJ")?;
    let signature = scan::skip(claims, |byte| Body::UrlSafe.allows(byte)).strip_prefix(b".")?;
    Some(rest.len() - signature.len())
}
