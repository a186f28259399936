//! The next edition of an artifact.

use page::{Draft, Kind, Source};

use super::{
    Wish, add_bundle,
    wish::{description_of, title_of},
};
use crate::{
    error::{Error, Result},
    pages::{
        Pages,
        artifact::{self, Artifact, Edition, INDEX, MARKDOWN_SOURCE, Prefetch, Spot},
        change,
        journal::Journal,
        location,
        plan::{Before, Proposal},
        private::Key,
        registry::FromDocument,
        snapshot::{Listing, Wants},
    },
    sources::{PageKind, Published},
    text, wording,
};

/// Up to this size, fetching a page on the chance that it is needed beats a round trip.
const MAX_PREFETCHED_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Update {
    pub source: Option<Source>,
    /// As the call stated it.
    pub kind: Option<PageKind>,
    pub edits: Vec<(String, String)>,
    pub remove: Vec<String>,
    pub base_rev: Option<u64>,
    pub rotate_key: bool,
}

pub fn update(
    pages: &Pages,
    journal: &Journal,
    mut wish: Wish,
    reference: &str,
    mut update: Update,
) -> Result<Proposal> {
    // The published page says which file is its source, and why each of the others is there.
    let prefetch = match &update.source {
        None => Prefetch::PageAndSource,
        Some(Source::File { bytes, .. }) if bytes.len() > MAX_PREFETCHED_BYTES => Prefetch::Nothing,
        Some(Source::Inline { kind: Kind::Markdown, text })
            if text.len() > MAX_PREFETCHED_BYTES =>
        {
            Prefetch::Nothing
        }
        Some(_) => Prefetch::File(INDEX.to_owned()),
    };
    let history = journal.earlier.is_some().then_some(change::RECENT);
    let wants = Wants { site_files: true, history, ..Wants::default() };
    let mut artifact = Artifact::find_with(pages, reference, prefetch, wants)?;
    let current = artifact.open(pages)?;
    let landed = journal.landed_before(&artifact.spot.snapshot.history)?;
    if landed {
        // These steps would fail or double if taken again.
        update = Update { source: update.source, kind: update.kind, ..Update::default() };
    }
    check_update(&artifact, &current, &wish, &update)?;

    let asks_public = wish.private == Some(false) && current.key.is_some() && !landed;
    let Artifact { mut spot, record, .. } = artifact;
    for name in update.remove.iter().filter(|name| page::HTML_SOURCES.contains(&name.as_str())) {
        if spot.source_name(pages, &current)? == name {
            return Err(cannot_remove(name));
        }
    }
    let known = spot.known.as_ref().filter(|entry| entry.title == current.title);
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

    let mut removed = std::mem::take(&mut update.remove);
    // The new page's source may take a name that has become free.
    removed.retain(|name| !page::HTML_SOURCES.contains(&name.as_str()));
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
    if asks_public {
        stay_private(&mut proposal)?;
    }
    Ok(proposal)
}

/// Beside another change, `private: false` is usually a model's blank, and must not block it.
fn stay_private(proposal: &mut Proposal) -> Result<()> {
    let cause = format!(
        "Artifact {} is private, and an update never makes a page public.",
        proposal.spot.id
    );
    let refusal = Error::argument(
        cause,
        wording::for_command(
            "For a public copy, publish a new artifact.",
            "For a public copy, pass --new --public.",
        ),
    );
    if proposal.before.as_ref().is_some_and(|before| before.edition == proposal.after) {
        return Err(refusal);
    }
    proposal.warnings.push(refusal.to_string());
    Ok(())
}

/// Drafts the page again if the update calls for it, and leaves in `after` only the files that may stay.
fn redraft(
    pages: &Pages,
    spot: &mut Spot,
    (current, after): (&Edition, &mut Edition),
    mut wish: Wish,
    update: Update,
) -> Result<Option<Draft>> {
    let kind = Kind::from(current.kind);
    let head_changed = (&after.title, &after.description) != (&current.title, &current.description);
    let may_grow = update.source.is_some() || !update.edits.is_empty();
    // What only a removed stylesheet, script, page, SVG or manifest refers to leaves with it.
    let loses_code = current.files.keys().any(|name| {
        !after.files.contains_key(name)
            && matches!(
                page::media_type(name),
                "text/css" | "text/javascript" | "text/html" | "image/svg+xml" | "application/json"
            )
    });
    let same_assets = wish.assets.is_empty() && !loses_code;
    let source = match update.source {
        // A fragment sent for an HTML page is HTML, though it is no whole document.
        Some(Source::Inline { text, .. })
            if update.kind.is_none()
                && kind == Kind::Html
                && text.trim_start().starts_with('<') =>
        {
            Source::Inline { kind, text }
        }
        Some(source) => source,
        None if may_grow => {
            let edits: Vec<_> =
                update.edits.iter().map(|(old, new)| (old.as_str(), new.as_str())).collect();
            let text = page::apply_edits(&spot.source(pages, current)?, &edits)?;
            wish.loader.spend("the edited page", text.len() as u64)?;
            Source::Stored { kind, text }
        }
        None if same_assets && !head_changed => return Ok(None),
        None => {
            let text = spot.source(pages, current)?;
            let retitled = (kind == Kind::Html).then(|| retitle(&text, current, after)).flatten();
            if kind == Kind::Html && retitled.is_none() && same_assets {
                return Ok(None);
            }
            Source::Stored { kind, text: retitled.unwrap_or(text) }
        }
    };
    let assets = spot.assets(pages, current)?;
    after.files.retain(|name, _| assets.contains_key(name));
    // A hidden file was put there by hand, and is none of the page's business.
    let kept = after.files.iter().filter(|(name, _)| !location::is_hidden(name));
    let kept = kept.map(|(name, blob)| (name.clone(), blob.id.as_str().to_owned()));
    let request = page::Request { source, assets: wish.assets, kept: kept.collect() };
    wish.loader.draft(request, &mut Kept { pages, spot, files: &current.files, may_grow }).map(Some)
}

/// An HTML page ships as written, but a `<title>` that was the artifact's title stays so.
fn retitle(html: &str, current: &Edition, after: &Edition) -> Option<String> {
    let [old, new] = [current, after]
        .map(|edition| format!("<title>{}</title>", html_escape::encode_text(&edition.title)));
    (old != new && html.contains(&old)).then(|| html.replacen(&old, &new, 1))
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
    if update.source.is_none() && update.kind.is_some_and(|kind| kind != current.kind) {
        return Err(Error::argument(
            format!(
                "Artifact {id} is {}, and only a new page changes its kind.",
                current.kind.name()
            ),
            wording::for_command(
                "Pass path or content too, or leave kind out.",
                "Name a file too, or leave --kind out.",
            ),
        ));
    }
    if update.rotate_key && current.key.is_none() {
        return Err(Error::argument(
            format!("Artifact {id} is public, so it has no key to rotate."),
            wording::for_command(
                "Pass private: true to make it private.",
                "Pass --private to make it private.",
            ),
        ));
    }
    for name in &update.remove {
        if [INDEX, MARKDOWN_SOURCE].contains(&name.as_str()) || wish.assets.contains_key(name) {
            return Err(cannot_remove(name));
        }
        if !current.files.contains_key(name) {
            return Err(artifact::no_such_file(id, name, &current.files));
        }
    }
    Ok(())
}

fn cannot_remove(name: &str) -> Error {
    Error::argument(
        format!(
            "{} cannot be removed: it is the page itself, or is being added too.",
            text::quoted(name)
        ),
        wording::for_command("Take it out of removeAssets.", "Leave out that --remove-asset."),
    )
}
