//! Choices made in chat or on the settings page. Each overrides the profile until the user edits
//! that option there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::RowValues;
use crate::{error::Result, state};

const FILE: &str = "settings.json";

#[derive(Default, Serialize, Deserialize)]
struct Settings {
    /// Row id, then option.
    rows: BTreeMap<String, BTreeMap<String, Choice>>,
}

#[derive(Serialize, Deserialize)]
struct Choice {
    value: Value,
    /// What the profile said, when the choice was made, of the options that it overrides.
    profile: BTreeMap<String, Value>,
}

impl Choice {
    /// An option that the profile lacks is no edit: the CLI has no profile, and shares the choice.
    fn stands(&self, profile: &RowValues) -> bool {
        self.profile.iter().all(|(option, then)| profile.raw(option).is_none_or(|now| now == then))
    }
}

/// An option that may be chosen, and the options that such a choice overrides besides.
pub type Choosable = (&'static str, &'static [&'static str]);

pub fn location() -> String {
    state::location(FILE)
}

/// Lays the standing choices over the profile, and returns the names of those options.
pub fn apply(row: &mut RowValues, choosable: &[Choosable]) -> Result<Vec<String>> {
    let mut choices = state::load::<Settings>(FILE)?.rows.remove(row.id).unwrap_or_default();
    choices.retain(|option, choice| {
        choosable.iter().any(|(name, _)| name == option) && choice.stands(row)
    });
    for (option, choice) in &choices {
        row.set(option, choice.value.clone());
    }
    Ok(choices.into_keys().collect())
}

/// Saves choices; no value withdraws one.
pub fn choose(profile: &RowValues, choices: &[(Choosable, Option<Value>)]) -> Result<()> {
    state::update(FILE, |settings: &mut Settings| {
        let row = settings.rows.entry(profile.id.to_owned()).or_default();
        for ((option, overridden), value) in choices {
            let Some(value) = value.clone() else {
                row.remove(*option);
                continue;
            };
            let now = |name: &&str| ((*name).to_owned(), profile.raw(name).cloned().into());
            let profile = overridden.iter().chain([option]).map(now).collect();
            row.insert((*option).to_owned(), Choice { value, profile });
        }
    })
}
