//! Fetch, pull and push, against the simulator's git remote.

use super::*;
use simulators::github::Protection;

fn pull(mode: &str) -> Value {
    json!({ "action": "pull", "mode": mode })
}

#[test]
fn a_push_sends_the_commits_in_its_prompt_and_sets_the_upstream() {
    let (project, _github, repo) = Project::on_github();
    // As a refspec, this name would force a push to main.
    project.ok("git_branch", on_branch("create", "+main"));
    let approved = project.commit("b.txt", "b");
    project.git(&["tag", "-a", "-m", "Tag", "v1"]);
    project.git(&["config", "push.followTags", "true"]);
    project.git(&["config", "remote.origin.mirror", "true"]);
    project.take_record();
    project
        .while_asked(|project| drop(project.commit("late.txt", "late")))
        .ok("git_sync", action("push"));

    assert_has(
        &project.questions()[0],
        &["+main", "origin", &repo.clone_url(), "1 commit: ", "Write b.txt"],
    );
    assert_eq!(repo.head("+main"), Some(approved));
    assert_eq!(repo.files("main"), ["a.txt"]);
    assert_eq!(project.git(&["ls-remote", "--tags"]), "");
    assert_has(&project.ok("git_status", json!({})).text, &["1 ahead of and 0 behind"]);
}

#[test]
fn a_push_goes_nowhere_but_the_address_in_its_prompt() {
    let (project, github, _) = Project::on_github();
    let other = github.create_repo("octocat/other");
    let url = other.clone_url();
    let redirecting = project
        .while_asked(move |project| drop(project.git(&["config", "remote.origin.pushurl", &url])));
    redirecting.fails("git_sync", action("push"), "changed-meanwhile");
    project.fails(
        "git_sync",
        json!({ "action": "push", "remote": other.clone_url() }),
        "no-remote",
    );
    assert_eq!(other.head("main"), None);

    project.git(&[
        "config",
        "remote.origin.pushurl",
        &other.clone_url().replace("//", &format!("//x:{}@", github.token())),
    ]);
    project.take_record();
    project.ok("git_sync", action("push"));
    // The tracking branch is of another repository, so the first prompt counted too few.
    assert_has(&project.questions()[1], &["lacks more commits", &other.clone_url(), "Start"]);
}

#[test]
fn a_secret_anywhere_in_the_outgoing_history_stops_a_push() {
    let (mut project, _github, repo) = Project::on_github();
    project.0.approver = Approver::InAdvance;
    let start = project.head();
    let leaking = project.commit("b.txt", format!("\n{}\n", fake_token()));
    project.commit("b.txt", "gone\n");
    let place = format!("b.txt in commit {}, line 2", &leaking[..10]);
    assert_has(&project.fails("git_sync", action("push"), "secret-found").message, &[&place]);

    project.git(&["replace", &leaking, &start]);
    project.git(&["update-ref", "refs/remotes/origin/forged", "HEAD"]);
    project.fails("git_sync", action("push"), "secret-found");
    assert_eq!(repo.head("main"), Some(start));
}

#[test]
fn a_rejected_push_is_explained_and_a_rebase_clears_it() {
    let (mut project, _github, repo) = Project::on_github();
    project.commit("b.txt", "b");
    repo.commit("main", "Theirs", &[("c.txt", "c")]);
    assert_has(&project.fails("git_sync", action("push"), "push-rejected").hint, &["Pull"]);
    assert_eq!(project.questions().len(), 1);
    project.fails("git_sync", action("pull"), "diverged");
    project.set("defaultPullMode", "rebase");
    project.ok("git_sync", action("pull"));
    project.ok("git_sync", action("push"));
    assert_eq!(repo.files("main"), ["a.txt", "b.txt", "c.txt"]);
    assert_eq!(project.ok("git_sync", action("push")).value["changed"], false);

    repo.configure(|settings| settings.protection.insert("main".into(), Protection::Classic));
    project.commit("d.txt", "d");
    assert_has(
        &project.fails("git_sync", action("push"), "push-rejected").message,
        &["Protected branch"],
    );
    project.git(&["config", "--global", "--unset", "credential.helper"]);
    project.fails("git_sync", action("push"), "git-login");
}

