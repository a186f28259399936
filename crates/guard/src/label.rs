//! Names that announce a secret, such as `DB_PASSWORD`, `apiKey` and `密码`.

use crate::scan::{last, skip_back, trailing};

const MAX_LABEL: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Name {
    Password,
    Key,
    /// A variable such as `MAILGUN_KEY`, which needs a long random value to count.
    OtherKey,
    AwsSecret,
    Authorization,
    /// Base64 of a user and a password, as npm and Docker store it.
    Login,
}

/// How names end, in lower case and without separators. The first match counts.
const ENDINGS: &[(&str, Option<Name>)] = &[
    ("password", Some(Name::Password)),
    ("passwd", Some(Name::Password)),
    ("passphrase", Some(Name::Password)),
    ("oldpwd", None),
    ("pwd", Some(Name::Password)),
    ("bypass", None),
    ("compass", None),
    ("renderpass", None),
    ("pass", Some(Name::Password)),
    ("密码", Some(Name::Password)),
    ("口令", Some(Name::Password)),
    ("secretaccesskey", Some(Name::AwsSecret)),
    ("authorization", Some(Name::Authorization)),
    ("pagetoken", None),
    ("nexttoken", None),
    ("continuationtoken", None),
    ("publickeytoken", None),
    ("token", Some(Name::Key)),
    ("secret", Some(Name::Key)),
    ("secretkeybase", Some(Name::Key)),
    ("apikey", Some(Name::Key)),
    ("appkey", Some(Name::Key)),
    ("accesskey", Some(Name::Key)),
    ("accountkey", Some(Name::Key)),
    ("authkey", Some(Name::Key)),
    ("encryptionkey", Some(Name::Key)),
    ("masterkey", Some(Name::Key)),
    ("privatekey", Some(Name::Key)),
    ("secretkey", Some(Name::Key)),
    ("signingkey", Some(Name::Key)),
    ("auth", Some(Name::Login)),
    ("subscriptionkey", Some(Name::Key)),
    ("密钥", Some(Name::Key)),
    ("令牌", Some(Name::Key)),
];

/// Words that make a variable's `_KEY` no secret.
const OPEN_KEYS: &[&str] = &["PUB", "SITE", "CACHE", "IDEMPOTENCY", "PARTITION", "GPG", "STORAGE"];

/// What may stand between a name and its separator: a type, or the second half of a pair.
const INTERLUDES: &[&str] = &["value", ": string", ": &str", ": str"];

pub struct Label<'a> {
    pub name: Name,
    /// The text up to the end of the name.
    text: &'a [u8],
}

impl<'a> Label<'a> {
    /// The name that `before` ends with, if it announces a secret.
    #[inline]
    pub fn ending(before: &'a [u8]) -> Option<Self> {
        let mut text = skip_back(last(before, MAX_LABEL), is_decoration);
        if matches!(text, [.., b')' | 0x89 | 0xaf | 0xba]) {
            text = skip_back(without_aside(text)?, is_decoration);
        }
        if matches!(text, [.., b'u', b'e'] | [.., b'n', b'g'] | [.., b't', b'r']) {
            let rest = INTERLUDES.iter().find_map(|word| text.strip_suffix(word.as_bytes()))?;
            text = skip_back(rest, |byte| is_decoration(byte) || b"\r\n,".contains(&byte));
        }
        // Nearly every separator is turned away here.
        match &text.last_chunk::<4>().copied().unwrap_or_else(|| padded(text)).map(|b| b | 0x20) {
            b"word" | b"sswd" | b"rase" | b"pass" | b"tion" | b"oken" | b"cret" | b"base" => {}
            b"auth" | [_, b'k', b'e', b'y'] | [_, b'p', b'w', b'd'] | [_, b's', b'i', b'g'] => {}
            [_, 0xe4..=0xe9, _, _] => {}
            _ => return None,
        }
        Some(Self { name: classify(text)?, text })
    }

    pub fn word(&self) -> &'a [u8] {
        last_word(self.text)
    }

    /// The text before the name's last word.
    pub fn lead(&self) -> &'a [u8] {
        &self.text[..self.text.len() - self.word().len()]
    }

    /// Whether it is in capitals, as environment variables are.
    pub fn is_variable(&self) -> bool {
        !self.word().is_empty() && !self.word().iter().any(u8::is_ascii_lowercase)
    }
}

/// Drops the end of `Password (prod)`, `密码（生产）` or `密码是`. A call has no space before its bracket.
fn without_aside(text: &[u8]) -> Option<&[u8]> {
    let asides = [(" (", ")"), ("（", "）"), ("是", "是"), ("为", "为")];
    let (open, _) = asides.iter().find(|(_, close)| text.ends_with(close.as_bytes()))?;
    Some(&text[..text.windows(open.len()).rposition(|bytes| bytes == open.as_bytes())?])
}

fn padded(short: &[u8]) -> [u8; 4] {
    let mut tail = [b' '; 4];
    tail[4 - short.len()..].copy_from_slice(short);
    tail
}

fn is_decoration(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'"' | b'\'' | b'`' | b']' | b'*')
}

fn last_word(text: &[u8]) -> &[u8] {
    trailing(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn classify(text: &[u8]) -> Option<Name> {
    // In prose, "first pass:" announces nothing.
    if matches!(text.strip_suffix(b" pass"), Some([.., letter]) if letter.is_ascii_alphabetic()) {
        return None;
    }
    let mut squeezed = [0; 20];
    let letters = text.iter().rev().filter(|byte| !matches!(byte, b'_' | b'-' | b'.' | b' '));
    for (slot, letter) in squeezed.iter_mut().rev().zip(letters) {
        *slot = letter.to_ascii_lowercase();
    }
    let known = ENDINGS.iter().find(|(ending, _)| {
        ending.as_bytes().last() == squeezed.last() && squeezed.ends_with(ending.as_bytes())
    });
    if let Some((_, name)) = known {
        return *name;
    }
    let is_open = |part: &[u8]| OPEN_KEYS.iter().any(|open| part.starts_with(open.as_bytes()));
    let is_key = text.ends_with(b"_KEY") && !last_word(text).split(|&b| b == b'_').any(is_open);
    // `sig` signs an Azure storage link.
    (is_key || text.ends_with(b"&sig")).then_some(Name::OtherKey)
}
