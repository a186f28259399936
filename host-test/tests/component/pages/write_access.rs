//! A token can read a public repository that it was never given, and is told of its user's rights.

use super::*;
use simulators::Fault;
use simulators::github::{Access, Grant, RateLimit, is_write};

const CAUSE: &str = "The token in GH_PAGES_TOKEN may not write to octocat/dsh-artifacts.";

#[test]
fn every_check_names_a_token_that_can_only_read() {
    let read_only = Grant { contents: Access::Read, ..Grant::default() };
    let for_others = Grant { repositories: Some(vec![]), ..Grant::default() };
    for grant in [read_only, for_others] {
        let mut world = World::new().with_token(grant);
        let status = world.ok("artifact_status", json!({}));
        assert_eq!(status["ready"], false);
        assert_has(&status["problems"][0], CAUSE);
        assert_has(&world.ok("artifact_repository", json!({ "action": "show" })), CAUSE);

        let site = &ok(&world.through(Door::Panel), "pages_checklist", json!({}))["site"];
        assert_eq!(site["done"], false);
        assert_has(&site["problems"], CAUSE);

        let checkup = ok(&world.through(Door::Terminal), "doctor", json!({ "node": "24.0.0" }));
        assert_eq!(checkup["passed"], false);
        assert_has(&checkup["checks"], CAUSE);

        world.user.gh_login("github.com", world.github.token());
        assert_has(&ok(&world.through(Door::Terminal), "setup", json!({}))["warnings"], CAUSE);
    }
}

#[test]
fn the_test_changes_no_branch_and_is_not_repeated_while_polling() {
    let world = World::new();
    world.github.configure(|settings| settings.builds = simulators::github::Builds::Hold);
    let head = world.page("a")["commit"].clone();
    world.github.clear_log();
    world.ok("artifact_status", json!({ "id": "a", "wait": true }));
    ok(&world.through(Door::Panel), "deployment", json!({ "id": "a" }));
    assert_eq!(writes(&world.github.log()), ["POST git/blobs"]);
    assert_eq!(json!(world.repo().head(BRANCH)), head);
}

#[test]
fn a_rate_limit_leaves_the_question_open_and_is_not_waited_for() {
    let world = World::new();
    let limit = RateLimit::Secondary { status: 403, retry_after: Some(30) };
    world.github.inject(Fault::new(limit.effect()).when(is_write));
    let status = world.ok("artifact_status", json!({}));
    assert_eq!((&status["ready"], world.user.record().sleeps.len()), (&json!(true), 0));
    assert_has(&status["problems"], "not known whether the token");
}
