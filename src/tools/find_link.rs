use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::{Error, Result},
    links, pages,
    row::Row,
    text::quoted,
    wording::Place,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// Absolute. The file need not exist any more.
    path: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    id: String,
}

pub struct FindLink;

impl Tool for FindLink {
    const NAME: &str = "find_link";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str = "Find the artifact that publish_file last made of a file or folder.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::GITHUB;
    const FOR_AGENTS: bool = false;

    type Arguments = Arguments;
    type Output = Found;

    fn run(Arguments { path }: Arguments, call: &Call) -> Result<Found> {
        let pages = call.pages()?;
        let ids = links::all(&path)?;
        if !ids.is_empty() && !ids.contains_key(&pages.destination_name()?) {
            pages.confirm_destination()?;
        }
        let destination = pages.destination_name()?;
        let id = ids.get(&destination).cloned().ok_or_else(|| {
            Error::new(
                "not-found",
                format!("This machine has not published {} to {destination}.", quoted(&path)),
                format!("Give an id or a link instead. Look for them with {}.", Place::List),
            )
        })?;
        Ok(Found { id })
    }
}

impl Present for Found {
    fn text(&self) -> String {
        self.id.clone()
    }
}
