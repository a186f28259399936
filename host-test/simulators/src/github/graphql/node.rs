//! The values that a query walks through, and their tie to the engine.

use std::cell::RefCell;

use apollo_compiler::resolvers::{FieldError, ObjectValue, ResolveInfo, ResolvedValue};
use apollo_compiler::response::{JsonMap, JsonValue};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{commit, merging, objects, pulls, repositories};
use crate::github::access::Caller;
use crate::github::git::{Entry, Object, Oid};
use crate::github::pulls::Check;
use crate::github::settings::LargeQuery;
use crate::github::state::{RepoId, State};

pub struct Context<'a> {
    pub state: &'a mut State,
    pub caller: &'a Caller,
    pub entries_listed: usize,
}

impl Context<'_> {
    fn count_entries(&mut self, count: usize) -> Result<(), Error> {
        self.entries_listed += count;
        let settings = &self.state.settings;
        if self.entries_listed <= settings.max_query_entries {
            return Ok(());
        }
        Err(match settings.large_query {
            LargeQuery::ResourceLimits => {
                Error::typed("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.")
            }
            LargeQuery::Timeout => {
                Error::Http(504, "We couldn't respond to your request in time.".into())
            }
        })
    }
}

#[derive(Clone)]
pub enum Node {
    Query,
    Mutation,
    Owner {
        login: String,
        kind: &'static str,
    },
    Repository(RepoId),
    Ref {
        repo: RepoId,
        name: String,
        target: Oid,
    },
    Object {
        repo: RepoId,
        oid: Oid,
        object: Object,
    },
    Entry {
        repo: RepoId,
        path: String,
        entry: Entry,
    },
    Pull {
        repo: RepoId,
        number: usize,
    },
    Checks(Vec<Check>),
    /// A type of which the token may read no field.
    Forbidden(&'static str),
    /// A type whose fields are worked out in advance.
    Record(&'static str, Vec<(&'static str, Out)>),
}

#[derive(Clone)]
pub enum Out {
    Leaf(JsonValue),
    Node(Node),
    List(Vec<Out>),
}

pub const NULL: Out = Out::Leaf(JsonValue::Null);

pub fn leaf(value: impl Serialize) -> Out {
    let value = apollo_compiler::response::serde_json_bytes::to_value(value);
    Out::Leaf(value.expect("leaves are plain data"))
}

pub fn record<const N: usize>(kind: &'static str, fields: [(&'static str, Out); N]) -> Out {
    Out::Node(Node::Record(kind, fields.into()))
}

#[derive(Serialize, Deserialize)]
pub enum Error {
    /// Nulls one field, under HTTP 200.
    Field {
        kind: Option<String>,
        message: String,
    },
    /// Leaves the reply with no `data`, under HTTP 200.
    Request(String),
    Http(u16, String),
}

impl Error {
    pub fn typed(kind: &str, message: impl Into<String>) -> Self {
        Self::Field { kind: Some(kind.into()), message: message.into() }
    }

    /// HTTP 501, which GitHub never sends, so that no test mistakes it for GitHub's doing.
    pub fn not_simulated(what: &str) -> Self {
        eprintln!("GitHub simulator: {what} is not simulated");
        Self::Http(501, format!("{what} is valid, but not simulated"))
    }

    /// The engine's errors carry only text, so ours travel through it as JSON.
    fn pack(&self) -> FieldError {
        FieldError { message: serde_json::json!(self).to_string() }
    }

    pub fn unpack(message: &str) -> Self {
        let ours = message.strip_prefix("resolver error: ");
        ours.and_then(|json| serde_json::from_str(json).ok())
            .unwrap_or_else(|| Self::Http(501, format!("The simulator failed: {message}")))
    }
}

pub type Resolved = Result<Out, Error>;

pub struct Field<'a> {
    parent: &'static str,
    pub name: &'a str,
    pub arguments: &'a JsonMap,
}

impl Field<'_> {
    pub fn argument(&self, name: &str) -> Option<&JsonValue> {
        self.arguments.get(name).filter(|value| !value.is_null())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.argument(name)?.as_str()
    }

    pub fn not_simulated(&self) -> Resolved {
        Err(Error::not_simulated(&format!("{}.{}", self.parent, self.name)))
    }

    /// Ignoring an argument would give a wrong answer quietly.
    pub fn without(&self, arguments: &[&str]) -> Result<(), Error> {
        match arguments.iter().find(|name| self.argument(name).is_some()) {
            Some(name) => Err(Error::not_simulated(&format!("{}({name}:)", self.name))),
            None => Ok(()),
        }
    }

    /// One page of `items`, as a connection of type `kind`.
    pub fn connection<T>(
        &self,
        (kind, edge_kind): (&'static str, &'static str),
        items: &[T],
        node: impl Fn(&T) -> Out,
    ) -> Resolved {
        let cursor = |index: usize| leaf(BASE64_STANDARD.encode(format!("cursor:{index}")));
        let mut end = self.cursor("before")?.map_or(items.len(), |at| at.min(items.len()));
        let mut start = self.cursor("after")?.map_or(0, |at| at + 1).min(end);
        let (first, last) = (self.page_size("first")?, self.page_size("last")?);
        end = first.map_or(end, |count| end.min(start + count));
        start = last.map_or(start, |count| start.max(end.saturating_sub(count)));

        let mut fields = vec![("totalCount", leaf(items.len()))];
        if first.is_some() || last.is_some() {
            let nodes: Vec<_> = items[start..end].iter().map(node).collect();
            let edge = |(index, node): (usize, &Out)| {
                record(edge_kind, [("cursor", cursor(index)), ("node", node.clone())])
            };
            let page = [
                ("hasNextPage", leaf(end < items.len())),
                ("hasPreviousPage", leaf(start > 0)),
                ("startCursor", if start < end { cursor(start) } else { NULL }),
                ("endCursor", if start < end { cursor(end - 1) } else { NULL }),
            ];
            fields.push(("edges", Out::List((start..).zip(&nodes).map(edge).collect())));
            fields.push(("nodes", Out::List(nodes)));
            fields.push(("pageInfo", record("PageInfo", page)));
        }
        Ok(Out::Node(Node::Record(kind, fields)))
    }

    fn page_size(&self, name: &str) -> Result<Option<usize>, Error> {
        match self.argument(name).and_then(JsonValue::as_i64) {
            None => Ok(None),
            Some(count @ 0..=100) => Ok(Some(count as usize)),
            Some(count) => Err(Error::typed(
                "EXCESSIVE_PAGINATION",
                format!(
                    "Requesting {count} records on the `{}` connection exceeds the `{name}` \
                     limit of 100 records.",
                    self.name
                ),
            )),
        }
    }

    fn cursor(&self, name: &str) -> Result<Option<usize>, Error> {
        let Some(cursor) = self.text(name) else { return Ok(None) };
        let text = BASE64_STANDARD.decode(cursor).ok().and_then(|b| String::from_utf8(b).ok());
        let index = text.and_then(|text| text.strip_prefix("cursor:")?.parse().ok());
        index.map(Some).ok_or_else(|| {
            let message = format!("`{cursor}` does not appear to be a valid cursor.");
            Error::typed("INVALID_CURSOR_ARGUMENTS", message)
        })
    }
}

