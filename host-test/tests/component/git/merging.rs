//! What a merge learns before it asks, and who may have it bypass a branch's protection.

use super::pull_requests::{TOOL, check, with_pull};
use super::*;
use simulators::github::{Access, Grant, MergeMethod, MergeRules, Role};
use simulators::{Effect, Fault, Response};

fn bypass() -> Value {
    json!({ "action": "merge", "bypass": true })
}

fn by(method: &str) -> Value {
    json!({ "action": "merge", "method": method })
}

fn protect(repo: &Repo, rules: MergeRules) {
    repo.configure(|settings| settings.merging.rules.insert("main".into(), rules));
}

fn needing_review() -> MergeRules {
    MergeRules { review: true, ..MergeRules::default() }
}

fn fail_a_required_check(repo: &Repo) {
    repo.change_pull(1, |pull| pull.checks = vec![check("test", Some(false), false)]);
}

fn move_base(repo: &Repo) {
    repo.commit("main", "Move on", &[("z.txt", "z\n")]);
}

fn is_merged(repo: &Repo) -> bool {
    repo.pulls()[0].is_merged()
}

fn readiness(project: &Project) -> Value {
    project.ok(TOOL, action("view")).value["details"]["readiness"].clone()
}

/// The failure, which must come of one read, with nobody asked.
#[track_caller]
fn refused_at_once(project: &Project, github: &GitHub, arguments: Value, code: &str) -> String {
    github.clear_log();
    let failure = project.fails(TOOL, arguments, code).to_string();
    assert_eq!((project.questions(), github.log().len()), (vec![], 1), "{failure}");
    failure
}

type Arrange = fn(&Repo);

#[test]
fn an_administrator_bypasses_only_by_asking_and_the_prompt_says_what() {
    let cases: [(Arrange, &str); 7] = [
        (fail_a_required_check, "checks have failed"),
        (
            |repo| repo.change_pull(1, |pull| pull.checks = vec![check("test", None, false)]),
            "checks have not finished",
        ),
        (|repo| protect(repo, needing_review()), "a review is required"),
        (|repo| protect(repo, MergeRules { ruleset: true, ..needing_review() }), "a review"),
        (
            |repo| protect(repo, MergeRules { clean_for_bypassers: true, ..needing_review() }),
            "a review",
        ),
        (
            |repo| {
                protect(repo, needing_review());
                repo.change_pull(1, |pull| {
                    pull.reviews.push(("a".into(), "CHANGES_REQUESTED".into()))
                });
            },
            "changes were requested",
        ),
        (
            |repo| {
                protect(repo, MergeRules { up_to_date: true, ..MergeRules::default() });
                move_base(repo);
            },
            "behind its base",
        ),
    ];
    for (arrange, reason) in cases {
        let (project, github, repo) = with_pull();
        arrange(&repo);
        let failure = refused_at_once(&project, &github, action("merge"), "merge-blocked");
        assert_has(&failure, &[reason, "Only if the user asks", "bypass"]);
        assert_has(&project.ok(TOOL, action("view")).text, &[reason]);

        assert_has(&project.ok(TOOL, bypass()).text, &["Merged", "bypassed", reason]);
        let [question] = &project.take_record().questions[..] else { panic!("one question") };
        assert!(question.person_only && is_merged(&repo));
        assert!(question.text.starts_with("Bypass the protection of main"), "{}", question.text);
        assert_has(&question.text, &[reason]);
    }
}

#[test]
fn nothing_stands_in_for_the_person_who_allows_a_bypass() {
    let (mut project, _github, repo) = with_pull();
    protect(&repo, needing_review());
    project.set("mutationApproval", "none");
    for (approver, code) in [
        (Approver::InAdvance, "approval-unavailable"),
        (Approver::Absent, "approval-unavailable"),
        (Approver::Refuses, "approval-refused"),
    ] {
        project.0.approver = approver;
        project.fails(TOOL, bypass(), code);
    }
    project.0.approver = Approver::Allows;
    project.0.caller.sandbox_mode = Some("danger-full-access".into());
    project.0.caller.approval_policy = Some("never".into());
    project.fails(TOOL, bypass(), "approval-unavailable");
    assert!(!is_merged(&repo));
}

