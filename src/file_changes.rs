//! What a change does to a page's files, in words that fit a given room however many there are.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::text::{self, count, file_name, size};

/// The least room that a list of names gets.
const SHORTEST_LIST: usize = 60;
const LONGEST_NAME: usize = 48;
/// From this many on, files of one type under one folder are counted together.
const SMALLEST_GROUP: usize = 4;

pub struct ChangedFile {
    pub name: String,
    pub bytes: u64,
    /// The workspace file that it is, if its name does not say so.
    pub from: Option<String>,
    pub referred_to: bool,
}

impl ChangedFile {
    pub fn new(name: &str, bytes: u64) -> Self {
        Self { name: name.into(), bytes, from: None, referred_to: true }
    }

    fn label(&self, spell: impl Fn(&str) -> String) -> String {
        let from = self.from.as_ref().map(|path| format!(", from {}", spell(path)));
        format!("{} ({}{})", spell(&self.name), size(self.bytes), from.unwrap_or_default())
    }
}

#[derive(Default)]
pub struct FileChanges {
    pub added: Vec<ChangedFile>,
    pub replaced: Vec<ChangedFile>,
    pub removed: Vec<ChangedFile>,
    pub kept: usize,
}

impl FileChanges {
    /// The totals, then the names: first those that a person would not expect, then what goes.
    pub fn sentences(&self, room: usize) -> Vec<String> {
        let mut sentences = self.totals();
        let sent = self.added.iter().chain(&self.replaced);
        let (expected, unexpected): (Vec<_>, Vec<_>) = sent.partition(|file| file.referred_to);
        let left = |sentences: &[String]| room.saturating_sub(text::length(&sentences.join(" ")));

        if !unexpected.is_empty() {
            let share = left(&sentences) / if self.removed.is_empty() { 1 } else { 2 };
            sentences.push(list(
                "Sends, though the page does not lead to them",
                &unexpected,
                share,
            ));
        }
        if !self.removed.is_empty() {
            let removed: Vec<_> = self.removed.iter().collect();
            sentences.push(list("Removes", &removed, left(&sentences)));
        }
        if !expected.is_empty() && left(&sentences) >= SHORTEST_LIST {
            let label = if unexpected.is_empty() { "Sends" } else { "Also sends" };
            sentences.push(list(label, &expected, left(&sentences)));
        }
        sentences
    }

    fn totals(&self) -> Vec<String> {
        let parts =
            [("Adds", &self.added), ("Replaces", &self.replaced), ("Removes", &self.removed)];
        let totals = parts.into_iter().filter(|(_, files)| !files.is_empty());
        let totals = totals.map(|(verb, files)| format!("{verb} {}.", total(files)));
        let kept =
            (self.kept > 0).then(|| format!("Keeps {} unchanged.", count(self.kept, "file")));
        let sentence = totals.chain(kept).collect::<Vec<_>>().join(" ");
        Vec::from_iter((!sentence.is_empty()).then_some(sentence))
    }
}

/// Such as `3 files (2.1 KiB)`.
pub fn total(files: &[ChangedFile]) -> String {
    format!("{} ({})", count(files.len(), "file"), size(files.iter().map(|file| file.bytes).sum()))
}

/// One sentence that names every file if there is room. Otherwise it names the odd ones, and counts the rest.
pub fn list(label: &str, files: &[&ChangedFile], room: usize) -> String {
    let sentence = |items: &[String]| format!("{label}: {}.", items.join("; "));
    let room = room.max(label.len() + SHORTEST_LIST);
    let whole = sentence(&files.iter().map(|file| file.label(file_name)).collect::<Vec<_>>());
    if text::length(&whole) <= room {
        return whole;
    }
    let (mut items, mut unnamed) = (Vec::new(), files.len());
    let with_rest = |items: &[String], unnamed: usize| {
        let rest = (unnamed > 0).then(|| format!("and {unnamed} more"));
        sentence(&items.iter().cloned().chain(rest).collect::<Vec<_>>())
    };
    for group in oddest_first(files) {
        items.push(describe(&group));
        if items.len() > 1 && text::length(&with_rest(&items, unnamed - group.len())) > room {
            items.pop();
            break;
        }
        unnamed -= group.len();
    }
    with_rest(&items, unnamed)
}

