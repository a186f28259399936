//! Diagnoses the set-up, and tells whether the newest change is live.

mod report;

use serde::Deserialize;

use report::{Build, Liveness, Token};
pub use report::{Report, Stage};

use super::{
    Pages,
    artifact::{Artifact, Prefetch},
    id::ArtifactId,
    location::Target,
    options::Strategy,
    registry::{Entry, Registry},
    site::{self, Site},
    snapshot::{Snapshot, Wants},
};
use crate::{
    error::Result,
    github::Reply,
    host::{credentials::Source, http, runtime},
    text, wording,
};

const POLL_MS: u32 = 5_000;
const MAX_WAIT_MS: u64 = 5 * 60 * 1000;
const PROBE_STALL_MS: u32 = 15_000;

/// The artifact that was asked about.
struct Subject {
    id: ArtifactId,
    target: Target,
    known: Option<Entry>,
}

pub fn status(pages: &Pages, reference: Option<&str>, wait: bool) -> Result<Report> {
    let subject = reference.map(|reference| subject(pages, reference)).transpose()?;
    let deadline = runtime::now() + MAX_WAIT_MS;
    loop {
        let mut report = inspect(pages, subject.as_ref());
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

fn inspect(pages: &Pages, subject: Option<&Subject>) -> Report {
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
        artifact: None,
        registry_file: Registry::file(),
        problems: Vec::new(),
    };
    let mut notes = Vec::new();
    if let Err(fault) = examine(pages, subject, &mut report, &mut notes) {
        report.problems.push(fault.to_string());
    }
    report.ready = report.problems.is_empty();
    report.problems.extend(notes);
    report
}

fn examine(
    pages: &Pages,
    subject: Option<&Subject>,
    report: &mut Report,
    notes: &mut Vec<String>,
) -> Result<()> {
    let (api, options) = (&pages.api, &pages.options);
    let target =
        subject.map_or_else(|| pages.shared_target(), |subject| Ok(subject.target.clone()))?;
    let (repo, branch) = (&target.location.repo, &target.location.branch);
    let beside = vec![
        api.get(&format!("/repos/{repo}/pages/builds/latest")),
        api.get(&format!("/repos/{repo}/branches/{branch}")),
    ];
    let wants = Wants { site_files: true, ..Wants::default() };
    let (snapshot, replies) = Snapshot::read_beside(pages, &target, &wants, beside);
    let snapshot = snapshot?;
    let location = &snapshot.location;
    report.repository = location.repo.to_string();
    if subject.is_none() && options.strategy == Strategy::PerArtifact {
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
        snapshot.manifest().err(),
        snapshot.check_not_jekyll().err(),
        snapshot.check_enabled().err(),
        snapshot.check_served(options).err(),
        would_expose,
        url.err(),
    ];
    report.problems.extend(faults.into_iter().flatten().map(|fault| fault.to_string()));
    notes.extend(exposed.map(|fault| fault.message).into_iter().chain(snapshot.workflow_note()));
    notes.extend(remarks(&snapshot, &target).into_iter().chain(snapshot.user_site_note()));

    let mut bodies =
        replies.into_iter().map(|reply| reply.ok().filter(|reply| reply.status() == 200));
    report.latest_build = bodies.next().flatten().and_then(|reply| build(&reply));
    if bodies
        .next()
        .flatten()
        .is_some_and(|reply| reply.json().is_ok_and(|branch: Protection| branch.protected))
    {
        notes.push(format!(
            "Branch {branch} is protected. If a publish is refused, lift the protection or let the token's user bypass it."
        ));
    }
    if snapshot.site.serves(location) && snapshot.head.is_some() {
        let current = |build: &Build| build.status == "built" && build.commit == report.head_commit;
        report.deployed = Some(report.latest_build.as_ref().is_some_and(current));
    }
    if report.build_failed() {
        notes.push("The Pages build of the newest commit failed. The repository's Actions tab has its log.".into());
    }
    if let Some(subject) = subject {
        let liveness = probe(pages, &snapshot, subject)?;
        if liveness.redirects() {
            notes.push("The link redirects, to a custom domain or a login, so it may work in a browser all the same. For a custom domain, give the token Pages: read, or set baseUrl.".into());
        }
        report.artifact = Some(liveness);
        if snapshot.manifest().is_ok_and(|manifest| manifest.is_deleted(&subject.id)) {
            report.problems.push(super::artifact::deleted(&subject.id).to_string());
        }
    }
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

fn build(reply: &Reply) -> Option<Build> {
    let body: serde_json::Value = reply.json().ok()?;
    let text = |pointer| body.pointer(pointer)?.as_str().map(|text| text::shorten(text, 300));
    Some(Build { status: text("/status")?, commit: text("/commit"), error: text("/error/message") })
}

fn probe(pages: &Pages, snapshot: &Snapshot, subject: &Subject) -> Result<Liveness> {
    let known = &subject.known;
    let url = super::artifact::url_at(
        pages,
        &snapshot.site,
        &snapshot.location,
        &subject.id,
        known.as_ref(),
    )?;
    let request = http::Request {
        method: "HEAD".into(),
        // The CDN caches a 404, so asking for the real address too early could keep it dead.
        url: format!("{}?status={}", site::over_https(&url), runtime::now()),
        headers: Vec::new(),
        body: Vec::new(),
        credential: None,
        max_reply_bytes: 1024,
        stall_ms: PROBE_STALL_MS,
    };
    let http_status = http::fetch(&[request]).remove(0).ok().map(|response| response.status);
    let key = known.as_ref().map_or("", Entry::key_fragment);
    Ok(Liveness {
        id: subject.id.to_string(),
        url: url + key,
        live: http_status == Some(200),
        http_status,
    })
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
