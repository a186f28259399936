use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool, within};
use crate::{
    error::Result,
    given::given,
    pages::{
        self, refresh,
        registry::{Entry, Registry, Status},
    },
    row::Row,
    search,
    sources::{MAX_TITLE, PageKind},
    text::{self, bullets, count, quoted},
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Arguments {
    /// Words to find in id, title, description, repository or link.
    #[serde(default, deserialize_with = "given")]
    query: Option<String>,
    include_deleted: Option<bool>,
    #[serde(default, deserialize_with = "given")]
    offset: Option<usize>,
    /// 1 to 200. Default 50.
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    total: usize,
    artifacts: Vec<Item>,
    index_file: String,
    notes: Vec<String>,
    next_offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Item {
    id: String,
    title: String,
    kind: PageKind,
    url: String,
    repository: String,
    rev: u64,
    updated_at: String,
    status: Status,
    description: Option<String>,
    private: Option<bool>,
}

pub struct ArtifactList;

impl Tool for ArtifactList {
    const NAME: &str = "artifact_list";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str =
        "List the artifacts on GitHub Pages, newest first, with their ids and links.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::GITHUB;

    type Arguments = Arguments;
    type Output = Listed;

    fn run(arguments: Arguments, call: &Call) -> Result<Listed> {
        let (offset, limit) =
            (arguments.offset.unwrap_or(0), within("limit", arguments.limit, 50, 200)?);
        let query = arguments.query.unwrap_or_default();
        let mut pages = call.pages()?;
        let notes = refresh::refresh(&mut pages);

        let mut items: Vec<_> = pages.registry.entries().into_iter().map(Item::from).collect();
        let include_deleted = arguments.include_deleted.unwrap_or(false);
        items.retain(|item| {
            (include_deleted || item.status == Status::Published) && item.mentions(&query)
        });
        let total = items.len();
        Ok(Listed {
            total,
            artifacts: items.into_iter().skip(offset).take(limit).collect(),
            index_file: Registry::index_file(),
            notes,
            next_offset: offset.checked_add(limit).filter(|next| *next < total),
        })
    }
}

impl From<Entry> for Item {
    fn from(entry: Entry) -> Self {
        Self {
            id: entry.id.to_string(),
            title: entry.title,
            kind: entry.kind,
            url: entry.url,
            repository: entry.location.repo.to_string(),
            rev: entry.rev,
            updated_at: entry.updated_at,
            status: entry.status,
            description: entry.description,
            private: entry.private.then_some(true),
        }
    }
}

impl Item {
    fn mentions(&self, query: &str) -> bool {
        let Self { id, title, description, repository, url, .. } = self;
        let names = [Some(id.as_str()), Some(title), description.as_deref(), Some(repository)];
        search::matches(query, &search::text(&names, Some(url)), url)
    }

    fn line(&self) -> String {
        let state = match (self.status, self.private) {
            (Status::Deleted, _) => ", deleted",
            (_, Some(_)) if !self.url.contains('#') => ", private: its key is not on this machine",
            (_, Some(_)) => ", private link",
            _ => "",
        };
        let title = text::to_line(&self.title, MAX_TITLE).unwrap_or_default();
        let title = title.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
        let description =
            self.description.as_ref().map(|text| format!(": {}", quoted(text))).unwrap_or_default();
        let Self { url, id, rev, updated_at, .. } = self;
        format!("\n- [{title}]({url}) (id {id}, rev {rev}, {updated_at}{state}){description}")
    }
}

impl Present for Listed {
    fn text(&self) -> String {
        let lines: String = self.artifacts.iter().map(Item::line).collect();
        let more =
            self.next_offset.map(|next| format!("\nMore from offset {next}.")).unwrap_or_default();
        let notes = bullets("Note", &self.notes);
        format!(
            "{}.{lines}{more}\nIndex page: {}{notes}",
            count(self.total, "artifact"),
            self.index_file
        )
    }
}
