//! What a check of the set-up found.

use schemars::JsonSchema;
use serde::Serialize;

use crate::pages::{builds::Build, options::Strategy};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// No set-up fault, whether or not the deployment has finished.
    pub ready: bool,
    pub strategy: Strategy,
    pub repository: String,
    pub branch: String,
    pub site_url: Option<String>,
    pub token: Token,
    pub pages: &'static str,
    pub head_commit: Option<String>,
    pub latest_build: Option<Build>,
    pub deployed: Option<bool>,
    /// The newest commit has had time to start a build, and has not.
    #[serde(skip)]
    pub build_missing: bool,
    pub artifact: Option<Liveness>,
    pub registry_file: String,
    /// Faults first, then notes.
    pub problems: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Token {
    pub configured: bool,
    pub source: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Liveness {
    pub id: String,
    pub url: String,
    pub live: bool,
    pub http_status: Option<u16>,
}

impl Liveness {
    /// A custom domain and a login both answer so, however long one waits.
    pub(super) fn redirects(&self) -> bool {
        self.http_status.is_some_and(|status| (300..400).contains(&status))
    }
}

/// How far an artifact's newest change has got.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// No more can be said, or a fault in the set-up holds it back.
    Committed,
    Building,
    Live,
    Failed,
}

impl Report {
    pub fn stage(&self) -> Stage {
        let answers = self.artifact.as_ref().is_some_and(|artifact| artifact.live);
        if self.build_failed() {
            Stage::Failed
        } else if self.is_pending() {
            Stage::Building
        } else if answers && self.deployed == Some(true) {
            Stage::Live
        } else {
            Stage::Committed
        }
    }

    pub(super) fn is_pending(&self) -> bool {
        let unfinished = self.deployed == Some(false);
        let unreachable =
            self.artifact.as_ref().is_some_and(|artifact| !artifact.live && !artifact.redirects());
        self.ready && !self.build_failed() && !self.build_missing && (unfinished || unreachable)
    }

    pub(super) fn build_failed(&self) -> bool {
        self.latest_build
            .as_ref()
            .is_some_and(|build| build.status == "errored" && build.commit == self.head_commit)
    }
}
