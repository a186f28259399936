//! What the registry knows of one artifact.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{
    host::runtime,
    pages::{artifact::Edition, id::ArtifactId, location::Location, manifest::Record, private},
    sources::PageKind,
    state, text,
};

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

    pub(super) fn read(stored: &RawValue) -> Option<Self> {
        serde_json::from_str(stored.get()).ok()
    }

    /// Indented for its place in the file.
    pub(super) fn stored(&self) -> Box<RawValue> {
        let json = String::from_utf8_lossy(&state::pretty(self)).trim_end().replace('\n', "\n    ");
        RawValue::from_string(json).expect("indenting JSON leaves it JSON")
    }

    /// Whether a record with this id is the same artifact, though its repository was renamed or copied.
    pub fn is_of(&self, record: &Record) -> bool {
        self.created_at == record.created_at
    }

    /// With what only opening a private page shows.
    pub fn opened_as(self, edition: &Edition) -> Self {
        Self {
            title: edition.title.clone(),
            description: edition.description.clone(),
            kind: edition.kind,
            url: private::link(self.page_url(), edition.key.as_ref()),
            ..self
        }
    }

    /// Its words go on following the document, unless someone has changed them.
    pub fn following(self, known: Option<&Self>) -> Self {
        let same_words =
            |known: &&Self| (&known.title, &known.description) == (&self.title, &self.description);
        let from_document = known.filter(same_words).map(|known| known.from_document);
        Self { from_document: from_document.unwrap_or_default(), ..self }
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
