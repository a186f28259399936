//! Git's configuration, with includes followed, and who wrote each line of it.

use super::{command::fields, place::Place};
use crate::{
    error::{Error, Result},
    wording,
};

/// Set for the listing itself. A git that does not show it would ignore every other override too.
pub const CANARY: &str = "dsh-pages.overrides";

pub struct Setting {
    /// Section and name are lower case.
    pub key: String,
    pub value: String,
    /// Written where an agent may write: in the repository, or elsewhere in the workspace.
    pub from_repository: bool,
}

pub struct Settings(pub Vec<Setting>);

impl Settings {
    /// Reads `git config --list -z --show-scope --show-origin`.
    pub fn parse(listing: &[u8], place: &Place) -> Result<Self> {
        let mut settings = Vec::new();
        let mut fields = fields(listing);
        while let (Some(scope), Some(origin), Some(entry)) =
            (fields.next(), fields.next(), fields.next())
        {
            let mut parts = entry.splitn(2, |&byte| byte == b'\n');
            // Such a name could not be repeated in an override.
            let key = str::from_utf8(parts.next().unwrap_or_default()).map_err(|_| {
                Error::new(
                    "unsafe-repository",
                    "Git's configuration has a section whose name is not UTF-8.",
                    wording::user_must(
                        "rename or remove it; git config --list --show-origin shows where it is.",
                    ),
                )
            })?;
            let origin = String::from_utf8_lossy(origin);
            let in_workspace =
                origin.strip_prefix("file:").is_some_and(|file| place.contains(file));
            settings.push(Setting {
                key: key.to_owned(),
                value: String::from_utf8_lossy(parts.next().unwrap_or(b"true")).into_owned(),
                from_repository: matches!(scope, b"local" | b"worktree") || in_workspace,
            });
        }
        let settings = Self(settings);
        if settings.get(CANARY).is_none() {
            return Err(Error::new(
                "old-git",
                "This git is too old to be kept from running a repository's programs.",
                "Install git 2.31 or later, or set gitBinary to one.",
            ));
        }
        Ok(settings)
    }

    pub fn all(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(move |setting| setting.key == key)
            .map(|setting| setting.value.as_str())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).last()
    }

    /// The value as it would be without the repository's own configuration.
    pub fn users(&self, key: &str) -> Option<&str> {
        let setting = self.0.iter().rfind(|setting| setting.key == key && !setting.from_repository);
        setting.map(|setting| setting.value.as_str())
    }

    pub fn of_repository(&self) -> impl Iterator<Item = &Setting> {
        self.0.iter().filter(|setting| setting.from_repository)
    }
}

impl Setting {
    /// Matches a key, or a pattern in which one `*` stands for any subsection.
    pub fn is(&self, pattern: &str) -> bool {
        match pattern.split_once('*') {
            Some((start, end)) => {
                self.key.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
            }
            None => self.key == pattern,
        }
    }
}
