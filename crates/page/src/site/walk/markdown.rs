//! Renders a Markdown page, resolving each address as the renderer meets it.

use std::collections::BTreeMap;

use crate::Error;
use crate::address::{Address, Version};
use crate::markdown::{self, Resolver, Use};
use crate::scan::Role;
use crate::site::locate::{Locator, Miss, on_disk};
use crate::site::{Body, FRONT, Id};

pub fn read(locator: &mut Locator, id: Id, text: &str) -> Result<Body, Error> {
    let mut links = Links { locator, page: id, relative: BTreeMap::new(), failure: None };
    let mut rendered = markdown::render(text, &mut links);
    let Links { relative, failure, .. } = links;
    if let Some(error) = failure {
        return Err(error);
    }
    let site = &mut locator.site;
    if let Some(source) = site[id].source
        && !relative.is_empty()
    {
        let (text, is_partial) = on_disk::in_markdown(text, &relative);
        site[source].body = Body::Bytes(text.into_bytes());
        if is_partial {
            let predicate =
                "has an absolute path, which its published source shows. Use a relative one.";
            site.warn(id, predicate);
        }
    }
    let file = if id == FRONT { String::new() } else { format!("{}, ", site[id].label()) };
    for warning in std::mem::take(&mut rendered.warnings) {
        site.warnings.add(format!("{file}{warning}"));
    }
    Ok(Body::Markdown(Box::new(rendered)))
}

/// Resolves the addresses of one page for the Markdown renderer.
struct Links<'w, 'a> {
    locator: &'w mut Locator<'a>,
    page: Id,
    /// Absolute paths as they are written, and the relative addresses that stand for them.
    relative: BTreeMap<String, String>,
    failure: Option<Error>,
}

impl Resolver for Links<'_, '_> {
    fn resolve(&mut self, written: &str, usage: Use) -> Option<String> {
        if self.failure.is_some() {
            return None;
        }
        let mut address = Address::parse(written)?;
        let relative = self.locator.made_relative(self.page, &address);
        if let Some(relative) = &relative {
            address = Address::parse(relative)?;
            self.relative.insert(written.to_owned(), relative.clone());
        }
        let role = match usage {
            Use::Embed => Role::Embed,
            Use::Link => Role::Link,
            Use::Download => Role::Download,
        };
        let target = self.locator.resolve(self.page, &address, role).unwrap_or_else(|error| {
            self.failure = Some(error);
            None
        });
        let Some(target) = target else { return relative };
        let site = &mut self.locator.site;
        site[self.page].uses.push(target);
        address.rewritten(&site[self.page].name, &site[target].name, Version::Keep).or(relative)
    }

    fn read(&mut self, written: &str) -> Result<Vec<u8>, String> {
        let written = written.trim_ascii();
        let address = Address::parse(written).ok_or(Miss::Outside);
        let bytes = address.and_then(|address| self.locator.read_unpublished(self.page, &address));
        bytes.map_err(|miss| match miss {
            Miss::Outside => format!("{written} is no path inside the workspace"),
            Miss::Refused { reason, .. } => format!("{written} cannot be read: {reason}"),
            Miss::Fatal(error) => self.failure.get_or_insert(error).message.clone(),
            _ => format!("{written} was not found"),
        })
    }

    fn draw(&mut self, source: &str, id: &str) -> Result<String, String> {
        self.locator.workspace.context.draw(source, id)
    }
}
