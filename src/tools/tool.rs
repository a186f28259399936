//! What a tool declares, and the steps that every call goes through.

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::schema;
use crate::{
    config::Config,
    error::{Error, Result},
    git::Repository,
    host::{Caller, Capabilities, Door, Grant, Outcome, Probe, Secret, ToolDescription},
    pages::Pages,
    row::{Access, Row},
    shelf, text, wording,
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
    /// [`Tool::changes`] tells, from the arguments.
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

/// A [`Tool`] with its types erased.
pub trait Registered {
    fn name(&self) -> &'static str;
    fn row(&self) -> &'static Row;
    fn is_offered(&self, access: Access) -> bool;
    fn describe(&self) -> ToolDescription;
    fn grant(&self, config: &Config) -> Result<Grant>;
    fn call(&self, arguments: String, call: &Call) -> Result<Outcome>;
}

impl<T: Tool> Registered for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn row(&self) -> &'static Row {
        T::ROW
    }

    fn is_offered(&self, access: Access) -> bool {
        check_access(T::NAME, access, T::EFFECT == Effect::Changes).is_ok()
    }

    fn describe(&self) -> ToolDescription {
        ToolDescription {
            name: T::NAME.into(),
            row: T::ROW.id.into(),
            description: T::DESCRIPTION.into(),
            input_schema: schema::of_input::<T::Arguments>(),
            output_schema: schema::of_output::<T::Output>(),
            changes: T::EFFECT != Effect::Reads,
            for_agents: T::FOR_AGENTS,
            needs: T::NEEDS.capabilities,
        }
    }

    fn grant(&self, config: &Config) -> Result<Grant> {
        let mut grant = narrow((T::ROW.reach)(config)?, T::NEEDS);
        if T::NEEDS.shelf {
            // A fault in the shelf's row is reported by the calls that use the shelf.
            grant.areas.extend(shelf::area(config).ok());
        }
        Ok(grant)
    }

    fn call(&self, json: String, call: &Call) -> Result<Outcome> {
        let access = match call.caller.door {
            Door::Agent if !T::FOR_AGENTS => {
                Access::None("only a person may run it, in a terminal")
            }
            _ => (T::ROW.offer)(&call.config, Some(&call.caller))?.access,
        };
        let arguments = parse::<T::Arguments>(T::NAME, &json)?;
        // A large page would otherwise be held twice.
        drop(json);
        check_access(T::NAME, access, T::changes(&arguments))?;
        let output = T::run(arguments, call)?;
        let meta = output.meta().map(|meta| schema::without_nulls(meta).to_string());
        Ok(Outcome {
            value: schema::without_nulls(json!(output)).to_string(),
            text: output.text(),
            meta,
        })
    }
}

fn narrow(mut grant: Grant, needs: Needs) -> Grant {
    grant.capabilities = needs.capabilities;
    if let Some(programs) = grant.programs.as_mut().filter(|_| !needs.git.is_empty()) {
        programs.subcommands =
            Repository::OPENS_WITH.iter().chain(needs.git).map(|&name| name.into()).collect();
    }
    if !needs.probe {
        grant.probe = Probe::Nowhere;
    }
    grant
        .bindings
        .retain(|binding| needs.github_cli || !matches!(binding.secret, Secret::GithubCli(_)));
    grant
}

fn check_access(tool: &str, access: Access, changes: bool) -> Result<()> {
    let reason = match access {
        Access::None(reason) => reason,
        Access::ReadOnly(reason) if changes => reason,
        _ => return Ok(()),
    };
    Err(Error::new(
        "not-allowed",
        format!("This caller may not use {tool} for this: {reason}."),
        wording::for_person(
            "Leave the step to the main agent or the user.",
            "Change that setting.",
        ),
    ))
}

fn parse<A: DeserializeOwned>(tool: &str, json: &str) -> Result<A> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    serde_path_to_error::deserialize(&mut deserializer).map_err(|error| {
        let cause = wording::for_command(error.to_string(), error.inner().to_string());
        // The position is in JSON that the caller may never have seen.
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        let cause = text::shorten(cause, 400);
        let (message, hint) = wording::for_command(
            (
                format!("The arguments of {tool} are not valid: {cause}."),
                "Correct them to fit the tool's schema.",
            ),
            (
                format!("An option's value is not valid: {cause}."),
                "Add --help to the command to see what it takes.",
            ),
        );
        Error::argument(message, hint)
    })
}
