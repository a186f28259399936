//! Pull requests: what they hold, how they follow their branch, and how they merge.
//!
//! There is no fork network: any repository can be the head of a pull request.

use std::process::Command;

use super::access::signature_of;
use super::git::{self, Commit, Oid, Signature};
use super::merging::MergeMethod;
use super::repository::Repository;
use super::state::{RepoId, State};

#[derive(Clone, Debug)]
pub struct Pull {
    pub number: usize,
    pub title: String,
    pub body: String,
    pub author: String,
    pub draft: bool,
    pub closed: bool,
    pub base: String,
    pub head_branch: String,
    pub comments: Vec<Comment>,
    /// Each reviewer's latest, as a login and a `PullRequestReviewState`.
    pub reviews: Vec<(String, String)>,
    pub checks: Vec<Check>,
    /// The number of the stack that it is part of.
    pub stack: Option<u32>,
    /// GitHub has not yet worked out whether it can be merged.
    pub computing: bool,
    pub(super) head_repo: RepoId,
    pub(super) head: Oid,
    /// The base as it was last seen while the pull request was open.
    pub(super) base_tip: Oid,
    pub(super) merge: Option<Oid>,
    pub(super) created_at: i64,
}

#[derive(Clone, Debug)]
pub struct Comment {
    pub id: u64,
    pub author: String,
    pub body: String,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub name: String,
    /// None while it runs.
    pub passed: Option<bool>,
    /// A commit status, not a check run.
    pub status: bool,
    pub required: bool,
}

#[derive(Default)]
pub struct Size {
    pub files: usize,
    pub additions: usize,
    pub deletions: usize,
}

impl Pull {
    pub fn is_merged(&self) -> bool {
        self.merge.is_some()
    }

    pub(super) fn state(&self) -> &'static str {
        match (self.is_merged(), self.closed) {
            (true, _) => "MERGED",
            (_, true) => "CLOSED",
            _ => "OPEN",
        }
    }

    pub(super) fn unmet_check(&self) -> Option<&Check> {
        self.checks.iter().find(|check| check.required && check.passed != Some(true))
    }
}

impl Repository {
    pub fn pull(&self, number: usize) -> Option<&Pull> {
        self.pulls.get(number.checked_sub(1)?)
    }

    /// Oldest first.
    pub fn commits_between(&self, base: Oid, head: Oid) -> Vec<Oid> {
        let merged = self.git.history(base, None);
        self.git.history(head, None).into_iter().rev().filter(|oid| !merged.contains(oid)).collect()
    }

    pub fn size_of(&self, pull: &Pull) -> Size {
        let numstat =
            self.run_git(&["diff", "--numstat", &format!("{}...{}", pull.base_tip, pull.head)]);
        numstat.unwrap_or_default().lines().fold(Size::default(), |size, line| {
            let count =
                |column| line.split('\t').nth(column).and_then(|n| n.parse().ok()).unwrap_or(0);
            Size {
                files: size.files + 1,
                additions: size.additions + count(0),
                deletions: size.deletions + count(1),
            }
        })
    }

    /// None if they conflict.
    pub fn merged_tree(&self, ours: Oid, theirs: Oid, base: Option<Oid>) -> Option<Oid> {
        let base = base.map(|base| format!("--merge-base={base}"));
        let (ours, theirs) = (ours.to_string(), theirs.to_string());
        let arguments: Vec<_> =
            ["merge-tree"].into_iter().chain(base.as_deref()).chain([&*ours, &*theirs]).collect();
        Oid::parse(self.run_git(&arguments)?.trim())
    }

    /// Its commits may conflict one by one, though the whole does not.
    pub fn can_rebase(&self, pull: &Pull) -> bool {
        self.write_merge(pull, MergeMethod::Rebase, &signature_of(&pull.author)).is_some()
    }

    /// Writes the base's next commit, and moves no ref. None on a conflict.
    pub fn write_merge(&self, pull: &Pull, method: MergeMethod, merger: &Signature) -> Option<Oid> {
        let commit = |tree, parents, message| {
            let (author, committer) = (merger.clone(), merger.clone());
            self.git.put_commit(Commit { tree, parents, author, committer, message })
        };
        let Pull { number, title, base_tip, head, .. } = pull;
        let tree = self.merged_tree(*base_tip, *head, None)?;
        match method {
            MergeMethod::Squash => {
                Some(commit(tree, vec![*base_tip], format!("{title} (#{number})\n")))
            }
            MergeMethod::Rebase => self.commits_between(*base_tip, *head).into_iter().try_fold(
                *base_tip,
                |onto, oid| {
                    let original = self.git.commit(oid)?;
                    let tree = self.merged_tree(onto, oid, original.parents.first().copied())?;
                    Some(commit(tree, vec![onto], original.message.clone()))
                },
            ),
            MergeMethod::Merge => {
                let message =
                    format!("Merge pull request #{number} from {}\n\n{title}\n", pull.head_branch);
                Some(commit(tree, vec![*base_tip, *head], message))
            }
        }
    }

    fn run_git(&self, arguments: &[&str]) -> Option<String> {
        let mut git = Command::new("git");
        git.arg("--git-dir").arg(self.git.path()).args(arguments);
        let output = git
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .output()
            .ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

impl State {
    /// Makes a commit of one repository, and all that it leads to, readable in another.
    pub fn share_objects(&self, from: RepoId, to: RepoId, head: Oid) {
        let (from, to) = (&self.repo(from).git, &self.repo(to).git);
        let mut wanted = vec![head];
        while let Some(oid) = wanted.pop() {
            let Some(object) = from.get(oid).filter(|_| to.get(oid).is_none()) else { continue };
            match &object {
                git::Object::Commit(commit) => {
                    wanted.extend(commit.parents.iter().chain([&commit.tree]))
                }
                git::Object::Tree(entries) => wanted.extend(entries.iter().map(|entry| entry.oid)),
                git::Object::Blob(_) => {}
            }
            to.put(object);
        }
    }

    /// Brings each open pull request, and its `refs/pull/N/head`, up to date with its branches.
    pub fn follow_branches(&mut self) {
        let all = self
            .repositories
            .values()
            .flat_map(|repo| repo.pulls.iter().map(|pull| (repo.id, pull)));
        let open: Vec<_> =
            all.filter(|(_, pull)| !pull.closed).map(|(id, pull)| (id, pull.clone())).collect();
        for (id, mut pull) in open {
            let source = self.repositories.get(&pull.head_repo);
            match source.and_then(|source| source.git.head(&pull.head_branch)) {
                Some(head) => {
                    self.share_objects(pull.head_repo, id, head);
                    pull.head = head;
                }
                None => pull.closed = true,
            }
            let repo = self.repo_mut(id);
            pull.base_tip = repo.git.head(&pull.base).unwrap_or(pull.base_tip);
            let name = format!("refs/pull/{}/head", pull.number);
            repo.git
                .swap_ref(&name, repo.git.read_ref(&name), Some(pull.head))
                .expect("the ref can be written");
            let index = pull.number - 1;
            repo.pulls[index] = pull;
        }
    }
}
