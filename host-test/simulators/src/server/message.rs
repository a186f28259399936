//! Requests and responses, whole and in memory.

use std::collections::BTreeMap;

use hyper::body::Bytes;
use percent_encoding::percent_decode_str;
use serde_json::Value;

/// Header names are lower case.
pub type Headers = BTreeMap<String, String>;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub method: String,
    /// As sent: still percent-encoded, and without the query.
    pub path: String,
    pub query: String,
    pub headers: Headers,
    pub body: Bytes,
    /// The local port that the request arrived on.
    pub port: u16,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        let mut pairs = form_urlencoded::parse(self.query.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    pub fn decoded_path(&self) -> String {
        percent_decode_str(&self.path).decode_utf8_lossy().into_owned()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// The body as JSON, or null.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    pub headers: Headers,
    pub body: Bytes,
}

impl Response {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Headers::new(), body: Bytes::new() }
    }

    pub fn bytes(status: u16, content_type: &str, body: impl Into<Bytes>) -> Self {
        Self { body: body.into(), ..Self::empty(status) }.with("content-type", content_type)
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::bytes(status, "application/json; charset=utf-8", body.to_string())
    }

    #[must_use]
    pub fn with(mut self, header: &str, value: impl ToString) -> Self {
        self.headers.insert(header.to_ascii_lowercase(), value.to_string());
        self
    }
}
