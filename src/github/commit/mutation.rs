//! A whole commit in one request: `createCommitOnBranch`.

use serde_json::json;

use super::{Commit, Head, Setback, push_base64};
use crate::github::{Api, graphql::Answer, reply};

const MUTATION: &str = "mutation($input:CreateCommitOnBranchInput!){createCommitOnBranch(input:$input){commit{oid tree{oid}}}}";

pub fn write(api: &Api, commit: &Commit, parent: &Head) -> Result<Head, Setback> {
    let doing = format!("commit to {} of {}", commit.branch, commit.repo);
    let reply = api.send_once(api.graphql(body(commit, parent)))?.success(&doing)?;
    let answer: Answer = reply.json().map_err(Setback::Uncertain)?;
    if let Some(head) = Head::of(&answer.data["createCommitOnBranch"]["commit"]) {
        return Ok(head);
    }
    // A problem below the mutation's own field arose after the commit was made.
    let Some(problem) = answer.errors.iter().find(|problem| problem.path.len() <= 1) else {
        return Err(Setback::Uncertain(reply::unexpected("no commit and no reason")));
    };
    Err(match problem.kind.as_str() {
        "STALE_DATA" => Setback::Moved,
        // A simultaneous race is reported as FORBIDDEN.
        _ if problem.message.contains(" but expected ") => Setback::Moved,
        "NOT_FOUND" => Setback::Missing(problem.refusal(&doing)),
        _ => Setback::Refused(problem.refusal(&doing)),
    })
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
