//! A page as one document, for the destinations that hold no other files.

use page::{Draft, Files, Source};

use crate::{error::Result, text};

pub const MAX_TITLE: usize = 200;

pub struct Standalone {
    pub html: String,
    /// What it was made of.
    pub files: Files,
    pub warnings: Vec<String>,
}

/// `name` is the title if the draft has none.
pub fn to_document(draft: Draft, name: &str) -> Result<Standalone> {
    let (title, description) = (draft.title.clone(), draft.description.clone());
    // Who may read the page and how it is served are the destination's settings.
    let page::Bundle { files, mut warnings, .. } = draft.finish(&page::Head {
        title: title.as_deref().unwrap_or(name),
        description: description.as_deref(),
        url: None,
        csp: "",
        noindex: false,
    });
    let (html, more) = page::inline(&files)?;
    warnings.extend(more);
    Ok(Standalone { html, files, warnings })
}

/// The title of a document that has none.
pub fn name_of(source: &Source) -> String {
    let name = match source {
        Source::File { path, .. } => path.rsplit_once('.').map(|(stem, _)| stem),
        Source::Folder { path } => Some(path.as_str()),
        Source::Inline { .. } | Source::Stored { .. } => None,
    };
    let name = name.and_then(|path| text::to_line(path.rsplit('/').next()?, MAX_TITLE));
    name.unwrap_or_else(|| "Untitled page".to_owned())
}
