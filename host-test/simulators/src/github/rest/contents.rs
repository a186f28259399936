//! The contents API.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::objects::{self, Person};
use super::{Call, Reply, error, not_found, ok, refs, shapes};
use crate::Response;
use crate::github::access::Need;
use crate::github::git::{self, Entry};
use crate::github::repository::Repository;
use crate::github::state::RepoId;

const LARGEST_INLINE: usize = 1024 * 1024;
const LONGEST_LISTING: usize = 1000;
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn describe(call: &Call, repo: &Repository, path: &str, entry: &Entry) -> Value {
    let api = shapes::api_url(call.state, repo);
    let encoded = utf8_percent_encode(path, IN_PATH);
    let url = format!("{api}/contents/{encoded}");
    let git_url = format!("{api}/git/{}s/{}", entry.kind(), entry.oid);
    let html_url = format!("{}/blob/HEAD/{encoded}", shapes::html_url(call.state, repo));
    json!({
        "type": if entry.is_folder() { "dir" } else { "file" },
        "name": &*entry.name,
        "path": path,
        "sha": entry.oid,
        "size": repo.git.blob(entry.oid).map_or(0, |bytes| bytes.len()),
        "url": url,
        "git_url": git_url,
        "html_url": html_url,
        "download_url": (!entry.is_folder()).then(|| html_url.replacen("/blob/", "/raw/", 1)),
        "_links": { "self": url, "git": git_url, "html": html_url },
    })
}

pub fn get(call: &Call, id: RepoId, path: &str) -> Reply {
    let repo = call.repo(id, Need::ReadContents)?;
    if repo.is_empty() {
        return Err(error(404, "This repository is empty."));
    }
    let revision = call.request.parameter("ref").unwrap_or("HEAD".into());
    let commit = (repo.resolve(&revision))
        .ok_or_else(|| error(404, &format!("No commit found for the ref {revision}")))?;
    let entry = repo.git.find(commit, path).ok_or_else(not_found)?;
    let mut body = describe(call, repo, path, &entry);

    if let Some(entries) = repo.git.tree(entry.oid) {
        let child = |entry: &Entry| {
            describe(call, repo, format!("{path}/{}", entry.name).trim_start_matches('/'), entry)
        };
        let listing = entries.iter().take(LONGEST_LISTING).map(child).collect();
        if call.request.header("accept").is_some_and(|accept| accept.contains(".object")) {
            body["entries"] = listing;
            return ok(body);
        }
        return ok(listing);
    }
    let bytes = objects::readable(repo, entry.oid)?;
    if call.wants_raw() {
        return objects::raw(bytes);
    }
    let inline = bytes.len() <= LARGEST_INLINE;
    body["encoding"] = json!(if inline { "base64" } else { "none" });
    body["content"] = if inline { shapes::wrapped_base64(&bytes).into() } else { json!("") };
    ok(body)
}

#[derive(Deserialize)]
struct Put {
    message: String,
    content: String,
    sha: Option<String>,
    branch: Option<String>,
    author: Option<Person>,
    committer: Option<Person>,
}

pub fn put(call: &mut Call, id: RepoId, path: &str) -> Reply {
    let repo = call.repo(id, Need::WriteContents)?;
    let put: Put = call.body()?;
    if !git::is_valid_path(path) {
        return Err(error(422, "path contains a malformed path component"));
    }
    let branch = put.branch.unwrap_or_else(|| repo.git.default_branch());
    let head = repo.git.head(&branch);
    if head.is_none() && !repo.is_empty() {
        return Err(error(404, &format!("Branch {branch} not found")));
    }
    let old = head.and_then(|head| repo.git.find(head, path));
    match (&old, put.sha) {
        (Some(_), None) => return Err(error(422, "Invalid request.\n\n\"sha\" wasn't supplied.")),
        (Some(old), Some(sha)) if old.oid.to_string() != sha => {
            return Err(error(409, &format!("{path} does not match {sha}")));
        }
        _ => {}
    }
    let name = format!("refs/heads/{branch}");
    refs::check_rules(repo, &name, 409)?;

    let blob = objects::store(call, repo, objects::decode_base64(&put.content)?, 409)?;
    let committer = put.committer.map_or(Ok(call.caller()?.signature()), Person::signature)?;
    let author = put.author.map_or(Ok(committer.clone()), Person::signature)?;
    let edits = [(path, Some((git::FILE, blob)))];
    let oid =
        (repo.write_commit(head, &edits, &put.message, (author, committer))).map_err(|_| {
            error(422, "Sorry, a file exists where you're trying to create a subdirectory.")
        })?;
    let entry = repo.git.find(oid, path).expect("it was just written");
    let commit = repo.git.commit(oid).expect("it was just written");
    let body = json!({
        "content": describe(call, repo, path, &entry),
        "commit": shapes::commit(call.state, repo, oid, &commit),
    });
    let pusher = call.pusher();
    let moved = call.state.move_ref(id, &name, (head, Some(oid)), pusher);
    moved.map_err(|_| error(409, "Reference update failed"))?;
    Ok(Response::json(if old.is_some() { 200 } else { 201 }, &body))
}
