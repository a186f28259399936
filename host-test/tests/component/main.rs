//! Tests that run real components under wasmtime.

mod capabilities;
mod sandbox;
mod pages;
mod surface;
