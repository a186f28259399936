//! Git's objects and their encoding.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use hyper::body::Bytes;

pub const FILE: u32 = 0o100_644;
pub const FOLDER: u32 = 0o040_000;
pub const SYMLINK: u32 = 0o120_000;
pub const SUBMODULE: u32 = 0o160_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Oid(pub(super) [u8; 20]);

impl Oid {
    pub fn parse(hex: &str) -> Option<Self> {
        if hex.len() != 40 || !hex.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        Some(Self(hex.parse::<sha1_smol::Digest>().ok()?.bytes()))
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl serde::Serialize for Oid {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Arc<str>,
    pub mode: u32,
    pub oid: Oid,
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        self.mode == FOLDER
    }

    pub fn kind(&self) -> &'static str {
        match self.mode {
            FOLDER => "tree",
            SUBMODULE => "commit",
            _ => "blob",
        }
    }

    /// Git sorts a folder as if its name ended in a slash.
    pub(super) fn order(&self, name: &str, folder: bool) -> Ordering {
        let own = self.name.bytes().chain(self.is_folder().then_some(b'/'));
        own.cmp(name.bytes().chain(folder.then_some(b'/')))
    }
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    pub email: String,
    pub seconds: i64,
}

impl Signature {
    pub fn now(name: &str, email: &str) -> Self {
        let clean = |text: &str| text.replace(['<', '>', '\n', '\0'], "").trim().to_owned();
        Self { name: clean(name), email: clean(email), seconds: now() }
    }

    fn parse(line: &str) -> Option<Self> {
        let (name, rest) = line.split_once(" <")?;
        let (email, time) = rest.split_once("> ")?;
        let seconds = time.split(' ').next()?.parse().ok()?;
        Some(Self { name: name.into(), email: email.into(), seconds })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} <{}> {} +0000", self.name, self.email, self.seconds)
    }
}

pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
}

pub fn iso_time(seconds: i64) -> String {
    jiff::Timestamp::from_second(seconds).unwrap_or_default().to_string()
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub tree: Oid,
    pub parents: Vec<Oid>,
    pub author: Signature,
    pub committer: Signature,
    pub message: String,
}

#[derive(Clone, Debug)]
pub enum Object {
    Blob(Bytes),
    Tree(Arc<[Entry]>),
    Commit(Arc<Commit>),
}

impl Object {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Blob(_) => "blob",
            Self::Tree(_) => "tree",
            Self::Commit(_) => "commit",
        }
    }

    pub(super) fn encode(&self) -> Bytes {
        match self {
            Self::Blob(bytes) => bytes.clone(),
            Self::Tree(entries) => {
                let mut out = Vec::new();
                for Entry { name, mode, oid } in entries.iter() {
                    out.extend_from_slice(format!("{mode:o} {name}\0").as_bytes());
                    out.extend_from_slice(&oid.0);
                }
                out.into()
            }
            Self::Commit(commit) => {
                let Commit { tree, parents, author, committer, message } = &**commit;
                let parents: String = parents.iter().map(|oid| format!("parent {oid}\n")).collect();
                format!("tree {tree}\n{parents}author {author}\ncommitter {committer}\n\n{message}")
                    .into()
            }
        }
    }

    /// Reads an inflated loose object.
    pub(super) fn decode(loose: Bytes) -> Option<Self> {
        let body = loose.slice(loose.iter().position(|&byte| byte == 0)? + 1..);
        match loose.split(|&byte| byte == b' ').next()? {
            b"blob" => Some(Self::Blob(body)),
            b"tree" => decode_tree(&body),
            b"commit" => decode_commit(&String::from_utf8_lossy(&body)),
            _ => None,
        }
    }
}

fn decode_tree(mut rest: &[u8]) -> Option<Object> {
    let mut entries = Vec::new();
    while !rest.is_empty() {
        let end = rest.iter().position(|&byte| byte == 0)?;
        let label = String::from_utf8_lossy(&rest[..end]);
        let (mode, name) = label.split_once(' ')?;
        let (oid, tail) = rest[end + 1..].split_first_chunk()?;
        let mode = u32::from_str_radix(mode, 8).ok()?;
        entries.push(Entry { name: name.into(), mode, oid: Oid(*oid) });
        rest = tail;
    }
    Some(Object::Tree(entries.into()))
}

fn decode_commit(text: &str) -> Option<Object> {
    let (head, message) = text.split_once("\n\n")?;
    let values = |key: &'static str| head.lines().filter_map(move |line| line.strip_prefix(key));
    Some(Object::Commit(Arc::new(Commit {
        tree: Oid::parse(values("tree ").next()?)?,
        parents: values("parent ").filter_map(Oid::parse).collect(),
        author: Signature::parse(values("author ").next()?)?,
        committer: Signature::parse(values("committer ").next()?)?,
        message: message.into(),
    })))
}
