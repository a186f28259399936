//! AES-256-GCM keys, and the files that keep them.

use aes_gcm::{AeadInOut, Aes256Gcm, KeyInit};
use base64_simd::{STANDARD, URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};

use crate::{error::Result, host, pages::id::ArtifactId, state};

const NONCE_BYTES: usize = 12;

#[derive(Clone, PartialEq)]
pub struct Key([u8; 32]);

impl Key {
    /// Chat programs take `_` in a link for emphasis. Avoiding it costs one bit of 256.
    pub fn generate() -> Self {
        loop {
            let key = Self(host::random());
            if !key.encoded().contains('_') {
                return key;
            }
        }
    }

    pub fn parse(encoded: &str) -> Option<Self> {
        URL_SAFE_NO_PAD.decode_to_vec(encoded).ok()?.try_into().ok().map(Self)
    }

    pub fn encoded(&self) -> String {
        URL_SAFE_NO_PAD.encode_to_string(self.0)
    }

    /// Base64 of a fresh nonce, the ciphertext and its tag. `purpose` is the associated data.
    pub(super) fn encrypt(&self, purpose: &str, mut bytes: Vec<u8>) -> String {
        let nonce = host::random::<NONCE_BYTES>();
        Aes256Gcm::new(&self.0.into())
            .encrypt_in_place(&nonce.into(), purpose.as_bytes(), &mut bytes)
            .expect("a page is far below the cipher's limit");
        // The nonce is a whole number of base64 groups, so the two encodings join into one.
        let mut encoded = STANDARD.encode_to_string(nonce);
        STANDARD.encode_append(bytes, &mut encoded);
        encoded
    }

    pub(super) fn decrypt(&self, purpose: &str, encoded: &[u8]) -> Option<Vec<u8>> {
        let mut bytes = STANDARD.decode_to_vec(encoded).ok()?;
        let nonce = *bytes.first_chunk::<NONCE_BYTES>()?;
        bytes.drain(..NONCE_BYTES);
        let cipher = Aes256Gcm::new(&self.0.into());
        cipher.decrypt_in_place(&nonce.into(), purpose.as_bytes(), &mut bytes).ok()?;
        Some(bytes)
    }
}

/// Every key that an artifact has had here, oldest first, so that old revisions still open.
#[derive(Default, Serialize, Deserialize)]
struct Keys {
    keys: Vec<String>,
}

fn file(id: &ArtifactId) -> String {
    format!("keys/{id}.json")
}

pub fn keep_key(id: &ArtifactId, key: &Key) -> Result<()> {
    let key = key.encoded();
    state::update(&file(id), |kept: &mut Keys| {
        if !kept.keys.contains(&key) {
            kept.keys.push(key.clone());
        }
    })
}

pub fn has_key(id: &ArtifactId) -> Result<bool> {
    Ok(state::slot(&file(id)).read()?.is_some())
}

/// For an id, or a link that ends in one.
pub fn has_key_for(reference: &str) -> Result<bool> {
    let last = reference.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    ArtifactId::parse(last).map_or(Ok(false), |id| has_key(&id))
}

/// Newest first.
pub(super) fn kept_keys(id: &ArtifactId) -> Result<Vec<Key>> {
    Ok(state::load::<Keys>(&file(id))?
        .keys
        .iter()
        .rev()
        .filter_map(|key| Key::parse(key))
        .collect())
}
