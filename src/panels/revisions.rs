//! The history of a shelf draft or a Pages artifact, in one shape.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Destination;
use crate::{
    config::Config,
    diff,
    error::{Error, Result},
    host::Caller,
    pages::{
        Pages,
        artifact::Prefetch,
        history::{History, HistoryWindow},
        preview,
    },
    shelf::{self, Shelf, name::Name, options::Palette, revisions::Revisions},
    wording,
};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Keeper {
    Shelf,
    Pages,
}

#[derive(Serialize, JsonSchema)]
pub struct Revision {
    id: String,
    /// From 1, for the oldest that is kept.
    number: u64,
    date: String,
    title: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct View {
    pub title: Option<String>,
    /// One document, with its files inlined.
    pub html: String,
    pub palette: Palette,
}

pub enum Subject<'a> {
    Draft(Shelf<'a>, Name),
    Page(Box<(Pages<'a>, History)>),
}

impl<'a> Subject<'a> {
    pub fn open(config: &Config, caller: &'a Caller, keeper: Keeper, id: &str) -> Result<Self> {
        match keeper {
            Keeper::Shelf if Destination::Shelf.is_loaded(config) => {
                Ok(Self::Draft(Shelf::open(config, caller)?, shelf::find(id)?))
            }
            Keeper::Pages if Destination::Pages.is_loaded(config) => {
                let pages = Pages::open(config, caller)?;
                let history =
                    History::read(&pages, id, Prefetch::Source, HistoryWindow::default())?;
                Ok(Self::Page(Box::new((pages, history))))
            }
            _ => Err(Error::new(
                "not-allowed",
                "That destination is turned off.",
                "Enable its row in the profile.",
            )),
        }
    }

    /// Newest first, without the current one.
    pub fn earlier(&self) -> Result<Vec<Revision>> {
        Ok(match self {
            Self::Draft(_, name) => {
                let kept = Revisions::of(name)?.list()?;
                let numbered = (1..=kept.len() as u64).rev().zip(kept);
                numbered
                    .map(|(number, past)| Revision {
                        id: past.id,
                        number,
                        date: past.written,
                        title: past.title,
                    })
                    .collect()
            }
            Self::Page(page) => {
                let (_, history) = &**page;
                let earlier =
                    history.list().0.into_iter().filter(|past| past.rev < history.artifact.rev());
                earlier
                    .map(|past| Revision {
                        id: past.rev.to_string(),
                        number: past.rev,
                        date: past.date,
                        title: Some(past.title),
                    })
                    .collect()
            }
        })
    }

    /// With no `revision`, the current one.
    pub fn view(&mut self, revision: Option<&str>) -> Result<View> {
        match self {
            Self::Draft(shelf, name) => {
                let document = shelf::revision(name, revision)?;
                Ok(View {
                    title: document.title(),
                    html: document.html,
                    palette: shelf.options.palette.clone(),
                })
            }
            Self::Page(page) => {
                let (pages, history) = &mut **page;
                let edition = history.open(pages, rev(history, revision)?, &Prefetch::Source)?;
                let html = preview::document(pages, &mut history.artifact.spot, &edition)?;
                Ok(View { title: Some(edition.title), html, palette: Palette::new() })
            }
        }
    }

    /// From `revision` to the current source, with every unchanged line.
    pub fn changes_since(&mut self, revision: &str) -> Result<String> {
        Ok(diff::whole(&self.source(Some(revision))?, &self.source(None)?))
    }

    fn source(&mut self, revision: Option<&str>) -> Result<String> {
        match self {
            Self::Draft(_, name) => Ok(shelf::revision(name, revision)?.text().to_owned()),
            Self::Page(page) => {
                let (pages, history) = &mut **page;
                let edition = history.open(pages, rev(history, revision)?, &Prefetch::Source)?;
                history.artifact.spot.source(pages, &edition)
            }
        }
    }
}

fn rev(history: &History, revision: Option<&str>) -> Result<u64> {
    let parsed = revision.map_or(Ok(history.artifact.rev()), str::parse);
    parsed.map_err(|_| {
        Error::argument(
            "revision is not a number.",
            wording::for_panel(
                "Give one that revision_list returned.",
                "Choose one from the list.",
            ),
        )
    })
}
