//! `doctor --live`: the real publishing code, on a scratch repository and a scratch registry.

use super::{Checkup, failed, trials::Trials};
use crate::{
    config::Config,
    consent::{self, Approved, Plan, Policy},
    error::{Error, Result},
    github::{Branch, Repo},
    host::{self, Folder, Grant},
    pages::{
        self, Pages, account,
        location::SiteDir,
        options::{Strategy, Visibility},
        provision,
        registry::{self, Registry},
        snapshot::{Snapshot, Wants},
    },
    row::Row,
};

/// The Pages row, with a grant that leaves the real registry out of reach.
pub const ROW: Row = Row { reach, ..pages::ROW };

/// The default repository, and always the branch.
const SCRATCH: &str = "dsh-pages-doctor";
const MAX_TRIES: u32 = 8;

fn reach(config: &Config) -> Result<Grant> {
    let mut grant = (pages::ROW.reach)(config)?;
    for area in grant.areas.iter_mut().filter(|area| area.name == registry::AREA) {
        area.folder = Folder::UnderHome(SCRATCH.into());
    }
    Ok(grant)
}

struct Run {
    repo: Repo,
    creates: bool,
    login: String,
}

impl Plan for Run {
    fn question(&self) -> String {
        let Self { repo, creates, login } = self;
        let start = if *creates { "Create the public repository" } else { "Use the repository" };
        format!(
            "{start} {repo} for a live check, with {login}?\n\
             It turns on GitHub Pages for branch {SCRATCH} there, publishes three test pages and deletes them.\n\
             Your artifacts and their list are not touched."
        )
    }
}

pub fn run(pages: Pages, named: Option<&str>) -> Result<Checkup> {
    let mut pages = pages.with_strongest_login()?;
    let repo = scratch_repository(&pages, named.unwrap_or(SCRATCH))?;
    aim_at(&mut pages, &repo);
    let snapshot = read(&pages)?;
    let serves_other = snapshot.site.source().is_some_and(|source| source.branch != SCRATCH);
    if serves_other || snapshot.site.uses_workflow() {
        return Err(not_scratch(&repo, "it has a GitHub Pages site"));
    }
    let run = Run { repo, creates: snapshot.repo.is_none(), login: pages.api.token_name.clone() };
    let run = consent::approve(run, Policy::Always, pages.caller)?;
    // The one approval covers every step.
    pages.options.approval = Policy::Off;

    let mut checkup = Checkup::default();
    if !checkup.check("repository", || prepare(&pages, &run)) {
        return Ok(checkup);
    }
    let host = pages.options.endpoint.web_host().to_owned();
    let undeleted = Trials::new(pages).run(&mut checkup);
    checkup.left_behind.extend(undeleted.into_iter().map(|url| format!("The test page {url}")));
    checkup.left_behind.extend([
        format!(
            "The repository {0}, with its branch {SCRATCH} and Pages site. Delete it at https://{host}/{0}/settings",
            run.repo
        ),
        format!("The folder of {}, which lists only test pages.", Registry::file()),
    ]);
    Ok(checkup)
}

fn scratch_repository(pages: &Pages, name: &str) -> Result<Repo> {
    let repo = match Repo::parse(name, &pages.options.endpoint) {
        Some(repo) => Some(repo),
        None => {
            account::refuse_project_token(&pages.api)?;
            Repo::new(&account::ask(&pages.api)?, name)
        }
    };
    let repo = repo.ok_or_else(|| {
        Error::argument("--repo is not a repository's name.", "Give name or owner/name.")
    })?;
    if pages.options.is_shared(&repo) {
        return Err(not_scratch(&repo, "your artifacts go there"));
    }
    if repo.is_user_site() {
        return Err(not_scratch(&repo, "it is the owner's own site"));
    }
    Ok(repo)
}

fn not_scratch(repo: &Repo, cause: &str) -> Error {
    Error::argument(
        format!("{repo} is no scratch repository: {cause}."),
        "Name another with --repo. One that does not exist is created.",
    )
}

fn aim_at(pages: &mut Pages, repo: &Repo) {
    let options = &mut pages.options;
    options.repository = Some(repo.clone());
    options.strategy = Strategy::Shared;
    options.branch = Branch::parse(SCRATCH).expect("a valid name");
    options.site_dir = Some(SiteDir::Docs);
    options.path_prefix.clear();
    options.base_url = None;
    options.commit_author = None;
}

fn read(pages: &Pages) -> Result<Snapshot> {
    Snapshot::read(pages, &pages.shared_target()?, &Wants::default())
}

fn prepare(pages: &Pages, run: &Approved<Run>) -> Result<String> {
    let repo = &run.repo;
    if run.creates {
        let description = "Scratch repository of dsh-pages doctor. Safe to delete.";
        provision::create_repository(&pages.api, repo, Visibility::Public, description)?;
    }
    for attempt in 0..MAX_TRIES {
        let snapshot = read(pages)?;
        // A repository that has just been made can be missing for a moment.
        if snapshot.repo.is_some() {
            snapshot.check_pushable()?;
            return Ok(format!("{} {repo}.", if run.creates { "Created" } else { "Found" }));
        }
        host::back_off(attempt, 500, 4000);
    }
    Err(failed(format!("{repo} was created, but GitHub does not show it yet. Try again.")))
}
