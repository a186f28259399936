//! What every API request passes first: user agent, token, version and quota.

use super::limits::RateLimit;
use super::state::State;
use super::{graphql, rest, smart_http};
use crate::{Request, Response};

const API_VERSIONS: [&str; 2] = ["2022-11-28", "2026-03-10"];
const ANONYMOUS_LIMIT: u32 = 60;

pub fn serve(state: &mut State, request: &Request) -> Response {
    if let Some(route) = smart_http::route(request) {
        return smart_http::serve(state, request, route);
    }
    if request.header("user-agent").is_none_or(str::is_empty) {
        let message = "Request forbidden by administrative rules. \
            Please make sure your request has a User-Agent header.";
        return Response::bytes(state.settings.missing_user_agent_status, "text/html", message);
    }
    let Ok(caller) = state.authenticate(request) else {
        return rest::error(401, "Bad credentials");
    };
    if request.header("x-github-api-version").is_some_and(|v| !API_VERSIONS.contains(&v)) {
        return rest::error(
            400,
            "The version in the X-GitHub-Api-Version header is not supported.",
        );
    }

    let enterprise = state.settings.enterprise;
    let (token, limit) = match &caller {
        Some(caller) => (caller.token.as_str(), state.settings.rate_limit),
        None => ("", ANONYMOUS_LIMIT),
    };
    let quota = *state.usage.quota(token, request, limit);
    if !enterprise && quota.used >= quota.limit {
        let refusal = RateLimit::Primary { status: 403, reset_in: 0 }.response(request);
        return quota.stamp(request, refusal);
    }

    let now = state.now();
    if !enterprise
        && let (Some(limits), Some(caller)) = (&state.settings.secondary_limits, &caller)
        && let Err(refusal) = state.recent.admit(limits, &caller.account, request, now)
    {
        return refusal;
    }

    let (graphql_path, rest_prefix) =
        if enterprise { ("/api/graphql", "/api/v3/") } else { ("/graphql", "/") };
    let response = if request.path == graphql_path && request.method == "POST" {
        match &caller {
            Some(caller) => graphql::serve(state, caller, request),
            None => rest::error(401, "This endpoint requires you to be authenticated."),
        }
    } else if let Some(path) = request.decoded_path().strip_prefix(rest_prefix) {
        rest::serve(state, caller.as_ref(), request, path)
    } else {
        rest::error(404, "Not Found")
    };
    state.repositories.values_mut().for_each(|repo| repo.end_request());

    if enterprise && state.settings.data_residency {
        return response;
    }
    if enterprise {
        return response.with("x-github-enterprise-version", "3.19.0");
    }
    let quota = state.usage.quota(token, request, limit);
    quota.used += u32::from(response.status != 304);
    quota.stamp(request, response)
}
