//! No program that a repository names runs unless a person approved the change.
//!
//! Each program leaves a marker file. Each test ends by showing that its programs do run when
//! allowed, so that no test passes because its set-up was wrong.

use super::*;

impl Project {
    /// A program that leaves its name in the home's `ran` folder, then does `then`.
    pub(super) fn marker(&self, name: &str, then: &str) -> String {
        let ran = self.home().join("ran");
        fs::create_dir_all(&ran).unwrap();
        self.script(
            self.home().join("bin").join(name),
            &format!("touch '{}/{name}'\n{then}", ran.display()),
        )
    }

    pub(super) fn name_program(&self, key: &str, then: &str) {
        self.git(&["config", key, &self.marker(key.rsplit('.').next().unwrap(), then)]);
    }

    pub(super) fn add_hooks(&self, folder: &str, names: &[&str]) {
        for name in names {
            self.script(format!("{folder}/{name}"), &self.marker(name, ""));
        }
    }

    /// The programs that ran since the last look.
    pub(super) fn ran(&self) -> Vec<String> {
        let markers = fs::read_dir(self.home().join("ran")).unwrap().map(Result::unwrap);
        let mut names: Vec<_> = markers
            .inspect(|marker| fs::remove_file(marker.path()).unwrap())
            .map(|marker| marker.file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn unasked(&self) -> Self {
        let mut project = self.clone();
        project.set("mutationApproval", "none");
        project.0.approver = Approver::Absent;
        project
    }

    /// Every read, and the steps before each prompt, which is then refused.
    #[track_caller]
    fn assert_reads_run_nothing(&self) {
        self.ran();
        for (tool, arguments) in [
            ("git_status", json!({})),
            ("git_diff", json!({})),
            ("git_diff", json!({ "staged": true, "paths": ["."] })),
            ("git_diff", json!({ "paths": ["."] })),
            ("git_log", json!({ "paths": ["."] })),
            ("git_branch", action("list")),
        ] {
            self.ok(tool, arguments);
        }
        let mut refusing = self.clone();
        refusing.0.approver = Approver::Refuses;
        for (tool, arguments) in [
            ("git_stage", on_paths("stage", &["."])),
            ("git_stage", on_paths("unstage", &["."])),
            ("git_stage", on_paths("restore", &["."])),
            ("git_commit", json!({ "message": "Change" })),
            ("git_branch", on_branch("create", "refused")),
            ("git_sync", action("pull")),
            ("git_sync", action("push")),
        ] {
            assert!(
                !refusing.call(tool, arguments).is_ok_and(|done| done.value["changed"] == true)
            );
        }
        assert_eq!(self.ran(), NOTHING);
    }

    /// Staged, unstaged and untracked. The size stays, so that git must read the file to know.
    fn dirty(&self) {
        self.add("a.txt", "two\n");
        self.write(self.path("a.txt"), "six\n");
        self.write(self.path("new.txt"), "new\n");
    }
}

pub(super) const NOTHING: [&str; 0] = [];

#[test]
fn monitors_diff_drivers_and_pagers_never_run() {
    let (project, _github, _) = Project::on_github();
    project.commit(".gitattributes", "*.txt diff=own\n");
    project.dirty();
    project.name_program("core.fsmonitor", "exit 1");
    project.name_program("diff.external", "");
    project.name_program("diff.own.command", "");
    project.name_program("diff.own.textconv", "cat \"$1\"");
    project.name_program("core.pager", "cat");
    project.name_program("pager.log", "cat");
    project.assert_reads_run_nothing();

    project.git(&["diff"]);
    project.git(&["diff", "--no-ext-diff"]);
    assert_eq!(project.ran(), ["command", "fsmonitor", "textconv"]);
}

#[test]
fn filters_run_only_in_an_approved_change_whatever_their_name_or_file() {
    for (driver, name, file) in [
        ("own", "clean", ".git/config"),
        ("a=b.C", "clean", "included"),
        ("own", "process", ".git/config.worktree"),
    ] {
        let project = Project::new();
        project.dirty();
        project.write(".git/info/attributes", format!("*.txt filter={driver}\n"));
        project.git(&["config", "include.path", "../included"]);
        project.git(&["config", "extensions.worktreeConfig", "true"]);
        let program = project.marker(name, if name == "clean" { "tr a-z A-Z" } else { "exit 1" });
        project.git(&["config", "--file", file, &format!("filter.{driver}.{name}"), &program]);
        project.assert_reads_run_nothing();

        // Without its filter the file would be staged in the clear.
        project.unasked().fails("git_stage", on_paths("stage", &["new.txt"]), "filter-failed");
        assert_eq!(project.ran(), NOTHING);

        project.take_record();
        let _ = project.call("git_stage", on_paths("stage", &["new.txt"]));
        assert_has(&project.questions()[0], &[&program]);
        assert_eq!(project.ran(), [name]);
    }
}

#[test]
fn the_users_own_filter_and_hooks_keep_working() {
    let project = Project::new();
    project.write(".gitattributes", "*.txt filter=upper\n");
    project.git(&["config", "--global", "filter.upper.clean", "tr a-z A-Z"]);
    let hooks = project.home().join("hooks").display().to_string();
    project.add_hooks(&hooks, &["pre-commit"]);
    project.git(&["config", "--global", "core.hooksPath", &hooks]);
    project.name_program("filter.upper.clean", "cat");
    project.write("b.txt", "quiet\n");
    project.unasked().ok("git_stage", on_paths("stage", &["b.txt"]));
    project.unasked().ok("git_commit", json!({ "message": "Change" }));
    assert_eq!(project.git(&["cat-file", "blob", "HEAD:b.txt"]), "QUIET");
    assert_eq!(project.ran(), ["pre-commit"]);
}

#[test]
fn hooks_run_only_in_an_approved_change() {
    let hooks = [
        "commit-msg",
        "post-checkout",
        "post-commit",
        "post-index-change",
        "pre-commit",
        "pre-push",
        "reference-transaction",
    ];
    for folder in [".git/hooks", ".husky"] {
        let (project, _github, _) = Project::on_github();
        project.dirty();
        project.git(&["config", "core.hooksPath", folder]);
        project.add_hooks(folder, &hooks);
        project.assert_reads_run_nothing();

        let work = |project: &Project, name: &str| {
            project.ok("git_branch", on_branch("create", name));
            project.write("a.txt", name);
            project.ok("git_stage", on_paths("stage", &["a.txt"]));
            project.ok("git_commit", json!({ "message": "Change" }));
            project.ok("git_sync", action("push")).text
        };
        assert_has(&work(&project.unasked(), "unasked"), &["did not run", "pre-push"]);
        assert_eq!(project.ran(), NOTHING);
        work(&project, "approved");
        assert_eq!(project.ran(), hooks);
    }
}

#[test]
fn a_program_named_while_the_prompt_is_open_does_not_run() {
    let project = Project::new();
    project.dirty();
    let planting = project.while_asked(|project| project.add_hooks(".git/hooks", &["pre-commit"]));
    planting.fails("git_commit", json!({ "message": "Change" }), "changed-meanwhile");
    assert_eq!(project.ran(), NOTHING);
}

#[test]
fn signature_programs_do_not_run() {
    let project = Project::new();
    let unsigned = project.git(&["cat-file", "commit", "HEAD"]);
    let signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n";
    project.write(".git/signed", unsigned.replacen("\n\n", signature, 1));
    project.git(&["reset", &project.git(&["hash-object", "-w", "-t", "commit", ".git/signed"])]);
    project.dirty();
    project.name_program("gpg.program", "exit 1");
    project.git(&["config", "log.showSignature", "true"]);
    project.git(&["config", "commit.gpgSign", "true"]);
    project.git(&["config", "--global", "gpg.program", "false"]);
    project.assert_reads_run_nothing();
    project.unasked().fails("git_commit", json!({ "message": "Change" }), "git-failed");
    assert_eq!(project.ran(), NOTHING);

    project.try_git(&["log"]);
    assert_eq!(project.ran(), ["program"]);
}

#[test]
fn a_submodules_own_configuration_is_never_entered() {
    let (project, library) = (Project::new(), Project::new());
    project.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        library.workspace().to_str().unwrap(),
        "lib",
    ]);
    project.git(&["commit", "-m", "Add lib"]);
    project.git(&["config", "submodule.lib.ignore", "none"]);
    project.git(&["config", "diff.submodule", "diff"]);
    let inner = project.in_folder(&project.path("lib"));
    inner.commit(".gitattributes", "*.txt filter=inner\n");
    inner.name_program("filter.inner.clean", "cat");
    inner.write(inner.path("a.txt"), "six\n");
    assert_eq!(
        project.status()["unstaged"],
        json!([{ "path": "lib", "change": "modified", "submodule": true }])
    );
    project.assert_reads_run_nothing();

