//! Every artifact, newest first.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    AREA, digests, document,
    name::Name,
    records::{self, Kind},
};
use crate::{error::Result, host::store::Slot, text};

#[derive(Serialize, JsonSchema)]
pub struct Listed {
    /// The file's name.
    pub name: String,
    pub title: String,
    pub modified: String,
    pub bytes: u64,
    pub kind: Kind,
}

/// With a `session`, only those that it wrote.
pub fn list(session: Option<&str>) -> Result<Vec<Listed>> {
    let mut files = Slot::new(AREA, "").entries()?;
    files.retain(|file| Name::of_file(&file.name).is_some());
    files.sort_unstable_by(|a, b| b.modified.cmp(&a.modified).then_with(|| a.name.cmp(&b.name)));

    let mut titles: BTreeMap<_, _> = digests::of("", &files, document::title_of_file).collect();
    let kinds: BTreeMap<_, Kind> = all_records(records::KINDS)?;
    let writers: BTreeMap<_, Vec<String>> = match session {
        Some(_) => all_records(records::SESSIONS)?,
        None => BTreeMap::new(),
    };
    let listed = files.into_iter().filter_map(|file| {
        let name = Name::of_file(&file.name)?;
        let record = records::file(&name);
        if let Some(session) = session {
            writers.get(&record)?.iter().find(|writer| *writer == session)?;
        }
        Some(Listed {
            title: titles.remove(&file.name).flatten().unwrap_or_else(|| name.stem().to_owned()),
            modified: text::timestamp(file.modified),
            bytes: file.size,
            kind: kinds.get(&record).copied().unwrap_or_default(),
            name: file.name,
        })
    });
    Ok(listed.collect())
}

fn all_records<T: Serialize + DeserializeOwned + Default>(
    folder: &str,
) -> Result<BTreeMap<String, T>> {
    let files = Slot::new(AREA, folder).entries()?;
    Ok(digests::of(folder, &files, records::parse).collect())
}
