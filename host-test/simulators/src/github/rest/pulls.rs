//! Opening, editing, merging and commenting on pull requests.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Reply, created, error, not_found, ok, shapes, validation_failed};
use crate::Response;
use crate::github::access::Need;
use crate::github::git::{self, Oid, iso_time};
use crate::github::merging::MergeMethod;
use crate::github::pulls::{Comment, Pull};
use crate::github::settings::Role;
use crate::github::state::RepoId;

const MAX_BODY: usize = 65_536;
const LINKS: &str = "self html issue comments review_comments review_comment commits statuses";

fn refused(message: &str) -> Response {
    validation_failed(
        "Validation Failed",
        json!({ "resource": "PullRequest", "code": "custom", "message": message }),
    )
}

fn invalid(field: &str) -> Response {
    validation_failed(
        "Validation Failed",
        json!({ "resource": "PullRequest", "code": "invalid", "field": field }),
    )
}

fn find(call: &Call, id: RepoId, number: &str, need: Need) -> Result<Pull, Response> {
    let repo = call.repo(id, need)?;
    number.parse().ok().and_then(|number| repo.pull(number)).cloned().ok_or_else(not_found)
}

fn save(call: &mut Call, id: RepoId, pull: &Pull) {
    call.state.repo_mut(id).pulls[pull.number - 1] = pull.clone();
}

pub fn create(call: &mut Call, id: RepoId) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        title: String,
        head: String,
        base: String,
        head_repo: Option<String>,
        body: Option<String>,
        #[serde(default)]
        draft: bool,
    }
    let repo = call.repo(id, Need::WritePulls)?;
    let Body { title, head, base, head_repo, body, draft } = call.body()?;
    if call.repo(id, Need::ReadContents).is_err() {
        return Err(refused("not all refs are readable"));
    }
    let (owner, branch) = head.split_once(':').unwrap_or((&repo.owner, &head));
    let name = head_repo.as_deref().and_then(|name| name.rsplit('/').next()).unwrap_or(&repo.name);
    let source = call.state.find(owner, name).ok_or_else(|| invalid("head"))?;
    let tip = source.git.head(branch).ok_or_else(|| invalid("head"))?;
    let base_tip = repo.git.head(&base).ok_or_else(|| invalid("base"))?;
    let same = |pull: &Pull| {
        (pull.head_repo, &*pull.head_branch, &pull.base) == (source.id, branch, &base)
    };
    if repo.pulls.iter().any(|pull| !pull.closed && same(pull)) {
        return Err(refused(&format!("A pull request already exists for {owner}:{branch}.")));
    }
    call.state.share_objects(source.id, id, tip);
    if repo.commits_between(base_tip, tip).is_empty() {
        return Err(refused(&format!("No commits between {base} and {branch}")));
    }
    let pull = Pull {
        number: repo.pulls.len() + 1,
        title,
        body: body.unwrap_or_default(),
        author: call.caller()?.login().into(),
        draft,
        closed: false,
        base,
        head_branch: branch.into(),
        comments: Vec::new(),
        reviews: Vec::new(),
        checks: Vec::new(),
        stack: None,
        computing: false,
        head_repo: source.id,
        head: tip,
        base_tip,
        merge: None,
        created_at: git::now(),
    };
    call.state.repo_mut(id).pulls.push(pull.clone());
    call.state.follow_branches();
    created(shape(call, id, &pull))
}

pub fn update(call: &mut Call, id: RepoId, number: &str) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        title: Option<String>,
        body: Option<String>,
        base: Option<String>,
        state: Option<String>,
    }
    let mut pull = find(call, id, number, Need::WritePulls)?;
    let (caller, repo) = (call.caller()?, call.state.repo(id));
    if caller.login() != pull.author && call.state.role(caller, repo) < Some(Role::Write) {
        return Err(not_found());
    }
    let Body { title, body, base, state } = call.body()?;
    if let Some(base) = base {
        pull.base_tip =
            repo.git.head(&base).filter(|_| !pull.closed).ok_or_else(|| invalid("base"))?;
        pull.base = base;
    }
    match state.as_deref() {
        None => {}
        Some("closed") => pull.closed = true,
        Some("open") if !pull.is_merged() => pull.closed = false,
        Some(_) => return Err(invalid("state")),
    }
    pull.title = title.unwrap_or(pull.title);
    pull.body = body.unwrap_or(pull.body);
    save(call, id, &pull);
    call.state.follow_branches();
    ok(shape(call, id, &pull))
}

pub fn merge(call: &mut Call, id: RepoId, number: &str) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        sha: Option<String>,
        merge_method: Option<MergeMethod>,
    }
    let mut pull = find(call, id, number, Need::WriteContents)?;
    let Body { sha, merge_method } = call.body()?;
    if sha.is_some_and(|sha| Oid::parse(&sha) != Some(pull.head)) {
        return Err(error(409, "Head branch was modified. Review and try the merge again."));
    }
    let method = merge_method.unwrap_or_default();
    permit_merge(call, id, &pull, method)?;
    let commit = call.state.repo(id).write_merge(&pull, method, &call.caller()?.signature());
    let commit = commit
        .filter(|_| !pull.closed)
        .ok_or_else(|| error(405, "Pull Request is not mergeable"))?;
    (pull.closed, pull.merge) = (true, Some(commit));
    save(call, id, &pull);
    let (base, pusher) = (format!("refs/heads/{}", pull.base), call.pusher());
    call.state
        .move_ref(id, &base, (Some(pull.base_tip), Some(commit)), pusher)
        .expect("the base has not moved");
    ok(json!({ "sha": commit, "merged": true, "message": "Pull Request successfully merged" }))
}

