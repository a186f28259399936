use super::{
    Call, Effect, Needs, Tool,
    artifact_read::{Arguments, ArtifactRead, Window},
};
use crate::{error::Result, pages, row::Row};

pub struct ReadWhole;

impl Tool for ReadWhole {
    const NAME: &str = "read_whole";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str = "Like artifact_read, with no limit unless one is given.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = ArtifactRead::NEEDS;
    const FOR_AGENTS: bool = false;

    type Arguments = Arguments;
    type Output = Window;

    fn run(arguments: Arguments, call: &Call) -> Result<Window> {
        arguments.read(usize::MAX, usize::MAX, call)
    }
}
