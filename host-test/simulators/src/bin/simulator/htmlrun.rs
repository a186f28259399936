//! The control API of html.run: `POST /htmlrun` with `{"command": …}`.

use dsh_pages_simulators::HtmlRun;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::control::{Outcome, merge, reply};

#[derive(Deserialize)]
#[serde(tag = "command", deny_unknown_fields, rename_all = "camelCase")]
enum Command {
    Configure { settings: Map<String, Value> },
    AddToken { account: String },
    PairingCode { token: String },
    Artifacts,
    Log,
}

pub fn run(service: &HtmlRun, command: Value) -> Outcome {
    match serde_json::from_value(command)? {
        Command::Configure { settings } => service.configure(|own| merge(own, settings)),
        Command::AddToken { account } => reply(service.add_token(&account)),
        Command::PairingCode { token } => reply(service.pairing_code(&token)),
        Command::Artifacts => reply(service.artifacts()),
        Command::Log => Ok(service.log().to_json()),
    }
}
