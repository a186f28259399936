//! The JSON forms that several endpoints send.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::Call;
use crate::github::git::{Commit, Oid, Signature, iso_time};
use crate::github::repository::Repository;
use crate::github::settings::Role;
use crate::github::state::{Account, State};

/// Links that the specification requires and no client of ours follows.
const USER_LINKS: &str = "avatar events followers following gists organizations received_events repos starred \
     subscriptions";
const REPOSITORY_LINKS: &str = "archive assignees blobs branches collaborators comments commits compare contents \
     contributors deployments downloads events forks git_commits git_refs git_tags hooks \
     issue_comment issue_events issues keys labels languages merges milestones notifications \
     pulls releases stargazers statuses subscribers subscription tags teams trees";
const REPOSITORY_COUNTS: &str = "forks forks_count open_issues open_issues_count size stargazers_count watchers \
     watchers_count network_count subscribers_count";
const REPOSITORY_FLAGS: &str =
    "fork disabled has_issues has_projects has_wiki has_downloads has_discussions";

pub fn fill(object: &mut Value, names: &str, value: &Value) {
    for name in names.split(' ') {
        object[name] = value.clone();
    }
}

fn add_links(object: &mut Value, names: &str, base: &str) {
    for name in names.split(' ') {
        object[format!("{name}_url")] = format!("{base}/{name}").into();
    }
}

pub fn api_url(state: &State, repo: &Repository) -> String {
    format!("{}/repos/{}", state.api_url(), repo.full_name())
}

pub fn html_url(state: &State, repo: &Repository) -> String {
    format!("{}/{}", state.origin, repo.full_name())
}

pub fn account(state: &State, account: &Account) -> Value {
    let Account { id, login, .. } = account;
    let url = format!("{}/users/{login}", state.api_url());
    let mut user = json!({
        "login": login, "id": id, "node_id": format!("U_{id}"), "type": account.kind(), "url": url,
        "html_url": format!("{}/{login}", state.origin), "gravatar_id": "", "site_admin": false,
    });
    add_links(&mut user, USER_LINKS, &url);
    user
}

pub fn repository(call: &Call, repo: &Repository) -> Value {
    let state = &*call.state;
    let (url, html_url, settings) = (api_url(state, repo), html_url(state, repo), &repo.settings);
    let mut body = json!({
        "id": repo.id,
        "node_id": repo.node_id(),
        "name": repo.name,
        "full_name": repo.full_name(),
        "owner": account(state, state.owner(repo)),
        "private": settings.private,
        "visibility": if settings.private { "private" } else { "public" },
        "archived": settings.archived,
        "description": settings.description,
        "homepage": settings.homepage,
        "topics": settings.topics,
        "default_branch": repo.git.default_branch(),
        "has_pages": repo.site.is_some(),
        "url": url,
        "created_at": iso_time(repo.created_at),
    });
    fill(&mut body, "html_url svn_url", &json!(html_url));
    fill(&mut body, "clone_url git_url ssh_url", &json!(format!("{html_url}.git")));
    fill(&mut body, "pushed_at updated_at", &json!(iso_time(repo.pushed_at)));
    fill(&mut body, "language license mirror_url", &Value::Null);
    fill(&mut body, REPOSITORY_COUNTS, &json!(0));
    fill(&mut body, REPOSITORY_FLAGS, &json!(false));
    add_links(&mut body, REPOSITORY_LINKS, &url);
    if let Some(caller) = call.caller {
        // These describe the user, not the token, and are all false for an App.
        let role = (!caller.grant.app).then(|| state.role(caller, repo).unwrap_or(Role::Read));
        let has = |least| role >= Some(least);
        body["permissions"] = json!({
            "admin": has(Role::Admin), "maintain": has(Role::Maintain), "push": has(Role::Write),
            "triage": has(Role::Write), "pull": has(Role::Read),
        });
    }
    body
}

pub fn commit(state: &State, repo: &Repository, oid: Oid, commit: &Commit) -> Value {
    let (api, html) = (api_url(state, repo), html_url(state, repo));
    let person = |Signature { name, email, seconds }: &Signature| json!({ "name": name, "email": email, "date": iso_time(*seconds) });
    let link = |oid: &Oid| {
        json!({
            "sha": oid,
            "url": format!("{api}/git/commits/{oid}"),
            "html_url": format!("{html}/commit/{oid}"),
        })
    };
    let mut body = link(&oid);
    body["node_id"] = json!(format!("O_{}:{oid}", repo.id));
    body["author"] = person(&commit.author);
    body["committer"] = person(&commit.committer);
    body["message"] = json!(commit.message.trim_end());
    body["tree"] = json!({ "sha": commit.tree, "url": format!("{api}/git/trees/{}", commit.tree) });
    body["parents"] = commit.parents.iter().map(link).collect();
    body["verification"] = json!({
        "verified": false, "reason": "unsigned", "signature": null, "payload": null,
        "verified_at": null,
    });
    body
}

/// Base64 with a line break after every 60 characters.
pub fn wrapped_base64(bytes: &[u8]) -> String {
    bytes.chunks(45).map(|line| BASE64_STANDARD.encode(line) + "\n").collect()
}
