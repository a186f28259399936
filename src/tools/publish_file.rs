use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Call, Effect, Needs, Tool,
    artifact_publish::{self, ArtifactPublish},
};
use crate::{
    error::Result,
    pages::{self, publish::Published},
    row::Row,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// The arguments of artifact_publish, with an absolute path.
    page: artifact_publish::Arguments,
    /// Make a fresh link, which the file updates from now on.
    new: Option<bool>,
}

pub struct PublishFile;

impl Tool for PublishFile {
    const NAME: &str = "publish_file";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str =
        "Publish a file or folder on GitHub Pages, at the link that it had there before.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs = ArtifactPublish::NEEDS;
    const FOR_AGENTS: bool = false;

    type Arguments = Arguments;
    type Output = Published;

    fn run(Arguments { page, new }: Arguments, call: &Call) -> Result<Published> {
        page.publish_again(new.unwrap_or(false), call)
    }
}
