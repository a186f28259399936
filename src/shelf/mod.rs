//! The local shelf: self-contained HTML documents in one folder, with their revisions.

pub mod delete;
mod digests;
pub mod document;
pub mod listing;
pub mod name;
mod offer;
pub mod options;
mod origin;
mod promote;
pub mod records;
pub mod render;
pub mod revisions;
pub mod write;

pub use offer::{ROW, area};
pub use promote::{Promoted, promoted};

use crate::{
    config::Config,
    error::{Error, Result},
    host::{Caller, store::Slot},
    text, wording,
};
use document::Document;
use name::Name;
use options::Options;

const AREA: &str = "shelf";

pub struct Shelf<'a> {
    pub options: Options,
    caller: &'a Caller,
}

impl<'a> Shelf<'a> {
    pub fn open(config: &Config, caller: &'a Caller) -> Result<Self> {
        Ok(Self { options: Options::read(config)?, caller })
    }
}

/// The shelf's folder, with a separator at its end.
pub fn root() -> String {
    let mut inside = Slot::new(AREA, "_").location();
    inside.pop();
    inside
}

/// Where the disk ignores case, `Q3` opens `q3.html`. It must then have that draft's links, and be
/// as private, so the name is spelled as it is stored.
pub fn find(given: &str) -> Result<Name> {
    let name = Name::parse(given, &root())?;
    let entries = slot(&name).entries()?;
    let mut stored = entries.iter().filter_map(|entry| Name::of_file(&entry.name));
    Ok(stored.find(|own| own.stem().to_lowercase() == name.stem().to_lowercase()).unwrap_or(name))
}

pub fn location(name: &Name) -> String {
    slot(name).location()
}

pub fn read(name: &Name) -> Result<Document> {
    Document::parse(name, slot(name).read()?.ok_or_else(|| not_found(name))?.bytes)
}

/// With no `id`, the current one.
pub fn revision(name: &Name, id: Option<&str>) -> Result<Document> {
    match id {
        Some(id) => Document::parse(name, revisions::Revisions::of(name)?.read(id)?),
        None => read(name),
    }
}

fn slot(name: &Name) -> Slot {
    Slot::new(AREA, name.file())
}

fn not_found(name: &Name) -> Error {
    Error::new(
        "not-found",
        format!("The shelf has no {}.", text::quoted(&name.file())),
        wording::for_each(
            "The artifact tool's list command shows what it has.",
            "`dsh-pages shelf` shows what it has.",
            "Refresh the library to see what it has.",
        ),
    )
}
