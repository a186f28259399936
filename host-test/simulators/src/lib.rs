//! Stand-ins for the services that dsh-pages talks to: real HTTP servers on loopback.
//!
//! [`server`] has what all of them share: the request log, latency and faults.

pub mod github;
pub mod htmlrun;
pub mod server;

pub use github::GitHub;
pub use htmlrun::HtmlRun;
pub use server::{Effect, Exchange, Fault, Log, Request, Response, Server};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A failed assertion in one test thread should not turn into poison errors in the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
