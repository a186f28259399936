use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Effect, Needs, Tool};
use crate::{
    error::Result,
    git::{self, Done, PullMode},
    given,
    row::Row,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    action: Action,
    /// A remote's name. Default: the branch's own.
    remote: Option<String>,
    /// For pull.
    #[serde(default, deserialize_with = "given::given")]
    mode: Option<PullMode>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Fetch,
    Pull,
    Push,
}

pub struct GitSync;

impl Tool for GitSync {
    const NAME: &str = "git_sync";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str = "Fetch, or pull or push the current branch. A push is screened for secrets and never forced.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs = Needs::git(&[
        "symbolic-ref",
        "hash-object",
        "check-ref-format",
        "for-each-ref",
        "remote",
        "log",
        "diff",
        "ls-files",
        "ls-remote",
        "fetch",
        "merge-base",
        "merge",
        "rebase",
        "push",
    ])
    .screening();

    type Arguments = Arguments;
    type Output = Done;

    fn run(Arguments { action, remote, mode }: Arguments, call: &Call) -> Result<Done> {
        let (repository, remote) = (call.repository()?, given::text(&remote));
        match action {
            Action::Fetch => repository.fetch(remote),
            Action::Pull => repository.pull(remote, mode),
            Action::Push => repository.push(remote),
        }
    }
}
