//! Hints are written for a model. A person at a terminal gets them with commands in place of tools.

use crate::error::Error;

const PHRASES: &[(&str, &str)] = &[
    ("Ask the user what they want instead; do not repeat the call.", "Answer y to go ahead."),
    ("artifact_history with action list", "`dsh-pages history`"),
    ("The artifact tool's list command", "`dsh-pages shelf`"),
    ("artifact_delete", "`dsh-pages delete`"),
    ("artifact_list", "`dsh-pages list`"),
    ("artifact_publish", "--to pages"),
    ("artifact_repository", "`dsh-pages repo`"),
    ("artifact_status", "`dsh-pages status`"),
    ("Run check, and give the user its activation link", "Run `dsh-pages htmlrun check`"),
    ("Run check, and give the user its link", "Run `dsh-pages htmlrun check`"),
    ("Run check", "Run `dsh-pages htmlrun check`"),
    ("The user must store a new one, and never paste it into the chat", "Store a new one"),
    ("Tell the user. ", ""),
    ("The user can ", "You can "),
    ("the user runs ", "run "),
    ("have the user ", ""),
    ("ask the user to ", ""),
    ("Pass kind as ", "Pass --kind as "),
    ("Pass private: true", "Pass --private"),
    ("For a public copy, publish a new artifact", "For a public copy, pass --new --public"),
    ("pass id instead of slug", "pass --id instead of --slug"),
];

pub fn reword(error: Error) -> Error {
    let hint = PHRASES.iter().fold(error.hint, |hint, (old, new)| hint.replace(old, new));
    Error { hint, ..error }
}
