//! Brings the registry up to date with what other machines have published, changed and deleted.

use serde::Deserialize;
use serde_json::Value;

use super::{
    Pages,
    artifact::{self, folder},
    id::ArtifactId,
    location::{Layout, Location, MANIFEST, Target},
    manifest::Manifest,
    options::Strategy,
    provision::TOPIC,
    registry::{Entry, FromDocument, Registry, Status},
    snapshot::{Snapshot, Wants},
};
use crate::{
    error::Result,
    github::{
        Reply, Repo,
        graphql::{Answer, Query, take},
    },
    host::{http::Request, runtime},
    shelf::document::digest,
    sources::PageKind,
    state, text,
};

const BRANCHES_PER_QUERY: usize = 50;
/// Of 100 repositories each, most recently pushed first.
const MAX_DISCOVERY_PAGES: usize = 10;

/// Returns notes on what could not be checked.
pub fn refresh(pages: &mut Pages) -> Vec<String> {
    let mut refresh =
        Refresh { pages, known: pages.registry.entries(), news: Vec::new(), notes: Vec::new() };
    let gathered = refresh.gather();
    refresh.note(gathered);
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
        let mut beside: Vec<_> = groups().map(|group| glance_request(pages, group)).collect();
        beside.push(discovery_request(pages, None));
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
            let found = self.discover(reply);
            targets.extend(self.note(found).into_iter().flatten());
        }
        for (group, reply) in groups().zip(replies) {
            let changed = reply.and_then(|reply| self.with_news(group, reply));
            targets.extend(self.note(changed).into_iter().flatten());
        }
        for (target, snapshot) in
            targets.iter().zip(Snapshot::read_all(&pages.api, &targets, &Wants::default()))
        {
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
            let mut entry = Entry::new(record, &location, url).keeping_secrets_of(known.as_ref());
            let same_words = |known: &&Entry| {
                (&known.title, &known.description) == (&entry.title, &entry.description)
            };
            entry.from_document = known
                .as_ref()
                .filter(same_words)
                .map_or(FromDocument::default(), |known| known.from_document);
            if known.as_ref() != Some(&entry) {
                self.news.push(entry);
            }
        }
        Ok(())
    }

    fn with_news(&self, group: &[Location], reply: Reply) -> Result<Vec<Target>> {
        let data = Answer::read(reply, "show the repositories of earlier artifacts")?.data;
        let is_current = |location: &Location, repository: &Value| {
            let mut known = (self.known.iter())
                .filter(|entry| entry.may_be_online() && entry.location.same_branch(location));
            let text = repository["object"]["text"].as_str().unwrap_or_default();
            let Ok(manifest) = Manifest::parse(text.as_bytes(), location) else {
                // What was taken off the list is expected to be out of sight.
                return known.all(|entry| entry.status == Status::Deleted);
            };
            repository["nameWithOwner"] == location.repo.to_string()
                && manifest.records().all(|record| self.pages.registry.contains(&record.id))
                && known.all(|entry| {
                    let listed = (entry.status == Status::Published).then_some(entry.rev);
                    manifest.record(&entry.id).map(|record| record.rev) == listed
                        && !manifest.is_deleted(&entry.id)
                })
        };
        let changed = group
            .iter()
            .enumerate()
            .filter(|(index, location)| !is_current(location, &data[format!("r{index}")]));
        Ok(changed.map(|(_, location)| Target::from(location.clone())).collect())
    }

    /// The owner's tagged repositories that the registry does not know.
    fn discover(&self, mut reply: Result<Reply>) -> Result<Vec<Target>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listed {
            name_with_owner: String,
            repository_topics: Value,
        }

        let pages = self.pages;
        let mut targets = Vec::new();
        for page in 1.. {
            let mut data = Answer::read(reply?, "list the owner's repositories")?.data;
            let listed: Option<Vec<Option<Listed>>> = take(&mut data, "/owner/repositories/nodes")?;
            for Listed { name_with_owner, repository_topics } in
                listed.into_iter().flatten().flatten()
            {
                let mut topics = repository_topics["nodes"].as_array().into_iter().flatten();
                let repo = Repo::parse(&name_with_owner, &pages.options.endpoint)
                    .filter(|_| topics.any(|node| node["topic"]["name"] == TOPIC))
                    .filter(|repo| !pages.options.is_shared(repo))
                    .filter(|repo| !self.known.iter().any(|entry| entry.location.repo == *repo));
                targets.extend(repo.map(|repo| pages.target(repo, Layout::Root)));
            }
            let info = &data["owner"]["repositories"]["pageInfo"];
            // Under the shared strategy such repositories are rare, and not worth a second wave.
            let wanted =
                pages.options.strategy == Strategy::PerArtifact && page < MAX_DISCOVERY_PAGES;
            if !wanted || info["hasNextPage"] != true {
                break;
            }
            reply = pages.api.send(discovery_request(pages, info["endCursor"].as_str()));
        }
        Ok(targets)
    }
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

fn glance_request(pages: &Pages, group: &[Location]) -> Request {
    let mut query = Query::default();
    let field = |(index, Location { repo, branch, .. }): (usize, &Location)| {
        format!(
            "r{index}:repository(owner:{},name:{}){{nameWithOwner object(expression:{}){{...on Blob{{text}}}}}}",
            query.string(&repo.owner),
            query.string(&repo.name),
            query.string(&format!("{}:{MANIFEST}", branch.qualified())),
        )
    };
    let selection: String = group.iter().enumerate().map(field).collect();
    query.request(&pages.api, &selection)
}

fn discovery_request(pages: &Pages, after: Option<&str>) -> Request {
    let mut query = Query::default();
    let owner = match &pages.options.owner {
        Some(owner) => format!("repositoryOwner(login:{})", query.string(owner)),
        None => "viewer".to_owned(),
    };
    let selection = format!(
        "owner:{owner}{{repositories(first:100,after:{},ownerAffiliations:[OWNER],orderBy:{{field:PUSHED_AT,direction:DESC}})\
         {{nodes{{nameWithOwner repositoryTopics(first:20){{nodes{{topic{{name}}}}}}}} pageInfo{{hasNextPage endCursor}}}}}}",
        query.variable("String", after)
    );
    query.request(&pages.api, &selection)
}
