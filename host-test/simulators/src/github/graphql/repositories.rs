//! The root query, owners and repositories.

use super::node::{Context, Error, Field, NULL, Node, Out, Resolved, leaf, record};
use super::objects::{object_node, parse_oid};
use super::{merging, pulls};
use crate::github::access::Need;
use crate::github::git::iso_time;
use crate::github::merging::MergeMethod;
use crate::github::repository::Repository;
use crate::github::settings::Role;
use crate::github::state::{Account, RepoId};

fn owner_node(account: &Account) -> Out {
    Out::Node(Node::Owner { login: account.login.clone(), kind: account.kind() })
}

pub fn query(context: &Context, field: &Field) -> Resolved {
    let text = |name| field.text(name).unwrap_or_default();
    let account = context.state.account(text("login"));
    let of_kind = |kind, article| {
        account.filter(|account| account.kind() == kind).map(owner_node).ok_or_else(|| {
            let login = text("login");
            let message =
                format!("Could not resolve to {article} {kind} with the login of '{login}'.");
            Error::typed("NOT_FOUND", message)
        })
    };
    match field.name {
        "viewer" => {
            Ok(Out::Node(Node::Owner { login: context.caller.login().into(), kind: "User" }))
        }
        "repositoryOwner" => Ok(account.map_or(NULL, owner_node)),
        "user" => of_kind("User", "a"),
        "organization" => of_kind("Organization", "an"),
        "repository" => look_up(context, text("owner"), field),
        _ => field.not_simulated(),
    }
}

fn look_up(context: &Context, owner: &str, field: &Field) -> Resolved {
    let name = field.text("name").unwrap_or_default();
    let follows = field.argument("followRenames").and_then(|value| value.as_bool()) != Some(false);
    let found = (context.state.find(owner, name))
        .filter(|repo| follows || repo.name.eq_ignore_ascii_case(name))
        .filter(|repo| context.state.can_see(Some(context.caller), repo));
    found.map(|repo| Out::Node(Node::Repository(repo.id))).ok_or_else(|| {
        let message = format!("Could not resolve to a Repository with the name '{owner}/{name}'.");
        Error::typed("NOT_FOUND", message)
    })
}

pub fn owner(context: &Context, login: &str, field: &Field) -> Resolved {
    let id = context.state.account(login).map_or(0, |account| account.id);
    match field.name {
        "login" => Ok(leaf(login)),
        "id" => Ok(leaf(format!("U_{id}"))),
        "databaseId" => Ok(leaf(id)),
        "name" => Ok(NULL),
        "url" => Ok(leaf(format!("{}/{login}", context.state.origin))),
        "repository" => look_up(context, login, field),
        "repositories" => repositories(context, login, field),
        _ => field.not_simulated(),
    }
}

fn repositories(context: &Context, login: &str, field: &Field) -> Resolved {
    field.without(&["affiliations", "hasIssuesEnabled", "isLocked", "visibility"])?;
    let state = &*context.state;
    let affiliations = field.argument("ownerAffiliations").and_then(|value| value.as_array());
    let asked = |name| affiliations.is_none_or(|all| all.iter().any(|a| a.as_str() == Some(name)));
    let is_affiliated = |repo: &Repository| {
        let members = state.owner(repo).members.as_ref();
        asked("OWNER") && repo.owner == login
            || asked("COLLABORATOR") && repo.settings.collaborators.contains_key(login)
            || asked("ORGANIZATION_MEMBER") && members.is_some_and(|all| all.contains_key(login))
    };
    let flag = |name, actual| field.argument(name).is_none_or(|v| v.as_bool() == Some(actual));
    let mut repos: Vec<_> = (state.repositories.values())
        .filter(|repo| is_affiliated(repo) && state.can_see(Some(context.caller), repo))
        .filter(|repo| flag("isFork", false) && flag("isArchived", repo.settings.archived))
        .filter(|repo| field.text("privacy").is_none_or(|privacy| privacy == visibility(repo)))
        .collect();

    let order = |key| field.argument("orderBy")?.get(key)?.as_str();
    match order("field") {
        Some("NAME") => repos.sort_by_key(|repo| repo.name.to_lowercase()),
        Some("PUSHED_AT" | "UPDATED_AT") => repos.sort_by_key(|repo| repo.pushed_at),
        _ => {}
    }
    if order("direction") == Some("DESC") {
        repos.reverse();
    }
    let kinds = ("RepositoryConnection", "RepositoryEdge");
    field.connection(kinds, &repos, |repo| Out::Node(Node::Repository(repo.id)))
}

