//! A real bare repository, read and written without running git.
//!
//! Everything stays loose: pushes are unpacked and nothing is ever collected.

mod object;
mod refs;
mod tree;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use hyper::body::Bytes;

pub use self::object::*;
pub use self::refs::is_valid_ref;
pub use self::tree::{Edit, EditError, is_valid_path};

const CONFIG: &str = "\
[core]\nrepositoryformatversion = 0\nbare = true
[gc]\nauto = 0
[receive]\nautogc = false\nunpackLimit = 2000000000\nfsckObjects = true
[http]\nreceivepack = true
";

pub struct Store {
    path: PathBuf,
    /// Objects never change, so this cannot go stale. Refs are always read from disk.
    cache: RefCell<HashMap<Oid, Object>>,
}

impl Store {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(path.join("objects"))?;
        fs::create_dir_all(path.join("refs/heads"))?;
        fs::write(path.join("config"), CONFIG)?;
        let store = Self { path, cache: RefCell::default() };
        store.set_default_branch("main");
        Ok(store)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn object_path(&self, oid: Oid) -> PathBuf {
        let hex = oid.to_string();
        self.path.join("objects").join(&hex[..2]).join(&hex[2..])
    }

    pub fn get(&self, oid: Oid) -> Option<Object> {
        if let Some(object) = self.cache.borrow().get(&oid) {
            return Some(object.clone());
        }
        let mut loose = Vec::new();
        let file = fs::File::open(self.object_path(oid)).ok()?;
        ZlibDecoder::new(file).read_to_end(&mut loose).ok()?;
        let object = Object::decode(loose.into())?;
        self.cache.borrow_mut().insert(oid, object.clone());
        Some(object)
    }

    pub fn put(&self, object: Object) -> Oid {
        let body = object.encode();
        let header = format!("{} {}\0", object.kind(), body.len());
        let mut hash = sha1_smol::Sha1::from(&header);
        hash.update(&body);
        let oid = Oid(hash.digest().bytes());
        let path = self.object_path(oid);
        if !path.exists() {
            write_loose(&path, &header, &body).expect("the temporary folder is writable");
        }
        self.cache.borrow_mut().insert(oid, object);
        oid
    }

    pub fn put_blob(&self, content: impl Into<Bytes>) -> Oid {
        self.put(Object::Blob(content.into()))
    }

    pub fn put_commit(&self, commit: Commit) -> Oid {
        self.put(Object::Commit(Arc::new(commit)))
    }

    pub fn blob(&self, oid: Oid) -> Option<Bytes> {
        if let Object::Blob(bytes) = self.get(oid)? { Some(bytes) } else { None }
    }

    pub fn tree(&self, oid: Oid) -> Option<Arc<[Entry]>> {
        if let Object::Tree(entries) = self.get(oid)? { Some(entries) } else { None }
    }

    pub fn commit(&self, oid: Oid) -> Option<Arc<Commit>> {
        if let Object::Commit(commit) = self.get(oid)? { Some(commit) } else { None }
    }

    /// A tree itself, or the tree of a commit.
    pub fn peel_to_tree(&self, oid: Oid) -> Option<Oid> {
        match self.get(oid)? {
            Object::Tree(_) => Some(oid),
            Object::Commit(commit) => Some(commit.tree),
            Object::Blob(_) => None,
        }
    }

    /// The commits that lead to `head`, newest first; with a path, those that changed it.
    pub fn history(&self, head: Oid, path: Option<&str>) -> Vec<Oid> {
        let version = |commit, path| self.find(commit, path).map(|entry| (entry.mode, entry.oid));
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut queue = VecDeque::from([head]);
        while let Some(oid) = queue.pop_front() {
            let Some(commit) = self.commit(oid).filter(|_| seen.insert(oid)) else { continue };
            if let Some(path) = path {
                let own = version(oid, path);
                if let Some(&same) = commit.parents.iter().find(|&&p| version(p, path) == own) {
                    queue.push_back(same);
                    continue;
                }
                if own.is_none() && commit.parents.is_empty() {
                    continue;
                }
            }
            found.push(oid);
            queue.extend(&commit.parents);
        }
        found
    }
}

fn write_loose(path: &Path, header: &str, body: &[u8]) -> io::Result<()> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(header.as_bytes())?;
    encoder.write_all(body)?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, encoder.finish()?)
}
