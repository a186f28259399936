//! Pages: builds, addresses, and serving the built site.

use std::time::{Duration, Instant};

use super::cdn::Deployment;
use super::git::{self, Entry, Oid};
use super::repository::Repository;
use super::settings::{Builds, Plan};
use super::state::{Account, RepoId, State};
use crate::{Request, Response};

const HTML: &str = "text/html; charset=utf-8";

pub struct Build {
    pub commit: Oid,
    /// The source folder, without slashes.
    folder: String,
    pub created_at: i64,
    started: Instant,
    /// None while it is held.
    pub ends_at: Option<Instant>,
    pub error: Option<String>,
}

impl Build {
    pub fn status(&self) -> &'static str {
        match self.ends_at {
            _ if self.error.is_some() => "errored",
            Some(end) if end <= Instant::now() => "built",
            _ => "building",
        }
    }
}

fn is_user_site(repo: &Repository) -> bool {
    repo.name.eq_ignore_ascii_case(&format!("{}.github.io", repo.owner))
}

impl State {
    pub fn plan_allows_pages(&self, repo: &Repository) -> bool {
        !repo.settings.private || self.settings.enterprise || self.owner(repo).plan == Plan::Paid
    }

    pub fn owner_forbids_pages(&self, repo: &Repository) -> bool {
        self.settings.pages_forbidden_in.contains(&repo.owner)
    }

    pub fn is_over_build_limit(&self, repo: &Repository) -> bool {
        let is_recent = |build: &&Build| self.now() - build.started < Duration::from_secs(3600);
        let recent = || repo.builds.iter().filter(is_recent).count();
        self.settings.builds_per_hour.is_some_and(|most| recent() >= most)
    }

    /// Builds the source branch, unless a workflow is in charge of that.
    pub fn start_build(&mut self, id: RepoId) {
        if self.repo(id).site.as_ref().is_some_and(|site| !site.workflow) {
            self.deploy(id);
        }
    }

    pub fn deploy(&mut self, id: RepoId) {
        let (mode, started) = (self.settings.builds.clone(), self.now());
        let repo = self.repo_mut(id);
        let Some(site) = &repo.site else { return };
        let Some(commit) = repo.git.head(&site.branch) else { return };
        let folder = site.path.trim_matches('/').to_owned();
        let failed = || Some("Page build failed.".to_owned());
        if let Some(running) = repo.builds.last_mut().filter(|b| b.status() == "building") {
            running.error = failed();
        }
        let (ends_at, error) = match mode {
            _ if repo.git.find(commit, &folder).is_none() => (None, failed()),
            Builds::Instant => (Some(Instant::now()), None),
            Builds::Hold => (None, None),
            Builds::DelayMs(delay) => (Some(Instant::now() + Duration::from_millis(delay)), None),
            Builds::Fail(message) => (None, Some(message)),
        };
        repo.builds.push(Build { commit, folder, created_at: git::now(), started, ends_at, error });
    }

    fn sites_of<'a>(&'a self, owner: &'a Account) -> impl Iterator<Item = &'a Repository> {
        self.repositories.values().filter(|repo| repo.owner == owner.login && repo.site.is_some())
    }

    /// The custom domain, if any, and the path of the site's root, with both slashes.
    fn site_address(&self, repo: &Repository) -> (Option<String>, String) {
        let cname = |repo: &Repository| repo.site.as_ref()?.cname.clone();
        if let Some(own) = cname(repo) {
            return (Some(own), "/".into());
        }
        let root = if is_user_site(repo) { "/".into() } else { format!("/{}/", repo.name) };
        if self.settings.enterprise && self.settings.data_residency {
            // Stands for a name of GitHub's choosing under `pages.<enterprise>.ghe.com`.
            return (None, format!("/site-{}/", repo.id));
        }
        if self.settings.enterprise {
            return (None, format!("/pages/{}{root}", repo.owner));
        }
        (self.sites_of(self.owner(repo)).find(|other| is_user_site(other)).and_then(cname), root)
    }

    pub fn site_url(&self, repo: &Repository) -> String {
        let https = repo.site.as_ref().is_some_and(|site| site.https_enforced);
        match self.site_address(repo) {
            (Some(domain), root) if https => format!("https://{domain}{root}"),
            (Some(domain), root) => format!("http://{domain}{root}"),
            (None, root) => format!("http://127.0.0.1:{}{root}", self.owner(repo).site_port),
        }
    }

