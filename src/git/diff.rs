//! Patches, a page at a time.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Repository,
    change::listed,
    command::{Command, fields, lossy, together},
    place::{Paths, below},
};
use crate::{
    error::{Error, Result},
    host::Door,
    text,
};

const PAGE_BYTES: usize = 30_000;
const MAX_UNTRACKED: usize = 20;

/// The same patch whatever the configuration says, made by no program but git.
pub(super) const PLAIN: [&str; 7] = [
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--ignore-submodules=dirty",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--find-renames",
];

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    pub files: Vec<FileSummary>,
    pub patch: String,
    /// Where the next page of the patch starts.
    pub next_offset: Option<usize>,
    /// Part of the diff is on no page: name fewer paths.
    pub truncated: bool,
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct FileSummary {
    pub path: String,
    pub from: Option<String>,
    /// Lines. Absent for a binary file.
    pub added: Option<u64>,
    pub removed: Option<u64>,
}

impl Repository<'_> {
    /// An untracked file is shown, as new, only under a path that is named.
    pub fn diff(&self, staged: bool, paths: &[String], offset: usize) -> Result<Diff> {
        let paths = self.place.paths(paths)?;
        let git_diff = || self.git("diff").args(PLAIN);
        let mut diff = Diff::default();
        diff.add(
            git_diff().args(["--relative"]).args(staged.then_some("--cached")),
            paths.arguments(),
        )?;
        let mut unreadable = Vec::new();
        if !staged && !paths.0.is_empty() {
            let untracked = self.untracked(&paths)?;
            diff.truncated |= untracked.len() > MAX_UNTRACKED;
            for path in untracked.into_iter().take(MAX_UNTRACKED) {
                // Alone, a dash means standard input.
                let path = if path == "-" { "./-".to_owned() } else { path };
                let before = diff.files.len();
                diff.add(
                    git_diff().args(["--no-index"]),
                    ["--", "/dev/null", &path].map(Into::into),
                )?;
                // Such as a link to a folder, or a name that is not UTF-8.
                unreadable.extend((diff.files.len() == before).then_some(path));
            }
        }
        let shown = |path: &str| {
            let names = diff.files.iter().flat_map(|file| file.from.iter().chain([&file.path]));
            path.is_empty() || names.chain(&unreadable).any(|name| below(path, name).is_some())
        };
        let unknown =
            self.not_tracked(Paths(paths.0.into_iter().filter(|path| !shown(path)).collect()))?;
        // The caller passes these names on to other tools, which start in its working folder.
        let quoted = |path: &String| text::quoted(&self.place.for_caller(path));
        for file in &mut diff.files {
            for path in file.from.iter_mut().chain([&mut file.path]) {
                *path = self.place.for_caller(path);
            }
        }
        if !unknown.is_empty() && !diff.truncated {
            diff.notes.push(format!(
                "Missing, ignored or not tracked: {}. Paths are names, not patterns.",
                listed(unknown.iter().map(quoted))
            ));
        }
        if !unreadable.is_empty() {
            let names = unreadable.iter().map(quoted);
            diff.notes.push(format!("New, and shown only once staged: {}.", listed(names)));
        }
        let page_bytes = if self.caller.door == Door::Panel {
            self.options.max_output_bytes as usize
        } else {
            PAGE_BYTES
        };
        diff.keep_page(offset, page_bytes)?;
        Ok(diff)
    }

    fn untracked(&self, paths: &Paths) -> Result<Vec<String>> {
        let listing = self
            .git("ls-files")
            .args(["-z", "--others", "--exclude-standard"])
            .args(paths.arguments())
            .run()?;
        Ok(fields(&listing).map(lossy).filter(|path| !path.ends_with('/')).collect())
    }
}

impl Diff {
    fn add(&mut self, command: Command, paths: impl IntoIterator<Item = String>) -> Result<()> {
        let paths: Vec<_> = paths.into_iter().collect();
        let [summary, patch] = together([
            command.clone().args(["--numstat", "-z"]).args(&paths),
            command.args(&paths),
        ])?;
        for output in [&summary, &patch] {
            match output.status {
                // Outside the index, 1 means that there are differences.
                Some(0 | 1) => {}
                Some(_) => return Err(output.failure()),
                None => self.truncated = true,
            }
        }
        for file in summaries(&summary.stdout) {
            // A conflicted file comes twice, first with no counts.
            self.files.pop_if(|last| last.path == file.path);
            self.files.push(file);
        }
        self.patch += &String::from_utf8_lossy(&patch.stdout);
        Ok(())
    }

    fn keep_page(&mut self, offset: usize, page_bytes: usize) -> Result<()> {
        let rest = self.patch.get(offset..).ok_or_else(|| {
            Error::argument(
                format!(
                    "offset {offset} is not in this patch of {}.",
                    text::count(self.patch.len(), "byte")
                ),
                "The files may have changed. Start again without offset.",
            )
        })?;
        let mut page = &rest[..rest.ceil_char_boundary(page_bytes.min(rest.len()))];
        if page.len() < rest.len() {
            page = page.rfind('\n').map_or(page, |end| &page[..=end]);
            self.next_offset = Some(offset + page.len());
        }
        self.patch = page.to_owned();
        Ok(())
    }
}

fn summaries(numstat: &[u8]) -> impl Iterator<Item = FileSummary> {
    let mut fields = fields(numstat).map(lossy);
    std::iter::from_fn(move || {
        let line = fields.next()?;
        let mut parts = line.splitn(3, '\t');
        let (added, removed) = (parts.next()?.parse().ok(), parts.next()?.parse().ok());
        let (from, path) = match parts.next()? {
            "" => (fields.next().filter(|from| from != "/dev/null"), fields.next()?),
            path => (None, path.to_owned()),
        };
        Some(FileSummary { path, from, added, removed })
    })
}
