use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Call, Edit, Effect, Needs, Present, Tool, within};
use crate::{
    error::{Error, Result},
    given::given,
    host::{Capabilities, Door},
    row::Row,
    shelf::{
        self, Shelf,
        listing::{self, Listed},
        name::Name,
        options::Palette,
        records::{self, Kind},
        render::Input,
        write::{Change, Draft, Wish},
    },
    sources::PageKind,
    text::{self, bullets},
    wording,
};

/// The default window on a document that is over the size limit, and so mostly encoded files.
const OVERSIZE_WINDOW: usize = 20_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    #[default]
    List,
    Read,
    Write,
    Delete,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    command: Command,
    /// The artifact's name, such as q3-report.
    #[serde(default, deserialize_with = "given")]
    path: Option<String>,
    /// write: Markdown, or self-contained HTML.
    content: Option<String>,
    /// write, in place of content: a workspace .md or .html file. Its local assets are inlined.
    #[serde(default, deserialize_with = "given")]
    file: Option<String>,
    /// write, in place of content: exact replacements. Each old must occur once.
    #[serde(default, deserialize_with = "given")]
    edits: Option<Vec<Edit>>,
    /// Default: inferred. With read, html gives the rendered page.
    #[serde(default, deserialize_with = "given")]
    format: Option<PageKind>,
    #[serde(default, deserialize_with = "given")]
    kind: Option<Kind>,
    /// list: only what this session id wrote.
    #[serde(default, deserialize_with = "given")]
    session: Option<String>,
    #[serde(default, deserialize_with = "given")]
    offset: Option<usize>,
    #[serde(default, deserialize_with = "given")]
    limit: Option<usize>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    command: Command,
    /// list: the folder, with a separator at its end.
    root: Option<String>,
    palette: Option<Palette>,
    artifacts: Option<Vec<Listed>>,
    /// The file's name.
    name: Option<String>,
    /// The file's absolute path.
    path: Option<String>,
    title: Option<String>,
    kind: Option<Kind>,
    format: Option<PageKind>,
    content: Option<String>,
    /// Artifacts for list, characters for read.
    total: Option<usize>,
    next_offset: Option<usize>,
    created: Option<bool>,
    unchanged: Option<bool>,
    warnings: Option<Vec<String>>,
    #[serde(skip)]
    text: String,
}

pub struct Artifact;

impl Tool for Artifact {
    const NAME: &str = "artifact";
    const ROW: &Row = &shelf::ROW;
    const DESCRIPTION: &str = "The user's local shelf of documents, shown beside the chat and shared \
        by all sessions. Nothing leaves the machine. write creates or replaces one; delete asks the user.";
    const EFFECT: Effect = Effect::Depends;
    const NEEDS: Needs = Needs::NOTHING
        .and(Capabilities::STORE)
        .and(Capabilities::WORKSPACE)
        .and(Capabilities::APPROVAL)
        .and(Capabilities::DIAGRAMS);

    type Arguments = Arguments;
    type Output = Reply;

    fn changes(arguments: &Arguments) -> bool {
        matches!(arguments.command, Command::Write | Command::Delete)
    }

    fn run(arguments: Arguments, call: &Call) -> Result<Reply> {
        let shelf = Shelf::open(&call.config, &call.caller)?;
        let command = arguments.command;
        let act = match command {
            Command::List => return list(shelf, &arguments),
            Command::Read => read,
            Command::Write => write,
            Command::Delete => delete,
        };
        let name = arguments.name(call)?;
        let reply = act(&shelf, &name, arguments)?;
        Ok(Reply { command, name: Some(name.file()), path: Some(shelf::location(&name)), ..reply })
    }
}

impl Arguments {
    /// From a terminal, a draft is named after its file by default.
    pub(super) fn name(&self, call: &Call) -> Result<Name> {
        let file = self.file.as_deref().filter(|_| call.caller.door == Door::Terminal);
        let file_name = file.and_then(|file| file.rsplit(['/', '\\']).next());
        let stem = file_name.map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        shelf::find(self.path.as_deref().or(stem).unwrap_or_default())
    }

    pub(super) fn wish(self) -> Result<Wish> {
        // Alone, an empty content is an empty document. Beside another input it is a blank.
        let is_alone = self.file.is_none() && self.edits.is_none();
        let content = self.content.filter(|content| is_alone || !content.is_empty());
        let input = match (content, self.file, self.edits) {
            (Some(content), None, None) => Input::Content(content),
            (None, Some(file), None) => Input::File(file),
            (None, None, Some(edits)) => Input::Edits(edits.into_iter().map(Into::into).collect()),
            _ => {
                return Err(Error::new(
                    "invalid-content",
                    "write takes exactly one of content, file and edits.",
                    wording::for_command(
                        "Pass the document as content, or name a workspace file.",
                        "Name a file, or give - for standard input.",
                    ),
                ));
            }
        };
        let is_named_after_file = self.path.is_none();
        Ok(Wish { input, kind: self.kind, format: self.format, is_named_after_file })
    }
}

