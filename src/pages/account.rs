//! The token's user, remembered so that finding it costs a round trip only once. Every read that
//! relies on it checks it again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Pages;
use crate::{
    error::{Error, Result},
    github::{
        Api,
        graphql::{self, Answer, Query},
    },
    host::credentials::Source,
    state,
};

const FILE: &str = "accounts.json";

#[derive(Default, Serialize, Deserialize)]
struct Accounts {
    logins: BTreeMap<String, String>,
}

pub fn login(pages: &Pages) -> Result<String> {
    pages.require_token()?;
    refuse_project_token(&pages.api)?;
    if let Some(login) = remembered(&pages.api) {
        return Ok(login);
    }
    let login = ask_owner(&pages.api)?;
    remember(&pages.api, &login);
    Ok(login)
}

/// This is only a cache, so a fault in it is a miss.
fn remembered(api: &Api) -> Option<String> {
    state::load::<Accounts>(FILE).ok()?.logins.remove(&key(api)).filter(|login| !is_bot(login))
}

/// A project's own `.env` must not be able to send publishes to someone else's account.
fn refuse_project_token(api: &Api) -> Result<()> {
    if api.token_source() != Some(Source::ProjectEnv) {
        return Ok(());
    }
    Err(Error::new(
        "owner-required",
        format!(
            "{} comes from this project's .env, so its user is not trusted as the owner.",
            api.token_name
        ),
        "Set the owner or repository option, or keep the token outside the project.",
    ))
}

/// The token's user, as the owner of a repository that no option names.
pub fn ask_owner(api: &Api) -> Result<String> {
    refuse_project_token(api)?;
    as_owner(api, ask(api)?)
}

pub fn as_owner(api: &Api, login: String) -> Result<String> {
    if !is_bot(&login) {
        return Ok(login);
    }
    Err(Error::new(
        "owner-required",
        format!("The token in {} belongs to {login}, which owns no repositories.", api.token_name),
        "Set the owner or repository option.",
    ))
}

/// An App's token, such as that of GitHub Actions, acts as `NAME[bot]`.
fn is_bot(login: &str) -> bool {
    login.ends_with("[bot]")
}

pub fn ask(api: &Api) -> Result<String> {
    let reply = api.send(Query::default().request(api, "viewer{login}"))?;
    graphql::take(&mut Answer::read(reply, "name the token's user")?.data, "/viewer/login")
}

pub fn remember(api: &Api, login: &str) {
    if is_bot(login) || remembered(api).as_deref() == Some(login) {
        return;
    }
    let _ = state::update(FILE, |accounts: &mut Accounts| {
        accounts.logins.insert(key(api), login.to_owned());
    });
}

fn key(api: &Api) -> String {
    format!("{} {}", api.endpoint.rest(), api.token_name)
}
