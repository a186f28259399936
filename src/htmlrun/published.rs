//! The pages that this machine has published. html.run has no call that lists them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{document::Document, report::Page};
use crate::{error::Result, host::runtime, state, text};

const FILE: &str = "htmlrun-pages.json";

#[derive(Default, Serialize, Deserialize)]
struct Published {
    /// By link.
    pages: BTreeMap<String, Record>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub title: String,
    pub version: Option<u64>,
    pub updated_at: String,
}

pub fn list() -> Result<BTreeMap<String, Record>> {
    Ok(state::load::<Published>(FILE)?.pages)
}

pub(super) fn remember(page: &Page, document: &Document) -> Result<()> {
    let record = Record {
        title: document.title(),
        version: page.version,
        updated_at: text::timestamp(runtime::now()),
    };
    state::update(FILE, |published: &mut Published| {
        published.pages.insert(page.url.clone(), record.clone());
    })
}

/// The page itself stays online.
pub fn forget(url: &str) -> Result<()> {
    state::update(FILE, |published: &mut Published| drop(published.pages.remove(url)))
}
