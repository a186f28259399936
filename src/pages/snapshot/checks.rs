//! Faults of a set-up. Publishing refuses them, and `artifact_status` reports them.

use super::{RepoFacts, Snapshot};
use crate::{
    error::{Error, Result},
    pages::{
        location::{Layout, Location, MANIFEST, SiteDir},
        options::Options,
    },
    wording::{self, Place},
};

impl Snapshot {
    /// The `setup` command for this repository and branch.
    pub fn setup_command(&self) -> String {
        let (repo, branch) = (&self.location.repo, &self.location.branch);
        format!("`dsh-pages setup --owner {} --repo {} --branch {branch}`", repo.owner, repo.name)
    }

    pub fn check_pushable(&self) -> Result<&RepoFacts> {
        let repo = &self.location.repo;
        let facts = self.repo.as_ref().ok_or_else(|| {
            Error::new(
                "repository-not-found",
                format!("The repository {repo} does not exist, or the token cannot see it."),
                wording::user_must(&format!(
                    "create it with {} in a terminal, or give the token access to it.",
                    self.setup_command()
                )),
            )
        })?;
        if facts.is_archived {
            return Err(Error::new(
                "repository-archived",
                format!("The repository {repo} is archived."),
                format!("Unarchive it, or link another with {}.", Place::Repository),
            ));
        }
        if matches!(facts.viewer_permission.as_deref(), Some("READ" | "TRIAGE")) {
            return Err(Error::new(
                "permission-denied",
                format!("The token's user may not push to {repo}."),
                format!(
                    "Ask its owner for write access, or link another repository with {}.",
                    Place::Repository
                ),
            ));
        }
        Ok(facts)
    }

    /// Adding `.nojekyll` would break a site that Jekyll builds.
    pub fn check_not_jekyll(&self) -> Result<()> {
        let Some(file) = self.jekyll_file.filter(|_| !self.has_nojekyll) else { return Ok(()) };
        Err(Error::new(
            "jekyll-site",
            format!(
                "Branch {} of {} is a Jekyll site (it has {file} and no .nojekyll), which publishing would break.",
                self.location.branch, self.location.repo
            ),
            "Use another repository or branch. If Jekyll is not wanted there, commit a .nojekyll file first.",
        ))
    }

    /// Whether the site shows the list of links that a private repository keeps to itself.
    pub fn check_manifest_unserved(&self) -> Result<()> {
        let serves_root = self.location.site_dir == SiteDir::Root
            || self.site.source().is_some_and(|source| {
                source.branch == self.location.branch.as_str() && source.path == SiteDir::Root
            });
        let private = self.repo.as_ref().is_some_and(|facts| facts.is_private);
        if !(serves_root && private && self.location.layout == Layout::Folder)
            || self.site.needs_login()
        {
            return Ok(());
        }
        Err(Error::new(
            "manifest-exposed",
            format!(
                "{} is private, but a site served from the branch's root shows anyone {MANIFEST}, the list of every link.",
                self.location.repo
            ),
            format!(
                "Serve the site from /docs: {}run {} with --docs, and leave siteDir unset or set it to docs.",
                wording::have_user(),
                self.setup_command()
            ),
        ))
    }

    /// Whether Pages is known to serve something else, so that a link would not work.
    pub fn check_served(&self, options: &Options) -> Result<()> {
        let location = &self.location;
        // With baseUrl, something other than Pages may serve the branch.
        let elsewhere = options.base_url.is_some() && location.layout == Layout::Folder;
        let Some(source) = self.site.source().filter(|_| !self.site.serves(location) && !elsewhere)
        else {
            return Ok(());
        };
        Err(Error::new(
            "pages-source-mismatch",
            format!(
                "GitHub Pages serves {} of branch {} in {}, but artifacts go to {} of branch {}, so links would not work.",
                source.path.source_path(),
                source.branch,
                location.repo,
                location.site_dir.source_path(),
                location.branch
            ),
            format!(
                "Make the branch and siteDir options match the Pages source, or {}change that source with {}.",
                wording::have_user(),
                self.setup_command()
            ),
        ))
    }

    pub fn check_enabled(&self) -> Result<()> {
        if !self.site.is_disabled() {
            return Ok(());
        }
        Err(Error::new(
            "pages-disabled",
            format!(
                "GitHub Pages is off for {}, so its links do not work yet.",
                self.location.repo
            ),
            wording::user_must(&format!(
                "turn it on with {}, or under Settings, Pages. That makes the whole served folder public.",
                self.setup_command()
            )),
        ))
    }

    pub fn user_site_note(&self) -> Option<String> {
        let Location { repo, path_prefix, .. } = &self.location;
        (repo.is_user_site() && path_prefix.is_empty()).then(|| {
            format!("Artifacts share the root of the user site {repo} with its other pages. Set pathPrefix to keep them apart.")
        })
    }

    pub fn workflow_note(&self) -> Option<String> {
        self.site.uses_workflow().then(|| {
            format!(
                "GitHub Pages for {} deploys from a workflow, so links work only if that workflow deploys branch {}. {} switches it to the branch.",
                self.location.repo,
                self.location.branch,
                self.setup_command()
            )
        })
    }
}
