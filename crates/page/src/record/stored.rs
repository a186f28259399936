//! How records are spelled in a `<meta>` tag of the front page, which carries them from one update
//! to the next. Any other spelling would make every published page count as changed.
//!
//! The tag holds sorted words. It is public, so each name and path in it is a [`Digest`].
//!
//! | Word | Meaning |
//! |---|---|
//! | `~NAME` | [`Retention::WhileReferenced`] |
//! | `PATH=NAME` | [`Retention::Pinned`] |
//! | `*` | Files with no word are [`Retention::WhileInFolder`]. Otherwise they are unknown. |
//! | `?NAME` | [`Retention::Unknown`], in spite of a `*` |
//! | `NAME:NAME,NAME` | The first file refers to the others, which stay only while referenced. |

use std::collections::{BTreeMap, BTreeSet};

use sha1_smol::Sha1;

use super::{Record, Records, Retention};
use crate::names::{INDEX, MARKDOWN_SOURCE};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(String);

impl Digest {
    pub fn of(text: &str) -> Self {
        Self(Sha1::from(text).digest().to_string()[..8].to_owned())
    }
}

/// A record for each of the published `names`. Words that are damaged are passed over.
pub fn read<'a>(note: &str, names: impl IntoIterator<Item = &'a String>) -> Records {
    let (mut retentions, mut references) = (BTreeMap::new(), BTreeMap::new());
    let mut unlisted = Retention::Unknown;
    for word in note.split(' ') {
        if let Some((name, targets)) = word.split_once(':') {
            references.insert(name, targets);
        } else if let Some((path, name)) = word.split_once('=') {
            retentions.insert(name, Retention::Pinned(Digest(path.to_owned())));
        } else if let Some(name) = word.strip_prefix('~') {
            retentions.insert(name, Retention::WhileReferenced);
        } else if let Some(name) = word.strip_prefix('?') {
            retentions.insert(name, Retention::Unknown);
        } else if word == "*" {
            unlisted = Retention::WhileInFolder;
        }
    }
    let names: Vec<_> = names.into_iter().map(|name| (Digest::of(name).0, name)).collect();
    let by_digest: BTreeMap<_, _> = names.iter().map(|(key, name)| (key.as_str(), *name)).collect();
    let records = names.iter().map(|(key, name)| {
        let retention = retentions.get(key.as_str()).unwrap_or(&unlisted).clone();
        let targets = references.get(key.as_str()).into_iter().flat_map(|list| list.split(','));
        let refers_to = targets.filter_map(|key| by_digest.get(key).copied().cloned()).collect();
        ((*name).clone(), Record { retention, refers_to })
    });
    records.collect()
}

pub fn write(records: &Records) -> String {
    // Every publish writes the front page and its source again, so they need no words.
    let assets = || records.iter().filter(|(name, _)| *name != INDEX && *name != MARKDOWN_SOURCE);
    let has_folder = assets().any(|(_, record)| record.retention == Retention::WhileInFolder);
    let dependent: BTreeMap<_, _> = assets()
        .filter(|(_, record)| record.retention == Retention::WhileReferenced)
        .map(|(name, _)| (name, Digest::of(name).0))
        .collect();
    let mut words = BTreeSet::new();
    for (name, record) in assets() {
        let Digest(name) = Digest::of(name);
        words.extend(match &record.retention {
            Retention::WhileReferenced => Some(format!("~{name}")),
            Retention::WhileInFolder => Some("*".to_owned()),
            Retention::Pinned(Digest(path)) => Some(format!("{path}={name}")),
            Retention::Unknown => has_folder.then(|| format!("?{name}")),
        });
        let targets: BTreeSet<_> = record
            .refers_to
            .iter()
            .filter_map(|name| Some(dependent.get(name)?.as_str()))
            .collect();
        if !targets.is_empty() {
            words.insert(format!("{name}:{}", Vec::from_iter(targets).join(",")));
        }
    }
    Vec::from_iter(words).join(" ")
}
