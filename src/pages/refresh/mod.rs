//! Brings the registry up to date with what other machines have published, changed and deleted.

mod discovery;
mod sealed;

use super::{
    Pages,
    artifact::{self, folder},
    glance::{self, Glance},
    id::ArtifactId,
    location::{Layout, Location, Target},
    options::Strategy,
    registry::{Entry, FromDocument, Registry, Status},
    snapshot::{Snapshot, Wants},
};
use crate::{
    error::Result, github::Reply, host::runtime, shelf::document::digest, sources::PageKind, state,
    text,
};

const BRANCHES_PER_QUERY: usize = 50;

/// Returns notes on what could not be checked.
pub fn refresh(pages: &mut Pages) -> Vec<String> {
    let mut refresh =
        Refresh { pages, known: pages.registry.entries(), news: Vec::new(), notes: Vec::new() };
    let gathered = refresh.gather();
    refresh.note(gathered);
    refresh.reopen_private_pages();
    let Refresh { news, mut notes, .. } = refresh;
    if !news.is_empty() || pages.registry.is_empty() {
        let record_all =
            |registry: &mut Registry| news.iter().for_each(|entry| registry.record(entry));
        record_all(&mut pages.registry);
        if let Err(fault) = Registry::update(&pages.options.endpoint, record_all) {
            notes.push(fault.to_string());
        }
    }
    notes.dedup();
    notes
}

struct Refresh<'a> {
    pages: &'a Pages<'a>,
    known: Vec<Entry>,
    news: Vec<Entry>,
    notes: Vec<String>,
}

