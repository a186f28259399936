//! GraphQL queries and their answers, which report errors under HTTP 200.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use super::{Api, Reply, reply};
use crate::{
    error::{Error, Result},
    host::http::Request,
};

/// Collects variables, so that no value is ever spliced into a query's text.
#[derive(Default)]
pub struct Query {
    declarations: Vec<String>,
    variables: Map<String, Value>,
}

impl Query {
    pub fn string(&mut self, value: &str) -> String {
        self.variable("String!", value)
    }

    /// Returns what to write in the query.
    pub fn variable(&mut self, graphql_type: &str, value: impl Into<Value>) -> String {
        let name = format!("v{}", self.variables.len());
        self.declarations.push(format!("${name}:{graphql_type}"));
        self.variables.insert(name.clone(), value.into());
        format!("${name}")
    }

    pub fn request(self, api: &Api, selection: &str) -> Request {
        let declarations = match self.declarations.is_empty() {
            true => String::new(),
            false => format!("({})", self.declarations.join(",")),
        };
        let query = format!("query{declarations}{{{selection}}}");
        api.graphql(json!({ "query": query, "variables": self.variables }).to_string().into_bytes())
    }
}

#[derive(Deserialize)]
pub struct Answer {
    #[serde(default)]
    pub data: Value,
    #[serde(default)]
    pub errors: Vec<Problem>,
}

#[derive(Deserialize)]
pub struct Problem {
    #[serde(rename = "type", default)]
    pub kind: String,
    pub message: String,
    #[serde(default)]
    pub path: Vec<Value>,
}

impl Problem {
    pub fn refusal(&self, doing: &str) -> Error {
        reply::refusal(doing, &self.message)
    }

    /// The alias or field that failed.
    pub fn field(&self) -> &str {
        self.path.last().and_then(Value::as_str).unwrap_or_default()
    }

    /// `Commit.file` fails on a huge file, which exists all the same.
    pub fn is_oversized_file(&self) -> bool {
        self.message.contains("over 10mb")
    }
}

impl Answer {
    /// Fails on any problem but an absent or oversized thing, which reads as null.
    pub fn read(reply: Reply, doing: &str) -> Result<Self> {
        reply.success(doing)?.json::<Self>()?.checked(doing)
    }

    /// None if GitHub gave up on the query. Running out of time looks like any other 5xx.
    pub fn read_unless_too_large(reply: Result<Reply>, doing: &str) -> Result<Option<Self>> {
        let answer: Self = match reply {
            Err(fault) if matches!(fault.code, "github-unavailable" | "reply-too-large") => {
                return Ok(None);
            }
            reply => reply?.success(doing)?.json()?,
        };
        if answer.errors.iter().any(|problem| problem.kind == "RESOURCE_LIMITS_EXCEEDED") {
            return Ok(None);
        }
        answer.checked(doing).map(Some)
    }

    fn checked(self, doing: &str) -> Result<Self> {
        let harmless =
            |problem: &&Problem| problem.kind == "NOT_FOUND" || problem.is_oversized_file();
        match self.errors.iter().find(|problem| !harmless(problem)) {
            Some(problem) => Err(problem.refusal(doing)),
            None if self.data.is_object() => Ok(self),
            None => Err(reply::unexpected("no data")),
        }
    }
}

/// Moves the part of an answer at a JSON pointer into its type. An absent part reads as null.
pub fn take<T: DeserializeOwned>(data: &mut Value, pointer: &str) -> Result<T> {
    let part = data.pointer_mut(pointer).map(Value::take).unwrap_or_default();
    serde_json::from_value(part).map_err(reply::unexpected)
}

/// A failure of the whole request that would have a status of its own in REST.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trouble {
    RateLimit,
    Outage,
}

impl Trouble {
    pub(super) fn in_body(body: &[u8]) -> Option<Self> {
        const LONGEST_BARE_ERROR: usize = 2048;
        if body.len() > LONGEST_BARE_ERROR {
            return None;
        }
        let problem = serde_json::from_slice::<Answer>(body).ok()?.errors.into_iter().next()?;
        if problem.kind.starts_with("RATE_LIMIT")
            || problem.message.contains("secondary rate limit")
        {
            Some(Self::RateLimit)
        } else {
            let failed = matches!(problem.kind.as_str(), "INTERNAL" | "SERVICE_UNAVAILABLE")
                || problem.message.starts_with("Something went wrong");
            failed.then_some(Self::Outage)
        }
    }
}
