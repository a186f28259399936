//! The words in which a publish is put to the user.

use super::plan::{Plan, Proposal, Screened};
use crate::{
    consent,
    file_changes::{ChangedFile, FileChanges},
    github::Blob,
    text::{self, quoted},
};

impl consent::Plan for Screened {
    fn question(&self, room: usize) -> String {
        let Plan { proposal, creates_repository, turns_on_pages, .. } = &self.plan;
        let Proposal { spot, before, after, .. } = proposal;
        let brief = |words: &str| quoted(&text::shorten(words, room / 8));

        let mut opening = vec![proposal.readers()];
        opening.extend(
            [proposal.exposure_note(), proposal.privacy_note()]
                .into_iter()
                .flatten()
                .map(Into::into),
        );
        opening.push(self.plan.action(&brief(&after.title)));
        let was_described = before.as_ref().and_then(|before| before.edition.description.as_ref());
        if let Some(description) =
            after.description.as_ref().filter(|now| Some(*now) != was_described)
        {
            opening.push(format!("Description: {}.", brief(description)));
        }

        let location = &spot.snapshot.location;
        let mut closing = vec![match creates_repository {
            Some(visibility) => {
                format!("Creates the {} repository {}.", visibility.name(), location.repo)
            }
            None => format!("Commits to {} of {}.", location.branch, location.repo),
        }];
        closing.extend(turns_on_pages.then(|| "Turns on GitHub Pages there.".to_owned()));

        let taken = text::length(&opening.join(" ")) + text::length(&closing.join(" "));
        let files = proposal.file_changes().sentences(room.saturating_sub(taken));
        [opening, files, closing].concat().join("\n")
    }
}

impl Plan {
    fn action(&self, title: &str) -> String {
        let Proposal { before, restores, .. } = &self.proposal;
        match (before.as_ref().map(|before| before.record.rev), restores) {
            (None, _) => format!("Publish {title}."),
            (Some(_), _) if self.change.is_none() => format!("Finish publishing {title}."),
            (Some(rev), None) => {
                format!("Update {title}, replacing rev {rev} with rev {}.", rev + 1)
            }
            (Some(rev), Some(old)) => format!("Restore {title} to rev {old}, replacing rev {rev}."),
        }
    }
}

impl Proposal {
    pub fn exposure_note(&self) -> Option<&'static str> {
        (self.was_private && self.after.key.is_none()).then_some(consent::WAS_PRIVATE)
    }

    pub fn file_changes(&self) -> FileChanges {
        let mut changes = FileChanges::default();
        let earlier = self.before.as_ref().map(|before| &before.edition.files);
        for (name, blob) in self.changed() {
            let is_new = earlier.is_none_or(|files| !files.contains_key(name));
            let list = if is_new { &mut changes.added } else { &mut changes.replaced };
            list.push(self.sent_file(name, blob));
        }
        let gone =
            earlier.into_iter().flatten().filter(|(name, _)| !self.after.files.contains_key(*name));
        changes.removed = gone.map(|(name, blob)| ChangedFile::new(name, blob.size)).collect();
        changes.kept = self.after.files.len() - changes.added.len() - changes.replaced.len();
        changes
    }

    fn sent_file(&self, name: &str, blob: &Blob) -> ChangedFile {
        let file = ChangedFile::new(name, blob.size);
        let Some(origin) = self.origins.get(name) else { return file };
        let is_evident =
            |path: &String| origin.rendered || format!("/{path}").ends_with(&format!("/{name}"));
        let from = origin.path.clone().filter(|path| !is_evident(path));
        ChangedFile { from, referred_to: origin.referred_to, ..file }
    }

    /// No full stop follows the address, so that a client which makes it a link gets it whole.
    fn readers(&self) -> String {
        let address = match self.spot.has_address() {
            true => self.spot.link(&self.after),
            false => "an address that GitHub picks".into(),
        };
        match self.after.key {
            Some(_) => {
                format!("Only people with the whole link can read the page at {address} (private).")
            }
            None => format!("Anyone can read the page at {address} (public)."),
        }
    }
}
