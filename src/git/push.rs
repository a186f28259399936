//! Pushes one branch, without force, and only commits that were screened and shown.

use std::collections::BTreeSet;

use super::{
    Done, Repository,
    change::{Change, Risk, listed},
    command::{excerpt, lossy},
    diff,
    log::Commit,
    programs::{self, Trust},
    remote::Remote,
    repository::short,
};
use crate::{
    error::{Error, Result},
    screening::Screening,
    text::{self, file_name},
    wording,
};

pub(super) struct Push {
    remote: Remote,
    branch: String,
    tip: String,
    /// Those that the remote lacks.
    commits: Vec<Commit>,
    /// Those that its branch of this name lacks, if it has one.
    gained: Vec<Commit>,
}

impl Repository<'_> {
    pub fn push(&self, remote: Option<&str>) -> Result<Done> {
        let head = self.head()?;
        let branch = head.on_branch()?;
        let push = self.plan_push(self.push_remote(remote, branch)?, branch)?;
        let change = self.approve(&push.question(), self.push_risk(&push)?)?;
        push.apply(change)
    }

    pub(super) fn plan_push(&self, remote: Remote, branch: &str) -> Result<Push> {
        let tip = self.branch_tip(branch)?.ok_or_else(|| {
            Error::new(
                "no-commits",
                format!("The branch {} has no commits.", file_name(branch)),
                "Commit first.",
            )
        })?;
        let tracked = self.tracking_refs(&remote)?;
        let gained = match tracked.get(branch) {
            Some(before) => self.commits_beyond(&tip, std::slice::from_ref(before))?,
            None => Vec::new(),
        };
        let known: Vec<_> = tracked.into_values().collect();
        let commits = self.commits_beyond(&tip, &known)?;
        self.screen_push(&commits, &remote)?;
        Ok(Push { remote, branch: branch.into(), tip, commits, gained })
    }

    /// Git LFS uploads its files from a hook. Without it, the remote would get only their pointers.
    pub(super) fn push_risk(&self, push: &Push) -> Result<Risk> {
        let uses_lfs = self.settings.of_repository().any(|setting| setting.is("lfs.*"));
        if !uses_lfs || push.commits.is_empty() {
            return Ok(Risk::Destructive);
        }
        let pointers =
            ["--root", "--text", "--diff-filter=AM", "-G^oid sha256:[0-9a-f]{64}$", "--format=%H"];
        if self.log_of(&push.commits).args(diff::PLAIN).args(pointers).run()?.is_empty() {
            return Ok(Risk::Destructive);
        }
        if programs::lacks_hook(&self.settings, &self.place, "pre-push") {
            return Err(Error::new(
                "lfs-not-installed",
                "These commits have Git LFS files, and the hook that uploads them is missing.",
                "Run git lfs install in the repository, then push again.",
            ));
        }
        Ok(Risk::AlwaysAsk)
    }

    fn screen_push(&self, commits: &[Commit], remote: &Remote) -> Result<()> {
        let mut screening = Screening::new(self.options.block_secrets);
        self.screen_commits(commits, &mut screening)?;
        let settled = screening
            .settle(&format!("pushed to {}", remote.describe_at(&remote.push_urls)), self.caller);
        settled.map(drop).map_err(|error| Error {
            hint: format!("{} A later commit does not take a value out of the history: {}rewrite that commit.", error.hint, wording::have_user()),
            ..error
        })
    }
}

impl Push {
    /// With those that the remote has only on other branches, as after a local merge.
    fn all_commits(&self) -> Vec<&Commit> {
        let mut seen = BTreeSet::new();
        self.gained.iter().chain(&self.commits).filter(|commit| seen.insert(&commit.id)).collect()
    }

    pub fn question(&self) -> String {
        let commits = self.all_commits();
        let commits = match commits.len() {
            0 => "It has no commit that is new to the remote".to_owned(),
            count => format!(
                "{}: {}",
                text::count(count, "commit"),
                listed(commits.into_iter().map(Commit::label))
            ),
        };
        let remote = self.remote.describe_at(&self.remote.push_urls);
        format!(
            "Push the branch {} at {} to {remote}?\n{commits}.",
            file_name(&self.branch),
            short(&self.tip)
        )
    }

