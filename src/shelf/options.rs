//! The options of the `artifact` row.

use std::collections::BTreeMap;

use super::ROW;
use crate::{config::Config, consent::Policy, error::Result, paths, row};

/// CSS custom property to value.
pub type Palette = BTreeMap<String, String>;

pub const THEME_PREFIX: &str = "--dsw-alias-";

pub struct Options {
    pub max_chars: usize,
    pub max_revisions: usize,
    pub prompt_section: bool,
    pub skill: bool,
    pub palette: Palette,
    pub approval: Policy,
}

impl Options {
    pub fn read(config: &Config) -> Result<Self> {
        let row = config.row(ROW.id)?;
        let positive = |number: usize| (number > 0).then_some(number);
        let palette: Option<Palette> = row.get("palette", "a map of names to quoted colours")?;
        Ok(Self {
            max_chars: row
                .checked("maxArtifactChars", "a whole number above 0", positive)?
                .unwrap_or(400_000),
            max_revisions: row
                .get("maxVersionsPerArtifact", "a whole number, 0 or more")?
                .unwrap_or(20),
            prompt_section: row.switch("promptSection", true)?,
            skill: row.switch("skill", true)?,
            palette: palette.into_iter().flatten().map(as_property).collect(),
            approval: row::approval(&row)?,
        })
    }
}

/// Read apart from the rest, since it is all that a promotion needs.
pub fn root(config: &Config) -> Result<Option<String>> {
    let absolute = |path: &str| paths::is_absolute(path).then(|| path.to_owned());
    config.row(ROW.id)?.text("root", "an absolute path", absolute)
}

fn as_property((name, value): (String, String)) -> (String, String) {
    (if name.starts_with("--") { name } else { format!("{THEME_PREFIX}{name}") }, value)
}
