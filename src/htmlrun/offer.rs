//! The `htmlrun` row: its options, who gets its tool, and what that may reach.

use super::profile;
use crate::{
    config::Config,
    consent::Policy,
    error::Result,
    host::{Caller, Capabilities, Grant, Probe},
    pages,
    row::{self, Audience, Offer, Row},
    sources, state,
};

pub const ROW: Row = Row { id: "htmlrun", offer, reach };

pub struct Options {
    pub approval: Policy,
    pub block_secrets: bool,
    pub max_publish_bytes: u64,
    audience: Audience,
}

impl Options {
    pub fn read(config: &Config) -> Result<Self> {
        let row = config.row(ROW.id)?;
        // There is no program to run.
        row.accept("cliPath");
        Ok(Self {
            approval: row::approval(&row)?,
            block_secrets: row.switch("blockSecrets", true)?,
            max_publish_bytes: sources::max_publish_bytes(&row)?,
            audience: Audience::read(&row)?,
        })
    }
}

fn offer(config: &Config, caller: Option<&Caller>) -> Result<Offer> {
    let access = Options::read(config)?.audience.access(caller);
    Ok(Offer { access, prompt_section: None, skill: None })
}

/// The one origin comes with the token's binding.
fn reach(config: &Config) -> Result<Grant> {
    Ok(Grant {
        capabilities: Capabilities::all(),
        origins: Vec::new(),
        probe: Probe::Nowhere,
        bindings: vec![profile::binding(), pages::watched_token(config)?],
        areas: vec![state::area()],
        programs: None,
    })
}
