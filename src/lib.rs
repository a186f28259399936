//! The dsh-pages component. `docs/architecture.md` is the map.

mod config;
mod consent;
mod diff;
mod error;
mod file_changes;
mod git;
mod github;
mod given;
mod host;
mod htmlrun;
mod links;
mod pages;
mod panels;
mod paths;
mod row;
mod screening;
mod search;
mod shelf;
mod sources;
mod state;
mod text;
mod tools;
mod wording;

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
