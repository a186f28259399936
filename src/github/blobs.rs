//! File contents by git blob id: known ones are never fetched, and fetched ones are verified.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{
    Api, Repo,
    graphql::{Answer, Query},
    reply,
};
use crate::error::Result;

/// Enough at once to hide latency, and few enough to stop early if GitHub objects.
const WAVE: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct BlobId(String);

impl BlobId {
    pub fn of(bytes: &[u8]) -> Self {
        let mut hash = sha1_smol::Sha1::from(format!("blob {}\0", bytes.len()));
        hash.update(bytes);
        Self(hash.hexdigest())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    pub id: BlobId,
    pub size: u64,
}

#[derive(Default)]
pub struct Blobs(BTreeMap<BlobId, Vec<u8>>);

impl Blobs {
    /// Bytes that GitHub cut or re-encoded get another id, and so are never taken for the real ones.
    pub fn add(&mut self, bytes: Vec<u8>) -> Blob {
        let blob = Blob { id: BlobId::of(&bytes), size: bytes.len() as u64 };
        self.0.insert(blob.id.clone(), bytes);
        blob
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// The bytes of a blob that was added or fetched.
    pub fn bytes(&self, blob: &Blob) -> &[u8] {
        &self.0[&blob.id]
    }

    pub fn read(&mut self, api: &Api, repo: &Repo, blob: &Blob) -> Result<&[u8]> {
        self.fetch(api, repo, [blob])?;
        Ok(self.bytes(blob))
    }

    pub fn fetch<'a>(
        &mut self,
        api: &Api,
        repo: &Repo,
        blobs: impl IntoIterator<Item = &'a Blob>,
    ) -> Result<()> {
        let mut seen = BTreeSet::new();
        let is_new = |blob: &&'a Blob| !self.0.contains_key(&blob.id) && seen.insert(&blob.id);
        let missing: Vec<_> = blobs.into_iter().filter(is_new).collect();
        for wave in missing.chunks(WAVE) {
            let request = |blob: &&Blob| {
                api.get_raw(&format!("/repos/{repo}/git/blobs/{}", blob.id.0), blob.size)
            };
            for (blob, reply) in wave.iter().zip(api.send_all(wave.iter().map(request).collect())) {
                if self.add(reply?.success("send a file")?.into_bytes()).id != blob.id {
                    return Err(reply::unexpected(format!("file {} arrived altered", blob.id.0)));
                }
            }
        }
        Ok(())
    }
}

/// Those of the blobs that the repository has, whether or not a commit refers to them.
pub fn stored(api: &Api, repo: &Repo, ids: &[&BlobId]) -> Result<Vec<BlobId>> {
    let request = |group: &[&BlobId]| {
        let mut query = Query::default();
        let field = |(index, id): (usize, &&BlobId)| {
            format!("b{index}:object(oid:{}){{oid}}", query.variable("GitObjectID!", id.as_str()))
        };
        let fields: String = group.iter().enumerate().map(field).collect();
        let (owner, name) = (query.string(&repo.owner), query.string(&repo.name));
        query.request(api, &format!("repository(owner:{owner},name:{name}){{{fields}}}"))
    };
    let mut found = Vec::new();
    for (group, reply) in
        ids.chunks(WAVE).zip(api.send_all(ids.chunks(WAVE).map(request).collect()))
    {
        let data = Answer::read(reply?, &format!("show the files of {repo}"))?.data;
        for (index, &id) in group.iter().enumerate() {
            if !data["repository"][format!("b{index}")].is_null() {
                found.push(id.clone());
            }
        }
    }
    Ok(found)
}
