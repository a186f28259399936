//! History.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Repository,
    command::{Command, fields, lossy},
    repository::{plain, short},
};
use crate::{
    error::{Error, Result},
    text, wording,
};

#[derive(Serialize, JsonSchema)]
pub struct Commit {
    pub id: String,
    pub author: String,
    pub date: String,
    /// The branches and tags that point at it.
    pub refs: Vec<String>,
    pub subject: String,
}

impl Commit {
    pub fn label(&self) -> String {
        format!("{} {}", short(&self.id), text::quoted(&text::shorten(&self.subject, 100)))
    }
}

impl Repository<'_> {
    pub fn log(
        &self,
        revision: Option<&str>,
        paths: &[String],
        skip: usize,
        count: usize,
    ) -> Result<Vec<Commit>> {
        let paths = self.place.paths(paths)?;
        let start = plain("ref", revision.unwrap_or("HEAD"))?;
        let window =
            [format!("--skip={}", skip.min(i32::MAX as usize)), format!("--max-count={count}")];
        let commits =
            read(self.git("log").args(window).args(FORMAT).args([start]).args(paths.arguments()));
        match commits {
            Err(_) if start == "HEAD" && self.resolve(start)?.is_none() => Ok(Vec::new()),
            Err(error) if error.message.contains("bad revision") => Err(unknown_revision(start)),
            commits => commits,
        }
    }

    /// A log of just these commits, oldest first. With none, git would show HEAD.
    pub(super) fn log_of(&self, commits: &[Commit]) -> Command {
        let ids: String = commits.iter().rev().map(|commit| format!("{}\n", commit.id)).collect();
        self.git("log")
            .args(["--no-walk=unsorted", "--encoding=UTF-8", "--no-relative", "--stdin"])
            .input(ids)
    }

    /// The commits that lead to `tip` and to none of `known`, newest first.
    pub(super) fn commits_beyond(&self, tip: &str, known: &[String]) -> Result<Vec<Commit>> {
        let excluded: String = known.iter().map(|id| format!("^{id}\n")).collect();
        let log = self.git("log").args(FORMAT).args(["--ignore-missing", "--stdin", "--"]);
        read(log.input(format!("{tip}\n{excluded}")).max_output(u32::MAX))
    }
}

const FORMAT: [&str; 4] =
    ["-z", "--encoding=UTF-8", "--decorate=short", "--format=%H%x00%an%x00%aI%x00%D%x00%s"];

fn read(log: Command) -> Result<Vec<Commit>> {
    let output = log.run()?;
    let mut fields = fields(&output).map(lossy);
    let next = || {
        Some(Commit {
            id: fields.next()?,
            author: fields.next()?,
            date: fields.next()?,
            refs: fields.next()?.split_terminator(", ").map(Into::into).collect(),
            subject: fields.next()?,
        })
    };
    Ok(std::iter::from_fn(next).collect())
}

pub(super) fn unknown_revision(revision: &str) -> Error {
    Error::new(
        "unknown-ref",
        format!("There is no branch, tag or commit {}.", text::quoted(revision)),
        wording::for_panel(
            "git_branch lists the branches, and git_sync fetches new ones.",
            "Choose one of the branches, or fetch new ones.",
        ),
    )
}
