//! Dry runs for the destinations that hold one document. Each takes the arguments of the real call.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Call, Effect, Needs, Present, Tool, artifact, htmlrun::Arguments};
use crate::{
    error::Result,
    host::Capabilities,
    htmlrun::{self, HtmlRun},
    pages::{artifact::INDEX, publish::Size},
    row::Row,
    shelf::{self, Shelf, write::Change},
    text::{bullets, quoted},
};

const BUILDING: Needs = Needs::NOTHING.and(Capabilities::WORKSPACE).and(Capabilities::DIAGRAMS);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DryRun {
    title: String,
    dry_run: bool,
    sizes: Vec<Size>,
    warnings: Vec<String>,
    /// The real call would stop for a possible secret, unless a person allowed it.
    secret_found: Option<bool>,
    /// What the real call would do, to follow the title.
    #[serde(skip)]
    forecast: String,
}

impl DryRun {
    fn new(title: String, name: String, bytes: usize, warnings: Vec<String>) -> Self {
        let sizes = vec![Size { name, bytes: bytes as u64 }];
        Self { title, dry_run: true, sizes, warnings, secret_found: None, forecast: String::new() }
    }
}

pub struct HtmlrunDryRun;

impl Tool for HtmlrunDryRun {
    const NAME: &str = "htmlrun_dry_run";
    const ROW: &Row = &htmlrun::ROW;
    const DESCRIPTION: &str =
        "Build and screen what a publish would send to html.run, with no network.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = BUILDING.and(Capabilities::CREDENTIALS).and_shelf();
    const FOR_AGENTS: bool = false;

    type Arguments = Arguments;
    type Output = DryRun;

    fn run(arguments: Arguments, call: &Call) -> Result<DryRun> {
        let link = match arguments.force_new {
            Some(true) => "a new link",
            _ => "its path's link there, if it has one",
        };
        let (subject, note) = arguments.page()?;
        let service = HtmlRun::open(&call.config, &call.caller)?;
        let (document, has_secret) = htmlrun::publish::dry_run(&service, subject, note.as_deref())?;
        Ok(DryRun {
            secret_found: has_secret.then_some(true),
            forecast: format!("would go to html.run, unencrypted, at {link}"),
            ..DryRun::new(document.title(), INDEX.into(), document.html.len(), document.warnings)
        })
    }
}

pub struct ShelfDryRun;

impl Tool for ShelfDryRun {
    const NAME: &str = "shelf_dry_run";
    const ROW: &Row = &shelf::ROW;
    const DESCRIPTION: &str = "Build what a write would put on the shelf, and store nothing.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = BUILDING.and(Capabilities::STORE);
    const FOR_AGENTS: bool = false;

    type Arguments = artifact::Arguments;
    type Output = DryRun;

    fn run(arguments: artifact::Arguments, call: &Call) -> Result<DryRun> {
        let shelf = Shelf::open(&call.config, &call.caller)?;
        let name = arguments.name(call)?;
        let (draft, change) = shelf.dry_run(&name, &arguments.wish()?)?;
        let title = draft.document.title().unwrap_or_else(|| name.stem().to_owned());
        let verb = match change {
            Change::Created => "would be the new draft",
            Change::Replaced => "would replace the draft",
            Change::Unchanged => "is up to date in the draft",
        };
        Ok(DryRun {
            forecast: format!("{verb} {}", quoted(&name.file())),
            ..DryRun::new(title, name.file(), draft.document.to_bytes().len(), draft.warnings)
        })
    }
}

impl Present for DryRun {
    fn text(&self) -> String {
        format!("Dry run: nothing was published. {} {}.", quoted(&self.title), self.forecast)
            + &bullets("Warning", &self.warnings)
    }
}
