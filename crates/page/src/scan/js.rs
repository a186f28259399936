//! Imports in JavaScript, and the files that it loads by a literal address.

use std::borrow::Cow;
use std::ops::Range;

use super::js_lexer::Lexer;
use super::js_lexer::Token::{Mark, Text, Value, Word};
use super::{Found, Role};
use crate::address::{has_scheme, is_path_specifier};
use crate::media::is_media;

pub fn scan(source: &str) -> Found {
    let mut found = Found::default();
    let mut recent = [const { Value }; 5];
    // Whether a `from` would belong to an `import` or `export`.
    let mut in_clause = false;
    let mut in_chunk_list = false;
    for token in Lexer::new(source) {
        recent.rotate_left(1);
        recent[4] = token;
        match &recent {
            [.., Word("__vite__mapDeps"), Mark(b'=')] => in_chunk_list = true,
            [.., Mark(b']')] => in_chunk_list = false,
            [.., Text(span)] if in_chunk_list && is_path_specifier(&source[span.clone()]) => {
                found.add(span.clone(), &literal(source, span), Role::Chunk);
            }
            [.., Word("import"), Text(span)]
            | [.., Word("import"), Mark(b'('), Text(span), Mark(b')' | b',')] => {
                add_import(source, span, &mut found);
            }
            [.., Word("from"), Text(span)] if in_clause => add_import(source, span, &mut found),
            [.., Word("import"), Mark(b'('), Text(_), _]
            | [.., Word("import"), Mark(b'('), Word(_) | Mark(_) | Value] => {
                found.has_computed_import = true;
            }
            [Word("URL"), Mark(b'('), Text(span), Mark(b','), Word("import")] => {
                found.add(span.clone(), &literal(source, span), Role::Beside);
            }
            [.., Word(function), Mark(b'('), Text(span), Mark(b')' | b',')] if loads(function) => {
                found.add(span.clone(), &literal(source, span), Role::Fetch);
            }
            // How a bundler writes an imported picture.
            [.., Mark(b'=' | b':'), Text(span), Mark(b',' | b';' | b'}')]
                if source[span.clone()].starts_with('/') && is_media(&source[span.clone()]) =>
            {
                found.add(span.clone(), &literal(source, span), Role::Fetch);
            }
            _ => {}
        }
        if let Text(span) = &recent[4] {
            found.mention(&source[span.clone()]);
        }
        match recent[4] {
            Word("import" | "export") => in_clause = true,
            Mark(b';' | b'(' | b'=') => in_clause = false,
            _ => {}
        }
    }
    found
}

/// The platform's loaders, and those of D3 and jQuery.
fn loads(function: &str) -> bool {
    matches!(
        function,
        "fetch" | "Worker" | "SharedWorker" | "Audio" | "json" | "csv" | "tsv" | "getJSON"
    )
}

fn add_import(source: &str, span: &Range<usize>, found: &mut Found) {
    let specifier = literal(source, span);
    if is_path_specifier(&specifier) {
        found.add(span.clone(), &specifier, Role::Import);
    } else if !has_scheme(&specifier) {
        found.bare_imports.push(specifier.into_owned());
    }
}

/// The value of a string. Minifiers write `\uXXXX` and `\/`, which JSON reads the same way.
fn literal<'a>(source: &'a str, span: &Range<usize>) -> Cow<'a, str> {
    let raw = &source[span.clone()];
    if !raw.contains('\\') {
        return raw.into();
    }
    serde_json::from_str::<String>(&format!("\"{raw}\"")).map_or(raw.into(), Cow::Owned)
}

/// The icons and screenshots of a web app manifest.
pub fn scan_manifest(source: &str) -> Found {
    let mut found = Found::default();
    let mut recent = [const { Value }; 3];
    for token in Lexer::new(source) {
        recent.rotate_left(1);
        recent[2] = token;
        if let [Text(key), Mark(b':'), Text(span)] = &recent
            && &source[key.clone()] == "src"
        {
            found.add(span.clone(), &literal(source, span), Role::Embed);
        }
    }
    found
}
