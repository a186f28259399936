//! How a caller names an artifact.

use super::INDEX;
use crate::{
    error::Result,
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
        let (address, fragment) = text.trim().split_once('#').unwrap_or((text.trim(), ""));
        let key = Key::parse(fragment);
        let Some(url) = Endpoint::plain_url(address.split('?').next().unwrap_or_default()) else {
            return Ok(Self { ids: vec![ArtifactId::parse(address)?], url: None, key });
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
                let mut ids = vec![ArtifactId::parse(last)?];
                ids.extend(unprefixed.and_then(|id| ArtifactId::parse(id).ok()));
                ids
            }
        };
        Ok(Self { ids, url: Some(url), key })
    }
}
