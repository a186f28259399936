use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::{Error, Result},
    given::given,
    host::Capabilities,
    links,
    pages::{
        self,
        compose::{self, MAX_DESCRIPTION, MAX_TITLE, Update, Wish},
        id::ArtifactId,
        publish::{self, Journal, Published},
    },
    panels::conversation,
    paths,
    row::Row,
    shelf::{self, Promoted},
    sources::{Asset, PageKind, name_by_place, published_name},
    text::{self, bullets, quoted},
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
    /// Further files, such as data that a script fetches. An update keeps those it does not mention.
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

#[derive(Clone, Hash, Deserialize, JsonSchema)]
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
            None => arguments.publish(None, call),
        }?;
        if published.dry_run.is_none() {
            conversation::note(&call.caller, &published.id);
        }
        Ok(published)
    }
}

/// A source whose link is remembered.
struct Linked {
    source: String,
    destination: String,
    draft: Option<Promoted>,
}

impl Arguments {
    /// Updates the artifact that the draft or file was last published as, unless the call names
    /// another or wants a `fresh` link.
    pub(super) fn publish_again(self, fresh: bool, call: &Call) -> Result<Published> {
        let Some(linked) = self.linked(call)? else { return self.publish(None, call) };
        if self.id.is_some() {
            return self.publish(Some(&linked), call);
        }
        let ids = links::all(&linked.source)?;
        let earlier = ids.get(&linked.destination);
        let wanted = |id: &&String| !fresh && self.slug.as_ref().is_none_or(|slug| slug == *id);
        if let Some(id) = earlier.filter(wanted) {
            let update = Self { id: Some(id.clone()), slug: None, ..self.clone() };
            match update.publish(Some(&linked), call) {
                Err(error) if matches!(error.code, "deleted" | "not-found") => {}
                result => return result,
            }
        }
        // A source that was private stays so at a new link, unless the call says otherwise.
        let registry = call.pages()?.registry;
        let is_private = |id: &String| {
            let entry = ArtifactId::parse(id).ok().and_then(|id| registry.entry(&id));
            entry.is_some_and(|entry| entry.private)
        };
        let was_private = earlier.map_or_else(|| ids.values().any(is_private), is_private);
        let private = self.private.or(was_private.then_some(true));
        Self { private, ..self }.publish(Some(&linked), call)
    }

    pub(super) fn name_assets_by_place(&mut self, current_folder: Option<&str>) {
        let assets = self.assets.as_deref_mut().unwrap_or_default();
        name_by_place(assets, self.path.as_deref(), current_folder);
    }

    fn linked(&self, call: &Call) -> Result<Option<Linked>> {
        Ok(match (&self.shelf, &self.path) {
            (Some(name), _) => {
                let draft = shelf::promoted(&call.config, name)?;
                let (source, destination) = (draft.location.clone(), pages::ROW.id.into());
                Some(Linked { source, destination, draft: Some(draft) })
            }
            (None, Some(path)) if !paths::is_absolute(path) => {
                return Err(Error::argument(
                    "A file is remembered by its absolute path.",
                    "Give path as one.",
                ));
            }
            (None, Some(path)) => {
                let destination = call.pages()?.destination_name()?;
                Some(Linked { source: path.clone(), destination, draft: None })
            }
            (None, None) => None,
        })
    }

    fn publish(self, linked: Option<&Linked>, call: &Call) -> Result<Published> {
        let draft = linked.and_then(|linked| linked.draft.as_ref());
        self.check()?;
        let pages = call.pages()?;
        let journal = Journal::open((&call.caller.workspace, self.identity()))?;
        let Arguments { path, content, id, kind, .. } = self;

        let mut loader = pages.options.loader();
        let source = match (path, content) {
            (Some(path), _) => Some(loader.file_or_folder(&path, kind)?),
            (_, Some(text)) => {
                let kind = kind.map_or_else(|| page::Kind::of_content(&text), Into::into);
                Some(loader.content(text, kind)?)
            }
            (None, None) => {
                draft.map(|draft| loader.self_contained(draft.html.clone())).transpose()?
            }
        };
        let wish = Wish {
            title: self.title.map(|title| text::line("title", &title, MAX_TITLE)).transpose()?,
            description: (self.description)
                .map(|description| text::line("description", &description, MAX_DESCRIPTION))
                .transpose()?,
            assets: loader.assets(&self.assets.unwrap_or_default())?,
            private: self.private,
            loader,
        };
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
                compose::update(&pages, &journal, wish, &id, update)?
            }
            (None, Some(source)) => {
                let slug = self.slug.as_deref().map(ArtifactId::from_slug).transpose()?;
                compose::create(&pages, &journal, wish, source, slug)?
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
        proposal.link = linked.map(|linked| (linked.source.clone(), linked.destination.clone()));
        if let Some(draft) = draft {
            proposal.warnings.extend_from_slice(&draft.warnings);
        }
        match self.dry_run {
            Some(true) => publish::dry_run(&pages, proposal),
            _ => publish::publish(&pages, &journal, proposal),
        }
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

    /// What a repeat of this call would have in common with it, though a model reworded the rest.
    fn identity(&self) -> impl std::hash::Hash {
        let Self {
            path,
            content,
            shelf,
            id,
            edits,
            title,
            slug,
            remove_assets,
            private,
            rotate_key,
            ..
        } = self;
        (path, content, shelf, id, edits, title, slug, remove_assets, private, rotate_key)
    }
}

impl Present for Published {
    fn text(&self) -> String {
        let Self { id, url, rev, .. } = self;
        let title = quoted(&self.title);
        let summary = if let Some(sizes) = &self.sizes {
            let line = |size: &publish::Size| {
                format!("{} ({})", text::file_name(&size.name), text::size(size.bytes))
            };
            format!(
                "Dry run: nothing was published. {title} would have {}, {} in all: {}",
                text::count(sizes.len(), "file"),
                text::size(sizes.iter().map(|size| size.bytes).sum()),
                text::shorten(&sizes.iter().map(line).collect::<Vec<_>>().join(", "), 4000),
            )
        } else if self.unchanged.is_some() {
            format!("Nothing to change: {title} is already so (id {id}, rev {rev}).\n{url}")
        } else {
            let verb = if self.created { "Published" } else { "Updated" };
            let whole = if self.private.is_some() {
                " The part after # is the key: share the whole link."
            } else {
                ""
            };
            format!(
                "{verb} {title} (id {id}, rev {rev}).\n{url}\nGitHub Pages usually shows it within two minutes.{whole}"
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
