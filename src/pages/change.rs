//! Lands one change to one artifact exactly once.
//!
//! A commit is accepted only on the head that it was built on, and carries a random mark. After
//! any setback the branch is read again: if the mark is in its history the change has landed, and
//! if not, a commit on that head cannot double it.

use serde::{Deserialize, Serialize};

use super::{
    Pages,
    artifact::Spot,
    location::{MANIFEST, NOJEKYLL, NOJEKYLL_CONTENT, Target},
    manifest::Record,
    provision,
    snapshot::{History, HistoryPage, Listing, Snapshot, Wants},
};
use crate::{
    consent::Approved,
    error::{Error, Result},
    github::{
        self, Blobs,
        commit::{Commit, Setback, Write, Writer},
    },
    host::{self, runtime},
    text,
};

const MAX_ATTEMPTS: u32 = 60;
const MAX_UNCERTAIN: usize = 4;
const MAX_MISSING: u32 = 4;
const MAX_STALE_READS: u32 = 10;
const MAX_SUBJECT_TITLE: usize = 72;
pub const RECENT: HistoryPage = HistoryPage { length: 30, after: None };

/// A commit message trailer that no other change has.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mark(String);

impl Mark {
    fn new() -> Self {
        Self(format!("Dsh-Pages-Change: {:032x}", u128::from_le_bytes(host::random())))
    }

    /// The commit that carries it.
    pub fn find<'a>(&self, history: &'a History) -> Option<&'a str> {
        let mut commits = history.of_folder.iter().chain(&history.of_branch);
        commits.find(|commit| commit.message.contains(&self.0)).map(|commit| commit.oid.as_str())
    }
}

/// An artifact's record and stored files. With no record it does not exist.
#[derive(Default, PartialEq)]
pub struct Stored {
    pub record: Option<Record>,
    pub files: Listing,
}

impl Stored {
    pub fn at(snapshot: &Snapshot, spot: &Spot) -> Result<Self> {
        let record = snapshot.manifest()?.record(&spot.id).cloned();
        Ok(Self { files: snapshot.files_of(record.as_ref()), record })
    }

    fn rev(&self) -> u64 {
        self.record.as_ref().map_or(0, |record| record.rev)
    }
}

pub struct Change {
    pub before: Stored,
    pub after: Stored,
    pub mark: Mark,
}

/// A plan that holds a change.
pub trait Changes {
    fn change(&self) -> Option<(&Spot, &Change)>;
}

enum Standing {
    Landed(String),
    Ready,
    /// The read shows a time before the plan's.
    Stale,
    Overtaken(Error),
}

/// Returns the commit, if the plan has a change.
pub fn land(pages: &Pages, plan: &Approved<impl Changes>) -> Result<Option<String>> {
    plan.change().map(|(spot, change)| change.land(pages, spot)).transpose()
}

impl Change {
    pub fn new(before: Stored, after: Stored) -> Self {
        Self { before, after, mark: Mark::new() }
    }

    fn land(&self, pages: &Pages, spot: &Spot) -> Result<String> {
        let mut writer = Writer::new(&pages.api, pages.options.commit_author.as_ref());
        let mut latest = None;
        let (mut uncertain, mut stale, mut missing) = (Vec::new(), 0, 0);
        let committing = format!("Committing to {}", spot.repository());
        runtime::progress(&committing);
        for attempt in 0..=MAX_ATTEMPTS {
            let snapshot = latest.as_ref().unwrap_or(&spot.snapshot);
            let give_up = |cause| give_up(cause, !uncertain.is_empty(), spot);
            match self.standing(snapshot, spot).map_err(give_up)? {
                Standing::Landed(commit) => return Ok(commit),
                Standing::Overtaken(conflict) => return Err(conflict),
                Standing::Stale if stale == MAX_STALE_READS => return Err(give_up(vanished(spot))),
                Standing::Stale => {
                    host::back_off(stale, 60, 4000);
                    stale += 1;
                }
                Standing::Ready if attempt == MAX_ATTEMPTS || uncertain.len() == MAX_UNCERTAIN => {
                    break;
                }
                Standing::Ready => {
                    match self.write(&mut writer, snapshot, spot) {
                        Ok(commit) => return Ok(commit),
                        Err(Setback::Moved) => {}
                        Err(Setback::Missing(_)) if missing < MAX_MISSING => missing += 1,
                        Err(Setback::Uncertain(cause)) => uncertain.push(cause),
                        Err(Setback::Missing(cause) | Setback::Refused(cause)) => {
                            return Err(give_up(cause));
                        }
                    }
                    runtime::progress(&format!("{committing} (try {})", attempt + 2));
                    github::pause_before_rewrite(attempt);
                }
            }
            let wants = Wants {
                id: Some(spot.id.clone()),
                site_files: true,
                history: Some(RECENT),
                skip_site: true,
                ..Wants::default()
            };
            let read = Snapshot::read(pages, &Target::from(spot.snapshot.location.clone()), &wants);
            latest = Some(read.map_err(|cause| self::give_up(cause, !uncertain.is_empty(), spot))?);
        }
        let busy = Error::new(
            "branch-busy",
            format!("Other writers kept moving the branch in {}.", spot.repository()),
            "Try again in a moment.",
        );
        let in_doubt = !uncertain.is_empty();
        Err(give_up(uncertain.pop().unwrap_or(busy), in_doubt, spot))
    }

