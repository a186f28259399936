//! Works out the edition that a publish asks for, from its sources and what is there already.

use std::collections::BTreeMap;

use page::{Draft, Files, Source};

use super::{
    Pages,
    artifact::{self, Artifact, Edition, PAGE_FILES, Prefetch, Spot},
    change,
    id::ArtifactId,
    journal::Journal,
    location::{self, Layout},
    options::Strategy,
    plan::{Before, Origin, Proposal},
    private::{self, Key},
    provision,
    registry::FromDocument,
    snapshot::{Listing, Snapshot, Wants},
};
use crate::{
    error::{Error, Result},
    screening::Screening,
    sources::{Loader, NothingPublished, Published},
    text,
};

pub const MAX_TITLE: usize = 200;
pub const MAX_DESCRIPTION: usize = 500;

/// What a create and an update have in common.
pub struct Wish {
    pub loader: Loader,
    pub assets: Files,
    pub title: Option<String>,
    pub description: Option<String>,
    pub private: Option<bool>,
}

#[derive(Default)]
pub struct Update {
    pub source: Option<Source>,
    /// The source's kind was inferred from inline text.
    pub kind_guessed: bool,
    pub edits: Vec<(String, String)>,
    pub remove: Vec<String>,
    pub base_rev: Option<u64>,
    pub rotate_key: bool,
}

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
    match snapshot.manifest()?.record(&id).cloned().filter(|_| landed_before(journal, &snapshot)) {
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

pub fn update(
    pages: &Pages,
    journal: &Journal,
    mut wish: Wish,
    reference: &str,
    mut update: Update,
) -> Result<Proposal> {
    let prefetch = match update.source {
        // Inline HTML may rely on how the published page loads its scripts.
        None | Some(Source::Inline { kind: page::Kind::Html, .. }) => Prefetch::Source,
        Some(_) => Prefetch::Nothing,
    };
    let history = journal.earlier.is_some().then_some(change::RECENT);
    let wants = Wants { site_files: true, history, ..Wants::default() };
    let mut artifact = Artifact::find_with(pages, reference, prefetch, wants)?;
    let current = artifact.open(pages)?;
    if landed_before(journal, &artifact.spot.snapshot) {
        // These steps would fail or double if taken again.
        update = Update {
            source: update.source,
            kind_guessed: update.kind_guessed,
            ..Update::default()
        };
    }
    check_update(&artifact, &current, &wish, &update)?;

    let Artifact { mut spot, record, .. } = artifact;
    let known = pages.registry.entry(&spot.id).filter(|entry| entry.title == current.title);
    let followed = known.map(|entry| entry.from_document).unwrap_or_default();
    let from_document = FromDocument {
        title: followed.title && wish.title.is_none(),
        description: followed.description && wish.description.is_none(),
    };
    let mut after = current.clone();
    after.title = wish.title.take().unwrap_or(after.title);
    after.description = wish.description.take().or(after.description);
    if update.rotate_key || (wish.private == Some(true) && current.key.is_none()) {
        after.key = Some(Key::generate());
    }
    after.files.retain(|name, _| !update.remove.contains(name));

    let removed = std::mem::take(&mut update.remove);
    let draft = redraft(pages, &mut spot, (&current, &mut after), wish, update)?;
    if let Some(draft) = &draft {
        after.kind = draft.kind.into();
        after.title = title_of(draft).filter(|_| from_document.title).unwrap_or(after.title);
        if from_document.description {
            after.description = description_of(draft);
        }
    }
    let before = Some(Before { record, edition: current });
    let mut proposal = Proposal { from_document, ..Proposal::new(spot, before, after) };
    if let Some(draft) = draft {
        add_bundle(pages, &mut proposal, draft)?;
    }
    for name in removed.iter().filter(|name| proposal.after.files.remove(*name).is_some()) {
        proposal.warnings.push(format!(
            "{} is removed, but the page still refers to it.",
            text::file_name(name)
        ));
    }
    Ok(proposal)
}

/// Drafts the page again if the update calls for it, and leaves in `after` only the files that stay.
fn redraft(
    pages: &Pages,
    spot: &mut Spot,
    (current, after): (&Edition, &mut Edition),
    mut wish: Wish,
    update: Update,
) -> Result<Option<Draft>> {
    let kind = page::Kind::from(current.kind);
    let head_changed = (&after.title, &after.description) != (&current.title, &current.description);
    let may_grow = update.source.is_some() || !update.edits.is_empty();
    let source = match update.source {
        // A fragment sent for an HTML page is HTML, though it is no whole document.
        Some(Source::Inline { text, .. })
            if update.kind_guessed
                && kind == page::Kind::Html
                && text.trim_start().starts_with('<') =>
        {
            Source::Inline { kind, text }
        }
        Some(source) => source,
        None if may_grow
            || !wish.assets.is_empty()
            || (head_changed && kind == page::Kind::Markdown) =>
        {
            let mut text = spot.source(pages, current)?;
            if may_grow {
                let edits: Vec<_> =
                    update.edits.iter().map(|(old, new)| (old.as_str(), new.as_str())).collect();
                text = page::apply_edits(&text, &edits)?;
                wish.loader.spend("the edited page", text.len() as u64)?;
            }
            Source::Stored { kind, text }
        }
        None => return Ok(None),
    };
    let is_folder = matches!(source, Source::Folder { .. });
    let source_file = format!("source.{}", if kind == page::Kind::Html { "html" } else { "md" });
    after.files.retain(|name, _| match is_folder {
        true => location::is_hidden(name),
        false => name != artifact::INDEX && *name != source_file,
    });
    let kept = after.files.iter().map(|(name, blob)| (name.clone(), blob.id.as_str().to_owned()));
    let request = page::Request { source, assets: wish.assets, kept: kept.collect() };
    wish.loader.draft(request, &mut Kept { pages, spot, files: &current.files, may_grow }).map(Some)
}

struct Kept<'a> {
    pages: &'a Pages<'a>,
    spot: &'a mut Spot,
    files: &'a Listing,
    may_grow: bool,
}

