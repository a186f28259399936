//! A draft on its way to a public link.

use super::{
    options::THEME_PREFIX,
    records::{self, Kind},
};
use crate::{config::Config, error::Result};

const MAX_VARIABLE_BYTES: usize = 80;

pub struct Promoted {
    /// Without `.html`.
    pub name: String,
    /// The file's absolute path, which is its key in [`crate::links`].
    pub location: String,
    /// Self-contained: what it refers to must not be looked for in the workspace.
    pub html: String,
    pub warnings: Vec<String>,
}

pub fn promoted(config: &Config, name: &str) -> Result<Promoted> {
    // With a bad root the grant has no shelf, and this says why.
    super::area(config)?;
    let name = super::find(name)?;
    let html = super::read(&name)?.html;
    page::refuse_blank(&name.file(), &html)?;
    let warnings = cautions(&html, records::kind(&name)?);
    Ok(Promoted { name: name.stem().to_owned(), location: super::location(&name), html, warnings })
}

/// Why a document may not look as its author meant.
pub(super) fn cautions(html: &str, kind: Kind) -> Vec<String> {
    let deck = (kind == Kind::Slides).then(|| {
        "This is a slides deck, and dsh-pages has no deck renderer: it shows as plain HTML, without slide layout, shapes or uploaded images.".to_owned()
    });
    let theme = bare_theme_variable(html).map(|variable| {
        format!(
            "{variable} has no fallback, and no value outside DSH. Write var({variable}, COLOUR)."
        )
    });
    deck.into_iter().chain(theme).collect()
}

/// The first of the viewer's variables that is used with no fallback and never defined.
fn bare_theme_variable(html: &str) -> Option<&str> {
    let followed_by = |mark: char| {
        html.match_indices(THEME_PREFIX).filter_map(move |(start, _)| {
            let rest = &html[start..];
            let ends_name = |byte: u8| !byte.is_ascii_alphanumeric() && byte != b'-';
            let (name, after) =
                rest.split_at(rest.bytes().take(MAX_VARIABLE_BYTES).position(ends_name)?);
            after.trim_start().starts_with(mark).then_some(name)
        })
    };
    let defined: std::collections::BTreeSet<_> = followed_by(':').collect();
    followed_by(')').find(|name| !defined.contains(name))
}
