//! Exactly once: every request of every writing operation meets every fault.

use super::*;
use simulators::github::{LostRace, RateLimit, is_write, moves_branch};
use simulators::{Effect, Fault};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Create,
    CreateOnNewBranch,
    CreateWithAuthor,
    CreatePrivate,
    CreateOwnRepository,
    Edit,
    Retitle,
    Restore,
    Delete,
}

struct Case {
    world: World,
    operation: Operation,
    tool: &'static str,
    arguments: Value,
    commits_before: usize,
}

impl Case {
    fn new(operation: Operation) -> Self {
        use Operation::*;
        let mut world = World::new();
        world.user.write("a.md", "# A\n\n![](a.png)\n");
        world.user.write("a.png", binary(1, 200));
        let create = json!({ "path": "a.md" });
        if matches!(operation, Edit | Retitle | Restore | Delete) {
            world.publish(json!({ "slug": "a", "content": "<!doctype html><p>one" }));
            world.publish(json!({ "id": "a", "content": "<html><head><title>Kept</title></head><p>two", "title": "A" }));
        }
        match operation {
            CreateOnNewBranch => world.repo().set_branch(BRANCH, None),
            CreateWithAuthor => {
                world =
                    world.with("commitAuthor", json!({ "name": "Bot", "email": "bot@example.com" }))
            }
            CreateOwnRepository => world = world.with("repoStrategy", "per-artifact"),
            _ => {}
        }
        let (tool, arguments) = match operation {
            CreatePrivate => ("artifact_publish", json!({ "path": "a.md", "private": true })),
            // Applied twice, this edit would show.
            Edit => (
                "artifact_publish",
                json!({ "id": "a", "edits": [{ "old": "two", "new": "two more" }], "baseRev": 2 }),
            ),
            Retitle => ("artifact_publish", json!({ "id": "a", "title": "B" })),
            Restore => ("artifact_history", json!({ "id": "a", "action": "restore", "rev": 1 })),
            Delete => ("artifact_delete", json!({ "id": "a" })),
            _ => ("artifact_publish", create),
        };
        let mut case = Self { world, operation, tool, arguments, commits_before: 0 };
        case.commits_before = case.commits();
        case.world.github.clear_log();
        case
    }

    fn call(&self) -> Result<Value, Failure> {
        self.world.user.call(self.tool, self.arguments.clone()).map(|outcome| outcome.value)
    }

    fn commits(&self) -> usize {
        let commits = self.world.github.repos().into_iter().flat_map(|repo| repo.commits(BRANCH));
        commits.filter(|commit| commit.message.contains(" artifact ")).count()
    }

    fn landed(&self) -> usize {
        self.commits() - self.commits_before
    }

    #[track_caller]
    fn assert_done(&self, context: &str) {
        let context = format!("{:?}, {context}\n{}", self.operation, self.world.github.log());
        assert_eq!(self.landed(), 1, "{context}");
        let own = self.operation == Operation::CreateOwnRepository;
        assert_eq!(self.world.github.repos().len(), 1 + usize::from(own), "{context}");
        let listed = self.world.ok("artifact_list", json!({}));
        assert_eq!(listed["total"], usize::from(self.operation != Operation::Delete), "{context}");
        if let Some(artifact) = listed["artifacts"].get(0) {
            assert!(visit(text(&artifact["url"])).is_ok(), "{context}");
            self.world.ok("artifact_read", json!({ "id": artifact["id"] }));
        }
    }
}

/// The faults that one retry overcomes. The seed picks the form of rate limit and of 5xx.
fn passing_faults(world: &World, seed: u64) -> Vec<(&'static str, Fault)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let shared = world.repo();
    let rival = || world.repo().rival(BRANCH);
    vec![
        ("dropped", Fault::new(Effect::Drop)),
        ("reply lost", Fault::new(Effect::LoseReply)),
        ("reply lost, rival next", Fault::new(Effect::LoseReply).after(rival())),
        (
            "reply lost, stale reads",
            Fault::new(Effect::LoseReply).after(move || shared.stale_reads(2)),
        ),
        ("rival first", Fault::new(Effect::Pass).before(rival())),
        ("5xx before", Fault::new(Effect::error(random.choice([500, 502, 503]).unwrap()))),
        ("5xx after", Fault::new(Effect::error_after(random.choice([500, 502, 504]).unwrap()))),
        ("rate limit", Fault::new(random.choice(RateLimit::all(20)).unwrap().effect())),
    ]
}

