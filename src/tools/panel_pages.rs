//! The settings page and the cards of GitHub Pages. No agent can call these.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::Result,
    pages::{
        self,
        checklist::{self, Checklist},
        form::{self, Form},
        status::{self, Stage},
    },
    row::Row,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SettingsArguments {
    /// Fields of the result's options, with their new values.
    save: Option<Map<String, Value>>,
}

pub struct PagesSettings;

impl Tool for PagesSettings {
    const NAME: &str = "pages_settings";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str = "Show or save the destination, commit author and safety options.";
    const EFFECT: Effect = Effect::Depends;
    const NEEDS: Needs = Needs::GITHUB;
    const FOR_AGENTS: bool = false;

    type Arguments = SettingsArguments;
    type Output = Form;

    fn changes(arguments: &SettingsArguments) -> bool {
        arguments.save.is_some()
    }

    fn run(SettingsArguments { save }: SettingsArguments, call: &Call) -> Result<Form> {
        if let Some(edits) = save {
            form::save(&call.pages()?, edits)?;
        }
        Ok(form::show(&call.pages()?))
    }
}

impl Present for Form {
    fn text(&self) -> String {
        format!("{:#}", json!(self))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoArguments {}

pub struct PagesChecklist;

impl Tool for PagesChecklist {
    const NAME: &str = "pages_checklist";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str = "Check the steps to a first link: the token, the site and a page.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::GITHUB;
    const FOR_AGENTS: bool = false;

    type Arguments = NoArguments;
    type Output = Checklist;

    fn run(_: NoArguments, call: &Call) -> Result<Checklist> {
        checklist::check(&call.pages()?, super::unknown_options(&call.config))
    }
}

impl Present for Checklist {
    fn text(&self) -> String {
        format!("{} of 3 steps are done.", self.done())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeploymentArguments {
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Progress {
    stage: Stage,
    problems: Vec<String>,
}

pub struct Deployment;

impl Tool for Deployment {
    const NAME: &str = "deployment";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str = "Tell how far an artifact's newest change has got.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs { probe: true, ..Needs::GITHUB };
    const FOR_AGENTS: bool = false;

    type Arguments = DeploymentArguments;
    type Output = Progress;

    fn run(DeploymentArguments { id }: DeploymentArguments, call: &Call) -> Result<Progress> {
        let report = status::deployment(&call.pages()?, &id)?;
        let stage = report.stage();
        let is_stuck = matches!(stage, Stage::Committed | Stage::Failed);
        Ok(Progress { stage, problems: if is_stuck { report.problems } else { Vec::new() } })
    }
}

impl Present for Progress {
    fn text(&self) -> String {
        json!(self.stage).to_string()
    }
}
