//! What a tool declares.

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    config::Config,
    error::Result,
    git::Repository,
    host::{Caller, Capabilities},
    pages::Pages,
    row::Row,
};

pub struct Call {
    pub config: Config,
    pub caller: Caller,
}

impl Call {
    pub fn pages(&self) -> Result<Pages<'_>> {
        Pages::open(&self.config, &self.caller)
    }

    pub fn repository(&self) -> Result<Repository<'_>> {
        Repository::open(&self.config, &self.caller)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Changes,
    /// [`Tool::changes`] tells, from the arguments. An agents' tool also has a row in `readers.rs`.
    Depends,
}

/// What a tool may use of its row's reach.
#[derive(Clone, Copy)]
pub struct Needs {
    pub capabilities: Capabilities,
    /// To check that a page answers.
    pub probe: bool,
    /// The login of `gh`, which is far stronger than a publishing token.
    pub github_cli: bool,
    /// The shelf, for a tool of another row that promotes drafts.
    pub shelf: bool,
    /// The subcommands of git, besides those that open a repository.
    pub git: &'static [&'static str],
}

impl Needs {
    pub const NOTHING: Self = Self {
        capabilities: Capabilities::empty(),
        probe: false,
        github_cli: false,
        shelf: false,
        git: &[],
    };
    pub const GITHUB: Self = Self::NOTHING
        .and(Capabilities::HTTP)
        .and(Capabilities::CREDENTIALS)
        .and(Capabilities::STORE);

    pub const fn and(self, more: Capabilities) -> Self {
        Self { capabilities: self.capabilities.union(more), ..self }
    }

    pub const fn git(subcommands: &'static [&'static str]) -> Self {
        Self {
            git: subcommands,
            ..Self::NOTHING.and(Capabilities::GIT).and(Capabilities::WORKSPACE)
        }
    }

    /// To look for every token that the user has, and to ask about what else is found.
    pub const fn screening(self) -> Self {
        Self { github_cli: true, ..self.and(Capabilities::CREDENTIALS).and(Capabilities::APPROVAL) }
    }

    pub const fn and_shelf(self) -> Self {
        Self { shelf: true, ..self.and(Capabilities::STORE) }
    }
}

pub trait Tool {
    const NAME: &str;
    const ROW: &Row;
    const DESCRIPTION: &str;
    const EFFECT: Effect;
    const NEEDS: Needs;
    const FOR_AGENTS: bool = true;

    type Arguments: DeserializeOwned + JsonSchema;
    type Output: Present;

    fn changes(_arguments: &Self::Arguments) -> bool {
        Self::EFFECT != Effect::Reads
    }

    fn run(arguments: Self::Arguments, call: &Call) -> Result<Self::Output>;
}

pub trait Present: Serialize + JsonSchema {
    /// What the model reads.
    fn text(&self) -> String;

    /// What the tool's card shows.
    fn meta(&self) -> Option<Value> {
        None
    }
}