#[test]
fn a_conflict_is_shown_resolved_and_committed() {
    let (project, _github, repo) = Project::on_github();
    let ours = project.commit("a.txt", "ours\n");
    let theirs = repo.commit("main", "Theirs", &[("a.txt", "theirs\n")]);
    project.fails("git_sync", pull("rebase"), "conflict");
    assert_eq!((project.head(), &project.status()["inProgress"]), (ours, &Value::Null));

    project.fails("git_sync", pull("merge"), "conflict");
    assert_has(
        &project.ok("git_status", json!({})).text,
        &["A merge is in progress", "both modified: a.txt"],
    );
    assert_has(&project.ok("git_diff", json!({})).text, &["1 file changed", "<<<<<<<"]);
    project.fails("git_commit", json!({ "message": "Merge" }), "conflict");
    project.fails("git_sync", pull("merge"), "in-progress");
    project.write("a.txt", "both\n");
    project.ok("git_stage", on_paths("stage", &["a.txt"]));
    project.ok("git_commit", json!({ "message": "Merge" }));
    assert_eq!(project.git(&["rev-parse", "HEAD^2"]), theirs);
}

#[test]
fn no_pull_overwrites_an_ignored_file() {
    let (project, _github, repo) = Project::on_github();
    project.write(".git/info/exclude", "*.env");
    project.write("local.env", "mine");
    repo.commit("main", "Theirs", &[("local.env", "theirs")]);
    project.fails("git_sync", pull("ff-only"), "local-changes");
    project.commit("b.txt", "b");
    for mode in ["rebase", "merge"] {
        project.fails("git_sync", pull(mode), "local-changes");
        assert_eq!(project.read("local.env"), "mine", "{mode}");
    }
}

#[test]
fn a_fetch_moves_only_tracking_branches() {
    let (mut project, _github, repo) = Project::on_github();
    project.git(&["branch", "side"]);
    project.git(&["remote", "rename", "origin", "home"]);
    project.git(&["switch", "-c", "no-upstream"]);
    project.git(&["config", "--add", "remote.home.fetch", "+refs/heads/side:refs/heads/side"]);
    repo.commit("side", "Theirs", &[("c.txt", "c")]);
    repo.commit("theirs", "Theirs", &[("c.txt", "c")]);
    assert_has(&project.fails("git_sync", action("fetch"), "no-remote").hint, &["home"]);
    project.set("defaultRemote", "home");
    assert_eq!(project.ok("git_sync", action("fetch")).text, "Fetched home: updated side, theirs.");
    assert_eq!(project.git(&["rev-parse", "side"]), project.head());
    project.fails("git_sync", action("pull"), "no-upstream");

    project.ok("git_branch", on_branch("switch", "theirs"));
    assert_eq!(project.status()["upstream"], "home/theirs");
}

#[test]
fn another_repository_cannot_answer_for_the_one_that_is_pushed_to() {
    let (mut project, _github, repo) = Project::on_github();
    project.0.approver = Approver::InAdvance;
    project.commit("b.txt", fake_token());
    project.git(&["update-ref", "refs/remotes/origin/forged", "HEAD"]);
    project.git(&["config", &format!("url.{}.pushInsteadOf", repo.clone_url()), &repo.clone_url()]);
    project.git(&[
        "config",
        &format!("url.{}.insteadOf", project.workspace().display()),
        &repo.clone_url(),
    ]);
    project.fails("git_sync", action("push"), "secret-found");
    assert_eq!(repo.files("main"), ["a.txt"]);
}

