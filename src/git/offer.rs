//! Who gets the git tools, and what those tools may reach.

use super::{Options, secrets};
use crate::{
    config::Config,
    error::Result,
    host::{Binding, Caller, Capabilities, Door, Grant, Probe, Programs, Secret},
    htmlrun, pages,
    row::{Access, Offer, Row},
};

pub const ROW: Row = Row { id: "git-workbench", offer, reach };

pub const GH_LOGIN: &str = "the login of gh";
pub const TOKEN_VARIABLES: [&str; 2] = ["GH_TOKEN", "GITHUB_TOKEN"];

fn offer(_: &Config, caller: Option<&Caller>) -> Result<Offer> {
    let access = match caller.filter(|caller| caller.door == Door::Agent) {
        _ if caller.is_some_and(|caller| caller.remote) => {
            Access::None("the workspace is on another machine, and git would run on this one")
        }
        Some(agent) if agent.subagent => Access::ReadOnly("subagents only read repositories"),
        Some(agent) if agent.sandbox_mode.as_deref() == Some("read-only") => {
            Access::ReadOnly("the session is read-only")
        }
        _ => Access::Full,
    };
    Ok(Offer { access, prompt_section: None, skill: None })
}

/// Tokens are bound to the configured API. No remote's URL has a say in where they go.
fn reach(config: &Config) -> Result<Grant> {
    let options = Options::read(config)?;
    let origin = options.endpoint.origin();
    let bound =
        |name: &str, secret| Binding { name: name.into(), secret, origin: Some(origin.clone()) };
    let mut bindings =
        Vec::from(TOKEN_VARIABLES.map(|name| bound(name, Secret::Named(name.into()))));
    bindings.push(bound(GH_LOGIN, Secret::GithubCli(options.endpoint.web_host().into())));

    // A publishing token is never sent from here, but must not be committed either.
    bindings.extend([pages::watched_token(config)?, htmlrun::watched_token()]);

    Ok(Grant {
        capabilities: Capabilities::all(),
        origins: vec![origin],
        probe: Probe::Nowhere,
        bindings,
        areas: Vec::new(),
        programs: Some(Programs {
            git: options.git_binary,
            gh: options.gh_binary,
            subcommands: Vec::new(),
            timeout_ms: options.command_timeout_ms,
            max_output_bytes: secrets::MAX_SCREENED_BYTES,
        }),
    })
}
