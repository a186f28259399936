//! Diagnoses the set-up, and tells whether the newest change is live.

mod deploy;
pub(super) mod probe;
mod report;

use serde::Deserialize;

use report::Token;
pub use report::{Report, Stage};

use super::{
    Pages,
    artifact::{Artifact, Prefetch},
    builds::Build,
    id::ArtifactId,
    location::Target,
    options::Strategy,
    registry::{Entry, Registry},
    site::Site,
    snapshot::{Snapshot, Wants},
};
use crate::{
    error::Result,
    host::{credentials::Source, runtime},
    wording,
};

const POLL_MS: u32 = 5_000;
const MAX_WAIT_MS: u64 = 5 * 60 * 1000;

/// The artifact that was asked about.
struct Subject {
    id: ArtifactId,
    target: Target,
    known: Option<Entry>,
}

/// For a caller that asks again and again. It leaves out the write test, which GitHub counts as
/// creating content.
pub fn deployment(pages: &Pages, reference: &str) -> Result<Report> {
    Ok(inspect(pages, Some(&subject(pages, reference)?), false))
}

pub fn status(pages: &Pages, reference: Option<&str>, wait: bool) -> Result<Report> {
    let subject = reference.map(|reference| subject(pages, reference)).transpose()?;
    let deadline = runtime::now() + MAX_WAIT_MS;
    let mut report = inspect(pages, subject.as_ref(), true);
    loop {
        if !wait || !report.is_pending() {
            return Ok(report);
        }
        if runtime::now() >= deadline {
            report.problems.push(
                "The deployment had not finished after five minutes. Check again later.".into(),
            );
            return Ok(report);
        }
        let state = report.latest_build.as_ref().map_or("waiting", |build| &build.status);
        runtime::progress(&format!("Waiting for GitHub Pages to deploy (latest build: {state})"));
        runtime::sleep(POLL_MS);
        report = inspect(pages, subject.as_ref(), false);
    }
}

fn subject(pages: &Pages, reference: &str) -> Result<Subject> {
    if let Some(entry) = super::artifact::known(pages, reference) {
        super::artifact::refuse_ambiguous(pages, reference, &entry)?;
        return Ok(Subject {
            id: entry.id.clone(),
            target: entry.location.clone().into(),
            known: Some(entry),
        });
    }
    let spot = Artifact::find(pages, reference, Prefetch::Nothing)?.spot;
    Ok(Subject { id: spot.id, target: spot.snapshot.location.into(), known: spot.known })
}

fn inspect(pages: &Pages, subject: Option<&Subject>, write_test: bool) -> Report {
    let options = &pages.options;
    let source = pages.api.token_source();
    let mut report = Report {
        ready: false,
        strategy: options.strategy,
        repository: subject.map_or_else(
            || options.shared_name(),
            |subject| subject.target.location.repo.to_string(),
        ),
        branch: subject
            .map_or(&options.branch, |subject| &subject.target.location.branch)
            .to_string(),
        site_url: None,
        token: Token { configured: source.is_some(), source: source.map(source_name) },
        pages: Site::Unknown.state(),
        head_commit: None,
        latest_build: None,
        deployed: None,
        build_missing: false,
        artifact: None,
        registry_file: Registry::file(),
        problems: Vec::new(),
    };
    let mut notes = Vec::new();
    if let Err(fault) = examine(pages, subject, write_test, &mut report, &mut notes) {
        report.problems.push(fault.to_string());
    }
    report.ready = report.problems.is_empty();
    report.problems.extend(notes);
    report
}

