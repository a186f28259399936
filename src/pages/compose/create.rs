//! The first edition of an artifact.

use page::Source;

use super::{Wish, add_bundle};
use crate::{
    error::{Error, Result},
    pages::{
        Pages,
        artifact::{self, Edition, Spot},
        change,
        id::ArtifactId,
        journal::Journal,
        location::Layout,
        plan::{Before, Proposal},
        provision,
        registry::FromDocument,
        snapshot::{Snapshot, Wants},
    },
    screening::Screening,
    wording,
};

pub fn create(
    pages: &Pages,
    journal: &Journal,
    mut wish: Wish,
    source: Source,
    slug: Option<ArtifactId>,
) -> Result<Proposal> {
    let (draft, mut after) = wish.first_draft(source)?;
    let from_document =
        FromDocument { title: wish.title.is_none(), description: wish.description.is_none() };

    let earlier = journal.earlier.as_ref().map(|earlier| earlier.id.clone());
    let id = slug.or(earlier).unwrap_or_else(|| new_id(&after));
    let target = pages.target_for(&id)?;
    let history = journal.earlier.is_some().then_some(change::RECENT);
    let wants = Wants { id: Some(id.clone()), site_files: true, history, ..Wants::default() };
    let mut snapshot = Snapshot::read(pages, &target, &wants)?;

    // The same call made this artifact before and did not get to say so.
    let mut before = None;
    let landed = journal.landed_before(&snapshot.history)?;
    match snapshot.manifest()?.record(&id).cloned().filter(|_| landed) {
        Some(record) => {
            let edition = artifact::open(pages, &mut snapshot, &record, None)?;
            after.key = edition.key.clone();
            before = Some(Before { record, edition });
        }
        None => check_free(pages, &snapshot, &id)?,
    }
    let known = pages.registry.entry(&id);
    let spot = Spot::new(pages, id, snapshot, known)?;
    let mut proposal =
        Proposal { from_document, created: true, ..Proposal::new(spot, before, after) };
    add_bundle(pages, &mut proposal, draft)?;
    proposal.keep_rendering();
    Ok(proposal)
}

/// The id reaches GitHub before anything is screened or approved, so it must give nothing away.
fn new_id(edition: &Edition) -> ArtifactId {
    let mut screening = Screening::new(true);
    screening.check("the title", edition.title.as_bytes());
    ArtifactId::generate(match edition.key {
        Some(_) => "private",
        None if screening.is_clean() => &edition.title,
        None => "",
    })
}

fn check_free(pages: &Pages, snapshot: &Snapshot, id: &ArtifactId) -> Result<()> {
    let (manifest, repo) = (snapshot.manifest()?, &snapshot.location.repo);
    let cause = match snapshot.location.layout {
        _ if manifest.is_deleted(id) => "it belonged to a deleted artifact".to_owned(),
        _ if manifest.record(id).is_some() => "an artifact has it".to_owned(),
        _ if pages.registry.contains(id) => "an artifact has it, or had it".to_owned(),
        Layout::Folder if snapshot.folder_exists => format!("{repo} has files under that name"),
        Layout::Root if !provision::is_free(snapshot) => format!("the repository {repo} exists"),
        _ => return Ok(()),
    };
    Err(Error::new(
        "id-taken",
        format!("The id {id} is not free: {cause}."),
        wording::for_command(
            "Choose another slug, or none. To update an artifact, pass id instead of slug.",
            "Choose another --slug, or none. To update an artifact, pass --id instead of --slug.",
        ),
    ))
}
