//! The user's configuration: a row of options for each replaced plugin.

pub mod settings;

use std::{cell::RefCell, collections::BTreeSet};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result};

/// Beside the rows, names the DSH profile that a door outside DSH took them from.
const BORROWED_FROM: &str = "borrowedFrom";
/// What DSH's own agents may do unasked says nothing about a script or another agent.
const NOT_BORROWED: [&str; 2] = ["approval", "mutationApproval"];

#[derive(Default)]
pub struct Config(Map<String, Value>);

impl Config {
    pub fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).map(Self).map_err(|error| {
            Error::new(
                "invalid-config",
                format!("The configuration is not a JSON object: {error}."),
                r#"Map each row id to its options, as in {"gh-pages-artifacts": {"owner": "your-login"}}."#,
            )
        })
    }

    pub fn has_row(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }

    pub fn row(&self, id: &'static str) -> Result<RowValues> {
        let mut values = match self.0.get(id) {
            None | Some(Value::Null) => Map::new(),
            Some(Value::Object(values)) => values.clone(),
            Some(_) => {
                return Err(Error::new(
                    "invalid-config",
                    format!("The configuration of {id} is not a map of options."),
                    "Write each option as name: value.",
                ));
            }
        };
        if self.0.contains_key(BORROWED_FROM) {
            for option in NOT_BORROWED {
                values.shift_remove(option);
            }
        }
        Ok(RowValues { id, values, known: RefCell::default() })
    }
}

/// One row's options, not yet checked.
#[derive(Clone)]
pub struct RowValues {
    id: &'static str,
    values: Map<String, Value>,
    known: RefCell<BTreeSet<&'static str>>,
}

impl RowValues {
    /// An option that `check` must accept. `allowed` completes "It must be".
    pub fn checked<Raw: DeserializeOwned, T>(
        &self,
        option: &'static str,
        allowed: &str,
        check: impl FnOnce(Raw) -> Option<T>,
    ) -> Result<Option<T>> {
        self.known.borrow_mut().insert(option);
        let Some(value) = self.raw(option) else { return Ok(None) };
        // The value is not repeated: it may be a token pasted into the wrong option.
        Raw::deserialize(value).ok().and_then(check).map(Some).ok_or_else(|| {
            Error::new(
                "invalid-config",
                format!("The option {option} of {} is not valid. It must be {allowed}.", self.id),
                "Correct it in the profile's cordis.patch.yml, or in the --config file.",
            )
        })
    }

    pub fn get<T: DeserializeOwned>(
        &self,
        option: &'static str,
        allowed: &str,
    ) -> Result<Option<T>> {
        self.checked(option, allowed, Some)
    }

    pub fn switch(&self, option: &'static str, default: bool) -> Result<bool> {
        Ok(self.get(option, "true or false")?.unwrap_or(default))
    }

    /// A text option for which blank means unset, as a cleared form field saves it.
    pub fn text<T>(
        &self,
        option: &'static str,
        allowed: &str,
        check: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let value = self.checked(option, allowed, |text: String| match text.trim() {
            "" => Some(None),
            text => check(text).map(Some),
        });
        Ok(value?.flatten())
    }

    pub fn raw(&self, option: &str) -> Option<&Value> {
        self.values.get(option).filter(|value| !value.is_null())
    }

    pub fn set(&mut self, option: &str, value: Value) {
        self.values.insert(option.to_owned(), value);
    }

    /// Options that nothing has asked for, which are probably misspelt.
    pub fn unknown(&self) -> Vec<String> {
        let known = self.known.borrow();
        self.values.keys().filter(|key| !known.contains(key.as_str())).cloned().collect()
    }
}
