//! Secondary rate limits, which count what each user has asked for lately.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use serde_json::json;

use super::limits::RateLimit;
use super::settings::{RepositoryBlock, SecondaryLimits};
use super::{is_graphql, is_write, rest};
use crate::{Request, Response};

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
/// The shortest block that is reported after too many new repositories.
const REPOSITORY_WINDOW: Duration = Duration::from_secs(600);
const POINTS_PER_WRITE: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Counter {
    RestPoints,
    GraphqlPoints,
    ContentPerMinute,
    ContentPerHour,
    Repositories,
}

/// When each unit that a user has spent stops counting, soonest first.
#[derive(Default)]
pub struct Recent(HashMap<(String, Counter), VecDeque<Instant>>);

impl Recent {
    /// Counts the request, or refuses it. A refused request costs nothing.
    pub fn admit(
        &mut self,
        limits: &SecondaryLimits,
        user: &str,
        request: &Request,
        now: Instant,
    ) -> Result<(), Response> {
        let costs = costs(limits, request);
        for &(counter, cost) in &costs {
            let spent = self.0.entry((user.into(), counter)).or_default();
            spent.drain(..spent.partition_point(|&end| end <= now));
            let (most, window) = allowance(limits, counter);
            let Some(last_in_the_way) = (spent.len() + cost).checked_sub(most + 1) else {
                continue;
            };
            let wait = spent.get(last_in_the_way).map_or(window, |&end| end - now);
            return Err(refusal(limits, counter, wait, request));
        }
        for (counter, cost) in costs {
            let end = now + allowance(limits, counter).1;
            self.0.entry((user.into(), counter)).or_default().extend(vec![end; cost]);
        }
        Ok(())
    }
}

fn allowance(limits: &SecondaryLimits, counter: Counter) -> (usize, Duration) {
    match counter {
        Counter::RestPoints => (limits.rest_points_per_minute, MINUTE),
        Counter::GraphqlPoints => (limits.graphql_points_per_minute, MINUTE),
        Counter::ContentPerMinute => (limits.content_per_minute, MINUTE),
        Counter::ContentPerHour => (limits.content_per_hour, HOUR),
        Counter::Repositories => (limits.quick_repositories, REPOSITORY_WINDOW),
    }
}

/// The longest window comes first, so that a refusal names the longest wait.
fn costs(limits: &SecondaryLimits, request: &Request) -> Vec<(Counter, usize)> {
    let writes = is_write(request);
    let (points, creates) = match is_graphql(request) {
        true => (Counter::GraphqlPoints, writes && limits.mutations_create_content),
        false => (Counter::RestPoints, request.method == "POST"),
    };
    let mut costs = Vec::new();
    if creates && request.path.ends_with("/repos") {
        costs.push((Counter::Repositories, 1));
    }
    if creates {
        costs.extend([(Counter::ContentPerHour, 1), (Counter::ContentPerMinute, 1)]);
    }
    costs.push((points, if writes { POINTS_PER_WRITE } else { 1 }));
    costs
}

fn refusal(
    limits: &SecondaryLimits,
    counter: Counter,
    wait: Duration,
    request: &Request,
) -> Response {
    let retry_after = match (counter, limits.repository_block) {
        (Counter::Repositories, RepositoryBlock::TooQuickly) => {
            let message = "You have created too many repositories, too quickly. \
                Please try again later.";
            let detail = json!({ "resource": "Repository", "code": "custom", "message": message });
            return rest::validation_failed("Repository creation failed.", detail);
        }
        (Counter::Repositories, RepositoryBlock::Secondary) => None,
        _ => Some(wait.as_secs() + 1),
    };
    RateLimit::Secondary { status: 403, retry_after }.response(request)
}
