//! `github_pr`, against the simulator.

use super::*;
use simulators::github::{Access, Check, Grant, is_write};
use simulators::{Effect, Fault, Response};

pub(super) const TOOL: &str = "github_pr";

fn create() -> Value {
    json!({ "action": "create", "title": "Add b", "body": "Why" })
}

fn comment() -> Value {
    json!({ "action": "comment", "body": "Looks good" })
}

fn on_feature() -> (Project, GitHub, Repo) {
    let (project, github, repo) = Project::on_github();
    project.git(&["switch", "-c", "feature"]);
    project.commit("b.txt", "b\n");
    (project, github, repo)
}

pub(super) fn with_pull() -> (Project, GitHub, Repo) {
    let (project, github, repo) = on_feature();
    project.ok(TOOL, create());
    project.take_record();
    (project, github, repo)
}

pub(super) fn check(name: &str, passed: Option<bool>, status: bool) -> Check {
    Check { name: name.into(), passed, status, required: true }
}

#[test]
fn create_pushes_and_opens_under_one_prompt_and_only_once() {
    let (project, _github, repo) = on_feature();
    let created = project.ok(TOOL, create()).value;
    let [question] = &project.questions()[..] else { panic!("one question") };
    assert_has(
        question,
        &["Push the branch feature", "Write b.txt", PROJECT, "into main", "Add b", "Why"],
    );
    assert_eq!(created["pullRequest"]["sha"], project.head());
    assert_eq!(project.ok(TOOL, create()).value["changed"], false);
    assert_eq!(repo.pulls().len(), 1);

    project.git(&["switch", "main"]);
    project.commit("c.txt", "c");
    project.fails(TOOL, create(), "on-base-branch");
    assert_eq!(repo.files("main"), ["a.txt"]);
}

#[test]
fn create_can_leave_the_push_to_the_user() {
    let (mut project, _github, repo) = on_feature();
    project.set("pushBeforePrCreate", false);
    project.fails(TOOL, create(), "github-refused");
    assert_eq!(repo.head("feature"), None);
    project.git(&["push", "origin", "feature"]);
    project.ok(TOOL, create());
}

#[test]
fn view_shows_checks_reviews_and_mergeability_in_one_request() {
    let (mut project, github, repo) = with_pull();
    repo.change_pull(1, |pull| {
        pull.checks = vec![
            check("test", Some(false), false),
            check("build", None, false),
            check("deploy", Some(true), true),
        ];
        pull.reviews.push(("octocat".into(), "APPROVED".into()));
    });
    for arguments in [action("view"), json!({ "action": "view", "number": 1 })] {
        github.clear_log();
        let parts = [
            "mergeable (blocked)",
            "Checks: failure",
            "\"build\": in_progress",
            "\"deploy\": success",
            "octocat: approved",
            "> Why",
        ];
        assert_has(&project.ok(TOOL, arguments).text, &parts);
        assert_eq!(github.log().len(), 1);
    }
    project.fails(TOOL, json!({ "action": "view", "number": 9 }), "no-pull-request");

    project.log_in(&github.add_token(
        "octocat",
        Grant { checks: Access::None, pull_requests: Access::Read, ..Grant::default() },
    ));
    assert_eq!(project.ok(TOOL, action("view")).value["details"]["checksState"], "unavailable");
    assert_has(&project.fails(TOOL, comment(), "permission-denied").hint, &["Pull requests"]);
}

#[test]
fn a_token_without_contents_views_edits_and_comments_and_is_told_what_the_rest_needs() {
    let (mut project, github, repo) = with_pull();
    repo.configure(|settings| settings.private = true);
    project
        .log_in(&github.add_token("octocat", Grant { contents: Access::None, ..Grant::default() }));
    let details = project.ok(TOOL, action("view")).value["details"].clone();
    assert_eq!((&details["body"], &details["checksState"]), (&json!("Why"), &json!("unavailable")));
    project.ok(TOOL, json!({ "action": "edit", "number": 1, "title": "New" }));
    project.ok(TOOL, comment());

    project.take_record();
    project.git(&["switch", "-c", "second"]);
    for arguments in [create(), json!({ "action": "edit", "number": 1, "base": "main" })] {
        assert_has(&project.fails(TOOL, arguments, "permission-denied").hint, &["Contents: read"]);
    }
    assert!(project.questions().is_empty());
}

#[test]
fn a_pull_request_that_is_hidden_whole_is_not_called_missing() {
    let (project, github, _) = Project::on_github();
    let error = json!({
        "type": "FORBIDDEN",
        "path": ["repository", "pullRequest", "commits"],
        "message": "Resource not accessible by personal access token",
    });
    let answer = json!({ "data": { "repository": { "pullRequest": null } }, "errors": [error] });
    github.inject(Fault::new(Effect::reply(Response::json(200, &answer))));
    project.fails(TOOL, json!({ "action": "view", "number": 1 }), "permission-denied");
}

