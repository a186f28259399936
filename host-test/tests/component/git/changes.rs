//! Staging, committing and branches: what is asked, and that only that happens.

use super::*;

fn message() -> Value {
    json!({ "message": "Change" })
}

#[test]
fn a_path_is_only_ever_a_name() {
    let names = [
        "-f",
        "--all",
        "*",
        ":(glob)**",
        ":!a.txt",
        "two words",
        "line\nbreak",
        "季度/报告.md",
        "[a].txt",
    ];
    let project = Project::new();
    for name in names {
        project.write(name, "new\n");
    }
    project.write("a.txt", "two\n");
    for name in names {
        project.ok("git_stage", on_paths("stage", &[name]));
        assert_eq!(column(&project.status()["staged"], "path"), [name]);
        project.write(name, "newer\n");
        assert_eq!(
            column(&project.ok("git_diff", json!({ "paths": [name] })).value["files"], "path"),
            [name]
        );
        project.ok("git_stage", on_paths("restore", &[name]));
        assert_eq!([project.read(name), project.read("a.txt")], ["new\n", "two\n"]);
        project.ok("git_stage", on_paths("unstage", &[name]));
    }
    project.fails("git_stage", on_paths("stage", &["a.txt", "*.txt"]), "path-not-found");
    assert_eq!(project.status()["staged"], json!([]));
}

#[test]
fn restore_loses_nothing_but_the_changes_that_were_approved() {
    let project = Project::new();
    project.commit("b.txt", "b\n");
    project.write("loose.txt", "mine");
    project.write("intended.txt", "mine");
    project.git(&["add", "--intent-to-add", "intended.txt"]);
    project.write("a.txt", "two\n");
    project.fails("git_stage", on_paths("restore", &["loose.txt"]), "path-not-found");

    let typing = project.while_asked(|project| drop(project.write("a.txt", "three\n")));
    typing.fails("git_stage", on_paths("restore", &["."]), "changed-meanwhile");
    assert_eq!(project.read("a.txt"), "three\n");

    fs::remove_file(project.path("b.txt")).unwrap();
    project.write("b.txt/notes", "mine");
    project.fails("git_stage", on_paths("restore", &["."]), "untracked-in-the-way");
    fs::remove_dir_all(project.path("b.txt")).unwrap();

    project.ok("git_stage", on_paths("restore", &["."]));
    assert_eq!(
        ["a.txt", "b.txt", "loose.txt", "intended.txt"].map(|path| project.read(path)),
        ["one\n", "b\n", "mine", "mine"]
    );
}

#[test]
fn mutation_approval_decides_what_asks_and_no_answer_is_a_no() {
    for (policy, asked) in [("all", 2), ("destructive", 1), ("none", 0)] {
        let mut project = Project::new();
        project.set("mutationApproval", policy);
        project.write("a.txt", "two\n");
        project.ok("git_stage", on_paths("stage", &["a.txt"]));
        project.write("a.txt", "three\n");
        project.ok("git_stage", on_paths("restore", &["a.txt"]));
        assert_eq!(project.questions().len(), asked, "{policy}");
    }
    let mut project = Project::new();
    let head = project.head();
    project.add("a.txt", "two\n");
    for (approver, code) in
        [(Approver::Absent, "approval-unavailable"), (Approver::Refuses, "approval-refused")]
    {
        project.0.approver = approver;
        project.fails("git_commit", message(), code);
    }
    assert_eq!(project.head(), head);
    project.0.caller.door = Door::Panel;
    project.ok("git_commit", message());
}

#[test]
fn subagents_and_read_only_sessions_only_read() {
    let mut subagent = Project::new();
    subagent.set("mutationApproval", "none");
    let mut read_only = subagent.clone();
    subagent.0.caller.subagent = true;
    read_only.0.caller.sandbox_mode = Some("read-only".into());
    for project in [subagent, read_only] {
        project.ok("git_branch", action("list"));
        for (tool, arguments) in [
            ("git_stage", on_paths("stage", &["."])),
            ("git_commit", message()),
            ("git_branch", on_branch("create", "x")),
            ("git_sync", action("fetch")),
            ("github_pr", action("merge")),
        ] {
            project.fails(tool, arguments, "not-allowed");
        }
    }
}

#[test]
fn a_commit_is_the_tree_and_the_message_in_its_prompt() {
    let project = Project::new();
    let head = project.head();
    project.add("a.txt", "two\n");
    project.while_asked(|project| project.add("a.txt", "three\n")).fails(
        "git_commit",
        message(),
        "changed-meanwhile",
    );

    project.script(".git/hooks/pre-commit", "echo more > extra.txt; git add extra.txt");
    project.fails("git_commit", message(), "changed-meanwhile");
    assert_eq!(project.head(), head);

    project.take_record();
    project.ok("git_commit", json!({ "message": "#1 $(x) 修复\r\n\r\n--amend" }));
    assert_has(
        &project.questions()[0],
        &["2 files to branch main", "extra.txt (added)", "修复", "its hooks (pre-commit)"],
    );
    assert_eq!(project.git(&["log", "-1", "--format=%B"]), "#1 $(x) 修复\n\n--amend");
}