#[test]
fn a_rebase_keeps_a_file_that_was_once_tracked_and_is_now_ignored() {
    for pushed in [true, false] {
        let (project, _github, repo) = Project::on_github();
        project.commit("b.txt", "b");
        project.commit("local.env", "shared");
        if pushed {
            project.git(&["push"]);
        }
        project.git(&["rm", "--cached", "local.env"]);
        project.commit(".gitignore", "*.env");
        project.write("local.env", "mine");
        assert_eq!(project.ok("git_sync", pull("rebase")).value["changed"], false);
        repo.commit("main", "Theirs", &[("c.txt", "c")]);
        project.fails("git_sync", pull("rebase"), "local-changes");
        project.ok("git_sync", pull("merge"));
        assert_eq!(project.read("local.env"), "mine");
    }
}

#[test]
fn no_pull_swaps_an_ignored_folder_for_a_file_or_the_reverse() {
    for (mine, theirs) in [("cache/notes", "cache"), ("cache", "cache/notes")] {
        let (project, _github, repo) = Project::on_github();
        project.write(".git/info/exclude", "cache");
        project.write(mine, "mine");
        repo.commit("main", "Theirs", &[(theirs, "theirs")]);
        project.call("git_sync", pull("ff-only")).expect_err("the pull fails");
        project.commit("b.txt", "b");
        for mode in ["rebase", "merge"] {
            project.fails("git_sync", pull(mode), "local-changes");
        }
        assert_eq!(project.read(mine), "mine");
    }
}

#[test]
fn a_push_prompt_lists_commits_that_the_remote_has_on_another_branch() {
    let (project, _github, _) = Project::on_github();
    project.commit("b.txt", "b");
    project.git(&["push", "origin", "HEAD:feature"]);
    assert_has(&project.ok("git_sync", action("push")).text, &["Pushed 1 commit "]);
    assert_has(&project.questions()[0], &["1 commit: ", "Write b.txt"]);
}

#[test]
fn a_branch_that_starts_from_upstream_is_pushed_to_the_fork() {
    let (project, github, repo) = Project::on_github();
    let fork = github.create_repo("octocat/fork");
    project.git(&["remote", "rename", "origin", "upstream"]);
    project.git(&["remote", "add", "origin", &fork.clone_url()]);
    project.git(&["switch", "-c", "fix", "upstream/main"]);
    let pushed = project.ok("git_sync", json!({ "action": "push", "remote": "" }));
    assert_has(&pushed.text, &["origin/fix", "upstream is still refs/heads/main"]);
    assert_eq!((repo.head("fix"), fork.head("fix")), (None, Some(project.head())));
}

#[test]
fn a_hook_that_stops_a_push_is_quoted_to_its_end() {
    let (project, _github, _) = Project::on_github();
    project.commit("b.txt", "b");
    let hook = "seq 5000; echo 1 test failed; echo no filter matched >&2; exit 1";
    project.script(".git/hooks/pre-push", hook);
    assert_has(
        &project.fails("git_sync", action("push"), "git-failed").message,
        &["1 test failed"],
    );
}

#[test]
fn a_fetch_names_what_it_prunes_and_no_password() {
    let (project, _github, _) = Project::on_github();
    project.git(&["update-ref", "refs/remotes/origin/old", "HEAD"]);
    project.git(&["config", "http.https://me:sesame@git.example.sslVerify", "false"]);
    let gone = format!("old (was {})", &project.head()[..10]);
    assert_has(&project.ok("git_sync", action("fetch")).text, &[&gone]);
    assert_has(&project.questions()[0], &["stop tracking", "https://git.example.sslverify"]);
}

#[test]
fn a_rebase_neither_revives_nor_loses_what_a_force_push_removed() {
    let (project, _github, repo) = Project::on_github();
    repo.set_branch("before", Some("main"));
    repo.commit("main", "Mistake", &[("b.txt", "b")]);
    project.git(&["pull"]);
    let ours = project.commit("c.txt", "c");
    repo.set_branch("main", Some("before"));
    repo.commit("main", "Better", &[("d.txt", "d")]);
    for _ in 0..2 {
        assert_has(&project.fails("git_sync", pull("rebase"), "diverged").message, &["Mistake"]);
    }
    assert_eq!(project.head(), ours);
}

