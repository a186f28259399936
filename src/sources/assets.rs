//! Files that a call names beside its page, and the names that they are published under.

use page::{File, Files};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Loader;
use crate::{
    error::{Error, Result},
    given::given,
    host::workspace,
    text::{self, quoted},
};

const MAX_NAME_PARTS: usize = 32;
const MAX_NAME_PART_BYTES: usize = 255;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Asset {
    pub path: String,
    /// Published name, such as img/a.png. Default: the file's name.
    #[serde(default, deserialize_with = "given")]
    pub name: Option<String>,
    /// From a terminal, the spellings of `path` before symbolic links were resolved.
    #[serde(default)]
    #[schemars(skip)]
    typed: Vec<String>,
}

/// Gives each asset under the page's folder the name by which the page refers to it. A page that
/// is no file counts as lying in `current_folder`. All paths are absolute.
pub fn name_by_place(assets: &mut [Asset], page: Option<&str>, current_folder: Option<&str>) {
    let is_folder =
        |path| workspace::stat(path).is_ok_and(|entry| entry.kind == workspace::Kind::Folder);
    let Some(base) = page.or(current_folder).filter(|_| !assets.is_empty()) else { return };
    let separator = if base.starts_with('/') { '/' } else { '\\' };
    let folder = match page {
        Some(file) if !is_folder(file) => {
            file.rsplit_once(separator).map_or(file, |(folder, _)| folder)
        }
        _ => base.trim_end_matches(separator),
    };
    for asset in assets.iter_mut().filter(|asset| asset.name.is_none()) {
        let spellings =
            if asset.typed.is_empty() { std::slice::from_ref(&asset.path) } else { &asset.typed };
        let below =
            spellings.iter().find_map(|path| path.strip_prefix(folder)?.strip_prefix(separator));
        let name = below.or(spellings[0].rsplit(separator).next());
        asset.name = name.map(|name| name.replace(separator, "/"));
    }
}

impl Loader {
    pub fn assets(&mut self, assets: &[Asset]) -> Result<Files> {
        let mut files = Files::new();
        for asset in assets {
            let path = self.locate(&asset.path)?.path;
            let name = asset.name.as_deref().or(path.rsplit('/').next()).unwrap_or_default();
            let name = self.asset_name(name)?;
            let bytes = self.read_named(&asset.path, &path)?;
            let origin = self.checkout.inside(&path).unwrap_or(&path).to_owned();
            let file = File { bytes, origin: Some(origin), rendered: false, referred_to: false };
            if files.insert(name.clone(), file).is_some() {
                return Err(Error::argument(
                    format!("Two assets would be published as {}.", quoted(&name)),
                    "Give one of them another name.",
                ));
            }
        }
        Ok(files)
    }

    fn asset_name(&self, name: &str) -> Result<String> {
        let name = published_name(name);
        let bad_part = |part: &str| {
            part.is_empty() || part.starts_with('.') || part.len() > MAX_NAME_PART_BYTES
        };
        if name.split('/').any(bad_part)
            || name.split('/').count() > MAX_NAME_PARTS
            || name.contains('\\')
            || text::first_hidden_character(name).is_some()
        {
            return Err(Error::argument(
                format!("{} cannot be an asset's name.", quoted(name)),
                "Use a relative name such as img/chart.png, with / between folders and no part that starts with a dot.",
            ));
        }
        if matches!(name, "index.html" | "source.md") {
            return Err(Error::argument(
                format!("The name {name} belongs to the page itself."),
                "Give the asset another name.",
            ));
        }
        self.guard(name, name)?;
        Ok(name.to_owned())
    }
}

/// A name as a caller may write it, like a relative path.
pub fn published_name(given: &str) -> &str {
    given.trim_start_matches("./")
}
