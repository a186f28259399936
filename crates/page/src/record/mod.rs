//! Why each file of a page is published, and so when it leaves.
//!
//! A page has its source, its folder's files, its pinned files, and all that references lead to
//! from those. [`reconcile`] applies that rule, and knows nothing of addresses or the workspace.

pub mod stored;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use stored::Digest;

/// The record of each file of a page, by published name.
pub type Records = BTreeMap<String, Record>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub retention: Retention,
    /// With these names at hand, an update need not download the file to learn what it needs.
    pub refers_to: BTreeSet<String>,
}

/// How long a file stays published.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Retention {
    WhileReferenced,
    /// Until a folder is published without it.
    WhileInFolder,
    /// Until it is removed by name. The digest is of the workspace path that it was read from.
    Pinned(Digest),
    /// It was published without a record. It may have been named, so it stays as if it had been.
    Unknown,
}

/// How a file came into this publish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Provenance {
    /// It is the source, or a reference led to it in the workspace.
    #[default]
    Reached,
    InFolder,
    /// It is the page for one of the folder's Markdown files.
    Rendered,
    /// The call names it, or an earlier call named its path.
    Named,
    /// It is published already, and was not read from the workspace again.
    Kept,
}

/// What one publish found by resolving references.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub is_folder: bool,
    pub files: BTreeMap<String, ResolvedFile>,
}

#[derive(Clone, Debug)]
pub struct ResolvedFile {
    pub provenance: Provenance,
    pub origin: Option<String>,
    pub refers_to: BTreeSet<String>,
}

impl Retention {
    /// The retention of a file that takes the name, and so the place, of an `earlier` one.
    pub fn after(earlier: Option<&Record>, provenance: Provenance, origin: Option<&str>) -> Self {
        use Provenance::{InFolder, Kept, Named, Reached, Rendered};
        match (provenance, earlier.map(|record| &record.retention)) {
            (Named, _) | (Reached | InFolder, Some(Self::Pinned(_))) => {
                Self::Pinned(Digest::of(origin.unwrap_or_default()))
            }
            (InFolder | Rendered, _) => Self::WhileInFolder,
            (Reached | Kept, earlier) => earlier.cloned().unwrap_or(Self::WhileReferenced),
        }
    }
}

/// The records of the page after a publish. A file of `old` that has none is to be deleted.
pub fn reconcile(old: &Records, new: Resolved) -> Records {
    let mut records = carried_over(old, new.is_folder);
    let mut roots = BTreeSet::new();
    for (name, ResolvedFile { provenance, origin, mut refers_to }) in new.files {
        let earlier = records.remove(&name);
        let retention = Retention::after(earlier.as_ref(), provenance, origin.as_deref());
        if provenance == Provenance::Kept {
            refers_to.extend(earlier.into_iter().flat_map(|record| record.refers_to));
        } else {
            roots.insert(name.clone());
        }
        records.insert(name, Record { retention, refers_to });
    }
    let held = records.iter().filter(|(_, record)| record.retention != Retention::WhileReferenced);
    let staying = reachable(&records, held.map(|(name, _)| name).chain(&roots));
    records.retain(|name, _| staying.contains(name));
    records
}

/// The published files that a publish may still use. A folder replaces all of the earlier folder's.
pub fn carried_over(old: &Records, is_folder: bool) -> Records {
    let mut records = old.clone();
    records.retain(|_, record| !is_folder || record.retention != Retention::WhileInFolder);
    records
}

/// The names of the `roots`, and of all that references lead to from them.
pub fn reachable<'a>(
    records: &'a Records,
    roots: impl IntoIterator<Item = &'a String>,
) -> BTreeSet<String> {
    let (mut reached, mut stack) = (BTreeSet::new(), Vec::from_iter(roots));
    while let Some(name) = stack.pop() {
        if let Some(record) = records.get(name)
            && reached.insert(name)
        {
            stack.extend(&record.refers_to);
        }
    }
    reached.into_iter().cloned().collect()
}
