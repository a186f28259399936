//! Git Data: blobs, trees and commits.

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::body::Bytes;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::{Call, Reply, created, error, not_found, ok, shapes};
use crate::Response;
use crate::github::access::Need;
use crate::github::git::{self, Commit, Edit, Entry, Oid, Signature};
use crate::github::repository::Repository;
use crate::github::state::RepoId;

const LARGEST_READ: usize = 100 * 1024 * 1024;

fn unprocessable(message: &str) -> Response {
    error(422, message)
}

pub fn decode_base64(text: &str) -> Result<Vec<u8>, Response> {
    let decoded = BASE64_STANDARD.decode(text.replace("\n", ""));
    decoded.map_err(|_| unprocessable("content is not valid Base64"))
}

/// Stores content, or refuses it: with `secret_status` if push protection does.
pub fn store(
    call: &Call,
    repo: &Repository,
    content: Vec<u8>,
    secret_status: u16,
) -> Result<Oid, Response> {
    if content.len() > call.state.settings.max_blob_bytes {
        return Err(unprocessable("Sorry, your input was too large to process."));
    }
    match repo.secret_violation(&content) {
        Some(message) => Err(error(secret_status, &message)),
        None => Ok(repo.git.put_blob(content)),
    }
}

pub fn readable(repo: &Repository, oid: Oid) -> Result<Bytes, Response> {
    let bytes = repo.git.blob(oid).ok_or_else(not_found)?;
    if bytes.len() > LARGEST_READ {
        return Err(error(403, "This API returns blobs up to 100 MB in size."));
    }
    Ok(bytes)
}

pub fn raw(bytes: Bytes) -> Reply {
    Ok(Response::bytes(200, "application/vnd.github.raw", bytes))
}

pub fn create_blob(call: &Call, id: RepoId) -> Reply {
    #[derive(Deserialize)]
    struct Blob {
        content: String,
        encoding: Option<String>,
    }
    let repo = call.git_repo(id, Need::WriteContents)?;
    let Blob { content, encoding } = call.body()?;
    let content = match encoding.as_deref() {
        Some("base64") => decode_base64(&content)?,
        Some("utf-8") | None => content.into_bytes(),
        Some(_) => return Err(unprocessable("encoding must be 'utf-8' or 'base64'")),
    };
    let oid = store(call, repo, content, 422)?;
    let url = format!("{}/git/blobs/{oid}", shapes::api_url(call.state, repo));
    created(json!({ "sha": oid, "url": url }))
}

pub fn blob(call: &Call, id: RepoId, sha: &str) -> Reply {
    let repo = call.git_repo(id, Need::ReadContents)?;
    let malformed = "The sha parameter must be exactly 40 characters and contain only [0-9a-f].";
    let oid = Oid::parse(sha).ok_or_else(|| unprocessable(malformed))?;
    let bytes = readable(repo, oid)?;
    if call.wants_raw() {
        return raw(bytes);
    }
    ok(json!({
        "sha": oid,
        "node_id": format!("O_{id}:{oid}"),
        "size": bytes.len(),
        "url": format!("{}/git/blobs/{oid}", shapes::api_url(call.state, repo)),
        "content": shapes::wrapped_base64(&bytes),
        "encoding": "base64",
    }))
}

#[derive(Deserialize)]
struct NewEntry {
    path: String,
    mode: String,
    /// Null deletes, which is not the same as leaving it out.
    #[serde(default, deserialize_with = "present")]
    sha: Option<Option<String>>,
    content: Option<String>,
}

pub fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(from).map(Some)
}

impl NewEntry {
    fn edit(&self, call: &Call, repo: &Repository) -> Result<Edit<'_>, Response> {
        if self.path.starts_with('/') {
            return Err(unprocessable("tree.path cannot start with a slash"));
        }
        if !git::is_valid_path(&self.path) {
            return Err(unprocessable("tree.path contains a malformed path component"));
        }
        let (mode, kind) = match self.mode.as_str() {
            "100644" => (git::FILE, "blob"),
            "100755" => (git::FILE | 0o111, "blob"),
            "120000" => (git::SYMLINK, "blob"),
            "040000" => (git::FOLDER, "tree"),
            "160000" => (git::SUBMODULE, "commit"),
            _ => return Err(unprocessable("Must supply a valid tree.mode")),
        };
        let fits =
            |&oid: &Oid| kind == "commit" || repo.git.get(oid).is_some_and(|o| o.kind() == kind);
        let oid = match (&self.sha, &self.content) {
            (Some(None), None) => return Ok((&self.path, None)),
            (Some(Some(sha)), None) => Oid::parse(sha)
                .filter(fits)
                .ok_or_else(|| unprocessable(&format!("tree.sha {sha} is not a valid {kind}")))?,
            (None, Some(content)) if kind == "blob" => {
                store(call, repo, content.clone().into(), 422)?
            }
            _ => {
                return Err(unprocessable(
                    "Must supply either tree.sha or tree.content. \
                     Request will be rejected if both are present.",
                ));
            }
        };
        Ok((&self.path, Some((mode, oid))))
    }
}

