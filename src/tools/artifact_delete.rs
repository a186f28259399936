use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::Result,
    host::Capabilities,
    pages::{
        self,
        delete::{self, Deleted},
    },
    row::Row,
    text::bullets,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// Id or link.
    id: String,
}

pub struct ArtifactDelete;

impl Tool for ArtifactDelete {
    const NAME: &str = "artifact_delete";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str = "Take an artifact off GitHub Pages for good. Its content stays in git history. The user is asked to approve.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs = Needs::GITHUB.and(Capabilities::APPROVAL);

    type Arguments = Arguments;
    type Output = Deleted;

    fn run(Arguments { id }: Arguments, call: &Call) -> Result<Deleted> {
        delete::delete(&call.pages()?, &id)
    }
}

impl Present for Deleted {
    fn text(&self) -> String {
        let Self { id, url, remains, .. } = self;
        let summary = match self.commit {
            Some(_) => format!(
                "Deleted {id}. {url} stops working once GitHub Pages has redeployed. {remains}"
            ),
            None => format!("Took {id} off the list."),
        };
        summary + &bullets("Note", &self.notes)
    }

    fn meta(&self) -> Option<Value> {
        Some(json!({ "deleted": self.id }))
    }
}
