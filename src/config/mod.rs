//! The user's configuration: a row of options for each replaced plugin.

pub mod settings;

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result};

/// Beside the rows, names the DSH profile that a door outside DSH took them from.
const BORROWED_FROM: &str = "borrowedFrom";
/// What DSH's own agents may do unasked says nothing about a script or another agent.
const NOT_BORROWED: [&str; 2] = ["approval", "mutationApproval"];

/// The row and name of each option that something has asked for.
type Known = Rc<RefCell<BTreeSet<(&'static str, &'static str)>>>;

#[derive(Default)]
pub struct Config {
    rows: Map<String, Value>,
    known: Known,
}

impl Config {
    pub fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).map(|rows| Self { rows, known: Known::default() }).map_err(|error| {
            Error::new(
                "invalid-config",
                format!("The configuration is not a JSON object: {error}."),
                r#"Map each row id to its options, as in {"gh-pages-artifacts": {"owner": "your-login"}}."#,
            )
        })
    }

    pub fn has_row(&self, id: &str) -> bool {
        self.rows.contains_key(id)
    }

    pub fn row(&self, id: &'static str) -> Result<RowValues> {
        let mut values = match self.rows.get(id) {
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
        if self.rows.contains_key(BORROWED_FROM) {
            for option in NOT_BORROWED {
                values.shift_remove(option);
            }
        }
        Ok(RowValues { id, values, known: self.known.clone() })
    }
}

/// One row's options, not yet checked.
#[derive(Clone)]
pub struct RowValues {
    id: &'static str,
    values: Map<String, Value>,
    known: Known,
}

impl RowValues {
    /// An option that `check` must accept. `allowed` completes "It must be".
    pub fn checked<Raw: DeserializeOwned, T>(
        &self,
        option: &'static str,
        allowed: &str,
        check: impl FnOnce(Raw) -> Option<T>,
    ) -> Result<Option<T>> {
        self.accept(option);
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

    /// Counts an option as known, though nothing reads it.
    pub fn accept(&self, option: &'static str) {
        self.known.borrow_mut().insert((self.id, option));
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
        let is_known = |key: &str| known.iter().any(|known| *known == (self.id, key));
        self.values.keys().filter(|key| !is_known(key)).cloned().collect()
    }
}
