//! Replaces an artifact. What it displaces is kept first, and the swap fails if that has changed
//! meanwhile, so neither a race nor a kill loses a document.

use super::{
    Shelf,
    document::{self, Document},
    name::Name,
    origin, promote,
    records::{self, Kind},
    render::{Input, Renderer},
    revisions::Revisions,
};
use crate::{
    error::{Error, Result},
    host::{
        self, Door,
        store::{Expected, File},
    },
    sources::PageKind,
    text,
};

const MAX_ATTEMPTS: u32 = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Created,
    Replaced,
    Unchanged,
}

pub struct Wish {
    pub input: Input,
    pub kind: Option<Kind>,
    pub format: Option<PageKind>,
    /// Nobody chose the draft's name: it is the file's.
    pub is_named_after_file: bool,
}

pub struct Draft {
    pub document: Document,
    pub kind: Kind,
    pub warnings: Vec<String>,
    /// The title of what it replaces, if that is another.
    pub replaced_title: Option<String>,
}

impl Shelf<'_> {
    pub fn write(&self, name: &Name, wish: &Wish) -> Result<(Draft, Change)> {
        let written = retrying(name, || {
            let current = Current::read(name)?;
            let draft = self.draft(&current, wish)?;
            if current.bytes().is_none() {
                // These may be left from an earlier artifact of this name.
                origin::forget(name)?;
                records::set_kind(name, draft.kind)?;
            }
            if let Input::File(path) = &wish.input {
                origin::remember(name, path, self.caller)?;
            }
            if let (Door::Agent, Some(session)) = (self.caller.door, &self.caller.session) {
                records::add_session(name, session)?;
            }
            let change =
                current.replace(&draft.document.to_bytes(), self.options.max_revisions > 0)?;
            Ok(change.map(|change| (draft, change)))
        })?;
        if let Some(kind) = wish.kind {
            records::set_kind(name, kind)?;
        }
        self.prune(name)?;
        Ok(written)
    }

    pub fn dry_run(&self, name: &Name, wish: &Wish) -> Result<(Draft, Change)> {
        let current = Current::read(name)?;
        let draft = self.draft(&current, wish)?;
        let change = match current.bytes() {
            None => Change::Created,
            Some(bytes) if bytes == draft.document.to_bytes() => Change::Unchanged,
            Some(_) => Change::Replaced,
        };
        Ok((draft, change))
    }

    fn draft(&self, current: &Current, wish: &Wish) -> Result<Draft> {
        let name = current.name;
        if let Input::File(path) = &wish.input
            && wish.is_named_after_file
            && current.bytes().is_some()
        {
            origin::refuse_another(name, path)?;
        }
        let kind = match (wish.kind, current.bytes()) {
            (None, Some(_)) => records::kind(name)?,
            (kind, _) => kind.unwrap_or_default(),
        };
        let mut renderer =
            Renderer { shelf: self, name, kind, format: wish.format, warnings: Vec::new() };
        let document = renderer.render(&wish.input, current.bytes())?;
        let mut warnings = renderer.warnings;
        warnings.extend(promote::cautions(&document.html, kind));
        let earlier = current.bytes().and_then(document::title_of_file);
        let replaced_title = earlier.filter(|title| document.title().as_ref() != Some(title));
        Ok(Draft { document, kind, warnings, replaced_title })
    }

    /// Returns the title, and what changed. Nobody is asked, so what it displaces is always kept.
    pub fn restore(&self, name: &Name, id: &str) -> Result<(Option<String>, Change)> {
        let bytes = Revisions::of(name)?.read(id)?;
        let change = retrying(name, || Current::read(name)?.replace(&bytes, true))?;
        self.prune(name)?;
        Ok((document::title_of_file(&bytes), change))
    }

    /// With history off, the revisions from before stay.
    fn prune(&self, name: &Name) -> Result<()> {
        match self.options.max_revisions {
            0 => Ok(()),
            limit => Revisions::of(name)?.prune(limit),
        }
    }
}

/// An artifact as a writer found it.
struct Current<'a> {
    name: &'a Name,
    revisions: Revisions<'a>,
    modified: u64,
    file: Option<File>,
}

impl<'a> Current<'a> {
    fn read(name: &'a Name) -> Result<Self> {
        let slot = super::slot(name);
        let revisions = Revisions::of(name)?;
        let time = || -> Result<_> { Ok(slot.entries()?.first().map(|file| file.modified)) };
        // Rivals keep the same content once only if they agree on its time.
        let (modified, file) = retrying(name, || {
            let (modified, file) = (time()?, slot.read()?);
            Ok((time()? == modified).then_some((modified, file)))
        })?;
        Ok(Self { name, revisions, modified: modified.unwrap_or_else(host::runtime::now), file })
    }

    fn bytes(&self) -> Option<&[u8]> {
        self.file.as_ref().map(|file| file.bytes.as_slice())
    }

    /// `None` if another writer got there first. The same bytes are written too, to renew their time.
    fn replace(self, bytes: &[u8], keeps_revision: bool) -> Result<Option<Change>> {
        let (expected, change) = match self.file {
            None => (Expected::Absent, Change::Created),
            Some(old) if old.bytes == bytes => (Expected::Version(old.version), Change::Unchanged),
            Some(old) => {
                if keeps_revision {
                    self.revisions.keep(&old.bytes, self.modified)?;
                }
                (Expected::Version(old.version), Change::Replaced)
            }
        };
        Ok(super::slot(self.name).swap(&expected, Some(bytes))?.then_some(change))
    }
}

fn retrying<T>(name: &Name, mut attempt: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    for failures in 0..MAX_ATTEMPTS {
        if let Some(done) = attempt()? {
            return Ok(done);
        }
        host::back_off(failures, 4, 200);
    }
    Err(Error::new(
        "conflict",
        format!("Other processes kept changing {}.", text::quoted(&name.file())),
        "Try again, or write under another name.",
    ))
}
