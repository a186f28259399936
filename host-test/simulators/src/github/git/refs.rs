//! Ref files, which are the only record of where branches point.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};

use super::{Oid, Store};

/// The rules of `git check-ref-format`.
pub fn is_valid_ref(name: &str) -> bool {
    let bad_part = |part: &str| part.is_empty() || part.starts_with('.') || part.ends_with(".lock");
    name.starts_with("refs/")
        && !name.split('/').any(bad_part)
        && !name.contains(|c: char| c.is_ascii_control() || " ~^:?*[\\".contains(c))
        && !name.contains("..")
        && !name.contains("@{")
        && !name.ends_with('.')
}

impl Store {
    pub fn read_ref(&self, name: &str) -> Option<Oid> {
        let path = is_valid_ref(name).then(|| self.path.join(name))?;
        Oid::parse(fs::read_to_string(path).ok()?.trim())
    }

    pub fn head(&self, branch: &str) -> Option<Oid> {
        self.read_ref(&format!("refs/heads/{branch}"))
    }

    pub fn refs(&self) -> BTreeMap<String, Oid> {
        let mut refs = BTreeMap::new();
        let mut folders = vec!["refs".to_owned()];
        while let Some(folder) = folders.pop() {
            for item in fs::read_dir(self.path.join(&folder)).into_iter().flatten().flatten() {
                let name = format!("{folder}/{}", item.file_name().to_string_lossy());
                if item.path().is_dir() {
                    folders.push(name);
                } else if let Some(oid) = self.read_ref(&name) {
                    refs.insert(name, oid);
                }
            }
        }
        refs
    }

    /// Compare and swap under git's own lock file. None stands for an absent ref.
    pub fn swap_ref(&self, name: &str, old: Option<Oid>, new: Option<Oid>) -> io::Result<()> {
        if !is_valid_ref(name) {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let path = self.path.join(name);
        let lock_path = self.path.join(format!("{name}.lock"));
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        // A deleted `a/b` leaves an empty folder where `a` would go.
        let _not_an_empty_folder = fs::remove_dir(&path);
        let mut lock = fs::File::create_new(&lock_path)?;
        let swapped = match new {
            _ if self.read_ref(name) != old => Err(io::Error::other("the ref has moved")),
            Some(new) => writeln!(lock, "{new}").and_then(|()| fs::rename(&lock_path, &path)),
            None => fs::remove_file(&path),
        };
        if swapped.is_err() || new.is_none() {
            fs::remove_file(&lock_path)?;
        }
        swapped
    }

    pub fn default_branch(&self) -> String {
        let head = fs::read_to_string(self.path.join("HEAD")).unwrap_or_default();
        head.trim().trim_start_matches("ref: refs/heads/").to_owned()
    }

    pub fn set_default_branch(&self, branch: &str) {
        fs::write(self.path.join("HEAD"), format!("ref: refs/heads/{branch}\n"))
            .expect("the temporary folder is writable");
    }
}
