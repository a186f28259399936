//! Finds the branch that has an id. Ids are unique only within a branch, and the registry has room
//! for one artifact with each. Another with that id, its namesake, is named by its link.

use super::{Spot, deleted, folder, reference::same_page};
use crate::{
    error::{Error, Result},
    host::{self, Door},
    pages::{
        Pages, glance,
        id::ArtifactId,
        location::{Location, Target},
        manifest::Record,
        options::Strategy,
        registry::{Entry, Registry, Status},
        snapshot::{Snapshot, Wants},
    },
    text,
    wording::{self, Place},
};

/// Reads can lag behind writes; this many more are tried before GitHub's word is taken.
const STALE_READS: u32 = 5;

pub struct Lookup<'a> {
    pub pages: &'a Pages<'a>,
    pub id: &'a ArtifactId,
    /// The link that named it, if one did.
    pub url: Option<&'a str>,
    /// What to read along with it, given its entry.
    pub wants: &'a dyn Fn(Option<&Entry>) -> Wants,
}

impl Lookup<'_> {
    pub fn find(&self) -> Result<Option<(Spot, Record)>> {
        let Some(entry) = self.pages.registry.entry(self.id) else { return self.search(None) };
        if self.is_named(entry.page_url()) {
            return self.follow(entry);
        }
        match self.search(Some(&entry))? {
            // Only the entry's own repository can tell whether it was renamed or copied.
            Some(copy) if entry.is_of(&copy.1) => {
                Ok(self.follow(entry).ok().flatten().or(Some(copy)))
            }
            Some(namesake) => Ok(Some(namesake)),
            None => self.follow(entry),
        }
    }

    /// The same id on someone else's site is another artifact.
    fn is_named(&self, address: &str) -> bool {
        self.url.is_none_or(|url| same_page(url, address))
    }

    /// Looks for an artifact that another machine published, first where the strategy would put it.
    fn search(&self, listed: Option<&Entry>) -> Result<Option<(Spot, Record)>> {
        let Self { pages, id, .. } = *self;
        let wants = (self.wants)(None);
        let shared_first = pages.options.strategy == Strategy::Shared;
        for shared in [shared_first, !shared_first] {
            let target = match if shared { pages.shared_target() } else { pages.own_target(id) } {
                Err(_) if shared != shared_first || listed.is_some() => continue,
                target => target?,
            };
            if listed.is_some_and(|entry| entry.location.same_branch(&target.location)) {
                continue;
            }
            let snapshot = Snapshot::read(pages, &target, &wants)?;
            let manifest = snapshot.manifest()?;
            if manifest.record(id).is_none() && !manifest.is_deleted(id) {
                continue;
            }
            let snapshot = folder::confirm(pages, id, &wants, snapshot)?;
            let spot = Spot::new(pages, id.clone(), snapshot, None)?;
            if self.is_named(&spot.url) {
                let record = record_in(pages, &spot.snapshot, id, None)?;
                return Ok(Some((spot, record)));
            }
        }
        Ok(None)
    }

    fn follow(&self, entry: Entry) -> Result<Option<(Spot, Record)>> {
        let Self { pages, id, .. } = *self;
        let wants = (self.wants)(Some(&entry));
        let snapshot = folder::confirm(pages, id, &wants, self.read_current(&entry, &wants)?)?;
        let record = record_in(pages, &snapshot, id, Some(&entry))?;
        let is_recorded_link = self.is_named(entry.page_url());
        let spot = Spot::new(pages, id.clone(), snapshot, Some(entry))?;
        if !is_recorded_link && !self.is_named(&spot.url) {
            return Ok(None);
        }
        correct_entry(pages, &spot)?;
        Ok(Some((spot, record)))
    }

    fn read_current(&self, entry: &Entry, wants: &Wants) -> Result<Snapshot> {
        let target = Target::from(entry.location.clone());
        let mut snapshot = self.read_unless_ambiguous(entry, &target, wants)?;
        if entry.status == Status::Deleted {
            // One that was taken off the list while the token could not see it is still online.
            let online = snapshot.manifest()?.record(self.id).is_some();
            return if online { Ok(snapshot) } else { Err(deleted(self.id)) };
        }
        for attempt in 0..STALE_READS {
            let manifest = snapshot.manifest()?;
            if manifest.is_deleted(self.id)
                || manifest.record(self.id).is_some_and(|record| record.rev >= entry.rev)
            {
                break;
            }
            host::back_off(attempt, 500, 8000);
            snapshot = Snapshot::read(self.pages, &target, wants)?;
        }
        Ok(snapshot)
    }

    /// An id alone could mean a namesake in the repository in use, so the same wave looks there.
    /// A panel's ids come from the registry, and mean its entries.
    fn read_unless_ambiguous(
        &self,
        entry: &Entry,
        target: &Target,
        wants: &Wants,
    ) -> Result<Snapshot> {
        let pages = self.pages;
        let in_doubt = self.url.is_none() && pages.caller.door != Door::Panel;
        let Some(home) = in_doubt.then(|| other_home(pages, entry)).flatten() else {
            return Snapshot::read(pages, target, wants);
        };
        let homes = std::slice::from_ref(&home);
        let (snapshot, mut replies) =
            Snapshot::read_beside(pages, target, wants, vec![glance::request(pages, homes)]);
        let snapshot = snapshot?;
        // A token that is shut out of the repository in use cannot mean an artifact there.
        let seen = replies.pop().and_then(|reply| glance::read(reply.ok()?, homes).ok()?.pop());
        let manifest = seen.and_then(|seen| seen.manifest);
        let rival = manifest.as_ref().and_then(|manifest| manifest.record(self.id));
        if rival.is_none_or(|record| entry.is_of(record)) || home.same_branch(&snapshot.location) {
            return Ok(snapshot);
        }
        Err(Error::new(
            "ambiguous-id",
            format!(
                "The id {} could mean {} or another artifact, in {}.",
                self.id,
                entry.page_url(),
                home.repo
            ),
            format!("Name the one that you mean by its link. Find it with {}.", Place::List),
        ))
    }
}

