//! The file that a draft was written from.

use super::{ROW, name::Name};
use crate::{
    error::{Error, Result},
    host::{Caller, Door},
    links,
    text::quoted,
};

/// A draft of a file that was private is promoted as privately.
pub fn remember(name: &Name, path: &str, caller: &Caller) -> Result<()> {
    if let Some(id) = links::first_private(links::in_workspace(caller, path)?)? {
        links::remember(&super::location(name), links::PRIVATE_COPY, &id)?;
    }
    // Only a terminal names a draft after its file, and it gives that file's real path.
    if caller.door == Door::Terminal {
        links::remember(&key(name), ROW.id, path)?;
    }
    Ok(())
}

/// All projects share the shelf, so one's README.md must not take the draft, and so the link, of another's.
pub fn refuse_another(name: &Name, path: &str) -> Result<()> {
    match links::find(&key(name), ROW.id)? {
        Some(other) if other != path => Err(Error::new(
            "id-taken",
            format!(
                "The draft {} was written from another file, {}.",
                quoted(&name.file()),
                quoted(&other)
            ),
            format!(
                "Choose another name with --name, or pass --name {} to replace that draft.",
                quoted(name.stem())
            ),
        )),
        _ => Ok(()),
    }
}

/// Forgets the draft's links too. Returns whether it had any.
pub fn forget(name: &Name) -> Result<bool> {
    links::forget(&key(name))?;
    links::forget(&super::location(name))
}

fn key(name: &Name) -> String {
    format!("{}#file", super::location(name))
}
