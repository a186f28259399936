//! Tells a real value from a placeholder, a name or a phrase.

use crate::scan::first;

/// Judgements read no more of a value than this, which bounds their cost.
pub const SAMPLE: usize = 96;

/// Too long to turn up in a random token by chance.
const STAND_INS: &[&str] = &[
    "example",
    "placeholder",
    "redacted",
    "changeme",
    "replace",
    "xxxxxx",
    "00000000",
    "yourtoken",
    "yourapi",
];
/// These count only at the start of a word.
const STAND_IN_WORDS: &[&str] = &["your", "dummy", "fake", "sample", "insert", "xxxx"];
/// A value that is described, not given.
const DESCRIPTIONS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "api_key",
    "api-key",
    "密码",
];
/// A value that is cut short or masked, or the name of a format.
const NON_VALUES: &[&str] = &["****", "...", "…", "foobar", "string", "base64", "sha256"];
/// Only typed values are made of nothing else.
const FILLERS: &[&str] =
    &["test", "pass", "user", "demo", "key", "foo", "bar", "baz", "xyz", "my", "sk"];

fn lower_sample(value: &[u8]) -> String {
    String::from_utf8_lossy(first(value, SAMPLE)).to_ascii_lowercase()
}

/// Whether a value says that it is not real. Safe for tokens, whose shape is strong evidence.
pub fn is_stand_in(value: &[u8]) -> bool {
    let lower = lower_sample(value);
    STAND_INS.iter().any(|word| lower.contains(word))
        || lower
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .any(|word| STAND_IN_WORDS.iter().any(|start| word.starts_with(start)))
}

/// The wider test for values that only their context gives away.
pub fn is_placeholder(value: &[u8]) -> bool {
    is_stand_in(value) || is_template(value) || is_description(value) || is_filler(value)
}

fn is_template(value: &[u8]) -> bool {
    let is_name = |name: &[u8]| {
        name.iter().all(|&byte| byte.is_ascii_alphanumeric() || b"_:.".contains(&byte))
            && !looks_generated(name)
    };
    match value {
        [b'<' | b'{' | b'[' | b'(', .., b'>' | b'}' | b']' | b')'] | [b'%', .., b'%'] => true,
        [b'$' | b'%' | b'#', b'{' | b'(', ..] | [b'{', b'{' | b'%', ..] => true,
        [b'$', name @ ..] if is_name(name) => true,
        _ => value.windows(2).any(|pair| matches!(pair, b"${" | b"{{")),
    }
}

/// `my-secret-1` and `oauth2Token` describe a value. `SuperSecret2024` is one.
fn is_description(value: &[u8]) -> bool {
    let lower = lower_sample(value);
    let mentions = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let extras = value.iter().filter(|byte| byte.is_ascii_digit() || b"!@#%^".contains(byte));
    let meets_a_policy = value.iter().any(u8::is_ascii_uppercase)
        && value.iter().any(u8::is_ascii_lowercase)
        && extras.count() >= 2;
    mentions(NON_VALUES) || (mentions(DESCRIPTIONS) && !meets_a_policy)
}

/// Counting, repeating and stock words, such as `abc123`, `test1234` or `aaaa1111`.
fn is_filler(value: &[u8]) -> bool {
    let lower = lower_sample(value);
    let mut rest = lower.as_bytes();
    while let [head, tail @ ..] = rest {
        let steps = rest
            .windows(2)
            .take_while(|pair| pair[1].wrapping_sub(pair[0]) <= 1 || matches!(pair, [b'9', b'0']));
        let steps = steps.count();
        rest = match FILLERS.iter().find_map(|word| rest.strip_prefix(word.as_bytes())) {
            Some(after) => after,
            None if steps >= 2 => &tail[steps..],
            None if b"-_.".contains(head) => tail,
            None => return false,
        };
    }
    true
}

/// Whether letter case and digits alternate as they do in random text, and not in names.
pub fn looks_generated(value: &[u8]) -> bool {
    let sample = first(value, SAMPLE);
    let changes = sample.windows(2).filter(|pair| {
        matches!(
            pair,
            [b'a'..=b'z', b'A'..=b'Z' | b'0'..=b'9']
                | [b'A'..=b'Z', b'0'..=b'9']
                | [b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z']
        )
    });
    changes.count() * 5 >= sample.len()
}

/// Whether it is short words and numbers joined by punctuation, such as a slug or a constant.
pub fn is_phrase(value: &[u8]) -> bool {
    let mut words = first(value, SAMPLE).split(|byte| !byte.is_ascii_alphanumeric());
    words.clone().count() > 1
        && !first(value, SAMPLE).iter().any(|byte| b"!@#%^*".contains(byte))
        && words.all(|word| {
            let letters = crate::scan::skip_back(word, |byte| byte.is_ascii_digit());
            word.len() <= 4
                || (word.len() <= 16
                    && word.len() - letters.len() <= 4
                    && letters.iter().all(u8::is_ascii_alphabetic)
                    && (word.len() > letters.len() || !looks_generated(letters)))
        })
}

pub fn has_letter_and_digit(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_alphabetic) && value.iter().any(u8::is_ascii_digit)
}
