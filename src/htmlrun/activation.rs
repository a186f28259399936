//! `check`: confirms the token, or gets one that the user then confirms in a browser.

use serde::{Deserialize, Serialize};

use super::{
    HtmlRun,
    account::usable,
    api::{self, Fault},
    profile::Profile,
    report::{Activation, Report, Status},
};
use crate::{
    consent::Question,
    error::{Error, Result},
    state, wording,
};

const FILE: &str = "htmlrun-activation.json";

/// The service gives the link once, and the official config file has no place for it.
#[derive(Default, Serialize, Deserialize)]
struct Started {
    code: String,
    url: String,
}

pub fn check(service: &HtmlRun, start_again: bool) -> Result<Report> {
    let profile = &service.profile;
    if profile.token.is_none() {
        return start(profile);
    }
    let pending = profile.pending_code();
    match api::get(profile, &api::STATUS) {
        Ok(info) if pending.is_some() => {
            profile.confirm_token()?;
            Ok(Report::ready(profile, &info).noting("Activation is complete.".to_owned()))
        }
        Ok(info) => Ok(Report::ready(profile, &info)),
        Err(Fault::UnknownToken) if !profile.token_is_from_variable() => {
            let old = match pending {
                Some(code) if !start_again => return Ok(waiting(profile, code)),
                Some(_) => "still waits for confirmation; its activation link will be of no use",
                None => "is unknown to that server",
            };
            service.approve(Question(format!(
                "Activate this computer at {} again?\nThe token in {} {old}. A new one replaces it.",
                profile.server,
                profile.path()
            )))?;
            Ok(start(profile)?.noting("The earlier token was replaced.".to_owned()))
        }
        Err(fault) => Err(fault.explain(profile)),
    }
}

pub(super) fn waiting(profile: &Profile, code: &str) -> Report {
    // This is only a reminder, so a fault in it is a miss.
    let started = state::load::<Started>(FILE).ok().filter(|started| started.code == code);
    let restart = wording::for_each(
        "check with forceNew starts again",
        "`dsh-pages htmlrun check --new` starts again",
        "start again",
    );
    let note = match started {
        Some(_) => format!("If the link has expired, {restart}."),
        None => format!("Another client showed the link. If it is lost or has expired, {restart}."),
    };
    let activation = started.map(|started| with_qr(started.url));
    Report { activation, ..Report::new(Status::Pending, profile) }.noting(note)
}

fn start(profile: &Profile) -> Result<Report> {
    let explain = |fault: Fault| -> Error { fault.explain(profile) };
    let data = api::post(profile, &api::START, &profile.device()?).map_err(explain)?;
    let url = data["activateUrl"].as_str().and_then(|url| profile.link(url));
    let (Some(token), Some(code), Some(url)) = (usable(&data["token"]), usable(&data["code"]), url)
    else {
        return Err(explain(Fault::incomplete("token, code or link")));
    };
    profile.save_token(token, Some(code))?;
    let _ = state::update(FILE, |started: &mut Started| {
        *started = Started { code: code.to_owned(), url: url.clone() };
    });
    Ok(Report { activation: Some(with_qr(url)), ..Report::new(Status::Pending, profile) })
}

/// Drawn here, so that the code is sure to hold the link and nothing else.
fn with_qr(activate_url: String) -> Activation {
    let qr = fast_qr::QRBuilder::new(activate_url.as_str()).ecl(fast_qr::ECL::L).build();
    Activation { qr: qr.ok().map(|qr| qr.to_str()), activate_url }
}