fn survives_every_fault_on_every_request(operation: Operation) {
    let clean = Case::new(operation);
    clean.call().unwrap();
    let requests = clean.world.github.log().len();
    for nth in 1..=requests {
        for index in 0..passing_faults(&clean.world, 0).len() {
            let case = Case::new(operation);
            let (name, fault) = passing_faults(&case.world, nth as u64).remove(index);
            let fault = case.world.github.inject(fault.nth(nth));
            let context = format!("request {nth}: {name}");
            if let Err(failure) = case.call() {
                panic!("{operation:?}, {context}: {failure}\n{}", case.world.github.log());
            }
            assert_eq!(fault.hits(), 1, "{context}");
            case.assert_done(&context);
        }
    }
}

/// From some request on, nothing gets through, or only that request does and its reply is lost.
fn tells_the_truth_in_an_outage_and_repeats_without_a_duplicate(operation: Operation) {
    let clean = Case::new(operation);
    clean.call().unwrap();
    for nth in 1..=clean.world.github.log().len() {
        for first in [Effect::Drop, Effect::LoseReply] {
            let case = Case::new(operation);
            case.world.github.inject(Fault::new(first).nth(nth));
            case.world.github.inject(Fault::new(Effect::Drop).nth(nth).always());
            let context = format!("outage from request {nth}");
            let Err(failure) = case.call() else {
                case.world.github.clear_faults();
                case.assert_done(&context);
                continue;
            };
            match failure.code.as_str() {
                "outcome-unknown" => {}
                "site-unfinished" => assert_eq!(case.landed(), 1, "{context}"),
                _ => assert_eq!(case.landed(), 0, "{context}: {failure}"),
            }
            case.world.github.clear_faults();
            if let Err(failure) = case.call() {
                assert_eq!(
                    (operation, failure.code.as_str()),
                    (Operation::Delete, "deleted"),
                    "{context}: {failure}"
                );
            }
            case.assert_done(&context);
        }
    }
}

fn survives_a_kill_at_any_point(operation: Operation) {
    for nth in 1.. {
        let case = Case::new(operation);
        if case.world.user.call_killed_at(nth, case.tool, case.arguments.clone()).is_some() {
            assert!(nth > 10);
            return;
        }
        if let Err(failure) = case.call() {
            assert_eq!(
                (operation, failure.code.as_str()),
                (Operation::Delete, "deleted"),
                "kill {nth}: {failure}"
            );
        }
        case.assert_done(&format!("killed at host call {nth}"));
    }
}

macro_rules! under_faults {
    ($($name:ident: $operation:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn survives_every_fault_on_every_request() {
                super::survives_every_fault_on_every_request(super::Operation::$operation);
            }

            #[test]
            fn tells_the_truth_in_an_outage_and_repeats_without_a_duplicate() {
                super::tells_the_truth_in_an_outage_and_repeats_without_a_duplicate(super::Operation::$operation);
            }

            #[test]
            fn survives_a_kill_at_any_point() {
                super::survives_a_kill_at_any_point(super::Operation::$operation);
            }
        }
    )*};
}

under_faults! {
    create: Create,
    create_on_new_branch: CreateOnNewBranch,
    create_with_author: CreateWithAuthor,
    create_private: CreatePrivate,
    create_own_repository: CreateOwnRepository,
    edit: Edit,
    retitle: Retitle,
    restore: Restore,
    delete: Delete,
}

#[test]
fn every_form_of_rate_limit_is_waited_out_on_reads_and_writes() {
    for limit in RateLimit::all(20) {
        for (operation, writing) in [
            (Operation::Create, false),
            (Operation::Create, true),
            (Operation::CreateWithAuthor, true),
        ] {
            let case = Case::new(operation);
            let fault =
                Fault::new(limit.effect()).when(move |request| is_write(request) == writing);
            case.world.github.inject(fault);
            case.call().unwrap();
            case.assert_done(&format!("{limit:?}"));
            assert!(case.world.user.record().sleeps[0] >= Duration::from_secs(19), "{limit:?}");
        }
    }
}

#[test]
fn a_long_rate_limit_is_reported_and_not_waited_for() {
    let world = World::new();
    world.github.inject(
        Fault::new(RateLimit::Primary { status: 403, reset_in: 3000 }.effect()).when(is_write),
    );
    assert_has(
        &world.refused("rate-limited", "artifact_publish", json!({ "content": "A" })).message,
        "not applied",
    );
    assert_eq!(world.user.record().sleeps.len(), 0);
}

