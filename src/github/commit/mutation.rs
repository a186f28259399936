//! A whole commit in one request: `createCommitOnBranch`.

use serde_json::json;

use super::{Commit, Head, Setback, push_base64};
use crate::github::{Api, graphql::Answer, reply};

const MUTATION: &str =
    "mutation($input:CreateCommitOnBranchInput!){createCommitOnBranch(input:$input){commit{oid}}}";

pub fn write(api: &Api, commit: &Commit, parent: &Head) -> Result<String, Setback> {
    let doing = format!("commit to {} of {}", commit.branch, commit.repo);
    let reply = api.send_once(api.graphql(body(commit, parent)))?.success(&doing)?;
    let answer: Answer = reply.json().map_err(Setback::Uncertain)?;
    if let Some(id) = answer.data["createCommitOnBranch"]["commit"]["oid"].as_str() {
        return Ok(id.to_owned());
    }
    // A problem below the mutation's own field arose after the commit was made.
    let Some(problem) = answer.errors.iter().find(|problem| problem.path.len() <= 1) else {
        return Err(Setback::Uncertain(reply::unexpected("no commit and no reason")));
    };
    // A simultaneous race is reported as FORBIDDEN, and a branch that has gone as NOT_FOUND.
    let moved = matches!(problem.kind.as_str(), "STALE_DATA" | "NOT_FOUND")
        || problem.message.contains(" but expected ");
    Err(if moved { Setback::Moved } else { Setback::Refused(problem.refusal(&doing)) })
}

fn body(commit: &Commit, parent: &Head) -> Vec<u8> {
    let branch = json!({
        "repositoryNameWithOwner": commit.repo.to_string(),
        "branchName": commit.branch.as_str(),
    });
    let message = json!({ "headline": commit.subject, "body": commit.body });
    let deletions: Vec<_> = commit.removals.iter().map(|path| json!({ "path": path })).collect();
    let mut json = format!(
        r#"{{"query":"{MUTATION}","variables":{{"input":{{"branch":{branch},"message":{message},"expectedHeadOid":{},"fileChanges":{{"deletions":{},"additions":["#,
        json!(parent.commit),
        json!(deletions),
    );
    json.reserve(
        commit.writes.iter().map(|write| write.bytes.len() / 3 * 4 + write.path.len() + 64).sum(),
    );
    for (index, write) in commit.writes.iter().enumerate() {
        let comma = if index == 0 { "" } else { "," };
        json += &format!(r#"{comma}{{"path":{},"contents":"#, json!(write.path));
        push_base64(&mut json, write.bytes);
        json.push('}');
    }
    (json + "]}}}}").into_bytes()
}