#[test]
fn a_hook_cannot_add_to_a_merge_commit_either() {
    let project = Project::new();
    project.git(&["switch", "-c", "side"]);
    project.commit("b.txt", "b");
    project.git(&["switch", "main"]);
    project.git(&["merge", "--no-ff", "--no-commit", "side"]);
    project.script(".git/hooks/pre-commit", "echo more > extra.txt; git add extra.txt");
    project.ok("git_commit", message());
    assert_eq!(project.git(&["ls-tree", "--name-only", "HEAD"]), "a.txt\nb.txt");
    assert_eq!(project.git(&["rev-parse", "HEAD^2"]), project.git(&["rev-parse", "side"]));
}

#[test]
fn a_secret_stops_a_commit_and_is_named_by_file_and_line() {
    let mut project = Project::new();
    let lines = "line\n".repeat(40);
    project.commit("src/app.js", &lines);
    project.add(".gitattributes", "*.js -diff\n");
    project.add("src/app.js", format!("{lines}const key = '{}';\n", fake_token()));
    project.0.approver = Approver::InAdvance;
    let failure = project.fails("git_commit", message(), "secret-found");
    assert_has(&failure.message, &["src/app.js, line 41"]);
    assert!(!failure.message.contains(&fake_token()));

    project.git(&["commit", "-m", "By hand"]);
    project.add("src/app.js", &lines);
    project.fails("git_commit", json!({ "message": fake_token() }), "secret-found");
    project.ok("git_commit", json!({ "message": "Remove the key" }));

    project.0.approver = Approver::Allows;
    project.set("blockSecrets", false);
    project.0.set_secret("GH_PAGES_TOKEN", "a-value-of-no-known-shape", Source::Env);
    project.add("notes.txt", "a-value-of-no-known-shape");
    assert_has(&project.fails("git_commit", message(), "secret-found").hint, &["Nobody"]);
}

#[test]
fn branches_are_made_switched_and_deleted_without_force() {
    let project = Project::new();
    for name in ["-D", "a b", "a..b", "@{-1}", "HEAD", "x:y", "*"] {
        project.fails("git_branch", on_branch("create", name), "invalid-argument");
    }
    project.ok("git_branch", on_branch("create", "功能/一"));
    project.commit("local.env", "theirs");
    project.fails("git_branch", on_branch("create", "main"), "branch-exists");
    project.fails("git_branch", on_branch("switch", "nowhere"), "unknown-ref");
    project.ok("git_branch", on_branch("switch", "main"));
    project.fails("git_branch", on_branch("delete", "功能/一"), "not-merged");

    project.write(".git/info/exclude", "*.env");
    project.write("local.env", "mine");
    project.fails("git_branch", on_branch("switch", "功能/一"), "local-changes");
    assert_eq!(project.read("local.env"), "mine");

    project.git(&["branch", "merged"]);
    project.ok("git_branch", on_branch("delete", "merged"));
    let list = project.ok("git_branch", action("list"));
    assert_has(&list.text, &["2 local", "* main", "功能/一"]);
}

#[test]
fn changes_to_one_repository_take_turns() {
    let project = Project::new();
    std::thread::scope(|scope| {
        for index in 0..8 {
            let (project, name) = (&project, format!("{index}.txt"));
            project.write(&name, "x");
            scope.spawn(move || project.ok("git_stage", on_paths("stage", &[&name])));
        }
    });
    assert_eq!(column(&project.status()["staged"], "path").len(), 8);
}

#[test]
fn no_switch_leaves_the_commits_of_a_detached_head_behind() {
    let project = Project::new();
    project.git(&["switch", "--detach"]);
    project.ok("git_branch", on_branch("switch", "main"));
    project.fails("git_branch", on_branch("delete", "main"), "current-branch");

    project.git(&["switch", "--detach"]);
    let committing = project.while_asked(|project| drop(project.commit("b.txt", "b")));
    committing.fails("git_branch", on_branch("switch", "main"), "detached-head");
    let create = |from| json!({ "action": "create", "name": "kept", "from": from });
    project.fails("git_branch", create("main"), "detached-head");
    project.ok("git_branch", create(""));
    project.ok("git_branch", on_branch("switch", "main"));
    assert_eq!(project.git(&["show", "kept:b.txt"]), "b");
}

#[test]
fn a_conflict_is_not_resolved_by_accident() {
    let project = Project::new();
    project.git(&["switch", "-c", "side"]);
    project.commit("a.txt", "side\n");
    project.git(&["switch", "main"]);
    project.commit("a.txt", "main\n");
    project.try_git(&["rebase", "side"]);
    project.fails("git_stage", on_paths("stage", &["."]), "conflict");
    project.fails("git_stage", on_paths("restore", &["a.txt"]), "conflict");
    project.fails("git_branch", on_branch("switch", "side"), "in-progress");
    assert!(project.questions().is_empty());

    project.write("a.txt", "Both\n=======\n");
    project.ok("git_stage", on_paths("stage", &["."]));
    assert_has(&project.ok("git_commit", message()).text, &["rebase is still in progress"]);
}

#[test]
fn staging_says_that_it_left_out_another_repository() {
    let project = Project::new();
    project.git(&["clone", ".", "inner"]);
    assert_has(&project.ok("git_stage", on_paths("stage", &["."])).text, &["Left out", "inner/"]);
}
