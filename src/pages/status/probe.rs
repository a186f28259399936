//! Asks the site whether a page is there.
//!
//! The CDN of Pages keeps a 404 for up to ten minutes, whatever the query. Asking for a link before
//! its deploy could therefore keep it dead for its readers.

use crate::{
    host::http::{self, Request, Response},
    pages::{options::Options, site},
};

const STALL_MS: u32 = 15_000;

/// Another address of the page at `link`, which the CDN caches apart.
pub fn stand_in(options: &Options, link: &str) -> String {
    // Pages serves `index` too, to which nothing links. The host behind baseUrl may not.
    let name = if options.base_url.is_some() { "index.html" } else { "index" };
    format!("{link}{name}")
}

pub fn head(url: &str) -> Option<Response> {
    let request = Request {
        method: "HEAD".into(),
        url: site::over_https(url),
        headers: Vec::new(),
        body: Vec::new(),
        credential: None,
        max_reply_bytes: 1024,
        stall_ms: STALL_MS,
    };
    http::fetch(&[request]).remove(0).ok()
}
