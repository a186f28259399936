//! One repository: its rules, and what happens when a ref moves.

use std::cell::Cell;
use std::io;

use super::access::Caller;
use super::git::{self, Commit, Edit, EditError, Oid, Signature, Store};
use super::pages::Build;
use super::pulls::Pull;
use super::settings::{Protection, RepoSettings, Site};
use super::state::{RepoId, State};

pub const ARCHIVED: &str = "Repository was archived so is read-only.";
pub const PULL_REQUEST_REQUIRED: &str = "Changes must be made through a pull request.";

pub fn rule_violation(reason: &str) -> String {
    format!("Repository rule violations found\n\n{reason}\n\n")
}

pub struct Repository {
    pub id: RepoId,
    pub owner: String,
    pub name: String,
    pub former_names: Vec<String>,
    pub settings: RepoSettings,
    pub git: Store,
    pub site: Option<Site>,
    pub builds: Vec<Build>,
    /// In the order of their numbers.
    pub pulls: Vec<Pull>,
    pub created_at: i64,
    pub pushed_at: i64,
    /// REST requests that will still fail because the repository is new.
    pub lag: u32,
    /// Requests that will still miss the last move of a ref.
    pub stale_reads: u32,
    /// The ref that moved last, and where it was.
    previous: Option<(String, Option<Oid>)>,
    served_stale: Cell<bool>,
}

/// Who moved a ref, which decides whether Pages builds.
#[derive(Clone, Copy, Default)]
pub struct Pusher<'a> {
    pub caller: Option<&'a Caller>,
    pub graphql: bool,
}

impl Repository {
    pub fn new(
        id: RepoId,
        owner: String,
        name: String,
        settings: RepoSettings,
        git: Store,
    ) -> Self {
        Self {
            id,
            owner,
            name,
            former_names: Vec::new(),
            settings,
            git,
            site: None,
            builds: Vec::new(),
            pulls: Vec::new(),
            created_at: git::now(),
            pushed_at: git::now(),
            lag: 0,
            stale_reads: 0,
            previous: None,
            served_stale: Cell::new(false),
        }
    }

    pub fn full_name(&self) -> String {
        format!("{}/{}", self.owner, self.name)
    }

    pub fn node_id(&self) -> String {
        format!("R_{}", self.id)
    }

    pub fn is_empty(&self) -> bool {
        self.git.refs().is_empty()
    }

    pub fn rename(&mut self, name: &str) {
        self.former_names.push(std::mem::replace(&mut self.name, name.into()));
    }

    /// A ref as readers see it, which may lag behind the truth.
    pub fn visible_ref(&self, name: &str) -> Option<Oid> {
        match &self.previous {
            Some((moved, previous)) if moved == name && self.stale_reads > 0 => {
                self.served_stale.set(true);
                *previous
            }
            _ => self.git.read_ref(name),
        }
    }

    /// One request uses up one stale read, however many refs it looked at.
    pub fn end_request(&mut self) {
        if self.served_stale.take() {
            self.stale_reads -= 1;
        }
    }

    /// The full name and target of a full or short ref name.
    pub fn find_ref(&self, name: &str) -> Option<(String, Oid)> {
        ["", "refs/", "refs/tags/", "refs/heads/"].into_iter().find_map(|prefix| {
            let full = format!("{prefix}{name}");
            self.visible_ref(&full).map(|oid| (full, oid))
        })
    }

    /// An object id, `HEAD` or a ref, then any `~N` or `^`, then any `:path`.
    pub fn resolve(&self, expression: &str) -> Option<Oid> {
        if let Some((revision, path)) = expression.split_once(':') {
            return Some(self.git.find(self.resolve(revision)?, path)?.oid);
        }
        let parent = |oid, _| self.git.commit(oid)?.parents.first().copied();
        if let Some(child) = expression.strip_suffix('^') {
            return parent(self.resolve(child)?, 0);
        }
        if let Some((child, steps)) = expression.rsplit_once('~') {
            return (0..steps.parse::<u32>().ok()?).try_fold(self.resolve(child)?, parent);
        }
        match Oid::parse(expression) {
            Some(oid) => self.git.get(oid).map(|_| oid),
            None if expression == "HEAD" => self.resolve(&self.git.default_branch()),
            None => self.find_ref(expression).map(|(_, oid)| oid),
        }
    }

