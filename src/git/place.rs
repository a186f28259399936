//! Where the repository is, and the paths in it that a caller may name.

use super::start::Start;
use crate::{
    error::{Error, Result},
    paths::System,
    text,
};

const MAX_PATHS: usize = 1000;

/// Git's own answers: real paths, joined by `/`.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub top: String,
    pub git_dir: String,
    /// What all the worktrees of a repository share.
    pub common_dir: String,
    /// From `top` down to where git runs: empty, or ending in `/`.
    pub prefix: String,
    pub start: Start,
}

impl Place {
    pub const QUESTION: [&str; 6] = [
        "--is-inside-work-tree",
        "--path-format=absolute",
        "--show-toplevel",
        "--git-dir",
        "--git-common-dir",
        "--show-prefix",
    ];

    /// Reads the answer of `git rev-parse`. None unless git ran in the working tree.
    pub fn parse(answer: &str, start: Start) -> Option<Self> {
        let lines: Vec<_> = answer.split('\n').collect();
        let ["true", top, git_dir, common_dir, prefix, ""] = lines[..] else { return None };
        Some(Self {
            top: top.into(),
            git_dir: git_dir.into(),
            common_dir: common_dir.into(),
            prefix: prefix.into(),
            start,
        })
    }

    pub fn system(&self) -> System {
        System::of(&self.start.workspace)
    }

    /// Whether an absolute path leads into the workspace. From there a link can take it anywhere,
    /// so it counts even if it seems to leave again.
    pub fn contains(&self, path: &str) -> bool {
        self.workspace_spellings()
            .iter()
            .any(|workspace| self.system().after(workspace, path).is_some())
    }

    /// Git's, and the caller's, which may be by way of a link.
    fn workspace_spellings(&self) -> [String; 2] {
        let up = "../".repeat(self.start.folder.matches('/').count());
        [format!("{}/{}{up}", self.top, self.prefix), self.start.workspace.clone()]
    }

    /// A path from the top of the repository, as seen from where git runs.
    pub fn for_git(&self, path: &[u8]) -> String {
        seen_from(&self.prefix, &String::from_utf8_lossy(path))
    }

    /// A path from the top of the repository, as seen from the caller's working folder.
    pub fn shown(&self, path: &[u8]) -> String {
        seen_from(&self.callers_folder(), &String::from_utf8_lossy(path))
    }

    /// A path from where git runs, as seen from the caller's working folder.
    pub fn for_caller(&self, path: &str) -> String {
        seen_from(&self.start.to_caller, path)
    }

    /// From `top` down to the caller's working folder: empty, or ending in `/`.
    pub fn callers_folder(&self) -> String {
        format!("{}{}", self.prefix, self.start.to_caller)
    }

    pub fn paths(&self, given: &[String]) -> Result<Paths> {
        if given.len() > MAX_PATHS {
            return Err(Error::argument(
                format!("There are {} paths.", given.len()),
                format!("Give at most {MAX_PATHS}, or name their folder."),
            ));
        }
        given.iter().map(|path| self.path(path)).collect::<Result<_>>().map(Paths)
    }

    fn path(&self, given: &str) -> Result<String> {
        if given.is_empty() || given.contains('\0') {
            return Err(Error::argument(
                format!("{} is not a path.", text::quoted(given)),
                "Name a file or folder; \".\" is the whole working directory.",
            ));
        }
        let Start { folder, to_caller, .. } = &self.start;
        let system = self.system();
        let path =
            if system.is_absolute(given) { given.into() } else { format!("{to_caller}{given}") };
        let inside = |workspace: &String| system.inside(&format!("{workspace}/{folder}"), &path);
        self.workspace_spellings().iter().find_map(inside).map(|names| names.join("/")).ok_or_else(
            || {
                let bounds = if folder.is_empty() { "workspace" } else { "repository" };
                Error::new(
                    "outside-workspace",
                    format!("{} is outside the {bounds}.", text::quoted(given)),
                    "Name paths inside it.",
                )
            },
        )
    }
}

/// `folder` is empty or ends in `/`. Both start at the same place.
fn seen_from(folder: &str, path: &str) -> String {
    let parents = folder.rmatch_indices('/').map(|(end, _)| &folder[..=end]).chain([""]);
    let (climbed, rest) = parents
        .enumerate()
        .find_map(|(climbed, parent)| Some((climbed, path.strip_prefix(parent)?)))
        .expect("every path starts with the empty one");
    if (climbed, rest) == (0, "") { "./".into() } else { "../".repeat(climbed) + rest }
}

/// Normalised, and relative to where git runs, which is itself the empty path.
pub struct Paths(pub Vec<String>);

impl Paths {
    /// The last arguments of a command. No character of a path is special in them.
    pub fn arguments(&self) -> impl Iterator<Item = String> {
        let literal = self.0.iter().map(|path| format!(":(literal)./{path}"));
        std::iter::once("--".to_owned()).chain(literal)
    }
}

/// What follows `folder` in `path`, if that is the folder or lies in it. Both are relative, and
/// spelled as git lists them.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Place, Start};

    #[test]
    fn on_windows_a_caller_may_spell_a_path_in_any_way() {
        let answer = "true\nC:/Users/runner/proj\nC:/Users/runner/proj/.git\nC:/Users/runner/proj/.git\nsrc/\n";
        let place = Place::parse(answer, Start::at_root(r"c:\Users\RUNNER~1\proj\src")).unwrap();
        for given in [
            r"lib\a.txt",
            r"C:\Users\runner\proj\src\lib\a.txt",
            "c:/users/runner/proj/src/lib/a.txt",
            r"C:\Users\RUNNER~1\proj\src\lib\a.txt",
        ] {
            assert_eq!(place.path(given).ok().as_deref(), Some("lib/a.txt"), "{given}");
        }
        for given in [r"..\x", r"C:\Users\runner\proj\x", r"D:\Users\runner\proj\src\x"] {
            assert_eq!(place.path(given).unwrap_err().code, "outside-workspace", "{given}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_accepted_path_stays_in_the_workspace(given in "(/w|/wx)?(/?(\\.\\.|\\.|a|-b|\\*)){1,6}") {
            let place = Place::parse("true\n/w\n/w/.git\n/w/.git\n\n", Start::at_root("/w")).unwrap();
            if let Ok(path) = place.path(&given) {
                prop_assert!(!given.starts_with("/wx") && !path.starts_with('/'));
                prop_assert!(path.split('/').all(|part| part != ".."));
            }
        }
    }
}
