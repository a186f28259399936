//! The first edition of an artifact.

use std::collections::BTreeMap;

use page::Source;

use super::{MAX_TITLE, Wish, add_bundle, description_of, title_of};
use crate::{
    error::{Error, Result},
    pages::{
        Pages,
        artifact::{self, Edition, Spot},
        change,
        id::ArtifactId,
        journal::Journal,
        location::Layout,
        options::Strategy,
        plan::{Before, Proposal},
        private::Key,
        provision,
        registry::FromDocument,
        snapshot::{Listing, Snapshot, Wants},
    },
    screening::Screening,
    sources::NothingPublished,
    text, wording,
};

pub fn create(
    pages: &Pages,
    journal: &Journal,
    mut wish: Wish,
    source: Source,
    slug: Option<ArtifactId>,
) -> Result<Proposal> {
    let key = wish.private.unwrap_or(false).then(Key::generate);
    let fallback_title = name_of(&source);
    let request =
        page::Request { source, assets: std::mem::take(&mut wish.assets), kept: BTreeMap::new() };
    let draft = wish.loader.draft(request, &mut NothingPublished)?;
    let from_document =
        FromDocument { title: wish.title.is_none(), description: wish.description.is_none() };
    let mut after = Edition {
        title: wish.title.or_else(|| title_of(&draft)).unwrap_or(fallback_title),
        description: wish.description.or_else(|| description_of(&draft)),
        kind: draft.kind.into(),
        files: Listing::new(),
        key,
    };

    let earlier = journal.earlier.as_ref().map(|earlier| earlier.id.clone());
    let id = slug.or(earlier).unwrap_or_else(|| new_id(&after));
    let target = match pages.options.strategy {
        Strategy::Shared => pages.shared_target()?,
        Strategy::PerArtifact => pages.own_target(&id)?,
    };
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
    let spot = Spot::new(pages, id, snapshot)?;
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

/// The title of a document that has none.
pub fn name_of(source: &Source) -> String {
    let name = match source {
        Source::File { path, .. } => path.rsplit_once('.').map(|(stem, _)| stem),
        Source::Folder { path } => Some(path.as_str()),
        Source::Inline { .. } | Source::Stored { .. } => None,
    };
    let name = name.and_then(|path| text::to_line(path.rsplit('/').next()?, MAX_TITLE));
    name.unwrap_or_else(|| "Untitled page".to_owned())
}
