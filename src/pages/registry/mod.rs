//! `registry.json`: this machine's list of artifacts across repositories, and where each one is.
//! Settings and entries are carried along as they are, understood or not, until one is recorded anew.

mod entry;
mod index_page;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};

pub use entry::{Entry, FromDocument, Status};

use super::{id::ArtifactId, options::Strategy};
use crate::{
    error::{Error, Result},
    github::{Endpoint, Repo},
    host::{runtime, store::Slot},
    state,
};

pub const AREA: &str = "registry";
const FILE: &str = "registry.json";
const INDEX: &str = "index.html";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Registry {
    version: u64,
    #[serde(default)]
    settings: Value,
    /// Left as text, since most calls look at one entry of thousands.
    artifacts: IndexMap<String, Box<RawValue>>,
}

impl Default for Registry {
    fn default() -> Self {
        Self { version: VERSION, settings: json!({}), artifacts: IndexMap::new() }
    }
}

impl Registry {
    pub fn file() -> String {
        Slot::new(AREA, FILE).location()
    }

    pub fn index_file() -> String {
        Slot::new(AREA, INDEX).location()
    }

    pub fn load() -> Result<Self> {
        let Some(file) = Slot::new(AREA, FILE).read()? else { return Ok(Self::default()) };
        Ok(Self::parse(&file.bytes)?.unwrap_or_default())
    }

    /// `None` for a damaged file.
    fn parse(bytes: &[u8]) -> Result<Option<Self>> {
        let Ok(text) = page::decode(FILE, bytes) else { return Ok(None) };
        let registry = serde_json::from_str::<Self>(&text).ok();
        if let Some(registry) = registry.filter(|registry| registry.version == VERSION) {
            return Ok(Some(registry));
        }
        match serde_json::from_str::<Value>(&text).unwrap_or_default()["version"].as_u64() {
            Some(version) if version > VERSION => Err(Error::new(
                "state-unreadable",
                format!("{} has version {version}, from a newer dsh-pages.", Self::file()),
                "It was left as it is. Upgrade dsh-pages, or set registryDir to another folder.",
            )),
            _ => Ok(None),
        }
    }

    /// Applies `change` to the file as it is now, and rewrites the index page beside it.
    pub fn update(endpoint: &Endpoint, mut change: impl FnMut(&mut Self)) -> Result<()> {
        let slot = Slot::new(AREA, FILE);
        let mut registry = Self::default();
        let mut written = slot.update(|old| {
            registry = match old.map(|bytes| (bytes, Self::parse(bytes))) {
                Some((bytes, Ok(None))) => {
                    Slot::new(AREA, format!("{FILE}.unreadable-{}", runtime::now()))
                        .overwrite(bytes)?;
                    Self::default()
                }
                Some((_, parsed)) => parsed?.unwrap_or_default(),
                None => Self::default(),
            };
            if !registry.settings.is_object() {
                registry.settings = json!({});
            }
            change(&mut registry);
            Ok(state::pretty(&registry))
        })?;
        // A rival may have written a newer page just before ours, so the last writer looks again.
        loop {
            Slot::new(AREA, INDEX)
                .overwrite(index_page::render(&registry.entries(), endpoint).as_bytes())?;
            match slot.read()?.filter(|now| now.bytes != written) {
                Some(now) => {
                    (registry, written) = (Self::parse(&now.bytes)?.unwrap_or_default(), now.bytes)
                }
                None => return Ok(()),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.artifacts.is_empty()
    }

    pub fn contains(&self, id: &ArtifactId) -> bool {
        self.artifacts.contains_key(id.as_str())
    }

    pub fn entry(&self, id: &ArtifactId) -> Option<Entry> {
        Entry::read(self.artifacts.get(id.as_str())?)
    }

    /// Newest first.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries: Vec<_> =
            self.artifacts.values().filter_map(|raw| Entry::read(raw)).collect();
        entries
            .sort_unstable_by(|a, b| b.updated_at.cmp(&a.updated_at).then_with(|| a.id.cmp(&b.id)));
        entries
    }

    /// News that arrives late, from a slow process or a stale read, does not undo newer news.
    pub fn record(&mut self, entry: &Entry) {
        let outdated = self.entry(&entry.id).is_some_and(|known| {
            known.is_just_deleted()
                || (entry.status == Status::Published
                    && known.rev > entry.rev
                    && known.updated_at > entry.updated_at)
        });
        if !outdated {
            self.artifacts.insert(entry.id.to_string(), entry.stored());
        }
    }

    /// Where dsh-gh-pages-artifacts kept a choice when it had no settings service.
    pub fn link(&self) -> Option<Repo> {
        let link = &self.settings["link"];
        Repo::new(link["owner"].as_str()?, link["repo"].as_str()?)
    }

    pub fn strategy(&self) -> Option<Strategy> {
        Strategy::deserialize(&self.settings["strategy"]).ok()
    }

    pub fn forget_setting(&mut self, name: &str) {
        if let Some(settings) = self.settings.as_object_mut() {
            settings.shift_remove(name);
        }
    }
}
