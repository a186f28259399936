//! Calls that may have changed GitHub and did not finish. An entry is written before the commit
//! is sent, so a call repeated after a lost reply or a kill can tell what became of the first.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    change::Mark,
    id::ArtifactId,
    snapshot::{History, PastCommit},
};
use crate::{
    error::{Error, Result},
    host::runtime,
    state,
};

const FILE: &str = "unfinished.json";
const KEEP_MS: u64 = 24 * 60 * 60 * 1000;

#[derive(Default, Serialize, Deserialize)]
struct File {
    calls: BTreeMap<String, Unfinished>,
}

#[derive(Serialize, Deserialize)]
pub struct Unfinished {
    pub id: ArtifactId,
    /// One for each time that the call was made.
    marks: Vec<Mark>,
    expires: u64,
}

pub struct Journal {
    call: String,
    pub earlier: Option<Unfinished>,
}

impl Journal {
    /// `call` is whatever makes two calls the same call.
    pub fn open(call: &[&str]) -> Result<Self> {
        let mut hash = sha1_smol::Sha1::new();
        for part in call {
            hash.update(format!("{}:", part.len()).as_bytes());
            hash.update(part.as_bytes());
        }
        let call = hash.hexdigest();
        let earlier = state::load::<File>(FILE)?.calls.remove(&call);
        Ok(Self { call, earlier: earlier.filter(|earlier| earlier.expires > runtime::now()) })
    }

    /// Whether this call landed when it was made before. If the artifact has moved on since, going
    /// on would undo that, so the call stops and its next repeat counts as new.
    pub fn landed_before(&self, history: &History) -> Result<bool> {
        let Some(Unfinished { id, marks, .. }) = &self.earlier else { return Ok(false) };
        let landed: Vec<_> = marks.iter().filter_map(|mark| mark.find(history)).collect();
        let names_it = |commit: &&PastCommit| {
            [':', ' '].iter().any(|end| commit.message.contains(&format!(" artifact {id}{end}")))
        };
        let newest = history.of_branch.iter().chain(&history.of_folder).find(names_it);
        if landed.is_empty() || newest.is_none_or(|commit| landed.contains(&commit.oid.as_str())) {
            return Ok(!landed.is_empty());
        }
        self.finish()?;
        Err(Error::new(
            "conflict",
            format!(
                "This call landed when it was made before, and {id} has been changed or deleted since. Nothing more was done."
            ),
            "Read the artifact. Making the call once more treats it as a new one.",
        ))
    }

    pub fn begin(&self, id: &ArtifactId, mark: &Mark) -> Result<()> {
        let now = runtime::now();
        state::update(FILE, |file: &mut File| {
            file.calls.retain(|_, call| call.expires > now);
            let mut marks =
                file.calls.remove(&self.call).map(|call| call.marks).unwrap_or_default();
            marks.push(mark.clone());
            file.calls.insert(
                self.call.clone(),
                Unfinished { id: id.clone(), marks, expires: now + KEEP_MS },
            );
        })
    }

    pub fn finish(&self) -> Result<()> {
        state::update(FILE, |file: &mut File| drop(file.calls.remove(&self.call)))
    }
}
