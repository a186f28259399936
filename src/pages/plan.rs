//! From the edition that is wanted to the exact bytes that will be stored.

use std::collections::BTreeMap;

use super::{
    Pages,
    artifact::{Edition, Spot},
    change::{Change, Changes, Stored},
    destination::CHECK_BASE_URL,
    location::Layout,
    manifest::{self, Record},
    options::Visibility,
    private,
    registry::FromDocument,
    snapshot::Listing,
};
use crate::{
    error::{Error, Result},
    github::Blob,
    host::runtime,
    screening::{Cleared, FileToScreen, Screening},
    sources::PageKind,
    text,
};

pub struct Before {
    pub record: Record,
    pub edition: Edition,
}

pub struct Origin {
    /// In the workspace.
    pub path: Option<String>,
    pub rendered: bool,
    pub referred_to: bool,
}

pub struct Proposal {
    pub spot: Spot,
    pub before: Option<Before>,
    pub after: Edition,
    pub origins: BTreeMap<String, Origin>,
    pub warnings: Vec<String>,
    pub from_document: FromDocument,
    pub created: bool,
    /// The revision that is being brought back.
    pub restores: Option<u64>,
    /// The source and destination, as [`crate::links`] has them, that lead here from now on.
    pub link: Option<(String, String)>,
    /// Whether the source has been published privately from this machine.
    pub was_private: bool,
}

pub struct Plan {
    pub proposal: Proposal,
    /// None if the artifact is as wanted already.
    pub change: Option<Change>,
    pub creates_repository: Option<Visibility>,
    pub turns_on_pages: bool,
}

/// A plan that the guard has passed. Only such a plan can be put to the user.
pub struct Screened {
    pub plan: Plan,
    pub _proof: Cleared,
}

impl Changes for Screened {
    fn change(&self) -> Option<(&Spot, &Change)> {
        self.plan.change.as_ref().map(|change| (&self.plan.proposal.spot, change))
    }
}

impl Proposal {
    pub fn new(spot: Spot, before: Option<Before>, after: Edition) -> Self {
        Self {
            spot,
            before,
            after,
            origins: BTreeMap::new(),
            warnings: Vec::new(),
            from_document: FromDocument::default(),
            created: false,
            restores: None,
            link: None,
            was_private: false,
        }
    }

    /// The files that are new or different.
    pub fn changed(&self) -> impl Iterator<Item = (&String, &Blob)> {
        let before = self.before.as_ref().map(|before| &before.edition.files);
        self.after
            .files
            .iter()
            .filter(move |(name, blob)| before.and_then(|files| files.get(*name)) != Some(blob))
    }

    pub fn removed(&self) -> impl Iterator<Item = &String> {
        let before = self.before.iter().flat_map(|before| before.edition.files.keys());
        before.filter(|name| !self.after.files.contains_key(*name))
    }

    /// Leaves the page as it is if only its rendering would differ. A site that did not exist when
    /// a create was first tried may since have got another address, which is no reason to commit twice.
    pub fn keep_rendering(&mut self) {
        let rendered = |name| self.origins.get(name).is_some_and(|origin: &Origin| origin.rendered);
        if let Some(before) = &self.before
            && self.changed().all(|(name, _)| rendered(name))
            && self.removed().next().is_none()
        {
            self.after = before.edition.clone();
        }
    }

