//! Makes repositories and branches, and turns their sites on. Every step is safe to repeat.

use serde_json::json;

use super::{
    Pages, account, builds,
    location::{Layout, Location, NOJEKYLL, NOJEKYLL_CONTENT, Target},
    options::Visibility,
    plan::Screened,
    site::Site,
    snapshot::{Snapshot, Wants},
};
use crate::{
    consent::Approved,
    error::{Error, Result},
    github::{
        self, Api, Blobs, Repo, Unanswered,
        commit::{Author, Commit, Head, Setback, Write, Writer},
    },
    host::runtime,
    text,
};

pub const TOPIC: &str = "dsh-artifact";
/// Ends the description of a repository made for one artifact, which tells it from a stranger's.
const DESCRIPTION_END: &str = "(a dsh-pages artifact)";
pub const FIRST_SUBJECT: &str = "Set up GitHub Pages for artifacts";
const README: &str =
    "Pages published with dsh-pages. They are on the branch that GitHub Pages serves.\n";
const MAX_BRANCH_TRIES: u32 = 8;
/// About a minute, in which a first build usually ends.
const MAX_PAGES_TRIES: u32 = 20;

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
    let Source { site, switched } = point_pages_at(api, location)?;
    // With no change, this repeats a call that may have stopped right after its switch.
    if switched || plan.change.is_none() || plan.proposal.spot.snapshot.token_is_an_app() {
        builds::start(api, &location.repo)?;
    }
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
        Err(Unanswered::MaybeApplied(_)) => (api.send(request()), true),
        reply => (reply.map_err(Unanswered::into_error), false),
    };
    let reply = reply.map_err(explain_block)?;
    if maybe_made && reply.message().contains("already exists") {
        return Ok(());
    }
    reply.success(&format!("create {repo}")).map(drop).map_err(|refusal| match refusal.code {
        "rate-limited" => explain_block(refusal),
        _ => Error {
            hint: "The name must be free, the owner must be the token's user or one of its organisations, and the token needs Administration, Contents and Pages: read and write on all repositories.".into(),
            ..refusal
        },
    })
}

fn explain_block(mut fault: Error) -> Error {
    if fault.code == "rate-limited" {
        fault.hint += " After a few new repositories in a row, GitHub refuses more for 10 to 60 minutes. The shared strategy needs only one.";
    }
    fault
}

/// Makes sure that the branch exists and that its site folder has `.nojekyll`.
pub fn start_branch(
    pages: &Pages,
    target: &Target,
    author: Option<&Author>,
    subject: &str,
) -> Result<Head> {
    let mut writer = Writer::new(&pages.api, author);
    let mut blobs = Blobs::default();
    let blob = blobs.add(NOJEKYLL_CONTENT.into());
    for attempt in 0..MAX_BRANCH_TRIES {
        let snapshot =
            Snapshot::read(pages, target, &Wants { site_files: true, ..Wants::default() })?;
        let location = &snapshot.location;
        match (&snapshot.repo, &snapshot.head) {
            (_, Some(head)) if snapshot.has_nojekyll => return Ok(head.clone()),
            // A repository that has just been made can be missing for a moment.
            (None, _) => {}
            (Some(facts), _) if facts.is_empty => {
                writer.initialise(&location.repo, "README.md", README)?
            }
            (Some(_), parent) => {
                snapshot.check_not_jekyll()?;
                let commit = Commit {
                    repo: &location.repo,
                    branch: &location.branch,
                    parent: parent.as_ref(),
                    subject,
                    body: "",
                    writes: vec![Write::new(location.site_dir.join(NOJEKYLL), &blob, &blobs)],
                    removals: Vec::new(),
                };
                match writer.write(&commit) {
                    Ok(head) => return Ok(head),
                    Err(Setback::Refused(fault)) => return Err(fault),
                    Err(Setback::Moved | Setback::Missing(_) | Setback::Uncertain(_)) => {}
                }
            }
        }
        github::pause_before_rewrite(attempt);
    }
    Err(Error::new(
        "github-unavailable",
        format!("The branch in {} could not be made.", target.location.repo),
        "Run the command again in a minute; it carries on where it stopped.",
    ))
}

/// Makes Pages serve the location. Turning Pages on starts a build, but a new source does not.
pub fn serve(api: &Api, location: &Location) -> Result<Site> {
    let Source { site, switched } = point_pages_at(api, location)?;
    if switched {
        builds::start(api, &location.repo)?;
    }
    Ok(site)
}

pub struct Source {
    site: Site,
    /// The site was on, with another source.
    switched: bool,
}

/// Creating `gh-pages` may have turned Pages on for the wrong folder, or may do so at any moment.
pub fn point_pages_at(api: &Api, location: &Location) -> Result<Source> {
    let repo = &location.repo;
    let source = json!({ "branch": location.branch, "path": location.site_dir.source_path() });
    let settings = json!({ "build_type": "legacy", "source": source });
    let (mut attempt, mut switched) = (0, false);
    loop {
        runtime::progress("Turning on GitHub Pages");
        let site = Site::fetch(api, repo)?;
        if site.serves(location) {
            return Ok(Source { site, switched });
        }
        let exists = matches!(site, Site::Enabled(_));
        // A switch that GitHub answers with 409 may take effect all the same.
        switched |= exists;
        let method = if exists { "PUT" } else { "POST" };
        let reply = api.send(api.json(method, &format!("/repos/{repo}/pages"), &settings))?;
        // 409 means that the site has just come on, or is busy. A new branch can be unknown at first.
        let may_pass = reply.status() == 409 || reply.message().contains("branch must exist");
        if may_pass && attempt < MAX_PAGES_TRIES {
            github::pause_before_rewrite(attempt);
            attempt += 1;
        } else if exists {
            reply.success("change the Pages source").map_err(by_hand)?;
            return Ok(Source { site: Site::fetch(api, repo)?, switched });
        } else {
            let reply = reply.success("turn on Pages").map_err(by_hand)?;
            return Ok(Source { site: Site::read(reply)?, switched });
        }
    }
}

/// The usual hint leads to the status, which would only lead back here.
fn by_hand(mut refusal: Error) -> Error {
    if refusal.code == "github-refused" {
        refusal.hint =
            "The repository's page on GitHub, under Settings, Pages, says what it allows.".into();
    }
    refusal
}
