//! Sends a wave of requests, following redirects, waiting out rate limits and retrying outages.

use super::{Api, Reply, graphql, reply::said};
use crate::{
    error::Error,
    host::{
        self,
        http::{self, Failure, FailureKind, Request, Response},
        runtime,
    },
    text,
};

const MAX_ATTEMPTS: u32 = 5;
const MAX_WAIT_SECONDS: u64 = 120;
/// GitHub's advice for a limit that names no time.
const DEFAULT_WAIT_SECONDS: u64 = 60;

pub enum Unanswered {
    NotApplied(Error),
    MaybeApplied(Error),
}

impl Unanswered {
    pub fn into_error(self) -> Error {
        let (Self::NotApplied(error) | Self::MaybeApplied(error)) = self;
        error
    }
}

enum Verdict {
    Done(Result<Reply, Unanswered>),
    Redirect(String),
    /// Worth another attempt: after these seconds, or else a short pause.
    Again(Unanswered, Option<u64>),
}

pub fn exchange(
    api: &Api,
    mut requests: Vec<Request>,
    repeatable: bool,
) -> Vec<Result<Reply, Unanswered>> {
    let mut places: Vec<usize> = (0..requests.len()).collect();
    let mut answers = Vec::new();
    for attempt in 1.. {
        if requests.is_empty() {
            break;
        }
        let outcomes = http::fetch(&requests);
        let sent = std::mem::take(&mut places).into_iter().zip(std::mem::take(&mut requests));
        let (mut wait, mut pause) = (None, false);
        for ((place, mut request), outcome) in sent.zip(outcomes) {
            let verdict = match outcome {
                Ok(response) => judge_response(api, &request, response, attempt),
                Err(failure) => judge_failure(api, &failure, attempt),
            };
            let answer = match verdict {
                Verdict::Done(answer) => Some(answer),
                Verdict::Redirect(url) => {
                    request.url = url;
                    None
                }
                Verdict::Again(why, _) if attempt >= MAX_ATTEMPTS => Some(Err(why)),
                Verdict::Again(why @ Unanswered::MaybeApplied(_), _) if !repeatable => {
                    Some(Err(why))
                }
                Verdict::Again(_, seconds) => {
                    (wait, pause) = (wait.max(seconds), true);
                    None
                }
            };
            match answer {
                Some(answer) => answers.push((place, answer)),
                None => {
                    places.push(place);
                    requests.push(request);
                }
            }
        }
        if let Some(seconds) = wait {
            runtime::progress(&format!("Waiting {seconds} s for GitHub's rate limit"));
            runtime::sleep(seconds as u32 * 1000);
        } else if pause {
            host::back_off(attempt, 125, 2000);
        }
    }
    answers.sort_by_key(|(place, _)| *place);
    answers.into_iter().map(|(_, answer)| answer).collect()
}

fn judge_response(api: &Api, request: &Request, response: Response, attempt: u32) -> Verdict {
    // Any other reply may be a published file that only looks like an error.
    let is_graphql = request.url == api.endpoint.graphql();
    let trouble = is_graphql.then(|| graphql::Trouble::in_body(&response.body)).flatten();
    let reply = Reply(response);
    let limited = match reply.status() {
        200 => trouble == Some(graphql::Trouble::RateLimit),
        403 => reply.header("retry-after").is_some() || reply.message().contains("rate limit"),
        status => status == 429,
    };
    if limited {
        return judge_rate_limit(&reply, attempt);
    }
    let here = |url: &&str| url.starts_with(&format!("{}/", api.endpoint.origin()));
    match (reply.status(), reply.header("location").filter(here)) {
        (401, _) => Verdict::Done(Err(Unanswered::NotApplied(api.bad_token()))),
        (301 | 302 | 307 | 308, Some(url)) if attempt < MAX_ATTEMPTS => {
            Verdict::Redirect(url.to_owned())
        }
        (status, _) if status >= 500 || trouble == Some(graphql::Trouble::Outage) => {
            let error = Error::new(
                "github-unavailable",
                format!("GitHub failed with HTTP {status}: {}.", said(&reply.message())),
                "Try again in a few minutes.",
            );
            Verdict::Again(Unanswered::MaybeApplied(error), None)
        }
        _ => Verdict::Done(Ok(reply)),
    }
}

fn judge_rate_limit(reply: &Reply, attempt: u32) -> Verdict {
    let number = |name| reply.header(name)?.parse::<u64>().ok();
    let now = runtime::now() / 1000;
    let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0));
    let seconds = number("retry-after")
        .or(reset.map(|reset| reset.saturating_sub(now).saturating_add(1)))
        .unwrap_or(DEFAULT_WAIT_SECONDS * u64::from(attempt));
    let until = text::timestamp(now.saturating_add(seconds).saturating_mul(1000));
    let why = Unanswered::NotApplied(Error::new(
        "rate-limited",
        "GitHub's rate limit for this token is used up.",
        format!("Try again after {until}."),
    ));
    if seconds > MAX_WAIT_SECONDS {
        Verdict::Done(Err(why))
    } else {
        Verdict::Again(why, Some(seconds))
    }
}

fn judge_failure(api: &Api, failure: &Failure, attempt: u32) -> Verdict {
    let (code, cause) = match failure.kind {
        FailureKind::Denied => ("request-denied", "was denied by the host"),
        FailureKind::Network => ("network", "failed"),
        FailureKind::Stalled => ("network", "stalled"),
        FailureKind::TooLarge => ("reply-too-large", "got a reply that is too large"),
    };
    let error = Error::new(
        code,
        format!("A request to {} {cause}: {}.", api.endpoint.origin(), failure.detail),
        "Check the connection, any proxy and apiBaseUrl, then try again.",
    );
    let why = if failure.maybe_sent {
        Unanswered::MaybeApplied(error)
    } else {
        Unanswered::NotApplied(error)
    };
    match failure.kind {
        FailureKind::Network => Verdict::Again(why, None),
        // Each stall has cost a long wait already.
        FailureKind::Stalled if attempt == 1 => Verdict::Again(why, None),
        _ => Verdict::Done(Err(why)),
    }
}
