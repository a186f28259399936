//! A tool with its types erased, and the steps that every call goes through.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Call, Effect, Needs, Present, Tool, readers::Reader, schema};
use crate::{
    config::Config,
    error::{Error, Result},
    git::Repository,
    host::{Door, Grant, Outcome, Probe, Secret, ToolDescription},
    row::{Access, Row},
    shelf, text, wording,
};

/// Data and not a trait object, so that the component holds one copy of each step.
pub struct Registered {
    pub name: &'static str,
    pub row: &'static Row,
    description: &'static str,
    effect: Effect,
    needs: Needs,
    for_agents: bool,
    input: schema::Source,
    output: schema::Source,
    run: fn(&str, String, &Call, Access) -> Result<Outcome>,
}

impl Registered {
    pub const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            row: T::ROW,
            description: T::DESCRIPTION,
            effect: T::EFFECT,
            needs: T::NEEDS,
            for_agents: T::FOR_AGENTS,
            input: T::Arguments::json_schema,
            output: T::Output::json_schema,
            run: run::<T>,
        }
    }

    pub fn is_offered(&self, access: Access) -> bool {
        check_access(self.name, access, self.effect == Effect::Changes).is_ok()
    }

    pub fn describe(&self) -> ToolDescription {
        let input = schema::of_input(self.input);
        ToolDescription {
            name: self.name.into(),
            row: self.row.id.into(),
            description: self.description.into(),
            input_schema: input.to_string(),
            output_schema: schema::of_output(self.output).to_string(),
            changes: self.effect != Effect::Reads,
            destructive: self.effect == Effect::Changes,
            reader: Reader::of(self.name).map(|reader| reader.describe(input)),
            for_agents: self.for_agents,
            needs: self.needs.capabilities,
        }
    }

    pub fn grant(&self, config: &Config) -> Result<Grant> {
        let mut grant = narrow((self.row.reach)(config)?, self.needs);
        if self.needs.shelf {
            // A fault in the shelf's row is reported by the calls that use the shelf.
            grant.areas.extend(shelf::area(config).ok());
        }
        Ok(grant)
    }

    /// `name` is the tool's own, or its reader's.
    pub fn call(&self, name: &str, json: String, call: &Call) -> Result<Outcome> {
        let access = match call.caller.door {
            Door::Agent if !self.for_agents => {
                Access::None("only a person may run it, in a terminal")
            }
            _ => (self.row.offer)(&call.config, Some(&call.caller))?.access,
        };
        (self.run)(name, json, call, access)
    }
}

fn run<T: Tool>(name: &str, json: String, call: &Call, access: Access) -> Result<Outcome> {
    let arguments = parse::<T::Arguments>(name, json)?;
    let changes = T::changes(&arguments);
    check_reader(name, T::NAME, changes)?;
    check_access(name, access, changes)?;
    let output = T::run(arguments, call)?;
    Ok(outcome(json!(output), output.text(), output.meta()))
}

fn outcome(value: Value, text: String, meta: Option<Value>) -> Outcome {
    let written = |value| schema::without_nulls(value).to_string();
    Outcome { value: written(value), text, meta: meta.map(written) }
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

fn check_reader(name: &str, tool: &str, changes: bool) -> Result<()> {
    if changes && name != tool {
        return Err(Error::argument(
            format!("{name} only reads."),
            format!("Use {tool} for a change."),
        ));
    }
    Ok(())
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

/// Takes the JSON, since a large page would otherwise be held twice.
fn parse<A: DeserializeOwned>(tool: &str, json: String) -> Result<A> {
    let mut deserializer = serde_json::Deserializer::from_str(&json);
    serde_path_to_error::deserialize(&mut deserializer).map_err(|error| invalid(tool, &error))
}

fn invalid(tool: &str, error: &serde_path_to_error::Error<serde_json::Error>) -> Error {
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
}
