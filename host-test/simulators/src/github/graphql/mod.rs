//! GraphQL, validated and executed against GitHub's published schema.

mod commit;
mod merging;
mod node;
mod objects;
mod pulls;
mod repositories;

use std::cell::RefCell;
use std::sync::OnceLock;
use std::{fs, io};

use apollo_compiler::collections::HashMap;
use apollo_compiler::executable::Operation;
use apollo_compiler::request::coerce_variable_values;
use apollo_compiler::resolvers::Execution;
use apollo_compiler::response::{GraphQLError, JsonMap};
use apollo_compiler::schema::Implementers;
use apollo_compiler::validation::Valid;
use apollo_compiler::{ExecutableDocument, Name, Schema, ast};
use serde::Deserialize;
use serde_json::{Value, json};

use self::node::{Context, Error, Node, Resolver};
use super::access::Caller;
use super::rest;
use super::state::State;
use crate::{Request, Response};

const SCHEMA_PATH: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../node_modules/@octokit/graphql-schema/schema.graphql");

struct Loaded {
    schema: Valid<Schema>,
    implementers: HashMap<Name, Implementers>,
}

static LOADED: OnceLock<Loaded> = OnceLock::new();

/// Parses the schema once in a process.
pub fn load_schema() -> io::Result<()> {
    if LOADED.get().is_some() {
        return Ok(());
    }
    let text = fs::read_to_string(SCHEMA_PATH).map_err(|error| {
        io::Error::other(format!("{SCHEMA_PATH}: {error}; run `npm ci` in host-test"))
    })?;
    LOADED.get_or_init(|| {
        // Descriptions are two thirds of the text.
        let bare: String = text.split("\"\"\"").step_by(2).collect();
        // The published schema breaks a few rules, such as defining a field twice.
        let schema = Schema::parse(bare, "schema.graphql").unwrap_or_else(|bad| bad.partial);
        Loaded { implementers: schema.implementers_map(), schema: Valid::assume_valid(schema) }
    });
    Ok(())
}

pub fn is_mutation(request: &Request) -> bool {
    #[derive(Deserialize)]
    struct Query {
        query: String,
    }
    let Ok(Query { query }) = serde_json::from_slice(&request.body) else { return false };
    let document = ast::Document::parse(query, "query").unwrap_or_else(|bad| bad.partial);
    let mut operations = document.definitions.iter().filter_map(|d| d.as_operation_definition());
    operations.any(|operation| operation.operation_type.is_mutation())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Body {
    query: Option<String>,
    variables: Option<JsonMap>,
    operation_name: Option<String>,
}

pub fn serve(state: &mut State, caller: &Caller, request: &Request) -> Response {
    let Ok(body) = serde_json::from_slice::<Body>(&request.body) else {
        return rest::error(400, "Problems parsing JSON");
    };
    execute(state, caller, body)
        .unwrap_or_else(|errors| Response::json(200, &json!({ "errors": errors })))
}

/// An error here stops the whole request, whose reply then has no `data`.
fn execute(state: &mut State, caller: &Caller, body: Body) -> Result<Response, Value> {
    let Loaded { schema, implementers } = LOADED.get().expect("loaded at the start");
    let refuse = |message: &dyn ToString| json!([{ "message": message.to_string() }]);
    let query = body
        .query
        .ok_or_else(|| refuse(&"A query attribute must be specified and must be a string."))?;
    let document = ExecutableDocument::parse_and_validate(schema, query, "query")
        .map_err(|bad| bad.errors.iter().map(|error| json!(error.to_json())).collect::<Value>())?;
    let operation = document.operations.get(body.operation_name.as_deref());
    let operation = operation.map_err(|error| refuse(&error.message()))?;

    let variables = body.variables.unwrap_or_default();
    let variables = coerce_variable_values(schema, operation, &variables).map_err(|error| {
        let problem = error.message().to_string();
        refuse(&bad_variable(schema, operation, &variables, &problem))
    })?;

    let context = RefCell::new(Context { state, caller, entries_listed: 0 });
    let node = if operation.is_mutation() { Node::Mutation } else { Node::Query };
    let response = Execution::new(schema, &document)
        .operation(operation)
        .implementers_map(implementers)
        .coerced_variable_values(&variables)
        .execute_sync(&Resolver { context: &context, node })
        .map_err(|error| refuse(&error.message()))?;

    let mut errors = Vec::new();
    for GraphQLError { message, path, locations, .. } in response.errors {
        match Error::unpack(&message) {
            Error::Field { kind, message } => {
                let mut error = json!({ "path": path, "locations": locations, "message": message });
                if let Some(kind) = kind {
                    error["type"] = kind.into();
                }
                errors.push(error);
            }
            Error::Request(message) => return Err(refuse(&message)),
            Error::Http(status, message) => return Ok(rest::error(status, &message)),
        }
    }
    let mut reply = json!({ "data": response.data });
    if !errors.is_empty() {
        reply["errors"] = errors.into();
    }
    Ok(Response::json(200, &reply))
}

/// Names the first variable that fails on its own, in GitHub's words.
fn bad_variable(
    schema: &Valid<Schema>,
    operation: &Operation,
    values: &JsonMap,
    problem: &str,
) -> String {
    let culprit = operation.variables.iter().find(|&variable| {
        let alone = Operation { variables: vec![variable.clone()], ..operation.clone() };
        coerce_variable_values(schema, &alone, values).is_err()
    });
    culprit.map_or(problem.into(), |variable| {
        let (name, ty) = (&variable.name, &variable.ty);
        format!("Variable ${name} of type {ty} was provided invalid value for {name} ({problem})")
    })
}
