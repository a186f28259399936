//! GitHub's shortcodes, such as `:rocket:`, without flags and joined sequences.
//!
//! The names are those of gemoji 8.1.0 (Titus Wormer and GitHub, MIT).

use std::borrow::Cow;
use std::sync::LazyLock;

/// Sorted by name.
static TABLE: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    include_str!("emoji.txt").lines().filter_map(|line| line.split_once(' ')).collect()
});

pub fn replace(text: &str) -> Cow<'_, str> {
    let mut replaced = String::new();
    let mut copied = 0;
    for colon in memchr::memchr_iter(b':', text.as_bytes()) {
        // Not in `1:100:2`, `a::b::c` or an address.
        let is_joined = text[copied.min(colon)..colon]
            .ends_with(|c: char| c.is_ascii_alphanumeric() || c == ':' || c == '/');
        if colon >= copied
            && !is_joined
            && let Some((name, emoji)) = shortcode(&text[colon + 1..])
        {
            replaced.extend([&text[copied..colon], emoji]);
            copied = colon + name.len() + 2;
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(replaced + &text[copied..]) }
}

fn shortcode(text: &str) -> Option<(&'static str, &'static str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_+-".contains(c));
    let name = &text[..text.len() - rest.len()];
    if name.is_empty() || rest.strip_prefix(':')?.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    TABLE.binary_search_by_key(&name, |(name, _)| name).ok().map(|index| TABLE[index])
}
