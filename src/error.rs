/// A failure as its reader needs it: a stable code, the cause in plain words and the next step.
#[derive(Clone, Debug)]
pub struct Error {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(code: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    pub fn argument(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new("invalid-argument", message, hint)
    }
}

/// Cause and next step together, for a warning or a note.
impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.message, self.hint)
    }
}

impl From<page::Error> for Error {
    fn from(error: page::Error) -> Self {
        Self::new(error.code, error.message, error.hint)
    }
}

impl From<Error> for page::Error {
    fn from(Error { code, message, hint }: Error) -> Self {
        Self { code, message, hint }
    }
}
