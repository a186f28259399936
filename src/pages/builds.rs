//! The builds that turn a commit into a site. A commit usually starts one, but not always.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Pages, site::Site, snapshot::Snapshot};
use crate::{
    error::Result,
    github::{Api, Reply, Repo, commit::Head},
    host::http::Request,
    text, wording,
};

#[derive(Serialize, JsonSchema)]
pub struct Build {
    pub status: String,
    pub commit: Option<String>,
    pub error: Option<String>,
}

impl Build {
    pub fn request_latest(api: &Api, repo: &Repo) -> Request {
        api.get(&format!("/repos/{repo}/pages/builds/latest"))
    }

    /// None if the site has never been built.
    pub fn read(reply: Reply) -> Result<Option<Self>> {
        if reply.status() == 404 {
            return Ok(None);
        }
        let body: serde_json::Value = reply.success("show the latest Pages build")?.json()?;
        let text = |pointer| body.pointer(pointer)?.as_str().map(|text| text::shorten(text, 300));
        let (commit, error) = (text("/commit"), text("/error/message"));
        Ok(text("/status").map(|status| Self { status, commit, error }))
    }

    pub fn latest(api: &Api, repo: &Repo) -> Result<Option<Self>> {
        Self::read(api.send(Self::request_latest(api, repo))?)
    }

    pub fn is_of(&self, head: &Head) -> bool {
        self.commit.as_ref() == Some(&head.commit)
    }

    pub fn is_running(&self) -> bool {
        matches!(self.status.as_str(), "queued" | "building")
    }
}

pub fn start(api: &Api, repo: &Repo) -> Result<()> {
    let request = api.rest("POST", &format!("/repos/{repo}/pages/builds"), Vec::new());
    api.send(request)?.success("start a Pages build").map(drop)
}

/// A commit by the token of GitHub Actions starts no build, so one is asked for after any App's
/// commit. Returns a warning if that fails.
pub fn start_after_commit(pages: &Pages, before: &Snapshot) -> Option<String> {
    let may_serve = before.site.serves(&before.location) || matches!(before.site, Site::Unknown);
    if !before.token_is_an_app() || !may_serve {
        return None;
    }
    let fault = start(&pages.api, &before.location.repo).err()?;
    Some(format!(
        "The site may not change, since a commit by the token of GitHub Actions starts no Pages build. {} {}",
        fault.message,
        wording::user_must("give the workflow `pages: write`, or use a personal token.")
    ))
}
