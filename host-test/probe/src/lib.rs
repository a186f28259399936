//! A component of the `pages` world that does as it is told, to test what a host allows.
//!
//! Its configuration is `{"probe": {"grant": GRANT, "inDescribe": STEPS, "inGrantFor": STEPS}}`.
//! Its one tool, `probe`, takes `{"steps": STEPS}` and returns `{"results": [...]}`.

mod grant;
#[path = "../../../src/host/no_environment.rs"]
mod no_environment;
mod steps;

#[allow(unsafe_code, reason = "the generated bindings implement the canonical ABI")]
mod bindings {
    use super::Probe;

    wit_bindgen::generate!({ path: "../../wit", world: "pages" });
    #[cfg(target_family = "wasm")]
    export!(Probe);
    #[cfg(not(target_family = "wasm"))]
    const _: Probe = Probe;
}

use bindings::exports::dsh::pages::tools::{
    Caller, Capabilities, Catalog, Error, Grant, Guest, Outcome, Tool,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use steps::Step;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    probe: Options,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Options {
    grant: grant::Written,
    in_describe: Vec<Step>,
    in_grant_for: Vec<Step>,
}

#[derive(Deserialize)]
struct Arguments {
    steps: Vec<Step>,
}

struct Probe;

impl Guest for Probe {
    fn describe(config: String, _caller: Option<Caller>) -> Catalog {
        steps::run(parse::<Config>(&config).unwrap_or_default().probe.in_describe);
        let tool = Tool {
            name: "probe".into(),
            row: "probe".into(),
            description: "Performs the listed steps.".into(),
            input_schema: schema_with_list("steps"),
            output_schema: schema_with_list("results"),
            changes: true,
            destructive: true,
            reader: None,
            for_agents: true,
            needs: Capabilities::all(),
        };
        Catalog { tools: vec![tool], prompt_sections: Vec::new(), skills: Vec::new() }
    }

    fn grant_for(_tool: String, config: String) -> Result<Grant, Error> {
        let options = parse::<Config>(&config)?.probe;
        steps::run(options.in_grant_for);
        Ok(options.grant.into())
    }

    fn call(_tool: String, arguments: String, _: String, _: Caller) -> Result<Outcome, Error> {
        let results = steps::run(parse::<Arguments>(&arguments)?.steps);
        let text = format!("Performed {} steps.", results.len());
        Ok(Outcome { value: json!({ "results": results }).to_string(), text, meta: None })
    }
}

fn schema_with_list(name: &str) -> String {
    json!({ "type": "object", "properties": { name: { "type": "array" } }, "required": [name] })
        .to_string()
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|error| Error {
        code: "bad-probe".into(),
        message: error.to_string(),
        hint: "See host-test/capability-cases.json for examples.".into(),
    })
}
