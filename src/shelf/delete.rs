//! Removes an artifact with all that belongs to it.

use super::{
    AREA, Shelf, document,
    name::Name,
    origin, records,
    revisions::{self, Revisions},
};
use crate::{
    consent::{self, Plan},
    error::{Error, Result},
    host::store::{Expected, File, Slot},
    text::{self, quoted},
};

struct Deletion<'a> {
    name: &'a Name,
    /// `None` if only its history is left.
    file: Option<File>,
    revisions: usize,
}

impl Plan for Deletion<'_> {
    fn question(&self, _room: usize) -> String {
        let title = self.file.as_ref().and_then(|file| document::title_of_file(&file.bytes));
        let title = title.map(|title| format!(" ({})", quoted(&title))).unwrap_or_default();
        let history = match self.revisions {
            0 => String::new(),
            count => format!(", with its {}", text::count(count, "earlier revision")),
        };
        let name = quoted(&self.name.file());
        format!("Delete {name}{title} from the local shelf{history}? This cannot be undone.")
    }

    fn click_is_enough(&self) -> bool {
        true
    }
}

impl Shelf<'_> {
    /// Returns whether the artifact was ever promoted.
    pub fn delete(&self, name: &Name) -> Result<bool> {
        let slot = super::slot(name);
        let plan = Deletion { name, file: slot.read()?, revisions: Revisions::of(name)?.count() };
        if plan.file.is_none() && plan.revisions == 0 {
            return Err(super::not_found(name));
        }
        let approved = consent::approve(plan, self.options.approval, self.caller)?;

        // The document goes first, so that a kill never leaves one without its history.
        let seen = approved.file.as_ref().map(|file| Expected::Version(file.version.clone()));
        if !slot.swap(&seen.unwrap_or(Expected::Absent), None)? {
            return Err(Error::new(
                "conflict",
                format!("{} has just changed, so it was not deleted.", quoted(&name.file())),
                "Read it, and delete it again if it should still go.",
            ));
        }
        let was_promoted = origin::forget(name)?;
        records::remove(records::SESSIONS, name)?;
        records::remove(records::KINDS, name)?;
        Slot::new(AREA, format!(".assets/{}", name.stem())).remove_folder()?;
        revisions::folder(name).remove_folder()?;
        Ok(was_promoted)
    }
}