    /// A site with a custom domain is served here only to a request with that `Host`.
    pub fn serve_site(&self, request: &Request) -> (Response, Deployment) {
        if !matches!(request.method.as_str(), "GET" | "HEAD") {
            return (Response::bytes(405, HTML, "<h1>405 Not Allowed</h1>"), None);
        }
        let path = request.decoded_path();
        let host = request.header("host").unwrap_or_default();
        let owner = self.accounts.iter().find(|account| account.site_port == request.port);
        let sites = owner.into_iter().flat_map(|owner| self.sites_of(owner));
        let site = sites
            .map(|repo| (repo, self.site_address(repo)))
            .filter(|(_, (domain, _))| domain.as_ref().is_none_or(|domain| domain == host))
            .filter(|(_, (_, root))| format!("{path}/").starts_with(root))
            .max_by_key(|(_, (domain, root))| (root.len(), domain.is_some()));
        let built = site.and_then(|(repo, (_, root))| Some((Built::latest(repo)?, root)));
        let deployment = built.as_ref().map(|(built, _)| (built.repo.id, built.number));
        let response = match built {
            Some((built, root)) => match path.strip_prefix(&root) {
                Some(inside) => built.serve(request, inside),
                None => add_slash(request),
            },
            None => not_found(),
        };
        (response.with("server", "GitHub.com").with("access-control-allow-origin", "*"), deployment)
    }
}

/// The files of the last build that succeeded.
struct Built<'a> {
    repo: &'a Repository,
    number: usize,
    tree: Oid,
    jekyll: bool,
}

impl<'a> Built<'a> {
    fn latest(repo: &'a Repository) -> Option<Self> {
        let number = repo.builds.iter().rposition(|build| build.status() == "built")?;
        let build = &repo.builds[number];
        let tree = repo.git.find(build.commit, &build.folder)?.oid;
        Some(Self { repo, number, tree, jekyll: repo.git.find(tree, ".nojekyll").is_none() })
    }

    fn find(&self, path: &str) -> Option<Entry> {
        let skipped = |name: &str| {
            name.starts_with(['_', '.', '#'])
                || name.ends_with('~')
                || matches!(name, "node_modules" | "vendor")
        };
        if self.jekyll && path.split('/').any(skipped) {
            return None;
        }
        self.repo.git.find(self.tree, path)
    }

    fn file(&self, status: u16, path: &str) -> Option<Response> {
        let oid = self.find(path)?.oid;
        let response = Response::bytes(status, content_type(path), self.repo.git.blob(oid)?);
        Some(response.with("etag", format!("\"{oid}\"")).with("cache-control", "max-age=600"))
    }

    fn serve(&self, request: &Request, path: &str) -> Response {
        let found = if path.is_empty() || path.ends_with('/') {
            self.file(200, &format!("{path}index.html"))
        } else {
            self.file(200, path)
                .or_else(|| self.file(200, &format!("{path}.html")))
                .or_else(|| self.find(path).map(|_| add_slash(request)))
        };
        found.or_else(|| self.file(404, "404.html")).unwrap_or_else(not_found)
    }
}

fn add_slash(request: &Request) -> Response {
    let mark = if request.query.is_empty() { "" } else { "?" };
    Response::empty(301).with("location", format!("{}/{mark}{}", request.path, request.query))
}

fn not_found() -> Response {
    Response::bytes(404, HTML, "<!doctype html><title>Page not found</title><h1>404</h1>")
}

fn content_type(path: &str) -> &'static str {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    match extension.to_ascii_lowercase().as_str() {
        "html" | "htm" => HTML,
        "css" => "text/css; charset=utf-8",
        "js" => "application/javascript; charset=utf-8",
        "mjs" => "text/javascript; charset=utf-8",
        "json" | "map" => "application/json; charset=utf-8",
        "md" | "markdown" => "text/markdown; charset=utf-8",
        "txt" | "log" => "text/plain; charset=utf-8",
        "csv" => "text/csv; charset=utf-8",
        "tsv" => "text/tab-separated-values; charset=utf-8",
        "xml" => "application/xml",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "avif" => "image/avif",
        "ico" => "image/vnd.microsoft.icon",
        "woff" => "font/woff",
        "woff2" => "font/woff2",
        "ttf" => "font/ttf",
        "otf" => "font/otf",
        "mp3" => "audio/mpeg",
        "wav" => "audio/wav",
        "mp4" => "video/mp4",
        "webm" => "video/webm",
        "pdf" => "application/pdf",
        "wasm" => "application/wasm",
        "zip" => "application/zip",
        _ => "application/octet-stream",
    }
}
