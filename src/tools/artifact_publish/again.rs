//! A file or a shelf draft is published again at the link that it had.

use super::{Arguments, Composed};
use crate::{
    error::{Error, Result},
    host::Door,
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
        composed.proposal.link = Some((linked.source, destination));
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
        let mut was_private = false;
        for id in ids.values().filter(|id| earlier.is_none_or(|earlier| earlier == *id)) {
            was_private |= artifact::is_private(pages, id)?;
        }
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

        // A source that was private stays so at a new link, unless the call says otherwise. From a
        // model, `private: false` alone may be a blank. A slug is only ever public.
        let is_blank = wants_public && call.caller.door == Door::Agent && self.slug.is_none();
        let private = self.private.filter(|_| !is_blank).or(was_private.then_some(true));
        let mut composed = Self { private, ..self.clone() }.compose(pages, draft, call)?;
        composed.proposal.warnings.extend(is_blank.then(stays_private));
        Ok(composed)
    }
}

fn stays_private() -> String {
    let step = wording::for_person("If the user wants it public", "For a public link");
    format!(
        "This draft was private, so its new link is too. {step}, pass a slug with private: false."
    )
}
