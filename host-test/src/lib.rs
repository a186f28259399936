//! Runs the shipped component under wasmtime, on a [`Machine`] that a test sets up.
//!
//! The host is test equipment: it reaches only loopback, and panics where a test should fail.

mod bindings;
mod capability;
mod checks;
mod engine;
mod instance;
mod machine;
mod outcome;

pub use bindings::{
    Answer, Caller, Capabilities, Catalog, Door, Folder, Grant, Probe, Secret, Source, Tool,
};
pub use capability::approval::{Approver, Question};
pub use capability::runtime::Clock;
pub use engine::Wasm;
pub use instance::Limits;
pub use machine::{Machine, Record};
pub use outcome::{Cause, Failure, Outcome, Trap};

/// Variables under which git refuses every connection that is not to loopback.
pub const LOOPBACK_ONLY_GIT: [(&str, &str); 2] = [
    ("GIT_CONFIG_SYSTEM", concat!(env!("CARGO_MANIFEST_DIR"), "/support/loopback-only.gitconfig")),
    ("no_proxy", "127.0.0.1,localhost"),
];
