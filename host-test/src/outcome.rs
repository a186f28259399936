//! The three ways in which a call ends.

use crate::bindings::{Capabilities, tools};
use serde_json::Value;
use std::fmt;

/// A tool succeeded.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub value: Value,
    pub text: String,
    pub meta: Option<Value>,
}

/// A tool reported an error.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub code: String,
    pub message: String,
    pub hint: String,
}

/// The instance was stopped before it could answer.
#[derive(Debug)]
pub struct Trap {
    pub cause: Cause,
    /// The guest's standard error, which holds a panic's message, and wasmtime's own report.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    NotGranted(Capabilities),
    Deadline,
    MemoryCap,
    Killed,
    /// The guest panicked, overflowed its stack or broke a rule of WebAssembly.
    Crashed,
}

impl From<tools::Outcome> for Outcome {
    fn from(outcome: tools::Outcome) -> Self {
        let parse = |json: String| serde_json::from_str(&json).expect("the component returns JSON");
        Self { value: parse(outcome.value), text: outcome.text, meta: outcome.meta.map(parse) }
    }
}

impl From<tools::Error> for Failure {
    fn from(tools::Error { code, message, hint }: tools::Error) -> Self {
        Self { code, message, hint }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}\n{}", self.code, self.message, self.hint)
    }
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{}", self.cause, self.detail)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotGranted(needed) => write!(f, "the component used {needed:?} without a grant"),
            Self::Deadline => f.write_str("the component ran past its deadline"),
            Self::MemoryCap => f.write_str("the component outgrew its memory cap"),
            Self::Killed => f.write_str("the component was killed"),
            Self::Crashed => f.write_str("the component crashed"),
        }
    }
}

impl std::error::Error for Failure {}
impl std::error::Error for Trap {}
impl std::error::Error for Cause {}
