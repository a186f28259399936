//! The cache in front of Pages sites. It keeps a 404 as it keeps a page.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::state::{RepoId, State};
use crate::{Request, Response};

const KEPT_FOR: Duration = Duration::from_secs(600);

/// A repository, and the number of the build that it serves.
pub type Deployment = Option<(RepoId, usize)>;

struct Kept {
    response: Response,
    since: Instant,
    deployment: Deployment,
}

/// By address.
#[derive(Default)]
pub struct Cdn(HashMap<String, Kept>);

impl State {
    pub fn serve_through_cdn(&mut self, request: &Request) -> Response {
        let (response, deployment) = self.serve_site(request);
        if !matches!(response.status, 200 | 404) {
            return response;
        }
        let (settings, now) = (&self.settings, self.now());
        let query = if settings.cdn_ignores_query { "" } else { &request.query };
        let host = request.header("host").unwrap_or_default();
        let address = format!("{}:{host}{}?{query}", request.port, request.path);
        if let Some(kept) = self.cdn.0.get(&address)
            && now - kept.since < KEPT_FOR
            && (kept.deployment == deployment || !settings.deploy_purges_cdn)
        {
            return kept.response.clone().with("x-cache", "HIT");
        }
        self.cdn.0.insert(address, Kept { response: response.clone(), since: now, deployment });
        response.with("x-cache", "MISS")
    }
}
