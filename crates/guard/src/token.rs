//! Tokens that their issuer marks with a prefix, in the clear or inside base64 text.

use std::ops::Range;

use base64_simd::{AsOut, STANDARD_NO_PAD};

use crate::findings::Report;
use crate::held::standard_base64;
use crate::scan::{self, first, leading};
use crate::value::{SAMPLE, is_phrase, is_stand_in, looks_generated};

/// What follows a prefix.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Body {
    /// Exactly the stated number of capitals and digits.
    Capitals,
    Hex,
    Alphanumeric,
    /// Also `-` and `_`.
    UrlSafe,
    /// Also `.`.
    Dotted,
    /// Three dotted parts, the second of them JSON too.
    Jwt,
}

impl Body {
    fn allows(self, byte: u8) -> bool {
        match self {
            Self::Hex => byte.is_ascii_hexdigit(),
            Self::Capitals | Self::Alphanumeric => byte.is_ascii_alphanumeric(),
            Self::UrlSafe => byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'),
            Self::Dotted | Self::Jwt => byte == b'.' || Self::UrlSafe.allows(byte),
        }
    }
}

struct Shape {
    kind: &'static str,
    prefix: usize,
    body: Body,
    /// The least length of the body.
    least: usize,
}

/// The shape whose prefix starts the text.
fn shape_at(text: &[u8]) -> Option<Shape> {
    use Body::{Alphanumeric, Capitals, Dotted, Hex, Jwt, UrlSafe};
    let starts = |prefix: &str| text.starts_with(prefix.as_bytes());
    let (kind, prefix, body, least) = match text.first_chunk()? {
        b"ghp_" | b"gho_" | b"ghu_" | b"ghs_" | b"ghr_" => ("a GitHub token", 4, Alphanumeric, 36),
        b"gith" if starts("github_pat_") => ("a GitHub token", 11, UrlSafe, 60),
        b"AKIA" | b"ASIA" => ("an AWS access key", 4, Capitals, 16),
        b"xoxa" | b"xoxb" | b"xoxe" | b"xoxo" | b"xoxp" | b"xoxr" | b"xoxs" | b"xapp"
            if text.get(4) == Some(&b'-') =>
        {
            ("a Slack token", 5, UrlSafe, 10)
        }
        [b's', b'k', b'-', _] => ("an API key", 3, UrlSafe, 32),
        b"gsk_" | b"xai-" => ("an API key", 4, Alphanumeric, 48),
        b"AIza" => ("a Google API key", 4, UrlSafe, 35),
        b"ya29" if starts("ya29.") => ("a Google OAuth token", 5, Dotted, 20),
        b"1//0" => ("a Google OAuth token", 4, UrlSafe, 30),
        b"GOCS" if starts("GOCSPX-") => ("a Google OAuth secret", 7, UrlSafe, 28),
        b"sk_l" | b"rk_l" if text[4..].starts_with(b"ive_") => {
            ("a Stripe key", 8, Alphanumeric, 20)
        }
        b"whse" if starts("whsec_") => ("a webhook secret", 6, Alphanumeric, 32),
        b"npm_" => ("an npm token", 4, Alphanumeric, 36),
        b"glpa" if starts("glpat-") => ("a GitLab token", 6, UrlSafe, 20),
        [b'h', b'f', b'_', _] => ("a Hugging Face token", 3, Alphanumeric, 30),
        b"pypi" if starts("pypi-") => ("a PyPI token", 5, UrlSafe, 50),
        b"dop_" if starts("dop_v1_") => ("a DigitalOcean token", 7, Hex, 64),
        b"shpa" if starts("shpat_") => ("a Shopify token", 6, Hex, 32),
        b"ntn_" => ("a Notion token", 4, Alphanumeric, 46),
        b"hvs." => ("a Vault token", 4, UrlSafe, 24),
        b"LTAI" => ("an Alibaba Cloud access key", 4, Alphanumeric, 20),
        b"AKID" => ("a Tencent Cloud access key", 4, Alphanumeric, 32),
        [b'S', b'G', b'.', _] => ("a SendGrid key", 3, Dotted, 66),
        [b'e', b'y', b'J', _] => ("a JSON Web Token", 3, Jwt, 24),
        _ => return None,
    };
    Some(Shape { kind, prefix, body, least })
}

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
        let mut at = run.start;
        while at < run.end {
            while let [passed, rest @ ..] = self.seams
                && *passed <= at
            {
                self.seams = rest;
            }
            if shape_at(&text[at..]).is_some()
                && !is_amid_base64(&text[run.start..at], &text[at..run.end])
            {
                self.try_at(at, report);
            }
            let line_end = self.seams.first().map_or(run.end, |&seam| seam.min(run.end));
            let word = leading(&text[at..line_end], is_alphanumeric_in_run);
            at = line_end.min(at + word.len() + 1);
        }
    }

    fn try_at(&mut self, at: usize, report: Report) {
        if at >= self.resume
            && let Some(shape) = shape_at(&self.text[at..])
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

/// Quicker than the general test, given that the byte is a base64 character.
fn is_alphanumeric_in_run(byte: u8) -> bool {
    byte >= b'0' && byte != b'_'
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
