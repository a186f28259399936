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
mod readers;
mod registered;
mod schema;
mod setup;
mod tool;

use artifact_publish::Edit;
use readers::Reader;
use registered::Registered;
use tool::{Call, Effect, Needs, Present, Tool};

use crate::{
    config::{Config, RowValues},
    error::{Error, Result},
    git,
    host::{Caller, Catalog, Grant, Outcome},
    pages, panels,
    row::{Access, Offer, Row},
    shelf, text, wording,
};

const ROWS: &[&Row] = &[&pages::ROW, &shelf::ROW, &panels::ROW, &crate::htmlrun::ROW, &git::ROW];

const TOOLS: &[Registered] = &[
    Registered::of::<artifact_publish::ArtifactPublish>(),
    Registered::of::<artifact_list::ArtifactList>(),
    Registered::of::<artifact_read::ArtifactRead>(),
    Registered::of::<artifact_delete::ArtifactDelete>(),
    Registered::of::<artifact_status::ArtifactStatus>(),
    Registered::of::<artifact_repository::ArtifactRepository>(),
    Registered::of::<artifact_history::ArtifactHistory>(),
    Registered::of::<qr::Qr>(),
    Registered::of::<publish_file::PublishFile>(),
    Registered::of::<find_link::FindLink>(),
    Registered::of::<read_whole::ReadWhole>(),
    Registered::of::<preview::Preview>(),
    Registered::of::<doctor::Doctor>(),
    Registered::of::<doctor::DoctorLive>(),
    Registered::of::<htmlrun::Htmlrun>(),
    Registered::of::<dry_run::HtmlrunDryRun>(),
    Registered::of::<dry_run::ShelfDryRun>(),
    Registered::of::<setup::Setup>(),
    Registered::of::<artifact::Artifact>(),
    Registered::of::<artifact_revisions::ArtifactRevisions>(),
    Registered::of::<panel_rules::PanelRules>(),
    Registered::of::<panel_library::ListLibrary>(),
    Registered::of::<panel_library::Forget>(),
    Registered::of::<panel_library::RevisionList>(),
    Registered::of::<panel_library::RevisionView>(),
    Registered::of::<panel_library::RevisionDiff>(),
    Registered::of::<panel_pages::PagesSettings>(),
    Registered::of::<panel_pages::PagesChecklist>(),
    Registered::of::<panel_pages::Deployment>(),
    Registered::of::<git_status::GitStatus>(),
    Registered::of::<git_diff::GitDiff>(),
    Registered::of::<git_log::GitLog>(),
    Registered::of::<git_stage::GitStage>(),
    Registered::of::<git_commit::GitCommit>(),
    Registered::of::<git_branch::GitBranch>(),
    Registered::of::<git_sync::GitSync>(),
    Registered::of::<github_pr::GithubPr>(),
    Registered::of::<git_panel::GitFileRead>(),
    Registered::of::<git_panel::GitFileSave>(),
    Registered::of::<git_panel::GitStageGroup>(),
];

pub fn describe(config: &str, caller: Option<&Caller>) -> Catalog {
    let config = Config::parse(config).unwrap_or_default();
    let mut catalog =
        Catalog { tools: Vec::new(), prompt_sections: Vec::new(), skills: Vec::new() };
    for row in ROWS {
        let offer =
            (row.offer)(&config, caller).or_else(|_| (row.offer)(&Config::default(), caller));
        let Ok(Offer { access, prompt_section, skill }) = offer else { continue };
        let tools = TOOLS.iter().filter(|tool| tool.row.id == row.id && tool.is_offered(access));
        catalog.tools.extend(tools.map(Registered::describe));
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
    find(tool)?.call(tool, arguments, &call)
}

fn find(name: &str) -> Result<&'static Registered> {
    let name = Reader::tool_behind(name).unwrap_or(name);
    TOOLS.iter().find(|tool| tool.name == name).ok_or_else(|| {
        let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
        Error::new(
            "unknown-tool",
            format!("There is no tool {}.", text::quoted(name)),
            format!("The tools are {}.", names.join(", ")),
        )
    })
}

/// A note on each option that its row does not read. A row with a bad value is not read to its end.
fn unknown_options(config: &Config) -> Vec<String> {
    let is_read = |row: &&&Row| (row.offer)(config, None).is_ok() && (row.reach)(config).is_ok();
    let mut notes = Vec::new();
    for row in ROWS.iter().filter(is_read) {
        for option in config.row(row.id).iter().flat_map(RowValues::unknown) {
            let (option, row) = (text::quoted(&option), row.id);
            notes.push(format!(
                "The option {option} of {row} is unknown and ignored. Check its spelling."
            ));
        }
    }
    notes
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
