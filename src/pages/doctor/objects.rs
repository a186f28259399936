//! Trials with git objects that no commit refers to, which change no branch.

use serde_json::{Value, json};

use super::Finding;
use crate::{
    error::Result,
    github::{
        Api, BlobId, Repo, Retry,
        graphql::{Answer, Query},
        stored_blobs,
    },
    host,
    pages::snapshot,
};

/// Together, as many files as an artifact may have.
const FOLDERS: usize = 50;
const FILES_PER_FOLDER: usize = 100;

pub fn findings(api: &Api, repo: &Repo) -> Vec<Finding> {
    let content = u128::from_le_bytes(host::random()).to_string();
    let blob = BlobId::of(content.as_bytes());
    let untried = |name, what: &str, fault: crate::error::Error| {
        Finding::open(name, format!("It is not known whether {what}. {}", fault.message))
    };
    vec![
        try_loose_blob(api, repo, &content, &blob)
            .unwrap_or_else(|fault| untried("uploads", "an upload can be resumed", fault)),
        try_large_listing(api, repo, &blob)
            .unwrap_or_else(|fault| untried("listing", "one query lists a large folder", fault)),
    ]
}

fn try_loose_blob(api: &Api, repo: &Repo, content: &str, blob: &BlobId) -> Result<Finding> {
    create(api, repo, "blobs", &json!({ "content": content }))?;
    Ok(Finding::settled(
        "uploads",
        !stored_blobs(api, repo, &[blob])?.is_empty(),
        "GitHub shows an uploaded file before its commit, so a large upload can be resumed.",
        "GitHub does not show an uploaded file before its commit, so a large upload that stops starts over.",
    ))
}

fn try_large_listing(api: &Api, repo: &Repo, blob: &BlobId) -> Result<Finding> {
    let tree_of = |count, mode, kind, id: &str| {
        let entry = |name: usize| json!({ "path": name.to_string(), "mode": mode, "type": kind, "sha": id });
        create(api, repo, "trees", &json!({ "tree": (0..count).map(entry).collect::<Value>() }))
    };
    let folder = tree_of(FILES_PER_FOLDER, "100644", "blob", blob.as_str())?;
    let root = tree_of(FOLDERS, "040000", "tree", &folder)?;
    let mut query = Query::default();
    let selection = format!(
        "repository(owner:{},name:{}){{object(oid:{}){{...on Tree{{{}}}}}}}",
        query.string(&repo.owner),
        query.string(&repo.name),
        query.variable("GitObjectID!", root),
        snapshot::entries()
    );
    let request = (query.request(api, &selection), Retry::UnlessGitHubFails);
    let answer =
        Answer::read_unless_too_large(api.send_each(vec![request]).remove(0), "list a folder")?;
    if answer.as_ref().is_some_and(|answer| answer.data["repository"]["object"].is_null()) {
        return Ok(Finding::open(
            "listing",
            "GitHub does not show the large test folder, so it was not listed.",
        ));
    }
    let files = FOLDERS * FILES_PER_FOLDER;
    Ok(Finding::settled(
        "listing",
        answer.is_some(),
        format!("One query listed a folder of {files} files."),
        format!(
            "One query could not list a folder of {files} files. dsh-pages lists such a folder in two more round trips."
        ),
    ))
}

fn create(api: &Api, repo: &Repo, kind: &str, body: &Value) -> Result<String> {
    let reply = api.send(api.json("POST", &format!("/repos/{repo}/git/{kind}"), body))?;
    crate::github::graphql::take(&mut reply.success(&format!("write to {repo}"))?.json()?, "/sha")
}