/// Data comes before the makings of a page, a single file before a crowd, and large before small.
fn oddest_first<'a>(files: &[&'a ChangedFile]) -> Vec<Vec<&'a ChangedFile>> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for &file in files {
        alike.entry(folder_and_extension(&file.name)).or_default().push(file);
    }
    let mut groups = Vec::new();
    for group in alike.into_values() {
        match group.len() < SMALLEST_GROUP {
            true => groups.extend(group.into_iter().map(|file| vec![file])),
            false => groups.push(group),
        }
    }
    groups
        .sort_by_key(|group| (makes_a_page(&group[0].name), group.len(), Reverse(group[0].bytes)));
    groups
}

fn describe(group: &[&ChangedFile]) -> String {
    if let [file] = group {
        return file.label(short_name);
    }
    let (folder, extension) = folder_and_extension(&group[0].name);
    let kind = extension.map_or("other".into(), |extension| short_name(&format!(".{extension}")));
    let place = folder.map(|folder| format!(" under {}/", short_name(folder)));
    format!("{} {kind} files{}", group.len(), place.unwrap_or_default())
}

fn folder_and_extension(name: &str) -> (Option<&str>, Option<&str>) {
    let extension = name.rsplit_once('.').map(|(_, end)| end).filter(|end| !end.contains('/'));
    (name.split_once('/').map(|(folder, _)| folder), extension)
}

fn makes_a_page(name: &str) -> bool {
    const TYPES: [&str; 7] =
        ["text/html", "text/css", "text/javascript", "image/", "font/", "audio/", "video/"];
    page::Kind::of_path(name).is_some()
        || TYPES.iter().any(|start| page::media_type(name).starts_with(start))
}

/// A long path keeps its end, which says what the file is.
fn short_name(name: &str) -> String {
    match name.char_indices().nth_back(LONGEST_NAME) {
        Some((start, _)) => file_name(&format!("...{}", &name[start..])),
        None => file_name(name),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn files(names: impl IntoIterator<Item = String>, referred_to: bool) -> Vec<ChangedFile> {
        names
            .into_iter()
            .map(|name| ChangedFile { referred_to, ..ChangedFile::new(&name, 10) })
            .collect()
    }

    #[test]
    fn one_odd_file_stands_out_among_hundreds() {
        let mut added = files((0..80).map(|n| format!("guide/{n}.html")), true);
        added.extend(files((0..300).map(|n| format!("img/{n}.png")), false));
        added.extend(files(["img/users.sqlite".into()], false));
        let removed = files(["old.md".into()], true);
        assert_eq!(
            FileChanges { added, removed, kept: 2, ..Default::default() }.sentences(400),
            [
                "Adds 381 files (3.7 KiB). Removes 1 file (10 B). Keeps 2 files unchanged.",
                "Sends, though the page does not lead to them: img/users.sqlite (10 B); 300 .png files under img/.",
                "Removes: old.md (10 B).",
                "Also sends: 80 .html files under guide/.",
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_list_fits_its_room_and_accounts_for_every_file(
            names in prop::collection::btree_set("([ab]/|报告 ){0,20}[x-z]{1,3}(\\.(csv|png|md))?", 1..40),
            room in 100_usize..600,
        ) {
            let all = files(names.iter().cloned(), true);
            let all: Vec<_> = all.iter().collect();
            let brief = list("Sends", &all, room);
            prop_assert!(text::length(&brief) <= room, "{brief}");
            let stands_for = |item: &str| item.trim_start_matches("and ").split(' ').next()?.parse().ok();
            let items = brief["Sends: ".len()..].split("; ");
            prop_assert_eq!(items.map(|item| stands_for(item).unwrap_or(1)).sum::<usize>(), names.len());

            let whole = list("Sends", &all, usize::MAX);
            prop_assert!(names.iter().all(|name| whole.contains(name)));
        }
    }
}
