//! Removes an artifact's files and retires its id.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Pages,
    artifact::{self, Artifact, Prefetch, Spot},
    builds,
    change::{self, Change, Changes, Stored},
    location::Layout,
    registry::{Entry, Registry},
};
use crate::{
    consent::Plan,
    error::Result,
    file_changes::{self, ChangedFile},
    host::runtime,
    text::{self, quoted},
};

#[derive(Serialize, JsonSchema)]
pub struct Deleted {
    pub id: String,
    pub url: String,
    pub repository: String,
    pub deleted: bool,
    /// Absent if the artifact had gone from GitHub already.
    pub commit: Option<String>,
    pub notes: Vec<String>,
    /// What git history still holds.
    #[serde(skip)]
    pub remains: &'static str,
}

struct Deletion {
    entry: Entry,
    change: Option<(Spot, Change)>,
}

impl Deletion {
    fn remains(&self) -> &'static str {
        match self.entry.private {
            true => {
                "Every revision stays in the repository's git history, encrypted, where its link's key still opens it."
            }
            false => {
                "Every revision, with its title, stays readable in the repository's git history."
            }
        }
    }
}

impl Plan for Deletion {
    fn question(&self, room: usize) -> String {
        let Entry { title, rev, location, private, .. } = &self.entry;
        let what = if *private { "private link" } else { "public page" };
        let opening = format!(
            "Delete {what} {} titled {}, at rev {rev}.",
            self.entry.page_url(),
            quoted(&text::shorten(title, room / 8))
        );
        let Some((_, change)) = &self.change else {
            return format!(
                "{opening}\nIt is not to be found in {}, so this only takes it off this machine's list. If the token has merely lost access, the page stays online.",
                location.repo
            );
        };
        let files: Vec<_> = change
            .before
            .files
            .iter()
            .map(|(name, blob)| ChangedFile::new(name, blob.size))
            .collect();
        let effects = format!(
            "{opening}\nThe link stops working and is never reused. {}\nRemoves {} from {} of {}.",
            self.remains(),
            file_changes::total(&files),
            location.branch,
            location.repo,
        );
        let left = room.saturating_sub(text::length(&effects));
        format!("{effects}\n{}", file_changes::list("Removes", &Vec::from_iter(&files), left))
    }

    /// The library's row has promised to take the page down.
    fn click_is_enough(&self) -> bool {
        self.change.is_some()
    }
}

impl Changes for Deletion {
    fn change(&self) -> Option<(&Spot, &Change)> {
        self.change.as_ref().map(|(spot, change)| (spot, change))
    }
}

pub fn delete(pages: &Pages, reference: &str) -> Result<Deleted> {
    let deletion = pages.approve(plan(pages, reference)?)?;
    let commit = change::land(pages, &deletion)?;

    let entry = match commit {
        Some(_) => deletion.entry.clone().deleted(text::timestamp(runtime::now())),
        None => deletion.entry.clone().unlisted(),
    };
    let repository = entry.location.repo.to_string();
    let mut notes = Vec::new();
    if commit.is_none() {
        notes.push(format!(
            "The artifact was not found in {repository}; only this machine's list changed. If the token has merely lost access, the page is still online."
        ));
    } else if entry.location.layout == Layout::Root {
        notes.push(format!(
            "The repository {repository} remains. Deleting it on GitHub erases the history too."
        ));
    }
    if let Some((spot, _)) = &deletion.change {
        notes.extend(builds::start_after_commit(pages, &spot.snapshot));
    }
    let recorded = match &deletion.change {
        Some((spot, _)) => spot.record(pages, &entry),
        None => Registry::update(&pages.options.endpoint, |registry| registry.record(&entry)),
    };
    if let Err(fault) = recorded {
        notes.push(format!("This machine's list was not updated. {fault}"));
    }
    let (id, url) = (entry.id.to_string(), entry.page_url().to_owned());
    Ok(Deleted { id, url, repository, deleted: true, commit, notes, remains: deletion.remains() })
}

fn plan(pages: &Pages, reference: &str) -> Result<Deletion> {
    let Artifact { spot, record, .. } = match Artifact::find(pages, reference, Prefetch::Nothing) {
        Err(gone) if gone.code == "artifact-gone" => {
            return Ok(Deletion {
                entry: artifact::known(pages, reference).ok_or(gone)?,
                change: None,
            });
        }
        found => found?,
    };
    spot.snapshot.check_pushable()?;
    let entry = Entry::new(&record, &spot.snapshot.location, spot.url.clone());
    let entry = entry.keeping_secrets_of(spot.known.as_ref());
    let change = Change::new(Stored::at(&spot.snapshot, &spot)?, Stored::default());
    Ok(Deletion { entry, change: Some((spot, change)) })
}
