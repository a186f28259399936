//! From a call's arguments to a drafted page. A preview takes the same steps as a publish.

use page::{Draft, Files, Source};

use crate::{
    error::Result,
    pages::{Pages, artifact::Edition, private::Key, snapshot::Listing},
    sources::{self, Asset, Loader, MAX_TITLE, NothingPublished, PageKind},
    text,
};

const MAX_DESCRIPTION: usize = 500;

/// A page as a call states it, with at most one of `path` and `content`.
pub struct Given {
    pub path: Option<String>,
    pub content: Option<String>,
    pub kind: Option<PageKind>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub assets: Vec<Asset>,
    pub private: Option<bool>,
}

/// What a create and an update have in common.
pub struct Wish {
    pub loader: Loader,
    pub assets: Files,
    pub title: Option<String>,
    pub description: Option<String>,
    pub private: Option<bool>,
}

impl Wish {
    pub fn load(pages: &Pages, given: Given) -> Result<(Self, Option<Source>)> {
        let mut loader = pages.options.loader().starting_in(pages.caller.working_folder.as_deref());
        let source = match (given.path, given.content) {
            (Some(path), _) => Some(loader.file_or_folder(&path, given.kind)?),
            (None, Some(text)) => {
                let kind = given.kind.map_or_else(|| page::Kind::of_content(&text), Into::into);
                Some(loader.content(text, kind)?)
            }
            (None, None) => None,
        };
        let line = |name, words: Option<String>, max| {
            words.map(|words| text::line(name, &words, max)).transpose()
        };
        let wish = Self {
            title: line("title", given.title, MAX_TITLE)?,
            description: line("description", given.description, MAX_DESCRIPTION)?,
            assets: loader.assets(&given.assets)?,
            private: given.private,
            loader,
        };
        Ok((wish, source))
    }

    /// A new page, and its edition with no files yet.
    pub fn first_draft(&mut self, source: Source) -> Result<(Draft, Edition)> {
        let name = sources::name_of(&source);
        let assets = std::mem::take(&mut self.assets);
        let request = page::Request { source, assets, kept: Default::default() };
        let draft = self.loader.draft(request, &mut NothingPublished)?;
        let edition = Edition {
            title: self.title.clone().or_else(|| title_of(&draft)).unwrap_or(name),
            description: self.description.clone().or_else(|| description_of(&draft)),
            kind: draft.kind.into(),
            files: Listing::new(),
            key: self.private.unwrap_or(false).then(Key::generate),
        };
        Ok((draft, edition))
    }
}

pub fn title_of(draft: &Draft) -> Option<String> {
    text::to_line(draft.title.as_ref()?, MAX_TITLE)
}

pub fn description_of(draft: &Draft) -> Option<String> {
    text::to_line(draft.description.as_ref()?, MAX_DESCRIPTION)
}
