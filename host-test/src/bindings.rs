//! The only module that touches generated code.

mod pages {
    wasmtime::component::bindgen!({ path: "../wit", world: "pages", imports: { default: trappable } });
}

mod diagram {
    wasmtime::component::bindgen!({ path: "../wit", world: "diagram" });
}

pub use diagram::Diagram;
pub use pages::Pages;
pub use pages::dsh::pages::{
    approval, credentials, diagrams, fs_within_workspace as workspace, git, http_fetch as http,
    runtime, store,
};
pub use pages::exports::dsh::pages::tools;

pub use approval::Answer;
pub use credentials::Source;
pub use tools::{Caller, Capabilities, Catalog, Door, Folder, Grant, Probe, Secret, Tool};
