//! Checks out a pull request as a local branch, which it only ever moves forward.

use super::{Changed, PullRequests};
use crate::{
    error::{Error, Result},
    git::{
        Done, PullMode,
        branch::SWITCH,
        change::{Risk, still},
        short,
    },
    text::file_name,
};

impl PullRequests<'_> {
    pub fn checkout(&self, number: u32) -> Result<Changed> {
        self.local.require_no_operation()?;
        let (pull, _) = self.view(Some(number))?;
        let homes = [(self.remote.clone(), self.repo.clone())]
            .into_iter()
            .chain(self.home_of(&pull.head).ok());
        // A stranger's branch name, such as main, must not stand for one of the user's.
        let (remote, branch, source) = match homes
            .into_iter()
            .find(|(_, repo)| pull.is_open() && pull.comes_from(repo))
        {
            Some((remote, _)) => (remote, pull.head.clone(), format!("refs/heads/{}", pull.head)),
            None => {
                (self.remote.clone(), format!("pr-{number}"), format!("refs/pull/{number}/head"))
            }
        };
        self.local.require_free_to_switch(&pull.sha)?;
        let local_tip = self.local.branch_tip(&branch)?;
        let what = format!(
            "{} by {} at {} as the branch {}",
            self.name(&pull),
            file_name(&pull.author),
            short(&pull.sha),
            file_name(&branch)
        );
        let change = self.local.approve(
            &format!("Check out {what}, from {}?", remote.describe()),
            self.local.fetch_risk(&remote, self.local.checkout_risk(Risk::Ordinary)),
        )?;
        change.repository.require_free_to_switch(&pull.sha)?;
        still(change.repository.branch_tip(&branch)? == local_tip, "The local branch")?;
        still(change.fetch_ref(&remote, &source)? == pull.sha, "The pull request's head")?;

        let mut done = change.done(format!("Checked out {what}."));
        let switch = change.git("switch").args(SWITCH);
        match &local_tip {
            None => {
                switch.args(["--no-track", "--create", &branch, &pull.sha]).run()?;
                change.set_upstream(&branch, &remote, &source)?;
            }
            Some(tip) => {
                let shared = change
                    .repository
                    .git("merge-base")
                    .args([tip, &pull.sha])
                    .output()?
                    .optional()?;
                if ![Some(tip), Some(&pull.sha)].contains(&shared.as_ref()) {
                    return Err(Error::new(
                        "diverged",
                        format!(
                            "The local branch {} and the pull request each have commits that the other lacks.",
                            file_name(&branch)
                        ),
                        "Switch to the branch, and pull with mode rebase or merge.",
                    ));
                }
                switch.args(["--no-guess", &branch]).run()?;
                change.integrate(&pull.sha, PullMode::FfOnly, "")?;
                done.notes.extend(
                    (shared.as_ref() != Some(tip))
                        .then(|| "The local branch has further commits, which were kept.".into()),
                );
            }
        }
        let done =
            Done { branch: Some(branch), commit: change.repository.resolve("HEAD")?, ..done };
        Ok(Changed { done, pull_request: pull })
    }
}
