//! Names on the shelf, which is flat: one visible `.html` file for each artifact.

use crate::{
    error::{Error, Result},
    paths::{System, windows_reserves},
    text,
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
        let system = System::of(root);
        let path = format!("{stem}{SUFFIX}");
        match system.inside(root, &path).as_deref() {
            Some([file]) if system == System::Windows && windows_reserves(file) => Err(refuse(
                "invalid-path",
                "cannot be a file's name on Windows, which reserves < > : \" | ? * and names such as CON",
            )),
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

#[cfg(test)]
mod tests {
    use super::Name;

    const ON_WINDOWS: &str = r"C:\Users\me\.dsh\artifacts\";

    fn parse(given: &str, root: &str) -> Result<String, &'static str> {
        Name::parse(given, root).map(|name| name.0).map_err(|error| error.code)
    }

    #[test]
    fn only_windows_refuses_the_names_that_it_reserves() {
        let reserved =
            ["a:b", "a?", "a*", "a\"b", "<a", "a>", "a|b", "a\tb", "CON", "nul.v2", "Com1", "aux "];
        for name in reserved {
            assert_eq!(parse(name, ON_WINDOWS), Err("invalid-path"), "{name}");
            assert_eq!(parse(name, "/shelf/"), Ok(name.into()));
        }
        for name in ["console", "com10", "com", "my.con", "季度：报告"] {
            assert_eq!(parse(name, ON_WINDOWS), Ok(name.into()));
        }
    }

    #[test]
    fn on_windows_the_shelf_is_found_in_any_spelling() {
        assert_eq!(parse("c:/users/ME/.dsh/artifacts/Q3.html", ON_WINDOWS), Ok("Q3".into()));
        assert_eq!(parse(r"D:\Users\me\.dsh\artifacts\q3", ON_WINDOWS), Err("outside-store"));
        assert_eq!(parse(r"..\q3", ON_WINDOWS), Err("outside-store"));
    }
}
