//! What the CDN of Pages does with a 404 that it served before a deploy.

use super::Finding;
use crate::pages::{
    artifact::MARKDOWN_SOURCE,
    options::Options,
    status::probe::{self, head},
};

/// A file of a test page that was asked for before it was published.
pub struct EarlyVisit {
    link: String,
    /// None unless the CDN said that it had kept the 404.
    ignores_query: Option<bool>,
}

impl EarlyVisit {
    pub fn make(link: &str) -> Self {
        let is_hit = |query| {
            let headers = head(&format!("{link}{MARKDOWN_SOURCE}{query}"))?.headers;
            Some(headers.iter().any(|(name, value)| name == "x-cache" && value.contains("HIT")))
        };
        let [_, again, with_query] = ["", "", "?other"].map(is_hit);
        let ignores_query = if again == Some(true) { with_query } else { None };
        Self { link: link.to_owned(), ignores_query }
    }

    /// For after the page's deploy.
    pub fn findings(&self, options: &Options) -> Vec<Finding> {
        let answers = |url: &str| head(url).map(|reply| reply.status == 200);
        let after = answers(&format!("{}{MARKDOWN_SOURCE}", self.link));
        let (Some(ignores_query), Some(purged)) = (self.ignores_query, after) else {
            let detail = "The CDN was not seen to keep a 404, so its caching was not judged.";
            return vec![Finding::open("cdn-purge", detail)];
        };
        let mut findings = vec![
            Finding::settled(
                "cdn-query",
                ignores_query,
                "The CDN ignores an address's query, so adding one does not get past a cached 404.",
                "The CDN caches an address with another query apart.",
            ),
            Finding::settled(
                "cdn-purge",
                purged,
                "The deploy cleared a 404 that the CDN had kept.",
                "The CDN kept a 404 after the deploy. A link that is opened too early stays dead for up to ten minutes.",
            ),
        ];
        // The wait for the deploy has asked for the stand-in, so without a purge it says nothing.
        if purged && let Some(served) = answers(&probe::stand_in(options, &self.link)) {
            findings.push(Finding::settled(
                "stand-in",
                served,
                "A page also answers at LINK/index, which status asks for until the deploy is known.",
                "A page does not answer at LINK/index, so status needs a token with Pages: read to see that a new page is live.",
            ));
        }
        findings
    }
}
