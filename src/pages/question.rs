//! The words in which a publish is put to the user.

use std::collections::BTreeMap;

use super::plan::{Origin, Plan, Proposal, Screened};
use crate::{
    consent,
    text::{self, count, file_name, quoted, size},
};

/// Past this many, files are counted by folder.
const MAX_NAMED_FILES: usize = 100;

impl consent::Plan for Screened {
    fn question(&self) -> String {
        let Plan { proposal, change, creates_repository, turns_on_pages } = &self.plan;
        let Proposal { spot, before, after, .. } = proposal;
        let (what, readers) = match after.key {
            Some(_) => ("private link", "Only people with the whole link can read it."),
            None => ("public page", "Anyone can read it."),
        };
        let title = quoted(&after.title);
        let page = match spot.has_address() {
            true => format!("{what} {} titled {title}", spot.link(after)),
            false => format!("a {what} titled {title}, at an address that GitHub picks"),
        };
        let opening = match (before.as_ref().map(|before| before.record.rev), proposal.restores) {
            (None, _) => format!("Publish {page}."),
            (Some(_), _) if change.is_none() => format!("Finish publishing {page}."),
            (Some(rev), None) => {
                format!("Update {page}, replacing rev {rev} with rev {}.", rev + 1)
            }
            (Some(rev), Some(old)) => format!("Restore {page} to rev {old}, replacing rev {rev}."),
        };
        let mut lines = vec![opening];
        lines.extend(
            after.description.as_ref().map(|text| format!("Description: {}.", quoted(text))),
        );
        lines.extend(files(proposal));
        let location = &spot.snapshot.location;
        lines.push(match creates_repository {
            Some(visibility) => {
                format!("Creates the {} repository {}.", visibility.name(), location.repo)
            }
            None => format!("Commits to {} of {}.", location.branch, location.repo),
        });
        lines.extend(turns_on_pages.then(|| "Turns on GitHub Pages there.".to_owned()));
        lines.extend(proposal.exposure_note().map(str::to_owned));
        lines.push(readers.to_owned());
        lines.extend(proposal.privacy_note().map(str::to_owned));
        lines.join("\n")
    }
}

impl Proposal {
    pub fn exposure_note(&self) -> Option<&'static str> {
        (self.was_private && self.after.key.is_none()).then_some(consent::WAS_PRIVATE)
    }
}

fn files(proposal: &Proposal) -> Vec<String> {
    let changed: Vec<_> =
        proposal.changed().map(|(name, blob)| (name.as_str(), blob.size)).collect();
    let removed: Vec<_> = proposal.removed().map(String::as_str).collect();
    let kept = proposal.after.files.len() - changed.len();
    let mut lines = Vec::new();
    if !changed.is_empty() {
        let describe = |&(name, bytes): &(&str, u64)| {
            let origin = match proposal.origins.get(name) {
                Some(Origin { rendered: true, .. }) => ", rendered".to_owned(),
                Some(Origin { path: Some(path), .. }) if path != name => {
                    format!(", from {}", file_name(path))
                }
                Some(Origin { path: None, .. }) => ", inline".to_owned(),
                _ => String::new(),
            };
            format!("{} ({}{origin})", file_name(name), size(bytes))
        };
        let listed = match changed.len() <= MAX_NAMED_FILES {
            true => changed.iter().map(describe).collect::<Vec<_>>().join("; "),
            false => by_folder(changed.iter().map(|(name, _)| *name)),
        };
        let total = size(changed.iter().map(|(_, bytes)| bytes).sum());
        lines.push(format!("Sends {}, {total} in all: {listed}.", count(changed.len(), "file")));
    }
    if !removed.is_empty() {
        lines.push(format!("Removes {}: {}.", count(removed.len(), "file"), names(&removed)));
    }
    if kept > 0 {
        lines.push(format!("Keeps {} unchanged.", count(kept, "file")));
    }
    lines
}

pub fn names(names: &[&str]) -> String {
    match names.len() <= MAX_NAMED_FILES {
        true => names.iter().map(|name| file_name(name)).collect::<Vec<_>>().join("; "),
        false => by_folder(names.iter().copied()),
    }
}

/// Counts files by top folder and type, so that one odd file among a thousand still stands out.
fn by_folder<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for name in names {
        let folder = name.split_once('/').map(|(folder, _)| folder);
        let extension =
            name.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map(|(_, end)| end);
        groups.entry((folder, extension)).or_default().push(name);
    }
    if groups.len() > MAX_NAMED_FILES {
        for ((_, extension), names) in std::mem::take(&mut groups) {
            groups.entry((None, extension)).or_default().extend(names);
        }
    }
    let describe = |((folder, extension), names): ((Option<&str>, Option<&str>), Vec<&str>)| {
        if names.len() <= 3 {
            return self::names(&names);
        }
        let kind =
            extension.map_or_else(|| "other".to_owned(), |end| text::file_name(&format!(".{end}")));
        let place =
            folder.map(|folder| format!(" under {}/", file_name(folder))).unwrap_or_default();
        format!("{} {kind} files{place}", names.len())
    };
    groups.into_iter().map(describe).collect::<Vec<_>>().join("; ")
}
