//! What each conversation published, for its Artifacts tab. The shelf keeps its own record.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{error::Result, host::Caller, state};

#[derive(Default, Serialize, Deserialize)]
struct Conversation {
    /// Library ids.
    published: BTreeSet<String>,
}

fn file(session: &str) -> String {
    format!("conversations/{}.json", sha1_smol::Sha1::from(session).hexdigest())
}

pub fn published(session: &str) -> Result<BTreeSet<String>> {
    Ok(state::load::<Conversation>(&file(session))?.published)
}

/// The page is out by now, so a fault here must not fail the call.
pub fn note(caller: &Caller, id: &str) {
    let Some(session) = &caller.session else { return };
    let _ = state::update(&file(session), |conversation: &mut Conversation| {
        conversation.published.insert(id.to_owned());
    });
}
