//! Absolute paths and `file:` addresses of workspace files. They become relative in the source as
//! well as in the page, since both are public and such a path tells of the author's machine.

use std::collections::{BTreeMap, BTreeSet};

use super::Locator;
use crate::address::{Address, MAX_LENGTH, may_be_on_disk};
use crate::names;
use crate::scan::Found;
use crate::site::Id;
use crate::splice::Splice;

/// The most spaces, quotes and brackets in one address.
const MAX_ENDS: usize = 32;

impl Locator<'_> {
    /// The same address from the file `from`, if it is the whole path of a file in the workspace.
    pub fn made_relative(&mut self, from: Id, address: &Address) -> Option<String> {
        if self.site[from].is_kept() {
            return None;
        }
        let path = self.workspace.context.workspace_path(address.path_on_disk()?)?;
        // In a workspace at `/app`, `/app/a.png` may be meant from the root of the site.
        if address.is_root_absolute() {
            let paths = self.candidates(from, address).paths;
            if paths.iter().any(|path| self.workspace.entry_in_any_case(path).is_some()) {
                return None;
            }
        }
        let referrer = &self.site[from];
        let own = referrer.origin.as_ref().unwrap_or(&referrer.place);
        Some(address.with_path(&names::relative(own, &path)))
    }

    /// The changes that make the addresses in a page, a stylesheet or a script relative.
    pub fn relative_addresses(&mut self, from: Id, found: &Found) -> Splice {
        let mut splice = Splice::default();
        for reference in found.references.iter().filter(|reference| !reference.role.is_guess()) {
            if let Some(address) = self.made_relative(from, &reference.address) {
                reference.write(address, &mut splice);
            }
        }
        splice
    }
}

/// Markdown with each whole address that is a key of `relative` replaced, and whether any was not
/// found as it is spelled there.
pub fn in_markdown(source: &str, relative: &BTreeMap<String, String>) -> (String, bool) {
    let (mut splice, mut replaced, mut read) = (Splice::default(), BTreeSet::new(), 0);
    for (mark, _) in source.match_indices(['(', '<', '"', '\'', '=', ':']) {
        if mark < read {
            continue;
        }
        let rest = source[mark + 1..].trim_start();
        let start = source.len() - rest.len();
        if !may_be_on_disk(rest) {
            continue;
        }
        let line = &rest[..rest.floor_char_boundary(MAX_LENGTH)];
        let ends =
            line.match_indices([')', '>', '"', '\'', ' ', '\t', '\r', '\n']).map(|(end, _)| end);
        let mut candidates = ends.take(MAX_ENDS).chain([line.len()]);
        if let Some((written, address)) =
            candidates.find_map(|end| relative.get_key_value(&line[..end]))
        {
            read = start + written.len();
            splice.replace(start..read, address.clone());
            replaced.insert(written.clone());
        }
    }
    (splice.apply_to_text(source), replaced.len() < relative.len())
}