#[test]
fn a_merge_that_meets_the_rules_is_no_bypass_and_takes_three_requests() {
    let (project, github, repo) = with_pull();
    protect(&repo, MergeRules { up_to_date: true, ..needing_review() });
    repo.change_pull(1, |pull| {
        pull.reviews.push(("a".into(), "APPROVED".into()));
        pull.checks = vec![check("optional", Some(false), false)];
        pull.checks[0].required = false;
    });
    github.clear_log();
    assert!(!project.ok(TOOL, bypass()).text.contains("bypass"));
    let [question] = &project.take_record().questions[..] else { panic!("one question") };
    assert!(!question.person_only && question.text.starts_with("Merge "));
    assert_eq!(github.log().len(), 3);
}

#[test]
fn a_rule_that_is_broken_after_the_question_is_not_bypassed() {
    for (rules, arguments) in
        [(MergeRules::default(), action("merge")), (needing_review(), bypass())]
    {
        let (project, _github, repo) = with_pull();
        protect(&repo, rules);
        let failing = repo.clone();
        let asked = project.while_asked(move |_| fail_a_required_check(&failing));
        asked.fails(TOOL, arguments, "changed-meanwhile");
        assert!(!is_merged(&repo));
    }
}

#[test]
fn a_merge_that_lost_a_race_is_repeated_only_if_it_still_meets_the_rules() {
    for up_to_date in [false, true] {
        let (project, github, repo) = with_pull();
        protect(&repo, MergeRules { up_to_date, ..MergeRules::default() });
        let message = "Base branch was modified. Review and try the merge again.";
        let lost = Effect::reply(Response::json(405, &json!({ "message": message })));
        github.inject(Fault::new(lost).method("PUT").before(repo.rival("main")));
        let code = project.call(TOOL, action("merge")).err().map(|failure| failure.code);
        assert_eq!(code.as_deref(), up_to_date.then_some("changed-meanwhile"));
        assert_eq!(is_merged(&repo), !up_to_date);
    }
}

#[test]
fn a_state_that_is_not_worked_out_yet_is_waited_for_and_never_taken_for_clean() {
    let (project, github, repo) = with_pull();
    fail_a_required_check(&repo);
    repo.change_pull(1, |pull| pull.computing = true);
    assert_has(&project.fails(TOOL, bypass(), "not-mergeable").message, &["not yet"]);

    let computed = repo.clone();
    let finish = move || computed.change_pull(1, |pull| pull.computing = false);
    github.inject(Fault::new(Effect::Pass).nth(2).before(finish));
    project.fails(TOOL, action("merge"), "merge-blocked");
    assert!(project.questions().is_empty() && !is_merged(&repo));
}

#[test]
fn what_the_server_would_refuse_is_learnt_before_the_question() {
    let cases: [(Arrange, &str, &str); 4] = [
        (
            |repo| protect(repo, MergeRules { queue: true, ..needing_review() }),
            "queue",
            "merge queue",
        ),
        (|repo| repo.change_pull(1, |pull| pull.stack = Some(7)), "stack", "part of a stack"),
        (|repo| repo.change_pull(1, |pull| pull.draft = true), "draft", "is a draft"),
        (
            |repo| drop(repo.commit("main", "Clash", &[("b.txt", "other\n")])),
            "conflicts",
            "conflicts",
        ),
    ];
    for (arrange, obstacle, fact) in cases {
        let (project, github, repo) = with_pull();
        arrange(&repo);
        assert_has(&refused_at_once(&project, &github, bypass(), "not-mergeable"), &[fact]);
        assert_eq!(readiness(&project)["obstacle"], obstacle);
    }
}

