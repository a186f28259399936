//! The service knows a page by its path, but a shelf draft that is deleted and written again is
//! another draft, and must not replace the page that the first one became.

use super::ROW;
use crate::{error::Result, host::runtime, links};

pub fn of(location: &str) -> Result<String> {
    if let Some(identity) = links::find(location, ROW.id)? {
        return Ok(identity);
    }
    Ok(match links::find(&ever_used(location), ROW.id)? {
        Some(_) => format!("{}.{}.html", location.trim_end_matches(".html"), runtime::now()),
        None => location.to_owned(),
    })
}

/// Called before the page is sent, so that a lost reply loses nothing.
pub fn remember(location: &str, identity: &str) -> Result<()> {
    links::remember(&ever_used(location), ROW.id, identity)?;
    links::remember(location, ROW.id, identity)
}

/// A key that deleting the draft does not forget.
fn ever_used(location: &str) -> String {
    format!("{location}#used")
}
