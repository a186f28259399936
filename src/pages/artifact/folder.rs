//! The manifest does not say which folder an artifact is in, and another machine may have used
//! another `pathPrefix` or `siteDir`. A wrong guess would list a dead link, give a second copy on
//! update, and leave the page online on delete.

use std::collections::BTreeSet;

use serde_json::Value;

use super::INDEX;
use crate::{
    error::{Error, Result},
    github::{
        Reply,
        graphql::{Answer, Query, take},
    },
    host::http::Request,
    pages::{
        Pages, change, history,
        id::ArtifactId,
        location::{Layout, Location, Target},
        snapshot::{PastCommit, Snapshot, Wants},
    },
    wording,
};

const FOLDERS_PER_QUERY: usize = 50;

/// An artifact, and where it is taken to be.
pub type Placed<'a> = (&'a ArtifactId, Location);

/// Returns a snapshot whose folder is the artifact's: `read` itself, unless files are missing there.
pub fn confirm(pages: &Pages, id: &ArtifactId, wants: &Wants, read: Snapshot) -> Result<Snapshot> {
    let location = &read.location;
    if location.layout == Layout::Root || first_missing(&read, id)?.is_none() {
        return Ok(read);
    }
    let mut configured = pages.target(location.repo.clone(), Layout::Folder);
    configured.location.branch = location.branch.clone();
    let there = Snapshot::read(pages, &configured, wants)?;
    let Some(missing) = first_missing(&there, id)? else { return Ok(there) };

    // If the artifact was ever committed here, someone has removed the files by hand.
    let past = Wants { id: Some(id.clone()), history: Some(change::RECENT), ..Wants::default() };
    let past = Snapshot::read(pages, &Target::from(location.clone()), &past)?.history;
    if past.of_folder.iter().any(|commit| history::revision(commit, id).is_some()) {
        return Ok(read);
    }
    let files = pages.api.send(files_request(pages, location))?;
    let mut guesses = [(id, location.clone())];
    correct(pages, files, &mut guesses)?;
    let [(_, found)] = guesses;
    if found != *location {
        return Snapshot::read(pages, &found.into(), wants);
    }
    Err(Error::new(
        "artifact-elsewhere",
        format!(
            "Artifact {id} is listed in {}, but {}{missing} is not there, so it is in another folder.",
            location.repo,
            there.location.folder(id)
        ),
        wording::user_must("set pathPrefix and siteDir to the values that it was published with."),
    ))
}

fn first_missing<'a>(snapshot: &'a Snapshot, id: &ArtifactId) -> Result<Option<&'a String>> {
    let mut listed = snapshot.manifest()?.record(id).into_iter().flat_map(|record| &record.files);
    Ok(listed.find(|name| !snapshot.folder.contains_key(*name)))
}

/// Lists every file of the branch.
pub fn files_request(pages: &Pages, Location { repo, branch, .. }: &Location) -> Request {
    pages.api.get(&format!("/repos/{repo}/git/trees/{branch}?recursive=1"))
}

/// Corrects the guesses at where one branch's artifacts are. A folder counts only if the artifact
/// was committed to it: anything else may have the same name.
pub fn correct(pages: &Pages, files: Reply, guesses: &mut [Placed]) -> Result<()> {
    let files: Value = files.success("list the branch's files")?.json()?;
    // Each page's folder as NAME/PARENT, so that those of one name lie together.
    let mut folders = BTreeSet::new();
    for file in files["tree"].as_array().into_iter().flatten() {
        let path =
            file["path"].as_str().and_then(|path| path.strip_suffix(INDEX)?.strip_suffix('/'));
        if let Some(folder) = path {
            let (parent, name) = folder.rsplit_once('/').unwrap_or(("", folder));
            folders.insert(format!("{name}/{parent}"));
        }
    }
    let mut candidates = Vec::new();
    for (owner, (id, guess)) in guesses.iter().enumerate() {
        let start = format!("{id}/");
        let parents =
            folders.range(start.clone()..).map_while(|folder| folder.strip_prefix(&start));
        let others = parents.filter_map(|parent| guess.below(parent));
        let before = candidates.len();
        for location in others.filter(|other| other.folder(id) != guess.folder(id)) {
            candidates.push(Candidate { owner, id, location });
        }
        // The guess comes last, so it stands if the artifact was ever committed there.
        if candidates.len() > before {
            candidates.push(Candidate { owner, id, location: guess.clone() });
        }
    }

    let groups = || candidates.chunks(FOLDERS_PER_QUERY);
    let replies = pages.api.send_all(groups().map(|group| history_request(pages, group)).collect());
    for (group, reply) in groups().zip(replies) {
        let mut data = Answer::read(reply?, "show the history of folders")?.data;
        for (index, Candidate { owner, id, location }) in group.iter().enumerate() {
            let pointer = format!("/repository/ref/target/h{index}/nodes");
            let commits: Option<Vec<PastCommit>> = take(&mut data, &pointer)?;
            if commits.iter().flatten().any(|commit| history::revision(commit, id).is_some()) {
                guesses[*owner].1 = location.clone();
            }
        }
    }
    Ok(())
}

struct Candidate<'a> {
    /// The artifact's position among the guesses.
    owner: usize,
    id: &'a ArtifactId,
    location: Location,
}

fn history_request(pages: &Pages, group: &[Candidate]) -> Request {
    let mut query = Query::default();
    let field = |(index, Candidate { id, location, .. }): (usize, &Candidate)| {
        format!(
            "h{index}:history(first:{},path:{}){{nodes{{oid message committedDate}}}}",
            change::RECENT.length,
            query.string(location.folder(id).trim_end_matches('/'))
        )
    };
    let fields: String = group.iter().enumerate().map(field).collect();
    let Location { repo, branch, .. } = &group[0].location;
    let selection = format!(
        "repository(owner:{},name:{}){{ref(qualifiedName:{}){{target{{...on Commit{{{fields}}}}}}}}}",
        query.string(&repo.owner),
        query.string(&repo.name),
        query.string(&branch.qualified())
    );
    query.request(&pages.api, &selection)
}
