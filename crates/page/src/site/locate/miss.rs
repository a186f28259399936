//! Why a reference leads to no published file, and what the author is told.

use super::Locator;
use crate::address::Address;
use crate::scan::Role;
use crate::site::Id;
use crate::{Error, Unavailable};

pub enum Miss {
    Missing,
    /// The address leads out of the workspace.
    Outside,
    Refused {
        path: String,
        reason: String,
    },
    /// This kind of reference does not publish a file by itself, as a link to a document does not.
    NotTaken {
        role: Role,
        exists: bool,
    },
    /// The reference is in a kept file, so the author was told when that file was published.
    AlreadyReported,
    Fatal(Error),
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl Miss {
    pub(super) fn of(path: &str, why: Unavailable) -> Self {
        match why {
            Unavailable::Missing => Self::Missing,
            Unavailable::Refused(reason) => Self::Refused { path: path.to_owned(), reason },
            Unavailable::Fatal(error) => Self::Fatal(error),
        }
    }
}

impl Locator<'_> {
    /// Turns a miss into a warning, unless it is fatal.
    pub fn report(&mut self, from: Id, address: &Address, miss: Miss) -> Result<(), Error> {
        let target = &address.path;
        let predicate = match miss {
            Miss::Fatal(error) => return Err(error),
            Miss::AlreadyReported => return Ok(()),
            Miss::NotTaken { role, exists: false } if role.is_guess() => return Ok(()),
            Miss::Refused { path, reason } => {
                self.site.warnings.add_left_out(&path, &reason);
                return Ok(());
            }
            Miss::Missing | Miss::NotTaken { exists: false, .. } => {
                format!("refers to {target}, which was not found.")
            }
            Miss::Outside => format!(
                "refers to {target}, which is no path inside the workspace. Put the file there, and use a relative path."
            ),
            Miss::NotTaken { role: Role::Link, .. } => format!(
                "links to {target}, which is not published, so the link will not work.{}",
                self.advice(", or publish a folder that holds both")
            ),
            Miss::NotTaken { .. } => {
                format!("seems to load {target}, which is not published.{}", self.advice(""))
            }
        };
        self.site.warn(from, &predicate);
        Ok(())
    }

    pub(super) fn advice(&self, alternative: &str) -> String {
        let way = self.workspace.context.way_to_add_a_file();
        way.map(|way| format!(" To publish it, {way}{alternative}.")).unwrap_or_default()
    }
}
