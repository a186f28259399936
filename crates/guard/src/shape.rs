//! The prefixes with which issuers mark their tokens, and what follows each.

use Body::{Alphanumeric, Capitals, Dotted, Hex, Jwt, UrlSafe};

/// What follows a prefix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Body {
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
    pub fn allows(self, byte: u8) -> bool {
        match self {
            Hex => byte.is_ascii_hexdigit(),
            Capitals | Alphanumeric => byte.is_ascii_alphanumeric(),
            UrlSafe => byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'),
            Dotted | Jwt => byte == b'.' || UrlSafe.allows(byte),
        }
    }
}

pub struct Shape {
    pub kind: &'static str,
    /// The length of the prefix.
    pub prefix: usize,
    pub body: Body,
    /// The least length of the body.
    pub least: usize,
}

/// The kind, its prefixes, its body and the body's least length.
const SHAPES: &[(&str, &[&str], Body, usize)] = &[
    ("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], Alphanumeric, 36),
    ("a GitHub token", &["github_pat_"], UrlSafe, 60),
    ("an AWS access key", &["AKIA", "ASIA"], Capitals, 16),
    (
        "a Slack token",
        &["xoxa-", "xoxb-", "xoxe-", "xoxo-", "xoxp-", "xoxr-", "xoxs-"],
        UrlSafe,
        10,
    ),
    ("a Slack token", &["xapp-"], UrlSafe, 10),
    ("an API key", &["sk-"], UrlSafe, 32),
    ("an API key", &["gsk_", "xai-"], Alphanumeric, 48),
    ("a Google API key", &["AIza"], UrlSafe, 35),
    ("a Google OAuth token", &["ya29."], Dotted, 20),
    ("a Google OAuth token", &["1//0"], UrlSafe, 30),
    ("a Google OAuth secret", &["GOCSPX-"], UrlSafe, 28),
    ("a Stripe key", &["sk_live_", "rk_live_"], Alphanumeric, 20),
    ("a webhook secret", &["whsec_"], Alphanumeric, 32),
    ("an npm token", &["npm_"], Alphanumeric, 36),
    ("a GitLab token", &["glpat-"], UrlSafe, 20),
    ("a Hugging Face token", &["hf_"], Alphanumeric, 30),
    ("a PyPI token", &["pypi-"], UrlSafe, 50),
    ("a DigitalOcean token", &["dop_v1_"], Hex, 64),
    ("a Shopify token", &["shpat_"], Hex, 32),
    ("a Notion token", &["ntn_"], Alphanumeric, 46),
    ("a Vault token", &["hvs."], UrlSafe, 24),
    ("an Alibaba Cloud access key", &["LTAI"], Alphanumeric, 20),
    ("a Tencent Cloud access key", &["AKID"], Alphanumeric, 32),
    ("a SendGrid key", &["SG."], Dotted, 66),
    ("a JSON Web Token", &["eyJ"], Jwt, 24),
];

/// For each of a text's first four bytes, the rows of [`SHAPES`] that its value fits, a bit each.
static ROWS: [[u32; 256]; 4] = {
    let mut rows = [[0; 256]; 4];
    let mut cell = 0;
    while cell < 4 * 256 * SHAPES.len() {
        let (place, byte, row) = (cell % 4, cell / 4 % 256, cell / 4 / 256);
        let mut prefixes = SHAPES[row].1;
        while let [prefix, rest @ ..] = prefixes {
            if place >= prefix.len() || prefix.as_bytes()[place] == byte as u8 {
                rows[place][byte] |= 1 << row;
            }
            prefixes = rest;
        }
        cell += 1;
    }
    rows
};

impl Shape {
    /// The shape whose prefix starts the text.
    #[inline(always)]
    pub fn at(text: &[u8]) -> Option<Self> {
        let fits = |rows, (table, &byte): (&[u32; 256], &u8)| rows & table[usize::from(byte)];
        // Nearly every word is turned away here, by one branch.
        match ROWS.iter().zip(text.first_chunk::<4>()?).fold(u32::MAX, fits) {
            0 => None,
            rows => Self::among(rows, text),
        }
    }

    fn among(rows: u32, text: &[u8]) -> Option<Self> {
        let mut shapes = SHAPES.iter().enumerate().filter(|(row, _)| rows & 1 << row != 0);
        shapes.find_map(|(_, &(kind, prefixes, body, least))| {
            let prefix = prefixes.iter().find(|prefix| text.starts_with(prefix.as_bytes()))?;
            Some(Self { kind, prefix: prefix.len(), body, least })
        })
    }
}
