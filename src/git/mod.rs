//! Git in the caller's workspace, and its pull requests. `docs/git.md` has the safety model.
//!
//! A [`Repository`] only reads, and runs none of the programs that the repository names. Whatever
//! changes something goes through a [`change::Change`], which is approved and holds the lock.

pub mod branch;
mod change;
mod command;
pub mod commit;
pub mod diff;
pub mod editor;
pub mod log;
mod offer;
mod options;
mod place;
mod programs;
pub mod pull;
pub mod pull_request;
pub mod push;
mod remote;
mod repository;
mod secrets;
mod settings;
pub mod stage;
mod start;
pub mod status;

pub use change::Done;
pub use offer::ROW;
pub use options::{Options, PullMode};
pub use repository::Repository;
pub use repository::short;
