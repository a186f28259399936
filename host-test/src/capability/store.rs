//! Private files in the grant's areas, changed by compare-and-swap.

use crate::bindings::store::{self, Entry, Error, Expected, File};
use crate::bindings::{Capabilities, Folder};
use crate::instance::Instance;
use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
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

    fn entries(&mut self, area: String, path: String) -> Result<Result<Vec<Entry>, Error>> {
        self.enter(Capabilities::STORE)?;
        let path = if path.is_empty() { self.area(&area) } else { self.stored_path(&area, &path) };
        Ok(path.and_then(|path| Ok(entries(&path)?)))
    }

    fn remove_folder(&mut self, area: String, path: String) -> Result<Result<(), Error>> {
        self.enter(Capabilities::STORE)?;
        let remove = |path| Ok(unless_missing(fs::remove_dir_all(path)).map(drop)?);
        Ok(self.stored_path(&area, &path).and_then(remove))
    }

    fn locate(&mut self, area: String, path: String) -> Result<Result<String, Error>> {
        self.enter(Capabilities::STORE)?;
        Ok(self.stored_path(&area, &path).map(|path| path.display().to_string()))
    }
}

impl Instance {
    fn area(&self, name: &str) -> Result<PathBuf, Error> {
        let area = self.grant.areas.iter().find(|each| each.name == name).ok_or(Error::Denied)?;
        Ok(match &area.folder {
            Folder::UnderHome(folder) => self.machine.home().join(folder),
            Folder::Absolute(folder) => folder.into(),
        })
    }

    fn stored_path(&self, area: &str, path: &str) -> Result<PathBuf, Error> {
        if !path.split('/').all(is_plain_name) {
            return Err(Error::Denied);
        }
        Ok(self.area(area)?.join(path))
    }
}

fn is_plain_name(part: &str) -> bool {
    !matches!(part, "" | "." | "..") && !part.contains(['\\', '\0'])
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn read(path: &Path) -> Result<Option<File>, Error> {
    let bytes = unless_missing(fs::read(path))?;
    Ok(bytes.map(|bytes| File { version: sha1_smol::Sha1::from(&bytes).hexdigest(), bytes }))
}

fn entries(path: &Path) -> io::Result<Vec<Entry>> {
    if !path.is_dir() {
        return Ok(file_entry(path)?.into_iter().collect());
    }
    let children = fs::read_dir(path)?.map(|child| file_entry(&child?.path()));
    children.filter_map(Result::transpose).collect()
}

fn file_entry(path: &Path) -> io::Result<Option<Entry>> {
    let Some(file) = unless_missing(path.metadata())?.filter(fs::Metadata::is_file) else {
        return Ok(None);
    };
    let age = file.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Ok(Some(Entry {
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        size: file.len(),
        modified: (age.as_secs_f64() * 1000.0).round() as u64,
    }))
}

fn swap(path: &Path, expected: Expected, bytes: Option<Vec<u8>>) -> Result<(), Error> {
    let _lock = lock_folder_of(path)?;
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
        replace(path, &bytes)?;
    } else if current.is_some() {
        fs::remove_file(path)?;
    }
    Ok(())
}

/// The system releases this lock when its holder dies, and it leaves no file behind.
pub(super) fn lock_folder_of(path: &Path) -> io::Result<fs::File> {
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let lock = fs::File::open(folder)?;
    lock.lock()?;
    Ok(lock)
}

pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = NamedTempFile::new_in(path.parent().ok_or(ErrorKind::InvalidInput)?)?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}
