//! Pull requests, with their checks, reviews and comments.

use super::merging;
use super::node::{Context, Error, Field, NULL, Node, Out, Resolved, leaf, record};
use super::objects::object_node;
use crate::github::access::Need;
use crate::github::git::{Oid, iso_time};
use crate::github::pulls::{Check, Pull};
use crate::github::repository::Repository;
use crate::github::settings::Access;
use crate::github::state::RepoId;

fn node(repo: RepoId, pull: &Pull) -> Out {
    Out::Node(Node::Pull { repo, number: pull.number })
}

fn user(login: &str) -> Out {
    Out::Node(Node::Owner { login: login.into(), kind: "User" })
}

pub fn one(repo: &Repository, field: &Field) -> Resolved {
    let number = field.argument("number").and_then(|number| number.as_u64()).unwrap_or_default();
    repo.pull(number as usize).map(|pull| node(repo.id, pull)).ok_or_else(|| {
        Error::typed(
            "NOT_FOUND",
            format!("Could not resolve to a PullRequest with the number of {number}."),
        )
    })
}

pub fn list(repo: &Repository, field: &Field) -> Resolved {
    field.without(&["labels"])?;
    let states = field.argument("states").and_then(|states| states.as_array());
    let fits = |argument, actual: &str| field.text(argument).is_none_or(|wanted| wanted == actual);
    let mut pulls: Vec<_> = (repo.pulls.iter())
        .filter(|pull| {
            states.is_none_or(|all| all.iter().any(|state| state.as_str() == Some(pull.state())))
        })
        .filter(|pull| fits("headRefName", &pull.head_branch) && fits("baseRefName", &pull.base))
        .collect();
    if field.argument("orderBy").and_then(|order| order.get("direction")?.as_str()) == Some("DESC")
    {
        pulls.reverse();
    }
    field.connection(("PullRequestConnection", "PullRequestEdge"), &pulls, |pull| {
        node(repo.id, pull)
    })
}

pub fn pull(context: &Context, id: RepoId, number: usize, field: &Field) -> Resolved {
    let state = &*context.state;
    let repo = state.repo(id);
    let pull = &repo.pulls[number - 1];
    let url = format!("{}/{}/pull/{number}", state.origin, repo.full_name());
    let reads_contents = state.permit(Some(context.caller), repo, Need::ReadContents).is_ok();
    Ok(match field.name {
        "id" => leaf(format!("PR_{id}:{number}")),
        "number" => leaf(number),
        "title" => leaf(&pull.title),
        "body" => leaf(&pull.body),
        "url" => leaf(url),
        "state" => leaf(pull.state()),
        "isDraft" => leaf(pull.draft),
        "createdAt" | "updatedAt" => leaf(iso_time(pull.created_at)),
        "author" => user(&pull.author),
        "baseRefName" => leaf(&pull.base),
        "headRefName" => leaf(&pull.head_branch),
        "headRefOid" => leaf(pull.head),
        "headRepository" => state
            .repositories
            .get(&pull.head_repo)
            .map_or(NULL, |head| Out::Node(Node::Repository(head.id))),
        "baseRepository" => Out::Node(Node::Repository(id)),
        "baseRef" | "mergeCommit" if !reads_contents => {
            return Err(Error::typed("FORBIDDEN", context.caller.not_accessible()));
        }
        "baseRef" => repo
            .find_ref(&format!("refs/heads/{}", pull.base))
            .map_or(NULL, |(name, target)| Out::Node(Node::Ref { repo: id, name, target })),
        "mergeCommit" => pull.merge.map_or(NULL, |oid| object_node(repo, oid)),
        "changedFiles" => leaf(repo.size_of(pull).files),
        "additions" => leaf(repo.size_of(pull).additions),
        "deletions" => leaf(repo.size_of(pull).deletions),
        "latestReviews" => field.connection(
            ("PullRequestReviewConnection", "PullRequestReviewEdge"),
            &pull.reviews,
            |(login, state)| {
                record(
                    "PullRequestReview",
                    [("author", user(login)), ("state", leaf(state)), ("body", leaf(""))],
                )
            },
        )?,
        "comments" => field.connection(
            ("IssueCommentConnection", "IssueCommentEdge"),
            &pull.comments,
            |comment| {
                record(
                    "IssueComment",
                    [
                        ("url", leaf(format!("{url}#issuecomment-{}", comment.id))),
                        ("author", user(&comment.author)),
                        ("viewerDidAuthor", leaf(comment.author == context.caller.login())),
                        ("body", leaf(&comment.body)),
                    ],
                )
            },
        )?,
        "commits" => {
            let commits = repo.commits_between(pull.base_tip, pull.head);
            field.connection(
                ("PullRequestCommitConnection", "PullRequestCommitEdge"),
                &commits,
                |&oid| match reads_contents {
                    true => record("PullRequestCommit", [("commit", object_node(repo, oid))]),
                    false => Out::Node(Node::Forbidden("PullRequestCommit")),
                },
            )?
        }
        _ => return merging::of_pull(context, repo, pull, field),
    })
}

