//! The html.run destination. It shares its token and its links with the official clients.

pub mod account;
pub mod activation;
mod api;
pub mod document;
mod draft_identity;
mod offer;
mod profile;
pub mod publish;
pub mod published;
pub mod report;

pub use offer::ROW;
pub use profile::watched_token;

use crate::{
    config::Config,
    consent::{self, Approved, Plan},
    error::Result,
    host::Caller,
    wording::{self, Place},
};
use offer::Options;
use profile::Profile;

/// What one call works with.
pub struct HtmlRun<'a> {
    options: Options,
    profile: Profile,
    config: &'a Config,
    caller: &'a Caller,
}

impl<'a> HtmlRun<'a> {
    pub fn open(config: &'a Config, caller: &'a Caller) -> Result<Self> {
        Ok(Self { options: Options::read(config)?, profile: Profile::read()?, config, caller })
    }

    fn approve<P: Plan>(&self, plan: P) -> Result<Approved<P>> {
        consent::approve(plan, self.options.approval, self.caller)
    }
}

fn activation_hint() -> String {
    let then = wording::for_person("give the user its activation link", "open its activation link");
    let hint = format!("Use {}, and {then}.", Place::SignIn);
    wording::for_panel(hint, "Activate html.run in Settings, under Publishing.".into())
}
