//! The reading half of each tool that both reads and changes, under a name of its own. An MCP client
//! decides by the tool alone whether a call needs approval, so only these can always pass as reads.

use serde_json::{Value, json};

use crate::host::ReaderDescription;

const SUFFIX: &str = "_readonly";

pub struct Reader {
    tool: &'static str,
    description: &'static str,
    /// The argument that names the action.
    selector: &'static str,
    actions: &'static [&'static str],
    /// The other arguments that those actions take.
    arguments: &'static [&'static str],
}

const READERS: &[Reader] = &[
    Reader {
        tool: "artifact_repository",
        description: "Show which GitHub repository new artifacts go to.",
        selector: "action",
        actions: &["show"],
        arguments: &[],
    },
    Reader {
        tool: "artifact_history",
        description: "List a published artifact's revisions, or diff one with the current page.",
        selector: "action",
        actions: &["list", "diff"],
        arguments: &["id", "rev", "limit", "cursor"],
    },
    Reader {
        tool: "artifact",
        description: "List or read the documents on the local shelf.",
        selector: "command",
        actions: &["list", "read"],
        arguments: &["path", "format", "session", "offset", "limit"],
    },
    Reader {
        tool: "htmlrun",
        description: "Show who is signed in to html.run.",
        selector: "action",
        actions: &["whoami"],
        arguments: &[],
    },
    Reader {
        tool: "git_branch",
        description: "List branches.",
        selector: "action",
        actions: &["list"],
        arguments: &[],
    },
    Reader {
        tool: "github_pr",
        description: "List this repository's GitHub pull requests, or view one with its checks, reviews and comments.",
        selector: "action",
        actions: &["list", "view"],
        arguments: &["number", "base", "state", "limit", "cursor", "remote"],
    },
];

impl Reader {
    pub fn of(tool: &str) -> Option<&'static Self> {
        READERS.iter().find(|reader| reader.tool == tool)
    }

    /// The tool behind `name`, if that is a reader's.
    pub fn tool_behind(name: &str) -> Option<&'static str> {
        Some(Self::of(name.strip_suffix(SUFFIX)?)?.tool)
    }

    /// `schema` is that of the whole tool's arguments.
    pub fn describe(&self, mut schema: Value) -> ReaderDescription {
        if let Some(properties) = schema["properties"].as_object_mut() {
            properties.retain(|name, _| name == self.selector || self.arguments.contains(&&**name));
            properties[self.selector]["enum"] = json!(self.actions);
        }
        ReaderDescription {
            name: format!("{}{SUFFIX}", self.tool),
            description: self.description.into(),
            input_schema: schema.to_string(),
        }
    }
}
