//! Who gets the shelf's tools, and what those tools may reach.

use super::{
    AREA,
    options::{self, Options},
};
use crate::{
    config::Config,
    error::Result,
    host::{Area, Caller, Capabilities, Folder, Grant, Probe, PromptSection},
    row::{self, Access, Offer, Row},
    state,
};

pub const ROW: Row = Row { id: "artifact", offer, reach };

const GUIDANCE: &str = "When your answer is a document that the user will keep or come back to, \
such as a report, plan or chart, write it to their local shelf with the artifact tool, not into the \
chat or the repository; load the writing-artifacts skill first. Then reply with its name and the gist.";

pub fn area(config: &Config) -> Result<Area> {
    let default = Folder::UnderHome("artifacts".into());
    Ok(Area { name: AREA.into(), folder: options::root(config)?.map_or(default, Folder::Absolute) })
}

fn offer(config: &Config, caller: Option<&Caller>) -> Result<Offer> {
    let options = Options::read(config)?;
    let section = || PromptSection {
        row: ROW.id.into(),
        name: "artifact".into(),
        order: 150,
        text: GUIDANCE.into(),
    };
    let skill = || row::skill(ROW.id, include_str!("../../skills/writing-artifacts/SKILL.md"));
    Ok(Offer {
        access: caller.map_or(Access::Full, access),
        prompt_section: options.prompt_section.then(section),
        skill: options.skill.then(skill),
    })
}

fn access(caller: &Caller) -> Access {
    if caller.subagent {
        Access::ReadOnly("a subagent may only list and read the shelf")
    } else if caller.sandbox_mode.as_deref() == Some("read-only") {
        Access::ReadOnly("the session is read-only")
    } else {
        Access::Full
    }
}

fn reach(config: &Config) -> Result<Grant> {
    Ok(Grant {
        capabilities: Capabilities::all(),
        origins: Vec::new(),
        probe: Probe::Nowhere,
        bindings: Vec::new(),
        programs: None,
        areas: vec![state::area(), area(config)?],
    })
}
