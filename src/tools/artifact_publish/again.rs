//! A file or a shelf draft is published again: at the link that it had, and as privately.

use super::{Arguments, Composed};
use crate::{
    error::{Error, Result},
    host::{Door, workspace},
    links,
    pages::{self, Pages, artifact, publish::Published},
    paths,
    shelf::{self, Promoted},
    tools::Call,
    wording,
};

/// A source whose link is remembered.
struct Linked {
    /// Its key in [`links`].
    source: String,
    draft: Option<Promoted>,
    /// Whether the call wants a new link.
    fresh: bool,
}

impl Linked {
    /// A file has a link in each repository. A draft has one, wherever that is.
    fn destination(&self, pages: &Pages) -> Result<String> {
        match self.draft {
            Some(_) => Ok(pages::ROW.id.into()),
            None => pages.destination_name(),
        }
    }
}

impl Arguments {
    /// Updates the artifact that the draft or file was last published as, unless the call names
    /// another or wants a `fresh` link.
    pub(in crate::tools) fn publish_again(self, fresh: bool, call: &Call) -> Result<Published> {
        let Some(linked) = self.linked(fresh, call)? else { return self.publish(call) };
        let pages = call.pages()?;
        let assumed = linked.destination(&pages)?;
        let composed = self.compose_again(&pages, &linked, &assumed, call);
        // Reading the branch may have shown that the token is now another user's.
        let destination = linked.destination(&pages)?;
        let mut composed = match destination == assumed {
            true => composed?,
            false => self.compose_again(&pages, &linked, &destination, call)?,
        };
        composed.proposal.was_private = any_private(&pages, links::all(&linked.source)?.values())?;
        composed.proposal.link = Some((linked.source, destination));
        composed.publish(&pages)
    }

    /// Only `id` names a page to update. Of a file, all that is remembered is that it was private.
    pub(super) fn publish(self, call: &Call) -> Result<Published> {
        let pages = call.pages()?;
        let Some(path) = &self.path else {
            return self.compose(&pages, None, call)?.publish(&pages);
        };
        let was_private = any_private(&pages, &links::in_workspace(&call.caller, path)?)?;
        let mut composed = match self.id {
            Some(_) => self.clone().compose(&pages, None, call)?,
            None => self.compose_new(&pages, None, was_private, call)?,
        };
        let proposal = &mut composed.proposal;
        proposal.was_private = was_private;
        if proposal.after.key.is_some()
            && let (Some(root), Ok(entry)) = (
                &call.caller.workspace,
                workspace::locate(call.caller.working_folder.as_deref(), path),
            )
        {
            proposal.link = Some((paths::join(root, &entry.path), links::PRIVATE_COPY.into()));
        }
        composed.publish(&pages)
    }

    fn linked(&self, fresh: bool, call: &Call) -> Result<Option<Linked>> {
        Ok(match (&self.shelf, &self.path) {
            (Some(name), _) => {
                let draft = shelf::promoted(&call.config, name)?;
                Some(Linked { source: draft.location.clone(), draft: Some(draft), fresh })
            }
            (None, Some(path)) if !paths::is_absolute(path) => {
                return Err(Error::argument(
                    "A file is remembered by its absolute path.",
                    "Give path as one.",
                ));
            }
            (None, Some(path)) => Some(Linked { source: path.clone(), draft: None, fresh }),
            (None, None) => None,
        })
    }

    fn compose_again(
        &self,
        pages: &Pages,
        linked: &Linked,
        destination: &str,
        call: &Call,
    ) -> Result<Composed> {
        let draft = linked.draft.as_ref();
        if self.id.is_some() {
            return self.clone().compose(pages, draft, call);
        }
        let ids = links::all(&linked.source)?;
        let earlier = ids.get(destination);
        // With no link here, a private one anywhere counts.
        let counts = |id: &&String| earlier.is_none_or(|earlier| earlier == *id);
        let was_private = any_private(pages, ids.values().filter(counts))?;
        let wants_public = was_private && self.private == Some(false);

        // An update never makes a page public, so that choice in a panel is for a new link.
        let fresh = linked.fresh || (wants_public && call.caller.door == Door::Panel);
        let wanted = |id: &&String| !fresh && self.slug.as_ref().is_none_or(|slug| slug == *id);
        if let Some(id) = earlier.filter(wanted) {
            let id = draft.map_or_else(|| id.clone(), |_| artifact::exact_reference(pages, id));
            match (Self { id: Some(id), slug: None, ..self.clone() }).compose(pages, draft, call) {
                Err(error) if matches!(error.code, "deleted" | "not-found") => {}
                result => return result,
            }
        }
        self.compose_new(pages, draft, was_private, call)
    }

    /// A source that was private stays so at a new link, unless the call says otherwise. From a
    /// model, `private: false` alone may be a blank. A slug is only ever public.
    fn compose_new(
        &self,
        pages: &Pages,
        draft: Option<&Promoted>,
        was_private: bool,
        call: &Call,
    ) -> Result<Composed> {
        let is_blank = call.caller.door == Door::Agent && self.slug.is_none();
        let stays_private = was_private && self.private.is_none_or(|private| !private && is_blank);
        if !stays_private {
            return self.clone().compose(pages, draft, call);
        }
        let source = if draft.is_some() { "draft" } else { "file" };
        let step = wording::for_person("If the user wants it public", "For a public link");
        let flags = wording::for_each(
            "pass a slug with private: false",
            "pass --new --public",
            "choose a public page",
        );
        if self.slug.is_some() {
            return Err(Error::argument(
                format!("This {source} was private, and a private page cannot have a slug."),
                format!("Leave {} out. {step}, {flags}.", wording::argument("slug")),
            ));
        }
        let mut composed =
            Self { private: Some(true), ..self.clone() }.compose(pages, draft, call)?;
        let note = format!("This {source} was private, so its new link is too. {step}, {flags}.");
        composed.proposal.warnings.push(note);
        Ok(composed)
    }
}

fn any_private<'a>(pages: &Pages, ids: impl IntoIterator<Item = &'a String>) -> Result<bool> {
    for id in ids {
        if artifact::is_private(pages, id)? {
            return Ok(true);
        }
    }
    Ok(false)
}
