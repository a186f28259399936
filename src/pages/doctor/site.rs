//! Gives the scratch repository its site, and on the way sees what GitHub does unasked.

use super::Finding;
use crate::{
    error::Result,
    github::{Api, Branch, Repo, commit::Head},
    host::runtime,
    pages::{
        Pages,
        builds::{self, Build},
        location::{Location, SiteDir},
        provision,
        site::Site,
        snapshot::{HistoryPage, Snapshot, Wants},
    },
};

/// The branch whose creation is reported to turn Pages on.
pub const TRIAL_BRANCH: &str = "gh-pages";
const SUBJECT: &str = "Start a site for dsh-pages doctor";
const POLL_SECONDS: u32 = 3;
/// How long GitHub gets to act by itself.
const WATCH_SECONDS: u32 = 30;
const BUILD_SECONDS: u32 = 300;

/// Who made the trial branch.
#[derive(PartialEq)]
pub enum TrialBranch {
    Absent,
    Ours,
    Theirs,
}

impl TrialBranch {
    pub fn find(pages: &Pages, scratch: &Location) -> Result<Self> {
        let history = Some(HistoryPage { length: 1, after: None });
        let wants = Wants { history, skip_site: true, ..Wants::default() };
        let snapshot = Snapshot::read(pages, &trial_location(scratch).into(), &wants)?;
        Ok(match snapshot.history.of_branch.first() {
            None => Self::Absent,
            Some(commit) if commit.message == SUBJECT => Self::Ours,
            Some(_) => Self::Theirs,
        })
    }
}

fn trial_location(scratch: &Location) -> Location {
    let branch = Branch::parse(TRIAL_BRANCH).expect("a valid name");
    Location { branch, site_dir: SiteDir::Root, ..scratch.clone() }
}

/// Returns whether the site's build has ended, so that the next build can only be the next commit's.
pub fn prepare(pages: &Pages, with_trial: bool, findings: &mut Vec<Finding>) -> Result<bool> {
    let (api, target) = (&pages.api, pages.shared_target()?);
    let repo = &target.location.repo;
    let head = provision::start_branch(pages, &target, None, SUBJECT)?;
    if with_trial {
        findings.push(try_creating_gh_pages(pages, &trial_location(&target.location))?);
        findings.push(try_changing_source(api, &target.location, &head)?);
    } else {
        let cause = "That takes a repository with no site and no gh-pages branch. Name a new one with --repo.";
        findings.extend([
            Finding::open("gh-pages", format!("It was not tried whether creating gh-pages turns Pages on. {cause}")),
            Finding::open("source", "It was not tried whether changing the Pages source starts a build, for the same reason."),
        ]);
        provision::point_pages_at(api, &target.location)?;
    }
    if !has_begun(api, repo, &head)? {
        builds::start(api, repo)?;
    }
    await_build(api, repo, &head)
}

fn try_creating_gh_pages(pages: &Pages, trial: &Location) -> Result<Finding> {
    let (api, repo) = (&pages.api, &trial.repo);
    provision::start_branch(pages, &trial.clone().into(), None, SUBJECT)?;
    let turned_on = watch("Pages to come on by itself", WATCH_SECONDS, || {
        Ok(Site::fetch(api, repo)?.serves(trial))
    })?;
    provision::point_pages_at(api, trial)?;
    // A build that was still to come would pass for one that the next trial started.
    let is_idle = || Ok(Build::latest(api, repo)?.is_none_or(|build| !build.is_running()));
    watch("the first build", WATCH_SECONDS, || Ok(Build::latest(api, repo)?.is_some()))?;
    watch("the first build", BUILD_SECONDS, is_idle)?;
    Ok(Finding::settled(
        "gh-pages",
        turned_on,
        "Creating the branch gh-pages turned Pages on by itself.",
        format!(
            "Creating the branch gh-pages did not turn Pages on within {WATCH_SECONDS} s. dsh-pages turns it on itself."
        ),
    ))
}

fn try_changing_source(api: &Api, scratch: &Location, head: &Head) -> Result<Finding> {
    provision::point_pages_at(api, scratch)?;
    let is_building = || has_begun(api, &scratch.repo, head);
    Ok(Finding::settled(
        "source",
        watch("a build to start by itself", WATCH_SECONDS, is_building)?,
        "Changing the Pages source started a build.",
        format!(
            "Changing the Pages source started no build within {WATCH_SECONDS} s. dsh-pages asks for one itself."
        ),
    ))
}

fn has_begun(api: &Api, repo: &Repo, head: &Head) -> Result<bool> {
    Ok(Build::latest(api, repo)?.is_some_and(|build| build.is_of(head)))
}

fn await_build(api: &Api, repo: &Repo, head: &Head) -> Result<bool> {
    watch("the site's build", BUILD_SECONDS, || {
        Ok(Build::latest(api, repo)?.is_some_and(|build| build.is_of(head) && !build.is_running()))
    })
}

/// Returns whether it happened in time.
fn watch(what: &str, seconds: u32, has_happened: impl Fn() -> Result<bool>) -> Result<bool> {
    for waited in (0..seconds).step_by(POLL_SECONDS as usize) {
        if has_happened()? {
            return Ok(true);
        }
        runtime::progress(&format!("Waiting up to {} s for {what}", seconds - waited));
        runtime::sleep(POLL_SECONDS * 1000);
    }
    has_happened()
}
