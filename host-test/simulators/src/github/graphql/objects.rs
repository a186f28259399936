//! Refs, commits, trees and blobs.

use super::node::{Error, Field, NULL, Node, Out, Resolved, leaf, record};
use crate::github::git::{Commit, Entry, Object, Oid, Signature, iso_time};
use crate::github::repository::Repository;
use crate::github::state::{RepoId, State};

const TEXT_CUT: usize = 512_000;
const LARGEST_FILE: usize = 10 * 1024 * 1024;

pub fn parse_oid(text: &str) -> Result<Oid, Error> {
    Oid::parse(text)
        .ok_or_else(|| Error::Request(format!("Could not coerce value \"{text}\" to GitObjectID")))
}

pub fn object_node(repo: &Repository, oid: Oid) -> Out {
    repo.git.get(oid).map_or(NULL, |object| Out::Node(Node::Object { repo: repo.id, oid, object }))
}

pub fn reference(repo: &Repository, name: &str, target: Oid, field: &Field) -> Resolved {
    let short = name.splitn(3, '/').last().unwrap_or(name);
    Ok(match field.name {
        "id" => leaf(format!("REF_{}:{name}", repo.id)),
        "name" => leaf(short),
        "prefix" => leaf(name.strip_suffix(short)),
        "target" => object_node(repo, target),
        "repository" => Out::Node(Node::Repository(repo.id)),
        _ => return field.not_simulated(),
    })
}

pub fn object(state: &State, id: RepoId, oid: Oid, object: &Object, field: &Field) -> Resolved {
    let repo = state.repo(id);
    match (field.name, object) {
        ("oid", _) => Ok(leaf(oid)),
        ("abbreviatedOid", _) => Ok(leaf(&oid.to_string()[..7])),
        ("id", _) => Ok(leaf(format!("O_{id}:{oid}"))),
        ("repository", _) => Ok(Out::Node(Node::Repository(id))),
        ("url" | "commitUrl", _) => {
            Ok(leaf(format!("{}/{}/commit/{oid}", state.origin, repo.full_name())))
        }
        ("file", Object::Commit(_)) => file(state, repo, oid, field),
        (_, Object::Commit(own)) => commit(repo, oid, own, field),
        (_, Object::Blob(bytes)) => blob(bytes, field),
        ("entries", Object::Tree(entries)) => {
            let node = |entry: &Entry| {
                Out::Node(Node::Entry { repo: id, path: String::new(), entry: entry.clone() })
            };
            Ok(Out::List(entries.iter().map(node).collect()))
        }
        _ => field.not_simulated(),
    }
}

fn file(state: &State, repo: &Repository, commit: Oid, field: &Field) -> Resolved {
    let path = field.text("path").unwrap_or_default();
    match repo.git.find(commit, path).filter(|_| !path.is_empty()) {
        Some(entry) if size(repo, &entry) > LARGEST_FILE => {
            Err(Error::typed("NOT_FOUND", "Could not resolve file over 10mb."))
        }
        Some(entry) => Ok(Out::Node(Node::Entry { repo: repo.id, path: path.into(), entry })),
        None if state.settings.missing_file_is_error => {
            Err(Error::typed("NOT_FOUND", format!("Could not resolve file for path '{path}'.")))
        }
        None => Ok(NULL),
    }
}

fn commit(repo: &Repository, oid: Oid, commit: &Commit, field: &Field) -> Resolved {
    let message = commit.message.trim_end();
    let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
    // GitHub moves the end of a long subject into the body.
    let cut = subject.char_indices().nth(69).filter(|_| subject.chars().count() > 72);
    let (headline, body) = match cut {
        Some((at, _)) => (format!("{}…", &subject[..at]), format!("…{}", &message[at..])),
        None => (subject.into(), body.trim_start().into()),
    };
    let node = |&oid: &Oid| object_node(repo, oid);
    Ok(match field.name {
        "tree" => node(&commit.tree),
        "message" => leaf(message),
        "messageHeadline" => leaf(headline),
        "messageBody" => leaf(body),
        "committedDate" => leaf(iso_time(commit.committer.seconds)),
        "authoredDate" => leaf(iso_time(commit.author.seconds)),
        "author" => actor(&commit.author),
        "committer" => actor(&commit.committer),
        "parents" => field.connection(("CommitConnection", "CommitEdge"), &commit.parents, node)?,
        "history" => {
            field.without(&["author", "since", "until"])?;
            let commits = repo.git.history(oid, field.text("path"));
            field.connection(("CommitHistoryConnection", "CommitEdge"), &commits, node)?
        }
        _ => return field.not_simulated(),
    })
}

fn actor(Signature { name, email, seconds }: &Signature) -> Out {
    let date = iso_time(*seconds);
    record("GitActor", [("name", leaf(name)), ("email", leaf(email)), ("date", leaf(date))])
}

fn blob(bytes: &[u8], field: &Field) -> Resolved {
    let binary = bytes[..bytes.len().min(8000)].contains(&0);
    Ok(match field.name {
        "byteSize" => leaf(bytes.len()),
        "isBinary" => leaf(binary),
        "isTruncated" => leaf(!binary && bytes.len() > TEXT_CUT),
        "text" if binary => NULL,
        "text" => leaf(String::from_utf8_lossy(&bytes[..bytes.len().min(TEXT_CUT)])),
        _ => return field.not_simulated(),
    })
}

fn size(repo: &Repository, entry: &Entry) -> usize {
    repo.git.blob(entry.oid).map_or(0, |bytes| bytes.len())
}

/// `path` is known only for an entry that came from `Commit.file`.
pub fn entry(repo: &Repository, path: &str, entry: &Entry, field: &Field) -> Resolved {
    Ok(match field.name {
        "name" => leaf(&*entry.name),
        "path" if !path.is_empty() => leaf(path),
        "type" => leaf(entry.kind()),
        "mode" => leaf(entry.mode),
        "oid" => leaf(entry.oid),
        "size" => leaf(size(repo, entry)),
        "object" => object_node(repo, entry.oid),
        _ => return field.not_simulated(),
    })
}
