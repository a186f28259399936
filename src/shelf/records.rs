//! What is known of an artifact besides its file: its kind, and the sessions that wrote it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{AREA, name::Name};
use crate::{
    error::Result,
    host::store::{Expected, Slot},
};

pub const KINDS: &str = ".kinds";
pub const SESSIONS: &str = ".sessions";

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Html,
    Slides,
}

pub fn file(name: &Name) -> String {
    format!("{}.json", name.stem())
}

/// A missing or corrupt record means the default.
pub fn parse<T: DeserializeOwned + Default>(bytes: &[u8]) -> T {
    serde_json::from_slice(bytes).unwrap_or_default()
}

pub fn kind(name: &Name) -> Result<Kind> {
    Ok(slot(KINDS, name).read()?.map(|file| parse(&file.bytes)).unwrap_or_default())
}

pub fn set_kind(name: &Name, new: Kind) -> Result<()> {
    match new {
        _ if kind(name)? == new => Ok(()),
        Kind::Html => remove(KINDS, name),
        Kind::Slides => slot(KINDS, name).overwrite(br#""slides""#),
    }
}

pub fn add_session(name: &Name, session: &str) -> Result<()> {
    let updated = slot(SESSIONS, name).update(|old| {
        let mut sessions: Vec<String> = parse(old.unwrap_or_default());
        if !sessions.iter().any(|known| known == session) {
            sessions.push(session.to_owned());
        }
        Ok(serde_json::to_vec(&sessions).expect("strings are JSON"))
    });
    updated.map(drop)
}

pub fn remove(folder: &str, name: &Name) -> Result<()> {
    let slot = slot(folder, name);
    // A swap would make the folder.
    if slot.read()?.is_some() {
        slot.swap(&Expected::Anything, None)?;
    }
    Ok(())
}

fn slot(folder: &str, name: &Name) -> Slot {
    Slot::new(AREA, format!("{folder}/{}", file(name)))
}
