//! An answer from GitHub, and its refusals in plain words.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    error::{Error, Result},
    host::http::Response,
    text,
    wording::Place,
};

const MAX_QUOTED: usize = 300;

pub struct Reply(pub(super) Response);

impl Reply {
    pub fn status(&self) -> u16 {
        self.0.status
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.0.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// `doing` completes "GitHub refused to".
    pub fn success(self, doing: &str) -> Result<Self> {
        if (200..300).contains(&self.status()) { Ok(self) } else { Err(self.refusal(doing)) }
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.0.body).map_err(unexpected)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.body
    }

    /// The `message` of an error's body, with the details that follow it.
    pub fn message(&self) -> String {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Body {
            message: Option<String>,
            errors: Vec<Value>,
        }
        let body: Body = self.json().unwrap_or_default();
        let details = body.errors.iter().filter_map(|e| e.as_str().or(e["message"].as_str()));
        body.message.as_deref().into_iter().chain(details).collect::<Vec<_>>().join(" ")
    }

    pub fn refusal(&self, doing: &str) -> Error {
        let mut error = refusal(doing, &format!("{} (HTTP {})", self.message(), self.status()));
        if let ("permission-denied", Some(needed)) =
            (error.code, self.header("x-accepted-github-permissions"))
        {
            error.hint =
                format!("Give the token these permissions on the repository: {}.", said(needed));
        }
        error
    }
}

/// REST and GraphQL word their refusals alike.
pub(super) fn refusal(doing: &str, message: &str) -> Error {
    let lower = message.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let look_for_faults = format!("Look for a fault in the set-up with {}.", Place::Status);
    let (code, hint) = if says(&["secret detected"]) {
        ("secret-found", "GitHub's push protection found a secret. Remove it from the files.")
    } else if says(&["protected branch", "rule violations"]) {
        (
            "protected-branch",
            "Lift the branch's protection, let the token's user bypass it, or use an unprotected branch.",
        )
    } else if says(&[
        "not accessible by",
        "permission",
        "must have admin",
        "required scopes",
        "saml enforcement",
    ]) {
        (
            "permission-denied",
            "Give the token access to this repository; publishing needs Contents: read and write.",
        )
    } else if says(&["current plan"]) {
        ("plan-unsupported", "Make the repository public, or move to a paid GitHub plan.")
    } else if says(&["disabled pages creation"]) {
        (
            "pages-forbidden",
            "An owner of the organisation must allow it under Settings, Member privileges, Pages creation. Or use a repository of another owner.",
        )
    } else if says(&["too quickly"]) {
        ("rate-limited", "Try again later. Such a block can last an hour.")
    } else {
        ("github-refused", look_for_faults.as_str())
    };
    Error::new(code, format!("GitHub refused to {doing}: {}.", said(message)), hint)
}

/// A server's words, bounded and marked as its own.
pub(super) fn said(message: &str) -> String {
    text::quoted(&text::shorten(&text::collapse_whitespace(message), MAX_QUOTED))
}

pub(super) fn unexpected(cause: impl std::fmt::Display) -> Error {
    Error::new(
        "unexpected-reply",
        format!("GitHub's reply could not be understood: {}.", said(&cause.to_string())),
        "Check that apiBaseUrl is GitHub's API and that no proxy rewrites replies.",
    )
}