fn examine(
    pages: &Pages,
    subject: Option<&Subject>,
    write_test: bool,
    report: &mut Report,
    notes: &mut Vec<String>,
) -> Result<()> {
    let (api, options) = (&pages.api, &pages.options);
    let target =
        subject.map_or_else(|| pages.shared_target(), |subject| Ok(subject.target.clone()))?;
    let (repo, branch) = (&target.location.repo, &target.location.branch);
    let beside = vec![
        Build::request_latest(api, repo),
        api.get(&format!("/repos/{repo}/branches/{branch}")),
    ];
    let has_no_repository = subject.is_none() && options.strategy == Strategy::PerArtifact;
    let write_test = write_test && !has_no_repository;
    let wants = Wants { site_files: true, write_test, ..Wants::default() };
    let (snapshot, replies) = Snapshot::read_beside(pages, &target, &wants, beside);
    let snapshot = snapshot?;
    let location = &snapshot.location;
    report.repository = location.repo.to_string();
    if has_no_repository {
        let narrower = wording::for_each(
            " Pass id to check one artifact.",
            " Name a page to check that one.",
            "",
        );
        notes.push(format!("Each new artifact gets its own repository, so the token needs Administration, Contents and Pages: read and write on all repositories.{narrower}"));
        return Ok(());
    }
    snapshot.check_pushable()?;
    report.pages = snapshot.site.state();
    report.head_commit = snapshot.head.as_ref().map(|head| head.commit.clone());
    let url = snapshot.site.url(options, location);
    report.site_url = url.as_ref().ok().cloned();

    let exposure = snapshot.check_manifest_unserved().err();
    let (exposed, would_expose) =
        if snapshot.has_manifest { (exposure, None) } else { (None, exposure) };
    let faults = [
        snapshot.write_test.refusal.clone(),
        snapshot.manifest().err(),
        snapshot.check_not_jekyll().err(),
        snapshot.check_enabled().err(),
        snapshot.check_served(options).err(),
        would_expose,
        url.err(),
    ];
    report.problems.extend(faults.into_iter().flatten().map(|fault| fault.to_string()));
    notes.extend(exposed.map(|fault| fault.message).into_iter().chain(snapshot.workflow_note()));
    notes.extend(snapshot.write_test.doubt.clone());
    notes.extend(remarks(&snapshot, &target).into_iter().chain(snapshot.user_site_note()));

    let mut replies = replies.into_iter().map(Result::ok);
    let (latest, rules) = (replies.next().flatten(), replies.next().flatten());
    if rules.is_some_and(|reply| reply.json().is_ok_and(|branch: Protection| branch.protected)) {
        notes.push(format!(
            "Branch {branch} is protected. If a publish is refused, lift the protection or let the token's user bypass it."
        ));
    }
    deploy::examine(&snapshot, subject, latest, report, notes);
    let Some(subject) = subject else { return Ok(()) };
    let deployed = report.deployed == Some(true);
    let liveness = deploy::liveness(pages, &snapshot, subject, deployed)?;
    if liveness.redirects() {
        notes.push("The link redirects, to a custom domain or a login, so it may work in a browser all the same. For a custom domain, give the token Pages: read, or set baseUrl.".into());
    }
    if snapshot.manifest().is_ok_and(|manifest| manifest.is_deleted(&subject.id)) {
        report.problems.push(super::artifact::deleted(&subject.id).to_string());
    } else if deployed && liveness.http_status == Some(404) {
        notes.push("The site is deployed, but the link answers 404. If it was opened before the deploy, GitHub's CDN may keep that answer for ten minutes.".into());
    }
    report.artifact = Some(liveness);
    Ok(())
}

fn remarks(snapshot: &Snapshot, asked: &Target) -> Vec<String> {
    let location = &snapshot.location;
    let renamed = !asked.owner_from_token && location.repo != asked.location.repo;
    let remarks = [
        (renamed, format!("{} is now named {}. Links with the old name no longer work.", asked.location.repo, location.repo)),
        (snapshot.head.is_none(), format!("Branch {} does not exist yet; the first publish creates it.", location.branch)),
        (
            matches!(snapshot.site, Site::Unknown),
            "The token cannot read the Pages settings, so the site and its deployments cannot be checked. Give it Pages: read.".to_owned(),
        ),
    ];
    remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark).collect()
}

#[derive(Deserialize)]
struct Protection {
    protected: bool,
}

pub(super) fn source_name(source: Source) -> &'static str {
    match source {
        Source::Env => "env",
        Source::File => "file",
        Source::ProjectEnv => "project-env",
        Source::UserEnv => "user-env",
        Source::GithubCli => "github-cli",
        Source::Other => "other",
    }
}
