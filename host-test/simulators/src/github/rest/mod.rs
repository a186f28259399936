//! The REST API: routing, and the checks that its endpoints share.

mod contents;
mod objects;
mod pages;
mod pulls;
mod refs;
mod repositories;
mod shapes;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::access::{Caller, Denied, Need};
use super::repository::{ARCHIVED, Pusher, Repository};
use super::state::{RepoId, State};
use crate::{Request, Response};

const DOCUMENTATION: &str = "https://docs.github.com/rest";

/// Either side is sent; the error side lets `?` end an endpoint early.
type Reply = Result<Response, Response>;

pub fn error(status: u16, message: &str) -> Response {
    let code = status.to_string();
    let body = json!({ "message": message, "documentation_url": DOCUMENTATION, "status": code });
    Response::json(status, &body)
}

fn not_found() -> Response {
    error(404, "Not Found")
}

pub fn validation_failed(message: &str, detail: Value) -> Response {
    let body = json!({
        "message": message, "errors": [detail], "documentation_url": DOCUMENTATION, "status": "422",
    });
    Response::json(422, &body)
}

fn ok(body: Value) -> Reply {
    Ok(Response::json(200, &body))
}

fn created(body: Value) -> Reply {
    Ok(Response::json(201, &body))
}

struct Call<'a> {
    state: &'a mut State,
    caller: Option<&'a Caller>,
    request: &'a Request,
}

impl<'a> Call<'a> {
    fn caller(&self) -> Result<&'a Caller, Response> {
        self.caller.ok_or_else(|| error(401, "Requires authentication"))
    }

    fn pusher(&self) -> Pusher<'a> {
        Pusher { caller: self.caller, graphql: false }
    }

    fn body<T: DeserializeOwned>(&self) -> Result<T, Response> {
        serde_json::from_slice(&self.request.body).map_err(|problem| match problem.is_data() {
            true => error(422, &format!("Invalid request.\n\n{problem}")),
            false => error(400, "Problems parsing JSON"),
        })
    }

    fn wants_raw(&self) -> bool {
        self.request.header("accept").is_some_and(|accept| accept.contains(".raw"))
    }

    fn not_accessible(&self, need: Need) -> Response {
        let message = self.caller.map(Caller::not_accessible).unwrap_or_default();
        error(403, &message).with("x-accepted-github-permissions", need.header())
    }

    /// The repository, if the caller may do this to it.
    fn repo(&self, id: RepoId, need: Need) -> Result<&Repository, Response> {
        let repo = self.state.repo(id);
        let reading = matches!(need, Need::ReadContents | Need::ReadPages);
        match self.state.permit(self.caller, repo, need) {
            Ok(()) if repo.settings.archived && !reading => Err(error(403, ARCHIVED)),
            Ok(()) => Ok(repo),
            Err(Denied::Token) => Err(self.not_accessible(need)),
            Err(Denied::Anonymous) if !reading => Err(error(401, "Requires authentication")),
            Err(_) => Err(not_found()),
        }
    }

    /// The same for Git Data, which needs a first commit.
    fn git_repo(&self, id: RepoId, need: Need) -> Result<&Repository, Response> {
        let repo = self.repo(id, need)?;
        if repo.is_empty() { Err(error(409, "Git Repository is empty.")) } else { Ok(repo) }
    }

    fn not_simulated(&self) -> Reply {
        let what = format!("{} {} is not simulated", self.request.method, self.request.path);
        eprintln!("GitHub simulator: {what}");
        Err(error(501, &what))
    }
}

/// `path` is decoded and has no leading slash.
pub fn serve(
    state: &mut State,
    caller: Option<&Caller>,
    request: &Request,
    path: &str,
) -> Response {
    let (Ok(response) | Err(response)) = route(&mut Call { state, caller, request }, path);
    if request.method != "GET" || response.status != 200 {
        return response;
    }
    let etag = format!("W/\"{}\"", sha1_smol::Sha1::from(&response.body).hexdigest());
    let unchanged = request.header("if-none-match") == Some(&etag);
    let response = if unchanged { Response::empty(304) } else { response };
    response.with("etag", etag).with("cache-control", "private, max-age=60, s-maxage=60")
}

