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
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Arguments {
    /// The arguments of artifact_publish, with an absolute path.
    page: artifact_publish::Arguments,
    /// Make a fresh link, which the file updates from now on.
    new: Option<bool>,
    /// Where a page that is no file counts as lying, for the names of its assets.
    current_folder: Option<String>,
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

    fn run(
        Arguments { mut page, new, current_folder }: Arguments,
        call: &Call,
    ) -> Result<Published> {
        page.name_assets_by_place(current_folder.as_deref());
        page.publish_again(new.unwrap_or(false), call)
    }
}
