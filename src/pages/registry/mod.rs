//! `registry.json`: this machine's list of artifacts across repositories, and where each one is.
//! Settings and entries are carried along as they are, understood or not, until one is recorded anew.

mod index_page;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};

use super::{id::ArtifactId, location::Location, manifest::Record, options::Strategy, private};
use crate::{
    error::{Error, Result},
    github::{Endpoint, Repo},
    host::{runtime, store::Slot},
    sources::PageKind,
    state, text,
};

pub const AREA: &str = "registry";
const FILE: &str = "registry.json";
const INDEX: &str = "index.html";
const VERSION: u64 = 1;
/// How long a stale read or a slow process may go on showing what was deleted.
const LATE_NEWS_MS: u64 = 10 * 60_000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Published,
    Deleted,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub id: ArtifactId,
    pub title: String,
    pub kind: PageKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// With its key, for a private link whose key is known here.
    pub url: String,
    pub location: Location,
    pub created_at: String,
    pub updated_at: String,
    pub rev: u64,
    pub status: Status,
    /// Absent if the artifact was only taken off the list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deleted_at: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub private: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub from_document: FromDocument,
}

/// What was taken from the document rather than given, and so follows it when it changes.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct FromDocument {
    pub title: bool,
    pub description: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Entry {
    pub fn new(record: &Record, location: &Location, url: String) -> Self {
        Self {
            id: record.id.clone(),
            title: record.title.clone(),
            kind: record.kind,
            description: record.description.clone(),
            url,
            location: location.clone(),
            created_at: record.created_at.clone(),
            updated_at: record.updated_at.clone(),
            rev: record.rev,
            status: Status::Published,
            deleted_at: None,
            private: private::is_sealed(record),
            from_document: FromDocument::default(),
        }
    }

    fn read(stored: &RawValue) -> Option<Self> {
        serde_json::from_str(stored.get()).ok()
    }

    /// Indented for its place in the file.
    fn stored(&self) -> Box<RawValue> {
        let json = String::from_utf8_lossy(&state::pretty(self)).trim_end().replace('\n', "\n    ");
        RawValue::from_string(json).expect("indenting JSON leaves it JSON")
    }

    /// The manifest does not know a private page's title or key, so those stay as known here.
    pub fn keeping_secrets_of(self, known: Option<&Self>) -> Self {
        let Some(known) = known.filter(|known| known.private && self.private).cloned() else {
            return self;
        };
        let url = format!("{}{}", self.url, known.key_fragment());
        Self { title: known.title, description: known.description, kind: known.kind, url, ..self }
    }

    pub fn deleted(self, when: String) -> Self {
        Self { status: Status::Deleted, updated_at: when.clone(), deleted_at: Some(when), ..self }
    }

    /// For one that the token could not find. It comes back if it turns out to be online.
    pub fn unlisted(self) -> Self {
        Self { status: Status::Deleted, ..self }
    }

    /// Whether nobody has seen it deleted.
    pub fn may_be_online(&self) -> bool {
        self.deleted_at.is_none()
    }

    /// Whether a report that it is online is probably late, rather than of a deletion undone.
    pub fn is_just_deleted(&self) -> bool {
        let lately = || text::timestamp(runtime::now().saturating_sub(LATE_NEWS_MS));
        self.deleted_at.as_ref().is_some_and(|when| *when > lately())
    }

    /// `#` and the key, or nothing.
    pub fn key_fragment(&self) -> &str {
        &self.url[self.page_url().len()..]
    }

    /// The address without any key.
    pub fn page_url(&self) -> &str {
        self.url.split('#').next().unwrap_or_default()
    }
}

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
