use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    host, text,
};

const RESERVED: [&str; 9] =
    ["404", "index", "assets", "static", "api", "robots", "sitemap", "favicon", "cname"];
const MAX_STEM: usize = 40;

/// 1 to 64 of `a-z`, `0-9` and inner hyphens, so it is safe as a folder and in a URL.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ArtifactId(String);

impl ArtifactId {
    pub fn parse(id: &str) -> Result<Self> {
        let valid = id.len() <= 64
            && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
            && !(id.is_empty() || id.starts_with('-') || id.ends_with('-'));
        valid.then(|| Self(id.to_owned())).ok_or_else(|| {
            Error::argument(
                format!("{} is not an artifact id.", text::quoted(&text::shorten(id, 80))),
                "An id has 1 to 64 lower-case letters, digits and hyphens, with no hyphen first or last.",
            )
        })
    }

    pub fn from_slug(slug: &str) -> Result<Self> {
        if RESERVED.contains(&slug) {
            return Err(Error::argument(
                format!("The slug {slug} is reserved."),
                "Choose another.",
            ));
        }
        Self::parse(slug)
    }

    pub fn generate(title: &str) -> Self {
        const ALPHABET: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";
        let suffix = host::random::<6>().map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
        Self(format!("{}-{}", stem(title), String::from_iter(suffix)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The title's words in ASCII letters: `季度报告` gives `ji-du-bao-gao`.
fn stem(title: &str) -> String {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let spell = |c| spelling(c).unwrap_or_else(|| " ".into());
    let spelled: String = title.chars().filter(|c| !is_accent(c)).map(spell).collect();
    let words = spelled.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    match text::prefix(&joined, MAX_STEM).trim_end_matches('-') {
        "" => "artifact".to_owned(),
        stem => stem.to_owned(),
    }
}

include!(concat!(env!("OUT_DIR"), "/spellings.rs"));

/// From the table that `build.rs` packs.
fn spelling(c: char) -> Option<String> {
    if c.is_ascii() {
        return Some(c.into());
    }
    let packed = BLOCKS.get(c as usize / BLOCK_LENGTH)?;
    let lines = String::from_utf8(miniz_oxide::inflate::decompress_to_vec(packed).ok()?).ok()?;
    lines.split('\n').nth(c as usize % BLOCK_LENGTH).map(String::from)
}

impl TryFrom<String> for ArtifactId {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        Self::parse(&id).map_err(|error| error.message)
    }
}

impl std::fmt::Display for ArtifactId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn letters_are_spelt_as_deunicode_spells_them(c in proptest::char::range('\u{80}', '\u{2ffff}')) {
            let expected = deunicode::deunicode_char(c).filter(|_| c.is_alphanumeric()).unwrap_or(" ");
            prop_assert_eq!(super::spelling(c).unwrap_or(" ".into()), expected.to_ascii_lowercase());
        }

        #[test]
        fn any_title_gives_a_valid_id(title in any::<String>()) {
            let id = format!("{}-p4k7qz", super::stem(&title));
            prop_assert!(super::ArtifactId::parse(&id).is_ok(), "{}", id);
        }
    }
}
