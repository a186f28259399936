//! Makes repositories and turns their sites on. Every step is safe to repeat.

use serde_json::{Value, json};

use super::{
    Pages, account,
    location::{Layout, Location},
    options::Visibility,
    plan::Screened,
    site::Site,
    snapshot::Snapshot,
};
use crate::{
    consent::Approved,
    error::{Error, Result},
    github::{Api, Reply, Repo, Unanswered},
    host::{self, runtime},
    text,
};

pub const TOPIC: &str = "dsh-artifact";
/// Ends the description of a repository made for one artifact, which tells it from a stranger's.
const DESCRIPTION_END: &str = "(a dsh-pages artifact)";
const MAX_TRIES: u32 = 6;

/// Whether a new artifact may have this repository: it is absent, empty, or one of ours half made.
pub fn is_free(snapshot: &Snapshot) -> bool {
    snapshot.repo.as_ref().is_none_or(|facts| {
        let ours = facts.description.as_ref().is_some_and(|text| text.ends_with(DESCRIPTION_END));
        facts.is_empty || (ours && !snapshot.has_manifest)
    })
}

/// The steps before the commit.
pub fn prepare(pages: &Pages, approved: &Approved<Screened>) -> Result<()> {
    let plan = &approved.plan;
    let Some(visibility) = plan.creates_repository else { return Ok(()) };
    let description = format!("{} {DESCRIPTION_END}", text::shorten(&plan.record().title, 200));
    let repo = &plan.proposal.spot.snapshot.location.repo;
    create_repository(&pages.api, repo, visibility, &description).map_err(|cause| Error {
        message: format!("{} The change was not applied.", cause.message),
        ..cause
    })
}

/// The steps after the commit. Returns the site, if it was turned on.
pub fn finish(pages: &Pages, approved: &Approved<Screened>) -> Result<Option<Site>> {
    let plan = &approved.plan;
    if !plan.turns_on_pages {
        return Ok(None);
    }
    let (api, location) = (&pages.api, &plan.proposal.spot.snapshot.location);
    let site = serve(api, location)?;
    if location.layout == Layout::Root {
        let repo = format!("/repos/{}", location.repo);
        let homepage = json!({ "homepage": site.url(&pages.options, location)? });
        // Setting topics replaces them all, so that is for a new repository only.
        let topics = json!({ "names": [TOPIC] });
        let tag =
            plan.proposal.created.then(|| api.json("PUT", &format!("{repo}/topics"), &topics));
        for reply in
            api.send_all([api.json("PATCH", &repo, &homepage)].into_iter().chain(tag).collect())
        {
            reply?.success("set the repository's homepage and topic")?;
        }
    }
    Ok(Some(site))
}

pub fn create_repository(
    api: &Api,
    repo: &Repo,
    visibility: Visibility,
    description: &str,
) -> Result<()> {
    runtime::progress(&format!("Creating {repo}"));
    let path = match account::ask(api)?.eq_ignore_ascii_case(&repo.owner) {
        true => "/user/repos".to_owned(),
        false => format!("/orgs/{}/repos", repo.owner),
    };
    let body = json!({
        "name": repo.name,
        "description": description,
        "private": visibility == Visibility::Private,
        "auto_init": true,
        "has_issues": false,
        "has_projects": false,
        "has_wiki": false,
    });
    let request = || api.json("POST", &path, &body);
    let (reply, maybe_made) = match api.send_once(request()) {
        Err(Unanswered::MaybeApplied(_)) => (api.send(request())?, true),
        reply => (reply.map_err(Unanswered::into_error)?, false),
    };
    if maybe_made && reply.message().contains("already exists") {
        return Ok(());
    }
    reply.success(&format!("create {repo}")).map(drop).map_err(|refusal| Error {
        hint: "The name must be free, the owner must be the token's user or one of its organisations, and the token needs Administration, Contents and Pages: read and write on all repositories.".into(),
        ..refusal
    })
}

/// Makes Pages serve the location. Pushing `gh-pages` may have turned it on for the wrong folder.
pub fn serve(api: &Api, location: &Location) -> Result<Site> {
    runtime::progress("Turning on GitHub Pages");
    let source = json!({ "branch": location.branch, "path": location.site_dir.source_path() });
    let settings = json!({ "build_type": "legacy", "source": source });
    let read = || Site::read(api.send(Site::request(api, &location.repo))?);
    let mut site = read()?;
    if !matches!(site, Site::Enabled(_)) {
        let reply = set_pages(api, "POST", location, &settings)?;
        site = match reply.status() {
            409 => read()?,
            _ => Site::read(reply.success("turn on Pages")?)?,
        };
    }
    if matches!(site, Site::Enabled(_)) && !site.serves(location) {
        set_pages(api, "PUT", location, &settings)?.success("change the Pages source")?;
        site = read()?;
    }
    Ok(site)
}

/// A branch that has just been made can be unknown to Pages for a moment.
fn set_pages(api: &Api, method: &str, location: &Location, settings: &Value) -> Result<Reply> {
    let mut attempt = 1;
    loop {
        let reply =
            api.send(api.json(method, &format!("/repos/{}/pages", location.repo), settings))?;
        if attempt == MAX_TRIES || !reply.message().contains("branch must exist") {
            return Ok(reply);
        }
        host::back_off(attempt, 500, 4000);
        attempt += 1;
    }
}
