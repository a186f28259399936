//! A test's way into a repository, behind the API's back: no request, rule or permission.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde::Serialize;

use super::git::Oid;
use super::pulls::Pull;
use super::repository::{Pusher, Repository};
use super::settings::{RepoSettings, Site};
use super::state::{RepoId, State};
use crate::lock;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CommitInfo {
    pub oid: String,
    pub message: String,
    pub parents: Vec<String>,
    pub author_name: String,
    pub author_email: String,
    pub committer_name: String,
}

/// Cheap to clone and fit for fault hooks. A `revision` is a branch or a commit id.
#[derive(Clone)]
pub struct Repo {
    state: Arc<Mutex<State>>,
    id: RepoId,
}

impl Repo {
    pub(super) fn new(state: Arc<Mutex<State>>, id: RepoId) -> Self {
        Self { state, id }
    }

    fn with<T>(&self, action: impl FnOnce(&mut Repository) -> T) -> T {
        action(lock(&self.state).repo_mut(self.id))
    }

    fn at<T>(&self, revision: &str, read: impl FnOnce(&Repository, Oid) -> Option<T>) -> Option<T> {
        self.with(|repo| read(repo, Oid::parse(revision).or_else(|| repo.git.head(revision))?))
    }

    pub fn full_name(&self) -> String {
        self.with(|repo| repo.full_name())
    }

    /// The bare repository.
    pub fn path(&self) -> PathBuf {
        self.with(|repo| repo.git.path().to_owned())
    }

    pub fn clone_url(&self) -> String {
        let state = lock(&self.state);
        format!("{}/{}.git", state.origin, state.repo(self.id).full_name())
    }

    pub fn settings(&self) -> RepoSettings {
        self.configure(|settings| settings.clone())
    }

    pub fn configure<T>(&self, change: impl FnOnce(&mut RepoSettings) -> T) -> T {
        self.with(|repo| change(&mut repo.settings))
    }

    pub fn rename(&self, name: &str) {
        self.with(|repo| repo.rename(name));
    }

    pub fn delete(self) {
        lock(&self.state).repositories.remove(&self.id);
    }

    /// Adds or replaces files and returns the commit's id. A new branch starts as an orphan.
    pub fn commit(
        &self,
        branch: &str,
        message: &str,
        files: &[(impl AsRef<str>, impl AsRef<[u8]>)],
    ) -> String {
        let files: Vec<_> = files.iter().map(|(p, c)| (p.as_ref(), Some(c.as_ref()))).collect();
        self.change(branch, message, &files)
    }

    /// Like [`commit`](Self::commit), where None deletes a file or folder.
    pub fn change(&self, branch: &str, message: &str, files: &[(&str, Option<&[u8]>)]) -> String {
        lock(&self.state).commit_directly(self.id, branch, message, files).to_string()
    }

    /// A fault hook that commits another `rival-N.txt` each time that it runs.
    pub fn rival(&self, branch: &str) -> impl Fn() + Send + Sync + use<> {
        static COUNT: AtomicUsize = AtomicUsize::new(1);
        let (repo, branch) = (self.clone(), branch.to_owned());
        move || {
            let name = format!("rival-{}.txt", COUNT.fetch_add(1, Ordering::SeqCst));
            repo.commit(&branch, "A rival commit", &[(name, "rival\n")]);
        }
    }

    /// Creates, rewinds or, with None, deletes a branch.
    pub fn set_branch(&self, branch: &str, revision: Option<&str>) {
        let new = revision.map(|r| self.at(r, |_, oid| Some(oid)).expect("the revision exists"));
        let mut state = lock(&self.state);
        let old = state.repo(self.id).git.head(branch);
        state
            .move_ref(self.id, &format!("refs/heads/{branch}"), (old, new), Pusher::default())
            .expect("the branch can be written");
    }

    pub fn head(&self, branch: &str) -> Option<String> {
        self.at(branch, |_, oid| Some(oid.to_string()))
    }

    pub fn read(&self, revision: &str, path: &str) -> Option<Vec<u8>> {
        self.at(revision, |repo, oid| Some(repo.git.blob(repo.git.find(oid, path)?.oid)?.to_vec()))
    }

    pub fn read_text(&self, revision: &str, path: &str) -> Option<String> {
        self.read(revision, path).map(|bytes| String::from_utf8(bytes).expect("the file is UTF-8"))
    }

    /// The path of every file, in git's order.
    pub fn files(&self, revision: &str) -> Vec<String> {
        let all = self.at(revision, |repo, oid| Some(repo.git.walk(repo.git.peel_to_tree(oid)?)));
        all.into_iter().flatten().filter(|(_, e)| !e.is_folder()).map(|(path, _)| path).collect()
    }

    /// Newest first.
    pub fn commits(&self, revision: &str) -> Vec<CommitInfo> {
        let describe = |repo: &Repository, oid: Oid| {
            let commit = repo.git.commit(oid)?;
            Some(CommitInfo {
                oid: oid.to_string(),
                message: commit.message.clone(),
                parents: commit.parents.iter().map(Oid::to_string).collect(),
                author_name: commit.author.name.clone(),
                author_email: commit.author.email.clone(),
                committer_name: commit.committer.name.clone(),
            })
        };
        self.at(revision, |repo, head| {
            repo.git.history(head, None).into_iter().map(|oid| describe(repo, oid)).collect()
        })
        .unwrap_or_default()
    }

    /// The next `count` requests that read the branch that moved last see its previous head.
    pub fn stale_reads(&self, count: u32) {
        self.with(|repo| repo.stale_reads = count);
    }

    pub fn pulls(&self) -> Vec<Pull> {
        self.with(|repo| repo.pulls.clone())
    }

    /// For what other people do to a pull request, such as reviews and checks.
    pub fn change_pull(&self, number: usize, change: impl FnOnce(&mut Pull)) {
        self.with(|repo| change(&mut repo.pulls[number - 1]));
    }

    pub fn site(&self) -> Option<Site> {
        self.with(|repo| repo.site.clone())
    }

    /// Turns Pages on, changes it or turns it off.
    pub fn set_site(&self, site: Option<Site>) {
        let mut state = lock(&self.state);
        state.repo_mut(self.id).site = site;
        state.start_build(self.id);
    }

    /// The site's `html_url`, with its trailing slash.
    pub fn site_url(&self) -> String {
        let state = lock(&self.state);
        state.site_url(state.repo(self.id))
    }

    /// Ends a held or delayed build.
    pub fn finish_builds(&self) {
        self.with(|repo| repo.builds.iter_mut().for_each(|b| b.ends_at = Some(Instant::now())));
    }

    /// Deploys the source branch, as a custom workflow would.
    pub fn deploy(&self) {
        lock(&self.state).deploy(self.id);
    }
}
