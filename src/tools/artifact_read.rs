use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool, within};
use crate::{
    error::{Error, Result},
    given::given,
    pages::{
        self,
        artifact::{Artifact, Prefetch},
        history::{History, HistoryWindow},
    },
    row::Row,
    sources::{PageKind, published_name},
    text::{self, quoted},
};

const TEXT_EXTENSIONS: &str =
    "html htm md markdown txt css js mjs json svg xml csv tsv yaml yml map";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// Id or link.
    id: String,
    /// Another text file of the artifact. Default: the page's source.
    #[serde(default, deserialize_with = "given")]
    file: Option<String>,
    /// An earlier revision.
    #[serde(default, deserialize_with = "given")]
    rev: Option<u64>,
    #[serde(default, deserialize_with = "given")]
    offset: Option<usize>,
    /// Characters, 1 to 20000. Default 8000.
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Window {
    id: String,
    title: String,
    kind: PageKind,
    url: String,
    repository: String,
    rev: u64,
    file: String,
    files: Vec<String>,
    total_chars: usize,
    offset: usize,
    content: String,
    next_offset: Option<usize>,
}

pub struct ArtifactRead;

impl Tool for ArtifactRead {
    const NAME: &str = "artifact_read";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str =
        "Read a published artifact's source, or another of its text files, in windows.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::GITHUB;

    type Arguments = Arguments;
    type Output = Window;

    fn run(arguments: Arguments, call: &Call) -> Result<Window> {
        arguments.read(8000, 20_000, call)
    }
}

impl Arguments {
    pub(super) fn read(
        self,
        default_limit: usize,
        max_limit: usize,
        call: &Call,
    ) -> Result<Window> {
        let Self { id, file, rev, offset, limit } = self;
        let (offset, limit) =
            (offset.unwrap_or(0), within("limit", limit, default_limit, max_limit)?);
        let file = file.map(|name| published_name(&name).to_owned());
        let prefetch = match &file {
            Some(name) => Prefetch::File(text_file(name)?),
            None => Prefetch::Source,
        };
        let pages = call.pages()?;
        let (mut artifact, past) = match rev {
            Some(rev) => {
                let mut history =
                    History::read(&pages, &id, Prefetch::Nothing, HistoryWindow::default())?;
                let past = history.open(&pages, rev, &prefetch)?;
                (history.artifact, Some(past))
            }
            None => (Artifact::find(&pages, &id, prefetch)?, None),
        };
        let current = artifact.open(&pages)?;
        let (rev, url) = (rev.unwrap_or(artifact.rev()), artifact.spot.link(&current));
        let (edition, mut spot) = (past.unwrap_or(current), artifact.spot);
        let file =
            file.map_or_else(|| spot.source_name(&pages, &edition).map(str::to_owned), Ok)?;
        let whole = spot.as_written(&pages, &edition, &file)?;

        let (offset, content) = text::window(&whole, offset, limit);
        let total_chars = text::length(&whole);
        Ok(Window {
            id: spot.id.to_string(),
            title: edition.title,
            kind: edition.kind,
            url,
            repository: spot.repository(),
            rev,
            file,
            files: edition.files.into_keys().collect(),
            total_chars,
            offset,
            content: content.to_owned(),
            next_offset: offset
                .checked_add(text::length(content))
                .filter(|next| *next < total_chars),
        })
    }
}

fn text_file(name: &str) -> Result<String> {
    let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    if TEXT_EXTENSIONS.split(' ').any(|known| known == extension) {
        return Ok(name.to_owned());
    }
    Err(Error::argument(
        format!("{} is not a text file.", quoted(name)),
        format!("These can be read: {TEXT_EXTENSIONS}."),
    ))
}

impl Present for Window {
    fn text(&self) -> String {
        let Self { id, rev, offset, total_chars, content, .. } = self;
        let names: Vec<_> = self.files.iter().map(|name| text::file_name(name)).collect();
        let more =
            self.next_offset.map(|next| format!("\nMore from offset {next}.")).unwrap_or_default();
        format!(
            "{} of {} (id {id}, rev {rev}), {total_chars} characters, from {offset}. Files: {}\n\
             ----- BEGIN CONTENT -----\n{content}\n----- END CONTENT -----{more}",
            text::file_name(&self.file),
            quoted(&self.title),
            text::shorten(&names.join(", "), 1000),
        )
    }
}
