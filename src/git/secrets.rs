//! Screens what a commit or a push adds, with the guard that screens pages.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Repository,
    command::{Command, fields, lossy},
    diff,
    log::Commit,
    repository::short,
};
use crate::{
    error::{Error, Result},
    screening::Screening,
    text, wording,
};

pub const MAX_SCREENED_BYTES: u32 = 128 << 20;

/// `--text`, since an attribute can make any file pass for binary.
const ADDITIONS: [&str; 5] =
    ["--patch", "--text", "--unified=0", "--irreversible-delete", "--no-relative"];

impl Repository<'_> {
    pub(super) fn screen_staged(&self, screening: &mut Screening) -> Result<()> {
        if self.operation()? == Some("merge")
            && let Some(theirs) = self.resolve("MERGE_HEAD")?
        {
            return self.screen_merge([["--cached", "HEAD"], ["--cached", &theirs]], "", screening);
        }
        let patch = additions(self.git("diff").args(["--cached"]))?;
        for_each_addition(&patch, |place, added| screening.check(place, added));
        Ok(())
    }

    /// Only the lines that both `diffs` add. The others are in a parent, and go out with that.
    fn screen_merge(
        &self,
        diffs: [[&str; 2]; 2],
        suffix: &str,
        screening: &mut Screening,
    ) -> Result<()> {
        let [ours, theirs] = diffs.map(|sides| self.git("diff").args(sides));
        let mut new_to_them = BTreeMap::<String, Vec<Vec<u8>>>::new();
        for_each_addition(&additions(theirs)?, |place, added| {
            new_to_them.entry(place.into()).or_default().push(added.into());
        });
        for_each_addition(&additions(ours)?, |place, added| {
            let Some(files) = new_to_them.get(place) else { return };
            let new: BTreeSet<_> = files.iter().flat_map(|added| lines(added)).collect();
            let both = lines(added).flat_map(|line| if new.contains(line) { line } else { b"\n" });
            screening.check(&format!("{place}{suffix}"), &both.copied().collect::<Vec<_>>());
        });
        Ok(())
    }

    /// Each commit by itself: a secret that a later one removes is still in the history.
    pub(super) fn screen_commits(
        &self,
        commits: &[Commit],
        screening: &mut Screening,
    ) -> Result<()> {
        if commits.is_empty() {
            return Ok(());
        }
        let log = self.log_of(commits);
        let messages =
            log.clone().args(["-z", "--format=%B"]).max_output(MAX_SCREENED_BYTES).run()?;
        for (commit, message) in commits.iter().rev().zip(fields(&messages)) {
            screening.check(&format!("the message of commit {}", short(&commit.id)), message);
        }
        let patch = additions(log.args(["--root", "--cc", "--format=commit %H"]))?;
        for_each_addition(&patch, |place, added| screening.check(place, added));
        for merge in merges_with_binary_files(&patch) {
            let [first, second] = [1, 2].map(|parent| format!("{merge}^{parent}"));
            let suffix = format!(" in commit {}", short(&merge));
            self.screen_merge([[&first, &merge], [&second, &merge]], &suffix, screening)?;
        }
        Ok(())
    }
}

/// A combined diff ignores `--text`.
fn merges_with_binary_files(patch: &[u8]) -> Vec<String> {
    let (mut merges, mut commit) = (Vec::new(), None);
    for line in lines(patch) {
        if let Some(id) = line.strip_prefix(b"commit ") {
            commit = Some(lossy(id.trim_ascii()));
        } else if line.starts_with(b"Binary files ") {
            merges.extend(commit.take());
        }
    }
    merges
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

fn additions(command: Command) -> Result<Vec<u8>> {
    let output = command
        .args(diff::PLAIN)
        .args(ADDITIONS)
        .args(["--"])
        .max_output(MAX_SCREENED_BYTES)
        .output()?;
    if output.status.is_none() {
        return Err(Error::new(
            "too-large",
            format!(
                "The changes are over {}, too much to screen for secrets.",
                text::size(MAX_SCREENED_BYTES.into())
            ),
            format!(
                "Work in smaller steps, or {}take this one with git itself.",
                wording::have_user()
            ),
        ));
    }
    output.success()
}

/// Visits each file's added lines, at their own line numbers and with the other lines left blank.
fn for_each_addition(patch: &[u8], mut visit: impl FnMut(&str, &[u8])) {
    let (mut commit, mut place) = (String::new(), String::new());
    let mut added = Vec::new();
    let mut next_line = 1;
    // One for each parent, and none outside a hunk.
    let mut columns = 0;
    let mut after_addition = false;
    for line in lines(patch).chain([b"diff ".as_slice()]) {
        if line.starts_with(b"diff ") || line.starts_with(b"commit ") {
            if !added.is_empty() {
                visit(&place, &added);
                added.clear();
            }
            (next_line, columns) = (1, 0);
            if let Some(id) = line.strip_prefix(b"commit ") {
                commit = format!(" in commit {}", short(&lossy(id)));
            }
        } else if line.starts_with(b"@@") {
            columns = line.iter().take_while(|&&byte| byte == b'@').count() - 1;
            let start = hunk_start(line).unwrap_or(next_line).max(next_line);
            added.resize(added.len() + start - next_line, b'\n');
            next_line = start;
        } else if columns == 0 {
            if let Some(name) = line.strip_prefix(b"+++ ") {
                let name = lossy(name);
                let name = name.trim_end_matches(['\n', '\t']).trim_matches('"');
                place = text::file_name(name.strip_prefix("b/").unwrap_or(name)) + &commit;
            }
        } else if line.starts_with(b"\\") {
            // "No newline at end of file": an archive must keep its exact bytes.
            added.pop_if(|_| after_addition);
        } else if let Some((marks, content)) = line.split_at_checked(columns)
            && !marks.contains(&b'-')
        {
            let is_new = marks.iter().all(|&mark| mark == b'+');
            added.extend_from_slice(if is_new { content } else { b"\n" });
            next_line += 1;
        }
        after_addition = line.starts_with(b"+");
    }
}

fn hunk_start(header: &[u8]) -> Option<usize> {
    let header = String::from_utf8_lossy(header);
    header.split_once(" +")?.1.split([',', ' ']).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn added_lines_keep_their_numbers_and_cannot_pass_for_headers() {
        let patch = "commit 0123456789abc\n\ndiff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -2 +2,2 @@ +9\n-old\n+++ b/x\n+diff y\n\
            @@ -5 +6 @@\n-end\n\\ No newline at end of file\n+last\n\\ No newline at end of file\n\
            diff --cc m\n+++ b/m\n@@@ -1,1 -1,1 +1,2 @@@\n- ours\n +theirs\n++new\n";
        let mut seen = Vec::new();
        super::for_each_addition(patch.as_bytes(), |place, added| {
            seen.push(format!("{place}: {}", super::lossy(added)))
        });
        assert_eq!(
            seen,
            [
                "a in commit 0123456789: \n++ b/x\ndiff y\n\n\nlast",
                "m in commit 0123456789: \nnew\n"
            ]
        );
    }
}
