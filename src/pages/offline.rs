//! The files that a publish would send, built for a page that has no address yet.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Pages,
    compose::{self, Given},
};
use crate::{
    error::{Error, Result},
    screening::Screening,
    sources::{Asset, PageKind, name_by_place},
    wording,
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Wish {
    /// Workspace file or folder.
    path: Option<String>,
    /// The page itself, in place of path.
    content: Option<String>,
    kind: Option<PageKind>,
    title: Option<String>,
    description: Option<String>,
    assets: Option<Vec<Asset>>,
    /// Where a page that is no file counts as lying, for the names of its assets.
    current_folder: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Built {
    pub title: String,
    pub files: Vec<BuiltFile>,
    /// The workspace files and folders whose change could change the result. Some may not exist.
    watch: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BuiltFile {
    name: String,
    media_type: &'static str,
    pub bytes: u64,
    base64: String,
}

pub fn build(pages: &Pages, wish: Wish) -> Result<Built> {
    let options = &pages.options;
    let Wish { path, content, kind, title, description, assets, current_folder } = wish;
    let no_one_page = || {
        Error::argument(
            "There is no one page to build.",
            wording::for_command("Pass path or content.", "Name a file or a folder."),
        )
    };
    if path.is_some() && content.is_some() {
        return Err(no_one_page());
    }
    let mut assets = assets.unwrap_or_default();
    name_by_place(&mut assets, path.as_deref(), current_folder.as_deref());
    let given = Given { path, content, kind, title, description, assets, private: None };
    let (mut wish, source) = compose::Wish::load(pages, given)?;
    let (draft, edition) = wish.first_draft(source.ok_or_else(no_one_page)?)?;
    let page::Bundle { files, mut warnings, .. } = compose::bundle(options, draft, &edition, None);

    let mut screening = Screening::new(options.block_secrets);
    screening.check_bundle(&files);
    warnings.extend(screening.warnings()?);

    let files = files.into_iter().map(|(name, file)| BuiltFile::new(name, &file.bytes)).collect();
    Ok(Built {
        title: edition.title,
        files,
        watch: wish.loader.consulted.into_iter().collect(),
        warnings,
    })
}

impl BuiltFile {
    fn new(name: String, bytes: &[u8]) -> Self {
        let (media_type, base64) =
            (page::media_type(&name), base64_simd::STANDARD.encode_to_string(bytes));
        Self { name, media_type, bytes: bytes.len() as u64, base64 }
    }
}
