//! Status, diff and log, and which repositories a workspace may reach.

use super::*;

#[test]
fn the_eight_tools_fit_their_budget_and_reads_are_lent_no_changing_subcommand() {
    let machine = Machine::new();
    let mut tools = machine.describe(None).tools;
    tools.retain(|tool| tool.row == "git-workbench" && tool.for_agents);
    let length: usize = tools
        .iter()
        .map(|tool| tool.name.len() + tool.description.len() + tool.input_schema.len())
        .sum();
    assert_eq!(tools.len(), 8);
    assert!(length < 5000, "{length}");
    assert_eq!(
        machine.grant_for("git_log").unwrap().programs.unwrap().subcommands,
        ["rev-parse", "config", "worktree", "log"]
    );
    assert!(machine.grant_for("artifact_publish").unwrap().programs.is_none());
}

#[test]
fn an_unborn_branch_goes_from_nothing_to_its_first_commit() {
    let project = Project::unborn();
    project.write("a.txt", "one\n");
    assert_eq!(
        project.ok("git_status", json!({})).text,
        "On branch main, with no commits yet; no upstream.\nUntracked (1):\n  a.txt"
    );
    assert_eq!(project.ok("git_log", json!({})).text, "No commits.");
    project.ok("git_branch", on_branch("create", "start"));
    project.ok("git_stage", on_paths("stage", &["."]));
    assert_has(&project.ok("git_diff", json!({ "staged": true })).text, &["+one"]);
    project.ok("git_stage", on_paths("unstage", &["a.txt"]));
    project.fails("git_commit", json!({ "message": "First" }), "nothing-staged");
    project.ok("git_stage", on_paths("stage", &["a.txt"]));
    project.ok("git_commit", json!({ "message": "First" }));
    assert_eq!(project.git(&["log", "--format=%s", "start"]), "First");
}

#[test]
fn renames_binary_files_and_a_detached_head_are_shown() {
    let project = Project::new();
    let commit = project.commit("logo.png", b"\0one");
    project.git(&["switch", "--detach"]);
    project.git(&["mv", "a.txt", "季度 报告.txt"]);
    project.write("logo.png", b"\0two");
    let status = project.status();
    assert_eq!((&status["branch"], &status["commit"]), (&Value::Null, &json!(commit)));
    assert_eq!(
        status["staged"],
        json!([{ "path": "季度 报告.txt", "change": "renamed", "from": "a.txt" }])
    );
    assert_has(&project.ok("git_diff", json!({})).text, &["logo.png (binary)"]);
    assert_eq!(
        project.ok("git_diff", json!({ "staged": true })).value["files"][0]["from"],
        "a.txt"
    );
    project.fails("git_sync", action("push"), "detached-head");

    project.ok("git_stage", on_paths("unstage", &["季度 报告.txt"]));
    assert_eq!(project.status()["staged"], json!([]));
}

#[test]
fn a_long_patch_comes_in_pages_that_add_up() {
    let mut project = Project::new();
    project.write("a.txt", "一 line of text\n".repeat(5000) + &"长".repeat(20_000));
    let (mut patch, mut offset, mut pages) = (String::new(), json!(0), 0);
    while !offset.is_null() {
        let page = project.ok("git_diff", json!({ "offset": offset })).value;
        patch += page["patch"].as_str().unwrap();
        (offset, pages) = (page["nextOffset"].clone(), pages + 1);
    }
    assert!(pages > 3);
    assert_eq!(patch.trim_end(), project.git(&["diff"]));
    project.fails("git_diff", json!({ "offset": 10_000_000 }), "invalid-argument");
    project.set("maxOutputBytes", 1000);
    assert_eq!(project.ok("git_diff", json!({})).value["truncated"], true);
}

#[test]
fn an_untracked_file_has_a_diff_once_it_is_named() {
    let project = Project::new();
    project.write("new/-b.txt", "fresh\n");
    assert_eq!(project.ok("git_diff", json!({})).text, "No differences.");
    let diff = project.ok("git_diff", json!({ "paths": ["new/-b.txt"] })).value;
    assert_eq!(diff["files"], json!([{ "path": "new/-b.txt", "added": 1, "removed": 0 }]));
    assert_has(diff["patch"].as_str().unwrap(), &["+fresh"]);
    std::os::unix::fs::symlink("new", project.path("link")).unwrap();
    assert_has(&project.ok("git_diff", json!({ "paths": ["."] })).text, &["+fresh", "link"]);
    project.fails("git_diff", json!({ "paths": ["../x"] }), "outside-workspace");
}