pub fn create_tree(call: &Call, id: RepoId) -> Reply {
    #[derive(Deserialize)]
    struct Tree {
        tree: Vec<NewEntry>,
        base_tree: Option<String>,
    }
    let repo = call.git_repo(id, Need::WriteContents)?;
    let Tree { tree, base_tree } = call.body()?;
    if tree.is_empty() {
        return Err(unprocessable("Invalid tree info"));
    }
    let inline: usize = tree.iter().flat_map(|entry| &entry.content).map(String::len).sum();
    if inline > call.state.settings.max_inline_tree_bytes {
        let message = "Sorry, your request timed out. \
            It's likely that your input was too large to process.";
        return Err(error(call.state.settings.inline_tree_status, message));
    }
    let base = base_tree.map(|sha| {
        let tree = Oid::parse(&sha).and_then(|oid| repo.git.peel_to_tree(oid));
        tree.ok_or_else(|| unprocessable("base_tree is not a valid tree oid"))
    });
    let edits = tree.iter().map(|entry| entry.edit(call, repo)).collect::<Result<Vec<_>, _>>()?;
    let oid = repo.git.edit(base.transpose()?, &edits);
    created(listing(call, repo, oid.map_err(|_| unprocessable("GitRPC::BadObjectState"))?, false))
}

pub fn tree(call: &Call, id: RepoId, name: &str) -> Reply {
    let repo = call.git_repo(id, Need::ReadContents)?;
    let oid =
        repo.resolve(name).and_then(|oid| repo.git.peel_to_tree(oid)).ok_or_else(not_found)?;
    // Any value turns it on, even `false`.
    ok(listing(call, repo, oid, call.request.parameter("recursive").is_some()))
}

fn listing(call: &Call, repo: &Repository, oid: Oid, recursive: bool) -> Value {
    let api = shapes::api_url(call.state, repo);
    let entries = if recursive {
        repo.git.walk(oid)
    } else {
        let entries = repo.git.tree(oid).unwrap_or_default();
        entries.iter().map(|entry| (entry.name.to_string(), entry.clone())).collect()
    };
    let shape = |(path, entry): &(String, Entry)| {
        let (kind, sha) = (entry.kind(), entry.oid.to_string());
        let mut item = json!({
            "path": path, "mode": format!("{:06o}", entry.mode), "type": kind, "sha": sha,
            "url": format!("{api}/git/{kind}s/{sha}"),
        });
        if let Some(bytes) = repo.git.blob(entry.oid) {
            item["size"] = bytes.len().into();
        }
        item
    };
    let most = call.state.settings.max_tree_entries;
    let url = format!("{api}/git/trees/{oid}");
    let mut body = json!({ "sha": oid, "url": url, "truncated": entries.len() > most });
    body["tree"] = entries.iter().take(most).map(shape).collect();
    body
}

#[derive(Deserialize)]
pub struct Person {
    name: String,
    email: String,
    date: Option<String>,
}

impl Person {
    pub fn signature(self) -> Result<Signature, Response> {
        let mut signature = Signature::now(&self.name, &self.email);
        if signature.name.is_empty() || signature.email.is_empty() {
            return Err(unprocessable("Invalid request.\n\nname and email must not be blank."));
        }
        if let Some(date) = self.date {
            let time = date.parse::<jiff::Timestamp>();
            signature.seconds = time.map_err(|_| unprocessable("date is not valid"))?.as_second();
        }
        Ok(signature)
    }
}

pub fn create_commit(call: &Call, id: RepoId) -> Reply {
    #[derive(Deserialize)]
    struct NewCommit {
        message: String,
        tree: String,
        #[serde(default)]
        parents: Vec<String>,
        author: Option<Person>,
        committer: Option<Person>,
    }
    let repo = call.git_repo(id, Need::WriteContents)?;
    let new: NewCommit = call.body()?;
    let tree = Oid::parse(&new.tree).filter(|&oid| repo.git.tree(oid).is_some());
    let tree = tree.ok_or_else(|| unprocessable("Tree SHA does not exist"))?;
    let parent = |sha: &String| Oid::parse(sha).filter(|&oid| repo.git.commit(oid).is_some());
    let parents = (new.parents.iter().map(parent).collect::<Option<_>>())
        .ok_or_else(|| unprocessable("Parent SHA does not exist or is not a commit object"))?;
    let author = new.author.map_or(Ok(call.caller()?.signature()), Person::signature)?;
    let committer = new.committer.map_or(Ok(author.clone()), Person::signature)?;
    let commit = Commit { tree, parents, author, committer, message: new.message };
    let oid = repo.git.put_commit(commit.clone());
    created(shapes::commit(call.state, repo, oid, &commit))
}

pub fn commit(call: &Call, id: RepoId, sha: &str) -> Reply {
    let repo = call.git_repo(id, Need::ReadContents)?;
    let oid = Oid::parse(sha).ok_or_else(not_found)?;
    let commit = repo.git.commit(oid).ok_or_else(not_found)?;
    ok(shapes::commit(call.state, repo, oid, &commit))
}
