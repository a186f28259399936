//! Names on the shelf, which is flat: one visible `.html` file for each artifact.

use crate::{
    error::{Error, Result},
    paths, text,
};

const HINT: &str = "Use a plain name such as q3-report, with no folder and no dot first.";
const SUFFIX: &str = ".html";
/// File systems take 255 bytes.
const MAX_STEM_BYTES: usize = 250;

/// The file's name without `.html`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(String);

impl Name {
    /// `given` is relative to `root`, or absolute.
    pub fn parse(given: &str, root: &str) -> Result<Self> {
        let refuse = |code, cause: &str| {
            Error::new(code, format!("{} {cause}.", text::quoted(&text::shorten(given, 300))), HINT)
        };
        if given.trim().is_empty() {
            return Err(Error::new(
                "invalid-path",
                "The artifact's name is missing or blank.",
                HINT,
            ));
        }
        let stem = given.strip_suffix(SUFFIX).unwrap_or(given);
        let path = match paths::is_absolute(given) {
            true => format!("{stem}{SUFFIX}"),
            false => format!("{root}/{stem}{SUFFIX}"),
        };
        let [parts, root] = [&path, root].map(|path| paths::resolve(path, &['/', '\\']));
        match parts.as_ref().zip(root).and_then(|(parts, root)| parts.strip_prefix(&*root)) {
            Some([file]) => Self::of_file(file)
                .ok_or_else(|| refuse("invalid-path", "cannot be the name of a visible file")),
            Some(_) => Err(refuse("invalid-path", "is in a folder, and the shelf has none")),
            None => Err(refuse("outside-store", "is outside the shelf")),
        }
    }

    /// `None` for a file that is no artifact.
    pub fn of_file(file: &str) -> Option<Self> {
        let stem = file.strip_suffix(SUFFIX)?;
        let valid =
            !file.starts_with('.') && stem.len() <= MAX_STEM_BYTES && !stem.contains(['\0', '\\']);
        valid.then(|| Self(stem.to_owned()))
    }

    pub fn stem(&self) -> &str {
        &self.0
    }

    pub fn file(&self) -> String {
        format!("{}{SUFFIX}", self.0)
    }
}
