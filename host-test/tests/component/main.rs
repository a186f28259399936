//! Tests that run real components under wasmtime.

mod capabilities;
mod git;
mod htmlrun;
mod htmlrun_account;
mod pages;
mod sandbox;
mod shelf;
mod surface;
mod wording;
