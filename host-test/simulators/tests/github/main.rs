//! The GitHub simulator, as seen over HTTP and by stock git.

mod client;
mod git;
mod graphql;
mod pages;
mod pulls;
mod rest;
mod wire;
