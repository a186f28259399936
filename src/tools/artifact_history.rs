use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Call, Effect, Needs, Present, Tool, required, within};
use crate::{
    error::Result,
    given::given,
    host::Capabilities,
    pages::{
        self,
        artifact::Prefetch,
        history::{Comparison, History, HistoryWindow, MAX_PAGE, Revision},
        publish::Published,
    },
    row::Row,
    text::{file_name, quoted},
    wording,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// Id or link.
    id: String,
    action: Action,
    /// The revision to restore, or to diff with the current one (default: the one before).
    #[serde(default, deserialize_with = "given")]
    rev: Option<u64>,
    /// For list: 1 to 100. Default 30.
    limit: Option<usize>,
    /// For list: the nextCursor of the page before.
    #[serde(default, deserialize_with = "given")]
    cursor: Option<String>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    List,
    Diff,
    Restore,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    id: String,
    url: String,
    /// The current revision.
    rev: u64,
    revisions: Option<Vec<Revision>>,
    next_cursor: Option<String>,
    diff: Option<Comparison>,
    restored: Option<Published>,
}

pub struct ArtifactHistory;

impl Tool for ArtifactHistory {
    const NAME: &str = "artifact_history";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str = "List a published artifact's revisions, diff one with the current page, or restore one at the same link.";
    const EFFECT: Effect = Effect::Depends;
    const NEEDS: Needs = Needs::GITHUB.and(Capabilities::APPROVAL);

    type Arguments = Arguments;
    type Output = Output;

    fn changes(arguments: &Arguments) -> bool {
        arguments.action == Action::Restore
    }

    fn run(Arguments { id, action, rev, limit, cursor }: Arguments, call: &Call) -> Result<Output> {
        let (prefetch, window) = match action {
            Action::List => {
                let length = within("limit", limit, 30, MAX_PAGE as usize)? as u32;
                (Prefetch::Nothing, HistoryWindow { length, cursor })
            }
            Action::Diff => (Prefetch::Source, HistoryWindow::default()),
            Action::Restore => (Prefetch::Nothing, HistoryWindow::default()),
        };
        let pages = call.pages()?;
        let mut history = History::read(&pages, &id, prefetch, window)?;
        let current = history.artifact.rev();
        let mut output = Output {
            id: history.artifact.spot.id.to_string(),
            url: history.artifact.link(&pages),
            rev: current,
            revisions: None,
            next_cursor: None,
            diff: None,
            restored: None,
        };
        match action {
            Action::List => {
                let (revisions, next_cursor) = history.list();
                (output.revisions, output.next_cursor) = (Some(revisions), next_cursor);
            }
            Action::Diff => {
                output.diff = Some(history.compare(&pages, rev.unwrap_or((current - 1).max(1)))?)
            }
            Action::Restore => {
                let restored = history.restore(&pages, required("rev", "restore", rev)?)?;
                (output.rev, output.url) = (restored.rev, restored.url.clone());
                output.restored = Some(restored);
            }
        }
        Ok(output)
    }
}

impl Present for Output {
    fn text(&self) -> String {
        if let Some(restored) = &self.restored {
            return restored.text();
        }
        let mut lines = vec![format!("{} is at rev {}.", self.id, self.rev)];
        let revisions = self.revisions.iter().flatten();
        lines.extend(
            revisions
                .map(|past| format!("- rev {}, {}: {}", past.rev, past.date, quoted(&past.title))),
        );
        lines.extend(
            self.next_cursor.as_ref().map(|cursor| format!("More from cursor {}.", quoted(cursor))),
        );
        if let Some(Comparison { from, source, added, changed, removed }) = &self.diff {
            for (verb, names) in [("added", added), ("changed", changed), ("removed", removed)] {
                let names: Vec<_> = names.iter().map(|name| file_name(name)).collect();
                lines.extend(
                    (!names.is_empty()).then(|| format!("Assets {verb}: {}", names.join(", "))),
                );
            }
            lines.push(match source.patch.as_str() {
                "" => format!("The source is the same as in rev {from}."),
                patch => patch.to_owned(),
            });
            lines.extend(source.truncated.then(|| {
                wording::for_command(
                    "The diff is cut here. artifact_read takes rev.",
                    "The diff is cut here. `dsh-pages read --rev` prints a whole revision.",
                )
                .to_owned()
            }));
        }
        lines.join("\n")
    }

    fn meta(&self) -> Option<Value> {
        self.restored.as_ref()?.meta()
    }
}
