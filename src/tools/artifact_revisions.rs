use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool, required};
use crate::{
    diff::{self, Diff},
    error::Result,
    host::Capabilities,
    row::Row,
    shelf::{
        self, Shelf,
        options::Palette,
        records::{self, Kind},
        revisions::{Revision, Revisions},
        write::Change,
    },
    text,
};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    List,
    Read,
    Diff,
    Restore,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    action: Action,
    /// The artifact's name.
    path: String,
    /// A revision. Without it, read gives the current document, and diff takes the newest revision.
    id: Option<String>,
    /// diff: the revision to compare with. Default: the current document.
    to: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Reply {
    /// The file's name.
    name: String,
    /// list: newest first, without the current document.
    revisions: Option<Vec<Revision>>,
    id: Option<String>,
    title: Option<String>,
    kind: Option<Kind>,
    /// read: the whole page, ready to show.
    content: Option<String>,
    /// read: what the page was made from, where that differs.
    source: Option<String>,
    palette: Option<Palette>,
    diff: Option<Diff>,
    /// False if the document was as that revision already.
    restored: Option<bool>,
}

pub struct ArtifactRevisions;

impl Tool for ArtifactRevisions {
    const NAME: &str = "artifact_revisions";
    const ROW: &Row = &shelf::ROW;
    const DESCRIPTION: &str = "List, read, compare or restore the revisions of a shelf artifact.";
    const EFFECT: Effect = Effect::Depends;
    const NEEDS: Needs = Needs::NOTHING.and(Capabilities::STORE);
    const FOR_AGENTS: bool = false;

    type Arguments = Arguments;
    type Output = Reply;

    fn changes(arguments: &Arguments) -> bool {
        arguments.action == Action::Restore
    }

    fn run(Arguments { action, path, id, to }: Arguments, call: &Call) -> Result<Reply> {
        let shelf = Shelf::open(&call.config, &call.caller)?;
        let name = shelf::find(&path)?;
        let mut reply = Reply { name: name.file(), id: id.clone(), ..Reply::default() };
        match action {
            Action::List => reply.revisions = Some(Revisions::of(&name)?.list()?),
            Action::Read => {
                let document = shelf::revision(&name, id.as_deref())?;
                reply.title = document.title();
                reply.kind = Some(records::kind(&name)?);
                reply.content = Some(document.html);
                reply.source = document.source.map(|source| source.text);
                reply.palette = Some(shelf.options.palette);
            }
            Action::Diff => {
                let id = id.map_or_else(|| Revisions::of(&name)?.newest(), Ok)?;
                let (old, new) =
                    (shelf::revision(&name, Some(&id))?, shelf::revision(&name, to.as_deref())?);
                let label = to.as_deref().unwrap_or("current");
                reply.diff = Some(diff::unified((&id, old.text()), (label, new.text())));
            }
            Action::Restore => {
                let (title, change) = shelf.restore(&name, &required("id", "restore", id)?)?;
                reply.title = title;
                reply.restored = Some(change != Change::Unchanged);
            }
        }
        Ok(reply)
    }
}

impl Present for Reply {
    fn text(&self) -> String {
        let name = text::file_name(&self.name);
        match self {
            Self { revisions: Some(revisions), .. } => {
                let lines = revisions.iter().map(|Revision { id, written, title, .. }| {
                    format!("\n- {id}\t{written}\t{}", title.as_deref().unwrap_or_default())
                });
                let count = text::count(revisions.len(), "earlier revision");
                format!("{name} has {count}.") + &lines.collect::<String>()
            }
            Self { content: Some(content), .. } => self.source.as_ref().unwrap_or(content).clone(),
            Self { diff: Some(diff), .. } => diff.patch.clone(),
            Self { restored: Some(true), .. } => {
                format!("Restored {name}. What it replaced is kept as a revision.")
            }
            _ => format!("{name} is as that revision already."),
        }
    }
}
