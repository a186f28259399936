//! One file for each tool: its arguments, from which its schema comes, and its handler.

mod artifact;
mod artifact_delete;
mod artifact_history;
mod artifact_list;
mod artifact_publish;
mod artifact_read;
mod artifact_repository;
mod artifact_revisions;
mod artifact_status;
mod doctor;
mod dry_run;
mod find_link;
mod git_branch;
mod git_commit;
mod git_diff;
mod git_log;
mod git_panel;
mod git_stage;
mod git_status;
mod git_sync;
mod github_pr;
mod htmlrun;
mod panel_library;
mod panel_pages;
mod panel_rules;
mod preview;
mod publish_file;
mod qr;
mod read_whole;
mod schema;
mod setup;
mod tool;

use artifact_publish::Edit;
use tool::{Call, Effect, Needs, Present, Registered, Tool};

use crate::{
    config::Config,
    error::{Error, Result},
    git,
    host::{Caller, Catalog, Grant, Outcome},
    pages, panels,
    row::{Access, Offer, Row},
    shelf, text, wording,
};

const ROWS: &[&Row] = &[&pages::ROW, &shelf::ROW, &panels::ROW, &crate::htmlrun::ROW, &git::ROW];

const TOOLS: &[&dyn Registered] = &[
    &artifact_publish::ArtifactPublish,
    &artifact_list::ArtifactList,
    &artifact_read::ArtifactRead,
    &artifact_delete::ArtifactDelete,
    &artifact_status::ArtifactStatus,
    &artifact_repository::ArtifactRepository,
    &artifact_history::ArtifactHistory,
    &qr::Qr,
    &publish_file::PublishFile,
    &find_link::FindLink,
    &read_whole::ReadWhole,
    &preview::Preview,
    &doctor::Doctor,
    &doctor::DoctorLive,
    &htmlrun::Htmlrun,
    &dry_run::HtmlrunDryRun,
    &dry_run::ShelfDryRun,
    &setup::Setup,
    &artifact::Artifact,
    &artifact_revisions::ArtifactRevisions,
    &panel_rules::PanelRules,
    &panel_library::ListLibrary,
    &panel_library::Forget,
    &panel_library::RevisionList,
    &panel_library::RevisionView,
    &panel_library::RevisionDiff,
    &panel_pages::PagesSettings,
    &panel_pages::PagesChecklist,
    &panel_pages::Deployment,
    &git_status::GitStatus,
    &git_diff::GitDiff,
    &git_log::GitLog,
    &git_stage::GitStage,
    &git_commit::GitCommit,
    &git_branch::GitBranch,
    &git_sync::GitSync,
    &github_pr::GithubPr,
    &git_panel::GitFileRead,
    &git_panel::GitFileSave,
];

pub fn describe(config: &str, caller: Option<&Caller>) -> Catalog {
    let config = Config::parse(config).unwrap_or_default();
    let mut catalog =
        Catalog { tools: Vec::new(), prompt_sections: Vec::new(), skills: Vec::new() };
    for row in ROWS {
        let offer =
            (row.offer)(&config, caller).or_else(|_| (row.offer)(&Config::default(), caller));
        let Ok(Offer { access, prompt_section, skill }) = offer else { continue };
        let tools = TOOLS.iter().filter(|tool| tool.row().id == row.id && tool.is_offered(access));
        catalog.tools.extend(tools.map(|tool| tool.describe()));
        catalog.prompt_sections.extend(prompt_section.filter(|_| matches!(access, Access::Full)));
        catalog.skills.extend(skill.filter(|_| !matches!(access, Access::None(_))));
    }
    catalog
}

pub fn grant_for(tool: &str, config: &str) -> Result<Grant> {
    find(tool)?.grant(&Config::parse(config)?)
}

pub fn call(tool: &str, arguments: String, config: &str, caller: Caller) -> Result<Outcome> {
    wording::address(caller.door);
    let call = Call { config: Config::parse(config)?, caller };
    find(tool)?.call(arguments, &call)
}

fn find(name: &str) -> Result<&'static dyn Registered> {
    TOOLS.iter().copied().find(|tool| tool.name() == name).ok_or_else(|| {
        let names: Vec<_> = TOOLS.iter().map(|tool| tool.name()).collect();
        Error::new(
            "unknown-tool",
            format!("There is no tool {}.", text::quoted(name)),
            format!("The tools are {}.", names.join(", ")),
        )
    })
}

/// Checks a numeric argument, which is refused rather than clamped when out of range.
fn within(argument: &str, value: Option<usize>, default: usize, max: usize) -> Result<usize> {
    match value.unwrap_or(default) {
        value if (1..=max).contains(&value) => Ok(value),
        value => Err(Error::argument(
            format!("{} is {value}.", wording::argument(argument)),
            format!("Give 1 to {max}."),
        )),
    }
}

fn required<T>(argument: &str, action: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| {
        Error::argument(
            format!("The action {action} needs {argument}."),
            format!("Pass {argument}."),
        )
    })
}
