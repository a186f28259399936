//! One module for each interface that the component imports.

pub mod approval;
pub mod credentials;
mod diagrams;
mod http;
pub mod runtime;
mod store;
mod workspace;
