//! Private files, changed by compare-and-swap.

use super::bindings::dsh::pages::store as raw;
pub use raw::{Entry, Expected, File};

use crate::error::{Error, Result};

const MAX_SWAP_ATTEMPTS: u32 = 200;

/// A file or a folder in one of the grant's areas.
pub struct Slot {
    area: &'static str,
    path: String,
}

impl Slot {
    pub fn new(area: &'static str, path: impl Into<String>) -> Self {
        Self { area, path: path.into() }
    }

    pub fn read(&self) -> Result<Option<File>> {
        raw::read(self.area, &self.path).map_err(|error| self.failure("read", error))
    }

    /// False if the file was not as expected. No bytes removes it.
    pub fn swap(&self, expected: &Expected, bytes: Option<&[u8]>) -> Result<bool> {
        match raw::swap(self.area, &self.path, expected, bytes) {
            Ok(()) => Ok(true),
            Err(raw::Error::Conflict) => Ok(false),
            Err(error) => Err(self.failure("written", error)),
        }
    }

    pub fn overwrite(&self, bytes: &[u8]) -> Result<()> {
        self.swap(&Expected::Anything, Some(bytes)).map(drop)
    }

    /// Replaces the content with what `change` makes of it, again if another process got there
    /// first. Returns the new content.
    pub fn update(
        &self,
        mut change: impl FnMut(Option<&[u8]>) -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        for attempt in 0..MAX_SWAP_ATTEMPTS {
            let (old, expected) = match self.read()? {
                Some(file) => (Some(file.bytes), Expected::Version(file.version)),
                None => (None, Expected::Absent),
            };
            let new = change(old.as_deref())?;
            if old.as_ref() == Some(&new) || self.swap(&expected, Some(&new))? {
                return Ok(new);
            }
            super::back_off(attempt, 4, 200);
        }
        Err(self.failure("written", raw::Error::Conflict))
    }

    /// The file's own entry, or those of the folder's files.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        raw::entries(self.area, &self.path).map_err(|error| self.failure("listed", error))
    }

    pub fn remove_folder(&self) -> Result<()> {
        raw::remove_folder(self.area, &self.path).map_err(|error| self.failure("removed", error))
    }

    pub fn location(&self) -> String {
        raw::locate(self.area, &self.path).unwrap_or_else(|_| self.path.clone())
    }

    fn failure(&self, verb: &str, error: raw::Error) -> Error {
        let cause = match error {
            raw::Error::Conflict => "other processes kept changing it".to_owned(),
            raw::Error::Denied => "the host denied access".to_owned(),
            raw::Error::Failed(cause) => cause,
        };
        Error::new(
            "store-failed",
            format!("{} could not be {verb}: {cause}.", self.location()),
            "Check that folder's permissions and free space, then try again.",
        )
    }
}