    fn standing(&self, snapshot: &Snapshot, spot: &Spot) -> Result<Standing> {
        if let Some(commit) = self.mark.find(&snapshot.history) {
            return Ok(Standing::Landed(commit.to_owned()));
        }
        let now = Stored::at(snapshot, spot)?;
        let deleted = snapshot.manifest()?.is_deleted(&spot.id);
        let id = &spot.id;
        let conflict = match &snapshot.head {
            // A change to the record alone is not in the folder's history, so its mark may be out of sight.
            Some(head)
                if now == self.after
                    && self.before.files == self.after.files
                    && now.record.is_some() =>
            {
                return Ok(Standing::Landed(head.commit.clone()));
            }
            _ if deleted => format!("Someone else deleted {id} meanwhile."),
            _ if snapshot.repo.is_none() || now.rev() < self.before.rev() => {
                return Ok(Standing::Stale);
            }
            _ if now == self.before => return Ok(Standing::Ready),
            _ if self.before.record.is_none() => {
                format!("Someone else took the id {id} meanwhile.")
            }
            _ => format!(
                "Someone else changed {id} after rev {} was read; it is now at rev {}.",
                self.before.rev(),
                now.rev()
            ),
        };
        Ok(Standing::Overtaken(Error::new(
            "conflict",
            format!("{conflict} This change was not applied."),
            "Read the artifact again, then decide whether to repeat the change.",
        )))
    }

    fn write(
        &self,
        writer: &mut Writer,
        snapshot: &Snapshot,
        spot: &Spot,
    ) -> Result<String, Setback> {
        let location = &snapshot.location;
        if snapshot.head.is_none() && snapshot.check_pushable()?.is_empty {
            writer.initialise(&location.repo, NOJEKYLL, NOJEKYLL_CONTENT)?;
            return Err(Setback::Moved);
        }
        let mut own = Blobs::default();
        let manifest = snapshot.manifest()?.written_with(&spot.id, self.after.record.as_ref());
        let mut site_files = vec![(MANIFEST.to_owned(), own.add(manifest))];
        let nojekyll = (location.site_dir.join(NOJEKYLL), own.add(NOJEKYLL_CONTENT.into()));
        if !snapshot.has_nojekyll && self.after.record.is_some() {
            snapshot.check_not_jekyll()?;
            site_files.push(nojekyll.clone());
        }
        let folder = location.folder(&spot.id);
        let (before, after) = (&self.before.files, &self.after.files);
        let changed = after.iter().filter(|(name, blob)| before.get(*name) != Some(blob));
        let writes = changed
            .map(|(name, blob)| Write::new(format!("{folder}{name}"), blob, &spot.snapshot.blobs))
            .chain(site_files.iter().map(|(path, blob)| Write::new(path.clone(), blob, &own)));
        let removed = before.keys().filter(|name| !after.contains_key(*name));
        let commit = Commit {
            repo: &location.repo,
            branch: &location.branch,
            parent: snapshot.head.as_ref(),
            subject: &self.subject(spot),
            body: &self.mark.0,
            writes: writes.collect(),
            removals: removed.map(|name| format!("{folder}{name}")).collect(),
        };
        if !writer.wants_branch_first(&commit) {
            return Ok(writer.write(&commit)?.commit);
        }
        let start = writer.write(&Commit {
            subject: provision::FIRST_SUBJECT,
            body: "",
            writes: vec![Write::new(nojekyll.0, &nojekyll.1, &own)],
            removals: Vec::new(),
            ..commit
        })?;
        Ok(writer.write(&Commit { parent: Some(&start), ..commit })?.commit)
    }

    /// The only link from a revision to its commit; `history` reads it back.
    fn subject(&self, spot: &Spot) -> String {
        let id = &spot.id;
        let (start, record) = match (&self.before.record, &self.after.record) {
            (None, after) => (format!("Publish artifact {id}"), after.as_ref()),
            (_, Some(after)) => (format!("Update artifact {id} to rev {}", after.rev), Some(after)),
            (before, None) => (format!("Delete artifact {id}"), before.as_ref()),
        };
        let title = text::collapse_whitespace(record.map_or("", |record| &record.title));
        format!("{start}: {}", text::shorten(&title, MAX_SUBJECT_TITLE))
    }
}

fn vanished(spot: &Spot) -> Error {
    Error::new(
        "conflict",
        format!("{} no longer shows the state that this change was planned on.", spot.repository()),
        "The branch may have been reset, or GitHub may be lagging. Try again in a minute.",
    )
}

/// Says what became of the change, which the cause alone does not.
fn give_up(cause: Error, in_doubt: bool, spot: &Spot) -> Error {
    if !in_doubt {
        return Error {
            message: format!("{} The change was not applied.", cause.message),
            ..cause
        };
    }
    Error::new(
        "outcome-unknown",
        format!("It is not known whether the change to {} landed. {}", spot.id, cause.message),
        "Repeat the same call when GitHub answers again: it finds out, and makes no duplicate.",
    )
}
