use schemars::JsonSchema;
use serde::Serialize;

use super::{Call, Effect, Needs, Present, Tool, panel_pages::NoArguments};
use crate::{
    config::Config,
    error::Result,
    git,
    pages::{self, options::Options},
    panels::{self, Destination},
    row::Row,
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rules {
    max_request_bytes: u32,
    /// Folders that the Git panel may use besides DSH's workspaces.
    allowed_roots: Vec<String>,
    /// The one credential that the settings page may write.
    token_name: Option<String>,
}

pub struct PanelRules;

impl Tool for PanelRules {
    const NAME: &str = "panel_rules";
    const ROW: &Row = &panels::ROW;
    const DESCRIPTION: &str = "Give the limits that a host enforces on requests from the panels.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::NOTHING;
    const FOR_AGENTS: bool = false;

    type Arguments = NoArguments;
    type Output = Rules;

    /// A row with a bad option counts for its defaults, so that the other panels keep working.
    fn run(_: NoArguments, Call { config, .. }: &Call) -> Result<Rules> {
        let pages = config.row(pages::ROW.id).and_then(|row| Options::read(&row)).ok();
        let git = git::Options::read(config).or_else(|_| git::Options::read(&Config::default()))?;
        Ok(Rules {
            max_request_bytes: git.max_request_bytes,
            allowed_roots: git.allowed_roots,
            token_name: pages
                .filter(|_| Destination::Pages.is_loaded(config))
                .map(|pages| pages.token_env),
        })
    }
}

impl Present for Rules {
    fn text(&self) -> String {
        format!("Requests may have up to {} bytes.", self.max_request_bytes)
    }
}