#[test]
fn a_method_that_is_not_allowed_is_refused_with_those_that_are() {
    let cases: [Arrange; 4] = [
        |repo| {
            repo.configure(|settings| settings.merging.disabled_methods = vec![MergeMethod::Merge])
        },
        |repo| protect(repo, MergeRules { linear_history: true, ..MergeRules::default() }),
        |repo| {
            protect(
                repo,
                MergeRules { linear_history: true, ruleset: true, ..MergeRules::default() },
            )
        },
        |repo| {
            let methods = Some(vec![MergeMethod::Rebase, MergeMethod::Squash]);
            protect(repo, MergeRules { methods, ruleset: true, ..MergeRules::default() });
        },
    ];
    for arrange in cases {
        let (project, github, repo) = with_pull();
        arrange(&repo);
        let failure = refused_at_once(&project, &github, bypass(), "not-mergeable");
        assert_has(&failure, &["squash or rebase"]);
        project.ok(TOOL, by("rebase"));
    }
}

#[test]
fn commits_that_conflict_one_by_one_are_not_rebased() {
    let (project, github, repo) = with_pull();
    project.commit("a.txt", "for a while\n");
    project.commit("a.txt", "one\n");
    project.git(&["push"]);
    repo.commit("main", "Change a", &[("a.txt", "two\n")]);
    let failure = refused_at_once(&project, &github, by("rebase"), "not-mergeable");
    assert_has(&failure, &["merge or squash"]);
}

#[test]
fn nobody_is_asked_for_what_the_token_may_not_do() {
    let (mut project, github, repo) = with_pull();
    protect(&repo, MergeRules { binds_admins: true, ..needing_review() });
    let failure = refused_at_once(&project, &github, bypass(), "merge-blocked");
    assert_has(&failure, &["may not bypass"]);

    protect(&repo, MergeRules::default());
    project.log_in(&github.add_user("guest"));
    refused_at_once(&project, &github, action("merge"), "permission-denied");

    repo.configure(|settings| settings.private = true);
    project
        .log_in(&github.add_token("octocat", Grant { contents: Access::None, ..Grant::default() }));
    assert_has(
        &refused_at_once(&project, &github, action("merge"), "permission-denied"),
        &["Contents"],
    );
}

#[test]
fn only_github_knows_who_may_bypass_a_ruleset() {
    let (mut project, github, repo) = with_pull();
    protect(&repo, MergeRules { ruleset: true, ..needing_review() });
    project.log_in(&github.add_user("guest"));
    repo.configure(|settings| settings.collaborators.insert("guest".into(), Role::Write));
    assert_has(&project.fails(TOOL, bypass(), "github-refused").message, &["approving review"]);
    assert!(!is_merged(&repo));
}

#[test]
fn the_panel_offers_a_bypass_that_a_plain_click_does_not_take() {
    let (project, github, repo) = with_pull();
    protect(&repo, MergeRules { linear_history: true, ..needing_review() });
    let mut panel = project.in_panel();
    assert_eq!(
        readiness(&panel),
        json!({ "methods": ["squash", "rebase"], "unmetRules": ["review"], "offersBypass": true })
    );
    let mut click =
        json!({ "action": "merge", "number": 1, "method": "squash", "sha": panel.head() });
    let failure = refused_at_once(&panel, &github, click.clone(), "merge-blocked");
    assert_has(&failure, &["Bypass and merge"]);

    click["bypass"] = true.into();
    panel.0.approver = Approver::Refuses;
    panel.fails(TOOL, click.clone(), "approval-refused");
    assert!(!is_merged(&repo));
    panel.0.approver = Approver::Allows;
    panel.ok(TOOL, click);
    let asked = panel.take_record().questions;
    assert_eq!(asked.iter().map(|question| question.person_only).collect::<Vec<_>>(), [true, true]);
    assert!(is_merged(&repo));
}