impl Node {
    fn kind(&self) -> &'static str {
        match self {
            Self::Query => "Query",
            Self::Mutation => "Mutation",
            Self::Owner { kind, .. } | Self::Record(kind, _) | Self::Forbidden(kind) => kind,
            Self::Repository(_) => "Repository",
            Self::Ref { .. } => "Ref",
            Self::Object { object: Object::Blob(_), .. } => "Blob",
            Self::Object { object: Object::Tree(_), .. } => "Tree",
            Self::Object { object: Object::Commit(_), .. } => "Commit",
            Self::Entry { .. } => "TreeEntry",
            Self::Pull { .. } => "PullRequest",
            Self::Checks(_) => "StatusCheckRollup",
        }
    }

    fn resolve(&self, context: &mut Context, field: &Field) -> Resolved {
        match self {
            Self::Query => repositories::query(context, field),
            Self::Mutation => match field.name {
                "createCommitOnBranch" => commit::create(context, field),
                "convertPullRequestToDraft" => pulls::set_draft(context, field, true),
                "markPullRequestReadyForReview" => pulls::set_draft(context, field, false),
                _ => field.not_simulated(),
            },
            Self::Owner { login, .. } => repositories::owner(context, login, field),
            Self::Repository(id) => repositories::repository(context, *id, field),
            Self::Ref { repo, name, .. } if matches!(field.name, "refUpdateRule" | "rules") => {
                merging::of_ref(context.state.repo(*repo), name, field)
            }
            Self::Ref { repo, name, target } => {
                objects::reference(context.state.repo(*repo), name, *target, field)
            }
            Self::Pull { repo, number } => pulls::pull(context, *repo, *number, field),
            Self::Checks(checks) => pulls::checks(checks, field),
            Self::Forbidden(_) => Err(Error::typed("FORBIDDEN", context.caller.not_accessible())),
            Self::Object { repo, oid, .. } if field.name == "statusCheckRollup" => {
                pulls::rollup(context, *repo, *oid)
            }
            Self::Object { repo, oid, object } => {
                if let ("entries", Object::Tree(entries)) = (field.name, object) {
                    context.count_entries(entries.len())?;
                }
                objects::object(context.state, *repo, *oid, object, field)
            }
            Self::Entry { repo, path, entry } => {
                objects::entry(context.state.repo(*repo), path, entry, field)
            }
            Self::Record(kind, fields) => match fields.iter().find(|(n, _)| *n == field.name) {
                Some((_, value)) => Ok(value.clone()),
                None if kind.ends_with("Connection") => Err(Error::typed(
                    "MISSING_PAGINATION_BOUNDARIES",
                    "You must provide a `first` or `last` value to properly paginate the connection.",
                )),
                None => field.not_simulated(),
            },
        }
    }
}

pub struct Resolver<'a, 'c> {
    pub context: &'a RefCell<Context<'c>>,
    pub node: Node,
}

impl Resolver<'_, '_> {
    fn hand_over(&self, out: Out) -> ResolvedValue<'_> {
        match out {
            Out::Leaf(value) => ResolvedValue::Leaf(value),
            Out::Node(node) => ResolvedValue::object(Resolver { context: self.context, node }),
            Out::List(items) => ResolvedValue::list(items.into_iter().map(|i| self.hand_over(i))),
        }
    }
}

impl ObjectValue for Resolver<'_, '_> {
    fn type_name(&self) -> &str {
        self.node.kind()
    }

    fn resolve_field<'a>(
        &'a self,
        info: &'a ResolveInfo<'a>,
    ) -> Result<ResolvedValue<'a>, FieldError> {
        let field = Field {
            parent: self.node.kind(),
            name: info.field_name(),
            arguments: info.arguments(),
        };
        let out = self.node.resolve(&mut self.context.borrow_mut(), &field);
        out.map(|out| self.hand_over(out)).map_err(|error| error.pack())
    }
}
