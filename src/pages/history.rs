//! An artifact's revisions, read from the subjects of the branch's commits.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Pages,
    artifact::{self, Artifact, Edition, Prefetch},
    id::ArtifactId,
    journal::Journal,
    location::Target,
    plan::{Before, Proposal},
    publish::{self, Published},
    snapshot::{self, HistoryPage, Listing, PastCommit, Snapshot, Wants},
};
use crate::{
    diff::{self, Diff},
    error::{Error, Result},
    wording,
};

/// The most that GitHub sends at once.
pub const MAX_PAGE: u32 = 100;

#[derive(Serialize, JsonSchema)]
pub struct Revision {
    pub rev: u64,
    pub commit: String,
    pub date: String,
    pub title: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Comparison {
    pub from: u64,
    #[serde(flatten)]
    pub source: Diff,
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
}

pub struct History {
    pub artifact: Artifact,
}

impl History {
    pub fn read(
        pages: &Pages,
        reference: &str,
        prefetch: Prefetch,
        page: HistoryWindow,
    ) -> Result<Self> {
        let history = Some(HistoryPage { length: page.length, after: page.cursor });
        let wants = Wants { history, site_files: true, ..Wants::default() };
        Ok(Self { artifact: Artifact::find_with(pages, reference, prefetch, wants)? })
    }

    /// Newest first, and the cursor of the next page.
    pub fn list(&self) -> (Vec<Revision>, Option<String>) {
        let history = &self.artifact.spot.snapshot.history;
        let revisions = revisions(history, &self.artifact.spot.id);
        let next = history.next.clone().filter(|_| !revisions.contains_key(&1));
        (revisions.into_values().rev().collect(), next)
    }

    /// Its bytes become readable through the artifact's spot.
    pub fn open(&mut self, pages: &Pages, rev: u64, prefetch: &Prefetch) -> Result<Edition> {
        let current = self.artifact.open(pages)?;
        if rev == self.artifact.rev() {
            return Ok(current);
        }
        let id = &self.artifact.spot.id;
        let wants = Wants {
            id: Some(id.clone()),
            texts: artifact::texts(prefetch, None, current.key.is_some()),
            commit: Some(self.commit_of(pages, rev)?),
            skip_site: true,
            ..Wants::default()
        };
        let mut past = Snapshot::read(pages, &self.target(), &wants)?;
        let record =
            past.manifest()?.record(id).cloned().ok_or_else(|| self.no_such_revision(rev))?;
        let edition = artifact::open(pages, &mut past, &record, None)?;
        self.artifact.spot.snapshot.blobs.absorb(past.blobs);
        Ok(edition)
    }

    /// What has changed since `rev`.
    pub fn compare(&mut self, pages: &Pages, rev: u64) -> Result<Comparison> {
        let (old, new) = (self.open(pages, rev, &Prefetch::Source)?, self.artifact.open(pages)?);
        let labels = [rev, self.artifact.rev()].map(|rev| format!("rev {rev}"));
        let spot = &mut self.artifact.spot;
        let source = diff::unified(
            (&labels[0], &spot.source(pages, &old)?),
            (&labels[1], &spot.source(pages, &new)?),
        );
        let (old, new) = (spot.assets(pages, &old)?, spot.assets(pages, &new)?);
        let names = |files: &Listing, wanted: &dyn Fn(&String) -> bool| {
            files.keys().filter(|name| wanted(name)).cloned().collect()
        };
        Ok(Comparison {
            from: rev,
            source,
            added: names(&new, &|name| !old.contains_key(name)),
            changed: names(&new, &|name| old.get(name).is_some_and(|blob| *blob != new[name])),
            removed: names(&old, &|name| !new.contains_key(name)),
        })
    }

    pub fn restore(mut self, pages: &Pages, rev: u64) -> Result<Published> {
        let journal =
            Journal::open(&["restore", self.artifact.spot.id.as_str(), &rev.to_string()])?;
        let current = self.artifact.open(pages)?;
        let after = match journal.landed_before(&self.artifact.spot.snapshot.history)? {
            true => current.clone(),
            // The link stays the same, so a private page stays private.
            false => {
                Edition { key: current.key.clone(), ..self.open(pages, rev, &Prefetch::Source)? }
            }
        };
        let Artifact { spot, record, .. } = self.artifact;
        let from_document = spot.known.as_ref().map(|entry| entry.from_document);
        let proposal = Proposal {
            restores: Some(rev),
            from_document: from_document.unwrap_or_default(),
            ..Proposal::new(spot, Some(Before { record, edition: current }), after)
        };
        publish::publish(pages, &journal, proposal)
    }

    /// A revision that changed only the title or description is not in the folder's history. If it
    /// is not among the branch's latest commits either, the one before it has the same files.
    fn commit_of(&self, pages: &Pages, rev: u64) -> Result<String> {
        if !(1..=self.artifact.rev()).contains(&rev) {
            return Err(self.no_such_revision(rev));
        }
        let id = &self.artifact.spot.id;
        let mut older: Option<Snapshot> = None;
        loop {
            let history = &older.as_ref().unwrap_or(&self.artifact.spot.snapshot).history;
            if let Some((_, revision)) = revisions(history, id).range(..=rev).next_back() {
                return Ok(revision.commit.clone());
            }
            let after = Some(history.next.clone().ok_or_else(|| self.no_such_revision(rev))?);
            let history = Some(HistoryPage { length: MAX_PAGE, after });
            let wants =
                Wants { id: Some(id.clone()), history, skip_site: true, ..Wants::default() };
            older = Some(Snapshot::read(pages, &self.target(), &wants)?);
        }
    }

    fn target(&self) -> Target {
        self.artifact.spot.snapshot.location.clone().into()
    }

    fn no_such_revision(&self, rev: u64) -> Error {
        Error::new(
            "no-such-revision",
            format!(
                "The history of {} has no rev {rev}; it is at rev {}.",
                self.artifact.spot.id,
                self.artifact.rev()
            ),
            wording::for_each(
                "artifact_history with action list shows the revisions.",
                "`dsh-pages history` shows the revisions.",
                "Choose one from its history.",
            ),
        )
    }
}

pub struct HistoryWindow {
    pub length: u32,
    pub cursor: Option<String>,
}

impl Default for HistoryWindow {
    fn default() -> Self {
        Self { length: MAX_PAGE, cursor: None }
    }
}

fn revisions(history: &snapshot::History, id: &ArtifactId) -> BTreeMap<u64, Revision> {
    let read = |commits: &[PastCommit]| -> BTreeMap<_, _> {
        // Oldest first, so that the latest commit wins if the branch has repeated a number.
        commits
            .iter()
            .rev()
            .filter_map(|commit| revision(commit, id))
            .map(|found| (found.rev, found))
            .collect()
    };
    let mut revisions = read(&history.of_folder);
    // Those below this page of the folder's history belong to the next page.
    let floor = revisions.keys().next().copied().filter(|_| history.next.is_some()).unwrap_or(0);
    revisions.append(&mut read(&history.of_branch).split_off(&floor));
    revisions
}

pub(super) fn revision(commit: &PastCommit, id: &ArtifactId) -> Option<Revision> {
    let (start, title) = commit.message.lines().next()?.split_once(':')?;
    let rev = match start.strip_prefix("Publish artifact ") {
        Some(published) => (published == id.as_str()).then_some(1)?,
        None => start.strip_prefix(&format!("Update artifact {id} to rev "))?.parse().ok()?,
    };
    Some(Revision {
        rev,
        commit: commit.oid.clone(),
        date: commit.committed_date.clone(),
        title: title.trim().to_owned(),
    })
}
