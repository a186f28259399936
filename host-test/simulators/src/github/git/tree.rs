//! Finding, listing and editing paths in trees.

use std::collections::BTreeMap;

use super::{Entry, FOLDER, Object, Oid, Store};

/// Puts a mode and an object at a path, or deletes what is there.
pub type Edit<'a> = (&'a str, Option<(u32, Oid)>);

#[derive(Debug)]
pub enum EditError {
    /// The path to delete is not there.
    Absent,
    /// A file would take the place of a folder, or the other way round.
    Collision,
}

pub fn is_valid_path(path: &str) -> bool {
    let bad = |part: &str| matches!(part, "" | "." | "..") || part.eq_ignore_ascii_case(".git");
    !path.contains('\0') && !path.split('/').any(bad)
}

fn position(entries: &[Entry], name: &str) -> Option<usize> {
    let search = |folder| entries.binary_search_by(|entry| entry.order(name, folder)).ok();
    search(true).or_else(|| search(false))
}

impl Store {
    /// The entry at `path` under a commit or tree. The empty path is the tree itself.
    pub fn find(&self, root: Oid, path: &str) -> Option<Entry> {
        let root = Entry { name: "".into(), mode: FOLDER, oid: self.peel_to_tree(root)? };
        path.split_terminator('/').try_fold(root, |folder, name| {
            let entries = self.tree(folder.oid)?;
            Some(entries[position(&entries, name)?].clone())
        })
    }

    /// Every entry under a tree with its path, each folder before its content.
    pub fn walk(&self, tree: Oid) -> Vec<(String, Entry)> {
        let mut all = Vec::new();
        for entry in self.tree(tree).unwrap_or_default().iter() {
            all.push((entry.name.to_string(), entry.clone()));
            if entry.is_folder() {
                let inside = self.walk(entry.oid).into_iter();
                all.extend(inside.map(|(path, child)| (format!("{}/{path}", entry.name), child)));
            }
        }
        all
    }

    /// Writes the tree that `edits` make of `base`.
    pub fn edit(&self, base: Option<Oid>, edits: &[Edit]) -> Result<Oid, EditError> {
        Ok(self.put(Object::Tree(self.edited(base, edits)?.into())))
    }

    fn edited(&self, base: Option<Oid>, edits: &[Edit]) -> Result<Vec<Entry>, EditError> {
        let mut entries = base.and_then(|oid| self.tree(oid)).unwrap_or_default().to_vec();
        let mut deeper: BTreeMap<&str, Vec<Edit>> = BTreeMap::new();
        let mut additions = Vec::new();
        for &(path, new) in edits {
            match (path.split_once('/'), new) {
                (Some((folder, rest)), _) => deeper.entry(folder).or_default().push((rest, new)),
                (None, Some((mode, oid))) => additions.push(Entry { name: path.into(), mode, oid }),
                (None, None) => drop(take(&mut entries, path).ok_or(EditError::Absent)?),
            }
        }
        for (name, edits) in deeper {
            let old = take(&mut entries, name);
            let inside = self.edited(old.as_ref().map(|entry| entry.oid), &edits)?;
            if old.is_some_and(|entry| !entry.is_folder()) {
                return Err(EditError::Collision);
            }
            if !inside.is_empty() {
                let oid = self.put(Object::Tree(inside.into()));
                insert(&mut entries, Entry { name: name.into(), mode: FOLDER, oid });
            }
        }
        for entry in additions {
            if take(&mut entries, &entry.name).is_some_and(|e| e.is_folder() != entry.is_folder()) {
                return Err(EditError::Collision);
            }
            insert(&mut entries, entry);
        }
        Ok(entries)
    }
}

fn take(entries: &mut Vec<Entry>, name: &str) -> Option<Entry> {
    position(entries, name).map(|index| entries.remove(index))
}

fn insert(entries: &mut Vec<Entry>, new: Entry) {
    let index = entries.partition_point(|entry| entry.order(&new.name, new.is_folder()).is_lt());
    entries.insert(index, new);
}
