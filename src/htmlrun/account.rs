//! `whoami`, and the actions that change whose account this computer publishes to.

use serde_json::Value;

use super::{
    HtmlRun, activation,
    api::{self, Fault},
    profile::{BINDING, Profile, TOKEN_VARIABLE, is_held_already},
    report::{Account, Report, Status},
};
use crate::{
    consent::Question,
    error::{Error, Result},
    host::credentials,
    text::quoted,
    wording,
};

const MAX_TOKEN_BYTES: usize = 1024;
const PAIRING_CODE_LENGTH: usize = 8;

pub fn whoami(service: &HtmlRun) -> Result<Report> {
    let profile = &service.profile;
    if profile.token.is_none() {
        return Ok(Report::new(Status::SignedOut, profile));
    }
    let report = match (api::get(profile, &api::STATUS), profile.pending_code()) {
        (Ok(info), _) => Report::ready(profile, &info),
        (Err(Fault::UnknownToken), Some(code)) => activation::waiting(profile, code),
        (Err(fault), _) => {
            Report::new(Status::Unverified, profile).noting(fault.explain(profile).to_string())
        }
    };
    let source = if profile.token_is_from_variable() { TOKEN_VARIABLE } else { profile.path() };
    Ok(report.noting(format!("The token comes from {source}.")))
}

pub fn login(service: &HtmlRun, token: &str) -> Result<Report> {
    let profile = &service.profile;
    let hint =
        wording::user_must(&format!("copy a whole token from {}/web/tokens.", profile.server));
    let token = token.trim();
    if !token.starts_with("h_") || !is_one_word(token) {
        return Err(Error::argument("A token must be one word that starts with h_.", hint));
    }
    credentials::hold(BINDING, token);
    let accepted = |reply| match reply {
        Ok(info) => Ok(Some(info)),
        Err(Fault::NoRoute) => Ok(None),
        Err(Fault::UnknownToken) => Err(Error::new(
            "bad-token",
            format!("{} does not know that token, so it was not saved.", profile.server),
            &hint,
        )),
        Err(fault) => Err(Fault::explain(fault, profile)),
    };

    // Asked first, so that the person sees whose account it is.
    let account = accepted(api::get(profile, &api::STATUS))?.map(|info| Account::from(&info));
    let whose = match account.and_then(|account| account.nickname.or(account.token_name)) {
        Some(name) => format!("the account that it calls {}", quoted(&name)),
        None => "the account of the token in this call".to_owned(),
    };
    service.approve(switch_to(profile, &whose))?;
    let info = accepted(api::post(profile, &api::BIND, &profile.device()?))?;
    profile.save_token(token, None)?;
    let report = match info {
        Some(info) => Report::ready(profile, &info),
        None => Report::new(Status::Unverified, profile)
            .noting("The token was saved. This older server cannot check it.".to_owned()),
    };
    Ok(report.noting(overridden(profile)))
}

pub fn bind(service: &HtmlRun, code: &str) -> Result<Report> {
    let profile = &service.profile;
    let hint =
        wording::user_must(&format!("get a new pairing code at {}/web/tokens.", profile.server));
    let code = code.replace(|c: char| c.is_whitespace() || c == '-', "");
    if code.len() != PAIRING_CODE_LENGTH || !code.chars().all(|c| c.is_ascii_alphanumeric()) {
        return Err(Error::argument("A pairing code has 8 letters and digits.", hint));
    }
    service.approve(switch_to(profile, &format!("the account behind the pairing code {code}")))?;

    let mut body = profile.device()?;
    body["code"] = code.into();
    let bad_code = |why| Error::new("bad-pairing-code", format!("The pairing code {why}."), &hint);
    let data = api::post(profile, &api::PAIR, &body).map_err(|fault| match fault {
        Fault::Refused { code: 400, .. } => bad_code("has expired or was used already"),
        Fault::Refused { code: 404, .. } => bad_code("does not exist"),
        Fault::Refused { code: 401, .. } | Fault::UnknownToken => {
            bad_code("belongs to a token that cannot be used")
        }
        fault => fault.explain(profile),
    })?;
    let token =
        usable(&data["token"]).ok_or_else(|| Fault::incomplete("token").explain(profile))?;
    profile.save_token(token, None)?;
    let unsaved =
        || "The code is for a token that this computer has, so none was saved.".to_owned();
    let report = Report::ready(profile, &data).noting(is_held_already(token).then(unsaved));
    Ok(report.noting(overridden(profile)))
}

pub fn logout(service: &HtmlRun) -> Result<Report> {
    let profile = &service.profile;
    if profile.token.is_some() {
        service.approve(Question(format!(
            "Sign out of {} on this computer?\nRemoves the token from {}, for the official clients too. Published pages stay.",
            profile.server,
            profile.path()
        )))?;
        profile.remove_token()?;
    }
    let status =
        if profile.token_is_from_variable() { Status::Unverified } else { Status::SignedOut };
    Ok(Report::new(status, profile).noting(overridden(profile)))
}

/// A token or code from the service, if it can be a value in the config file.
pub(super) fn usable(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| is_one_word(text))
}

fn is_one_word(text: &str) -> bool {
    (1..=MAX_TOKEN_BYTES).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic())
}

fn switch_to(profile: &Profile, whose: &str) -> Question {
    let replacing = if profile.token.is_some() { ", in place of any that is there" } else { "" };
    Question(format!(
        "Sign this computer in to {} with {whose}?\nLater pages go to that account. Its token is saved in {}{replacing}.",
        profile.server,
        profile.path()
    ))
}

fn overridden(profile: &Profile) -> Option<String> {
    let note =
        || format!("{TOKEN_VARIABLE} is set, and is used in place of the file until it is unset.");
    profile.token_is_from_variable().then(note)
}
