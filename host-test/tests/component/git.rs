//! The git and pull-request tools, with real git in throwaway repositories.

mod changes;
mod editor;
mod merging;
mod panel;
mod programs;
mod pull_requests;
mod reading;
mod sync;
mod working_folder;

use dsh_pages_host_test::{Answer, Approver, Door, Failure, Machine, Outcome, Source};
use serde_json::{Value, json};
use simulators::{GitHub, github::Repo};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const PROJECT: &str = "octocat/project";

/// A machine whose workspace is a repository.
#[derive(Clone)]
struct Project(Machine);

impl std::ops::Deref for Project {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.0
    }
}

impl Project {
    fn without_repository() -> Self {
        let project = Self(Machine::new());
        let settings =
            "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";
        project.write(project.home().join(".gitconfig"), settings);
        project
    }

    fn unborn() -> Self {
        let project = Self::without_repository();
        project.git(&["init"]);
        project
    }

    /// With one commit, of `a.txt`.
    fn new() -> Self {
        let project = Self::unborn();
        project.commit("a.txt", "one\n");
        project
    }

    /// A clone of a repository on the simulator, with a token for the API and a login for git.
    fn on_github() -> (Self, GitHub, Repo) {
        let github = GitHub::start();
        let repo = github.create_repo(PROJECT);
        repo.commit("main", "Start", &[("a.txt", "one\n")]);
        let mut project = Self::without_repository();
        project.log_in(github.token());
        project.set("apiBaseUrl", github.api_url());
        project.git(&["clone", &repo.clone_url(), "."]);
        (project, github, repo)
    }

    fn log_in(&mut self, token: &str) {
        self.0.set_secret("GH_TOKEN", token, Source::Env);
        let helper = format!("!f() {{ echo username=x; echo password={token}; }}; f");
        self.git(&["config", "--global", "credential.helper", &helper]);
    }

    fn set(&mut self, option: &str, value: impl Into<Value>) {
        self.0.config["git-workbench"][option] = value.into();
    }

    fn path(&self, path: &str) -> PathBuf {
        Path::new(self.caller.workspace.as_ref().unwrap()).join(path)
    }

    /// The same user, with another folder as the workspace.
    fn in_folder(&self, folder: &Path) -> Self {
        let mut other = self.clone();
        other.0.caller.workspace = Some(folder.display().to_string());
        other
    }

    /// The same user, clicking in the panel.
    fn in_panel(&self) -> Self {
        let mut other = self.clone();
        other.0.caller.door = Door::Panel;
        other
    }

    /// The user's own git, which may fail.
    fn try_git(&self, arguments: &[&str]) -> Output {
        let mut git = Command::new("git");
        git.args(arguments).current_dir(self.path("")).env_clear().env("HOME", self.home());
        git.env("PATH", std::env::var_os("PATH").unwrap())
            .envs(dsh_pages_host_test::LOOPBACK_ONLY_GIT);
        git.output().unwrap()
    }

    #[track_caller]
    fn git(&self, arguments: &[&str]) -> String {
        let output = self.try_git(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim_end().into()
    }

    fn add(&self, path: &str, content: impl AsRef<[u8]>) {
        self.write(self.path(path), content);
        self.git(&["--literal-pathspecs", "add", "--", path]);
    }

    fn commit(&self, path: &str, content: impl AsRef<[u8]>) -> String {
        self.add(path, content);
        self.git(&["commit", "-m", &format!("Write {path}")]);
        self.head()
    }

    fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn script(&self, path: impl AsRef<Path>, body: &str) -> String {
        let path = self.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path.display().to_string()
    }

    #[track_caller]
    fn ok(&self, tool: &str, arguments: Value) -> Outcome {
        match self.call(tool, arguments) {
            Ok(outcome) => outcome,
            Err(failure) => panic!("{failure}"),
        }
    }

    #[track_caller]
    fn fails(&self, tool: &str, arguments: Value, code: &str) -> Failure {
        let failure = self.call(tool, arguments).expect_err("the call fails");
        assert_eq!(failure.code, code, "{failure}");
        failure
    }

    #[track_caller]
    fn status(&self) -> Value {
        self.ok("git_status", json!({})).value
    }

    fn questions(&self) -> Vec<String> {
        self.take_record().questions.into_iter().map(|question| question.text).collect()
    }

    /// A copy whose user allows, after something else has happened.
    fn while_asked(&self, happen: impl Fn(&Self) + Send + Sync + 'static) -> Self {
        let (mut asked, other) = (self.clone(), self.clone());
        asked.0.approver = Approver::scripted(move |_| {
            happen(&other);
            Answer::Allowed
        });
        asked
    }
}

fn action(name: &str) -> Value {
    json!({ "action": name })
}

fn on_paths(action: &str, paths: &[&str]) -> Value {
    json!({ "action": action, "paths": paths })
}

fn on_branch(action: &str, name: &str) -> Value {
    json!({ "action": action, "name": name })
}

fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}

fn fake_token() -> String {
    ["gh", "p_", "R7kq2Lm9Xw4Tz8Vb1N", "c6Yd3Hf5Js0Pg7Ue2A"].concat()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}
