//! Works out the edition that a publish asks for, from its sources and what is there already.

mod create;
mod update;
mod wish;

use page::Draft;

pub use create::create;
pub use update::{Update, update};
pub use wish::{Given, Wish};

use super::{
    Pages,
    artifact::Edition,
    location::Layout,
    options::Options,
    plan::{Origin, Proposal},
    private,
};
use crate::error::{Error, Result};

/// `url` is where the page will be, if the page may say so.
pub fn bundle(
    options: &Options,
    draft: Draft,
    edition: &Edition,
    url: Option<&str>,
) -> page::Bundle {
    draft.finish(&page::Head {
        title: &edition.title,
        description: edition.description.as_deref(),
        url,
        csp: &options.csp,
        noindex: options.noindex,
    })
}

fn add_bundle(pages: &Pages, proposal: &mut Proposal, draft: Draft) -> Result<()> {
    let Proposal { spot, after, origins, warnings, .. } = proposal;
    let url = (after.key.is_none() && spot.has_address()).then_some(spot.url.as_str());
    let bundle = bundle(&pages.options, draft, after, url);
    warnings.extend(bundle.warnings);
    for name in &bundle.dropped {
        after.files.remove(name);
    }
    for (name, page::File { bytes, origin, rendered, referred_to }) in bundle.files {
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
        origins.insert(name, Origin { path: origin, rendered, referred_to });
    }
    Ok(())
}