fn visibility(repo: &Repository) -> &'static str {
    if repo.settings.private { "PRIVATE" } else { "PUBLIC" }
}

pub fn repository(context: &Context, id: RepoId, field: &Field) -> Resolved {
    let (state, caller) = (&*context.state, context.caller);
    let repo = state.repo(id);
    let reference = |name: &str| {
        let found = repo.find_ref(name);
        found.map_or(NULL, |(name, target)| Out::Node(Node::Ref { repo: id, name, target }))
    };
    if matches!(field.name, "ref" | "defaultBranchRef" | "object") {
        let permitted = state.permit(Some(caller), repo, Need::ReadContents);
        permitted.map_err(|_| Error::typed("FORBIDDEN", caller.not_accessible()))?;
    }
    let role = state.role(caller, repo).unwrap_or(Role::Read);
    Ok(match field.name {
        "id" => leaf(repo.node_id()),
        "databaseId" => leaf(id),
        "name" => leaf(&repo.name),
        "nameWithOwner" => leaf(repo.full_name()),
        "owner" => owner_node(state.owner(repo)),
        "url" => leaf(format!("{}/{}", state.origin, repo.full_name())),
        "isPrivate" => leaf(repo.settings.private),
        "visibility" => leaf(visibility(repo)),
        "isArchived" => leaf(repo.settings.archived),
        "isEmpty" => leaf(repo.is_empty()),
        "isFork" | "isDisabled" | "isLocked" => leaf(false),
        "isInOrganization" => leaf(state.owner(repo).members.is_some()),
        "viewerPermission" if caller.grant.app => NULL,
        "viewerPermission" => leaf(format!("{role:?}").to_uppercase()),
        "viewerCanAdminister" => leaf(role == Role::Admin),
        "homepageUrl" => leaf(&repo.settings.homepage),
        "description" => leaf(&repo.settings.description),
        "createdAt" => leaf(iso_time(repo.created_at)),
        "pushedAt" | "updatedAt" => leaf(iso_time(repo.pushed_at)),
        "repositoryTopics" => {
            let kinds = ("RepositoryTopicConnection", "RepositoryTopicEdge");
            field.connection(kinds, &repo.settings.topics, |name| {
                record("RepositoryTopic", [("topic", record("Topic", [("name", leaf(name))]))])
            })?
        }
        "mergeCommitAllowed" => leaf(merging::allows(repo, MergeMethod::Merge)),
        "squashMergeAllowed" => leaf(merging::allows(repo, MergeMethod::Squash)),
        "rebaseMergeAllowed" => leaf(merging::allows(repo, MergeMethod::Rebase)),
        "pullRequest" => pulls::one(repo, field)?,
        "pullRequests" => pulls::list(repo, field)?,
        "defaultBranchRef" => reference(&format!("refs/heads/{}", repo.git.default_branch())),
        "ref" => reference(field.text("qualifiedName").unwrap_or_default()),
        "object" => {
            let oid = match field.text("oid") {
                Some(oid) => Some(parse_oid(oid)?),
                None => field.text("expression").and_then(|expression| repo.resolve(expression)),
            };
            oid.map_or(NULL, |oid| object_node(repo, oid))
        }
        _ => return field.not_simulated(),
    })
}
