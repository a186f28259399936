//! The caller's workspace.

pub use super::bindings::dsh::pages::fs_within_workspace::{
    Denial, Entry, Error as Failure, Kind, children, read, replace, stat,
};
use crate::{error::Error, paths::System, text::quoted, wording};

/// Finds a path that a caller gave. A relative one starts in their working folder, if they have one.
pub fn locate(working_folder: Option<&str>, given: &str) -> Result<Entry, Failure> {
    match working_folder {
        Some(folder) if !System::of(folder).is_absolute(given) => {
            stat(&format!("{folder}/{given}"))
        }
        _ => stat(given),
    }
}

impl Failure {
    pub fn explain(&self, path: &str) -> Error {
        let (code, hint) = match self {
            Self::Missing => (
                "file-not-found",
                "Check the path; a relative one starts in the working directory.",
            ),
            Self::Denied(Denial::NoWorkspace) => (
                "no-workspace",
                wording::for_command("Pass the page as content.", "Name its folder with --root."),
            ),
            Self::Denied(Denial::Outside) => (
                "outside-workspace",
                wording::for_command(
                    "Only files inside the workspace can be published.",
                    "Name a folder that holds the page and all its files with --root.",
                ),
            ),
            Self::Denied(Denial::Link) => ("symbolic-link", "Name the real file instead."),
            Self::Denied(Denial::WrongKind) => ("not-a-file", "Name a regular file."),
            Self::TooLarge(_) => ("too-large", "Publish fewer or smaller files."),
            Self::Failed(_) => ("read-failed", "Check the file's permissions."),
        };
        Error::new(code, format!("{} cannot be used: {}.", quoted(path), self.cause()), hint)
    }

    pub fn cause(&self) -> String {
        match self {
            Self::Missing => "it does not exist",
            Self::Denied(Denial::NoWorkspace) => "this session has no workspace",
            Self::Denied(Denial::Outside) => "it is outside the workspace",
            Self::Denied(Denial::Link) => "it is reached through a symbolic link",
            Self::Denied(Denial::WrongKind) => "it is not a regular file",
            Self::TooLarge(_) => "it is too large",
            Self::Failed(cause) => cause,
        }
        .to_owned()
    }
}
