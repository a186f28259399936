//! Reads and replaces files inside the caller's workspace, following no link.

use crate::bindings::Capabilities;
use crate::bindings::workspace::{self, Denial, Entry, Error, Kind};
use crate::instance::Instance;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use wasmtime::Result;

impl workspace::Host for Instance {
    fn stat(&mut self, path: String) -> Result<Result<Entry, Error>> {
        self.enter(Capabilities::WORKSPACE)?;
        Ok(self.workspace().and_then(|workspace| workspace.stat(&path)))
    }

    fn read(&mut self, path: String, max_bytes: u64) -> Result<Result<Vec<u8>, Error>> {
        self.enter(Capabilities::WORKSPACE)?;
        Ok(self.workspace().and_then(|workspace| workspace.read(&path, max_bytes)))
    }

    fn children(&mut self, path: String, max_entries: u32) -> Result<Result<Vec<Entry>, Error>> {
        self.enter(Capabilities::WORKSPACE)?;
        Ok(self.workspace().and_then(|workspace| workspace.children(&path, max_entries)))
    }

    fn replace(
        &mut self,
        path: String,
        expected: Vec<u8>,
        bytes: Vec<u8>,
    ) -> Result<Result<bool, Error>> {
        self.enter(Capabilities::WORKSPACE | Capabilities::EDIT)?;
        Ok(self.local_workspace().and_then(|workspace| workspace.replace(&path, &expected, &bytes)))
    }
}

impl Instance {
    /// Where a folder of the workspace is, for a program that this machine starts.
    pub(super) fn local_folder(&self, path: &str) -> Option<PathBuf> {
        let workspace = self.local_workspace().ok()?;
        Some(workspace.real.join(workspace.stat_as(Kind::Folder, path).ok()?.path))
    }

    fn local_workspace(&self) -> Result<Workspace, Error> {
        if self.machine.caller.remote {
            return Err(Error::Denied(Denial::NoWorkspace));
        }
        self.workspace()
    }

    fn workspace(&self) -> Result<Workspace, Error> {
        let named = self.machine.caller.workspace.as_ref();
        let named = Path::new(named.ok_or(Error::Denied(Denial::NoWorkspace))?);
        Ok(Workspace { named: normalise(named), real: named.canonicalize()? })
    }
}

/// The way to the workspace may hold links, so it has two names.
struct Workspace {
    named: PathBuf,
    real: PathBuf,
}

impl Workspace {
    fn stat(&self, path: &str) -> Result<Entry, Error> {
        let absolute = normalise(&self.named.join(path));
        let relative = absolute
            .strip_prefix(&self.named)
            .or_else(|_| absolute.strip_prefix(&self.real))
            .map_err(|_| Error::Denied(Denial::Outside))?;

        let mut reached = PathBuf::new();
        for part in relative {
            reached.push(part);
            if self.entry(&reached)?.kind == Kind::Link {
                return Err(Error::Denied(Denial::Link));
            }
        }
        self.entry(relative)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Vec<u8>, Error> {
        let file = self.stat_as(Kind::File, path)?;
        if file.size > max_bytes {
            return Err(Error::TooLarge(file.size));
        }
        Ok(fs::read(self.real.join(file.path))?)
    }

    fn children(&self, path: &str, max_entries: u32) -> Result<Vec<Entry>, Error> {
        let folder = PathBuf::from(self.stat_as(Kind::Folder, path)?.path);
        let mut children = fs::read_dir(self.real.join(&folder))?
            .map(|child| self.entry(&folder.join(child?.file_name())))
            .collect::<Result<Vec<_>, _>>()?;
        if children.len() > max_entries as usize {
            return Err(Error::TooLarge(children.len() as u64));
        }
        children.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(children)
    }

    fn replace(&self, path: &str, expected: &[u8], bytes: &[u8]) -> Result<bool, Error> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock();
        let file = self.real.join(self.stat_as(Kind::File, path)?.path);
        if fs::read(&file)? != expected {
            return Ok(false);
        }
        let staging = tempfile::NamedTempFile::new_in(&self.real)?;
        fs::write(&staging, bytes)?;
        fs::set_permissions(&staging, file.metadata()?.permissions())?;
        staging.persist(file).map_err(io::Error::from)?;
        Ok(true)
    }

    fn stat_as(&self, kind: Kind, path: &str) -> Result<Entry, Error> {
        let entry = self.stat(path)?;
        if entry.kind == kind { Ok(entry) } else { Err(Error::Denied(Denial::WrongKind)) }
    }

    fn entry(&self, relative: &Path) -> Result<Entry, Error> {
        let metadata = self.real.join(relative).symlink_metadata()?;
        let (kind, size) = match metadata.file_type() {
            kind if kind.is_file() => (Kind::File, metadata.len()),
            kind if kind.is_dir() => (Kind::Folder, 0),
            kind if kind.is_symlink() => (Kind::Link, 0),
            _ => (Kind::Other, 0),
        };
        Ok(Entry { path: relative.display().to_string(), kind, size })
    }
}

/// Resolves `.` and `..` by their spelling, without touching the disk.
fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(part);
        }
    }
    normal
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Failed(error.to_string()),
        }
    }
}
