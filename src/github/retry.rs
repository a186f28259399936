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
/// Racing writers meet a limit many times over, each time briefly, so the waits are not counted.
const MAX_TOTAL_WAIT_SECONDS: u64 = 300;
const PROGRESS_SECONDS: u64 = 20;
/// GitHub's advice.
const BETWEEN_WRITES_MS: u32 = 1000;
/// GitHub's advice for a limit that names no time.
const DEFAULT_WAIT_SECONDS: u64 = 60;

/// When a request that got no usable answer is sent again.
#[derive(Clone, Copy, PartialEq)]
pub enum Retry {
    Always,
    /// Only while it is certain to have had no effect.
    UnlessApplied,
    /// For a query that may be too large, which GitHub takes ten seconds to give up on.
    UnlessGitHubFails,
    Never,
}

impl Retry {
    fn allows(self, why: &Unanswered) -> bool {
        match (self, why) {
            (Self::Never, _) | (Self::UnlessApplied, Unanswered::MaybeApplied(_)) => false,
            (Self::UnlessGitHubFails, Unanswered::MaybeApplied(error)) => {
                error.code != "github-unavailable"
            }
            _ => true,
        }
    }
}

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
    /// Worth another attempt after a short pause.
    Again(Unanswered),
    /// A rate limit asks for a wait of these seconds.
    Limited(Unanswered, u64),
}

/// The waits for a rate limit so far.
#[derive(Clone, Copy, Default)]
struct Waited {
    times: u64,
    seconds: u64,
}

pub fn exchange(api: &Api, wave: Vec<(Request, Retry)>) -> Vec<Result<Reply, Unanswered>> {
    let (mut requests, retries): (Vec<_>, Vec<_>) = wave.into_iter().unzip();
    let mut places: Vec<usize> = (0..requests.len()).collect();
    let mut answers = Vec::new();
    let (mut attempt, mut waited) = (1, Waited::default());
    while !requests.is_empty() {
        let outcomes = http::fetch(&requests);
        let sent = std::mem::take(&mut places).into_iter().zip(std::mem::take(&mut requests));
        let (mut wait, mut pause) = (None, false);
        for ((place, mut request), outcome) in sent.zip(outcomes) {
            let verdict = match outcome {
                Ok(response) => judge_response(api, &request, response, attempt, waited),
                Err(failure) => judge_failure(api, &failure, attempt),
            };
            let answer = match verdict {
                Verdict::Done(answer) => Some(answer),
                Verdict::Redirect(url) => {
                    request.url = url;
                    None
                }
                Verdict::Again(why) | Verdict::Limited(why, _) if !retries[place].allows(&why) => {
                    Some(Err(why))
                }
                Verdict::Again(why) if attempt >= MAX_ATTEMPTS => Some(Err(why)),
                Verdict::Again(_) => {
                    pause = true;
                    None
                }
                Verdict::Limited(_, seconds) => {
                    wait = wait.max(Some(seconds));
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
            wait_for_limit(seconds, "");
            waited = Waited { times: waited.times + 1, seconds: waited.seconds + seconds };
            continue;
        }
        let is_rest_write =
            |request: &Request| request.method != "GET" && request.url != api.endpoint.graphql();
        if pause && requests.iter().any(is_rest_write) {
            pause_before_rewrite(attempt - 1);
        } else if pause {
            host::back_off(attempt, 125, 2000);
        }
        attempt += 1;
    }
    answers.sort_by_key(|(place, _)| *place);
    answers.into_iter().map(|(_, answer)| answer).collect()
}

/// Sleeps between a write that failed and the next try, longer with each `attempt`.
pub fn pause_before_rewrite(attempt: u32) {
    runtime::sleep(BETWEEN_WRITES_MS);
    host::back_off(attempt, 250, 4000);
}

/// Counts down aloud, after the words in `done_so_far`.
pub(super) fn wait_for_limit(mut seconds: u64, done_so_far: &str) {
    while seconds > 0 {
        runtime::progress(&format!("{done_so_far}Waiting {seconds} s for GitHub's rate limit"));
        let step = seconds.min(PROGRESS_SECONDS);
        runtime::sleep(step as u32 * 1000);
        seconds -= step;
    }
}

fn judge_response(
    api: &Api,
    request: &Request,
    response: Response,
    attempt: u32,
    waited: Waited,
) -> Verdict {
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
        return judge_rate_limit(&reply, waited);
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
            Verdict::Again(Unanswered::MaybeApplied(error))
        }
        _ => Verdict::Done(Ok(reply)),
    }
}

fn judge_rate_limit(reply: &Reply, waited: Waited) -> Verdict {
    let number = |name| reply.header(name)?.parse::<u64>().ok();
    let now = runtime::now() / 1000;
    let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0));
    let seconds = number("retry-after")
        .or(reset.map(|reset| reset.saturating_sub(now).saturating_add(1)))
        .unwrap_or(DEFAULT_WAIT_SECONDS * (waited.times + 1))
        .max(waited.times + 1);
    let until = text::timestamp(now.saturating_add(seconds).saturating_mul(1000));
    let why = Unanswered::NotApplied(Error::new(
        "rate-limited",
        "GitHub's rate limit for this token is used up.",
        format!("Try again after {until}."),
    ));
    if seconds > MAX_WAIT_SECONDS || waited.seconds + seconds > MAX_TOTAL_WAIT_SECONDS {
        Verdict::Done(Err(why))
    } else {
        Verdict::Limited(why, seconds)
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
        FailureKind::Network => Verdict::Again(why),
        // Each stall has cost a long wait already.
        FailureKind::Stalled if attempt == 1 => Verdict::Again(why),
        _ => Verdict::Done(Err(why)),
    }
}
