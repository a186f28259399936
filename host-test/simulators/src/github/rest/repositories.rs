//! Users, repositories and topics.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Reply, created, error, not_found, ok, shapes, validation_failed};
use crate::Response;
use crate::github::access::Need;
use crate::github::repository::Repository;
use crate::github::settings::{Access, RepoSettings, Role};
use crate::github::state::RepoId;

pub fn viewer(call: &Call) -> Reply {
    let caller = call.caller()?;
    if caller.grant.app {
        return Err(error(403, &caller.not_accessible()));
    }
    user(call, &caller.account)
}

pub fn user(call: &Call, login: &str) -> Reply {
    let account = call.state.account(login).ok_or_else(not_found)?;
    let public = |repo: &&Repository| repo.owner == account.login && !repo.settings.private;
    let mut user = shapes::account(call.state, account);
    shapes::fill(&mut user, "bio blog company email hireable location name", &Value::Null);
    shapes::fill(&mut user, "followers following public_gists", &json!(0));
    shapes::fill(&mut user, "created_at updated_at", &json!("2020-01-01T00:00:00Z"));
    user["public_repos"] = json!(call.state.repositories.values().filter(public).count());
    ok(user)
}

pub fn list(call: &Call) -> Reply {
    let (caller, state, request) = (call.caller()?, &*call.state, call.request);
    if caller.grant.app {
        return Err(error(403, &caller.not_accessible()));
    }
    let choice = |name, default: &str| request.parameter(name).unwrap_or(default.into());
    let (kind, visibility) = (choice("type", "all"), choice("visibility", "all"));
    let affiliations = choice("affiliation", "owner,collaborator,organization_member");
    let is_wanted = |repo: &&Repository| {
        let (affiliation, side) = match &state.owner(repo).members {
            _ if repo.owner == caller.account => ("owner", "owner"),
            Some(all) if all.contains_key(&caller.account) => ("organization_member", "member"),
            _ => ("collaborator", "member"),
        };
        let privacy = if repo.settings.private { "private" } else { "public" };
        affiliations.contains(affiliation)
            && ["all", privacy].contains(&visibility.as_str())
            && ["all", privacy, side].contains(&kind.as_str())
    };
    let mut repos: Vec<_> = (state.repositories.values())
        .filter(|repo| state.role(caller, repo).is_some() && state.can_see(Some(caller), repo))
        .filter(is_wanted)
        .collect();
    let sort = choice("sort", "full_name");
    match sort.as_str() {
        "full_name" => repos.sort_by_key(|repo| repo.full_name().to_lowercase()),
        "pushed" | "updated" => repos.sort_by_key(|repo| repo.pushed_at),
        _ => {}
    }
    if choice("direction", if sort == "full_name" { "asc" } else { "desc" }) == "desc" {
        repos.reverse();
    }
    Ok(page(call, "user/repos", &repos, |repo| shapes::repository(call, repo)))
}

/// One page of a list, with a `Link` header that points under `path`.
fn page<T>(call: &Call, path: &str, items: &[T], shape: impl Fn(&T) -> Value) -> Response {
    let number = |name| call.request.parameter(name)?.parse::<usize>().ok().filter(|&n| n > 0);
    let (size, page) = (number("per_page").unwrap_or(30).min(100), number("page").unwrap_or(1));
    let shown = items.chunks(size).nth(page - 1).unwrap_or_default();
    let response = Response::json(200, &shown.iter().map(shape).collect());
    let last = items.len().div_ceil(size);
    if page >= last {
        return response;
    }
    let kept = call.request.query.split('&').filter(|p| !p.is_empty() && !p.starts_with("page="));
    let query: String = kept.map(|pair| format!("{pair}&")).collect();
    let url = format!("{}/{path}?{query}page=", call.state.api_url());
    response.with("link", format!("<{url}{}>; rel=\"next\", <{url}{last}>; rel=\"last\"", page + 1))
}

#[derive(Deserialize)]
struct Fields {
    name: Option<String>,
    description: Option<String>,
    homepage: Option<String>,
    private: Option<bool>,
    visibility: Option<String>,
    archived: Option<bool>,
    default_branch: Option<String>,
    #[serde(default)]
    auto_init: bool,
}

