use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::Result,
    git::{self, Done},
    host::Capabilities,
    row::Row,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    action: Action,
    /// Files or folders, not patterns; "." is the working directory.
    paths: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Stage,
    Unstage,
    Restore,
}

pub struct GitStage;

impl Tool for GitStage {
    const NAME: &str = "git_stage";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str =
        "Stage or unstage files. restore discards unstaged changes to tracked files for good.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs =
        Needs::git(&["status", "ls-files", "diff", "update-index", "reset", "checkout-index"])
            .and(Capabilities::APPROVAL);

    type Arguments = Arguments;
    type Output = Done;

    fn run(Arguments { action, paths }: Arguments, call: &Call) -> Result<Done> {
        let repository = call.repository()?;
        match action {
            Action::Stage => repository.stage(&paths),
            Action::Unstage => repository.unstage(&paths),
            Action::Restore => repository.restore(&paths),
        }
    }
}

impl Present for Done {
    fn text(&self) -> String {
        Done::text(self)
    }
}
