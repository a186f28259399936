//! One module for each interface that the component imports.

pub mod approval;
pub mod credentials;
mod diagrams;
pub mod git;
mod http;
pub mod profile;
pub mod runtime;
mod store;
mod workspace;
