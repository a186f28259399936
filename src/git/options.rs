//! The options of the `git-workbench` row.

use schemars::JsonSchema;
use serde::Deserialize;

use super::ROW;
use crate::{config::Config, error::Result, github::Endpoint, paths::is_absolute};

const MAX_BYTES: u32 = 128 << 20;

#[derive(Clone)]
pub struct Options {
    pub git_binary: String,
    pub gh_binary: String,
    pub command_timeout_ms: u32,
    pub max_output_bytes: u32,
    pub max_file_bytes: u32,
    pub max_request_bytes: u32,
    pub default_remote: String,
    pub default_pull_mode: PullMode,
    pub push_before_pr_create: bool,
    pub mutation_approval: MutationApproval,
    pub allowed_roots: Vec<String>,
    pub block_secrets: bool,
    pub endpoint: Endpoint,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PullMode {
    #[default]
    FfOnly,
    Rebase,
    Merge,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MutationApproval {
    #[default]
    All,
    Destructive,
    None,
}

impl Options {
    pub fn read(config: &Config) -> Result<Self> {
        let row = config.row(ROW.id)?;
        // A relative path would name a file that the agent can write.
        let program = |option, default: &str| -> Result<String> {
            let path = row.text(option, "a program's name or absolute path", |path| {
                (is_absolute(path) || !path.contains(['/', '\\'])).then(|| path.to_owned())
            });
            Ok(path?.unwrap_or_else(|| default.to_owned()))
        };
        let number = |option, default, max: u32| -> Result<u32> {
            let allowed = format!("a whole number from 1 to {max}");
            let value = row.checked(option, &allowed, |n: u32| (1..=max).contains(&n).then_some(n));
            Ok(value?.unwrap_or(default))
        };
        let roots =
            |roots: Vec<String>| roots.iter().all(|root| is_absolute(root)).then_some(roots);
        Ok(Self {
            git_binary: program("gitBinary", "git")?,
            gh_binary: program("ghBinary", "gh")?,
            command_timeout_ms: number("commandTimeoutMs", 120_000, 3_600_000)?,
            max_output_bytes: number("maxOutputBytes", 4 << 20, MAX_BYTES)?,
            max_file_bytes: number("maxFileBytes", 1 << 20, MAX_BYTES)?,
            max_request_bytes: number("maxRequestBytes", 2 << 20, MAX_BYTES)?,
            default_remote: row
                .text("defaultRemote", "a remote's name", |name| Some(name.to_owned()))?
                .unwrap_or_else(|| "origin".into()),
            default_pull_mode: row
                .get("defaultPullMode", "ff-only, rebase or merge")?
                .unwrap_or_default(),
            push_before_pr_create: row.switch("pushBeforePrCreate", true)?,
            mutation_approval: row
                .get("mutationApproval", "all, destructive or none")?
                .unwrap_or_default(),
            allowed_roots: row
                .checked("allowedRoots", "a list of absolute paths", roots)?
                .unwrap_or_default(),
            block_secrets: row.switch("blockSecrets", true)?,
            endpoint: row
                .text("apiBaseUrl", "an https address, or http on loopback", Endpoint::parse)?
                .unwrap_or_default(),
        })
    }
}
