//! A configuration row brings a group of tools, and says who gets them and what they may reach.

use serde::Deserialize;

use crate::{
    config::{Config, RowValues},
    consent::Policy,
    error::Result,
    host::{Caller, Grant, PromptSection, Skill},
};

pub struct Row {
    pub id: &'static str,
    pub offer: fn(&Config, Option<&Caller>) -> Result<Offer>,
    /// All that the row's tools may reach. Each tool gets the part that it declares.
    pub reach: fn(&Config) -> Result<Grant>,
}

pub struct Offer {
    pub access: Access,
    pub prompt_section: Option<PromptSection>,
    pub skill: Option<Skill>,
}

/// The narrower kinds carry their reason, which names the setting that would widen them.
#[derive(Clone, Copy)]
pub enum Access {
    Full,
    ReadOnly(&'static str),
    None(&'static str),
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SubagentAccess {
    #[default]
    ReadOnly,
    Full,
    None,
}

/// Which agents get the tools of a row that publishes.
pub struct Audience {
    hide_from_presets: Vec<String>,
    subagents: SubagentAccess,
}

impl Audience {
    pub fn read(row: &RowValues) -> Result<Self> {
        Ok(Self {
            hide_from_presets: row
                .get("hideFromPresets", "a list of preset names")?
                .unwrap_or_else(|| vec!["minimal".into()]),
            subagents: row.get("subagentAccess", "read-only, full or none")?.unwrap_or_default(),
        })
    }

    pub fn access(&self, caller: Option<&Caller>) -> Access {
        let Some(caller) = caller else { return Access::Full };
        if caller.preset.as_ref().is_some_and(|preset| self.hide_from_presets.contains(preset)) {
            return Access::None("this agent's preset is listed in hideFromPresets");
        }
        match self.subagents {
            SubagentAccess::ReadOnly if caller.subagent => {
                Access::ReadOnly("subagentAccess is read-only")
            }
            SubagentAccess::None if caller.subagent => Access::None("subagentAccess is none"),
            _ => Access::Full,
        }
    }
}

/// When the row's changes are put to the user.
pub fn approval(row: &RowValues) -> Result<Policy> {
    Ok(row.get("approval", "unless-full-access, always or off")?.unwrap_or_default())
}

/// Reads a bundled `SKILL.md`, whose front matter is a `name` line and a `description` line.
pub fn skill(row: &str, file: &str) -> Skill {
    let (front, content) = file[3..].split_once("\n---").expect("a skill has front matter");
    let field = |key| {
        let value = front.lines().find_map(|line| line.strip_prefix(key));
        value.expect("a skill has a name and a description").trim().to_owned()
    };
    Skill {
        row: row.to_owned(),
        name: field("name:"),
        description: field("description:"),
        content: content.trim_start().to_owned(),
    }
}
