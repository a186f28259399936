//! `doctor --live`: the real publishing code, on a scratch repository and a scratch registry.

use super::{
    Checkup, failed, objects,
    site::{self, TRIAL_BRANCH, TrialBranch},
    trials::Trials,
};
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
    /// Whether it is free to try what creating `gh-pages` does.
    with_trial: bool,
    login: String,
}

impl Plan for Run {
    fn question(&self, _room: usize) -> String {
        let Self { repo, creates, with_trial, login } = self;
        let start = if *creates { "Create the public repository" } else { "Use the repository" };
        let trial = match with_trial {
            true => format!(
                "First it creates branch {TRIAL_BRANCH}, holding only .nojekyll, and has Pages serve that for a moment.\n"
            ),
            false => String::new(),
        };
        format!(
            "{start} {repo} for a live check, with {login}?\n\
             It turns on GitHub Pages for branch {SCRATCH} there, publishes three test pages and deletes them.\n\
             {trial}Your artifacts and their list are not touched."
        )
    }
}

pub fn run(pages: Pages, named: Option<&str>) -> Result<Checkup> {
    let mut pages = pages.with_strongest_login()?;
    let repo = scratch_repository(&pages, named.unwrap_or(SCRATCH))?;
    aim_at(&mut pages, &repo);
    let snapshot = read(&pages)?;
    let trial_branch = TrialBranch::find(&pages, &snapshot.location)?;
    // A run that was stopped halfway can have left the trial branch as the source.
    let is_ours = |branch: &str| {
        branch == SCRATCH || (branch == TRIAL_BRANCH && trial_branch == TrialBranch::Ours)
    };
    let serves_other = snapshot.site.source().is_some_and(|source| !is_ours(&source.branch));
    if serves_other || snapshot.site.uses_workflow() {
        return Err(not_scratch(&repo, "it has a GitHub Pages site"));
    }
    let run = Run {
        repo,
        creates: snapshot.repo.is_none(),
        with_trial: snapshot.site.is_disabled() && trial_branch == TrialBranch::Absent,
        login: pages.api.token_name.clone(),
    };
    let run = consent::approve(run, Policy::Always, pages.caller)?;
    // The one approval covers every step.
    pages.options.approval = Policy::Off;

    let mut checkup = Checkup::default();
    let (mut findings, mut exists) = (Vec::new(), false);
    let is_idle = checkup.check_and_keep("repository", || {
        let detail = prepare(&pages, &run)?;
        exists = true;
        Ok((site::prepare(&pages, run.with_trial, &mut findings)?, detail))
    });
    checkup.findings = findings;
    if !exists {
        return Ok(checkup);
    }
    let host = pages.options.endpoint.web_host().to_owned();
    let repository = format!(
        "The repository {0}, with its test branches and Pages site. Delete it at https://{host}/{0}/settings",
        run.repo
    );
    let Some(is_idle) = is_idle else {
        checkup.left_behind.push(repository);
        return Ok(checkup);
    };
    checkup.findings.extend(objects::findings(&pages.api, &run.repo));
    let undeleted = Trials::new(pages, is_idle).run(&mut checkup);
    checkup.left_behind.extend(undeleted.into_iter().map(|url| format!("The test page {url}")));
    checkup.left_behind.extend([
        repository,
        format!("The folder of {}, which lists only test pages.", Registry::file()),
    ]);
    Ok(checkup)
}

fn scratch_repository(pages: &Pages, name: &str) -> Result<Repo> {
    let repo = match Repo::parse(name, &pages.options.endpoint) {
        Some(repo) => Some(repo),
        None => Repo::new(&account::ask_owner(&pages.api)?, name),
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
