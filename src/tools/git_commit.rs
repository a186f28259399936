use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Effect, Needs, Tool};
use crate::{
    error::Result,
    git::{self, Done},
    row::Row,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    message: String,
}

pub struct GitCommit;

impl Tool for GitCommit {
    const NAME: &str = "git_commit";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str = "Commit what is staged, after screening it for secrets.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs = Needs::git(&[
        "symbolic-ref",
        "hash-object",
        "diff",
        "write-tree",
        "commit",
        "read-tree",
        "update-ref",
    ])
    .screening();

    type Arguments = Arguments;
    type Output = Done;

    fn run(Arguments { message }: Arguments, call: &Call) -> Result<Done> {
        call.repository()?.commit(&message)
    }
}
