//! Tests that run real components under wasmtime.

mod capabilities;
mod pages;
mod sandbox;
mod surface;
