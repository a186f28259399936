//! Requests to html.run. Each is sent once: failed attempts count against the service's limit.

use serde::Serialize;
use serde_json::Value;

use super::profile::{BINDING, Profile};
use crate::{
    error::Error,
    host::http::{self, FailureKind},
    text::{self, quoted},
    wording::{self, Place},
};

/// The version of the official client whose protocol this is, and who is speaking it.
pub const CLIENT_VERSION: &str = "2.0.0+dsh-pages";

const UNKNOWN_TOKEN: &str = "无效的 token";
const MAX_REPLY_BYTES: u64 = 1 << 20;
const MAX_WORDS: usize = 300;

pub struct Route {
    path: &'static str,
    with_token: bool,
    stall_ms: u32,
}

pub const START: Route = Route { path: "/api/cli/auth/start", with_token: false, stall_ms: 20_000 };
pub const PAIR: Route = Route { path: "/api/cli/bind/confirm", ..START };
pub const BIND: Route = Route { path: "/api/token/bind", with_token: true, stall_ms: 15_000 };
pub const STATUS: Route = Route { path: "/api/token/status", ..BIND };
const PUBLISH: Route = Route { path: "/api/publish", with_token: true, stall_ms: 30_000 };

pub enum Fault {
    /// The service does not know the token, or it is not confirmed yet.
    UnknownToken,
    Refused {
        code: i64,
        message: String,
    },
    RateLimited {
        seconds: Option<u32>,
    },
    /// An older server.
    NoRoute,
    /// Says nothing about the token.
    NoAnswer {
        cause: String,
        maybe_applied: bool,
    },
}

pub fn get(profile: &Profile, route: &Route) -> Result<Value, Fault> {
    send(profile, route, "GET", Vec::new())
}

pub fn post(profile: &Profile, route: &Route, body: &impl Serialize) -> Result<Value, Fault> {
    send(profile, route, "POST", serde_json::to_vec(body).expect("a body has string keys"))
}

/// `rest` is an object with at least one key.
pub fn publish(profile: &Profile, html: &str, rest: &impl Serialize) -> Result<Value, Fault> {
    let rest = serde_json::to_string(rest).expect("a body has string keys");
    // serde_json escapes a byte at a time, which took a third of a publish with images.
    let mut body = String::with_capacity(html.len() + html.len() / 8 + rest.len());
    body.push_str(r#"{"html":""#);
    v_jsonescape::escape_string(html, &mut body);
    body.extend([r#"","#, &rest[1..]]);
    send(profile, &PUBLISH, "POST", body.into_bytes())
}

fn send(profile: &Profile, route: &Route, method: &str, body: Vec<u8>) -> Result<Value, Fault> {
    let agent = concat!("dsh-pages/", env!("CARGO_PKG_VERSION"));
    let mut headers = vec![("accept", "application/json"), ("user-agent", agent)];
    headers.extend((!body.is_empty()).then_some(("content-type", "application/json")));
    let request = http::Request {
        method: method.into(),
        url: format!("{}{}", profile.server, route.path),
        headers: headers.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
        body,
        credential: route.with_token.then(|| BINDING.into()),
        max_reply_bytes: MAX_REPLY_BYTES,
        stall_ms: route.stall_ms,
    };
    match http::fetch(&[request]).remove(0) {
        Ok(response) => open_envelope(&response),
        Err(http::Failure { kind, maybe_sent, detail }) => Err(Fault::NoAnswer {
            cause: match kind {
                FailureKind::Stalled => "it stopped answering".into(),
                _ => text::shorten(&detail, MAX_WORDS),
            },
            maybe_applied: maybe_sent,
        }),
    }
}

fn open_envelope(response: &http::Response) -> Result<Value, Fault> {
    let mut envelope: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let message = words(&envelope["message"]).unwrap_or_default();
    let status = response.status;
    let no_answer = |maybe_applied| Fault::NoAnswer {
        cause: format!("it answered HTTP {status} with no result"),
        maybe_applied,
    };
    Err(match (envelope["code"].as_i64(), status) {
        (Some(200), _) => return Ok(envelope["data"].take()),
        (_, 500..) => no_answer(true),
        (Some(429), _) | (_, 429) => {
            let wait = response.headers.iter().find(|(name, _)| name == "retry-after");
            Fault::RateLimited { seconds: wait.and_then(|(_, seconds)| seconds.parse().ok()) }
        }
        (Some(_), _) if message == UNKNOWN_TOKEN => Fault::UnknownToken,
        (Some(code), _) => Fault::Refused { code, message },
        (None, 404) => Fault::NoRoute,
        (None, 413) => Fault::Refused { code: 413, message },
        (None, _) => no_answer(status < 300),
    })
}

/// Text from the service, as one bounded line with nothing hidden in it. Show it [`quoted`].
pub fn words(value: &Value) -> Option<String> {
    text::to_line(value.as_str()?, MAX_WORDS)
}

impl Fault {
    /// For a success that lacks what it should hold.
    pub fn incomplete(missing: &str) -> Self {
        Self::NoAnswer { cause: format!("its reply has no usable {missing}"), maybe_applied: true }
    }

    pub fn explain(self, profile: &Profile) -> Error {
        let server = &profile.server;
        match self {
            Self::UnknownToken if profile.pending_code().is_some() => Error::new(
                "activation-pending",
                "This computer's activation has not been confirmed yet.",
                super::activation_hint(),
            ),
            Self::UnknownToken => Error::new(
                "bad-token",
                format!("{server} does not know the token."),
                match profile.token_is_from_variable() {
                    true => wording::user_must("correct or unset HTMLRUN_TOKEN."),
                    false => format!("Activate this computer again with {}.", Place::SignIn),
                },
            ),
            Self::Refused { code, message } => Error::new(
                "service-refused",
                format!("{server} refused with code {code}. Its words: {}.", quoted(&message)),
                match code {
                    413 => "Publish fewer or smaller files.".to_owned(),
                    _ => format!(
                        "{}A suspended, revoked or expired token is managed at {server}/web/tokens.",
                        wording::for_person("Tell the user. ", "")
                    ),
                },
            ),
            Self::RateLimited { seconds } => Error::new(
                "rate-limited",
                format!("{server} has had too many requests."),
                format!(
                    "Wait {} before trying again: failed attempts count too.",
                    seconds.map_or("a few minutes".into(), |seconds| format!("{seconds} s"))
                ),
            ),
            Self::NoRoute => Error::new(
                "service-too-old",
                format!("{server} does not offer this."),
                format!(
                    "Check the address. An older server takes {}, with a token from {server}/web/tokens.",
                    wording::for_each(
                        "login",
                        "`dsh-pages htmlrun login`",
                        "`dsh-pages htmlrun login`"
                    )
                ),
            ),
            Self::NoAnswer { cause, .. } => Error::new(
                "service-unavailable",
                format!("{server} is not available: {cause}."),
                "This says nothing about the token, which is as it was. Try again later.",
            ),
        }
    }
}
