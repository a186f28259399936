//! What only the Git panel needs. No agent can call these.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Effect, Needs, Present, Tool, git_stage::GitStage};
use crate::{
    error::Result,
    git::{
        self, Done, Options,
        editor::{self, TextFile},
        stage::Group,
    },
    host::Capabilities,
    row::Row,
    text::file_name,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadArguments {
    path: String,
}

pub struct GitFileRead;

impl Tool for GitFileRead {
    const NAME: &str = "git_file_read";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str = "Read a UTF-8 file of the workspace for editing, with its SHA-256.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::NOTHING.and(Capabilities::WORKSPACE);
    const FOR_AGENTS: bool = false;

    type Arguments = ReadArguments;
    type Output = TextFile;

    fn run(ReadArguments { path }: ReadArguments, call: &Call) -> Result<TextFile> {
        editor::read(&Options::read(&call.config)?, &path)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveArguments {
    path: String,
    text: String,
    /// From the last read or save.
    sha256: String,
}

pub struct GitFileSave;

impl Tool for GitFileSave {
    const NAME: &str = "git_file_save";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str = "Save a file, with its byte order mark and line endings, unless it has changed since it was read.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs = GitFileRead::NEEDS.and(Capabilities::EDIT);
    const FOR_AGENTS: bool = false;

    type Arguments = SaveArguments;
    type Output = TextFile;

    fn run(SaveArguments { path, text, sha256 }: SaveArguments, call: &Call) -> Result<TextFile> {
        editor::save(&Options::read(&call.config)?, &path, &text, &sha256)
    }
}

impl Present for TextFile {
    fn text(&self) -> String {
        format!("{} has the SHA-256 {}.", file_name(&self.path), self.sha256)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupArguments {
    group: Group,
}

pub struct GitStageGroup;

impl Tool for GitStageGroup {
    const NAME: &str = "git_stage_group";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str = "Stage all the files of one of the status's lists.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs = GitStage::NEEDS;
    const FOR_AGENTS: bool = false;

    type Arguments = GroupArguments;
    type Output = Done;

    fn run(GroupArguments { group }: GroupArguments, call: &Call) -> Result<Done> {
        call.repository()?.stage_group(group)
    }
}
