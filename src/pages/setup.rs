//! Makes the shared repository, its branch and its site. Each step runs only if it is needed, and
//! asks first.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Pages, account,
    builds::{self, Build},
    destination::Choice,
    location::{Layout, Location, NOJEKYLL, SiteDir, Target},
    offer,
    options::Visibility,
    provision,
    site::Site,
    snapshot::{Snapshot, Wants},
    write_test::WriteTest,
};
use crate::{
    consent::{self, Approved, Policy, Question},
    error::{Error, Result},
    github::{Api, Branch, Repo, commit::Author},
};

pub struct Wish {
    pub owner: Option<String>,
    pub repo: Option<String>,
    pub branch: Option<Branch>,
    pub docs: bool,
    pub private: bool,
    pub author: Option<Author>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetUp {
    pub owner: String,
    pub repo: String,
    pub branch: String,
    pub site_dir: String,
    pub site_url: Option<String>,
    /// What was done; empty if all was in place.
    pub steps: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn setup(pages: Pages, wish: &Wish) -> Result<SetUp> {
    let pages = pages.with_strongest_login()?;
    let target = target(&pages, wish)?;
    Setup { pages: &pages, wish, target, steps: Vec::new(), warnings: Vec::new() }.run()
}

fn target(pages: &Pages, wish: &Wish) -> Result<Target> {
    let options = &pages.options;
    let linked =
        options.repository.as_ref().filter(|_| wish.owner.is_none() && wish.repo.is_none());
    let owner =
        match wish.owner.as_ref().or(linked.map(|repo| &repo.owner)).or(options.owner.as_ref()) {
            Some(owner) => owner.clone(),
            None => account::ask_owner(&pages.api)?,
        };
    let name = wish.repo.as_ref().or(linked.map(|repo| &repo.name)).unwrap_or(&options.repo);
    let repo = Repo::new(&owner, name).ok_or_else(|| {
        Error::argument(
            "--owner or --repo is not a name that GitHub allows.",
            "Give the login and the repository's name apart.",
        )
    })?;
    if repo.is_user_site() {
        return Err(Error::argument(
            format!("{repo} is the owner's own site, whose root artifacts would share."),
            "Choose another name with --repo.",
        ));
    }
    let mut target = pages.target(repo, Layout::Folder);
    target.location.branch = wish.branch.clone().unwrap_or(target.location.branch);
    Ok(Target { follows_pages: true, ..target })
}

struct Setup<'a> {
    pages: &'a Pages<'a>,
    wish: &'a Wish,
    target: Target,
    steps: Vec<String>,
    warnings: Vec<String>,
}

impl Setup<'_> {
    fn run(mut self) -> Result<SetUp> {
        let mut snapshot = self.read()?;
        let was_off = !matches!(snapshot.site, Site::Enabled(_));
        if snapshot.repo.is_none() {
            let visibility =
                if self.wish.private { Visibility::Private } else { Visibility::Public };
            let repo = snapshot.location.repo.clone();
            self.ask(format!("Create the {} repository {repo}", visibility.name()))?;
            provision::create_repository(
                &self.pages.api,
                &repo,
                visibility,
                "Pages published with dsh-pages",
            )?;
        } else {
            snapshot.check_pushable()?;
            snapshot.check_not_jekyll()?;
        }

        let site_dir = self.site_dir(&snapshot)?;
        let in_place = site_dir == snapshot.location.site_dir && snapshot.has_nojekyll;
        snapshot.location.site_dir = site_dir;
        self.target = snapshot.location.clone().into();
        let location = &snapshot.location;
        let (repo, branch, path) = (&location.repo, &location.branch, site_dir.source_path());
        if !in_place {
            let file = site_dir.join(NOJEKYLL);
            let step = self.ask(match snapshot.head {
                None if was_off && branch.as_str() == "gh-pages" => format!(
                    "Create branch {branch} in {repo}, holding only {file}, for which GitHub may turn on Pages by itself"
                ),
                None => format!("Create branch {branch} in {repo}, holding only {file}"),
                Some(_) => format!("Add {file} to branch {branch} of {repo}"),
            })?;
            self.commit_nojekyll(&step)?;
        }

        let mut site = snapshot.site.clone();
        if was_off {
            self.ask(format!("Turn on GitHub Pages for {repo}, which shows anyone all that is in {path} of {branch}"))?;
            site = provision::serve(&self.pages.api, location)?;
        } else if !site.serves(location) {
            match self.ask(format!("Switch GitHub Pages for {repo} to {path} of {branch}, in place of what it serves now")) {
                Ok(_) => site = provision::serve(&self.pages.api, location)?,
                Err(declined) if declined.code == "approval-refused" => {
                    self.warnings.push(format!("Pages does not serve {path} of {branch}, so links will not work."));
                }
                Err(fault) => return Err(fault),
            }
        } else if in_place {
            self.build_if_behind(&snapshot)?;
        }
        self.test_publishing_token(repo);
        self.keep_using(location)?;
        Ok(SetUp {
            owner: repo.owner.clone(),
            repo: repo.name.clone(),
            branch: branch.to_string(),
            site_dir: path.trim_start_matches('/').to_owned(),
            site_url: site.url(&self.pages.options, location).ok(),
            steps: self.steps,
            warnings: self.warnings,
        })
    }

