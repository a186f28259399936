//! A caller whose working folder is not the workspace's root.

use super::*;

impl Project {
    fn working_in(&self, folder: &str) -> Self {
        let mut moved = self.clone();
        moved.0.caller.working_folder = Some(self.path(folder).display().to_string());
        moved
    }
}

#[test]
fn paths_start_in_the_working_folder_and_end_at_the_workspace() {
    let project = Project::new();
    project.commit("docs/guide/b.txt", "two\n");
    for path in ["a.txt", "docs/c.txt", "docs/guide/b.txt"] {
        project.write(path, "new\n");
    }
    project.git(&["add", "docs/c.txt"]);
    let moved = project.working_in("docs/guide");

    let shown = moved.ok("git_status", json!({})).text;
    assert_has(&shown, &[": ../../a.txt", ": ../c.txt", ": b.txt"]);
    assert_has(&moved.ok("git_diff", json!({})).text, &["a/a.txt", "a/docs/guide/b.txt"]);
    moved.fails("git_stage", on_paths("stage", &["../../../a.txt"]), "outside-workspace");

    moved.ok("git_stage", on_paths("stage", &["."]));
    assert_eq!(project.git(&["status", "--short"]), " M a.txt\nA  docs/c.txt\nM  docs/guide/b.txt");
    moved.ok("git_stage", on_paths("restore", &["../../a.txt"]));
    assert_eq!(project.read("a.txt"), "one\n");
}

#[test]
fn a_file_has_one_name_in_the_diff_the_question_and_the_next_call() {
    let project = Project::new();
    project.commit("docs/a.txt", "two\n");
    project.write("a.txt", "top\n");
    project.write("docs/a.txt", "near\n");
    let moved = project.working_in("docs");

    let diff = moved.ok("git_diff", json!({ "paths": ["../a.txt", "typo"] }));
    assert_has(&diff.text, &["  ../a.txt (+1 -1)", r#"not tracked: "typo""#]);
    let failure = moved.fails("git_stage", on_paths("stage", &["typo"]), "path-not-found");
    assert_has(&failure.message, &[r#" "typo" is missing"#]);

    moved.ok("git_stage", on_paths("restore", &["a.txt"]));
    assert_has(
        moved.questions().last().unwrap(),
        &[": a.txt?", "Paths start in its folder docs/."],
    );
    assert_eq!([project.read("a.txt"), project.read("docs/a.txt")], ["top\n", "two\n"]);
}

#[test]
fn the_nearest_repository_in_the_workspace_is_used() {
    let project = Project::new();
    project.git(&["init", "--initial-branch=inner", "vendor/lib"]);
    project.write("vendor/lib/src/x.txt", "x\n");
    let moved = project.working_in("vendor/lib/src");

    moved.ok("git_stage", on_paths("stage", &["x.txt"]));
    assert_eq!(project.git(&["-C", "vendor/lib", "status", "--short"]), "A  src/x.txt");
    moved.fails("git_stage", on_paths("stage", &["../../../a.txt"]), "outside-workspace");
}

#[test]
fn in_a_worktree_the_main_checkouts_programs_are_still_the_workspaces() {
    let project = Project::new();
    project.git(&["worktree", "add", ".agents/worktrees/w"]);
    let included = project.write("settings.inc", "[gpg]\nprogram = ./sign\n");
    project.git(&["config", "--global", "include.path", included.to_str().unwrap()]);
    project.script(project.path(".git/hooks/pre-commit"), "exit 0");
    project.write(".agents/worktrees/w/a.txt", "two\n");
    let moved = project.working_in(".agents/worktrees/w");

    assert_eq!(moved.status()["branch"], "w");
    moved.ok("git_stage", on_paths("stage", &["a.txt"]));
    moved.ok("git_commit", json!({ "message": "Change" }));
    assert_has(moved.questions().last().unwrap(), &["pre-commit", "gpg.program"]);
}

#[test]
fn no_working_folder_leads_to_a_repository_outside() {
    let (project, other) = (Project::new(), Project::new());
    let outside = other.path("").display().to_string();
    project.write("pointer/.git", format!("gitdir: {outside}/.git\n"));
    std::os::unix::fs::symlink(&outside, project.path("linked")).unwrap();
    for folder in [&outside, "..", "pointer", "linked"] {
        project.working_in(folder).fails("git_log", json!({}), "outside-workspace");
    }
}
