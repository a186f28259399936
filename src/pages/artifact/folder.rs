//! The manifest does not say which folder an artifact is in, and another machine may have used
//! another `pathPrefix` or `siteDir`. A wrong guess would give a second copy on update, and leave
//! the page online on delete.

use crate::{
    error::{Error, Result},
    pages::{
        Pages, change, history,
        id::ArtifactId,
        location::{Layout, Target},
        snapshot::{Snapshot, Wants},
    },
};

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
    Err(Error::new(
        "artifact-elsewhere",
        format!(
            "Artifact {id} is listed in {}, but {}{missing} is not there, so it is in another folder.",
            location.repo,
            there.location.folder(id)
        ),
        "The user sets pathPrefix and siteDir to the values that it was published with.",
    ))
}

fn first_missing<'a>(snapshot: &'a Snapshot, id: &ArtifactId) -> Result<Option<&'a String>> {
    let mut listed = snapshot.manifest()?.record(id).into_iter().flat_map(|record| &record.files);
    Ok(listed.find(|name| !snapshot.folder.contains_key(*name)))
}
