//! A commit from blobs, trees and a ref, for what the mutation cannot do. Everything before the
//! ref is addressed by content, so repeating it is harmless.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Commit, Head, Setback, Write, Writer};
use crate::{
    error::Result,
    github::{Reply, Repo},
};

/// Trees with inline content are reported to fail near 2.5 MB or 200 files.
const MAX_TREE_BYTES: usize = 1 << 20;
const MAX_TREE_ENTRIES: usize = 150;
const MAX_INLINE_BYTES: usize = 256 << 10;

#[derive(Deserialize)]
struct Created {
    sha: String,
}

impl Writer<'_> {
    /// Gives an empty repository a first commit on its default branch, which no other API can.
    pub fn initialise(&self, repo: &Repo, path: &str, content: &str) -> Result<()> {
        let content = base64_simd::STANDARD.encode_to_string(content);
        let body = self.signed(json!({ "message": format!("Add {path}"), "content": content }));
        let request = self.api.json("PUT", &format!("/repos/{repo}/contents/{path}"), &body);
        let reply = self.api.send(request)?;
        // The file is there already, from a lost attempt or another writer.
        let exists = reply.status() == 422 && reply.message().contains("sha");
        if !exists && !is_not_ready(&reply) {
            reply.success(&format!("make the first commit of {repo}"))?;
        }
        Ok(())
    }

    pub(super) fn write_git_data(&mut self, commit: &Commit) -> Result<Head, Setback> {
        self.upload_blobs(commit)?;
        let tree = self.build_tree(commit)?;
        let parents: Vec<_> = commit.parent.iter().map(|head| &head.commit).collect();
        let message = format!("{}\n\n{}", commit.subject, commit.body);
        let body = json!({ "message": message.trim_end(), "tree": tree, "parents": parents });
        let id = self.create(commit.repo, "commits", &self.signed(body))?;
        self.move_branch(commit, &id)?;
        Ok(Head { commit: id, tree })
    }

    /// A large change takes several trees, each built on the one before.
    fn build_tree(&self, commit: &Commit) -> Result<String, Setback> {
        let entry = |path: &str, key: &str, value: Value| json!({ "path": path, "mode": "100644", "type": "blob", key: value });
        let writes = commit.writes.iter().map(|write| match inline_text(write) {
            Some(text) => (entry(&write.path, "content", text.into()), text.len()),
            None => (entry(&write.path, "sha", write.id.as_str().into()), 0),
        });
        let removals = commit.removals.iter().map(|path| (entry(path, "sha", Value::Null), 0));
        let mut entries = removals.chain(writes).peekable();
        let mut tree = commit.parent.map(|head| head.tree.clone());
        loop {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some((entry, size)) = entries.next_if(|(_, size)| {
                batch.len() < MAX_TREE_ENTRIES && bytes + size <= MAX_TREE_BYTES
            }) {
                batch.push(entry);
                bytes += size;
            }
            let mut body = json!({ "tree": batch });
            if let Some(base) = tree {
                body["base_tree"] = base.into();
            }
            let built = self.create(commit.repo, "trees", &body)?;
            if entries.peek().is_none() {
                return Ok(built);
            }
            tree = Some(built);
        }
    }

    fn move_branch(&self, commit: &Commit, id: &str) -> Result<(), Setback> {
        const RACES: [&str; 4] = [
            "not a fast forward",
            "Reference cannot be updated",
            "Reference already exists",
            "Reference does not exist",
        ];
        let (api, Commit { repo, branch, .. }) = (self.api, commit);
        let refs = format!("/repos/{repo}/git/refs");
        let reply = api.send_once(match commit.parent {
            Some(_) => api.json(
                "PATCH",
                &format!("{refs}/heads/{branch}"),
                &json!({ "sha": id, "force": false }),
            ),
            None => api.json("POST", &refs, &json!({ "ref": branch.qualified(), "sha": id })),
        })?;
        let message = reply.message();
        if reply.status() == 422 && RACES.iter().any(|race| message.contains(race)) {
            return Err(Setback::Moved);
        }
        reply.success(&format!("commit to {branch} of {repo}"))?;
        Ok(())
    }

    fn create(&self, repo: &Repo, kind: &str, body: &Value) -> Result<String, Setback> {
        created(
            self.api.send(self.api.json("POST", &format!("/repos/{repo}/git/{kind}"), body))?,
            repo,
        )
    }

    fn signed(&self, mut body: Value) -> Value {
        if let Some(author) = self.author {
            body["author"] = json!(author);
            body["committer"] = json!(author);
        }
        body
    }
}

pub(super) fn inline_text<'a>(write: &Write<'a>) -> Option<&'a str> {
    let small = (1..=MAX_INLINE_BYTES).contains(&write.bytes.len());
    small.then(|| str::from_utf8(write.bytes).ok()).flatten().filter(|text| !text.contains('\0'))
}

/// A repository that has just been made answers so for a moment.
fn is_not_ready(reply: &Reply) -> bool {
    reply.status() == 409 && !reply.message().contains("violations")
}

pub(super) fn created(reply: Reply, repo: &Repo) -> Result<String, Setback> {
    if is_not_ready(&reply) {
        return Err(Setback::Moved);
    }
    Ok(reply.success(&format!("write to {repo}"))?.json::<Created>()?.sha)
}
