use serde_json::Value;

use super::{Endpoint, Reply, Retry, Unanswered, retry};
use crate::{
    error::{Error, Result},
    host::{credentials, http::Request},
    wording,
};

const MAX_REPLY_BYTES: u64 = 32 << 20;
const STALL_MS: u32 = 30_000;

/// Builds requests that name one credential, and sends them.
pub struct Api {
    pub endpoint: Endpoint,
    binding: &'static str,
    /// How the user knows the credential, such as `GH_PAGES_TOKEN`.
    pub token_name: String,
}

impl Api {
    pub fn new(endpoint: Endpoint, binding: &'static str, token_name: &str) -> Self {
        Self { endpoint, binding, token_name: token_name.to_owned() }
    }

    pub fn token_source(&self) -> Option<credentials::Source> {
        credentials::find(self.binding)
    }

    pub fn get(&self, path: &str) -> Request {
        self.rest("GET", path, Vec::new())
    }

    /// A file's bytes rather than its description.
    pub fn get_raw(&self, path: &str, max_bytes: u64) -> Request {
        let url = format!("{}{path}", self.endpoint.rest());
        let request = self.request("GET", url, "application/vnd.github.raw+json", Vec::new());
        Request { max_reply_bytes: max_bytes.max(MAX_REPLY_BYTES), ..request }
    }

    pub fn json(&self, method: &str, path: &str, body: &Value) -> Request {
        self.rest(method, path, body.to_string().into_bytes())
    }

    pub fn rest(&self, method: &str, path: &str, json: Vec<u8>) -> Request {
        let url = format!("{}{path}", self.endpoint.rest());
        self.request(method, url, "application/vnd.github+json", json)
    }

    pub fn graphql(&self, json: Vec<u8>) -> Request {
        self.request("POST", self.endpoint.graphql(), "application/json", json)
    }

    /// One wave of requests that are safe to repeat.
    pub fn send_all(&self, requests: Vec<Request>) -> Vec<Result<Reply>> {
        self.send_each(requests.into_iter().map(|request| (request, Retry::Always)).collect())
    }

    /// One wave, in which each request says when it is repeated.
    pub fn send_each(&self, requests: Vec<(Request, Retry)>) -> Vec<Result<Reply>> {
        let replies = retry::exchange(self, requests);
        replies.into_iter().map(|reply| reply.map_err(Unanswered::into_error)).collect()
    }

    /// A request that is safe to repeat.
    pub fn send(&self, request: Request) -> Result<Reply> {
        self.send_all(vec![request]).remove(0)
    }

    /// A request that is repeated only while it is certain to have had no effect.
    pub fn send_once(&self, request: Request) -> Result<Reply, Unanswered> {
        retry::exchange(self, vec![(request, Retry::UnlessApplied)]).remove(0)
    }

    pub(super) fn bad_token(&self) -> Error {
        Error::new(
            "bad-token",
            format!("GitHub does not accept the token in {}.", self.token_name),
            wording::for_person(
                "It may have expired or been revoked. The user must store a new one, and never paste it into the chat.",
                "It may have expired or been revoked. Store a new one.",
            ),
        )
    }

    fn request(&self, method: &str, url: String, accept: &str, body: Vec<u8>) -> Request {
        let mut headers = vec![
            ("accept", accept),
            ("user-agent", concat!("dsh-pages/", env!("CARGO_PKG_VERSION"))),
            ("x-github-api-version", "2022-11-28"),
        ];
        if !body.is_empty() {
            headers.push(("content-type", "application/json"));
        }
        Request {
            method: method.to_owned(),
            url,
            headers: headers.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
            body,
            credential: Some(self.binding.to_owned()),
            max_reply_bytes: MAX_REPLY_BYTES,
            stall_ms: STALL_MS,
        }
    }
}
