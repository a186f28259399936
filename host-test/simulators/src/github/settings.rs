//! What a test can choose: GitHub's quirks and limits, tokens, and a repository's settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const MIB: usize = 1024 * 1024;

/// Limits, and a switch for each behaviour on which the evidence is unsure.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    /// REST at `/api/v3`, GraphQL at `/api/graphql`, sites under `/pages`, no rate limit.
    pub enterprise: bool,
    pub lost_race: LostRace,
    /// Whether a missing `Commit.file` comes with a NOT_FOUND error beside its null.
    pub missing_file_is_error: bool,
    /// A cap on additions and deletions in `createCommitOnBranch`; one report says 100.
    pub max_files_per_commit: Option<usize>,
    /// The decoded size at which `createCommitOnBranch` fails.
    pub max_commit_bytes: usize,
    pub max_blob_bytes: usize,
    /// The inline content that one `POST git/trees` takes, and the status beyond it.
    pub max_inline_tree_bytes: usize,
    pub inline_tree_status: u16,
    /// Where a recursive tree is cut.
    pub max_tree_entries: usize,
    pub secret_error_type: Option<String>,
    pub collision_error_type: Option<String>,
    pub missing_branch_message: String,
    pub missing_user_agent_status: u16,
    /// Requests an hour for each token, for REST and again for GraphQL.
    pub rate_limit: u32,
    /// How many REST requests to a repository made through the API fail at first, and how.
    pub new_repository_lag: u32,
    pub new_repository_status: u16,
    pub builds: Builds,
    /// Whether creating `gh-pages` turns Pages on.
    pub auto_enable_pages: bool,
    pub graphql_commits_build: bool,
    pub app_commits_build: bool,
    /// Whether `builds/latest` is 404 before any build, or a queued build of no commit.
    pub no_build_is_404: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enterprise: false,
            lost_race: LostRace::Alternate,
            missing_file_is_error: true,
            max_files_per_commit: None,
            max_commit_bytes: 40_000_000,
            max_blob_bytes: 40 * MIB,
            max_inline_tree_bytes: 2_500_000,
            inline_tree_status: 422,
            max_tree_entries: 100_000,
            secret_error_type: Some("FORBIDDEN".into()),
            collision_error_type: Some("UNPROCESSABLE".into()),
            missing_branch_message: "Could not resolve to a Ref.".into(),
            missing_user_agent_status: 403,
            rate_limit: 5000,
            new_repository_lag: 0,
            new_repository_status: 409,
            builds: Builds::Instant,
            auto_enable_pages: false,
            graphql_commits_build: true,
            app_commits_build: true,
            no_build_is_404: true,
        }
    }
}

/// What the loser of a race for a branch is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LostRace {
    /// `STALE_DATA`; in REST, "Update is not a fast forward".
    Stale,
    /// `FORBIDDEN`, "is at … but expected …"; in REST, "Reference cannot be updated".
    Simultaneous,
    /// Each in turn, starting with `Stale`.
    Alternate,
}

/// How Pages builds that start from now on go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Builds {
    Instant,
    /// Building until [`Repo::finish_builds`](super::Repo::finish_builds).
    Hold,
    DelayMs(u64),
    Fail(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Access {
    None,
    Read,
    #[default]
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Read,
    Write,
    Maintain,
    Admin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Plan {
    /// No Pages for private repositories.
    #[default]
    Free,
    Paid,
}

/// What a token may do. The default is everything that its user may.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Grant {
    /// An App's token, installed on the account, and not a person's.
    pub app: bool,
    pub contents: Access,
    pub pages: Access,
    pub administration: Access,
    pub pull_requests: Access,
    pub checks: Access,
    /// Limits it to these repositories, as `owner/name`.
    pub repositories: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Protection {
    /// Classic protection that requires a pull request.
    Classic,
    /// A ruleset that requires a pull request.
    Ruleset,
    /// A ruleset that requires signatures, which only `createCommitOnBranch` gives.
    SignedCommits,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct RepoSettings {
    pub private: bool,
    pub archived: bool,
    pub description: Option<String>,
    pub homepage: Option<String>,
    pub topics: Vec<String>,
    /// By login.
    pub collaborators: BTreeMap<String, Role>,
    /// By branch.
    pub protection: BTreeMap<String, Protection>,
    /// Refuses content that holds a well-known kind of token.
    pub push_protection: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Site {
    pub branch: String,
    /// `/` or `/docs`.
    pub path: String,
    /// Built by a custom workflow, so that commits start no build.
    pub workflow: bool,
    pub cname: Option<String>,
    pub https_enforced: bool,
    /// False for a site that only members can see. This changes what the API says, no more.
    pub public: bool,
}

impl Site {
    pub fn new(branch: &str, path: &str) -> Self {
        let (branch, path) = (branch.into(), path.into());
        Self { branch, path, workflow: false, cname: None, https_enforced: true, public: true }
    }
}

impl Default for Site {
    fn default() -> Self {
        Self::new("gh-pages", "/")
    }
}
