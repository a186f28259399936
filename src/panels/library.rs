//! The artifacts of every destination, as one list.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Destination, conversation};
use crate::{
    config::Config,
    error::Result,
    host::Caller,
    htmlrun,
    pages::{Pages, refresh, registry::Status},
    search, shelf,
};

#[derive(Default, Serialize, JsonSchema)]
pub struct Library {
    /// Newest first.
    pub items: Vec<Item>,
    /// What could not be read or checked.
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    destination: Destination,
    /// The file's name on the shelf, the id on Pages, the link on html.run.
    id: String,
    title: String,
    description: Option<String>,
    url: Option<String>,
    repository: Option<String>,
    updated_at: String,
    reach: Reach,
    revision: Option<u64>,
    /// What each word of a search must be in, in lower case.
    search_text: String,
}

impl Item {
    fn searchable(self) -> Self {
        let Self { id, title, description, repository, url, .. } = &self;
        let names = [Some(id.as_str()), Some(title), description.as_deref(), repository.as_deref()];
        Self { search_text: search::text(&names, url.as_deref()), ..self }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Reach {
    Local,
    Public,
    Private,
}

impl Library {
    /// Uses no network unless asked to `refresh`. With a `session`, lists only what that wrote.
    pub fn read(
        config: &Config,
        caller: &Caller,
        session: Option<&str>,
        refresh: bool,
    ) -> Result<Self> {
        let mut library = Self::default();
        for destination in [Destination::Shelf, Destination::Pages, Destination::Htmlrun] {
            let found = match destination {
                _ if !destination.is_loaded(config) => continue,
                Destination::Shelf => on_shelf(config, session),
                Destination::Pages => on_pages(config, caller, refresh, &mut library.notes),
                Destination::Htmlrun => on_htmlrun(),
            };
            match found {
                Ok(items) => library.items.extend(items.into_iter().map(Item::searchable)),
                Err(fault) => library.notes.push(fault.to_string()),
            }
        }
        if let Some(session) = session {
            let published = conversation::published(session)?;
            library.items.retain(|item| {
                item.destination == Destination::Shelf || published.contains(&item.id)
            });
        }
        library.items.sort_by(|a, b| b.updated_at.cmp(&a.updated_at));
        Ok(library)
    }
}

fn on_shelf(config: &Config, session: Option<&str>) -> Result<Vec<Item>> {
    // With a bad root the grant has no shelf, and this says why.
    shelf::area(config)?;
    let items = shelf::listing::list(session)?.into_iter().map(|draft| Item {
        destination: Destination::Shelf,
        id: draft.name,
        title: draft.title,
        description: None,
        url: None,
        repository: None,
        updated_at: draft.modified,
        reach: Reach::Local,
        revision: None,
        search_text: String::new(),
    });
    Ok(items.collect())
}

fn on_pages(
    config: &Config,
    caller: &Caller,
    refresh: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<Item>> {
    let mut pages = Pages::open(config, caller)?;
    if refresh {
        notes.extend(refresh::refresh(&mut pages));
    }
    let entries = pages.registry.entries().into_iter();
    let items = entries.filter(|entry| entry.status == Status::Published).map(|entry| Item {
        destination: Destination::Pages,
        id: entry.id.to_string(),
        title: entry.title,
        description: entry.description,
        url: Some(entry.url),
        repository: Some(entry.location.repo.to_string()),
        updated_at: entry.updated_at,
        reach: if entry.private { Reach::Private } else { Reach::Public },
        revision: Some(entry.rev),
        search_text: String::new(),
    });
    Ok(items.collect())
}

fn on_htmlrun() -> Result<Vec<Item>> {
    let items = htmlrun::published::list()?.into_iter().map(|(url, page)| Item {
        destination: Destination::Htmlrun,
        id: url.clone(),
        title: page.title,
        description: None,
        url: Some(url),
        repository: None,
        updated_at: page.updated_at,
        reach: Reach::Public,
        revision: page.version,
        search_text: String::new(),
    });
    Ok(items.collect())
}
