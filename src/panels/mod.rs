//! What the Web panels show of several destinations at once.

pub mod conversation;
pub mod library;
pub mod revisions;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    config::Config,
    error::Result,
    host::{Caller, Capabilities, Grant, Probe},
    htmlrun, pages,
    row::{Access, Offer, Row},
    shelf, state,
};

pub const ROW: Row = Row { id: "panels", offer, reach };

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Destination {
    Shelf,
    Pages,
    Htmlrun,
}

impl Destination {
    /// A host passes the options of every row that it has loaded, and of no other.
    pub fn is_loaded(self, config: &Config) -> bool {
        config.has_row(match self {
            Self::Shelf => shelf::ROW.id,
            Self::Pages => pages::ROW.id,
            Self::Htmlrun => htmlrun::ROW.id,
        })
    }
}

fn offer(_: &Config, _: Option<&Caller>) -> Result<Offer> {
    Ok(Offer { access: Access::Full, prompt_section: None, skill: None })
}

/// A fault in the Pages row must not hide the other destinations. The calls that use it report it.
fn reach(config: &Config) -> Result<Grant> {
    Ok((pages::ROW.reach)(config).unwrap_or_else(|_| Grant {
        capabilities: Capabilities::all(),
        origins: Vec::new(),
        probe: Probe::Nowhere,
        bindings: Vec::new(),
        areas: vec![state::area()],
        programs: None,
    }))
}
