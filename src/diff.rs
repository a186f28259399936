//! A bounded unified diff, for every destination that keeps revisions.

use schemars::JsonSchema;
use serde::Serialize;
use similar::{
    DiffOp, DiffableStr,
    algorithms::{Capture, Compact, IdentifyDistinct, Replace, myers},
    udiff::UnifiedHunkHeader,
};

use crate::text;

const CONTEXT_LINES: usize = 3;
const MAX_CHARACTERS: usize = 20_000;

#[derive(Serialize, JsonSchema)]
pub struct Diff {
    pub patch: String,
    pub truncated: bool,
}

pub fn unified((old_label, old): (&str, &str), (new_label, new): (&str, &str)) -> Diff {
    let mut whole = hunks(old, new, CONTEXT_LINES);
    if !whole.is_empty() {
        whole.insert_str(0, &format!("--- {old_label}\n+++ {new_label}\n"));
    }
    let patch = text::prefix(&whole, MAX_CHARACTERS).to_owned();
    Diff { truncated: patch.len() < whole.len(), patch }
}

/// One hunk with every line, for a reader that folds it. Empty if nothing differs.
pub fn whole(old: &str, new: &str) -> String {
    hunks(old, new, old.len())
}

fn hunks(old: &str, new: &str, context_lines: usize) -> String {
    let [old, new] = [old, new].map(DiffableStr::tokenize_lines);
    let mut whole = String::new();
    for hunk in similar::group_diff_ops(operations(&old, &new), context_lines) {
        whole += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            whole += &format!("{}{}", change.tag(), change.value());
            if !change.value().ends_with_newline() {
                whole += "\n\\ No newline at end of file\n";
            }
        }
    }
    whole
}

/// Names the algorithm, as `TextDiff` would link all six: half a megabyte.
fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let ids = IdentifyDistinct::<u32>::new(old, 0..old.len(), new, 0..new.len());
    let (old, new) = (ids.old_lookup(), ids.new_lookup());
    let mut captured = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut captured, old, ids.old_range(), new, ids.new_range());
    captured.into_inner().into_inner().into_ops()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_patch_is_the_one_that_similar_prints(old in "[ab\n]{0,60}", new in "[ab\n]{0,60}") {
            let diff = similar::TextDiff::from_lines(&old, &new);
            let expected = diff.unified_diff().header("old", "new").to_string();
            prop_assert_eq!(super::unified(("old", &old), ("new", &new)).patch, expected);
        }
    }
}