#[test]
fn list_pages_and_edit_changes_drafts_and_state() {
    let (project, _github, repo) = with_pull();
    project.git(&["switch", "-c", "second"]);
    project.ok(TOOL, json!({ "action": "create", "title": "Second", "draft": true }));
    let first = project.ok(TOOL, json!({ "action": "list", "limit": 1 })).value;
    let rest = project
        .ok(TOOL, json!({ "action": "list", "limit": 1, "cursor": first["nextCursor"] }))
        .value;
    assert_eq!(
        [&first, &rest].map(|page| column(&page["pullRequests"], "title")),
        [["Second"], ["Add b"]]
    );
    assert_eq!(rest["nextCursor"], Value::Null);

    project.fails(TOOL, action("merge"), "not-mergeable");
    project.ok(TOOL, json!({ "action": "edit", "title": "第二", "draft": false }));
    project.ok(TOOL, json!({ "action": "edit", "number": 1, "state": "closed" }));
    assert!(!repo.pulls()[1].draft);
    assert_eq!(column(&project.ok(TOOL, action("list")).value["pullRequests"], "title"), ["第二"]);
}

#[test]
fn a_merge_is_of_the_head_and_into_the_base_that_were_approved() {
    let (project, _github, repo) = with_pull();
    let rival = repo.rival("feature");
    project.while_asked(move |_| rival()).fails(TOOL, action("merge"), "changed-meanwhile");
    assert_has(&project.questions()[0], &[&project.head()[..10], "into main", "Checks: none"]);
    project.fails(TOOL, json!({ "action": "merge", "sha": project.head() }), "changed-meanwhile");

    repo.set_branch("release", Some("main"));
    let retargeted = repo.clone();
    let retargeting = project
        .while_asked(move |_| retargeted.change_pull(1, |pull| pull.base = "release".into()));
    retargeting.fails(TOOL, action("merge"), "changed-meanwhile");
    assert!(!repo.pulls()[0].is_merged());

    let merged = project.ok(TOOL, json!({ "action": "merge", "method": "squash" })).value;
    assert_eq!(merged["commit"], repo.head("release").unwrap());
    assert_eq!(repo.commits("release").len(), 2);
}

#[test]
fn a_write_whose_reply_was_lost_is_not_doubled() {
    for effect in [Effect::LoseReply, Effect::error_after(502)] {
        let (project, github, repo) = on_feature();
        for arguments in [create(), comment(), comment(), action("merge")] {
            let fault = github.inject(Fault::new(effect.clone()).path("/repos/").when(is_write));
            assert_eq!(project.ok(TOOL, arguments).value["changed"], true);
            assert_eq!(fault.hits(), 1);
        }
        let [pull] = &repo.pulls()[..] else { panic!("one pull request") };
        assert_eq!((pull.comments.len(), pull.is_merged()), (2, true));

        // An earlier comment with the same words is not this one.
        github.inject(Fault::new(Effect::Drop).path("/comments"));
        project.fails(TOOL, comment(), "outcome-unknown");
    }
}

#[test]
fn a_fork_opens_its_pull_request_upstream_and_the_owner_checks_it_out() {
    let (owner, github, repo) = Project::on_github();
    let mut guest = Project::without_repository();
    guest.log_in(&github.add_user("guest"));
    guest.set("apiBaseUrl", github.api_url());
    guest.git(&["clone", &repo.clone_url(), "."]);
    guest.git(&["remote", "add", "upstream", &repo.clone_url()]);
    guest.git(&["remote", "set-url", "origin", &github.create_repo("guest/project").clone_url()]);
    guest.commit("b.txt", "b");
    assert_eq!(guest.ok(TOOL, create()).value["pullRequest"]["headRepository"], "guest/project");

    let (main, checkout) = (owner.head(), json!({ "action": "checkout", "number": 1 }));
    assert_eq!(owner.ok(TOOL, checkout.clone()).value["branch"], "pr-1");
    assert_eq!((owner.head(), owner.git(&["rev-parse", "main"])), (guest.head(), main));
    guest.commit("c.txt", "c");
    guest.ok("git_sync", action("push"));
    owner.ok(TOOL, checkout.clone());
    assert_eq!(owner.ok(TOOL, action("view")).value["pullRequest"]["sha"], owner.head());

    let own = owner.commit("mine.txt", "mine");
    guest.commit("d.txt", "d");
    guest.ok("git_sync", action("push"));
    owner.fails(TOOL, checkout, "diverged");
    assert_eq!(owner.head(), own);
}

