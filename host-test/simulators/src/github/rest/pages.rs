//! A repository's Pages site and its builds.

use serde::Deserialize;
use serde_json::{Value, json};

use super::objects::present;
use super::{Call, Reply, created, error, not_found, ok, shapes};
use crate::Response;
use crate::github::access::Need;
use crate::github::git::iso_time;
use crate::github::repository::Repository;
use crate::github::settings::Site;
use crate::github::state::RepoId;

#[derive(Deserialize)]
struct Fields {
    source: Option<Source>,
    build_type: Option<BuildType>,
    #[serde(default, deserialize_with = "present")]
    cname: Option<Option<String>>,
    https_enforced: Option<bool>,
}

#[derive(Deserialize)]
struct Source {
    branch: String,
    path: Option<String>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum BuildType {
    Legacy,
    Workflow,
}

impl Fields {
    fn apply(self, repo: &Repository, mut site: Site) -> Result<Site, Response> {
        site.workflow = self.build_type.map_or(site.workflow, |kind| kind == BuildType::Workflow);
        site.cname = self.cname.unwrap_or(site.cname).filter(|name| !name.is_empty());
        site.https_enforced = self.https_enforced.unwrap_or(site.https_enforced);
        if let Some(Source { branch, path }) = self.source {
            (site.branch, site.path) = (branch, path.unwrap_or("/".into()));
        }
        if !matches!(site.path.as_str(), "/" | "/docs") {
            return Err(error(422, "Invalid request.\n\nsource.path must be `/` or `/docs`."));
        }
        if !site.workflow && repo.git.head(&site.branch).is_none() {
            let branch = site.branch;
            let message =
                format!("The {branch} branch must exist before GitHub Pages can be built.");
            return Err(error(422, &message));
        }
        Ok(site)
    }
}

fn shape(call: &Call, id: RepoId) -> Result<Value, Response> {
    let repo = call.state.repo(id);
    let site = repo.site.as_ref().ok_or_else(not_found)?;
    Ok(json!({
        "url": format!("{}/pages", shapes::api_url(call.state, repo)),
        "status": repo.builds.last().filter(|_| !site.workflow).map(|build| build.status()),
        "cname": site.cname,
        "custom_404": false,
        "html_url": call.state.site_url(repo),
        "build_type": if site.workflow { "workflow" } else { "legacy" },
        "source": { "branch": site.branch, "path": site.path },
        "public": site.public,
        "https_enforced": site.https_enforced,
    }))
}

pub fn get(call: &Call, id: RepoId) -> Reply {
    call.repo(id, Need::ReadPages)?;
    ok(shape(call, id)?)
}

pub fn create(call: &mut Call, id: RepoId) -> Reply {
    let repo = call.repo(id, Need::ManagePages)?;
    let fields: Fields = call.body()?;
    if repo.site.is_some() {
        return Err(error(409, "GitHub Pages is already enabled."));
    }
    if !call.state.plan_allows_pages(repo) {
        let message = "Your current plan does not support GitHub Pages for this repository.";
        return Err(error(422, message));
    }
    if call.state.owner_forbids_pages(repo) {
        return Err(error(422, "GitHub organization administrators disabled Pages creation."));
    }
    if fields.source.is_none() && fields.build_type != Some(BuildType::Workflow) {
        return Err(error(422, "Invalid request.\n\n\"source\" wasn't supplied."));
    }
    let fields = Fields { cname: None, https_enforced: None, ..fields };
    let site = fields.apply(repo, Site::new(&repo.git.default_branch(), "/"))?;
    call.state.repo_mut(id).site = Some(site);
    let body = shape(call, id)?;
    call.state.start_build(id);
    created(body)
}

pub fn update(call: &mut Call, id: RepoId) -> Reply {
    let repo = call.repo(id, Need::ManagePages)?;
    let old = repo.site.clone().ok_or_else(not_found)?;
    let site = call.body::<Fields>()?.apply(repo, old.clone())?;
    let file = format!("{}/CNAME", site.path).trim_start_matches('/').to_owned();
    let has_file =
        repo.git.head(&site.branch).and_then(|head| repo.git.find(head, &file)).is_some();
    call.state.repo_mut(id).site = Some(site.clone());

    // Saving a domain commits it to the source folder, so GitHub is one more writer.
    if site.cname != old.cname && !site.workflow && (site.cname.is_some() || has_file) {
        let content = site.cname.as_ref().map(String::as_bytes);
        let message = if content.is_some() { "Create CNAME" } else { "Delete CNAME" };
        call.state.commit_directly(id, &site.branch, message, &[(&file, content)]);
    } else if call.state.settings.source_change_builds {
        call.state.start_build(id);
    }
    Ok(Response::empty(204))
}

pub fn latest_build(call: &Call, id: RepoId) -> Reply {
    let repo = call.repo(id, Need::ReadPages)?;
    let site = repo.site.as_ref().ok_or_else(not_found)?;
    let build = repo.builds.last().filter(|_| !site.workflow);
    if build.is_none() && call.state.settings.no_build_is_404 {
        return Err(not_found());
    }
    let time = iso_time(build.map_or(repo.created_at, |build| build.created_at));
    ok(json!({
        "url": format!("{}/pages/builds/{}", shapes::api_url(call.state, repo), repo.builds.len()),
        "status": build.map_or("queued", |build| build.status()),
        "error": { "message": build.and_then(|build| build.error.as_ref()) },
        "pusher": shapes::account(call.state, call.state.owner(repo)),
        "commit": build.map(|build| build.commit.to_string()).unwrap_or_default(),
        "duration": 0,
        "created_at": time,
        "updated_at": time,
    }))
}

pub fn request_build(call: &mut Call, id: RepoId) -> Reply {
    let repo = call.repo(id, Need::BuildPages)?;
    repo.site.as_ref().ok_or_else(not_found)?;
    let url = format!("{}/pages/builds/latest", shapes::api_url(call.state, repo));
    call.state.start_build(id);
    created(json!({ "url": url, "status": "queued" }))
}
