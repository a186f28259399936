//! Private links: GitHub holds only ciphertext, and the key rides in the link's fragment.
//! `docs/security.md` states the format.

mod key;

use serde::{Deserialize, Serialize};

pub use key::{Key, has_key, has_key_for, keep_key};

use super::{
    artifact::{Edition, INDEX},
    id::ArtifactId,
    manifest::Record,
    site,
    snapshot::Listing,
};
use crate::{
    error::{Error, Result},
    github::Blobs,
    sources::PageKind,
    wording,
};

/// Holds the encrypted edition. Its presence is what marks an artifact as private.
pub const SEALED_FILE: &str = "dsh-sealed-1.txt";
/// All that GitHub is told of a private page.
pub const PUBLIC_TITLE: &str = "Private page";

const PAGE_PURPOSE: &str = "dsh-pages 1 page";
const EDITION_PURPOSE: &str = "dsh-pages 1 edition";

/// The first line of a sealed edition. The files' bytes follow it, in its order.
#[derive(Serialize, Deserialize)]
struct Header {
    title: String,
    description: Option<String>,
    kind: PageKind,
    files: Vec<(String, usize)>,
}

pub fn is_sealed(record: &Record) -> bool {
    record.files.iter().any(|name| name == SEALED_FILE)
}

/// Browsers decrypt only over HTTPS.
pub fn link(url: &str, key: Option<&Key>) -> String {
    key.map_or_else(|| url.to_owned(), |key| format!("{}#{}", site::over_https(url), key.encoded()))
}

/// The files to store for an edition whose bytes are all in `blobs`, and the inliner's warnings.
pub fn seal(edition: &Edition, key: &Key, blobs: &mut Blobs) -> Result<(Listing, Vec<String>)> {
    let file = |blob| page::File {
        bytes: blobs.bytes(blob).to_vec(),
        origin: None,
        rendered: false,
        referred_to: false,
    };
    let files: page::Files =
        edition.files.iter().map(|(name, blob)| (name.clone(), file(blob))).collect();
    let (document, warnings) = page::inline(&files)?;
    let opener = opener(&key.encrypt(PAGE_PURPOSE, document.into_bytes()));

    let header = Header {
        title: edition.title.clone(),
        description: edition.description.clone(),
        kind: edition.kind,
        files: files.iter().map(|(name, file)| (name.clone(), file.bytes.len())).collect(),
    };
    let mut archive = serde_json::to_vec(&header).expect("the header has no maps");
    archive.push(b'\n');
    archive.extend(files.into_values().flat_map(|file| file.bytes));
    let stored = [(INDEX, opener), (SEALED_FILE, key.encrypt(EDITION_PURPOSE, archive))];
    Ok((
        stored.map(|(name, text)| (name.to_owned(), blobs.add(text.into_bytes()))).into(),
        warnings,
    ))
}

/// The page that visitors get, which decrypts the real one in their browser.
fn opener(ciphertext: &str) -> String {
    include_str!("opener/shell.html")
        .replace("{inside}", include_str!("opener/inside.js"))
        .replace("{outside}", include_str!("opener/outside.js"))
        .replace("{ciphertext}", ciphertext)
}

/// Tries the offered key, then those kept here. The files' bytes go into `blobs`.
pub fn unseal(
    id: &ArtifactId,
    sealed: &[u8],
    offered: Option<&Key>,
    blobs: &mut Blobs,
) -> Result<Edition> {
    let keys: Vec<_> = offered.cloned().into_iter().chain(key::kept_keys(id)?).collect();
    let opened =
        keys.iter().find_map(|key| unpack(&key.decrypt(EDITION_PURPOSE, sealed)?, key, blobs));
    opened.ok_or_else(|| {
        let cause = match keys.is_empty() {
            true => "its key is not on this machine and was not given whole",
            false => "no key here opens it: the key is wrong or was rotated, or the stored file was altered",
        };
        Error::new(
            "key-needed",
            format!("Artifact {id} is private, and {cause}."),
            format!(
                "{}, with all 43 characters after #.",
                wording::for_each(
                    "Pass its whole link as id",
                    "Name it by its whole link",
                    "Open it with its whole link"
                )
            ),
        )
    })
}

fn unpack(archive: &[u8], key: &Key, blobs: &mut Blobs) -> Option<Edition> {
    let (header, mut rest) = archive.split_at(archive.iter().position(|byte| *byte == b'\n')? + 1);
    let Header { title, description, kind, files } = serde_json::from_slice(header).ok()?;
    let file = |(name, size)| Some((name, blobs.add(rest.split_off(..size)?.to_vec())));
    let files = files.into_iter().map(file).collect::<Option<_>>()?;
    Some(Edition { title, description, kind, files, key: Some(key.clone()) })
}
