mod again;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::{Error, Result},
    file_changes,
    given::given,
    host::Capabilities,
    pages::{
        self, Pages,
        compose::{self, Given, Update, Wish},
        id::ArtifactId,
        publish::{self, Journal, Proposal, Published},
    },
    panels::conversation,
    row::Row,
    shelf::Promoted,
    sources::{Asset, PageKind, name_by_place, published_name},
    text::{bullets, quoted},
    wording,
};

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Arguments {
    /// Workspace file (.md, .html) or folder. Local files that it refers to are published with it.
    #[serde(default, deserialize_with = "given")]
    path: Option<String>,
    /// The page itself, in place of path.
    #[serde(default, deserialize_with = "given")]
    content: Option<String>,
    /// Name of a shelf draft, in place of path. Publishing it again updates the same link.
    #[serde(default, deserialize_with = "given")]
    shelf: Option<String>,
    /// Id or link of the artifact to update. Omit to create one.
    #[serde(default, deserialize_with = "given")]
    id: Option<String>,
    /// Update only, in place of path: exact replacements in the source. Each old must occur once.
    #[serde(default, deserialize_with = "given")]
    edits: Option<Vec<Edit>>,
    /// Default: from the document.
    #[serde(default, deserialize_with = "given")]
    title: Option<String>,
    /// One line. Default: from the document.
    #[serde(default, deserialize_with = "given")]
    description: Option<String>,
    /// Default: inferred.
    #[serde(default, deserialize_with = "given")]
    kind: Option<PageKind>,
    /// Create only: the id to use, of a-z, 0-9 and hyphens.
    #[serde(default, deserialize_with = "given")]
    slug: Option<String>,
    /// Further files, such as data that a script fetches. An update keeps them until removeAssets.
    #[serde(default, deserialize_with = "given")]
    assets: Option<Vec<Asset>>,
    /// Update only: published names to remove.
    #[serde(default, deserialize_with = "given")]
    remove_assets: Option<Vec<String>>,
    /// Update only: refuse unless the artifact is at this rev.
    #[serde(default, deserialize_with = "given")]
    base_rev: Option<u64>,
    /// Encrypt the page, so that only people with the whole link can read it.
    private: Option<bool>,
    /// Update of a private page only: make a new link.
    rotate_key: Option<bool>,
    /// Report files, sizes and warnings, and publish nothing.
    dry_run: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    old: String,
    new: String,
}

impl From<Edit> for (String, String) {
    fn from(Edit { old, new }: Edit) -> Self {
        (old, new)
    }
}

pub struct ArtifactPublish;

impl Tool for ArtifactPublish {
    const NAME: &str = "artifact_publish";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str = "Publish Markdown, HTML or a folder on GitHub Pages and get its link, \
        or update an artifact at the same link. Pages are public unless private is set. The user is asked to approve.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs = Needs::GITHUB
        .and(Capabilities::WORKSPACE)
        .and(Capabilities::APPROVAL)
        .and(Capabilities::DIAGRAMS)
        .and_shelf();

    type Arguments = Arguments;
    type Output = Published;

    fn run(arguments: Arguments, call: &Call) -> Result<Published> {
        let published = match arguments.shelf {
            Some(_) => arguments.publish_again(false, call),
            None => arguments.publish(call),
        }?;
        if published.dry_run.is_none() {
            conversation::note(&call.caller, &published.id);
        }
        Ok(published)
    }
}

/// A publish that has read the branch, and is yet to be planned.
struct Composed {
    journal: Journal,
    proposal: Proposal,
    is_dry_run: bool,
    has_slug: bool,
}

impl Composed {
    fn publish(mut self, pages: &Pages) -> Result<Published> {
        let note = self.proposal.exposure_note();
        self.proposal.warnings.extend(note.map(str::to_owned));
        match self.is_dry_run {
            true => publish::dry_run(pages, self.proposal, self.has_slug),
            false => publish::publish(pages, &self.journal, self.proposal),
        }
    }
}

impl Arguments {
    pub(super) fn name_assets_by_place(&mut self, current_folder: Option<&str>) {
        let assets = self.assets.as_deref_mut().unwrap_or_default();
        name_by_place(assets, self.path.as_deref(), current_folder);
    }

    fn compose(self, pages: &Pages, draft: Option<&Promoted>, call: &Call) -> Result<Composed> {
        self.check()?;
        let journal = self.journal(call)?;
        let Arguments { path, content, id, kind, title, description, private, .. } = self;
        let assets = self.assets.unwrap_or_default();
        let given = Given { path, content, kind, title, description, assets, private };
        let (mut wish, mut source) = Wish::load(pages, given)?;
        if let Some(draft) = draft {
            source = Some(wish.loader.self_contained(draft.html.clone())?);
        }
        let mut proposal = match (id, source) {
            (Some(id), source) => {
                let update = Update {
                    source,
                    kind,
                    edits: self.edits.into_iter().flatten().map(Into::into).collect(),
                    remove: (self.remove_assets.iter().flatten())
                        .map(|name| published_name(name).to_owned())
                        .collect(),
                    base_rev: self.base_rev,
                    rotate_key: self.rotate_key.unwrap_or(false),
                };
                compose::update(pages, &journal, wish, &id, update)
                    .map_err(|error| offer_to_create(error, &id))?
            }
            (None, Some(source)) => {
                let slug = self.slug.as_deref().map(ArtifactId::from_slug).transpose()?;
                compose::create(pages, &journal, wish, source, slug)?
            }
            (None, None) => {
                return Err(Error::argument(
                    "There is no page to publish.",
                    wording::for_command(
                        "Pass path, content or shelf, or id to update an artifact.",
                        "Name a file or a folder, or pass --shelf or --id.",
                    ),
                ));
            }
        };
        if let Some(draft) = draft {
            proposal.warnings.extend_from_slice(&draft.warnings);
        }
        let (is_dry_run, has_slug) = (self.dry_run == Some(true), self.slug.is_some());
        Ok(Composed { journal, proposal, is_dry_run, has_slug })
    }

