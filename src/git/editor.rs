//! Text files for the panel's editor: a save succeeds only over the bytes that were read.

use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::Options;
use crate::{
    error::{Error, Result},
    host::workspace::{self, Failure},
    text,
};

const BOM: &str = "\u{feff}";

#[derive(Serialize, JsonSchema)]
pub struct TextFile {
    pub path: String,
    /// Without a byte order mark, and with `\n` for every line ending.
    pub text: String,
    /// Of the file's bytes.
    pub sha256: String,
}

pub fn read(options: &Options, path: &str) -> Result<TextFile> {
    let (path, stored) = load(options, path)?;
    Ok(TextFile::new(path, &stored))
}

pub fn save(options: &Options, path: &str, text: &str, expected_sha256: &str) -> Result<TextFile> {
    let (path, stored) = load(options, path)?;
    let edited = in_style_of(&stored, text);
    if edited.len() > options.max_file_bytes as usize {
        return Err(explain(options, &path, Failure::TooLarge(edited.len() as u64)));
    }
    let saved = sha256(&stored).eq_ignore_ascii_case(expected_sha256)
        && workspace::replace(&path, stored.as_bytes(), edited.as_bytes())
            .map_err(|failure| explain(options, &path, failure))?;
    if !saved {
        return Err(Error::new(
            "changed-meanwhile",
            format!("{} changed after it was opened, so it was not saved.", text::quoted(&path)),
            "Copy your edits, open the file again, and put them in.",
        ));
    }
    Ok(TextFile::new(path, &edited))
}

impl TextFile {
    fn new(path: String, stored: &str) -> Self {
        let text = stored.strip_prefix(BOM).unwrap_or(stored).replace("\r\n", "\n");
        Self { path, text, sha256: sha256(stored) }
    }
}

fn load(options: &Options, given: &str) -> Result<(String, String)> {
    let path = workspace::stat(given).map_err(|failure| explain(options, given, failure))?.path;
    if path.split('/').any(is_git_folder) {
        return Err(Error::new(
            "inside-git",
            format!("{} is one of git's own files.", text::quoted(&path)),
            "Use another editor for it.",
        ));
    }
    let bytes = workspace::read(&path, options.max_file_bytes.into())
        .map_err(|failure| explain(options, &path, failure))?;
    match String::from_utf8(bytes) {
        Ok(stored) if !stored.contains('\0') => Ok((path, stored)),
        _ => Err(Error::new(
            "not-text",
            format!("{} is not UTF-8 text.", text::quoted(&path)),
            "Use another editor for it.",
        )),
    }
}

/// With the other spellings that macOS and Windows take for `.git`.
fn is_git_folder(name: &str) -> bool {
    let visible = text::to_line(name, usize::MAX).unwrap_or_default().to_lowercase();
    matches!(
        visible.split(':').next().unwrap_or_default().trim_end_matches(['.', ' ']),
        ".git" | "git~1"
    )
}

/// Gives edited text the stored file's byte order mark and line endings. A line that was there
/// keeps its own ending, and a new one takes the commoner.
fn in_style_of(stored: &str, edited: &str) -> String {
    let body = stored.strip_prefix(BOM).unwrap_or(stored);
    let mut out = stored[..stored.len() - body.len()].to_owned();
    let mut was_crlf = std::collections::BTreeMap::<_, std::collections::VecDeque<_>>::new();
    for line in body.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')) {
        was_crlf
            .entry(line.strip_suffix('\r').unwrap_or(line))
            .or_default()
            .push_back(line.ends_with('\r'));
    }
    let mostly_crlf = body.matches("\r\n").count() * 2 > body.matches('\n').count();
    for line in edited.replace("\r\n", "\n").split_inclusive('\n') {
        let Some(content) = line.strip_suffix('\n') else { return out + line };
        let crlf = was_crlf
            .get_mut(content)
            .and_then(|endings| endings.pop_front())
            .unwrap_or(mostly_crlf);
        out.extend([content, if crlf { "\r\n" } else { "\n" }]);
    }
    out
}

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn explain(options: &Options, path: &str, failure: Failure) -> Error {
    let hint = match failure {
        Failure::TooLarge(_) => format!(
            "The editor takes up to {} (maxFileBytes).",
            text::size(options.max_file_bytes.into())
        ),
        _ => "The editor takes regular files in the workspace that you may read and write."
            .to_owned(),
    };
    Error { hint, ..failure.explain(path) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn saving_what_was_read_changes_no_byte(stored in "\u{feff}?(a|b|中|\n|\r\n){0,20}") {
            let read = super::TextFile::new(String::new(), &stored);
            prop_assert_eq!(super::in_style_of(&stored, &read.text), stored);
        }
    }
}