#[test]
fn both_shapes_of_a_lost_race_are_rebuilt_on_the_rivals_commit() {
    for shape in [LostRace::Stale, LostRace::Simultaneous] {
        for operation in [Operation::Create, Operation::CreateWithAuthor] {
            let case = Case::new(operation);
            case.world.github.configure(|settings| settings.lost_race = shape);
            let rival = case.world.repo().rival(BRANCH);
            case.world
                .github
                .inject(Fault::new(Effect::Pass).when(moves_branch).times(3).before(rival));
            case.call().unwrap();
            let log = case.world.github.log();
            assert!(
                log.iter().filter(|exchange| exchange.request.path.ends_with("/git/blobs")).count()
                    <= 1
            );
            case.assert_done(&format!("{shape:?}"));
            assert_eq!(
                case.world
                    .repo()
                    .files(BRANCH)
                    .iter()
                    .filter(|path| path.starts_with("rival"))
                    .count(),
                3
            );
        }
    }
}

#[test]
fn a_lost_reply_is_recognised_though_a_teammate_updates_the_same_page_next() {
    let case = Case::new(Operation::Edit);
    let teammate = case.world.user.elsewhere();
    let ours = Fault::new(Effect::Pass).when(|request| request.text().contains("history")).before(
        move || {
            ok(&teammate, "artifact_publish", json!({ "id": "a", "content": "<p>theirs" }));
        },
    );
    case.world.github.inject(Fault::new(Effect::LoseReply).when(moves_branch));
    case.world.github.inject(ours);
    let published = case.call().unwrap();
    assert_eq!((&published["rev"], case.landed()), (&json!(3), 2));
    assert_eq!(published["commit"], case.world.repo().commits(BRANCH)[1].oid);
}

#[test]
fn repeating_a_call_that_landed_unseen_does_not_undo_later_changes() {
    for operation in [Operation::Create, Operation::Edit] {
        let case = Case::new(operation);
        let (repo, github) = (case.world.repo(), &case.world.github);
        github.inject(Fault::new(Effect::LoseReply).when(moves_branch));
        github.inject(Fault::new(Effect::Drop).body("history").always());
        assert_eq!(case.call().unwrap_err().code, "outcome-unknown");
        github.clear_faults();
        let id = manifest_of(&repo)["artifacts"].as_object().unwrap().keys().next().cloned();
        ok(
            &case.world.user.elsewhere(),
            "artifact_publish",
            json!({ "id": id, "content": "Later" }),
        );
        let failure = case.world.refused("conflict", case.tool, case.arguments.clone());
        assert_has(&failure.message, "landed");
    }
}

#[test]
fn a_stale_read_right_after_a_publish_is_not_believed() {
    let world = World::new();
    world.page("a");
    world.repo().stale_reads(2);
    assert_eq!(world.publish(json!({ "id": "a", "content": "Second" }))["rev"], 2);
    world.repo().stale_reads(1);
    assert_eq!(world.ok("artifact_list", json!({}))["artifacts"][0]["rev"], 2);
    world.repo().stale_reads(2);
    assert_eq!(world.ok("artifact_read", json!({ "id": "a" }))["content"], "Second");
}

#[test]
fn an_endless_reply_and_a_stall_end_in_an_error_and_the_next_call_works() {
    let mut world = World::new();
    world.user.limits.stall = Duration::from_millis(1500);
    for (effect, code) in [(Effect::Endless, "reply-too-large"), (Effect::Stall, "network")] {
        world.github.inject(Fault::new(effect).path("/graphql").always());
        world.refused(code, "artifact_publish", json!({ "content": "A" }));
        world.github.clear_faults();
        world.publish(json!({ "content": "A" }));
    }
}

#[test]
fn a_published_file_that_looks_like_an_api_error_is_only_a_file() {
    let world = World::new();
    let sample = r#"{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded"}]}"#;
    world.user.write("sample.json", sample);
    world.publish(json!({ "slug": "a", "content": "A", "assets": [{ "path": "sample.json" }] }));
    assert_eq!(world.publish(json!({ "id": "a", "private": true }))["rev"], 2);
}

#[test]
fn graphql_errors_under_http_200_are_told_apart() {
    let answers = |world: &World, kind: &str, message: &str| {
        let body = json!({ "errors": [{ "type": kind, "message": message }] });
        let reply = simulators::Response::json(200, &body);
        world.github.inject(Fault::new(Effect::reply(reply)).when(moves_branch));
    };
    let world = World::new();
    answers(&world, "SERVICE_UNAVAILABLE", "Try again");
    assert_eq!(world.page("a")["rev"], 1);
    answers(&world, "INSUFFICIENT_SCOPES", "Your token has not been granted the required scopes");
    world.refused("permission-denied", "artifact_delete", json!({ "id": "a" }));
}