    pub fn apply(mut self, mut change: Change) -> Result<Done> {
        let unseen = self.unseen_commits(&change)?;
        if !unseen.is_empty() {
            let repository = change.repository;
            repository.screen_push(&unseen, &self.remote)?;
            self.commits.extend(unseen);
            let question =
                format!("The remote lacks more commits than it seemed to.\n{}", self.question());
            change = repository.approve(&question, repository.push_risk(&self)?)?;
        }

        let commits = text::count(self.all_commits().len(), "commit");
        let Self { remote, branch, tip, .. } = self;
        let target = format!("refs/heads/{branch}");
        let push = change.contact("push", &remote)?.args([
            "--porcelain",
            "--no-follow-tags",
            "--",
            &remote.name,
            &format!("{tip}:{target}"),
        ]);
        let output = push.output()?;
        let report = lossy(&output.stdout);
        if !output.succeeded() {
            return Err(explain_rejection(&report, output.failure()));
        }
        let upstream = change.repository.branch_setting(&branch, "merge");
        if upstream.is_none() {
            change.set_upstream(&branch, &remote, &target)?;
        }

        let changed = !report.lines().any(|line| line.starts_with("=\t"));
        let place = format!("{}/{}", file_name(&remote.name), file_name(&branch));
        let mut done = change.done(match changed {
            true => format!("Pushed {commits} to {place}, now at {}.", short(&tip)),
            false => format!("{place} was up to date at {}.", short(&tip)),
        });
        done.notes.extend(upstream.filter(|upstream| *upstream != target).map(|upstream| {
            format!(
                "Its upstream is still {}, which this push did not change.",
                file_name(upstream)
            )
        }));
        if change.trust == Trust::Unasked && remote.pushes_to_this_machine() {
            done.notes
                .push("Nobody was asked, so any hooks of this local remote did not run.".into());
        }
        Ok(Done { changed, branch: Some(branch), commit: Some(tip), ..done })
    }

    /// The plan trusted the tracking branches, which may be stale or forged. This asks the remote.
    fn unseen_commits(&self, change: &Change) -> Result<Vec<Commit>> {
        let repository = &change.repository;
        let mut seen: BTreeSet<_> = self.commits.iter().map(|commit| commit.id.clone()).collect();
        let mut unseen = Vec::new();
        for url in &self.remote.push_urls {
            let address = if *url == self.remote.url { &self.remote.name } else { url };
            let listing = self.list_branches(change, address, url)?;
            let (tips, names): (Vec<_>, Vec<_>) = listing
                .lines()
                .filter_map(|line| line.split_once('\t'))
                .map(|(tip, name)| (tip.to_owned(), name))
                .unzip();
            let lacking = || -> Result<Vec<Commit>> {
                let commits = repository.commits_beyond(&self.tip, &tips)?;
                Ok(commits.into_iter().filter(|commit| !seen.contains(&commit.id)).collect())
            };

            let mut commits = lacking()?;
            let tracked = repository.tracking_refs(&self.remote)?;
            let moved = tracked
                .iter()
                .filter(|(_, commit)| !tips.contains(commit))
                .map(|(name, _)| format!("refs/heads/{name}"));
            let moved: Vec<_> = moved.filter(|name| names.contains(&name.as_str())).collect();
            if !commits.is_empty() && !moved.is_empty() {
                // What a branch there now contains is known only once its new commits are here.
                change
                    .fetch(&self.remote)?
                    .args(["--no-tags", "--no-write-fetch-head", "--stdin", "--", address])
                    .input(moved.join("\n"))
                    .run()?;
                commits = lacking()?;
            }
            seen.extend(commits.iter().map(|commit| commit.id.clone()));
            unseen.extend(commits);
        }
        Ok(unseen)
    }

    /// Empty if an `insteadOf` rule would have another repository answer for the one pushed to.
    fn list_branches(&self, change: &Change, address: &str, url: &str) -> Result<String> {
        let ls_remote = change.contact("ls-remote", &self.remote)?;
        if ls_remote.clone().args(["--get-url", "--", address]).text()? != url {
            return Ok(String::new());
        }
        ls_remote.args(["--heads", "--", address]).text()
    }
}

fn explain_rejection(report: &str, failure: Error) -> Error {
    let Some(reason) =
        report.lines().find_map(|line| line.strip_prefix("!\t")?.rsplit('\t').next())
    else {
        if report.trim().is_empty() {
            return failure;
        }
        // A pre-push hook prints here, and git adds only that the push failed.
        let message = format!("{} It printed: {}.", failure.message, excerpt(report));
        return Error { message, ..failure };
    };
    let hint = match reason.starts_with("[rejected]") {
        true => {
            "The remote has commits that this branch lacks. Pull, then push again; there is no force push."
        }
        false => "If the branch is protected, push another one and open a pull request.",
    };
    Error::new(
        "push-rejected",
        format!("The push was refused: {}. {}", text::quoted(reason), failure.message),
        hint,
    )
}
