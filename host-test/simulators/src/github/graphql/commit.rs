//! The `createCommitOnBranch` mutation.

use std::collections::HashSet;

use apollo_compiler::response::JsonValue;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::node::{Context, Error, Field, Node, Out, Resolved, leaf, record};
use super::objects::object_node;
use crate::github::access::{Denied, Need};
use crate::github::git::{self, Edit, EditError, Oid, Signature};
use crate::github::repository::{ARCHIVED, Pusher, Repository, rule_violation};
use crate::github::settings::{Protection, Settings};
use crate::github::state::{RepoId, State};

struct Changes<'a> {
    additions: Vec<(&'a str, Vec<u8>)>,
    deletions: Vec<&'a str>,
}

fn text<'a>(value: &'a JsonValue, key: &str) -> Option<&'a str> {
    value.get(key)?.as_str()
}

fn invalid(path: &str, problem: &str) -> Error {
    Error::Request(format!(
        "Variable $input of type CreateCommitOnBranchInput! was provided invalid value for \
         {path} ({problem})"
    ))
}

pub fn create(context: &mut Context, field: &Field) -> Resolved {
    let input = field.argument("input").expect("the schema requires it");
    let expected = text(input, "expectedHeadOid").and_then(Oid::parse);
    let expected = expected
        .ok_or_else(|| invalid("expectedHeadOid", "Could not coerce value to GitObjectID"))?;
    let changes = Changes::parse(input)?;
    changes.check(&context.state.settings)?;

    let (id, name) = find_branch(context, &input["branch"])?;
    let repo = context.state.repo(id);
    check_permission(context, repo)?;
    let head = (repo.git.read_ref(&name))
        .ok_or_else(|| Error::typed("NOT_FOUND", &context.state.settings.missing_branch_message))?;
    if head != expected {
        return Err(lost_race(context.state, &name, head, expected));
    }

    let message = match (text(&input["message"], "headline"), text(&input["message"], "body")) {
        (Some(headline), Some(body)) if !body.is_empty() => format!("{headline}\n\n{body}"),
        (headline, _) => headline.unwrap_or_default().into(),
    };
    let commit = write(context, repo, (&name, head), &message, changes)?;
    let pusher = Pusher { caller: Some(context.caller), graphql: true };
    if context.state.move_ref(id, &name, (Some(head), Some(commit)), pusher).is_err() {
        let head = context.state.repo(id).git.read_ref(&name).unwrap_or(head);
        return Err(lost_race(context.state, &name, head, expected));
    }
    Ok(record(
        "CreateCommitOnBranchPayload",
        [
            ("clientMutationId", leaf(text(input, "clientMutationId"))),
            ("commit", object_node(context.state.repo(id), commit)),
            ("ref", Out::Node(Node::Ref { repo: id, name, target: commit })),
        ],
    ))
}

impl<'a> Changes<'a> {
    fn parse(input: &'a JsonValue) -> Result<Self, Error> {
        let list = |key: &str| {
            input.get("fileChanges").and_then(|all| all.get(key)?.as_array()).into_iter().flatten()
        };
        let path = |change| text(change, "path").unwrap_or_default();
        let addition = |(index, change)| {
            let bytes = text(change, "contents").and_then(|b| BASE64_STANDARD.decode(b).ok());
            let place = format!("fileChanges.additions.{index}.contents");
            Ok((path(change), bytes.ok_or_else(|| invalid(&place, "Invalid Base64"))?))
        };
        Ok(Self {
            additions: list("additions").enumerate().map(addition).collect::<Result<_, _>>()?,
            deletions: list("deletions").map(path).collect(),
        })
    }

    fn check(&self, settings: &Settings) -> Result<(), Error> {
        let bytes: usize = self.additions.iter().map(|(_, content)| content.len()).sum();
        if bytes > settings.max_commit_bytes {
            return Err(Error::Http(413, "The request payload is too large.".into()));
        }
        let refuse = |message| Err(Error::typed("UNPROCESSABLE", message));
        let mut paths = HashSet::new();
        for &path in self.additions.iter().map(|(path, _)| path).chain(&self.deletions) {
            if !git::is_valid_path(path) {
                return refuse(format!("The path `{path}` is not valid."));
            }
            if !paths.insert(path) {
                return refuse(format!("Paths must be unique, but `{path}` appears twice."));
            }
        }
        match settings.max_files_per_commit {
            Some(most) if paths.len() > most => {
                refuse(format!("A commit may change at most {most} files."))
            }
            _ => Ok(()),
        }
    }
}

