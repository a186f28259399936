//! Screens paths and content for secrets, with no I/O of its own.

/// Why a path must not be published.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathRefusal {
    /// The file, or a folder above it, has a name that starts with a dot.
    Hidden,
    /// The name is one that credential files have.
    Credential,
}

/// Screens a relative path joined by `/`.
pub fn screen_path(_path: &str) -> Result<(), PathRefusal> {
    todo!()
}

/// Something that looks like a secret. It never holds the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// With its article, such as "a GitHub token".
    pub kind: &'static str,
    /// Counted from 1.
    pub line: usize,
    /// A credential that the host holds, which nobody may allow.
    pub held: bool,
    /// Equal for equal values, however encoded, so that one decision covers a source and its rendering.
    pub fingerprint: [u8; 20],
}

/// Finds secrets in a file's bytes. `holds` says whether bytes contain a credential of the host's.
pub fn screen(_bytes: &[u8], _holds: &mut dyn FnMut(&[u8]) -> bool) -> Vec<Finding> {
    todo!()
}

/// Like [`screen`], but looks only for the host's credentials.
pub fn screen_held(_bytes: &[u8], _holds: &mut dyn FnMut(&[u8]) -> bool) -> Option<Finding> {
    todo!()
}