impl Published for Kept<'_> {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        self.files.get(name).map(|blob| Ok(self.spot.bytes(self.pages, blob)?.to_vec())).transpose()
    }

    fn may_grow(&self) -> bool {
        self.may_grow
    }
}

fn add_bundle(pages: &Pages, proposal: &mut Proposal, draft: Draft) -> Result<()> {
    let Proposal { spot, after, origins, warnings, .. } = proposal;
    let bundle = draft.finish(&page::Head {
        title: &after.title,
        description: after.description.as_deref(),
        url: after.key.is_none().then_some(&spot.url),
        csp: &pages.options.csp,
        noindex: pages.options.noindex,
    });
    warnings.extend(bundle.warnings);
    for (name, page::File { bytes, origin, rendered }) in bundle.files {
        if name == private::SEALED_FILE {
            return Err(Error::argument(
                format!("The name {name} is reserved."),
                "Give that file another name.",
            ));
        }
        if name == "CNAME" && spot.snapshot.location.layout == Layout::Root {
            warnings.push("CNAME was left out: it would change the site's domain.".to_owned());
            continue;
        }
        after.files.insert(name.clone(), spot.snapshot.blobs.add(bytes));
        origins.insert(name, Origin { path: origin, rendered });
    }
    Ok(())
}

pub(super) fn landed_before(journal: &Journal, snapshot: &Snapshot) -> bool {
    let mut marks = journal.earlier.iter().flat_map(|earlier| &earlier.marks);
    marks.any(|mark| mark.find(&snapshot.history).is_some())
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
        "Choose another slug, or none. To update an artifact, pass id instead of slug.",
    ))
}

fn check_update(
    artifact: &Artifact,
    current: &Edition,
    wish: &Wish,
    update: &Update,
) -> Result<()> {
    let (id, rev) = (&artifact.spot.id, artifact.rev());
    if let Some(base_rev) = update.base_rev.filter(|base_rev| *base_rev != rev) {
        return Err(Error::new(
            "conflict",
            format!("Artifact {id} is at rev {rev}, not {base_rev}. Nothing was changed."),
            "Read it again, and make the change on the current revision.",
        ));
    }
    if wish.private == Some(false) && current.key.is_some() {
        return Err(Error::argument(
            format!("Artifact {id} is private, and an update never makes a page public."),
            "Leave private out. For a public copy, publish a new artifact.",
        ));
    }
    if update.rotate_key && current.key.is_none() {
        return Err(Error::argument(
            format!("Artifact {id} is public, so it has no key to rotate."),
            "Pass private: true to make it private.",
        ));
    }
    for name in &update.remove {
        if PAGE_FILES[..2].contains(&name.as_str()) || wish.assets.contains_key(name) {
            return Err(Error::argument(
                format!(
                    "{} cannot be removed: it is the page itself, or is in assets too.",
                    text::quoted(name)
                ),
                "Take it out of removeAssets.",
            ));
        }
        if !current.files.contains_key(name) {
            return Err(artifact::no_such_file(id, name, &current.files));
        }
    }
    Ok(())
}

fn title_of(draft: &Draft) -> Option<String> {
    text::to_line(draft.title.as_ref()?, MAX_TITLE)
}

fn description_of(draft: &Draft) -> Option<String> {
    text::to_line(draft.description.as_ref()?, MAX_DESCRIPTION)
}

/// The title of a document that has none.
fn name_of(source: &Source) -> String {
    let name = match source {
        Source::File { path, .. } => path.rsplit_once('.').map(|(stem, _)| stem),
        Source::Folder { path } => Some(path.as_str()),
        Source::Inline { .. } | Source::Stored { .. } => None,
    };
    let name = name.and_then(|path| text::to_line(path.rsplit('/').next()?, MAX_TITLE));
    name.unwrap_or_else(|| "Untitled page".to_owned())
}
