use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool, required};
use crate::{
    error::Result,
    git::{self, Done, branch::Branch},
    given,
    host::Capabilities,
    row::Row,
    text::{count, file_name},
};

const MAX_SHOWN: usize = 100;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    action: Action,
    name: Option<String>,
    /// For create: where to start. Default HEAD.
    from: Option<String>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    List,
    Create,
    Switch,
    Delete,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    done: Done,
    branches: Option<Vec<Branch>>,
}

pub struct GitBranch;

impl Tool for GitBranch {
    const NAME: &str = "git_branch";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str =
        "List branches, create one and switch to it, switch, or delete a merged local one.";
    const EFFECT: Effect = Effect::Depends;
    const NEEDS: Needs = Needs::git(&[
        "for-each-ref",
        "symbolic-ref",
        "check-ref-format",
        "hash-object",
        "remote",
        "switch",
        "branch",
    ])
    .and(Capabilities::APPROVAL);

    type Arguments = Arguments;
    type Output = Output;

    fn changes(arguments: &Arguments) -> bool {
        arguments.action != Action::List
    }

    fn run(Arguments { action, name, from }: Arguments, call: &Call) -> Result<Output> {
        let repository = call.repository()?;
        let name = |action| required("name", action, given::text(&name));
        let done = match action {
            Action::Create => repository.create_branch(name("create")?, given::text(&from))?,
            Action::Switch => repository.switch_branch(name("switch")?)?,
            Action::Delete => repository.delete_branch(name("delete")?)?,
            Action::List => {
                let branches = repository.branches()?;
                let local = branches.iter().filter(|branch| !branch.remote).count();
                let summary =
                    format!("Branches: {local} local, {} remote.", branches.len() - local);
                return Ok(Output { done: Done::unchanged(summary), branches: Some(branches) });
            }
        };
        Ok(Output { done, branches: None })
    }
}

impl Present for Output {
    fn text(&self) -> String {
        let branches = self.branches.as_deref().unwrap_or_default();
        let mut lines = vec![self.done.text()];
        lines.extend(branches.iter().take(MAX_SHOWN).map(line));
        lines.extend(
            (branches.len() > MAX_SHOWN)
                .then(|| format!("  and {}", count(branches.len() - MAX_SHOWN, "other"))),
        );
        lines.join("\n")
    }
}

fn line(branch: &Branch) -> String {
    let mark = if branch.current { '*' } else { ' ' };
    let mut line = format!("{mark} {} {}", file_name(&branch.name), git::short(&branch.commit));
    line.extend(branch.remote.then_some(" (remote)"));
    line.extend(branch.upstream.as_ref().map(|name| format!(", tracks {}", file_name(name))));
    line.extend(branch.tracking.as_ref().map(|state| format!(" ({state})")));
    line
}
