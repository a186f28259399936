//! How a caller names an artifact.

use super::INDEX;
use crate::{
    error::{Error, Result},
    github::Endpoint,
    pages::{Pages, id::ArtifactId, private::Key},
};

pub fn same_page(one: &str, other: &str) -> bool {
    let without_scheme = |url: &str| url.split_once("://").map(|(_, rest)| rest.to_lowercase());
    without_scheme(one) == without_scheme(other)
}

/// An id, or a link with the ids that it could stand for.
pub struct Reference {
    pub ids: Vec<ArtifactId>,
    pub url: Option<String>,
    pub key: Option<Key>,
}

impl Reference {
    pub fn parse(pages: &Pages, text: &str) -> Result<Self> {
        // As it was copied out of a message, with the marks around it.
        let text = text.trim_matches(|c: char| c.is_whitespace() || "<>`\"'".contains(c));
        let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
        let key = Key::parse(fragment.trim_end_matches(['.', ',', ')', '。', '，', '）']));
        let link = address.split('?').next().unwrap_or_default();
        let lacks_scheme = !link.contains("://")
            && link.split_once('/').is_some_and(|(host, _)| host.contains('.'));
        let scheme = if lacks_scheme { "https://" } else { "" };
        let Some(url) = Endpoint::plain_url(&format!("{scheme}{link}")) else {
            let id = ArtifactId::parse(&address.to_ascii_lowercase())
                .or_else(|_| ArtifactId::parse(address))?;
            return Ok(Self { ids: vec![id], url: None, key });
        };
        let bare = url.as_str().trim_end_matches(INDEX).trim_end_matches('/');
        let url = format!("{bare}/");
        let last = bare.rsplit('/').next().unwrap_or_default();
        let ids = match pages
            .registry
            .entries()
            .into_iter()
            .find(|entry| same_page(entry.page_url(), &url))
        {
            Some(entry) => vec![entry.id],
            None => {
                let unprefixed =
                    last.strip_prefix(&pages.options.repo_prefix).filter(|id| *id != last);
                let mut ids = vec![ArtifactId::parse(last).map_err(|_| not_a_link(bare))?];
                ids.extend(unprefixed.and_then(|id| ArtifactId::parse(id).ok()));
                ids
            }
        };
        Ok(Self { ids, url: Some(url), key })
    }
}

fn not_a_link(url: &str) -> Error {
    Error::argument(
        format!("{url} is not the link of an artifact."),
        "Give the id, or the link that publishing gave rather than that of a file in it.",
    )
}
