//! From a commit to a link that answers: builds, and the CDN in front of the site.

use super::*;
use simulators::github::{Access, Builds, Grant, Site};
use simulators::{Effect, Fault};
use std::time::Duration;

fn as_actions(grant: Grant) -> World {
    World::new().with_token(Grant { app: true, ..grant })
}

#[test]
fn asking_about_a_page_before_its_deploy_does_not_keep_its_link_dead() {
    let askers = [
        (Door::Agent, "artifact_status", json!({ "id": "a" })),
        (Door::Agent, "artifact_status", json!({ "id": "a", "wait": true })),
        (Door::Panel, "deployment", json!({ "id": "a" })),
    ];
    for pages in [Access::Read, Access::None] {
        for (door, tool, arguments) in askers.clone() {
            let world = World::new().with_token(Grant { pages, ..Grant::default() });
            let site = world.repo().site_url();
            let world = world.with("baseUrl", if pages == Access::None { &site } else { "" });
            world.github.configure(|s| (s.builds, s.deploy_purges_cdn) = (Builds::Hold, false));
            let url = world.page("a")["url"].clone();
            ok(&world.through(door), tool, arguments);
            assert!(!world.github.sites().log().is_empty());
            world.repo().finish_builds();
            assert_has(&visit_text(&url), "First words.");
        }
    }
}

#[test]
fn a_stale_read_of_an_earlier_deploy_is_not_taken_for_this_ones() {
    let world = World::new();
    world.github.configure(|s| (s.graphql_commits_build, s.deploy_purges_cdn) = (false, false));
    let url = world.page("a")["url"].clone();
    world.repo().stale_reads(2);
    assert_eq!(world.ok("artifact_status", json!({ "id": "a" }))["deployed"], false);
    world.repo().deploy();
    assert_has(&visit_text(&url), "First words.");
}

#[test]
fn a_page_stays_live_while_a_later_commit_builds() {
    let world = World::new();
    world.page("a");
    world.github.configure(|settings| settings.builds = Builds::Hold);
    world.page("b");
    let report = world.ok("artifact_status", json!({ "id": "a" }));
    assert_eq!((&report["deployed"], &report["artifact"]["live"]), (&json!(false), &json!(true)));
}

#[test]
fn a_host_that_sends_index_html_on_to_the_link_is_seen_to_be_live() {
    let world = World::new().with_token(Grant { pages: Access::None, ..Grant::default() });
    let site = world.repo().site_url();
    let world = world.with("baseUrl", site);
    let url = world.page("a")["url"].clone();
    let onward = Effect::reply(simulators::Response::empty(308).with("location", text(&url)));
    let onward = world.github.sites().inject(Fault::new(onward).path("/index.html"));
    assert_eq!(world.ok("artifact_status", json!({ "id": "a" }))["artifact"]["live"], true);
    assert_eq!(onward.hits(), 1);
}

#[test]
fn a_404_that_a_reader_left_in_the_cdn_is_explained() {
    let world = World::new();
    world.github.configure(|s| (s.builds, s.deploy_purges_cdn) = (Builds::Hold, false));
    assert_eq!(visit(text(&world.page("a")["url"])), Err(404));
    world.repo().finish_builds();
    let report = world.ok("artifact_status", json!({ "id": "a" }));
    assert_eq!(report["artifact"]["live"], false);
    assert_has(&report["problems"], "ten minutes");
}

#[test]
fn a_site_that_came_on_for_the_wrong_folder_is_switched_and_built() {
    for (strategy, conflicts) in [
        ("shared", vec![]),
        ("shared", vec![Effect::error(409); 3]),
        ("shared", vec![Effect::error_after(409)]),
        ("per-artifact", vec![]),
    ] {
        let world =
            World::on(GitHub::start()).with("repoStrategy", strategy).with("siteDir", "docs");
        world.github.create_repo(ARTIFACTS).commit("main", "Start", &[("README.md", "")]);
        for conflict in conflicts {
            world.github.inject(Fault::new(conflict).method("PUT").path("/pages"));
        }
        let published = world.page("a");
        assert_eq!(published["warnings"], json!([]));
        assert_has(&visit_text(&published["url"]), "First words.");
    }
}

