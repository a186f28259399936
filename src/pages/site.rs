//! A repository's Pages site: what it serves, and at which address.

use serde::Deserialize;

use super::{
    location::{Layout, Location, SiteDir},
    options::Options,
};
use crate::{
    error::{Error, Result},
    github::{Api, Endpoint, Reply, Repo},
    host::http::Request,
};

/// Stands for the address of a site that GitHub has yet to pick. It never resolves.
pub const NO_ADDRESS_YET: &str = "https://no-address-yet.invalid/";

#[derive(Clone)]
pub enum Site {
    Enabled(Settings),
    Disabled {
        /// An Enterprise Server gives a site a known address. GHE.com picks one as it turns Pages on.
        on_server: bool,
    },
    /// The token may not read the Pages settings, or they were not asked for.
    Unknown,
}

#[derive(Clone, Deserialize)]
pub struct Settings {
    html_url: Option<String>,
    source: Option<Source>,
    build_type: Option<String>,
    public: Option<bool>,
}

#[derive(Clone, Deserialize)]
pub struct Source {
    pub branch: String,
    pub path: SiteDir,
}

impl Site {
    pub fn request(api: &Api, repo: &Repo) -> Request {
        api.get(&format!("/repos/{repo}/pages"))
    }

    pub fn fetch(api: &Api, repo: &Repo) -> Result<Self> {
        Self::read(api.send(Self::request(api, repo))?)
    }

    pub fn read(reply: Reply) -> Result<Self> {
        match reply.status() {
            404 => {
                let version = reply.header("x-github-enterprise-version").unwrap_or_default();
                Ok(Self::Disabled { on_server: version.starts_with(|c: char| c.is_ascii_digit()) })
            }
            403 => Ok(Self::Unknown),
            _ => reply.success("show the Pages settings")?.json().map(Self::Enabled),
        }
    }

    /// A classic token without the `repo` scope can be told 404 of a site that exists.
    pub fn read_checked(api: &Api, repo: &Repo, reply: Reply) -> Result<Self> {
        let lacks_scope = |scopes: &str| !scopes.split(',').any(|scope| scope.trim() == "repo");
        if reply.status() == 404 && reply.header("x-oauth-scopes").is_some_and(lacks_scope) {
            let facts: serde_json::Value = api.send(api.get(&format!("/repos/{repo}")))?.json()?;
            if facts["has_pages"] == true {
                return Ok(Self::Unknown);
            }
        }
        Self::read(reply)
    }

    pub fn state(&self) -> &'static str {
        match self {
            Self::Enabled(_) => "enabled",
            Self::Disabled { .. } => "disabled",
            Self::Unknown => "unknown",
        }
    }

    pub fn is_disabled(&self) -> bool {
        matches!(self, Self::Disabled { .. })
    }

    fn settings(&self) -> Option<&Settings> {
        if let Self::Enabled(settings) = self { Some(settings) } else { None }
    }

    pub fn uses_workflow(&self) -> bool {
        self.settings().is_some_and(|settings| settings.build_type.as_deref() == Some("workflow"))
    }

    /// Only Enterprise can put a site behind a login.
    pub fn needs_login(&self) -> bool {
        self.settings().is_some_and(|settings| settings.public == Some(false))
    }

    /// A workflow site reports a source too, but does not use it.
    pub fn source(&self) -> Option<&Source> {
        self.settings()?.source.as_ref().filter(|_| !self.uses_workflow())
    }

    pub fn serves(&self, location: &Location) -> bool {
        self.source().is_some_and(|source| {
            source.branch == location.branch.as_str() && source.path == location.site_dir
        })
    }

    /// The address that the options or GitHub state, ending in `/`.
    pub fn stated_url(&self, options: &Options, location: &Location) -> Option<String> {
        let shared = location.layout == Layout::Folder && options.is_shared(&location.repo);
        if let Some(base_url) = options.base_url.as_ref().filter(|_| shared) {
            return Some(base_url.clone());
        }
        let mut url = Endpoint::plain_url(self.settings()?.html_url.as_ref()?)?;
        if url.host_str()?.ends_with(".github.io") {
            url.set_scheme("https").ok()?;
        }
        Some(format!("{}/", url.as_str().trim_end_matches('/')))
    }

    /// The stated address, or else the one that GitHub gives a site by default.
    pub fn url(&self, options: &Options, location: &Location) -> Result<String> {
        if let Some(url) = self.stated_url(options, location) {
            return Ok(url);
        }
        let repo = &location.repo;
        let owner = repo.owner.to_lowercase();
        match (options.endpoint.is_enterprise(), self) {
            (false, _) if repo.is_user_site() => Ok(format!("https://{owner}.github.io/")),
            (false, _) => Ok(format!("https://{owner}.github.io/{}/", repo.name)),
            // Servers with subdomain isolation redirect this to their own form.
            (true, Self::Disabled { on_server: true }) => {
                Ok(format!("{}/pages/{owner}/{}/", options.endpoint.origin(), repo.name))
            }
            (true, Self::Disabled { .. }) => Err(Error::new(
                "site-url-unknown",
                format!("The site of {repo} has no address yet."),
                "GitHub picks one when Pages is turned on.",
            )),
            (true, _) => Err(Error::new(
                "site-url-unknown",
                format!("The address of the Pages site of {repo} on this server is not known."),
                "Set the baseUrl option (and repository, for a linked one), or give the token Pages: read.",
            )),
        }
    }
}

/// GitHub states a custom domain with `http` until HTTPS is enforced, though it serves both.
pub fn over_https(url: &str) -> String {
    let without_query = url.split_once('?').map_or(url, |(address, _)| address);
    let loopback = Endpoint::parse(without_query).is_some_and(|site| site.is_loopback());
    match url.strip_prefix("http://") {
        Some(rest) if !loopback => format!("https://{rest}"),
        _ => url.to_owned(),
    }
}
