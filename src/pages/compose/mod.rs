//! Works out the edition that a publish asks for, from its sources and what is there already.

mod create;
mod update;

use page::{Draft, Files};

pub use create::{create, name_of};
pub use update::{Update, update};

use super::{
    Pages,
    location::Layout,
    plan::{Origin, Proposal},
    private,
};
use crate::{
    error::{Error, Result},
    sources::Loader,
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

pub(super) fn title_of(draft: &Draft) -> Option<String> {
    text::to_line(draft.title.as_ref()?, MAX_TITLE)
}

pub(super) fn description_of(draft: &Draft) -> Option<String> {
    text::to_line(draft.description.as_ref()?, MAX_DESCRIPTION)
}
