//! Tells the tests whether the public test files are there, so that those that read them show as ignored.

use std::path::Path;

const CORPORA: &str = "../../../shared/corpora";

fn main() {
    println!("cargo::rustc-check-cfg=cfg(has_corpora)");
    // Cargo would build again on every run if it watched a path that is missing.
    println!("cargo::rerun-if-changed=build.rs");
    if Path::new(CORPORA).is_dir() {
        println!("cargo::rerun-if-changed={CORPORA}");
        println!("cargo::rustc-cfg=has_corpora");
    }
}
