//! Private files in the grant's areas, changed by compare-and-swap.

use crate::bindings::store::{self, Error, Expected, File};
use crate::bindings::{Capabilities, Folder};
use crate::instance::Instance;
use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;
use wasmtime::Result;

impl store::Host for Instance {
    fn read(&mut self, area: String, path: String) -> Result<Result<Option<File>, Error>> {
        self.enter(Capabilities::STORE)?;
        Ok(self.stored_path(&area, &path).and_then(|path| read(&path)))
    }

    fn swap(
        &mut self,
        area: String,
        path: String,
        expected: Expected,
        bytes: Option<Vec<u8>>,
    ) -> Result<Result<(), Error>> {
        self.enter(Capabilities::STORE)?;
        Ok(self.stored_path(&area, &path).and_then(|path| swap(&path, expected, bytes)))
    }

    fn locate(&mut self, area: String, path: String) -> Result<Result<String, Error>> {
        self.enter(Capabilities::STORE)?;
        Ok(self.stored_path(&area, &path).map(|path| path.display().to_string()))
    }
}

impl Instance {
    fn stored_path(&self, area: &str, path: &str) -> Result<PathBuf, Error> {
        let area = self.grant.areas.iter().find(|each| each.name == area).ok_or(Error::Denied)?;
        if !path.split('/').all(is_plain_name) {
            return Err(Error::Denied);
        }
        Ok(match &area.folder {
            Folder::UnderHome(folder) => self.machine.home().join(folder).join(path),
            Folder::Absolute(folder) => Path::new(folder).join(path),
        })
    }
}

fn is_plain_name(part: &str) -> bool {
    !matches!(part, "" | "." | "..") && !part.contains(['\\', '\0'])
}

fn read(path: &Path) -> Result<Option<File>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(File { version: sha1_smol::Sha1::from(&bytes).hexdigest(), bytes })),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

fn swap(path: &Path, expected: Expected, bytes: Option<Vec<u8>>) -> Result<(), Error> {
    let folder = path.parent().ok_or(Error::Denied)?;
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    // The system releases this lock when its holder dies, and it leaves no file behind.
    let lock = fs::File::open(folder)?;
    lock.lock()?;

    let current = read(path)?.map(|file| file.version);
    let as_expected = match expected {
        Expected::Anything => true,
        Expected::Absent => current.is_none(),
        Expected::Version(version) => current == Some(version),
    };
    if !as_expected {
        return Err(Error::Conflict);
    }

    if let Some(bytes) = bytes {
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.write_all(&bytes)?;
        draft.persist(path).map_err(io::Error::from)?;
    } else if current.is_some() {
        fs::remove_file(path)?;
    }
    Ok(())
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}
