//! Tokens, codes and pages.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AccessMode {
    #[default]
    Public,
    Password,
    Private,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    pub access_mode: AccessMode,
    pub view_password: Option<String>,
    /// Reported when a page has them.
    pub sensitive_words: Vec<String>,
    /// A page with one of these is stored and blocked.
    pub blocked_words: Vec<String>,
    /// A server from before the `/api/token/` and `/api/cli/` routes.
    pub old: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Artifact {
    pub account: String,
    pub path: String,
    pub version: u64,
    pub html: String,
    pub note: Option<String>,
    pub blocked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Unconfirmed,
    Active,
    Revoked,
}

pub struct Token {
    pub account: String,
    pub standing: Standing,
    pub devices: BTreeSet<String>,
}

#[derive(Default)]
pub struct State {
    pub origin: String,
    pub settings: Settings,
    pub tokens: BTreeMap<String, Token>,
    /// Code to token.
    pub activations: BTreeMap<String, String>,
    /// Code to token, until it is used.
    pub pairings: BTreeMap<String, Option<String>>,
    /// An artifact's id is its place here, from 1.
    pub artifacts: Vec<Artifact>,
    codes: u32,
}

impl State {
    pub fn issue(&mut self, account: &str, standing: Standing) -> String {
        let digest = sha1_smol::Sha1::from(format!("{} {}", self.origin, self.tokens.len()));
        let value = format!("h_{}", digest.hexdigest());
        let token = Token { account: account.into(), standing, devices: BTreeSet::new() };
        self.tokens.insert(value.clone(), token);
        value
    }

    pub fn new_code(&mut self) -> String {
        self.codes += 1;
        (47_110_000 + self.codes).to_string()
    }

    pub fn activate(&mut self, code: &str) -> bool {
        let token = self.activations.remove(code).and_then(|token| self.tokens.get_mut(&token));
        token.map(|token| token.standing = Standing::Active).is_some()
    }
}
