//! Words that depend on who reads them. A model and a script name tools and their arguments, a
//! terminal has commands and flags, and a panel has buttons. Only a model is told about "the user".

use std::{fmt, sync::OnceLock};

use crate::host::Door;

/// An instance serves one call, so its messages have one reader.
static READER: OnceLock<Door> = OnceLock::new();

pub fn address(door: Door) {
    READER.get_or_init(|| door);
}

fn reader() -> Door {
    READER.get().copied().unwrap_or(Door::Agent)
}

pub fn for_person<T>(to_model: T, to_person: T) -> T {
    if reader() == Door::Agent { to_model } else { to_person }
}

pub fn for_command<T>(with_tools: T, with_commands: T) -> T {
    if reader() == Door::Terminal { with_commands } else { with_tools }
}

pub fn for_panel<T>(elsewhere: T, in_panel: T) -> T {
    if reader() == Door::Panel { in_panel } else { elsewhere }
}

pub fn for_each<T>(with_tools: T, with_commands: T, in_panel: T) -> T {
    for_panel(for_command(with_tools, with_commands), in_panel)
}

/// An argument whose flag has the same name.
pub fn argument(name: &str) -> String {
    format!("{}{name}", for_command("", "--"))
}

/// Goes before a step, inside a sentence, that a model must leave to its user.
pub fn have_user() -> &'static str {
    for_person("have the user ", "")
}

/// A sentence for such a step, which starts with a verb in lower case.
pub fn user_must(step: &str) -> String {
    let (initial, rest) = step.split_at(1);
    for_person(format!("The user must {step}"), initial.to_ascii_uppercase() + rest)
}

/// What several hints send their reader to.
pub enum Place {
    List,
    Repository,
    Status,
    SignIn,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::List => for_each("artifact_list", "`dsh-pages list`", "the library"),
            Self::Repository => {
                for_each("artifact_repository", "`dsh-pages repo`", "the settings page")
            }
            Self::Status => for_each("artifact_status", "`dsh-pages status`", "the settings page"),
            Self::SignIn => {
                for_each("the action check", "`dsh-pages htmlrun check`", "the settings page")
            }
        })
    }
}