    let unasked = project.unasked();
    unasked.ok("git_stage", on_paths("stage", &["."]));
    unasked.ok("git_stage", on_paths("unstage", &["."]));
    unasked.ok("git_stage", on_paths("stage", &["lib"]));
    unasked.ok("git_branch", on_branch("create", "side"));
    unasked.ok("git_commit", json!({ "message": "Move lib" }));
    unasked.ok("git_branch", on_branch("switch", "main"));
    assert_eq!(column(&inner.status()["unstaged"], "path"), ["a.txt"]);
    assert_eq!(project.ran(), NOTHING);

    project.git(&["status"]);
    assert_eq!(project.ran(), ["clean"]);
}

#[test]
fn a_partial_clone_fetches_nothing_by_itself() {
    let (project, source) = (Project::without_repository(), Project::new());
    source.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", source.workspace().display());
    project.git(&["clone", "--filter=blob:none", "--no-checkout", &url, "."]);
    project.name_program("remote.origin.uploadpack", "git upload-pack \"$@\"");
    project.call("git_diff", json!({ "staged": true })).unwrap_err();
    project.unasked().ok("git_stage", on_paths("unstage", &["."]));
    project.unasked().call("git_stage", on_paths("restore", &["."])).unwrap_err();
    project.unasked().ok("git_sync", action("fetch"));
    assert_eq!(project.ran(), NOTHING);

    project.git(&["diff"]);
    assert_eq!(project.ran(), ["uploadpack"]);
}