fn list(shelf: Shelf, arguments: &Arguments) -> Result<Reply> {
    let all = listing::list(arguments.session.as_deref())?;
    let (root, total, offset) = (shelf::root(), all.len(), arguments.offset.unwrap_or(0));
    let limit = within("limit", arguments.limit, usize::MAX, usize::MAX)?;
    let artifacts: Vec<_> = all.into_iter().skip(offset).take(limit).collect();
    let next_offset = Some(offset + artifacts.len()).filter(|next| *next < total);

    let mut text = match total {
        0 => format!("No artifacts yet in {root}"),
        _ => format!("Artifacts ({total}):"),
    };
    for Listed { name, title, .. } in &artifacts {
        text.extend(["\n- ", &on_one_line(name), "\t", &on_one_line(title)]);
    }
    text.extend(next_offset.map(|next| format!("\nMore from offset {next}.")));
    Ok(Reply {
        root: Some(root),
        palette: Some(shelf.options.palette),
        artifacts: Some(artifacts),
        total: Some(total),
        next_offset,
        text,
        ..Reply::default()
    })
}

fn read(shelf: &Shelf, name: &Name, arguments: Arguments) -> Result<Reply> {
    let mut document = shelf::read(name)?;
    if arguments.format == Some(PageKind::Html) {
        document.source = None;
    }
    let (total, max) = (text::length(document.text()), shelf.options.max_chars);
    let default = if total <= max { max } else { OVERSIZE_WINDOW.min(max) };
    let limit = within("limit", arguments.limit, default, max)?;
    let (offset, content) = text::window(document.text(), arguments.offset.unwrap_or(0), limit);
    let end = offset + text::length(content);
    let next_offset = Some(end).filter(|end| *end < total);

    let note = match (next_offset, document.inlined().len()) {
        (Some(_), _) => format!("\n[Cut at {end} of {total} characters. More from offset {end}.]"),
        (None, 0) => String::new(),
        (None, files) => format!(
            "\n[This is the source. The artifact has {} inlined: change it with edits or file.]",
            text::count(files, "file")
        ),
    };
    Ok(Reply {
        title: document.title(),
        kind: Some(records::kind(name)?),
        format: Some(document.format()),
        content: Some(content.to_owned()),
        total: Some(total),
        next_offset,
        text: content.to_owned() + &note,
        ..Reply::default()
    })
}

fn write(shelf: &Shelf, name: &Name, arguments: Arguments) -> Result<Reply> {
    let (draft, change) = shelf.write(name, &arguments.wish()?)?;
    let Draft { document, kind, warnings, replaced_title } = draft;

    let deck = if kind == Kind::Slides { "the deck " } else { "" };
    let outcome = match change {
        Change::Created => {
            wording::for_person("It is on the user's local shelf.", "It is on your local shelf.")
        }
        Change::Unchanged => "It is as it was.",
        Change::Replaced if shelf.options.max_revisions == 0 => "It replaces the earlier content.",
        Change::Replaced => "It replaces the earlier content, which is kept as a revision.",
    };
    let mut summary = format!("Wrote {deck}{}. {outcome}", on_one_line(&name.file()));
    summary
        .extend(replaced_title.map(|title| format!(" That was titled {}.", text::quoted(&title))));
    Ok(Reply {
        title: document.title(),
        kind: Some(kind),
        format: Some(document.format()),
        created: Some(change == Change::Created),
        unchanged: Some(change == Change::Unchanged),
        text: summary + &bullets("Warning", &warnings),
        warnings: Some(warnings),
        ..Reply::default()
    })
}

fn delete(shelf: &Shelf, name: &Name, _: Arguments) -> Result<Reply> {
    let note = if shelf.delete(name)? { " What was published from it stays online." } else { "" };
    Ok(Reply { text: format!("Deleted {}.{note}", on_one_line(&name.file())), ..Reply::default() })
}

/// A file's name may hold a line break or a tab.
fn on_one_line(name: &str) -> String {
    if name.contains(char::is_control) { text::quoted(name) } else { name.to_owned() }
}

impl Present for Reply {
    fn text(&self) -> String {
        self.text.clone()
    }

    fn meta(&self) -> Option<Value> {
        let Self { command, name, title, kind, .. } = self;
        Some(json!({ "command": command, "name": name, "title": title, "kind": kind }))
    }
}
