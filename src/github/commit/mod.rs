//! One attempt at one atomic, never forced commit, by whichever API can make it.

mod git_data;
mod mutation;
mod upload;

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Api, Blob, BlobId, Blobs, Branch, Repo, Unanswered};
use crate::error::Error;

/// Well under the mutation's ceiling, which is reported to be near 40 MB.
const MAX_MUTATION_BYTES: u64 = 24 << 20;
/// Above these the mutation usually works, but has been reported to time out or be refused.
const SURE_MUTATION_BYTES: u64 = 2 << 20;
const SURE_MUTATION_FILES: usize = 100;

#[derive(Clone, Serialize)]
pub struct Author {
    name: String,
    email: String,
}

impl Author {
    pub fn new(name: &str, email: &str) -> Option<Self> {
        let (name, email) = (name.trim(), email.trim());
        let fits = |field: &str| !field.is_empty() && !field.contains(['<', '>', '\r', '\n']);
        (fits(name) && fits(email) && email.contains('@'))
            .then(|| Self { name: name.to_owned(), email: email.to_owned() })
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Head {
    pub commit: String,
    pub tree: String,
}

impl Head {
    /// From GraphQL's `oid tree{oid}`.
    pub fn of(commit: &serde_json::Value) -> Option<Self> {
        let id = |object: &serde_json::Value| object["oid"].as_str().map(str::to_owned);
        Some(Self { commit: id(commit)?, tree: id(&commit["tree"])? })
    }
}

pub struct Commit<'a> {
    pub repo: &'a Repo,
    pub branch: &'a Branch,
    /// With none, the commit starts the branch.
    pub parent: Option<&'a Head>,
    pub subject: &'a str,
    pub body: &'a str,
    pub writes: Vec<Write<'a>>,
    pub removals: Vec<String>,
}

impl Commit<'_> {
    fn bytes(&self) -> u64 {
        self.writes.iter().map(|write| write.bytes.len() as u64).sum()
    }
}

pub struct Write<'a> {
    path: String,
    id: &'a BlobId,
    bytes: &'a [u8],
}

impl<'a> Write<'a> {
    pub fn new(path: String, blob: &'a Blob, blobs: &'a Blobs) -> Self {
        Self { path, id: &blob.id, bytes: blobs.bytes(blob) }
    }
}

pub enum Setback {
    /// The branch was not where the commit expected it. Read it again and rebuild.
    Moved,
    /// GitHub did not find the branch or a path. That is a race or a lag only if it soon passes.
    Missing(Error),
    /// The commit may have landed.
    Uncertain(Error),
    Refused(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<Unanswered> for Setback {
    fn from(unanswered: Unanswered) -> Self {
        match unanswered {
            Unanswered::NotApplied(error) => Self::Refused(error),
            Unanswered::MaybeApplied(error) => Self::Uncertain(error),
        }
    }
}

/// Remembers, between attempts, what has been uploaded and what has not worked.
pub struct Writer<'a> {
    api: &'a Api,
    author: Option<&'a Author>,
    mutation_failed: bool,
    uploaded: BTreeSet<BlobId>,
}

impl<'a> Writer<'a> {
    pub fn new(api: &'a Api, author: Option<&'a Author>) -> Self {
        Self { api, author, mutation_failed: false, uploaded: BTreeSet::new() }
    }

    /// The mutation needs a branch. Whether to give it one first, and so spare uploading each file.
    pub fn wants_branch_first(&self, commit: &Commit) -> bool {
        commit.parent.is_none() && self.suits_mutation(commit) && !self.uploads(commit).is_empty()
    }

    fn suits_mutation(&self, commit: &Commit) -> bool {
        self.author.is_none() && !self.mutation_failed && commit.bytes() <= MAX_MUTATION_BYTES
    }

    pub fn write(&mut self, commit: &Commit) -> Result<Head, Setback> {
        let Some(parent) = commit.parent.filter(|_| self.suits_mutation(commit)) else {
            return self.write_git_data(commit);
        };
        let large = commit.bytes() > SURE_MUTATION_BYTES
            || commit.writes.len() + commit.removals.len() > SURE_MUTATION_FILES;
        match mutation::write(self.api, commit, parent) {
            Err(Setback::Refused(error)) if large && error.code == "github-refused" => {
                self.mutation_failed = true;
                self.write_git_data(commit)
            }
            Err(Setback::Uncertain(error)) if large => {
                self.mutation_failed = true;
                Err(Setback::Uncertain(error))
            }
            outcome => outcome,
        }
    }
}

/// Appends a JSON string. Base64 needs no escaping, which spares large files a second pass.
fn push_base64(json: &mut String, bytes: &[u8]) {
    // With room for what closes the request, which would otherwise copy it.
    json.reserve(base64_simd::STANDARD.encoded_length(bytes.len()) + 16);
    json.push('"');
    base64_simd::STANDARD.encode_append(bytes, json);
    json.push('"');
}
