//! What scripts fetch. Such an address starts from the page that runs the script, which is known
//! only when every page has been read.

use crate::address::Version;
use crate::scan::{Reference, Role};
use crate::site::locate::{Locator, Miss};
use crate::site::{Edge, FRONT, Id, Site};
use crate::{Error, names};

/// The first page that runs a script.
#[derive(Clone, Copy)]
struct Runner {
    page: Id,
    /// Whether a page in another folder runs it too.
    is_shared: bool,
}

pub fn follow(locator: &mut Locator, fetches: Vec<(Id, Reference)>) -> Result<(), Error> {
    if fetches.is_empty() {
        return Ok(());
    }
    let runners = runners(&locator.site);
    let has_subpages =
        locator.site.nodes.iter().any(|node| node.is_page() && node.name.contains('/'));
    for (from, reference) in fetches {
        let Runner { page: base, is_shared } =
            runners[from].unwrap_or(Runner { page: FRONT, is_shared: has_subpages });
        let address = &reference.address;
        let target = match locator.locate_as_written(base, address, Role::Fetch) {
            Ok(target) => target,
            // It may be another page's file.
            Err(Miss::Missing | Miss::Outside) if is_shared => continue,
            Err(miss) => {
                locator.report(from, address, miss)?;
                continue;
            }
        };
        let (page, file) = (&locator.site[base].name, &locator.site[target].name);
        if is_shared && address.rewritten(page, file, Version::Keep).is_some() {
            if !address.is_root_absolute() {
                locator.site[from].uses.push(target);
                continue;
            }
            let predicate = format!(
                "loads {}, which will work from {page} but not from pages in other folders.",
                address.path
            );
            locator.site.warn(from, &predicate);
        }
        locator.site[from].edges.push(Edge { reference, base, target });
    }
    Ok(())
}

/// The runner of each script. A script is visited when it gets one, and again if it is shared.
fn runners(site: &Site) -> Vec<Option<Runner>> {
    let mut runners: Vec<Option<Runner>> = vec![None; site.nodes.len()];
    for page in site.ids().filter(|&id| site[id].is_page()) {
        let folder = names::folder(&site[page].name);
        let mut stack: Vec<Id> = site[page].imports().collect();
        while let Some(id) = stack.pop() {
            match &mut runners[id] {
                None => runners[id] = Some(Runner { page, is_shared: false }),
                Some(first)
                    if !first.is_shared && names::folder(&site[first.page].name) != folder =>
                {
                    first.is_shared = true;
                }
                Some(_) => continue,
            }
            stack.extend(site[id].imports());
        }
    }
    runners
}