#[test]
fn the_log_pages_and_filters_and_takes_no_option() {
    let project = Project::new();
    project.commit("b.txt", "b");
    project.commit("*", "star");
    let subjects = |arguments| {
        column(&project.ok("git_log", arguments).value["commits"], "subject").join(", ")
    };
    assert_eq!(project.ok("git_log", json!({ "limit": 2 })).value["nextOffset"], 2);
    assert_eq!(subjects(json!({ "limit": 2, "offset": 2 })), "Write a.txt");
    assert_eq!(subjects(json!({ "paths": ["*"] })), "Write *");
    assert_eq!(subjects(json!({ "ref": "HEAD~2..HEAD~1" })), "Write b.txt");
    project.fails("git_log", json!({ "ref": "nowhere" }), "unknown-ref");
    project.fails("git_log", json!({ "ref": "--output=out" }), "invalid-argument");
}

#[test]
fn a_linked_worktree_works_and_shows_its_rebase() {
    let project = Project::new();
    let folder = project.home().join("linked");
    project.git(&["worktree", "add", "-b", "side", folder.to_str().unwrap()]);
    let linked = project.in_folder(&folder);
    linked.add("a.txt", "side\n");
    linked.ok("git_commit", json!({ "message": "Side" }));
    project.commit("a.txt", "main\n");
    assert_eq!(linked.status()["inProgress"], Value::Null);
    linked.try_git(&["rebase", "main"]);
    assert_eq!(linked.status()["inProgress"], "rebase");
    assert_eq!(project.status()["inProgress"], Value::Null);
}

#[test]
fn a_workspace_inside_a_repository_names_and_changes_only_its_own_files() {
    let project = Project::new();
    project.commit("app/b.txt", "b\n");
    project.write("a.txt", "two\n");
    project.write("app/b.txt", "c\n");
    let app = project.in_folder(&project.path("app"));
    assert_eq!(column(&app.status()["unstaged"], "path"), ["../a.txt", "b.txt"]);
    assert_eq!(column(&app.ok("git_diff", json!({})).value["files"], "path"), ["b.txt"]);
    app.fails("git_stage", on_paths("restore", &["../a.txt"]), "outside-workspace");
    app.ok("git_stage", on_paths("stage", &["."]));
    assert_eq!(column(&app.status()["staged"], "path"), ["b.txt"]);
    app.ok("git_stage", on_paths("unstage", &["."]));
    app.ok("git_stage", on_paths("restore", &["."]));
    assert_eq!([project.read("a.txt"), project.read("app/b.txt")], ["two\n", "b\n"]);
}

#[test]
fn a_workspace_cannot_point_git_at_another_repository_or_folder() {
    let other = Project::new();
    let other_git = other.path(".git").display().to_string();
    let refused = |project: &Project| project.fails("git_status", json!({}), "outside-workspace");

    let mut pointing = Project::without_repository();
    pointing.fails("git_status", json!({}), "not-a-repository");
    pointing.write(".git", format!("gitdir: {other_git}\n"));
    refused(&pointing);
    pointing.set("allowedRoots", json!([other_git]));
    assert_eq!(pointing.status()["branch"], "main");

    let linking = Project::without_repository();
    std::os::unix::fs::symlink(&other_git, linking.path(".git")).unwrap();
    refused(&linking);

    let sharing = Project::new();
    sharing.write(".git/commondir", &other_git);
    refused(&sharing);

    let moved = Project::new();
    moved.git(&["config", "core.worktree", other.workspace().to_str().unwrap()]);
    refused(&moved);

    let outer = Project::without_repository();
    outer.git(&["init", "inner"]);
    let inner = outer.in_folder(&outer.path("inner"));
    inner.git(&["config", "core.worktree", outer.workspace().to_str().unwrap()]);
    refused(&inner);
}

#[test]
fn options_are_checked_and_take_effect() {
    let mut project = Project::new();
    project.set("gitBinary", "./git");
    project.fails("git_status", json!({}), "invalid-config");
    project.set("gitBinary", project.home().join("none").to_str().unwrap());
    project.fails("git_status", json!({}), "no-git");
    project.set("gitBinary", project.script(project.home().join("slow"), "sleep 30"));
    project.set("commandTimeoutMs", 100);
    project.fails("git_status", json!({}), "timeout");
}

#[test]
fn a_blank_argument_is_left_out_and_a_path_that_matches_nothing_is_named() {
    let project = Project::new();
    project.commit("same.txt", "same");
    project.write("a.txt", "two\n");
    let blank = json!({ "staged": null, "paths": null, "offset": null });
    assert_has(&project.ok("git_diff", blank).text, &["+two"]);
    let blank = json!({ "ref": "", "paths": null, "offset": null });
    assert_has(&project.ok("git_log", blank).text, &["Write a.txt"]);

    let diff = project.ok("git_diff", json!({ "paths": ["a.txt", "same.txt", "*.txt"] }));
    assert_has(&diff.text, &["+two", "not tracked: \"*.txt\". "]);
    assert_has(&project.ok("git_log", json!({ "paths": ["*.txt"] })).text, &["not patterns"]);
}
