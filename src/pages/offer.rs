//! Who gets the Pages tools, and what those tools may reach.

use super::{options::Options, registry};
use crate::{
    config::Config,
    error::Result,
    host::{Area, Binding, Caller, Capabilities, Folder, Grant, Probe, PromptSection, Secret},
    htmlrun,
    row::{self, Offer, Row},
    state,
};

pub const ROW: Row = Row { id: "gh-pages-artifacts", offer, reach };

pub const TOKEN: &str = "pages-token";
pub const CLI_LOGIN: &str = "github-cli";

const GUIDANCE: &str = "When the user wants something as a page or a link to share, write it as a \
Markdown or HTML file and call artifact_publish with its path; load the artifact-pages skill first. \
Anyone with the link can read the page, so publish only when asked. To change a page, pass its id, \
which keeps its link. Give the user the link exactly as returned. Never ask for a token in chat.";

fn offer(config: &Config, caller: Option<&Caller>) -> Result<Offer> {
    let options = Options::read(&config.row(ROW.id)?)?;
    let section = || PromptSection {
        row: ROW.id.into(),
        name: "artifact-pages".into(),
        order: 151,
        text: GUIDANCE.into(),
    };
    let skill = || row::skill(ROW.id, include_str!("../../skills/artifact-pages/SKILL.md"));
    Ok(Offer {
        access: options.audience.access(caller),
        prompt_section: options.prompt_guidance.then(section),
        skill: options.bundled_skill.then(skill),
    })
}

/// For another destination's leak check. A fault in this row is for its own tools to report.
pub fn watched_token(config: &Config) -> Result<Binding> {
    let options = |config: &Config| Options::read(&config.row(ROW.id)?);
    let name = options(config).or_else(|_| options(&Config::default()))?.token_env;
    Ok(Binding { name: TOKEN.into(), secret: Secret::Named(name), origin: None })
}

fn reach(config: &Config) -> Result<Grant> {
    let Options { endpoint, token_env, registry_dir, .. } = Options::read(&config.row(ROW.id)?)?;
    let binding =
        |name: &str, secret| Binding { name: name.into(), secret, origin: Some(endpoint.origin()) };
    let folder = registry_dir.map_or(Folder::UnderHome(ROW.id.into()), Folder::Absolute);
    Ok(Grant {
        capabilities: Capabilities::all(),
        origins: vec![endpoint.origin()],
        probe: if endpoint.is_loopback() { Probe::Loopback } else { Probe::AnyHttps },
        bindings: vec![
            binding(TOKEN, Secret::Named(token_env)),
            binding(CLI_LOGIN, Secret::GithubCli(endpoint.web_host().into())),
            htmlrun::watched_token(),
        ],
        areas: vec![state::area(), Area { name: registry::AREA.into(), folder }],
        programs: None,
    })
}
