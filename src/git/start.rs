//! Where in the workspace git runs for a caller.

use crate::{
    error::{Error, Result},
    host::{Caller, workspace},
    text::quoted,
};

#[derive(Clone, PartialEq, Eq)]
pub struct Start {
    /// As the caller knows it, which may be by way of a link.
    pub workspace: String,
    /// From the workspace down to where git runs: empty, or ending in `/`.
    pub folder: String,
    /// From there down to the caller's working folder, in the same form.
    pub to_caller: String,
}

impl Start {
    /// The nearest repository or worktree at or above the caller's working folder, or else the workspace.
    pub fn of(caller: &Caller) -> Result<Self> {
        let working =
            caller.working_folder.as_deref().map(in_workspace).transpose()?.unwrap_or_default();
        let mut folders = working.rmatch_indices('/').map(|(end, _)| &working[..=end]);
        let folder = folders
            .find(|folder| workspace::stat(&format!("{folder}.git")).is_ok())
            .unwrap_or_default();
        Ok(Self {
            workspace: caller.workspace.clone().unwrap_or_default(),
            folder: folder.into(),
            to_caller: working[folder.len()..].into(),
        })
    }

    #[cfg(test)]
    pub fn at_root(workspace: &str) -> Self {
        Self { workspace: workspace.into(), folder: String::new(), to_caller: String::new() }
    }

    /// A path that starts where git runs, as the workspace knows it.
    pub fn workspace_path(&self, path: &str) -> String {
        format!("{}{path}", self.folder)
    }
}

fn in_workspace(working_folder: &str) -> Result<String> {
    let entry = workspace::stat(working_folder).map_err(|failure| {
        Error::new(
            "outside-workspace",
            format!("Git does not run in the working directory {}: {}.", quoted(working_folder), failure.cause()),
            "Move back into the session's workspace, or have the user open a session in that folder.",
        )
    })?;
    Ok(if entry.path.is_empty() { entry.path } else { entry.path + "/" })
}
