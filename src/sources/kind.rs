//! Markdown or HTML.

use page::Kind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// [`Kind`] as arguments, results and stored formats spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PageKind {
    Html,
    Markdown,
}

impl PageKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Markdown => "markdown",
        }
    }
}

impl From<Kind> for PageKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Html => Self::Html,
            Kind::Markdown => Self::Markdown,
        }
    }
}

impl From<PageKind> for Kind {
    fn from(kind: PageKind) -> Self {
        match kind {
            PageKind::Html => Self::Html,
            PageKind::Markdown => Self::Markdown,
        }
    }
}
