//! A configured remote, and the commands that talk to it.

use super::{
    Repository,
    change::{Change, Risk, still},
    command::{Command, together, without_logins},
    programs::Trust,
    repository::plain,
};
use crate::{
    error::{Error, Result},
    text, wording,
};

/// What `gh repo fork` calls the repository that was forked.
pub const UPSTREAM: &str = "upstream";

/// Those built into git. `git://` is left out because a repository can name a proxy program for it.
pub const BUILT_IN_TRANSPORTS: &[&str] = &["https", "http", "ssh", "file"];

/// A remote on this machine is a repository that an agent may have written too.
const RECEIVE_WITHOUT_PROGRAMS: &str = "GIT_ALLOW_PROTOCOL= git -c core.hooksPath=/dev/null -c core.fsmonitor= \
-c core.alternateRefsCommand=true -c receive.denyCurrentBranch=refuse -c receive.autogc=false receive-pack";

#[derive(Clone, PartialEq, Eq)]
pub struct Remote {
    pub name: String,
    /// After git's `insteadOf` rules, as are `push_urls`.
    pub url: String,
    pub push_urls: Vec<String>,
}

impl Repository<'_> {
    /// Only a configured name: a caller never gives a URL.
    pub(super) fn remote(&self, name: &str) -> Result<Remote> {
        if !self.has_remote(plain("remote", name)?) {
            let names =
                self.settings.0.iter().filter_map(|setting| {
                    setting.key.strip_prefix("remote.")?.strip_suffix(".url")
                });
            let names: Vec<_> = names.map(text::file_name).collect();
            let hint = match names.is_empty() {
                true => wording::user_must("add one with git remote add."),
                false => format!("Name a remote: the repository has {}.", names.join(", ")),
            };
            return Err(Error::new(
                "no-remote",
                format!("There is no remote named {}.", text::quoted(&without_logins(name))),
                hint,
            ));
        }
        let get_url = || self.git("remote").args(["get-url"]);
        let [url, push_urls] =
            together([get_url().args([name]), get_url().args(["--push", "--all", name])])?;
        Ok(Remote {
            name: name.into(),
            url: url.text()?,
            push_urls: push_urls.text()?.lines().map(Into::into).collect(),
        })
    }

    /// For a fetch. Only an approved one can use a transport that is a program.
    pub(super) fn fetch_risk(&self, remote: &Remote, otherwise: Risk) -> Risk {
        let is_program = match remote.url.split_once("://") {
            Some((scheme, _)) => !BUILT_IN_TRANSPORTS.contains(&scheme),
            None => remote.url.contains("::"),
        };
        self.risk_of_click(is_program, otherwise)
    }

    pub(super) fn has_remote(&self, name: &str) -> bool {
        self.settings.get(&format!("remote.{name}.url")).is_some()
    }

    pub(super) fn branch_setting(&self, branch: &str, name: &str) -> Option<&str> {
        self.settings.get(&format!("branch.{branch}.{name}"))
    }

    /// The one named, else the branch's own, else `defaultRemote`.
    pub(super) fn fetch_remote(&self, named: Option<&str>, branch: Option<&str>) -> Result<Remote> {
        let own = branch
            .and_then(|branch| self.branch_setting(branch, "remote"))
            .filter(|name| *name != ".");
        self.remote(named.or(own).unwrap_or(&self.options.default_remote))
    }

    pub(super) fn push_remote(&self, named: Option<&str>, branch: &str) -> Result<Remote> {
        let preferred =
            self.branch_setting(branch, "pushremote").or(self.settings.get("remote.pushdefault"));
        // In a fork, a branch that only starts from one of upstream's does not belong there.
        let only_starts_there = self.branch_setting(branch, "remote") == Some(UPSTREAM)
            && self.branch_setting(branch, "merge") != Some(&format!("refs/heads/{branch}"))
            && self.has_remote(&self.options.default_remote);
        self.fetch_remote(named.or(preferred), (!only_starts_there).then_some(branch))
    }
}

impl Remote {
    pub fn describe(&self) -> String {
        self.describe_at(std::slice::from_ref(&self.url))
    }

    pub fn describe_at(&self, urls: &[String]) -> String {
        let urls: Vec<_> = urls.iter().map(|url| text::quoted(&without_logins(url))).collect();
        format!("{} ({})", text::file_name(&self.name), urls.join(" and "))
    }

    pub fn tracking_folder(&self) -> String {
        format!("refs/remotes/{}/", self.name)
    }

    pub fn pushes_to_this_machine(&self) -> bool {
        let has_host = |url: &String| {
            url.split_once(':').is_some_and(|(start, _)| {
                start.len() > 1 && start != "file" && !start.contains('/')
            })
        };
        !self.push_urls.iter().all(has_host)
    }
}

impl Change<'_> {
    /// Starts `fetch`, `ls-remote` or `push`, if the remote is still where the prompt said.
    pub fn contact(&self, subcommand: &str, remote: &Remote) -> Result<Command> {
        still(self.repository.remote(&remote.name)? == *remote, "The remote's address")?;
        let key = |name| format!("remote.{}.{name}", remote.name);
        let command =
            self.git(subcommand).config(&key("mirror"), "false").config(&key("pruneTags"), "false");
        let named = |name| self.repository.settings.of_repository().any(|setting| setting.is(name));
        let program = match subcommand {
            _ if self.trust == Trust::Approved => None,
            "push" if remote.pushes_to_this_machine() => {
                Some(format!("--receive-pack={RECEIVE_WITHOUT_PROGRAMS}"))
            }
            "push" => {
                named("remote.*.receivepack").then(|| "--receive-pack=git-receive-pack".into())
            }
            _ => named("remote.*.uploadpack").then(|| "--upload-pack=git-upload-pack".into()),
        };
        Ok(command.args(program))
    }

    /// The empty `--refmap` keeps configured refspecs, which could overwrite local branches, out of it.
    pub fn fetch(&self, remote: &Remote) -> Result<Command> {
        Ok(self.contact("fetch", remote)?.args(["--quiet", "--refmap="]))
    }

    /// Fetches one ref of the remote, and returns its commit.
    pub fn fetch_ref(&self, remote: &Remote, source: &str) -> Result<String> {
        let refspec = match source.strip_prefix("refs/heads/") {
            Some(branch) => format!("+{source}:{}{branch}", remote.tracking_folder()),
            None => source.to_owned(),
        };
        self.fetch(remote)?
            .args(["--no-tags", "--no-prune", "--", &remote.name, &refspec])
            .run()?;
        self.repository.git("rev-parse").args(["--verify", "FETCH_HEAD^{commit}"]).text()
    }

    pub fn set_upstream(&self, branch: &str, remote: &Remote, source: &str) -> Result<()> {
        for (name, value) in [("remote", remote.name.as_str()), ("merge", source)] {
            self.git("config")
                .args(["--local", "--", &format!("branch.{branch}.{name}"), value])
                .run()?;
        }
        Ok(())
    }
}
