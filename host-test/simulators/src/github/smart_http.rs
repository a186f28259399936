//! Clones and pushes, served by `git http-backend`.

use std::collections::BTreeSet;
use std::io::{self, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

use super::access::{Caller, Need};
use super::repository::{ARCHIVED, Pusher, Repository};
use super::settings::Protection;
use super::state::State;
use crate::{Request, Response};

/// Refuses the refs that `$RULES` lists, one a line, each followed by its reason.
const UPDATE_HOOK: &str = r#"#!/bin/sh
printf '%s\n' "$RULES" | while read -r ref reason; do
  if [ "$ref" = "$1" ]; then echo "error: $reason" >&2; exit 1; fi
done
"#;

/// The owner, repository and endpoint of a request from git.
pub fn route(request: &Request) -> Option<(&str, &str, &str)> {
    let (owner, rest) = request.path.strip_prefix('/')?.split_once('/')?;
    let (name, endpoint) = rest.split_once('/')?;
    matches!(endpoint, "info/refs" | "git-upload-pack" | "git-receive-pack")
        .then(|| (owner, name.strip_suffix(".git").unwrap_or(name), endpoint))
}

pub fn serve(
    state: &mut State,
    request: &Request,
    (owner, name, endpoint): (&str, &str, &str),
) -> Response {
    let refuse = |status, message: &str| Response::bytes(status, "text/plain", message.to_owned());
    let challenge = || {
        refuse(401, "Invalid username or token.").with("www-authenticate", "Basic realm=\"GitHub\"")
    };
    let Ok(caller) = state.authenticate(request) else { return challenge() };
    let caller = caller.as_ref();
    let pushing = endpoint == "git-receive-pack"
        || request.parameter("service").is_some_and(|service| service == "git-receive-pack");
    let need = if pushing { Need::WriteContents } else { Need::ReadContents };
    let repo = state.find(owner, name).filter(|repo| state.can_see(caller, repo));
    let repo = match (repo, caller) {
        (Some(repo), _) if state.permit(caller, repo, need).is_ok() => repo,
        (_, None) => return challenge(),
        (None, _) => return refuse(404, "Repository not found."),
        (Some(repo), Some(caller)) => {
            let message =
                format!("Permission to {}.git denied to {}.", repo.full_name(), caller.login());
            return refuse(403, &message);
        }
    };
    if pushing && repo.settings.archived {
        return refuse(403, ARCHIVED);
    }

    let (id, before) = (repo.id, repo.git.refs());
    let response = run_backend(repo, request, endpoint, caller)
        .unwrap_or_else(|error| refuse(501, &format!("git http-backend did not run: {error}")));
    let after = repo.git.refs();
    for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        if before.get(name) != after.get(name) {
            state.ref_moved(id, name, before.get(name).copied(), Pusher { caller, graphql: false });
        }
    }
    response
}

fn rules(repo: &Repository) -> String {
    let line = |branch| {
        let name = format!("refs/heads/{branch}");
        let (rule, reason) = repo.broken_rule(&name, false)?;
        let title = match rule {
            Protection::Classic => "GH006: Protected branch update failed",
            _ => "GH013: Repository rule violations found",
        };
        Some(format!("{name} {title} for {name}. {reason}\n"))
    };
    repo.settings.protection.keys().filter_map(line).collect()
}

fn run_backend(
    repo: &Repository,
    request: &Request,
    endpoint: &str,
    caller: Option<&Caller>,
) -> io::Result<Response> {
    let hook = repo.git.path().join("hooks/update");
    if !hook.exists() {
        fs::create_dir_all(repo.git.path().join("hooks"))?;
        fs::write(&hook, UPDATE_HOOK)?;
        fs::set_permissions(&hook, fs::Permissions::from_mode(0o755))?;
    }
    let mut input = tempfile::tempfile()?;
    input.write_all(&request.body)?;
    input.rewind()?;
    let header = |name| request.header(name).unwrap_or_default();
    let output = Command::new("git")
        .arg("http-backend")
        .env_clear()
        .env("PATH", env::var_os("PATH").unwrap_or_default())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("GIT_HTTP_EXPORT_ALL", "1")
        .env("GIT_PROTOCOL", header("git-protocol"))
        .env("PATH_TRANSLATED", repo.git.path().join(endpoint))
        .env("REQUEST_METHOD", &request.method)
        .env("QUERY_STRING", &request.query)
        .env("CONTENT_TYPE", header("content-type"))
        .env("CONTENT_LENGTH", request.body.len().to_string())
        .env("HTTP_CONTENT_ENCODING", header("content-encoding"))
        .env("REMOTE_USER", caller.map_or("anonymous", Caller::login))
        .env("RULES", rules(repo))
        .stdin(input)
        .output()?;
    parse_cgi(&output.stdout)
        .ok_or_else(|| io::Error::other(String::from_utf8_lossy(&output.stderr)))
}

fn parse_cgi(output: &[u8]) -> Option<Response> {
    let end = output.windows(4).position(|window| window == b"\r\n\r\n")?;
    let mut response = Response { body: output[end + 4..].to_vec().into(), ..Response::empty(200) };
    for line in str::from_utf8(&output[..end]).ok()?.lines() {
        match line.split_once(": ")? {
            ("Status", status) => response.status = status.get(..3)?.parse().ok()?,
            (name, value) => response = response.with(name, value),
        }
    }
    Some(response)
}