fn route(call: &mut Call, path: &str) -> Reply {
    let method = call.request.method.as_str();
    let parts: Vec<&str> = path.split('/').collect();
    if parts.last() == Some(&"") && !path.ends_with("/contents/") {
        return Err(not_found());
    }
    let visible = |repo: &&Repository| call.state.can_see(call.caller, repo);
    match (method, &parts[..]) {
        ("GET", ["user"]) => repositories::viewer(call),
        ("GET", ["users", login]) => repositories::user(call, login),
        ("GET", ["user", "repos"]) => repositories::list(call),
        ("POST", ["user", "repos"]) => repositories::create(call, None),
        ("POST", ["orgs", org, "repos"]) => repositories::create(call, Some(org)),
        (_, ["repos", owner, name, rest @ ..]) => {
            let repo = call.state.find(owner, name).filter(visible).ok_or_else(not_found)?;
            if !repo.name.eq_ignore_ascii_case(name) {
                return Err(moved(call, repo.id));
            }
            let id = repo.id;
            route_in_repository(call, id, rest)
        }
        (_, ["repositories", id, rest @ ..]) => {
            let repo = id.parse().ok().and_then(|id| call.state.repositories.get(&id));
            let id = repo.filter(visible).ok_or_else(not_found)?.id;
            route_in_repository(call, id, rest)
        }
        _ => call.not_simulated(),
    }
}

fn moved(call: &Call, id: RepoId) -> Response {
    let Request { method, path, query, .. } = call.request;
    let after_name = path.trim_start_matches("/api/v3").splitn(5, '/').nth(4);
    let rest = after_name.map(|rest| format!("/{rest}")).unwrap_or_default();
    let mark = if query.is_empty() { "" } else { "?" };
    let url = format!("{}/repositories/{id}{rest}{mark}{query}", call.state.api_url());
    let body =
        json!({ "message": "Moved Permanently", "url": url, "documentation_url": DOCUMENTATION });
    Response::json(if method == "GET" { 301 } else { 307 }, &body).with("location", url)
}

fn route_in_repository(call: &mut Call, id: RepoId, parts: &[&str]) -> Reply {
    let lag_status = call.state.settings.new_repository_status;
    let repo = call.state.repo_mut(id);
    if repo.lag > 0 && (lag_status == 404 || parts.first() == Some(&"git")) {
        repo.lag -= 1;
        let message = if lag_status == 404 { "Not Found" } else { "Git Repository is empty." };
        return Err(error(lag_status, message));
    }
    let full = |name: &[&str]| format!("refs/{}", name.join("/"));
    match (call.request.method.as_str(), parts) {
        ("GET", []) => ok(shapes::repository(call, call.state.repo(id))),
        ("PATCH", []) => repositories::update(call, id),
        ("GET", ["topics"]) => ok(json!({ "names": call.state.repo(id).settings.topics })),
        ("PUT", ["topics"]) => repositories::replace_topics(call, id),
        ("GET", ["contents", path @ ..]) => contents::get(call, id, &path.join("/")),
        ("PUT", ["contents", path @ ..]) => contents::put(call, id, &path.join("/")),
        ("GET", ["branches", name @ ..]) if !name.is_empty() => {
            refs::branch(call, id, &name.join("/"))
        }
        ("POST", ["git", "blobs"]) => objects::create_blob(call, id),
        ("GET", ["git", "blobs", sha]) => objects::blob(call, id, sha),
        ("POST", ["git", "trees"]) => objects::create_tree(call, id),
        ("GET", ["git", "trees", name @ ..]) => objects::tree(call, id, &name.join("/")),
        ("POST", ["git", "commits"]) => objects::create_commit(call, id),
        ("GET", ["git", "commits", sha]) => objects::commit(call, id, sha),
        ("GET", ["git", "ref", name @ ..]) => refs::exact(call, id, &full(name)),
        ("GET", ["git", "refs", name @ ..]) => refs::exact_or_matching(call, id, &full(name)),
        ("GET", ["git", "matching-refs", name @ ..]) => refs::matching(call, id, &full(name)),
        ("POST", ["git", "refs"]) => refs::create(call, id),
        ("PATCH", ["git", "refs", name @ ..]) => refs::update(call, id, &full(name)),
        ("DELETE", ["git", "refs", name @ ..]) => refs::delete(call, id, &full(name)),
        ("POST", ["pulls"]) => pulls::create(call, id),
        ("PATCH", ["pulls", number]) => pulls::update(call, id, number),
        ("PUT", ["pulls", number, "merge"]) => pulls::merge(call, id, number),
        ("POST", ["issues", number, "comments"]) => pulls::comment(call, id, number),
        ("GET", ["pages"]) => pages::get(call, id),
        ("POST", ["pages"]) => pages::create(call, id),
        ("PUT", ["pages"]) => pages::update(call, id),
        ("GET", ["pages", "builds", "latest"]) => pages::latest_build(call, id),
        ("POST", ["pages", "builds"]) => pages::request_build(call, id),
        _ => call.not_simulated(),
    }
}
