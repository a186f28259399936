//! Where the repository is, and the paths in it that a caller may name.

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
    /// From `top` down to the workspace: empty, or ending in `/`.
    pub prefix: String,
    /// The workspace as the caller knows it, which may be by way of a link.
    named: String,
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

    /// Reads the answer of `git rev-parse`. None unless the workspace is in the working tree.
    pub fn parse(answer: &str, workspace: &str) -> Option<Self> {
        let lines: Vec<_> = answer.split('\n').collect();
        let ["true", top, git_dir, common_dir, prefix, ""] = lines[..] else { return None };
        Some(Self {
            top: top.into(),
            git_dir: git_dir.into(),
            common_dir: common_dir.into(),
            prefix: prefix.into(),
            named: workspace.into(),
        })
    }

    pub fn system(&self) -> System {
        System::of(&self.named)
    }

    /// Whether an absolute path leads into the workspace. From there a link can take it anywhere,
    /// so it counts even if it seems to leave again.
    pub fn contains(&self, path: &str) -> bool {
        self.spellings().iter().any(|workspace| self.system().after(workspace, path).is_some())
    }

    /// Of the workspace: git's, and the caller's.
    fn spellings(&self) -> [String; 2] {
        [format!("{}/{}", self.top, self.prefix), self.named.clone()]
    }

    /// A path from the top of the repository, as seen from the workspace.
    pub fn shown(&self, path: &[u8]) -> String {
        let path = String::from_utf8_lossy(path);
        match path.strip_prefix(&self.prefix) {
            Some("") => "./".to_owned(),
            Some(inside) => inside.to_owned(),
            None => "../".repeat(self.prefix.matches('/').count()) + &path,
        }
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
                "Name a file or folder; \".\" is the whole workspace.",
            ));
        }
        let inside = |workspace: &String| self.system().inside(workspace, given);
        self.spellings().iter().find_map(inside).map(|names| names.join("/")).ok_or_else(|| {
            Error::new(
                "outside-workspace",
                format!("{} is outside the workspace.", text::quoted(given)),
                "Name paths inside it.",
            )
        })
    }
}

/// Normalised, and relative to the workspace, which is itself the empty path.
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

    use super::Place;

    #[test]
    fn on_windows_a_caller_may_spell_a_path_in_any_way() {
        let answer = "true\nC:/Users/runner/proj\nC:/Users/runner/proj/.git\nC:/Users/runner/proj/.git\nsrc/\n";
        let place = Place::parse(answer, r"c:\Users\RUNNER~1\proj\src").unwrap();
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
            let place = Place::parse("true\n/w\n/w/.git\n/w/.git\n\n", "/w").unwrap();
            if let Ok(path) = place.path(&given) {
                prop_assert!(!given.starts_with("/wx") && !path.starts_with('/'));
                prop_assert!(path.split('/').all(|part| part != ".."));
            }
        }
    }
}
