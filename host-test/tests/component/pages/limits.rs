//! GitHub's secondary limits, and its limit on one query.

use super::*;
use simulators::github::{LargeQuery, RepositoryBlock, SecondaryLimits, moves_branch};
use simulators::{Effect, Fault, Response};
use std::sync::{Arc, Mutex};
use std::time::Duration;

fn write_pictures(world: &World, count: u64) -> Value {
    world.user.write("site/index.html", "<!doctype html><title>Site</title>");
    for number in 0..count {
        world.user.write(format!("site/{number}.png"), binary(number, 40));
    }
    json!({ "slug": "site", "path": "site" })
}

fn with_author() -> World {
    World::new().with("commitAuthor", json!({ "name": "Bot", "email": "bot@example.com" }))
}

fn uploads(world: &World, status: u16) -> usize {
    let log = world.github.log();
    log.iter()
        .filter(|e| e.request.path.ends_with("/git/blobs") && e.status() == Some(status))
        .count()
}

#[test]
fn a_first_publish_with_many_pictures_uploads_none_apart_and_waits_for_nothing() {
    for strategy in ["per-artifact", "shared"] {
        let world = World::on(GitHub::start()).with("repoStrategy", strategy);
        world.github.create_repo(ARTIFACTS).commit("main", "Start", &[("README.md", "")]);
        let site = write_pictures(&world, 300);
        let (published, log) = world.github.record(|| world.publish(site));
        assert_eq!(visit(&format!("{}299.png", text(&published["url"]))), Ok(binary(299, 40)));
        assert_eq!(uploads(&world, 201), 0);
        assert!(world.user.record().sleeps.iter().sum::<Duration>() <= Duration::from_millis(60));
        assert_eq!(log.waves(), if strategy == "shared" { 6 } else { 10 }, "\n{log}");
    }
}

#[test]
fn uploads_keep_under_the_limit_and_show_their_progress() {
    let world = with_author();
    world.publish(write_pictures(&world, 200));
    assert_eq!((uploads(&world, 201), uploads(&world, 403)), (200, 0));
    let record = world.user.record();
    assert_has(&record.progress.join("\n"), "Uploaded 140 of 200 files. Waiting 20 s");
    assert_eq!(record.sleeps, [Duration::from_secs(20); 6]);
}

#[test]
fn an_upload_that_the_hourly_limit_stops_carries_on_when_repeated() {
    let world = with_author();
    let site = write_pictures(&world, 600);
    assert_has(&world.refused("rate-limited", "artifact_publish", site.clone()).hint, "carries on");
    world.user.clock.advance(Duration::from_secs(3600));
    world.publish(site);
    assert_eq!(uploads(&world, 201), 600);
    git(&world.repo(), &["fsck", "--strict"]);
}

#[test]
fn a_commit_is_tried_again_no_sooner_than_a_second_later() {
    for world in [World::new(), with_author()] {
        let (times, clock) = (Arc::new(Mutex::new(Vec::new())), world.user.clock.clone());
        let (noted, rival) = (times.clone(), world.repo().rival(BRANCH));
        world.github.inject(Fault::new(Effect::Pass).when(moves_branch).times(6).before(
            move || {
                noted.lock().unwrap().push(clock.now());
                rival();
            },
        ));
        world.page("a");
        let times = times.lock().unwrap();
        assert!(
            times.len() == 6 && times.windows(2).all(|pair| pair[1] - pair[0] >= 1000),
            "{times:?}"
        );
        assert_has(&world.user.record().progress.join("\n"), "(try 7)");
    }
}

#[test]
fn not_found_is_a_race_only_if_it_passes() {
    let error = json!({ "type": "NOT_FOUND", "path": ["createCommitOnBranch"], "message": "No such thing" });
    let body = json!({ "data": { "createCommitOnBranch": null }, "errors": [error] });
    let not_found = || Fault::new(Effect::reply(Response::json(200, &body))).when(moves_branch);
    let world = World::new();
    world.github.inject(not_found().times(2));
    world.page("a");

    let lasting = world.github.inject(not_found().always());
    let failure = world.refused("github-refused", "artifact_publish", json!({ "content": "B" }));
    assert_has(&failure.message, "No such thing");
    assert_eq!(lasting.hits(), 5);
}

#[test]
fn a_block_on_new_repositories_is_named_with_its_length() {
    for repository_block in [RepositoryBlock::TooQuickly, RepositoryBlock::Secondary] {
        let world = World::on(GitHub::start()).with("repoStrategy", "per-artifact");
        let limits =
            SecondaryLimits { quick_repositories: 1, repository_block, ..Default::default() };
        world.github.configure(|settings| settings.secondary_limits = Some(limits));
        world.page("a");
        let failure = world.refused("rate-limited", "artifact_publish", json!({ "content": "B" }));
        assert_has(&failure.hint, "10 to 60 minutes");
        world.user.clock.advance(Duration::from_secs(600));
        world.publish(json!({ "content": "B" }));
    }
}

#[test]
fn a_folder_too_large_for_one_query_has_a_whole_life() {
    for (large_query, strategy) in [
        (LargeQuery::ResourceLimits, "shared"),
        (LargeQuery::Timeout, "shared"),
        (LargeQuery::Timeout, "per-artifact"),
    ] {
        let world = World::new().with("repoStrategy", strategy);
        world.github.configure(|s| (s.max_query_entries, s.large_query) = (20, large_query));
        let url = world.publish(write_pictures(&world, 30))["url"].clone();
        let picture = || visit(&format!("{}7.png", text(&url)));
        // GitHub is left to give up once in a call, since that can take it ten seconds.
        let call = |tool, arguments| {
            world.github.clear_log();
            let result = world.ok(tool, arguments);
            let log = world.github.log();
            assert_eq!(
                log.iter().filter(|e| e.request.text().contains("entries{")).count(),
                1,
                "{log}"
            );
            result
        };

        std::fs::remove_file(world.user.workspace().join("site/7.png")).unwrap();
        world.github.inject(
            Fault::new(Effect::Pass)
                .when(moves_branch)
                .before(world.github.repos().pop().unwrap().rival(BRANCH)),
        );
        assert_eq!(call("artifact_publish", json!({ "id": "site", "path": "site" }))["rev"], 2);
        assert_eq!(picture(), Err(404));
        assert_has(&call("artifact_read", json!({ "id": "site", "rev": 1 }))["content"], "Site");
        assert_has(
            &call("artifact_history", json!({ "id": "site", "action": "list" })),
            "\"rev\":1",
        );
        assert_has(
            &call("artifact_history", json!({ "id": "site", "action": "diff", "rev": 1 })),
            "7.png",
        );
        call("artifact_history", json!({ "id": "site", "action": "restore", "rev": 1 }));
        assert_eq!(picture(), Ok(binary(7, 40)));
        let (_, log) = {
            world.github.clear_log();
            world.github.record(|| world.ok("artifact_read", json!({ "id": "site" })))
        };
        assert_eq!(log.waves(), 3, "\n{log}");
        call("artifact_delete", json!({ "id": "site" }));
        assert_eq!((picture(), visit(text(&url))), (Err(404), Err(404)));
    }
}
