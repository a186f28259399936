//! Where an artifact's files are in a repository.

use serde::{Deserialize, Serialize};

use super::id::ArtifactId;
use crate::github::{Branch, Repo};

pub const MANIFEST: &str = ".dsh-artifacts.json";
pub const NOJEKYLL: &str = ".nojekyll";
pub const NOJEKYLL_CONTENT: &str = "# Tells GitHub Pages to serve these files as they are.\n";

/// The folder that Pages serves.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SiteDir {
    #[default]
    #[serde(rename = "", alias = "/")]
    Root,
    #[serde(rename = "docs", alias = "/docs")]
    Docs,
}

impl SiteDir {
    pub fn join(self, path: &str) -> String {
        match self {
            Self::Root => path.to_owned(),
            Self::Docs => format!("docs/{path}"),
        }
    }

    /// As the Pages API spells it.
    pub fn source_path(self) -> &'static str {
        match self {
            Self::Root => "/",
            Self::Docs => "/docs",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// One of many, in a shared repository.
    Folder,
    /// The whole site of a repository of its own.
    Root,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Location {
    #[serde(flatten)]
    pub repo: Repo,
    pub branch: Branch,
    pub site_dir: SiteDir,
    pub path_prefix: String,
    pub layout: Layout,
}

impl Location {
    /// The artifact's path on the site: empty, or ending in `/`.
    pub fn site_path(&self, id: &ArtifactId) -> String {
        match (self.layout, self.path_prefix.as_str()) {
            (Layout::Root, _) => String::new(),
            (Layout::Folder, "") => format!("{id}/"),
            (Layout::Folder, prefix) => format!("{prefix}/{id}/"),
        }
    }

    /// The artifact's folder on the branch: empty, or ending in `/`.
    pub fn folder(&self, id: &ArtifactId) -> String {
        self.site_dir.join(&self.site_path(id))
    }

    /// The same branch, with its artifacts in the folder `parent`, if options could lead there.
    pub fn below(&self, parent: &str) -> Option<Self> {
        let (site_dir, prefix) =
            match (self.site_dir, parent.split_once('/').unwrap_or((parent, ""))) {
                (SiteDir::Docs, ("docs", prefix)) => (SiteDir::Docs, prefix),
                _ => (SiteDir::Root, parent),
            };
        Some(Self { site_dir, path_prefix: path_prefix(prefix)?, ..self.clone() })
    }

    /// Whether one manifest covers both.
    pub fn same_branch(&self, other: &Self) -> bool {
        self.repo == other.repo && self.branch == other.branch
    }
}

/// A location to read, with the parts of it that are still guesses.
#[derive(Clone)]
pub struct Target {
    pub location: Location,
    /// The site folder is whichever one Pages serves.
    pub follows_pages: bool,
    /// The owner is the token's user as last seen.
    pub owner_from_token: bool,
}

impl From<Location> for Target {
    fn from(location: Location) -> Self {
        Self { location, follows_pages: false, owner_from_token: false }
    }
}

/// The rule that version 1 of the formats has for each part of a path.
pub fn is_plain_segment(segment: &str) -> bool {
    segment.len() <= 100
        && segment.starts_with(|c: char| c.is_ascii_alphanumeric())
        && segment.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

pub fn path_prefix(text: &str) -> Option<String> {
    let prefix = text.trim_matches('/');
    (prefix.is_empty() || prefix.split('/').all(is_plain_segment)).then(|| prefix.to_owned())
}

pub fn is_hidden(name: &str) -> bool {
    name.split('/').any(|segment| segment.starts_with('.'))
}