impl Fields {
    fn apply(self, settings: &mut RepoSettings) {
        let private = self.visibility.map(|visibility| visibility != "public").or(self.private);
        settings.private = private.unwrap_or(settings.private);
        settings.archived = self.archived.unwrap_or(settings.archived);
        settings.description = self.description.or(settings.description.take());
        settings.homepage = self.homepage.or(settings.homepage.take());
    }

    /// Returns the name as GitHub will spell it. `current` is the name before a change.
    fn check(&self, call: &Call, owner: &str, current: Option<&str>) -> Result<String, Response> {
        let refuse = |field, message| {
            let title =
                if current.is_some() { "Validation Failed" } else { "Repository creation failed." };
            let detail = json!({
                "resource": "Repository", "code": "custom", "field": field, "message": message,
            });
            Err(validation_failed(title, detail))
        };
        let name = self.name.as_deref().or(current).unwrap_or_default();
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c), "-");
        let is_own = current.is_some_and(|current| current.eq_ignore_ascii_case(&name));
        let description = self.description.as_deref().unwrap_or_default();
        if matches!(name.as_str(), "" | "." | "..") || name.len() > 100 {
            refuse("name", "name is invalid")
        } else if !is_own && call.state.is_taken(owner, &name) {
            refuse("name", "name already exists on this account")
        } else if description.chars().count() > 350 {
            refuse("description", "description cannot be more than 350 characters")
        } else if description.contains(char::is_control) {
            refuse("description", "description control characters are not allowed")
        } else {
            Ok(name)
        }
    }
}

pub fn create(call: &mut Call, org: Option<&str>) -> Reply {
    let caller = call.caller()?;
    if caller.grant.administration != Access::Write || caller.grant.app && org.is_none() {
        return Err(call.not_accessible(Need::Administer));
    }
    let owner = call.state.account(org.unwrap_or(&caller.account)).ok_or_else(not_found)?;
    if org.is_some() {
        let role = owner.members.as_ref().ok_or_else(not_found)?.get(&caller.account);
        if owner.login != caller.account && role < Some(&Role::Write) {
            let message =
                "You need admin access to the organization before adding a repository to it.";
            return Err(error(403, message));
        }
    }
    let owner = owner.login.clone();
    let fields: Fields = call.body()?;
    let (name, auto_init) = (fields.check(call, &owner, None)?, fields.auto_init);
    let mut settings = RepoSettings::default();
    fields.apply(&mut settings);
    if owner != caller.account {
        settings.collaborators.insert(caller.account.clone(), Role::Admin);
    }
    let id = call.state.create_repo(&owner, &name, settings);
    if auto_init {
        let readme = format!("# {name}\n");
        let files = [("README.md", Some(readme.as_bytes()))];
        call.state.commit_directly(id, "main", "Initial commit", &files);
    }
    call.state.repo_mut(id).lag = call.state.settings.new_repository_lag;
    created(shapes::repository(call, call.state.repo(id)))
}

pub fn update(call: &mut Call, id: RepoId) -> Reply {
    let repo = call.repo(id, Need::Administer)?;
    let fields: Fields = call.body()?;
    let name = fields.check(call, &repo.owner, Some(&repo.name))?;
    if let Some(branch) = &fields.default_branch {
        let detail =
            json!({ "resource": "Repository", "code": "invalid", "field": "default_branch" });
        repo.git.head(branch).ok_or_else(|| validation_failed("Validation Failed", detail))?;
        repo.git.set_default_branch(branch);
    }
    let repo = call.state.repo_mut(id);
    if name != repo.name {
        repo.rename(&name);
    }
    fields.apply(&mut repo.settings);
    ok(shapes::repository(call, call.state.repo(id)))
}

pub fn replace_topics(call: &mut Call, id: RepoId) -> Reply {
    #[derive(Deserialize)]
    struct Topics {
        names: Vec<String>,
    }
    call.repo(id, Need::Administer)?;
    let Topics { names } = call.body()?;
    let is_valid = |name: &String| {
        (1..=50).contains(&name.len())
            && !name.starts_with('-')
            && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    if names.len() > 20 || !names.iter().all(is_valid) {
        let detail = "A repository takes at most 20 topics, each of at most 50 lowercase letters, \
            numbers and hyphens.";
        return Err(validation_failed("Validation Failed", json!(detail)));
    }
    call.state.repo_mut(id).settings.topics.clone_from(&names);
    ok(json!({ "names": names }))
}