    /// Makes a place that the flags named the destination, in DSH too.
    fn keep_using(&mut self, location: &Location) -> Result<()> {
        let Wish { owner, repo, branch, .. } = self.wish;
        let named_repo = owner.is_some() || repo.is_some();
        let Some(choice) = Choice::place(self.pages, location, named_repo, branch.is_some()) else {
            return Ok(());
        };
        match choice.save(self.pages) {
            Ok(()) => self.steps.push(format!("Publish new artifacts in {}", location.repo)),
            Err(declined) if declined.code == "approval-refused" => {
                let unchanged = self.pages.options.shared_name();
                self.warnings.push(format!("New artifacts still go to {unchanged}."));
            }
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// A new site is served from `/docs`, which keeps the manifest off it. One in use stays put.
    fn site_dir(&self, snapshot: &Snapshot) -> Result<SiteDir> {
        let (asked, found) = (self.pages.options.site_dir, snapshot.location.site_dir);
        let wants_docs = self.wish.docs || self.wish.private || asked == Some(SiteDir::Docs);
        if wants_docs && found == SiteDir::Root && snapshot.manifest()?.records().next().is_some() {
            return Err(Error::new(
                "site-in-use",
                format!(
                    "{} has artifacts at its root, whose links would break if /docs were served.",
                    snapshot.location.repo
                ),
                "Run setup without --docs and --private, or set up another repository with --repo.",
            ));
        }
        let in_use = snapshot.head.is_some()
            && (snapshot.has_manifest || snapshot.site.serves(&snapshot.location));
        Ok(match asked {
            _ if wants_docs => SiteDir::Docs,
            Some(asked) => asked,
            None if in_use => found,
            None => SiteDir::Docs,
        })
    }

    fn commit_nojekyll(&self, _step: &Approved<Question>) -> Result<()> {
        let author = self.wish.author.as_ref().or(self.pages.options.commit_author.as_ref());
        provision::start_branch(self.pages, &self.target, author, provision::FIRST_SUBJECT)
            .map(drop)
    }

    /// Mends a site whose newest commit started no build, or one that failed.
    fn build_if_behind(&mut self, snapshot: &Snapshot) -> Result<()> {
        let (api, Location { repo, branch, .. }) = (&self.pages.api, &snapshot.location);
        let Some(head) = &snapshot.head else { return Ok(()) };
        let is_in_hand = |build: Build| build.is_of(head) && build.status != "errored";
        if !Build::latest(api, repo)?.is_some_and(is_in_hand) {
            self.ask(format!("Have GitHub Pages build the newest commit on {branch} of {repo}"))?;
            builds::start(api, repo)?;
        }
        Ok(())
    }

    /// Setup may have worked with the login of `gh`, which says nothing of the token.
    fn test_publishing_token(&mut self, repo: &Repo) {
        let options = &self.pages.options;
        let api = Api::new(options.endpoint.clone(), offer::TOKEN, &options.token_env);
        if api.token_source().is_some() {
            self.warnings.extend(WriteTest::run(&api, repo).warning());
        }
    }

    fn read(&self) -> Result<Snapshot> {
        Snapshot::read(self.pages, &self.target, &Wants { site_files: true, ..Wants::default() })
    }

    fn ask(&mut self, step: String) -> Result<Approved<Question>> {
        let question = Question(format!("{step}?"));
        let approved =
            consent::approve(question, Policy::Always, self.pages.caller).map_err(|declined| {
                Error {
                    message: format!("Setup stopped at a step that was not approved: {step}."),
                    hint:
                        "Run it again in a terminal, or with --yes; it carries on where it stopped."
                            .into(),
                    ..declined
                }
            })?;
        self.steps.push(step);
        Ok(approved)
    }
}
