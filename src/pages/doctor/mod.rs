//! Checks that a person runs on their own machine and account.

mod cdn;
pub mod live;
mod objects;
mod site;
mod trials;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Pages, status};
use crate::{
    error::{Error, Result},
    host::runtime,
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Checkup {
    pub passed: bool,
    pub checks: Vec<Check>,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
    pub left_behind: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Check {
    pub name: &'static str,
    pub passed: bool,
    pub ms: u64,
    /// What was seen, or the fault and its fix.
    pub detail: String,
}

/// How GitHub behaved on a point that its documentation leaves open. Neither answer is a fault.
#[derive(Serialize, JsonSchema)]
pub struct Finding {
    pub name: &'static str,
    /// Absent if this run could not tell.
    pub answer: Option<bool>,
    pub detail: String,
}

impl Finding {
    fn settled(
        name: &'static str,
        answer: bool,
        yes: impl Into<String>,
        no: impl Into<String>,
    ) -> Self {
        Self { name, answer: Some(answer), detail: if answer { yes.into() } else { no.into() } }
    }

    fn open(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, answer: None, detail: detail.into() }
    }
}

impl Default for Checkup {
    fn default() -> Self {
        Self {
            passed: true,
            checks: Vec::new(),
            findings: Vec::new(),
            notes: Vec::new(),
            left_behind: Vec::new(),
        }
    }
}

impl Checkup {
    /// Returns whether it passed.
    pub fn check(&mut self, name: &'static str, check: impl FnOnce() -> Result<String>) -> bool {
        self.check_and_keep(name, || Ok(((), check()?))).is_some()
    }

    /// For a check that also makes something which later ones need.
    pub fn check_and_keep<T>(
        &mut self,
        name: &'static str,
        check: impl FnOnce() -> Result<(T, String)>,
    ) -> Option<T> {
        runtime::progress(&format!("Checking: {name}"));
        let start = runtime::now();
        let (made, detail) = match check() {
            Ok((made, detail)) => (Some(made), detail),
            Err(fault) => (None, fault.to_string().trim_end().to_owned()),
        };
        let (passed, ms) = (made.is_some(), runtime::now().saturating_sub(start));
        self.passed &= passed;
        self.checks.push(Check { name, passed, ms, detail });
        made
    }
}

pub fn check_set_up(pages: &Pages, checkup: &mut Checkup) {
    let has_token = checkup.check("token", || {
        pages.require_token().map(|()| format!("{} is set.", pages.options.token_env))
    });
    if !has_token {
        return;
    }
    let notes = checkup.check_and_keep("set-up", || {
        let report = status::status(pages, None, false)?;
        if !report.ready {
            return Err(failed(report.problems.join(" ")));
        }
        let site = report.site_url.map(|url| format!(" at {url}")).unwrap_or_default();
        Ok((report.problems, format!("{} is ready{site}", report.repository)))
    });
    checkup.notes.extend(notes.into_iter().flatten());
}

fn failed(cause: impl Into<String>) -> Error {
    Error::new("check-failed", cause, "")
}