#[test]
fn a_pull_does_what_its_prompt_says_whatever_the_configuration() {
    let (project, _github, repo) = Project::on_github();
    project.git(&["config", "rebase.updateRefs", "true"]);
    project.git(&["config", "branch.main.mergeOptions", "--squash --no-commit"]);
    let backup = project.commit("b.txt", "b");
    project.git(&["branch", "backup"]);
    for mode in ["rebase", "merge"] {
        let theirs = repo.commit("main", "Theirs", &[("c.txt", mode)]);
        project.ok("git_sync", pull(mode));
        project.git(&["merge-base", "--is-ancestor", &theirs, "HEAD"]);
    }
    assert_eq!(project.git(&["rev-parse", "backup"]), backup);
}

#[test]
fn a_remote_branch_is_switched_to_by_the_name_that_the_list_gives() {
    let (project, _github, repo) = Project::on_github();
    project.git(&["push", "origin", "main:refs/heads/new/thing"]);
    let tip = repo.commit("new/thing", "Theirs", &[("b.txt", "b")]);
    project.git(&["remote", "add", "team/two", &repo.clone_url()]);
    project.git(&["fetch", "--all"]);
    let switch = |name| project.ok("git_branch", on_branch("switch", name));

    assert_eq!(switch("team/two/new/thing").value["branch"], "new/thing");
    assert_eq!(
        (project.head(), &project.status()["upstream"]),
        (tip, &json!("team/two/new/thing"))
    );
    assert_eq!(switch("origin/main").value["branch"], "main");

    project.commit("c.txt", "c");
    assert_has(&switch("origin/main").text, &["Already on main", "not at the same commit"]);
    project.fails("git_branch", on_branch("switch", "team/two/main"), "branch-exists");
    project.fails("git_branch", on_branch("switch", "origin/absent"), "unknown-ref");
    project.fails("git_branch", on_branch("delete", "origin/new/thing"), "unknown-ref");
}

#[test]
fn a_merge_is_screened_for_the_lines_that_neither_side_has() {
    let (mut project, _github, repo) = Project::on_github();
    project.0.approver = Approver::InAdvance;
    let fixtures = |start: u32| -> String {
        (start..start + 6).map(|n| format!("password = \"k9Xv{n}mQp7LzR4tWb\"\n")).collect()
    };
    project.commit("a.txt", "ours\n");
    repo.commit("main", "Theirs", &[("a.txt", &fixtures(10)), ("fixtures.py", &fixtures(20))]);
    project.fails("git_sync", pull("merge"), "conflict");

    let resolved = format!("ours\n{}", fixtures(10));
    project.add("a.txt", format!("{resolved}{}\n", fake_token()));
    let failure = project.fails("git_commit", json!({ "message": "Merge" }), "secret-found");
    assert_has(&failure.message, &["a.txt, line 8"]);
    project.add("a.txt", resolved);
    project.ok("git_commit", json!({ "message": "Merge" }));

    // Git's combined diff shows nothing of a file that is binary, or is said to be.
    project.add(".gitattributes", "a.txt -diff\n");
    project.git(&["commit", "--amend", "--no-edit"]);
    let clean = project.head();
    project.add("data.bin", format!("\0\n{}\n", fake_token()));
    project.git(&["commit", "--amend", "--no-edit"]);
    let failure = project.fails("git_sync", action("push"), "secret-found");
    assert_has(&failure.message, &[&format!("data.bin in commit {}", &project.head()[..10])]);
    project.git(&["reset", "--hard", &clean]);
    project.ok("git_sync", json!({ "action": "push", "mode": "" }));
}
