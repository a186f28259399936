//! The files that a publish would send, built for a page that has no address yet.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    compose::{self, MAX_DESCRIPTION, MAX_TITLE},
    options::Options,
};
use crate::{
    error::{Error, Result},
    screening::{FileToScreen, Screening},
    sources::{Asset, NothingPublished, PageKind, name_by_place},
    text, wording,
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

pub fn build(options: &Options, wish: Wish) -> Result<Built> {
    let mut loader = options.loader();
    let mut assets = wish.assets.unwrap_or_default();
    name_by_place(&mut assets, wish.path.as_deref(), wish.current_folder.as_deref());
    let source = match (wish.path, wish.content) {
        (Some(path), None) => loader.file_or_folder(&path, wish.kind)?,
        (None, Some(text)) => {
            let kind = wish.kind.map_or_else(|| page::Kind::of_content(&text), Into::into);
            loader.content(text, kind)?
        }
        _ => {
            return Err(Error::argument(
                "There is no one page to build.",
                wording::for_command("Pass path or content.", "Name a file or a folder."),
            ));
        }
    };
    let line = |name, given: Option<String>, max| {
        given.map(|given| text::line(name, &given, max)).transpose()
    };
    let name = compose::name_of(&source);
    let assets = loader.assets(&assets)?;
    let request = page::Request { source, assets, kept: BTreeMap::new() };
    let draft = loader.draft(request, &mut NothingPublished)?;
    let title = line("title", wish.title, MAX_TITLE)?.or_else(|| compose::title_of(&draft));
    let title = title.unwrap_or(name);
    let description = line("description", wish.description, MAX_DESCRIPTION)?
        .or_else(|| compose::description_of(&draft));
    let page::Bundle { files, mut warnings } = draft.finish(&page::Head {
        title: &title,
        description: description.as_deref(),
        url: None,
        csp: &options.csp,
        noindex: options.noindex,
    });

    let mut screening = Screening::new(options.block_secrets);
    screening.check_files(files.iter().map(|(name, file)| {
        let (origin, rendered) = (file.origin.as_deref(), file.rendered);
        (name.as_str(), FileToScreen { bytes: &file.bytes, origin, rendered })
    }));
    warnings.extend(screening.warnings()?);

    let files = files.into_iter().map(|(name, file)| BuiltFile::new(name, &file.bytes)).collect();
    Ok(Built { title, files, watch: loader.consulted.into_iter().collect(), warnings })
}

impl BuiltFile {
    fn new(name: String, bytes: &[u8]) -> Self {
        let (media_type, base64) =
            (page::media_type(&name), base64_simd::STANDARD.encode_to_string(bytes));
        Self { name, media_type, bytes: bytes.len() as u64, base64 }
    }
}
