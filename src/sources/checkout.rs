//! The part of the workspace that a page and its files lie in.

use guard::PathRefusal;

use crate::host::workspace;

const MAX_GIT_FILE_BYTES: u64 = 4096;

/// The whole workspace, or a git worktree in a hidden folder of it, where DSH keeps its own. A page
/// there is published as it would be from the main checkout, so paths start at the worktree.
#[derive(Default)]
pub struct Checkout {
    /// Empty, or ending in `/`.
    prefix: String,
}

impl Checkout {
    pub fn holding(workspace_path: &str) -> Self {
        if guard::screen_path(workspace_path) != Err(PathRefusal::Hidden) {
            return Self::default();
        }
        let path = format!("{workspace_path}/");
        let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..=end]);
        Self { prefix: folders.find(|folder| is_worktree(folder)).unwrap_or_default().into() }
    }

    /// A workspace path, as seen from this checkout. None if it lies elsewhere.
    pub fn inside<'a>(&self, workspace_path: &'a str) -> Option<&'a str> {
        let is_root = self.prefix.strip_suffix('/') == Some(workspace_path);
        if is_root { Some("") } else { workspace_path.strip_prefix(&self.prefix) }
    }

    pub fn workspace_path(&self, inside: &str) -> String {
        format!("{}{inside}", self.prefix)
    }
}

/// A workspace path, as seen from the checkout that holds it.
pub fn path_in_checkout(workspace_path: &str) -> &str {
    Checkout::holding(workspace_path).inside(workspace_path).unwrap_or(workspace_path)
}

/// A submodule has such a file too, but it points into `modules`.
fn is_worktree(folder: &str) -> bool {
    let pointer = workspace::read(&format!("{folder}.git"), MAX_GIT_FILE_BYTES).unwrap_or_default();
    String::from_utf8_lossy(&pointer).trim_end().rsplit('/').nth(1) == Some("worktrees")
}
