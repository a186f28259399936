//! `publish`: build, screen, ask, and send once.

use serde::Serialize;

use super::{
    HtmlRun,
    api::{self, CLIENT_VERSION, Fault},
    document::{self, Document, Subject},
    draft_identity,
    profile::Profile,
    published,
    report::{Page, Report, Status},
};
use crate::{
    consent::{Approved, Plan, WAS_PRIVATE},
    error::{Error, Result},
    file_changes::{self, ChangedFile},
    panels::conversation,
    screening::{Cleared, Screening},
    text::{self, quoted, size},
    wording::{self, Place},
};

struct Upload<'a> {
    profile: &'a Profile,
    document: Document,
    note: Option<String>,
    force_new: bool,
    _cleared: Cleared,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Details<'a> {
    path: &'a str,
    cli_version: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    force_new: bool,
}

pub fn publish(
    service: &HtmlRun,
    subject: Subject,
    note: Option<String>,
    force_new: bool,
) -> Result<Report> {
    let profile = &service.profile;
    require_token(profile)?;
    let (document, screening) = build(service, subject, note.as_deref())?;
    let _cleared = screening.settle(&format!("published on {}", profile.server), service.caller)?;
    let upload = service.approve(Upload { profile, document, note, force_new, _cleared })?;
    let mut report = send(&upload)?;
    if let Some(page) = &report.page {
        conversation::note(service.caller, &page.url);
        let unlisted = published::remember(page, &upload.document).err();
        report
            .warnings
            .extend(unlisted.map(|fault| format!("The library will not list it. {fault}")));
    }
    Ok(report)
}

/// What would stop the real call until a person acts is among the warnings. Also returns whether a
/// possible secret is.
pub fn dry_run(
    service: &HtmlRun,
    subject: Subject,
    note: Option<&str>,
) -> Result<(Document, bool)> {
    let (mut document, screening) = build(service, subject, note)?;
    document.warnings.extend(screening.warnings()?);
    document.warnings.extend(require_token(&service.profile).err().map(|fault| fault.to_string()));
    Ok((document, !screening.is_clean()))
}

fn require_token(profile: &Profile) -> Result<()> {
    if profile.token.is_some() {
        return Ok(());
    }
    let cause = format!("This computer is not signed in to {}.", profile.server);
    Err(Error::new("no-token", cause, super::activation_hint()))
}

fn build(service: &HtmlRun, subject: Subject, note: Option<&str>) -> Result<(Document, Screening)> {
    let mut screening = Screening::new(service.options.block_secrets);
    let mut document = document::build(service, subject, &mut screening)?;
    document.warnings.extend(document.was_private.then(|| WAS_PRIVATE.to_owned()));
    screening.check("the note", note.unwrap_or_default().as_bytes());
    screening.check("the path", document.identity.as_bytes());
    Ok((document, screening))
}

fn send(upload: &Approved<Upload>) -> Result<Report> {
    let Upload { profile, document, note, force_new, .. } = &**upload;
    if let Some(location) = &document.draft {
        draft_identity::remember(location, &document.identity)?;
    }
    let details = Details {
        path: &document.identity,
        cli_version: CLIENT_VERSION,
        note: note.as_deref(),
        force_new: *force_new,
    };
    let data =
        api::publish(profile, &document.html, &details).map_err(|fault| upload.explain(fault))?;
    let page =
        Page::read(&data, profile).ok_or_else(|| upload.explain(Fault::incomplete("link")))?;
    if data["risk"]["blocked"] == true {
        return Err(Error::new(
            "page-blocked",
            format!(
                "The service stored the page and then blocked it, so {} is closed to visitors.{}",
                page.url,
                page.remarks()
            ),
            wording::for_person(
                "Tell the user. Publishing a corrected page from the same path updates that link.",
                "Publishing a corrected page from the same path updates that link.",
            ),
        ));
    }
    let report = Report {
        page: Some(page),
        warnings: document.warnings.clone(),
        ..Report::new(Status::Published, profile)
    };
    let unfinished = profile
        .pending_code()
        .map(|_| format!("Use {} to learn whether visitors need a password.", Place::SignIn));
    Ok(report.noting(unfinished))
}

impl Upload<'_> {
    fn explain(&self, fault: Fault) -> Error {
        let server = &self.profile.server;
        let Fault::NoAnswer { cause, maybe_applied: true } = fault else {
            return fault.explain(self.profile);
        };
        Error::new(
            "outcome-unknown",
            format!(
                "It is not known whether {server} published the page: {cause}. It was not sent again."
            ),
            match self.force_new {
                true => wording::user_must(&format!(
                    "look in the account first: a repeat could make a second link, and one without {} could replace the older page.",
                    wording::for_command("forceNew", "--new")
                )),
                false => format!(
                    "{}Publishing it again is safe: it keeps the link, and at worst adds a version.",
                    wording::for_person("Tell the user. ", "")
                ),
            },
        )
    }
}

impl Plan for Upload<'_> {
    fn question(&self, room: usize) -> String {
        let Document { label, identity, html, inlined, was_private, .. } = &self.document;
        let mut lines = vec![format!(
            "Anyone with the link can read the page on {} (unless the account's access mode says otherwise).",
            self.profile.server
        )];
        lines.extend(was_private.then(|| WAS_PRIVATE.to_owned()));
        lines.push(format!("Publish {label} as one page of {}.", size(html.len() as u64)));
        lines.push(match self.force_new {
            true => format!("It gets a new link, filed under the path {}.", quoted(identity)),
            false => format!(
                "It replaces any page published before from {}, at the same link.",
                quoted(identity)
            ),
        });
        lines.extend(
            self.note
                .as_ref()
                .map(|note| format!("Note: {}.", quoted(&text::shorten(note, room / 8)))),
        );
        if !inlined.is_empty() {
            let files: Vec<_> =
                inlined.iter().map(|(path, bytes)| ChangedFile::new(path, *bytes)).collect();
            let label = format!("It has {} inlined", file_changes::total(&files));
            let left = room.saturating_sub(text::length(&lines.join(" ")));
            lines.push(file_changes::list(&label, &Vec::from_iter(&files), left));
        }
        lines.join("\n")
    }
}
