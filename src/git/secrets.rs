//! Screens what a commit or a push adds, with the guard that screens pages.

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
        screen_patch(self.git("diff").args(["--cached"]), screening)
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
        screen_patch(log.args(["--root", "--cc", "--format=commit %H"]), screening)
    }
}

fn screen_patch(command: Command, screening: &mut Screening) -> Result<()> {
    let output =
        command.args(diff::PLAIN).args(ADDITIONS).max_output(MAX_SCREENED_BYTES).output()?;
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
    for_each_addition(&output.success()?, |place, added| screening.check(place, added));
    Ok(())
}

/// Visits each file's added lines, at their own line numbers and with the other lines left blank.
fn for_each_addition(patch: &[u8], mut visit: impl FnMut(&str, &[u8])) {
    let (mut commit, mut place) = (String::new(), String::new());
    let mut added = Vec::new();
    let mut next_line = 1;
    // One for each parent, and none outside a hunk.
    let mut columns = 0;
    let mut after_addition = false;
    for line in patch.split_inclusive(|&byte| byte == b'\n').chain([b"diff ".as_slice()]) {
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
