//! A newcomer's way to a first link, with each step checked.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Pages, account, registry::Status, status};
use crate::error::Result;

#[derive(Default, Serialize, JsonSchema)]
pub struct Checklist {
    /// Its detail is the token's user.
    token: Step,
    /// Its detail is the site's address.
    site: Step,
    /// Its detail is the newest link.
    link: Step,
}

#[derive(Default, Serialize, JsonSchema)]
struct Step {
    done: bool,
    detail: Option<String>,
    problems: Vec<String>,
}

impl Checklist {
    pub fn done(&self) -> usize {
        [&self.token, &self.site, &self.link].into_iter().filter(|step| step.done).count()
    }
}

/// `notes` follow the site's problems.
pub fn check(pages: &Pages, notes: Vec<String>) -> Result<Checklist> {
    let newest =
        pages.registry.entries().into_iter().find(|entry| entry.status == Status::Published);
    let link = Step {
        done: newest.is_some(),
        detail: newest.map(|entry| entry.url),
        problems: Vec::new(),
    };
    let mut list = Checklist { link, ..Checklist::default() };
    if pages.api.token_source().is_none() {
        return Ok(list);
    }
    match account::ask(&pages.api) {
        Ok(login) => list.token = Step { done: true, detail: Some(login), problems: Vec::new() },
        Err(fault) => {
            list.token.problems.push(fault.to_string());
            return Ok(list);
        }
    }
    let report = status::status(pages, None, false)?;
    list.site = Step { done: report.ready, detail: report.site_url, problems: report.problems };
    list.site.problems.extend(notes);
    Ok(list)
}