    fn check(&self) -> Result<()> {
        let sources = [
            self.path.is_some(),
            self.content.is_some(),
            self.shelf.is_some(),
            self.edits.is_some(),
        ];
        let updates_only = self.edits.is_some()
            || self.remove_assets.is_some()
            || self.base_rev.is_some()
            || self.rotate_key == Some(true);
        let (cause, hint) = if sources.iter().filter(|given| **given).count() > 1 {
            ("path, content, shelf and edits exclude each other.", "Pass one of them.")
        } else if self.id.is_none() && updates_only {
            wording::for_command(
                (
                    "edits, removeAssets, baseRev and rotateKey are for updates.",
                    "Pass id, or leave them out.",
                ),
                (
                    "--remove-asset and --rotate-key are for updates.",
                    "Pass --id, or leave them out.",
                ),
            )
        } else if self.id.is_some() && self.slug.is_some() && self.id != self.slug {
            wording::for_command(
                (
                    "slug is for new artifacts; an id never changes.",
                    "Leave slug out, or leave id out to create one.",
                ),
                (
                    "--slug is for new artifacts; an id never changes.",
                    "Leave --slug out, or leave --id out to create one.",
                ),
            )
        } else if self.private == Some(true) && self.id.is_none() && self.slug.is_some() {
            (
                "A slug would be readable on GitHub, so a private page cannot have one.",
                wording::for_command("Leave slug out.", "Leave --slug out."),
            )
        } else {
            return Ok(());
        };
        Err(Error::argument(cause, hint))
    }

    /// Goes by what a repeat of this call would have in common with it, though a model reworded the rest.
    fn journal(&self, call: &Call) -> Result<Journal> {
        let Self { path, shelf, id, edits, title, slug, .. } = self;
        let switches = [self.private, self.rotate_key];
        let workspace = call.caller.working_folder.as_ref().or(call.caller.workspace.as_ref());
        let rest =
            json!([workspace, path, shelf, id, edits, title, slug, self.remove_assets, switches]);
        // The page may be large, so it is not copied into the JSON.
        Journal::open(&[&rest.to_string(), self.content.as_deref().unwrap_or_default()])
    }
}

/// As on the first run of a job that names its page.
fn offer_to_create(mut error: Error, id: &str) -> Error {
    if error.code == "not-found" && ArtifactId::from_slug(id).is_ok() {
        let [slug, id] = ["slug", "id"].map(wording::argument);
        error.hint = format!(
            "Look for it with {}. To create a public page with that id, pass {slug} instead of {id}.",
            wording::Place::List
        );
    }
    error
}

/// Characters. A model pays for these again on every later turn.
const FILES_IN_RESULT: usize = 400;

impl Published {
    fn removals(&self) -> String {
        match Vec::from_iter(&self.file_changes.removed) {
            removed if removed.is_empty() => String::new(),
            removed => format!("\n{}", file_changes::list("Removes", &removed, usize::MAX)),
        }
    }

    /// What the real call would do.
    fn forecast(&self) -> String {
        let access = if self.private.is_some() { "private, encrypted" } else { "public" };
        let like = if self.link_is_example { "a link like " } else { "" };
        let place = format!("{access} page at {like}{}", self.url);
        match (self.created, self.unchanged) {
            (true, _) => format!("would be a new {place}"),
            (false, None) => format!("would become rev {} of the {place}", self.rev),
            (false, Some(_)) => format!("is up to date, as rev {} of the {place}", self.rev),
        }
    }
}

impl Present for Published {
    fn text(&self) -> String {
        let Self { id, url, rev, .. } = self;
        let title = quoted(&self.title);
        let files = |room| {
            let sentences = self.file_changes.sentences(room);
            sentences.iter().map(|sentence| format!("\n{sentence}")).collect::<String>()
        };
        let summary = if self.dry_run.is_some() {
            // A command prints the page's files as a table, which cannot show those that would go.
            let files = wording::for_command(files(usize::MAX), self.removals());
            format!("Dry run: nothing was published. {title} {}{files}", self.forecast())
        } else if self.unchanged.is_some() {
            format!("Nothing to change: {title} is up to date (id {id}, rev {rev}).\n{url}")
        } else {
            let verb = if self.created { "Published" } else { "Updated" };
            let whole = if self.private.is_some() {
                " The part after # is the key: share the whole link."
            } else {
                ""
            };
            format!(
                "{verb} {title} (id {id}, rev {rev}).\n{url}\nGitHub Pages usually shows it within two minutes.{whole}{}",
                wording::for_person(files(FILES_IN_RESULT), String::new())
            )
        };
        summary + &bullets("Warning", &self.warnings)
    }

    fn meta(&self) -> Option<Value> {
        let Self { url, id, kind, rev, repository, .. } = self;
        Some(json!({
            "url": url, "id": id, "kind": kind, "rev": rev, "repository": repository,
            "title": self.title, "private": self.private, "dryRun": self.dry_run, "warnings": self.warnings,
        }))
    }
}
