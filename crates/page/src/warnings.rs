//! A list of warnings that stays short.

use std::collections::BTreeSet;

use crate::text::one_line;

const MAX_WARNINGS: usize = 30;
const MAX_LENGTH: usize = 500;
const MAX_LISTED_NAMES: usize = 8;

#[derive(Default)]
pub struct Warnings {
    shown: Vec<String>,
    seen: BTreeSet<String>,
}

impl Warnings {
    pub fn add(&mut self, warning: impl AsRef<str>) {
        let Some(warning) = one_line(warning.as_ref(), MAX_LENGTH) else { return };
        if self.seen.insert(warning.clone()) && self.shown.len() < MAX_WARNINGS {
            self.shown.push(warning);
        }
    }

    pub fn add_left_out(&mut self, path: &str, reason: &str) {
        self.add(format!("{path} was left out: {}.", reason.trim_end_matches('.')));
    }

    pub fn into_list(mut self) -> Vec<String> {
        let more = self.seen.len() - self.shown.len();
        if more > 0 {
            self.shown.push(format!("Further warnings, not shown: {more}."));
        }
        self.shown
    }
}

/// The first few of `names`, and how many more there are.
pub fn list(names: &[String]) -> String {
    let (shown, more) = names.split_at(names.len().min(MAX_LISTED_NAMES));
    match more.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