#[test]
fn a_build_that_could_not_be_asked_for_is_asked_for_by_the_repeat() {
    let world =
        World::on(GitHub::start()).with("repoStrategy", "per-artifact").with("siteDir", "docs");
    world.github.inject(Fault::new(Effect::Drop).path("/pages/builds").always());
    let failure = world.user.call("artifact_publish", json!({ "content": "# A" })).unwrap_err();
    assert_eq!(failure.code, "site-unfinished");
    world.github.clear_faults();
    assert_has(&visit_text(&world.publish(json!({ "content": "# A" }))["url"]), "<h1");
}

#[test]
fn a_token_that_may_not_manage_pages_can_start_a_site_that_comes_on_by_itself() {
    let grant = Grant { pages: Access::Read, administration: Access::None, ..Grant::default() };
    let world = World::on(GitHub::start()).with_token(grant);
    world.github.create_repo(ARTIFACTS).commit("main", "Start", &[("README.md", "")]);
    let published = world.page("a");
    assert_eq!(published["warnings"], json!([]));
    assert_has(&visit_text(&published["url"]), "First words.");
}

#[test]
fn setup_builds_the_source_that_it_switches_to() {
    let world = World::new();
    let url = world.page("a")["url"].clone();
    world.repo().set_site(Some(Site::new("main", "/")));
    ok(&world.through(Door::Terminal), "setup", json!({}));
    assert_has(&visit_text(&url), "First words.");
}

#[test]
fn a_commit_that_started_no_build_is_not_called_building_and_setup_mends_it() {
    let world = World::new();
    world.github.configure(|settings| settings.builds_per_hour = Some(1));
    let url = world.page("a")["url"].clone();
    let progress = || ok(&world.through(Door::Panel), "deployment", json!({ "id": "a" }));
    assert_eq!(progress()["stage"], "building");

    let report = world.ok("artifact_status", json!({ "id": "a", "wait": true }));
    assert_has(&report["problems"], "started no Pages build");
    assert!(world.user.record().sleeps.iter().sum::<Duration>() < Duration::from_secs(130));
    assert_eq!(progress()["stage"], "committed");
    assert_has(&progress()["problems"], "dsh-pages setup");

    assert_has(&ok(&world.through(Door::Terminal), "setup", json!({}))["steps"], "build");
    assert_has(&visit_text(&url), "First words.");
}

#[test]
fn setup_offers_to_repeat_a_build_that_failed() {
    let world = World::new();
    world.github.configure(|settings| settings.builds = Builds::Fail("Page build failed.".into()));
    let url = world.page("a")["url"].clone();
    world.github.configure(|settings| settings.builds = Builds::Instant);
    ok(&world.through(Door::Terminal), "setup", json!({}));
    assert_has(&visit_text(&url), "First words.");
}

#[test]
fn changes_by_the_token_of_actions_reach_the_site() {
    for commits_build in [false, true] {
        let world = as_actions(Grant::default());
        world.github.configure(|settings| settings.app_commits_build = commits_build);
        let url = world.page("a")["url"].clone();
        assert_has(&visit_text(&url), "First words.");
        assert_eq!(world.ok("artifact_delete", json!({ "id": "a" }))["notes"], json!([]));
        assert_eq!(visit(text(&url)), Err(404));
    }
    let world = as_actions(Grant { pages: Access::Read, ..Grant::default() });
    assert_has(&world.page("a")["warnings"], "pages: write");
    assert_has(&world.ok("artifact_delete", json!({ "id": "a" }))["notes"], "pages: write");
}

#[test]
fn so_does_the_first_page_of_a_branch_that_actions_creates() {
    let world = World::on(GitHub::start()).with_token(Grant { app: true, ..Grant::default() });
    world.github.create_repo(ARTIFACTS).commit("main", "Start", &[("README.md", "")]);
    assert_has(&visit_text(&world.page("a")["url"]), "First words.");
}

#[test]
fn the_bot_of_actions_is_not_taken_for_the_owner() {
    let publish = json!({ "content": "A" });
    let world = as_actions(Grant::default()).with("owner", Value::Null);
    assert_has(&world.refused("owner-required", "artifact_publish", publish.clone()).hint, "owner");
    for tool in ["setup", "doctor_live"] {
        let failure = world.through(Door::Terminal).call(tool, json!({})).unwrap_err();
        assert_eq!(failure.code, "owner-required");
    }

    let world = World::new().with("owner", Value::Null);
    world.page("a");
    let world = world.with_token(Grant { app: true, ..Grant::default() });
    world.refused("owner-required", "artifact_publish", publish);
}