fn find_branch(context: &Context, branch: &JsonValue) -> Result<(RepoId, String), Error> {
    let state = &*context.state;
    let names = text(branch, "repositoryNameWithOwner").zip(text(branch, "branchName"));
    let (repo, name, missing) = match (text(branch, "id"), names) {
        (Some(node), None) => {
            let parts = node.strip_prefix("REF_").and_then(|rest| rest.split_once(':'));
            let (id, name) = parts.unwrap_or_default();
            let repo = id.parse().ok().and_then(|id| state.repositories.get(&id));
            (repo, name, format!("a node with the global id of '{node}'"))
        }
        (None, Some((full_name, name))) => {
            let repo = full_name.split_once('/').and_then(|(owner, name)| state.find(owner, name));
            (repo, name, format!("a Repository with the name '{full_name}'."))
        }
        _ => {
            let message = "Give either `id`, or `repositoryNameWithOwner` and `branchName`.";
            return Err(Error::typed("UNPROCESSABLE", message));
        }
    };
    let repo = (repo.filter(|repo| state.can_see(Some(context.caller), repo)))
        .ok_or_else(|| Error::typed("NOT_FOUND", format!("Could not resolve to {missing}")))?;
    Ok((repo.id, format!("refs/heads/{}", name.strip_prefix("refs/heads/").unwrap_or(name))))
}

fn check_permission(context: &Context, repo: &Repository) -> Result<(), Error> {
    let caller = context.caller;
    let message = match context.state.permit(Some(caller), repo, Need::WriteContents) {
        Ok(()) if repo.settings.archived => ARCHIVED.into(),
        Ok(()) => return Ok(()),
        Err(Denied::Role) => format!(
            "{} does not have the correct permissions to execute `CreateCommitOnBranch`",
            caller.login()
        ),
        Err(_) => caller.not_accessible(),
    };
    Err(Error::typed("FORBIDDEN", message))
}

fn lost_race(state: &mut State, name: &str, head: Oid, expected: Oid) -> Error {
    if state.race_was_simultaneous() {
        return Error::typed(
            "FORBIDDEN",
            format!("Ref {name} is at {head} but expected {expected}"),
        );
    }
    let message =
        format!("Expected branch to point to \"{expected}\" but it did not.  Pull and try again.");
    Error::typed("STALE_DATA", message)
}

fn write(
    context: &Context,
    repo: &Repository,
    (name, head): (&str, Oid),
    message: &str,
    changes: Changes,
) -> Result<Oid, Error> {
    let settings = &context.state.settings;
    match repo.broken_rule(name, true) {
        Some((Protection::Classic, reason)) => {
            let branch = name.trim_start_matches("refs/heads/");
            let message = format!("protected branch '{branch}' check failed:\n  {reason}");
            return Err(Error::typed("BRANCH_PROTECTION_RULE_VIOLATION", message));
        }
        Some((_, reason)) => return Err(Error::typed("FORBIDDEN", rule_violation(reason))),
        None => {}
    }
    if let Some(message) = changes.additions.iter().find_map(|(_, c)| repo.secret_violation(c)) {
        return Err(Error::Field { kind: settings.secret_error_type.clone(), message });
    }
    let absent = || {
        let message = "A path was requested for deletion which does not exist as of commit oid";
        Error::typed("NOT_FOUND", format!("{message} `{head}`"))
    };
    // Only files can be deleted, not folders.
    if changes.deletions.iter().any(|path| repo.git.find(head, path).is_none_or(|e| e.is_folder()))
    {
        return Err(absent());
    }

    let mut edits: Vec<Edit> = changes.deletions.iter().map(|&path| (path, None)).collect();
    for (path, content) in changes.additions {
        edits.push((path, Some((git::FILE, repo.git.put_blob(content)))));
    }
    let people = (context.caller.signature(), Signature::now("GitHub", "noreply@github.com"));
    repo.write_commit(Some(head), &edits, message, people).map_err(|error| match error {
        EditError::Absent => absent(),
        EditError::Collision => Error::Field {
            kind: settings.collision_error_type.clone(),
            message: "A path was requested as both a file and a directory.".into(),
        },
    })
}
