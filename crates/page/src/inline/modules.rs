//! Modules as entries of an import map, so that each is there once and cycles hold.

use std::collections::BTreeSet;

use super::{Inliner, encode};
use crate::Error;
use crate::address::{href, is_path_specifier};
use crate::import_map::{Change, ImportMap};
use crate::media::{self, media_type};
use crate::names::INDEX;
use crate::scan::Outline;
use crate::splice::Splice;

#[derive(Default)]
pub struct Modules<'a> {
    seen: BTreeSet<&'a str>,
    unmapped: Vec<&'a str>,
}

impl<'a> Inliner<'a> {
    /// The name by which modules import `module`. A path means nothing inside a `data:` module.
    pub(super) fn specifier(&mut self, module: &'a str) -> String {
        if self.modules.seen.insert(module) {
            self.modules.unmapped.push(module);
        }
        specifier(module)
    }

    pub(super) fn import_map(
        &mut self,
        page: &'a str,
        html: &str,
        outline: &Outline,
        splice: &mut Splice,
    ) -> Result<(), Error> {
        let own = ImportMap::of(html, outline).unwrap_or_default();
        let mut map = own.clone();
        let mut failure = None;
        map.update(|specifier, address| {
            let is_name = !is_path_specifier(specifier) && !specifier.ends_with('/');
            let module =
                address.reaches(page).filter(|_| is_name).and_then(|name| self.find(&name));
            match module.map(|module| self.module_url(module)) {
                Some(Ok(url)) => return Change::Set(url),
                Some(Err(error)) => failure = Some(error),
                None => {}
            }
            Change::Remove
        });
        failure.map_or(Ok(()), Err)?;
        while let Some(module) = self.modules.unmapped.pop() {
            map.add(specifier(module), self.module_url(module)?);
        }
        if map != own {
            map.write(outline, splice);
        }
        Ok(())
    }

    fn module_url(&mut self, module: &'a str) -> Result<String, Error> {
        if media_type(module) != media::JAVASCRIPT {
            return self.data_url(module);
        }
        let before = self.added;
        let mut code = self.code(module)?;
        // Two files with the same text stay two modules, and errors name the file.
        code.extend(format!("\n//# sourceURL={}\n", href(INDEX, module)).bytes());
        let url = encode(module, &code);
        self.count(before, url.len())?;
        Ok(url)
    }
}

fn specifier(module: &str) -> String {
    format!("inlined/{}", href(INDEX, module))
}
