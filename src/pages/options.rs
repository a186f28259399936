//! The `gh-pages-artifacts` row. `docs/configuration.md` describes each option.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::location::{self, SiteDir};
use crate::{
    config::{RowValues, settings::Choosable},
    consent::Policy,
    error::Result,
    github::{self, Branch, Endpoint, Repo, commit::Author},
    paths,
    row::{self, Audience},
    sources,
};

pub const REPOSITORY: Choosable = ("repository", &["owner", "repo"]);
pub const STRATEGY: Choosable = ("repoStrategy", &[]);
pub const BRANCH: Choosable = ("branch", &[]);
/// Options that shape a grant are not here: only the profile sets them.
pub const CHOOSABLE: &[Choosable] = &[
    REPOSITORY,
    STRATEGY,
    ("owner", &[]),
    ("repoPrefix", &[]),
    ("repoVisibility", &[]),
    BRANCH,
    ("commitAuthor", &[]),
    ("approval", &[]),
    ("blockSecrets", &[]),
    ("noindex", &[]),
];

const DEFAULT_CSP: &str = "object-src 'none'; base-uri 'none'";

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    #[default]
    Shared,
    PerArtifact,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Visibility {
    #[default]
    Public,
    Private,
}

impl Visibility {
    pub fn name(self) -> &'static str {
        match self {
            Self::Public => "public",
            Self::Private => "private",
        }
    }
}

pub struct Options {
    pub endpoint: Endpoint,
    pub token_env: String,
    pub owner: Option<String>,
    pub repo: String,
    pub repository: Option<Repo>,
    pub strategy: Strategy,
    pub repo_prefix: String,
    pub repo_visibility: Visibility,
    pub branch: Branch,
    /// Unset follows the real Pages source.
    pub site_dir: Option<SiteDir>,
    pub path_prefix: String,
    /// Ends in `/`.
    pub base_url: Option<String>,
    pub registry_dir: Option<String>,
    pub approval: Policy,
    pub audience: Audience,
    pub noindex: bool,
    pub block_secrets: bool,
    pub prompt_guidance: bool,
    pub bundled_skill: bool,
    pub csp: String,
    pub max_publish_bytes: u64,
    pub commit_author: Option<Author>,
}

impl Options {
    pub fn read(row: &RowValues) -> Result<Self> {
        const ADDRESS: &str = "an http or https address with no credentials, query or fragment";
        let text = |option, allowed, valid: fn(&str) -> bool| {
            row.text(option, allowed, |text| valid(text).then(|| text.to_owned()))
        };
        let endpoint = row
            .text(
                "apiBaseUrl",
                &format!("{ADDRESS}; plain http is for loopback only"),
                Endpoint::parse,
            )?
            .unwrap_or_default();
        let repository_rule =
            format!("owner/name, or a repository's URL on {}", endpoint.web_host());
        Ok(Self {
            token_env: text("tokenEnv", "the name of an environment variable, not the token itself", is_variable_name)?
                .unwrap_or_else(|| "GH_PAGES_TOKEN".into()),
            owner: text("owner", "a GitHub login of 1 to 39 letters, digits and hyphens", github::is_owner_name)?,
            repo: text("repo", "1 to 100 letters, digits and ._- without the owner", github::is_repo_name)?
                .unwrap_or_else(|| "dsh-artifacts".into()),
            repository: row.text("repository", &repository_rule, |text| Repo::parse(text, &endpoint))?,
            strategy: row.get("repoStrategy", "shared or per-artifact")?.unwrap_or_default(),
            repo_prefix: row
                .checked("repoPrefix", "0 to 40 letters, digits and ._-", |prefix: String| {
                    (prefix.len() <= 40 && github::is_repo_name(&format!("{prefix}a"))).then_some(prefix)
                })?
                .unwrap_or_else(|| "artifact-".into()),
            repo_visibility: row.get("repoVisibility", "public or private")?.unwrap_or_default(),
            branch: row
                .text("branch", Branch::RULE, Branch::parse)?
                .unwrap_or_else(|| Branch::parse("gh-pages").expect("a valid name")),
            site_dir: row.get("siteDir", "'' for the branch's root, or docs")?,
            path_prefix: row
                .text(
                    "pathPrefix",
                    "folder names that start with a letter or digit and go on with letters, digits and ._-",
                    location::path_prefix,
                )?
                .unwrap_or_default(),
            base_url: row.text("baseUrl", ADDRESS, |text| {
                Endpoint::plain_url(text).map(|url| format!("{}/", url.as_str().trim_end_matches('/')))
            })?,
            registry_dir: text("registryDir", "an absolute path", paths::is_absolute)?,
            approval: row::approval(row)?,
            audience: Audience::read(row)?,
            noindex: row.switch("noindex", true)?,
            block_secrets: row.switch("blockSecrets", true)?,
            prompt_guidance: row.switch("promptGuidance", true)?,
            bundled_skill: row.switch("bundledSkill", true)?,
            csp: row
                .checked("csp", "one line of text, or '' for no policy", |csp: String| {
                    (!csp.trim().contains(['\r', '\n'])).then(|| csp.trim().to_owned())
                })?
                .unwrap_or_else(|| DEFAULT_CSP.into()),
            max_publish_bytes: sources::max_publish_bytes(row)?,
            commit_author: row
                .checked("commitAuthor", "a name and an email, both or neither", AuthorFields::author)?
                .flatten(),
            endpoint,
        })
    }

    /// The shared repository, as far as it is known without asking GitHub.
    pub fn shared_name(&self) -> String {
        match &self.repository {
            Some(repo) => repo.to_string(),
            None => format!("{}/{}", self.owner_name(), self.repo),
        }
    }

    pub fn owner_name(&self) -> &str {
        self.owner.as_deref().unwrap_or("(token user)")
    }

    pub fn loader(&self) -> sources::Loader {
        sources::Loader::new(self.max_publish_bytes, "maxPublishBytes", self.block_secrets)
            .taking_assets()
    }

    pub fn is_shared(&self, repo: &Repo) -> bool {
        match &self.repository {
            Some(shared) => shared == repo,
            None => {
                self.repo.eq_ignore_ascii_case(&repo.name)
                    && self
                        .owner
                        .as_ref()
                        .is_none_or(|owner| owner.eq_ignore_ascii_case(&repo.owner))
            }
        }
    }
}

#[derive(Deserialize)]
struct AuthorFields {
    name: Option<String>,
    email: Option<String>,
}

impl AuthorFields {
    fn author(self) -> Option<Option<Author>> {
        let (name, email) = (self.name.unwrap_or_default(), self.email.unwrap_or_default());
        if name.trim().is_empty() && email.trim().is_empty() {
            return Some(None);
        }
        Author::new(&name, &email).map(Some)
    }
}

/// A GitHub token is a valid name too, and would then be shown in messages.
fn is_variable_name(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !["ghp_", "gho_", "ghs_", "ghu_", "github_pat_"]
            .iter()
            .any(|start| name.starts_with(start))
}