/// No request asks for a bypass: whoever may have one gets it.
fn permit_merge(call: &Call, id: RepoId, pull: &Pull, method: MergeMethod) -> Result<(), Response> {
    let repo = call.state.repo(id);
    if pull.stack.is_some() {
        let message = "Merging stacked PRs via this endpoint is not supported. \
                       Use the asynchronous merge endpoint instead.";
        return Err(error(403, message));
    }
    let refusal = if pull.draft {
        Some("Pull Request is still a draft".into())
    } else if repo.merge_rules(&pull.base).queue {
        Some("Changes must be made through the merge queue".into())
    } else if repo.settings.merging.disabled_methods.contains(&method) {
        let what = if method == MergeMethod::Merge { "commits" } else { "merges" };
        Some(format!("{method:?} {what} are not allowed on this repository."))
    } else if call.state.may_bypass(call.caller()?, repo, pull) {
        None
    } else {
        repo.unmet_rule(pull, method)
    };
    refusal.map_or(Ok(()), |message| Err(error(405, &message)))
}

pub fn comment(call: &mut Call, id: RepoId, number: &str) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        body: String,
    }
    let mut pull = find(call, id, number, Need::WritePulls)?;
    let Body { body } = call.body()?;
    if body.chars().count() > MAX_BODY {
        return Err(refused("Body is too long (maximum is 65536 characters)"));
    }
    let (author, comment_id) = (call.caller()?.login(), call.state.next_id());
    pull.comments.push(Comment { id: comment_id, author: author.into(), body: body.clone() });
    save(call, id, &pull);
    let repo = call.state.repo(id);
    let (api, html, now) = (
        shapes::api_url(call.state, repo),
        shapes::html_url(call.state, repo),
        iso_time(git::now()),
    );
    created(json!({
        "id": comment_id, "node_id": format!("IC_{comment_id}"), "body": body, "user": user(call, author),
        "url": format!("{api}/issues/comments/{comment_id}"), "issue_url": format!("{api}/issues/{number}"),
        "html_url": format!("{html}/pull/{number}#issuecomment-{comment_id}"),
        "created_at": now, "updated_at": now, "author_association": "NONE",
    }))
}

fn user(call: &Call, login: &str) -> Value {
    call.state.account(login).map_or(Value::Null, |account| shapes::account(call.state, account))
}

fn shape(call: &Call, id: RepoId, pull: &Pull) -> Value {
    let repo = call.state.repo(id);
    let url = format!("{}/pulls/{}", shapes::api_url(call.state, repo), pull.number);
    let end = |id, branch: &str, sha: Oid| {
        let repo = call.state.repositories.get(&id);
        let owner = repo.map_or("ghost", |repo| &repo.owner);
        json!({
            "label": format!("{owner}:{branch}"), "ref": branch, "sha": sha, "user": user(call, owner),
            "repo": repo.map(|repo| shapes::repository(call, repo)),
        })
    };
    let size = repo.size_of(pull);
    let mut body = json!({
        "id": id * 1000 + pull.number as u64, "node_id": format!("PR_{id}:{}", pull.number),
        "number": pull.number, "title": pull.title, "body": pull.body, "user": user(call, &pull.author),
        "state": if pull.closed { "closed" } else { "open" }, "draft": pull.draft,
        "merged": pull.is_merged(), "merge_commit_sha": pull.merge, "mergeable_state": "unknown",
        "head": end(pull.head_repo, &pull.head_branch, pull.head), "base": end(id, &pull.base, pull.base_tip),
        "html_url": format!("{}/pull/{}", shapes::html_url(call.state, repo), pull.number),
        "comments": pull.comments.len(), "review_comments": 0,
        "commits": repo.commits_between(pull.base_tip, pull.head).len(),
        "changed_files": size.files, "additions": size.additions, "deletions": size.deletions,
        "labels": [], "author_association": "NONE", "_links": {},
    });
    let urls = "url diff_url patch_url issue_url commits_url review_comments_url review_comment_url comments_url statuses_url";
    shapes::fill(&mut body, urls, &json!(url));
    shapes::fill(&mut body["_links"], LINKS, &json!({ "href": url }));
    shapes::fill(&mut body, "created_at updated_at", &json!(iso_time(pull.created_at)));
    shapes::fill(&mut body, "locked maintainer_can_modify", &json!(false));
    shapes::fill(
        &mut body,
        "assignee milestone auto_merge closed_at merged_at merged_by mergeable",
        &Value::Null,
    );
    body
}