/// Where the options would put an artifact with this id, unless the entry is there.
pub fn other_home(pages: &Pages, entry: &Entry) -> Option<Location> {
    let home = pages.target_for(&entry.id).ok()?.location;
    (!home.same_branch(&entry.location)).then_some(home)
}

/// An entry may hold a wrong guess at the folder, as those of dsh-gh-pages-artifacts do.
fn correct_entry(pages: &Pages, spot: &Spot) -> Result<()> {
    let (id, location) = (&spot.id, &spot.snapshot.location);
    let is_wrong = |known: &&Entry| known.location.folder(id) != location.folder(id);
    let Some(known) = spot.known.as_ref().filter(is_wrong) else { return Ok(()) };
    let url = format!("{}{}", spot.url, known.key_fragment());
    spot.record(pages, &Entry { location: location.clone(), url, ..known.clone() })
}

fn record_in(
    pages: &Pages,
    snapshot: &Snapshot,
    id: &ArtifactId,
    known: Option<&Entry>,
) -> Result<Record> {
    let manifest = snapshot.manifest()?;
    if let Some(record) = manifest.record(id) {
        return Ok(record.clone());
    }
    if !manifest.is_deleted(id) {
        return Err(Error::new(
            "artifact-gone",
            format!(
                "Artifact {id} is no longer in {}, or the token cannot see it there.",
                snapshot.location.repo
            ),
            format!(
                "Check the token's access. If the repository or branch was removed, {} takes the artifact off the list.",
                wording::for_each("artifact_delete", "`dsh-pages delete`", "deleting it")
            ),
        ));
    }
    if let Some(entry) = known {
        let entry = entry.clone().deleted(text::timestamp(host::runtime::now()));
        Registry::update(&pages.options.endpoint, |registry| registry.record(&entry))?;
    }
    Err(deleted(id))
}