#[test]
fn words_that_hold_a_secret_are_not_posted() {
    let (mut project, github, repo) = with_pull();
    project.0.approver = Approver::InAdvance;
    project.fails(TOOL, json!({ "action": "comment", "body": fake_token() }), "secret-found");
    project.fails(TOOL, json!({ "action": "edit", "body": github.token() }), "secret-found");
    assert!(repo.pulls()[0].comments.is_empty());
}

#[test]
fn no_remote_decides_where_the_token_goes() {
    let (mut project, github, _) = with_pull();
    project.git(&["remote", "set-url", "origin", "https://git.example/octocat/project.git"]);
    github.clear_log();
    assert_has(&project.fails(TOOL, action("list"), "not-github").hint, &["apiBaseUrl"]);
    assert_eq!(github.log().len(), 0);

    project.set("apiBaseUrl", Value::Null);
    let grant = project.grant_for(TOOL).unwrap();
    assert_eq!(grant.origins, ["https://api.github.com"]);
    assert!(
        grant
            .bindings
            .iter()
            .flat_map(|binding| &binding.origin)
            .all(|origin| *origin == grant.origins[0])
    );
}

#[test]
fn the_token_comes_from_the_environment_or_gh_and_an_enterprise_login_comes_first() {
    let (mut project, github, _) = with_pull();
    project.0.set_secret("GH_TOKEN", github.token(), Source::ProjectEnv);
    project.fails(TOOL, action("list"), "no-token");
    project.0.gh_login("github.com", github.token());
    project.ok(TOOL, action("list"));
    project.0.set_secret("GITHUB_TOKEN", "of-another-host", Source::Env);
    project.fails(TOOL, action("list"), "bad-token");

    github.configure(|settings| settings.enterprise = true);
    project.set("apiBaseUrl", github.api_url());
    project.0.gh_login("127.0.0.1", github.token());
    project.ok(TOOL, comment());
}

#[test]
fn a_base_is_checked_before_the_push_and_never_ignored() {
    let (project, _github, repo) = on_feature();
    let into = |action, base| json!({ "action": action, "title": "Add b", "base": base });
    project.fails(TOOL, into("create", "origin/main"), "unknown-ref");
    assert_eq!(repo.head("feature"), None);
    repo.set_branch("release", Some("main"));
    project.ok(TOOL, into("create", "release"));
    project.fails(TOOL, into("edit", "nowhere"), "unknown-ref");
    for (base, titles) in [("main", 0), ("release", 1), ("", 1)] {
        let list = project.ok(TOOL, into("list", base)).value;
        assert_eq!(column(&list["pullRequests"], "title").len(), titles, "{base}");
    }
    project.fails(TOOL, into("merge", "main"), "not-mergeable");
    assert_has(&project.ok(TOOL, into("merge", "release")).text, &["were not used"]);
}

#[test]
fn blank_arguments_wipe_nothing() {
    let (project, _github, _) = with_pull();
    let body = || project.ok(TOOL, action("view")).value["details"]["body"].clone();
    project.ok(
        TOOL,
        json!({ "action": "edit", "title": "New", "body": "", "base": "", "remote": "" }),
    );
    assert_eq!(body(), "Why");
    let view = json!({ "action": "view", "number": 0, "state": "", "method": "" });
    assert_eq!(project.ok(TOOL, view).value["pullRequest"]["number"], 1);
    project.ok(TOOL, json!({ "action": "edit", "body": "" }));
    assert_eq!(body(), "");
}

#[test]
fn a_merge_says_which_local_commits_it_leaves_out() {
    let (project, _github, _) = with_pull();
    project.commit("c.txt", "c");
    assert_has(&project.ok(TOOL, action("merge")).text, &["leaves out 1 commit"]);
    assert_has(&project.questions()[0], &["leaves out 1 commit"]);
}

#[test]
fn a_remote_is_read_in_each_spelling_and_another_host_names_its_setting() {
    let (project, _github, _) = Project::on_github();
    let point_at = |start| {
        project.git(&["remote", "set-url", "origin", &format!("{start}{PROJECT}.git")]);
    };
    for start in [
        "git@github.com:",
        "git@github.com-work:",
        "ssh://git@ssh.github.com:443/",
        "https://me:sesame@GitHub.com/",
    ] {
        point_at(start);
        assert_eq!(project.ok(TOOL, action("list")).value["repository"], PROJECT);
    }
    for (start, hint) in [
        ("git@git.example:", "\"https://git.example/api/v3\""),
        ("https://me:sesame@acme.ghe.com/", "\"https://api.acme.ghe.com\""),
        ("git@github.com-x.example:", "apiBaseUrl"),
        ("github.com/", "another remote"),
    ] {
        point_at(start);
        assert_has(&project.fails(TOOL, action("list"), "not-github").hint, &[hint]);
    }
}