    /// The rule that a direct change to the ref would break, and its reason.
    pub fn broken_rule(&self, name: &str, signed: bool) -> Option<(Protection, &'static str)> {
        let rule = *self.settings.protection.get(name.strip_prefix("refs/heads/")?)?;
        match rule {
            Protection::SignedCommits if signed => None,
            Protection::SignedCommits => Some((rule, "Commits must have verified signatures.")),
            _ => Some((rule, PULL_REQUEST_REQUIRED)),
        }
    }

    /// Push protection's refusal of this content, if any.
    pub fn secret_violation(&self, content: &[u8]) -> Option<String> {
        if !self.settings.push_protection {
            return None;
        }
        let text = String::from_utf8_lossy(content);
        let kinds =
            [("ghp_", 36), ("ghs_", 36), ("github_pat_", 22), ("AKIA", 16), ("sk_live_", 24)];
        let found = kinds.into_iter().any(|(prefix, length)| {
            let mut tails = text.split(prefix).skip(1);
            tails.any(|tail| tail.bytes().take_while(u8::is_ascii_alphanumeric).count() >= length)
        });
        found.then(|| rule_violation("Secret detected in content"))
    }

    /// Writes a commit on top of `parent`, and moves no ref.
    pub fn write_commit(
        &self,
        parent: Option<Oid>,
        edits: &[Edit],
        message: &str,
        (author, committer): (Signature, Signature),
    ) -> Result<Oid, EditError> {
        let tree = self.git.edit(parent.and_then(|oid| self.git.peel_to_tree(oid)), edits)?;
        let (parents, message) = (parent.into_iter().collect(), message.into());
        Ok(self.git.put_commit(Commit { tree, parents, author, committer, message }))
    }
}

impl State {
    pub fn move_ref(
        &mut self,
        id: RepoId,
        name: &str,
        (old, new): (Option<Oid>, Option<Oid>),
        pusher: Pusher,
    ) -> io::Result<()> {
        self.repo(id).git.swap_ref(name, old, new)?;
        self.ref_moved(id, name, old, pusher);
        Ok(())
    }

    pub fn ref_moved(&mut self, id: RepoId, name: &str, old: Option<Oid>, pusher: Pusher) {
        self.follow_branches();
        let settings = &self.settings;
        let enables = settings.auto_enable_pages && name == "refs/heads/gh-pages" && old.is_none();
        let repo = self.repo(id);
        let enables = enables && self.plan_allows_pages(repo) && !self.owner_forbids_pages(repo);
        let builds = (settings.graphql_commits_build || !pusher.graphql)
            && (settings.app_commits_build || !pusher.caller.is_some_and(|c| c.grant.app))
            && !self.is_over_build_limit(repo);

        let repo = self.repo_mut(id);
        repo.previous = Some((name.into(), old));
        repo.pushed_at = git::now();
        let Some(branch) = name.strip_prefix("refs/heads/") else { return };
        // The first branch of an empty repository becomes its default.
        if repo.git.head(&repo.git.default_branch()).is_none() {
            repo.git.set_default_branch(branch);
        }
        if enables {
            repo.site.get_or_insert_default();
        }
        if builds && repo.site.as_ref().is_some_and(|site| site.branch == branch) {
            self.start_build(id);
        }
    }

    /// Commits past every rule, as an administrator could. None deletes a path.
    pub fn commit_directly(
        &mut self,
        id: RepoId,
        branch: &str,
        message: &str,
        files: &[(&str, Option<&[u8]>)],
    ) -> Oid {
        let repo = self.repo(id);
        let edits: Vec<Edit> = files
            .iter()
            .map(|&(path, content)| {
                assert!(git::is_valid_path(path), "{path:?} is not a path that git takes");
                (path, content.map(|bytes| (git::FILE, repo.git.put_blob(bytes.to_vec()))))
            })
            .collect();
        let old = repo.git.head(branch);
        let owner = super::access::signature_of(&repo.owner);
        let new = repo.write_commit(old, &edits, message, (owner.clone(), owner));
        let new = new.expect("the changes fit the branch");
        self.move_ref(id, &format!("refs/heads/{branch}"), (old, Some(new)), Pusher::default())
            .expect("the branch can be written");
        new
    }
}
