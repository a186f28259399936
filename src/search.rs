//! What a search of artifacts matches, in a list and in the library alike.

/// A query matches if each of its words is in this text, or if it is the whole link.
/// A private link's key is left out, since short words would turn up in it by chance.
pub fn text(names: &[Option<&str>], url: Option<&str>) -> String {
    let address = url.and_then(|url| url.split('#').next());
    let parts: Vec<_> = names.iter().copied().chain([address]).flatten().collect();
    parts.join("\n").to_lowercase()
}

pub fn matches(query: &str, text: &str, url: &str) -> bool {
    query.trim() == url || query.to_lowercase().split_whitespace().all(|word| text.contains(word))
}
