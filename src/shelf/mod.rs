//! The local shelf: HTML documents in one folder, with their revisions.

mod name;

use crate::{
    config::Config,
    error::{Error, Result},
    host::{Area, Folder, store::Slot},
    text,
};
use name::Name;

const AREA: &str = "shelf";

pub fn area(config: &Config) -> Result<Area> {
    let root = config.row("artifact")?.text("root", "an absolute path", |path| {
        crate::pages::options::is_absolute_path(path).then(|| path.to_owned())
    })?;
    let folder = root.map_or(Folder::UnderHome("artifacts".into()), Folder::Absolute);
    Ok(Area { name: AREA.into(), folder })
}

/// A draft on its way to a public link.
pub struct Promoted {
    /// Without `.html`.
    pub name: String,
    /// The file's absolute path, which is its key in [`crate::links`].
    pub location: String,
    /// Self-contained: what it refers to must not be looked for in the workspace.
    pub html: String,
}

pub fn promoted(config: &Config, name: &str) -> Result<Promoted> {
    area(config)?;
    let inside = Slot::new(AREA, "_").location();
    let name = Name::parse(name, &inside[..inside.len() - 1])?;
    let slot = Slot::new(AREA, name.file());
    let file = slot.read()?.ok_or_else(|| {
        Error::new(
            "not-found",
            format!("The shelf has no {}.", text::quoted(&name.file())),
            "The artifact tool's list command shows what it has.",
        )
    })?;
    let html = page::decode(&name.file(), &file.bytes)?;
    Ok(Promoted { name: name.stem().to_owned(), location: slot.location(), html })
}