#[test]
fn ssh_commands_and_remote_helpers_run_only_when_approved() {
    let project = Project::new();
    project.git(&["config", "--global", "core.sshCommand", &project.marker("users-ssh", "exit 1")]);
    project.name_program("core.sshCommand", "exit 1");
    project.git(&["config", "protocol.ext.allow", "always"]);
    project.git(&["remote", "add", "origin", "ssh://127.0.0.1/project"]);
    project.git(&[
        "remote",
        "add",
        "helped",
        &format!("ext::{}", project.marker("helper", "exit 1")),
    ]);
    project.assert_reads_run_nothing();
    for (project, expected) in
        [(project.unasked(), &["users-ssh"][..]), (project.clone(), &["helper", "sshCommand"])]
    {
        for remote in ["origin", "helped"] {
            project.call("git_sync", json!({ "action": "fetch", "remote": remote })).unwrap_err();
        }
        assert_eq!(project.ran(), expected);
    }
}

#[test]
fn an_unasked_push_uses_the_users_credential_helper_and_not_the_repositorys() {
    let (project, github, repo) = Project::on_github();
    project.name_program("core.askPass", "");
    project.git(&[
        "config",
        "http.cookieFile",
        project.home().join("ran/cookies").to_str().unwrap(),
    ]);
    project.git(&["config", "http.saveCookies", "true"]);
    project.name_program(&format!("credential.{}.helper", github.api_url()), "");
    let commit = project.commit("b.txt", "b");
    project.unasked().ok("git_sync", action("push"));
    assert_eq!((repo.head("main"), project.ran()), (Some(commit), vec![]));

    project.commit("c.txt", "c");
    project.ok("git_sync", action("push"));
    assert_eq!(project.ran(), ["cookies", "helper"]);
}

#[test]
fn an_unasked_push_runs_no_hook_of_a_remote_on_this_machine() {
    let project = Project::new();
    project.git(&["init", "--bare", ".git/remote"]);
    project.git(&["remote", "add", "origin", ".git/remote"]);
    project.add_hooks(".git/remote/hooks", &["pre-receive"]);
    project.name_program("remote.origin.receivepack", "git receive-pack \"$@\"");
    project.unasked().ok("git_sync", action("push"));
    assert_eq!(project.ran(), NOTHING);

    project.commit("b.txt", "b");
    project.ok("git_sync", action("push"));
    assert_eq!(project.ran(), ["pre-receive", "receivepack"]);
}

#[test]
fn an_unasked_pull_runs_no_merge_driver_and_no_exec_step() {
    let (project, _github, repo) = Project::on_github();
    let rebase = json!({ "action": "pull", "mode": "rebase" });
    project.git(&[
        "config",
        "rebase.instructionFormat",
        &format!("%s%nexec {}", project.marker("exec", "")),
    ]);
    project.commit("b.txt", "b");
    repo.commit("main", "Theirs", &[("c.txt", "c")]);
    project.unasked().ok("git_sync", rebase.clone());

    project.write(".git/info/attributes", "a.txt merge=own\n");
    project.name_program("merge.own.driver", "");
    project.commit("a.txt", "ours\n");
    repo.commit("main", "Theirs", &[("a.txt", "theirs\n")]);
    project.unasked().fails("git_sync", rebase.clone(), "conflict");
    assert_eq!(project.ran(), NOTHING);

    project.ok("git_sync", rebase);
    assert_eq!(project.ran(), ["driver", "exec"]);
}

#[test]
fn what_cannot_be_done_safely_unasked_is_asked() {
    let (project, _github, _) = Project::on_github();
    project.git(&["config", "lfs.repositoryformatversion", "0"]);
    project.commit("plain.txt", "plain");
    project.unasked().ok("git_sync", action("push"));
    project.commit(
        "big.bin",
        format!(
            "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n",
            "0".repeat(64)
        ),
    );
    project.fails("git_sync", action("push"), "lfs-not-installed");
    project.add_hooks(".git/hooks", &["pre-push"]);
    project.unasked().fails("git_sync", action("push"), "approval-unavailable");
    project.name_program("filter.own.smudge", "cat");
    project.write("a.txt", "two\n");
    project.unasked().fails("git_stage", on_paths("restore", &["."]), "approval-unavailable");
    project.unasked().fails("git_sync", action("pull"), "approval-unavailable");
    project.git(&["config", "--remove-section", "filter.own"]);
    project.git(&["config", "include.path", "../arrives-with-the-pull"]);
    project.unasked().fails("git_sync", action("pull"), "approval-unavailable");
}
