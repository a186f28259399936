//! Refs and branches.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Reply, created, error, not_found, ok, shapes};
use crate::Response;
use crate::github::access::Need;
use crate::github::git::{self, Object, Oid};
use crate::github::repository::{Repository, rule_violation};
use crate::github::settings::Protection;
use crate::github::state::RepoId;

fn shape(call: &Call, id: RepoId, name: &str, oid: Oid) -> Value {
    let api = shapes::api_url(call.state, call.state.repo(id));
    json!({
        "ref": name,
        "node_id": format!("REF_{id}:{name}"),
        "url": format!("{api}/git/{name}"),
        "object": { "type": "commit", "sha": oid, "url": format!("{api}/git/commits/{oid}") },
    })
}

pub fn branch(call: &Call, id: RepoId, name: &str) -> Reply {
    let repo = call.repo(id, Need::ReadContents)?;
    let head = repo.visible_ref(&format!("refs/heads/{name}"));
    let (oid, commit) = (head.and_then(|oid| Some((oid, repo.git.commit(oid)?))))
        .ok_or_else(|| error(404, "Branch not found"))?;
    let mut inner = shapes::commit(call.state, repo, oid, &commit);
    inner["comment_count"] = json!(0);
    let api = shapes::api_url(call.state, repo);
    let rule = repo.settings.protection.get(name);
    ok(json!({
        "name": name,
        "commit": {
            "sha": oid,
            "node_id": inner["node_id"],
            "url": format!("{api}/commits/{oid}"),
            "html_url": inner["html_url"],
            "comments_url": format!("{api}/commits/{oid}/comments"),
            "author": null,
            "committer": null,
            "parents": inner["parents"],
            "commit": inner,
        },
        "_links": {
            "self": format!("{api}/branches/{name}"),
            "html": format!("{}/tree/{name}", shapes::html_url(call.state, repo)),
        },
        "protected": rule.is_some(),
        "protection": { "enabled": rule == Some(&Protection::Classic) },
        "protection_url": format!("{api}/branches/{name}/protection"),
    }))
}

pub fn exact(call: &Call, id: RepoId, name: &str) -> Reply {
    let oid = call.git_repo(id, Need::ReadContents)?.visible_ref(name).ok_or_else(not_found)?;
    ok(shape(call, id, name, oid))
}

fn with_prefix(call: &Call, id: RepoId, prefix: &str) -> Result<Vec<Value>, Response> {
    let repo = call.git_repo(id, Need::ReadContents)?;
    let names = repo.git.refs().into_keys().filter(|name| name.starts_with(prefix));
    Ok(names.filter_map(|name| Some(shape(call, id, &name, repo.visible_ref(&name)?))).collect())
}

pub fn matching(call: &Call, id: RepoId, prefix: &str) -> Reply {
    ok(with_prefix(call, id, prefix)?.into())
}

/// The old plural endpoint, which answers with prefix matches when the ref is absent.
pub fn exact_or_matching(call: &Call, id: RepoId, name: &str) -> Reply {
    exact(call, id, name).or_else(|missing| match with_prefix(call, id, name)? {
        matches if matches.is_empty() => Err(missing),
        matches => ok(matches.into()),
    })
}

pub fn check_rules(repo: &Repository, name: &str, status: u16) -> Result<(), Response> {
    let message = match repo.broken_rule(name, false) {
        None => return Ok(()),
        Some((Protection::Classic, _)) if repo.git.read_ref(name).is_none() => {
            "Reference update failed".into()
        }
        Some((Protection::Classic, reason)) => {
            format!("Protected branch update failed for {name}.\n\n{reason}")
        }
        Some((_, reason)) => rule_violation(reason),
    };
    Err(error(status, &message))
}

fn target(repo: &Repository, sha: &str) -> Result<Oid, Response> {
    match Oid::parse(sha).and_then(|oid| Some((oid, repo.git.get(oid)?))) {
        Some((oid, Object::Commit(_))) => Ok(oid),
        Some(_) => Err(error(422, "Object is not a commit")),
        None => Err(error(422, "Object does not exist")),
    }
}

pub fn create(call: &mut Call, id: RepoId) -> Reply {
    #[derive(Deserialize)]
    struct NewRef {
        r#ref: String,
        sha: String,
    }
    let repo = call.git_repo(id, Need::WriteContents)?;
    let NewRef { r#ref: name, sha } = call.body()?;
    if !git::is_valid_ref(&name) || name.matches('/').count() < 2 {
        return Err(error(422, &format!("{name} is not a valid ref name.")));
    }
    let oid = target(repo, &sha)?;
    if repo.git.read_ref(&name).is_some() {
        return Err(error(422, "Reference already exists"));
    }
    check_rules(repo, &name, 422)?;
    let pusher = call.pusher();
    let moved = call.state.move_ref(id, &name, (None, Some(oid)), pusher);
    moved.map_err(|_| error(422, "Reference update failed"))?;
    created(shape(call, id, &name, oid))
}

fn existing(call: &Call, id: RepoId, name: &str) -> Result<Oid, Response> {
    let repo = call.repo(id, Need::WriteContents)?;
    if repo.is_empty() {
        return Err(not_found());
    }
    let oid = repo.git.read_ref(name).ok_or_else(|| error(422, "Reference does not exist"))?;
    check_rules(repo, name, 422).map(|()| oid)
}

pub fn update(call: &mut Call, id: RepoId, name: &str) -> Reply {
    #[derive(Deserialize)]
    struct Update {
        sha: String,
        #[serde(default)]
        force: bool,
    }
    let old = existing(call, id, name)?;
    let Update { sha, force } = call.body()?;
    let repo = call.state.repo(id);
    let new = target(repo, &sha)?;
    let contended = || error(422, "Reference cannot be updated");
    if !force && !repo.git.history(new, None).contains(&old) {
        return Err(match call.state.race_was_simultaneous() {
            true => contended(),
            false => error(422, "Update is not a fast forward"),
        });
    }
    if new != old {
        let pusher = call.pusher();
        call.state.move_ref(id, name, (Some(old), Some(new)), pusher).map_err(|_| contended())?;
    }
    ok(shape(call, id, name, new))
}

pub fn delete(call: &mut Call, id: RepoId, name: &str) -> Reply {
    let old = existing(call, id, name)?;
    if name == format!("refs/heads/{}", call.state.repo(id).git.default_branch()) {
        return Err(error(422, "Cannot delete the default branch"));
    }
    let pusher = call.pusher();
    let moved = call.state.move_ref(id, name, (Some(old), None), pusher);
    moved.map(|()| Response::empty(204)).map_err(|_| error(422, "Reference update failed"))
}
