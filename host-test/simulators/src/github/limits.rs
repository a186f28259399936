//! Rate limits: the hourly quota, and each form of refusal.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::git::now;
use super::{is_graphql, rest};
use crate::{Effect, Request, Response};

const PRIMARY: &str = "API rate limit exceeded for user ID 1001.";
const ALREADY: &str = "API rate limit already exceeded for user ID 1001.";
const SECONDARY: &str =
    "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.";

/// A refusal, which takes the shape that fits the API that was called.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum RateLimit {
    /// The quota is spent for `reset_in` seconds. REST answers `status`, 403 or 429; GraphQL
    /// answers 200 with the type `RATE_LIMITED`.
    Primary { status: u16, reset_in: i64 },
    /// The same, but GraphQL's type is `RATE_LIMIT`.
    AlreadyExceeded { status: u16, reset_in: i64 },
    /// `status` is 403 or 429, or 200 for GraphQL's form, which REST then answers with 403.
    Secondary { status: u16, retry_after: Option<u64> },
}

impl RateLimit {
    /// Every form, each asking for a wait of `seconds` where it names one.
    pub fn all(seconds: u16) -> Vec<Self> {
        let reset_in = seconds.into();
        let mut all = vec![
            Self::Primary { status: 403, reset_in },
            Self::Primary { status: 429, reset_in },
            Self::AlreadyExceeded { status: 403, reset_in },
        ];
        for status in [200, 403, 429] {
            let waits = [Some(seconds.into()), None];
            all.extend(waits.map(|retry_after| Self::Secondary { status, retry_after }));
        }
        all
    }

    pub fn effect(self) -> Effect {
        Effect::Reply(Arc::new(move |request| self.response(request)))
    }

    pub(super) fn response(self, request: &Request) -> Response {
        let graphql = is_graphql(request);
        let under_200 = |kind, message| {
            Response::json(200, &json!({ "errors": [{ "type": kind, "message": message }] }))
        };
        let spent = |status, reset_in, kind, message| {
            let response =
                if graphql { under_200(kind, message) } else { rest::error(status, PRIMARY) };
            Quota { limit: 5000, used: 5000, reset: now() + reset_in }.stamp(request, response)
        };
        match self {
            Self::Primary { status, reset_in } => spent(status, reset_in, "RATE_LIMITED", PRIMARY),
            Self::AlreadyExceeded { status, reset_in } => {
                spent(status, reset_in, "RATE_LIMIT", ALREADY)
            }
            Self::Secondary { status, retry_after } => {
                let mut response = match status {
                    200 if graphql => under_200("RATE_LIMITED", SECONDARY),
                    200 => rest::error(403, SECONDARY),
                    _ => rest::error(status, SECONDARY),
                };
                if let Some(seconds) = retry_after {
                    response = response.with("retry-after", seconds);
                }
                Quota { limit: 5000, used: 1, reset: now() + 3600 }.stamp(request, response)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Quota {
    pub limit: u32,
    pub used: u32,
    reset: i64,
}

impl Quota {
    pub fn stamp(self, request: &Request, response: Response) -> Response {
        response
            .with("x-ratelimit-limit", self.limit)
            .with("x-ratelimit-remaining", self.limit.saturating_sub(self.used))
            .with("x-ratelimit-used", self.used)
            .with("x-ratelimit-reset", self.reset)
            .with("x-ratelimit-resource", if is_graphql(request) { "graphql" } else { "core" })
    }
}

/// Quotas by token and API.
#[derive(Default)]
pub struct Usage(HashMap<(String, bool), Quota>);

impl Usage {
    pub fn quota(&mut self, token: &str, request: &Request, limit: u32) -> &mut Quota {
        let fresh = Quota { limit, used: 0, reset: now() + 3600 };
        let quota = self.0.entry((token.into(), is_graphql(request))).or_insert(fresh);
        *quota = if quota.reset <= now() { fresh } else { Quota { limit, ..*quota } };
        quota
    }
}
