//! Paths, and the names that files are published under.
//!
//! A *place* is a file's path as seen from the front page's folder, so it may start with `../`.
//! A published name depends on the place alone, which lets a stored source find its assets again.

use icu_normalizer::uts46::Uts46MapperBorrowed;

use crate::Kind;

pub const INDEX: &str = "index.html";
pub const MARKDOWN_SOURCE: &str = "source.md";
pub const HTML_SOURCE: &str = "source.html";
/// The source has the second name if an asset has the first.
pub const HTML_SOURCES: [&str; 2] = [HTML_SOURCE, "source.dsh-pages.html"];

/// Stands for `..` in a published name.
const UP: &str = "_up";
/// Holds what a Markdown file takes from the root of the workspace.
pub const ROOT: &str = "_root";

/// Whether a file that the walk finds must do without this name.
pub fn is_reserved(name: &str) -> bool {
    [INDEX, MARKDOWN_SOURCE].contains(&name) || HTML_SOURCES.contains(&name)
}

/// Whether a file that is named in the call, or published already, may have this name.
pub fn suits_an_asset(name: &str) -> bool {
    name == HTML_SOURCE || !is_reserved(name)
}

pub fn name_of(place: &str) -> String {
    if is_reserved(place) {
        return place.replace('.', "_.");
    }
    let parts = place.split('/').map(|part| match part {
        ".." => UP.to_owned(),
        _ if part.starts_with('.') => format!("_{part}"),
        _ => part.to_owned(),
    });
    parts.collect::<Vec<_>>().join("/")
}

/// Where a file that the caller named stands among the others.
pub fn place_of(name: &str) -> String {
    let levels = folder(name).split('/').take_while(|&part| part == UP).count();
    "../".repeat(levels) + &name[levels * (UP.len() + 1)..]
}

/// The names that the page rendered from a Markdown file may have, the most specific first.
pub fn page_names(markdown: &str) -> Vec<String> {
    let mut names =
        vec![format!("{markdown}.html"), format!("{}.html", without_extension(markdown))];
    names.extend(front_page_rank(markdown).map(|_| join(folder(markdown), INDEX)));
    names
}

/// Of the files in a folder, the one with the lowest rank is its front page.
pub fn front_page_rank(path: &str) -> Option<u8> {
    let stem = without_extension(file_name(path)).to_ascii_lowercase();
    match (stem.as_str(), Kind::of_path(path)?) {
        _ if file_name(path) == INDEX => Some(0),
        ("index", Kind::Html) => Some(1),
        ("index", Kind::Markdown) => Some(2),
        ("readme", Kind::Markdown) => Some(3),
        _ => None,
    }
}

/// Equal for names that differ only in letter case, or in whether accents are composed.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    // `url` links this normaliser's tables anyway. It does more than compose, such as turn ① into 1,
    // so a character that it would change on its own goes round it.
    let mapper = Uts46MapperBorrowed::new();
    let composed = |text: &str| mapper.map_normalize(text.chars()).collect::<String>();
    let (name, mut result, mut start) = (name.to_lowercase(), String::new(), 0);
    for (at, character) in name.match_indices(|c: char| !c.is_ascii()) {
        if composed(character) != character {
            result += &(composed(&name[start..at]) + character);
            start = at + character.len();
        }
    }
    result + &composed(&name[start..])
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// In lower case, without the dot.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or_else(String::new, |(_, end)| end.to_ascii_lowercase())
}

pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(path, |(start, _)| start)
}

/// The normalised `folder/path`. It starts with `..` if it climbs out.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub fn climbs_out(path: &str) -> bool {
    path == ".." || path.starts_with("../")
}

/// The part of `path` below `folder`.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// The path that leads from the file `from` to the file `to`.
pub fn relative(from: &str, to: &str) -> String {
    let mut shared = folder(from);
    let mut climb = String::new();
    loop {
        if let Some(rest) = below(shared, to) {
            return climb + rest;
        }
        shared = folder(shared);
        climb.push_str("../");
    }
}

/// Whether a bundler put a hash of the content in the name.
///
/// Such a file needs no version, and the bundler's loader knows it by its exact address. A wrong
/// yes would leave a stale file in caches, so anything that could be words or a date is a no.
pub fn is_fingerprinted(name: &str) -> bool {
    let rooted = format!("/{name}");
    let immutable = ["/_next/static/", "/_app/immutable/", "/_astro/", "/_nuxt/"];
    let stem = without_extension(file_name(name));
    let is_hex = |part: &str| {
        part.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')) && looks_random(part, 3)
    };
    let is_base64 = |part: &str| part.len() == 8 && looks_random(part, 4);
    immutable.iter().any(|folder| rooted.contains(folder))
        || stem.split(['.', '-']).skip(1).any(is_hex)
        || (file_name(folder(name)) == "assets"
            && stem.rsplit_once('-').is_some_and(|(_, end)| is_base64(end)))
}

/// Whether `text` changes between digits, capitals and small letters at least `changes` times.
fn looks_random(text: &str, changes: usize) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let found = text.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    text.len() >= 8 && found >= changes
}