impl Refresh<'_> {
    fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result
            .map_err(|fault| self.notes.push(format!("The list may be out of date. {fault}")))
            .ok()
    }

    /// One wave reads the shared repository, glances at every other known one and looks for new
    /// ones. Later ones follow up only what turns out to be news.
    fn gather(&mut self) -> Result<()> {
        let pages = self.pages;
        let shared = pages.shared_target()?;
        let mut others: Vec<Location> = Vec::new();
        for Entry { location, .. } in self.known.iter().filter(|entry| entry.may_be_online()) {
            if !location.same_branch(&shared.location)
                && !others.iter().any(|other| other.same_branch(location))
            {
                others.push(location.clone());
            }
        }
        let groups = || others.chunks(BRANCHES_PER_QUERY);
        let mut beside: Vec<_> = groups().map(|group| glance::request(pages, group)).collect();
        beside.push(discovery::request(pages, None));
        // At first no artifact's folder is certain: dsh-gh-pages-artifacts recorded its guesses too.
        let looked = state::slot(&format!("listed/{}", digest(&pages.destination_name()?)));
        let is_first_look = looked.read().ok().flatten().is_none();
        beside.extend(is_first_look.then(|| folder::files_request(pages, &shared.location)));
        let (snapshot, mut replies) =
            Snapshot::read_beside(pages, &shared, &Wants::default(), beside);
        let files = replies.pop_if(|_| is_first_look).and_then(Result::ok);
        let absorbed =
            snapshot.and_then(|snapshot| self.absorb(&snapshot, &shared.location, files));
        if self.note(absorbed).is_some() && is_first_look {
            // Without this the next list only asks once more.
            let _ = looked.overwrite(b"");
        }

        let mut targets = Vec::new();
        if let Some(reply) = replies.pop() {
            let found = discovery::unknown_repositories(pages, &self.known, reply);
            targets.extend(self.note(found).into_iter().flatten());
        }
        for (group, reply) in groups().zip(replies) {
            let changed = reply.and_then(|reply| self.with_news(group, reply));
            targets.extend(self.note(changed).into_iter().flatten());
        }
        let reads: Vec<_> = targets.into_iter().map(|target| (target, Wants::default())).collect();
        for ((target, _), snapshot) in reads.iter().zip(Snapshot::read_all(pages, &reads)) {
            let absorbed =
                snapshot.and_then(|snapshot| self.absorb(&snapshot, &target.location, None));
            self.note(absorbed);
        }
        Ok(())
    }

    /// `asked` differs from the snapshot's location if the repository has been renamed.
    fn absorb(
        &mut self,
        snapshot: &Snapshot,
        asked: &Location,
        files: Option<Reply>,
    ) -> Result<()> {
        let pages = self.pages;
        let here = |entry: &Entry| {
            entry.location.same_branch(asked) || entry.location.same_branch(&snapshot.location)
        };
        let manifest = snapshot.manifest()?;
        if snapshot.repo.is_none()
            && (pages.options.strategy == Strategy::Shared || self.known.iter().any(here))
        {
            snapshot.check_pushable()?;
        }
        self.absorb_records(snapshot, &here, files)?;
        let now = text::timestamp(runtime::now());
        for id in manifest.tombstones().filter_map(|id| ArtifactId::parse(id).ok()) {
            let entry = match pages.registry.entry(&id) {
                Some(known) => Some(known).filter(|known| here(known) && known.may_be_online()),
                // Remembered so that its repository is not read again on every refresh.
                None if asked.layout == Layout::Root => {
                    Some(never_seen(pages, snapshot, id, &now)?)
                }
                None => None,
            };
            self.news.extend(entry.map(|entry| entry.deleted(now.clone())));
        }
        Ok(())
    }

    /// `files` lists the branch, if that has been asked for already.
    fn absorb_records(
        &mut self,
        snapshot: &Snapshot,
        here: &dyn Fn(&Entry) -> bool,
        files: Option<Reply>,
    ) -> Result<()> {
        let pages = self.pages;
        let mut records = Vec::new();
        let mut guesses = Vec::new();
        for record in snapshot.manifest()?.records() {
            let known = pages.registry.entry(&record.id);
            if known.as_ref().is_some_and(|known| !here(known) && !known.is_of(record)) {
                self.notes.push(namesake_note(pages, snapshot, &record.id));
            }
            if known.as_ref().is_some_and(|known| !here(known) || known.is_just_deleted()) {
                continue;
            }
            let stored = known.as_ref().map_or(&snapshot.location, |known| &known.location);
            let location = Location { repo: snapshot.location.repo.clone(), ..stored.clone() };
            guesses.push((&record.id, location));
            records.push((record, known));
        }
        let in_doubt = records.iter().any(|(_, known)| known.is_none() || files.is_some());
        if snapshot.location.layout == Layout::Folder && in_doubt {
            let ask = || pages.api.send(folder::files_request(pages, &snapshot.location));
            let files = files.filter(|reply| reply.status() == 200).map_or_else(ask, Ok)?;
            folder::correct(pages, files, &mut guesses)?;
        }
        for ((record, known), (_, location)) in records.into_iter().zip(guesses) {
            let url =
                artifact::url_at(pages, &snapshot.site, &location, &record.id, known.as_ref())?;
            let entry = Entry::new(record, &location, url)
                .keeping_secrets_of(known.as_ref())
                .following(known.as_ref());
            if known.as_ref() != Some(&entry) {
                self.news.push(entry);
            }
        }
        Ok(())
    }

    fn with_news(&self, group: &[Location], reply: Reply) -> Result<Vec<Target>> {
        let is_current = |location: &Location, seen: &Glance| {
            let mut known = (self.known.iter())
                .filter(|entry| entry.may_be_online() && entry.location.same_branch(location));
            let Some(manifest) = &seen.manifest else {
                // What was taken off the list is expected to be out of sight.
                return known.all(|entry| entry.status == Status::Deleted);
            };
            !seen.is_renamed
                && manifest.records().all(|record| self.pages.registry.contains(&record.id))
                && known.all(|entry| {
                    let listed = (entry.status == Status::Published).then_some(entry.rev);
                    manifest.record(&entry.id).map(|record| record.rev) == listed
                        && !manifest.is_deleted(&entry.id)
                })
        };
        let seen = group.iter().zip(glance::read(reply, group)?);
        let changed = seen.filter(|(location, seen)| !is_current(location, seen));
        Ok(changed.map(|(location, _)| Target::from(location.clone())).collect())
    }

    /// What cannot be checked now stays news for the next refresh.
    fn reopen_private_pages(&mut self) {
        let pages = self.pages;
        let in_doubt: Vec<_> =
            self.news.extract_if(.., |entry| sealed::is_in_doubt(pages, entry)).collect();
        for entry in sealed::reopen(pages, &in_doubt) {
            let entry = self.note(entry).flatten();
            self.news.extend(entry);
        }
    }
}

fn namesake_note(pages: &Pages, snapshot: &Snapshot, id: &ArtifactId) -> String {
    let url = artifact::url_at(pages, &snapshot.site, &snapshot.location, id, None);
    format!(
        "{} has another artifact with the id {id}, which is not listed. Name it by its link{}",
        snapshot.location.repo,
        url.map_or_else(|_| ".".to_owned(), |url| format!(": {url}"))
    )
}

fn never_seen(pages: &Pages, snapshot: &Snapshot, id: ArtifactId, now: &str) -> Result<Entry> {
    Ok(Entry {
        title: id.to_string(),
        kind: PageKind::Html,
        description: None,
        url: artifact::url_at(pages, &snapshot.site, &snapshot.location, &id, None)?,
        location: snapshot.location.clone(),
        created_at: now.to_owned(),
        updated_at: now.to_owned(),
        rev: 1,
        status: Status::Deleted,
        deleted_at: None,
        private: false,
        from_document: FromDocument::default(),
        id,
    })
}
