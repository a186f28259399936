//! A Vite build for the root of a domain, respelled as `vite build --base ./` would have it.

use super::js_lexer::Lexer;
use super::js_lexer::Token::{Mark, Text, Value, Word};
use crate::address::{dotted, is_path_specifier};
use crate::names;
use crate::splice::Splice;

/// How far the function that adds the base comes after the string `modulepreload`.
const LOADER_BYTES: usize = 120;

#[derive(Default)]
pub struct Rebased {
    pub splice: Splice,
    /// Whether the script lists chunks by their path from the base.
    pub has_list: bool,
    /// Whether it holds the function that puts the base before such a path.
    pub has_loader: bool,
}

/// `name` is the script's path from the front page.
pub fn rebase(source: &str, name: &str) -> Rebased {
    let mut rebased = Rebased::default();
    if !source.contains("__vite__mapDeps") && !source.contains("vite:preloadError") {
        return rebased;
    }
    let mut recent = [const { Value }; 4];
    let (mut in_list, mut loader_end) = (false, 0);
    for token in Lexer::new(source) {
        recent.rotate_left(1);
        recent[3] = token;
        match &recent {
            [.., Word("__vite__mapDeps"), Mark(b'=')] => in_list = true,
            [.., Mark(b']')] => in_list = false,
            [.., Text(span)] if in_list && !is_path_specifier(&source[span.clone()]) => {
                let path = dotted(names::relative(name, &source[span.clone()]));
                rebased.splice.replace(span.clone(), path);
                rebased.has_list = true;
            }
            [.., Mark(b'='), Text(span)] if &source[span.clone()] == "modulepreload" => {
                loader_end = span.end + LOADER_BYTES;
            }
            [Word("return"), Text(base), Mark(b'+'), Word(path)]
                if base.start < loader_end && source[base.clone()].starts_with('/') =>
            {
                let end = source[base.end..].find(path).map_or(0, |at| at + path.len());
                let relative = format!(" new URL({path},import.meta.url).href");
                rebased.splice.replace(base.start - 1..base.end + end, relative);
                rebased.has_loader = true;
            }
            _ => {}
        }
    }
    rebased
}
