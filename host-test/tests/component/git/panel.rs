//! What a click in the Git panel does, and when it is not consent enough.

use super::{programs::NOTHING, *};

fn commit() -> Value {
    json!({ "message": "Change" })
}

fn group(name: &str) -> Value {
    json!({ "group": name })
}

#[test]
fn the_risk_decides_which_clicks_show_a_plan_whatever_the_option() {
    for policy in ["all", "none"] {
        let (mut project, _github, _) = Project::on_github();
        project.set("mutationApproval", policy);
        project.set("pushBeforePrCreate", false);
        project.git(&["branch", "merged"]);
        project.write("a.txt", "two\n");
        project.write("b.txt", "b\n");
        let panel = project.in_panel();
        for (tool, arguments, questions) in [
            ("git_sync", action("fetch"), 0),
            ("git_sync", action("pull"), 0),
            ("git_branch", on_branch("delete", "merged"), 1),
            ("git_branch", on_branch("create", "feature"), 0),
            ("git_stage", on_paths("restore", &["a.txt"]), 1),
            ("git_stage_group", group("untracked"), 0),
            ("git_commit", commit(), 0),
            ("git_sync", action("push"), 1),
            ("github_pr", json!({ "action": "create", "title": "Add b" }), 1),
            ("github_pr", json!({ "action": "edit", "title": "Add it" }), 0),
            ("github_pr", action("merge"), 1),
            ("git_branch", on_branch("switch", "main"), 0),
        ] {
            panel.ok(tool, arguments.clone());
            assert_eq!(panel.questions().len(), questions, "{policy}: {arguments}");
        }
    }
}

#[test]
fn a_click_runs_no_hook_that_it_has_not_shown() {
    let (project, _github, _) = Project::on_github();
    project.git(&["branch", "other"]);
    project.write("a.txt", "two\n");
    project.add_hooks(".git/hooks", &["post-checkout", "post-index-change", "pre-commit"]);
    let mut refusing = project.in_panel();
    refusing.0.approver = Approver::Refuses;

    assert_eq!(refusing.ok("git_stage", on_paths("stage", &["."])).value["notes"], json!([]));
    for (tool, arguments) in [
        ("git_commit", commit()),
        ("git_branch", on_branch("switch", "other")),
        ("git_branch", on_branch("create", "new")),
        ("git_sync", action("fetch")),
        ("git_sync", action("pull")),
    ] {
        refusing.fails(tool, arguments, "approval-refused");
        assert_has(&refusing.questions()[0], &["pre-commit"]);
    }
    assert_eq!(project.ran(), NOTHING);
    project.in_panel().ok("git_commit", commit());
    assert!(project.ran().contains(&"pre-commit".into()));
}

#[test]
fn nor_a_filter_or_a_remote_helper() {
    let project = Project::new();
    project.git(&["config", "protocol.ext.allow", "always"]);
    let helper = project.marker("helper", "exit 1");
    project.git(&["remote", "add", "origin", &format!("ext::{helper}")]);
    let (allowing, mut refusing) = (project.in_panel(), project.in_panel());
    refusing.0.approver = Approver::Refuses;
    let shown_before_it_runs = |tool, arguments: Value, program: &str| {
        project.take_record();
        refusing.fails(tool, arguments.clone(), "approval-refused");
        assert_has(&refusing.questions()[0], &[program]);
        assert_eq!(project.ran(), NOTHING);
        let _ = allowing.call(tool, arguments);
        assert_eq!(project.ran(), [program]);
    };
    shown_before_it_runs("git_sync", action("fetch"), "helper");
    shown_before_it_runs("git_sync", action("pull"), "helper");

    project.write(".git/info/attributes", "new.txt filter=own\n");
    project.name_program("filter.own.clean", "cat");
    project.write("new.txt", "new\n");
    shown_before_it_runs("git_stage_group", group("untracked"), "clean");
}

#[test]
fn the_users_own_hooks_run_with_no_question() {
    let project = Project::new().in_panel();
    project.add("a.txt", "two\n");
    let hooks = project.home().join("hooks").display().to_string();
    project.add_hooks(&hooks, &["pre-commit"]);
    project.git(&["config", "--global", "core.hooksPath", &hooks]);
    project.ok("git_commit", commit());
    assert_eq!((project.questions().len(), project.ran()), (0, vec!["pre-commit".into()]));
}

#[test]
fn a_group_of_any_size_is_staged_without_the_others() {
    let project = Project::new().in_panel();
    project.write("a.txt", "two\n");
    for number in 0..1001 {
        project.write(format!("new/{number}.txt"), "");
    }
    let counts = || {
        let status = project.status();
        ["staged", "unstaged", "untracked"].map(|list| status[list].as_array().unwrap().len())
    };
    for (name, expected) in [("untracked", [1001, 1, 0]), ("unstaged", [1, 0, 1001])] {
        project.ok("git_stage_group", group(name));
        assert_eq!(counts(), expected);
        project.ok("git_stage", on_paths("unstage", &["."]));
        assert_eq!(counts(), [0, 1, 1001]);
    }
}

#[test]
fn the_conflicted_group_is_staged_only_once_it_is_resolved() {
    let project = Project::new().in_panel();
    project.git(&["switch", "-c", "side"]);
    project.commit("a.txt", "theirs\n");
    project.git(&["switch", "main"]);
    project.commit("a.txt", "ours\n");
    project.try_git(&["merge", "side"]);
    project.write("new.txt", "new\n");
    assert_eq!(project.ok("git_stage_group", group("unstaged")).value["changed"], false);
    project.fails("git_stage_group", group("conflicted"), "conflict");
    project.write("a.txt", "both\n");
    project.ok("git_stage_group", group("conflicted"));
    assert_eq!(project.git(&["status", "--porcelain"]), "M  a.txt\n?? new.txt");
}

#[test]
fn a_folder_lists_only_what_its_buttons_can_reach_and_names_the_rest() {
    let project = Project::new();
    project.commit("app/b.txt", "b\n");
    project.commit("moved.txt", "moved\n");
    project.git(&["mv", "moved.txt", "app/"]);
    project.write("a.txt", "two\n");
    project.write("elsewhere.txt", "new\n");
    project.write("app/b.txt", "c\n");
    let app = project.in_folder(&project.path("app")).in_panel();

    let status = app.status();
    assert_eq!(status["staged"], json!([{ "path": "moved.txt", "change": "added" }]));
    assert_eq!(column(&status["unstaged"], "path"), ["b.txt"]);
    assert_eq!(status["untracked"], json!([]));
    assert_has(&status["notes"].to_string(), &["2 changed files outside", "../moved.txt"]);

    app.ok("git_stage_group", group("unstaged"));
    assert_eq!(project.git(&["diff", "--name-only"]), "a.txt");
    app.ok("git_stage", on_paths("unstage", &["."]));
    assert_eq!(project.git(&["diff", "--cached", "--name-only"]), "moved.txt");
}

#[test]
fn pull_requests_name_the_login_that_they_need() {
    let mut project = Project::new().in_panel();
    project.set("apiBaseUrl", "http://127.0.0.1:9");
    project.set("ghBinary", project.home().join("no-gh").display().to_string());
    project.git(&["remote", "add", "origin", &format!("http://127.0.0.1:9/{PROJECT}")]);
    let hint = project.fails("github_pr", action("list"), "no-token").hint;
    assert_has(&hint, &["gh auth login", "only for publishing"]);
}
