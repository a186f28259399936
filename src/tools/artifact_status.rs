use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Effect, Needs, Present, Tool, unknown_options};
use crate::{
    error::Result,
    given::given,
    pages::{
        self,
        status::{self, Report},
    },
    row::Row,
    text::{bullets, quoted},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// Also check that this artifact's link answers.
    #[serde(default, deserialize_with = "given")]
    id: Option<String>,
    /// Wait up to five minutes for the deployment.
    wait: Option<bool>,
}

pub struct ArtifactStatus;

impl Tool for ArtifactStatus {
    const NAME: &str = "artifact_status";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str = "Check the GitHub Pages set-up, naming each fault and its fix, and whether the newest change is live.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs { probe: true, ..Needs::GITHUB };

    type Arguments = Arguments;
    type Output = Report;

    fn run(Arguments { id, wait }: Arguments, call: &Call) -> Result<Report> {
        let mut report = status::status(&call.pages()?, id.as_deref(), wait.unwrap_or(false))?;
        report.problems.extend(unknown_options(&call.config));
        Ok(report)
    }
}

impl Present for Report {
    fn text(&self) -> String {
        let Self { repository, branch, pages, .. } = self;
        let ready = if self.ready { "Ready" } else { "Not ready" };
        let mut lines = vec![format!("{ready}: branch {branch} of {repository}, Pages {pages}.")];
        lines.extend(self.site_url.as_ref().map(|url| format!("Site: {url}")));
        lines.extend(self.deployed.map(|deployed| {
            format!("The newest commit is {}deployed.", if deployed { "" } else { "not " })
        }));
        lines.extend(self.latest_build.as_ref().map(|build| {
            let error = build
                .error
                .as_ref()
                .map(|error| format!(" ({})", quoted(error)))
                .unwrap_or_default();
            format!("Latest build: {}{error}.", build.status)
        }));
        lines.extend(self.artifact.as_ref().map(|artifact| match artifact.http_status {
            _ if artifact.live => format!("{} is live.", artifact.url),
            Some(status @ 300..400) => format!("{} redirects (HTTP {status}).", artifact.url),
            Some(status) => format!("{} is not live (HTTP {status}).", artifact.url),
            None => format!("{} could not be reached.", artifact.url),
        }));
        lines.join("\n") + &bullets(if self.ready { "Note" } else { "Problem" }, &self.problems)
    }
}
