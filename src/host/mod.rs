//! The capabilities that a host lends. Nothing outside this module touches the generated bindings.

mod no_environment;
pub mod store;
pub mod workspace;

#[allow(unsafe_code, clippy::too_many_arguments, reason = "generated from the WIT world")]
mod bindings {
    wit_bindgen::generate!({ world: "pages", path: "wit" });

    use super::Component;
    export!(Component);
}

pub use bindings::dsh::pages::{approval, credentials, diagrams, git, http_fetch as http, runtime};
pub use bindings::exports::dsh::pages::tools::{
    Area, Binding, Caller, Capabilities, Catalog, Door, Folder, Grant, Outcome, Probe,
    Profile as ProfileLayout, Programs, PromptSection, Reader as ReaderDescription, Secret,
    Setting, Skill, Tool as ToolDescription,
};

use crate::{error::Error, tools};
use bindings::exports::dsh::pages::tools as exported;

struct Component;

impl exported::Guest for Component {
    fn describe(config: String, caller: Option<Caller>) -> Catalog {
        tools::describe(&config, caller.as_ref())
    }

    fn grant_for(tool: String, config: String) -> Result<Grant, exported::Error> {
        Ok(tools::grant_for(&tool, &config)?)
    }

    fn call(
        tool: String,
        arguments: String,
        config: String,
        caller: Caller,
    ) -> Result<Outcome, exported::Error> {
        Ok(tools::call(&tool, arguments, &config, caller)?)
    }
}

impl From<Error> for exported::Error {
    fn from(Error { code, message, hint }: Error) -> Self {
        Self { code: code.to_owned(), message, hint }
    }
}

pub fn random<const N: usize>() -> [u8; N] {
    runtime::random(N as u32).try_into().expect("the host returns the length asked for")
}

/// Sleeps for a random time that doubles with each attempt, so that racing writers spread out.
pub fn back_off(attempt: u32, first_ms: u32, longest_ms: u32) {
    let ceiling = first_ms.saturating_mul(1 << attempt.min(16)).min(longest_ms);
    runtime::sleep(ceiling / 4 + u32::from_le_bytes(random()) % (ceiling - ceiling / 4));
}
