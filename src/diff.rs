//! A bounded unified diff, for every destination that keeps revisions.

use schemars::JsonSchema;
use serde::Serialize;

use crate::text;

const MAX_CHARACTERS: usize = 20_000;

#[derive(Serialize, JsonSchema)]
pub struct Diff {
    pub patch: String,
    pub truncated: bool,
}

pub fn unified((old_label, old): (&str, &str), (new_label, new): (&str, &str)) -> Diff {
    let diff = similar::TextDiff::from_lines(old, new);
    let whole = diff.unified_diff().header(old_label, new_label).to_string();
    let patch = text::prefix(&whole, MAX_CHARACTERS).to_owned();
    Diff { truncated: patch.len() < whole.len(), patch }
}
