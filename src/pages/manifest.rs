//! `.dsh-artifacts.json`, version 1. Teammates may share it with dsh-gh-pages-artifacts, which
//! rejects the whole file over one unusual name, so what is written always keeps to its rules.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{
    id::ArtifactId,
    location::{Location, MANIFEST, is_plain_segment},
};
use crate::{
    error::{Error, Result},
    sources::PageKind,
    state, text,
};

const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub id: ArtifactId,
    pub title: String,
    pub kind: PageKind,
    pub created_at: String,
    pub updated_at: String,
    pub rev: u64,
    /// Only the names that [`can_list`]; the tree is the truth.
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

pub fn can_list(name: &str) -> bool {
    name.split('/').count() <= 4 && name.split('/').all(is_plain_segment)
}

#[derive(Default, Deserialize)]
pub struct Manifest {
    artifacts: BTreeMap<ArtifactId, Record>,
    tombstones: Option<BTreeSet<String>>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Manifest {
    pub fn parse(bytes: &[u8], location: &Location) -> Result<Self> {
        Self::from_bytes(bytes).map_err(|cause| {
            Error::new(
                "manifest-unreadable",
                format!(
                    "{MANIFEST} on {} of {} cannot be used, and was left as it is: {}.",
                    location.branch,
                    location.repo,
                    text::shorten(&cause, 300)
                ),
                "If a newer version wrote it, upgrade dsh-pages. Otherwise restore it from git history.",
            )
        })
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let text = page::decode(MANIFEST, bytes).map_err(|error| error.message)?;
        let mut manifest: Self = serde_json::from_str(&text).map_err(|error| error.to_string())?;
        let version = manifest.unknown.shift_remove("version").unwrap_or_default();
        if version != VERSION {
            return Err(format!("its version is {version}, not {VERSION}"));
        }
        for (id, record) in &mut manifest.artifacts {
            if *id != record.id || record.rev == 0 {
                return Err(format!("the record of {id} has another id, or no revision"));
            }
            // The next write then repairs a manifest that a stray file has spoilt.
            record.files.retain(|name| can_list(name));
        }
        Ok(manifest)
    }

    pub fn record(&self, id: &ArtifactId) -> Option<&Record> {
        self.artifacts.get(id)
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.artifacts.values()
    }

    pub fn tombstones(&self) -> impl Iterator<Item = &str> {
        self.tombstones.iter().flatten().map(String::as_str)
    }

    pub fn is_deleted(&self, id: &ArtifactId) -> bool {
        self.tombstones.as_ref().is_some_and(|ids| ids.contains(id.as_str()))
    }

    /// The file after giving `id` this record or, with none, a tombstone.
    pub fn written_with(&self, id: &ArtifactId, record: Option<&Record>) -> Vec<u8> {
        #[derive(Serialize)]
        struct Written<'a> {
            version: u32,
            #[serde(serialize_with = "by_id")]
            artifacts: Vec<&'a Record>,
            tombstones: BTreeSet<&'a str>,
            #[serde(flatten)]
            unknown: &'a Map<String, Value>,
        }
        fn by_id<S: Serializer>(records: &[&Record], serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(records.iter().map(|record| (&record.id, record)))
        }

        let mut artifacts: Vec<_> =
            self.records().filter(|other| other.id != *id).chain(record).collect();
        artifacts.sort_by_cached_key(|record| (javascript_index(record.id.as_str()), &record.id));
        let deleted = record.is_none().then(|| id.as_str());
        let tombstones = self.tombstones().chain(deleted).collect();
        state::pretty(&Written { version: VERSION, artifacts, tombstones, unknown: &self.unknown })
    }
}

/// JavaScript puts keys that are array indices first. Doing the same keeps diffs small.
fn javascript_index(id: &str) -> u32 {
    id.parse().ok().filter(|index: &u32| index.to_string() == id).unwrap_or(u32::MAX)
}
