//! Local addresses: reading the author's, and writing ours.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::names::{self, INDEX};
use crate::text::after_prefix;

/// What would end or change an address in an attribute, a `srcset`, CSS or a script's string.
const DELIMITERS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'\'')
    .add(b'`')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'{')
    .add(b'}')
    .add(b'\\');
const PATH: &AsciiSet = &DELIMITERS.add(b'%').add(b'?').add(b'#').add(b'&').add(b',').add(b':');
/// What a URL parser does not take literally in a path.
const SYNTAX: &AsciiSet = &CONTROLS.add(b'%').add(b'?').add(b'#').add(b'\\');

/// No file system takes a longer path.
pub const MAX_LENGTH: usize = 4096;

/// An address with no scheme and no host.
#[derive(Clone, Debug)]
pub struct Address {
    /// Decoded, and joined by `/`.
    pub path: String,
    query: Vec<String>,
    /// Empty, or starting with `#`.
    fragment: String,
    /// Spelled in a way that a server may refuse.
    irregular: bool,
}

/// What becomes of the `v` in an address's query.
#[derive(Clone, Copy)]
pub enum Version<'a> {
    Keep,
    Remove,
    Set(&'a str),
}

impl Address {
    /// `None` for what names no file: other sites, `data:`, a bare fragment or query.
    pub fn parse(written: &str) -> Option<Self> {
        let written = written.trim_ascii();
        if written.len() > MAX_LENGTH || (has_scheme(written) && !is_on_disk(written)) {
            return None;
        }
        let (rest, fragment) = written.split_at(written.find('#').unwrap_or(written.len()));
        let (raw, query) = rest.split_once('?').unwrap_or((rest, ""));
        let path = percent_decode_str(raw).decode_utf8_lossy();
        let has_stray_percent = raw.split('%').skip(1).any(|rest| {
            !rest.get(..2).is_some_and(|code| code.bytes().all(|byte| byte.is_ascii_hexdigit()))
        });
        let irregular = has_stray_percent || path.contains('\\') || path.contains("//");
        let path = path.replace('\\', "/");
        // `%23id` is how SVG in a data URL refers to a part of itself.
        if path.is_empty() || path.starts_with("//") || path.starts_with('#') && !path.contains('.')
        {
            return None;
        }
        let query = query.split('&').filter(|part| !part.is_empty()).map(String::from).collect();
        Some(Self { path, query, fragment: fragment.to_owned(), irregular })
    }

    pub fn is_root_absolute(&self) -> bool {
        self.path.starts_with('/')
    }

    /// Whether it is a `file:` URL or starts with a drive letter.
    pub fn is_on_disk(&self) -> bool {
        is_on_disk(&self.path)
    }

    /// The absolute path that it would be on the author's machine.
    pub fn path_on_disk(&self) -> Option<&str> {
        let Some(url) = after_prefix(&self.path, "file:") else {
            return may_be_on_disk(&self.path).then_some(&self.path);
        };
        let path = after_prefix(url, "//localhost").or(url.strip_prefix("//")).unwrap_or(url);
        let path = path.strip_prefix('/').filter(|rest| has_drive(rest)).unwrap_or(path);
        (path.starts_with('/') || has_drive(path)).then_some(path)
    }

    /// Written out, with a relative path in place of its own.
    pub fn with_path(&self, path: &str) -> String {
        self.completed(dotted(utf8_percent_encode(path, PATH).to_string()), &self.query)
    }

    fn completed(&self, mut address: String, query: &[String]) -> String {
        if !query.is_empty() {
            address.push('?');
            address.extend(utf8_percent_encode(&query.join("&"), DELIMITERS));
        }
        address + &self.fragment()
    }

    /// Whether the query says more than a version.
    pub fn has_own_query(&self) -> bool {
        !self.query.iter().all(|part| is_version(part))
    }

    pub fn fragment(&self) -> String {
        utf8_percent_encode(&self.fragment, DELIMITERS).to_string()
    }

    /// The published name that a browser reaches by this address from the file `from`.
    pub fn reaches(&self, from: &str) -> Option<String> {
        let name = names::join(names::folder(from), &self.path);
        if self.is_root_absolute() || names::climbs_out(&name) {
            return None;
        }
        let is_folder = matches!(names::file_name(&self.path), "" | "." | "..");
        Some(if is_folder { names::join(&name, INDEX) } else { name })
    }

    /// The address that leads from the file `from` to `to`, or `None` if this one does.
    pub fn rewritten(&self, from: &str, to: &str, version: Version) -> Option<String> {
        let mut query = self.query.clone();
        if !matches!(version, Version::Keep) {
            query.retain(|part| !is_version(part));
        }
        if let Version::Set(stamp) = version {
            query.push(format!("v={stamp}"));
        }
        if query == self.query && !self.irregular && self.reaches(from).as_deref() == Some(to) {
            return None;
        }
        let mut address = href(from, to);
        if self.path.starts_with("./") {
            address = dotted(address);
        }
        Some(self.completed(address, &query))
    }
}

/// The address of `to` in the file `from`, safe between any quotes or none.
pub fn href(from: &str, to: &str) -> String {
    let path = names::relative(from, to);
    let path = match path.strip_suffix(INDEX).filter(|_| names::file_name(to) == INDEX) {
        Some("") => "./",
        Some(folder) => folder,
        None => &path,
    };
    utf8_percent_encode(path, PATH).to_string()
}

/// The address of `to` as an author would spell it, with no more escapes than it needs.
pub fn plain_href(from: &str, to: &str) -> String {
    utf8_percent_encode(&names::relative(from, to), SYNTAX).to_string()
}

/// A relative address in the form that `import` takes.
pub fn dotted(address: String) -> String {
    if is_path_specifier(&address) { address } else { format!("./{address}") }
}

pub fn is_path_specifier(specifier: &str) -> bool {
    ["./", "../", "/"].iter().any(|start| specifier.starts_with(start))
}

pub fn has_scheme(address: &str) -> bool {
    let rest = address.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+-.".contains(c));
    address.starts_with(|c: char| c.is_ascii_alphabetic()) && rest.starts_with(':')
}

pub fn may_be_on_disk(address: &str) -> bool {
    address.starts_with('/') || is_on_disk(address)
}

fn is_on_disk(address: &str) -> bool {
    after_prefix(address, "file:").is_some() || has_drive(address)
}

fn has_drive(address: &str) -> bool {
    matches!(address.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

fn is_version(parameter: &str) -> bool {
    parameter.starts_with("v=")
}
