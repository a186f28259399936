//! Runs the guard over what is about to leave the machine, and settles what it finds.

use guard::Finding;

use crate::{
    consent,
    error::{Error, Result},
    host::{Caller, credentials},
    text,
};

/// More findings than this are not worth a question each.
const MAX_QUESTIONS: usize = 5;
const MAX_NAMED: usize = 20;

pub struct Screening {
    heuristics: bool,
    findings: Vec<(String, Finding)>,
}

/// Proof that every finding was allowed by a person, or that there was none.
pub struct Cleared(());

impl Screening {
    /// Without `heuristics`, only the host's own credentials are looked for.
    pub fn new(heuristics: bool) -> Self {
        Self { heuristics, findings: Vec::new() }
    }

    /// `place` names the bytes to a reader. A value seen before is not reported again.
    pub fn check(&mut self, place: &str, bytes: &[u8]) {
        let holds = &mut credentials::held_in;
        let found = match self.heuristics {
            true => guard::screen(bytes, holds),
            false => guard::screen_held(bytes, holds).into_iter().collect(),
        };
        for finding in found {
            let same = |seen: &Finding| {
                seen.fingerprint == finding.fingerprint && seen.held == finding.held
            };
            // Past the limit the call is refused anyway.
            let room = finding.held || self.findings.len() <= MAX_NAMED;
            if room && !self.findings.iter().any(|(_, seen)| same(seen)) {
                self.findings.push((place.to_owned(), finding));
            }
        }
    }

    /// Checks names first, so that no message repeats one that is itself a secret, and sources
    /// before what was rendered from them, so that a finding names the line that its author can fix.
    pub fn check_files<'a>(
        &mut self,
        files: impl IntoIterator<Item = (&'a str, FileToScreen<'a>)>,
    ) {
        let mut files: Vec<_> = files.into_iter().collect();
        let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
        let found_before = self.findings.len();
        self.check("the list of file names", names.join("\n").as_bytes());
        let names_are_clean = self.findings.len() == found_before;
        files.sort_by_key(|(_, file)| file.rendered);
        for (name, file) in files {
            let place = match names_are_clean {
                true => text::file_name(file.origin.unwrap_or(name)),
                false => "one of the files".to_owned(),
            };
            self.check(&place, file.bytes);
        }
    }

    pub fn check_bundle(&mut self, files: &page::Files) {
        self.check_files(files.iter().map(|(name, file)| {
            let (origin, rendered) = (file.origin.as_deref(), file.rendered);
            (name.as_str(), FileToScreen { bytes: &file.bytes, origin, rendered })
        }));
    }

    pub fn is_clean(&self) -> bool {
        self.findings.is_empty()
    }

    /// What a dry run reports in place of asking.
    pub fn warnings(&self) -> Result<Vec<String>> {
        self.refuse_held()?;
        let warn = |found| format!("{}; publishing it needs a person's consent.", describe(found));
        Ok(self.findings.iter().map(warn).collect())
    }

    /// `exposure` completes "Allow it to be", as in "published at URL".
    pub fn settle(self, exposure: &str, caller: &Caller) -> Result<Cleared> {
        self.refuse_held()?;
        let allowed = |found| {
            let question = format!(
                "Possible secret: {}.\nAllow it to be {exposure} anyway? Refuse unless you know that it is harmless.",
                describe(found)
            );
            consent::person_allows(&question, caller)
        };
        if self.findings.len() <= MAX_QUESTIONS && self.findings.iter().all(allowed) {
            return Ok(Cleared(()));
        }
        let named: Vec<_> = self.findings.iter().take(MAX_NAMED).map(describe).collect();
        let more = if self.findings.len() > MAX_NAMED { "; and more" } else { "" };
        Err(Error::new(
            "secret-found",
            format!("Nothing was changed: {}{more}.", named.join("; ")),
            format!(
                "Remove each value or put a placeholder in its place. Only a person, at a prompt, can allow a false alarm, and at most {MAX_QUESTIONS} in one call."
            ),
        ))
    }

    fn refuse_held(&self) -> Result<()> {
        let Some((place, finding)) = self.findings.iter().find(|(_, finding)| finding.held) else {
            return Ok(());
        };
        Err(Error::new(
            "secret-found",
            format!("Nothing was changed: {place}, line {}, has {}.", finding.line, finding.kind),
            "Remove it. Nobody can allow this one.",
        ))
    }
}

pub struct FileToScreen<'a> {
    pub bytes: &'a [u8],
    pub origin: Option<&'a str>,
    pub rendered: bool,
}

fn describe((place, finding): &(String, Finding)) -> String {
    format!("{place}, line {}, has what looks like {}", finding.line, finding.kind)
}
