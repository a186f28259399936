//! The wasmtime host that runs the shipped component in tests.