/// Null for a commit with no checks.
pub fn rollup(context: &Context, id: RepoId, commit: Oid) -> Resolved {
    if context.caller.grant.checks == Access::None {
        return Err(Error::typed("FORBIDDEN", context.caller.not_accessible()));
    }
    let pulls = context.state.repo(id).pulls.iter().filter(|pull| pull.head == commit);
    let checks: Vec<_> = pulls.flat_map(|pull| pull.checks.clone()).collect();
    Ok(if checks.is_empty() { NULL } else { Out::Node(Node::Checks(checks)) })
}

pub fn checks(checks: &[Check], field: &Field) -> Resolved {
    let word =
        |passed: Option<bool>| passed.map(|passed| if passed { "SUCCESS" } else { "FAILURE" });
    let node = |Check { name, passed, status, .. }: &Check| match status {
        true => record(
            "StatusContext",
            [
                ("context", leaf(name)),
                ("state", leaf(word(*passed).unwrap_or("PENDING"))),
                ("targetUrl", NULL),
            ],
        ),
        false => record(
            "CheckRun",
            [
                ("name", leaf(name)),
                ("status", leaf(if passed.is_some() { "COMPLETED" } else { "IN_PROGRESS" })),
                ("conclusion", leaf(word(*passed))),
                ("detailsUrl", NULL),
            ],
        ),
    };
    match field.name {
        "state" => {
            let worst = [Some(false), None, Some(true)]
                .into_iter()
                .find(|passed| checks.iter().any(|check| check.passed == *passed));
            Ok(leaf(word(worst.flatten()).unwrap_or("PENDING")))
        }
        "contexts" => field.connection(
            ("StatusCheckRollupContextConnection", "StatusCheckRollupContextEdge"),
            checks,
            node,
        ),
        _ => field.not_simulated(),
    }
}

pub fn set_draft(context: &mut Context, field: &Field, draft: bool) -> Resolved {
    let given = field
        .argument("input")
        .and_then(|input| input.get("pullRequestId")?.as_str())
        .unwrap_or_default();
    let found = given.strip_prefix("PR_").and_then(|rest| {
        let (id, number) = rest.split_once(':')?;
        let repo = context.state.repositories.get(&id.parse().ok()?)?;
        Some((repo, repo.pull(number.parse().ok()?)?.number))
    });
    let (repo, number) = found.ok_or_else(|| {
        Error::typed(
            "NOT_FOUND",
            format!("Could not resolve to a node with the global id of '{given}'"),
        )
    })?;
    let permitted = context.state.permit(Some(context.caller), repo, Need::WritePulls);
    permitted.map_err(|_| Error::typed("FORBIDDEN", context.caller.not_accessible()))?;
    let id = repo.id;
    let pull = &mut context.state.repo_mut(id).pulls[number - 1];
    pull.draft = draft;
    let kind = if draft {
        "ConvertPullRequestToDraftPayload"
    } else {
        "MarkPullRequestReadyForReviewPayload"
    };
    Ok(record(kind, [("clientMutationId", NULL), ("pullRequest", node(id, pull))]))
}
