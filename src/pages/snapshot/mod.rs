//! All that a call needs to know of a branch, read at one commit in one wave.

mod checks;
mod interpret;
mod query;

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{
    Pages, account,
    id::ArtifactId,
    location::{self, Layout, Location, Target},
    manifest::{self, Manifest, Record},
    site::Site,
    write_test::WriteTest,
};
use crate::{
    error::{Error, Result},
    github::{Blob, Blobs, Reply, Retry, commit::Head},
    host::http::Request,
};
pub(super) use query::entries;

/// Published name to content.
pub type Listing = BTreeMap<String, Blob>;

#[derive(Clone, Default)]
pub struct Wants {
    /// List this artifact's folder.
    pub id: Option<ArtifactId>,
    /// Files of that folder whose text is likely to be needed.
    pub texts: Vec<String>,
    /// Look for what would make a write unsafe.
    pub site_files: bool,
    pub history: Option<HistoryPage>,
    /// Read this commit rather than the branch's head.
    pub commit: Option<String>,
    pub skip_site: bool,
    /// Notice a change of the token's user, even if the target does not depend on that.
    pub viewer: bool,
    pub write_test: bool,
}

#[derive(Clone)]
pub struct HistoryPage {
    pub length: u32,
    pub after: Option<String>,
}

pub struct Snapshot {
    /// With the repository's present name, and the site folder settled.
    pub location: Location,
    pub repo: Option<RepoFacts>,
    pub head: Option<Head>,
    /// When the head was committed, in UTC.
    pub head_date: Option<String>,
    pub site: Site,
    pub write_test: WriteTest,
    manifest: Result<Manifest>,
    pub has_manifest: bool,
    pub has_nojekyll: bool,
    /// A file that shows the site to be built by Jekyll.
    jekyll_file: Option<&'static str>,
    /// Every file in the artifact's folder, whoever put it there.
    pub folder: Listing,
    pub folder_exists: bool,
    pub blobs: Blobs,
    pub history: History,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RepoFacts {
    name_with_owner: String,
    pub is_private: bool,
    pub is_empty: bool,
    is_archived: bool,
    /// Null for an App's token.
    viewer_permission: Option<String>,
    pub description: Option<String>,
}

/// Newest first.
#[derive(Default)]
pub struct History {
    pub of_folder: Vec<PastCommit>,
    /// Where `of_folder` goes on.
    pub next: Option<String>,
    /// A change of only the title or description is here alone, since it touches just the manifest.
    pub of_branch: Vec<PastCommit>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PastCommit {
    pub oid: String,
    pub message: String,
    pub committed_date: String,
}

impl Snapshot {
    pub fn read(pages: &Pages, target: &Target, wants: &Wants) -> Result<Self> {
        Self::read_beside(pages, target, wants, Vec::new()).0
    }

    /// Sends `others` in the same wave, and returns their replies too.
    pub fn read_beside(
        pages: &Pages,
        target: &Target,
        wants: &Wants,
        others: Vec<Request>,
    ) -> (Result<Self>, Vec<Result<Reply>>) {
        if let Err(error) = pages.require_token() {
            return (Err(error), Vec::new());
        }
        let api = &pages.api;
        let mut requests = query::requests(pages, target, wants);
        let own = requests.len();
        requests.extend(others.into_iter().map(|request| (request, Retry::Always)));
        let mut replies = api.send_each(requests);
        let others = replies.split_off(own);
        let snapshot =
            interpret::interpret(pages, target, wants, replies).and_then(|(snapshot, viewer)| {
                let Some(viewer) = viewer else { return Ok(snapshot) };
                account::remember(api, &viewer);
                let owner = &target.location.repo.owner;
                if !target.owner_from_token || viewer.eq_ignore_ascii_case(owner) {
                    return Ok(snapshot);
                }
                let mut target = Target { owner_from_token: false, ..target.clone() };
                target.location.repo.owner = account::as_owner(api, viewer)?;
                Self::read(pages, &target, wants)
            });
        (snapshot, others)
    }

    /// Reads several branches in one wave.
    pub fn read_all(pages: &Pages, reads: &[(Target, Wants)]) -> Vec<Result<Self>> {
        let requests: Vec<_> =
            reads.iter().map(|(target, wants)| query::requests(pages, target, wants)).collect();
        let counts: Vec<_> = requests.iter().map(Vec::len).collect();
        let mut replies = pages.api.send_each(requests.into_iter().flatten().collect()).into_iter();
        let read = |((target, wants), count): (&(Target, Wants), _)| {
            Ok(interpret::interpret(pages, target, wants, replies.by_ref().take(count).collect())?
                .0)
        };
        reads.iter().zip(counts).map(read).collect()
    }

    pub fn token_is_an_app(&self) -> bool {
        self.repo.as_ref().is_some_and(|facts| facts.viewer_permission.is_none())
    }

    pub fn manifest(&self) -> Result<&Manifest> {
        self.manifest.as_ref().map_err(Error::clone)
    }

    /// The files that are the artifact's. A folder is wholly its own. A site's root also holds what
    /// people put there, so a file counts if it is listed, or is one of ours that cannot be.
    pub fn files_of(&self, record: Option<&Record>) -> Listing {
        let owned = |name: &String| match (self.location.layout, record) {
            (Layout::Folder, _) => true,
            (Layout::Root, None) => false,
            (Layout::Root, Some(record)) => {
                let unlistable = !manifest::can_list(name) && !location::is_hidden(name);
                name != "CNAME" && (unlistable || record.files.contains(name))
            }
        };
        let files = self.folder.iter().filter(|(name, _)| owned(name));
        files.map(|(name, blob)| (name.clone(), blob.clone())).collect()
    }
}