    /// What a change of key leaves readable.
    pub fn privacy_note(&self) -> Option<&'static str> {
        match (&self.before.as_ref()?.edition.key, self.after.key.as_ref()?) {
            (None, _) => Some(
                "The page becomes private, but its earlier revisions stay public in git history.",
            ),
            (Some(old), new) if old != new => Some(
                "The link is new. The old link no longer opens the page, but still opens earlier revisions in git history.",
            ),
            _ => None,
        }
    }

    pub fn plan(mut self, pages: &Pages) -> Result<Plan> {
        let snapshot = &self.spot.snapshot;
        let own_repository = snapshot.location.layout == Layout::Root;
        let creates_repository = own_repository && snapshot.repo.is_none();
        // Pages is turned on only for a branch that holds nothing but artifacts.
        let turns_on_pages = match own_repository {
            true => self.created || snapshot.site.is_disabled(),
            false => snapshot.head.is_none() && snapshot.site.is_disabled(),
        };
        if !creates_repository {
            snapshot.check_pushable()?;
            snapshot.check_not_jekyll()?;
        }
        if !self.spot.has_address() && !turns_on_pages {
            snapshot.check_enabled()?;
        }
        if !snapshot.has_manifest {
            snapshot.check_manifest_unserved()?;
        }
        match snapshot.check_served(&pages.options) {
            Err(fault) if self.before.is_none() && !own_repository => return Err(fault),
            Err(fault) if !turns_on_pages => self.warnings.push(fault.to_string()),
            _ => {}
        }
        let off = snapshot.check_enabled().err().filter(|_| !turns_on_pages);
        self.warnings
            .extend(off.map(|fault| fault.to_string()).into_iter().chain(snapshot.workflow_note()));
        if pages.base_url_in_doubt && self.created && !own_repository {
            self.warnings.push(CHECK_BASE_URL.to_owned());
        }
        self.warnings.extend(self.privacy_note().map(str::to_owned));

        let unchanged = self.before.as_ref().is_some_and(|before| before.edition == self.after);
        let change = if unchanged { None } else { Some(self.change(pages)?) };
        let creates_repository = creates_repository.then_some(pages.options.repo_visibility);
        Ok(Plan { proposal: self, change, creates_repository, turns_on_pages })
    }

    fn change(&mut self, pages: &Pages) -> Result<Change> {
        let before = Stored::at(&self.spot.snapshot, &self.spot)?;
        let needed: Vec<_> = match self.after.key {
            Some(_) => self.after.files.values().cloned().collect(),
            None => self.changed().map(|(_, blob)| blob.clone()).collect(),
        };
        let snapshot = &mut self.spot.snapshot;
        snapshot.blobs.fetch(&pages.api, &snapshot.location.repo, &needed)?;

        let Edition { title, description, kind, files, key } = &self.after;
        let (title, description, kind, files) = match key {
            None => (title.clone(), description.clone(), *kind, files.clone()),
            Some(key) => {
                let (sealed, warnings) = private::seal(&self.after, key, &mut snapshot.blobs)?;
                self.warnings.extend(warnings);
                let was_private = before.record.as_ref().is_some_and(private::is_sealed);
                let strays = before.files.clone().into_iter().filter(|_| was_private);
                (
                    private::PUBLIC_TITLE.to_owned(),
                    None,
                    PageKind::Html,
                    strays.chain(sealed).collect(),
                )
            }
        };
        check_names(&files, &before.files, &snapshot.folder)?;
        let now = text::timestamp(runtime::now());
        let old = before.record.as_ref();
        let record = Record {
            id: self.spot.id.clone(),
            title,
            kind,
            created_at: old.map_or_else(|| now.clone(), |old| old.created_at.clone()),
            updated_at: now,
            rev: old.map_or(1, |old| old.rev + 1),
            files: files.keys().filter(|name| manifest::can_list(name)).cloned().collect(),
            description,
            unknown: old.map(|old| old.unknown.clone()).unwrap_or_default(),
        };
        Ok(Change::new(before, Stored { record: Some(record), files }))
    }
}

/// Refuses names that would replace a file that is not the artifact's, or that git cannot hold.
fn check_names(files: &Listing, owned: &Listing, folder: &Listing) -> Result<()> {
    for name in files.keys() {
        let mut parents = name.match_indices('/').map(|(end, _)| &name[..end]);
        let cause = if folder.contains_key(name) && !owned.contains_key(name) {
            "the site has a file of that name which is not this artifact's"
        } else if parents.any(|parent| files.contains_key(parent)) {
            "another file has the name of its folder"
        } else {
            continue;
        };
        return Err(Error::argument(
            format!("{} cannot be published: {cause}.", text::quoted(name)),
            "Give it another name, or remove the other file.",
        ));
    }
    Ok(())
}

impl Plan {
    pub fn does_nothing(&self) -> bool {
        self.change.is_none() && !self.turns_on_pages
    }

    /// Looks at all that is new, before any encryption: a private link is still shared.
    pub fn screen(&self, pages: &Pages) -> Screening {
        let Proposal { spot, after, origins, .. } = &self.proposal;
        let mut screening = Screening::new(pages.options.block_secrets);
        screening.check_files(self.proposal.changed().map(|(name, blob)| {
            let origin = origins.get(name);
            let file = FileToScreen {
                bytes: spot.snapshot.blobs.bytes(blob),
                origin: origin.and_then(|origin| origin.path.as_deref()),
                rendered: origin.is_some_and(|origin| origin.rendered),
            };
            (name.as_str(), file)
        }));
        screening.check("the title", after.title.as_bytes());
        screening
            .check("the description", after.description.as_deref().unwrap_or_default().as_bytes());
        screening.check("the id", spot.id.as_str().as_bytes());
        screening
    }

    /// The record that the artifact has once the plan is applied.
    pub fn record(&self) -> &Record {
        let after = self.change.as_ref().and_then(|change| change.after.record.as_ref());
        after
            .or(self.proposal.before.as_ref().map(|before| &before.record))
            .expect("a plan makes or keeps a record")
    }
}
