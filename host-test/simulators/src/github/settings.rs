//! What a test can choose: GitHub's quirks and limits, tokens, and a repository's settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::merging::MergeSettings;

const MIB: usize = 1024 * 1024;

/// Limits, and a switch for each behaviour on which the evidence is unsure.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    /// REST at `/api/v3`, GraphQL at `/api/graphql`, sites under `/pages`, no rate limit.
    pub enterprise: bool,
    /// With `enterprise`, GHE.com: no server version, and sites at addresses that GitHub picks.
    pub data_residency: bool,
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
    /// The tree entries that one GraphQL query may list. GitHub does not say where it stops.
    pub max_query_entries: usize,
    pub large_query: LargeQuery,
    pub secret_error_type: Option<String>,
    pub collision_error_type: Option<String>,
    pub missing_branch_message: String,
    pub missing_user_agent_status: u16,
    /// Requests an hour for each token, for REST and again for GraphQL.
    pub rate_limit: u32,
    pub secondary_limits: Option<SecondaryLimits>,
    /// How many REST requests to a repository made through the API fail at first, and how.
    pub new_repository_lag: u32,
    pub new_repository_status: u16,
    pub builds: Builds,
    /// Whether creating `gh-pages` turns Pages on.
    pub auto_enable_pages: bool,
    /// Whether `PUT pages` starts a build.
    pub source_change_builds: bool,
    pub graphql_commits_build: bool,
    pub app_commits_build: bool,
    /// Past this many, a commit starts no build. GitHub's limit of 10 is a soft one.
    pub builds_per_hour: Option<usize>,
    /// The organisations whose owners allow no new Pages site.
    pub pages_forbidden_in: Vec<String>,
    pub cdn_ignores_query: bool,
    pub deploy_purges_cdn: bool,
    /// Whether `builds/latest` is 404 before any build, or a queued build of no commit.
    pub no_build_is_404: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enterprise: false,
            data_residency: false,
            lost_race: LostRace::Alternate,
            missing_file_is_error: true,
            max_files_per_commit: None,
            max_commit_bytes: 40_000_000,
            max_blob_bytes: 40 * MIB,
            max_inline_tree_bytes: 2_500_000,
            inline_tree_status: 422,
            max_tree_entries: 100_000,
            max_query_entries: 2000,
            large_query: LargeQuery::ResourceLimits,
            secret_error_type: Some("FORBIDDEN".into()),
            collision_error_type: Some("UNPROCESSABLE".into()),
            missing_branch_message: "Could not resolve to a Ref.".into(),
            missing_user_agent_status: 403,
            rate_limit: 5000,
            secondary_limits: Some(SecondaryLimits::default()),
            new_repository_lag: 0,
            new_repository_status: 409,
            builds: Builds::Instant,
            auto_enable_pages: true,
            source_change_builds: false,
            graphql_commits_build: true,
            app_commits_build: false,
            builds_per_hour: None,
            pages_forbidden_in: Vec::new(),
            cdn_ignores_query: true,
            deploy_purges_cdn: true,
            no_build_is_404: true,
        }
    }
}

/// What one user may do, with all their tokens together. A read costs one point and a write five.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SecondaryLimits {
    pub rest_points_per_minute: usize,
    pub graphql_points_per_minute: usize,
    /// Every REST POST counts as creating content.
    pub content_per_minute: usize,
    pub content_per_hour: usize,
    /// GitHub does not say whether a GraphQL mutation counts too.
    pub mutations_create_content: bool,
    /// New repositories within ten minutes. Reports say five to nine.
    pub quick_repositories: usize,
    pub repository_block: RepositoryBlock,
}

impl Default for SecondaryLimits {
    fn default() -> Self {
        Self {
            rest_points_per_minute: 900,
            graphql_points_per_minute: 2000,
            content_per_minute: 80,
            content_per_hour: 500,
            mutations_create_content: false,
            quick_repositories: 9,
            repository_block: RepositoryBlock::TooQuickly,
        }
    }
}

/// How one repository too many is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RepositoryBlock {
    /// 422, "You have created too many repositories, too quickly".
    TooQuickly,
    /// A secondary limit that names no time.
    Secondary,
}

/// How a query that lists too much ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LargeQuery {
    /// Part of the data, and `RESOURCE_LIMITS_EXCEEDED`.
    ResourceLimits,
    /// HTTP 504, which GitHub sends after ten seconds.
    Timeout,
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
    pub merging: MergeSettings,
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
