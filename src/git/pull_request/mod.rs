//! Pull requests of the GitHub repository that a remote names.

mod checkout;
mod create;
mod merge;
mod node;
mod read;
mod readiness;
mod write;

pub use create::Proposal;
pub use merge::Merge;
pub use read::{Details, PullRequest, State};
pub use readiness::{Method, Readiness};
pub use write::Edit;

use super::{
    Done, Repository,
    change::Risk,
    offer::{GH_LOGIN, TOKEN_VARIABLES},
    remote::{Remote, UPSTREAM},
};
use crate::{
    error::{Error, Result},
    github::{Api, Endpoint, Repo, host_and_path},
    host::{
        credentials::{self, Source},
        git,
    },
    screening::Screening,
    text, wording,
};

const MAX_TITLE: usize = 256;
const MAX_BODY: usize = 65_536;
const MAX_BODY_SHOWN: usize = 2000;
const PERMISSIONS: &str = "On this repository, the token needs Pull requests: read and write, and Contents: read. A merge needs Contents: write, and a user who may push.";

pub struct PullRequests<'a> {
    local: Repository<'a>,
    api: Api,
    /// Where the pull requests are, which is not where a fork pushes.
    remote: Remote,
    pub repo: Repo,
}

pub struct Changed {
    pub done: Done,
    pub pull_request: PullRequest,
}

impl<'a> PullRequests<'a> {
    pub fn open(local: Repository<'a>, remote: Option<&str>) -> Result<Self> {
        let named = remote.or(local.has_remote(UPSTREAM).then_some(UPSTREAM));
        let remote = match named {
            None if local.has_remote(&local.options.default_remote) => {
                local.remote(&local.options.default_remote)?
            }
            _ => local.fetch_remote(named, local.head()?.branch.as_deref())?,
        };
        let repo = repo_at(&local, &remote, &remote.url)?;
        let api = sign_in(&local.options.endpoint)?;
        Ok(Self { local, api, remote, repo })
    }

    fn path(&self, rest: &str) -> String {
        format!("/repos/{}/{rest}", self.repo)
    }

    /// The remote that a branch is pushed to, and its repository.
    fn home_of(&self, branch: &str) -> Result<(Remote, Repo)> {
        let remote = self.local.push_remote(None, branch).unwrap_or_else(|_| self.remote.clone());
        let repo = repo_at(&self.local, &remote, remote.push_urls.first().unwrap_or(&remote.url))?;
        Ok((remote, repo))
    }

    /// For a change that runs no git.
    fn approve(&self, question: String, risk: Risk) -> Result<()> {
        self.local.ask(question, risk)?;
        git::lock(&self.local.place.common_dir);
        Ok(())
    }

    /// Checks and screens the words that are about to be posted.
    fn screen(&self, title: Option<&str>, body: Option<&str>) -> Result<()> {
        let length = body.map_or(0, |body| body.chars().count());
        if length > MAX_BODY {
            return Err(Error::argument(
                format!("body has {length} characters."),
                format!("GitHub takes at most {MAX_BODY}."),
            ));
        }
        let mut screening = Screening::new(self.local.options.block_secrets);
        for (place, words) in [("the title", title), ("the body", body)] {
            screening.check(place, words.unwrap_or_default().as_bytes());
        }
        screening.settle(&format!("posted in {}", self.repo), self.local.caller).map(drop)
    }

    fn name(&self, pull: &PullRequest) -> String {
        format!("{}#{} {}", self.repo, pull.number, text::quoted(&pull.title))
    }
}

/// The URL as git uses it, or else as it is written: `insteadOf` may lead to a mirror or an ssh alias.
fn repo_at(local: &Repository, remote: &Remote, url: &str) -> Result<Repo> {
    let endpoint = &local.options.endpoint;
    let written = local.settings.get(&format!("remote.{}.url", remote.name));
    let mut urls = [url].into_iter().chain(written).filter_map(host_and_path);
    let found = urls.find_map(|(host, path)| {
        let host = if is_alias(&host, endpoint.web_host()) { endpoint.web_host() } else { &host };
        Repo::at(host, &path, endpoint)
    });
    found.ok_or_else(|| {
        let hint = match host_and_path(url) {
            Some((host, _)) if host != endpoint.web_host() => format!(
                "Use another remote. Or, if that host is a GitHub, {}set apiBaseUrl of git-workbench to {}; gh's login for it is then used.",
                wording::have_user(),
                text::quoted(&api_of(&host))
            ),
            _ => "Use another remote.".to_owned(),
        };
        Error::new(
            "not-github",
            format!("The remote {} is not a repository on {}, so nothing was sent.", remote.describe(), endpoint.web_host()),
            hint,
        )
    })
}

/// GitHub's ssh on port 443, or an ssh alias for a second account, such as `github.com-work`.
fn is_alias(host: &str, of: &str) -> bool {
    let suffix = host.strip_prefix(of).and_then(|rest| rest.strip_prefix('-'));
    host.strip_prefix("ssh.") == Some(of) || suffix.is_some_and(|name| !name.contains('.'))
}

fn api_of(host: &str) -> String {
    match host == "github.com" || host.ends_with(".ghe.com") {
        true => format!("https://api.{host}"),
        false => format!("https://{host}/api/v3"),
    }
}

/// On an Enterprise host its own login comes first, since `GH_TOKEN` is usually github.com's.
fn sign_in(endpoint: &Endpoint) -> Result<Api> {
    let mut bindings = TOKEN_VARIABLES.to_vec();
    bindings.insert(if endpoint.is_enterprise() { 0 } else { bindings.len() }, GH_LOGIN);
    // An agent can write the project's `.env`, and must not choose the account.
    let usable =
        |name: &&str| credentials::find(name).is_some_and(|source| source != Source::ProjectEnv);
    let binding = bindings.into_iter().find(usable).ok_or_else(|| {
        let host = endpoint.web_host();
        Error::new(
            "no-token",
            format!("There is no GitHub token for {host}."),
            wording::for_panel(
                wording::user_must(&format!("run gh auth login --hostname {host}, or export GH_TOKEN. A token must never be pasted into a chat.")),
                format!("Run gh auth login --hostname {host}, or export GH_TOKEN before DSH starts. The token in Settings is only for publishing."),
            ),
        )
    })?;
    Ok(Api::new(endpoint.clone(), binding, binding))
}

/// The hints of [`crate::github`] are about publishing.
pub fn with_own_hint(error: Error) -> Error {
    let hint = match error.code {
        "permission-denied" => PERMISSIONS,
        "protected-branch" | "github-refused" => wording::for_panel(
            "Deal with what GitHub says. The action view shows checks and reviews.",
            "Deal with what GitHub says.",
        ),
        _ => return error,
    };
    Error { hint: hint.into(), ..error }
}

fn checked_title(title: &str) -> Result<String> {
    text::line("title", title, MAX_TITLE)
}

fn shown_body(body: &str) -> String {
    text::quoted(&text::shorten(&text::collapse_whitespace(body), MAX_BODY_SHOWN))
}

fn changed(summary: String, pull_request: PullRequest) -> Changed {
    Changed { done: Done { summary, changed: true, ..Done::default() }, pull_request }
}
