use super::*;
use simulators::github::{Builds, Protection, Site};
use simulators::{Effect, Fault};
use std::time::Duration;

#[test]
fn a_working_set_up_is_ready_and_its_page_live() {
    let world = World::new();
    let published = world.page("a");
    let (commit, registry) =
        (&published["commit"], world.user.home().join(ROW).join("registry.json"));
    assert_eq!(
        world.ok("artifact_status", json!({ "id": "a" })),
        json!({
            "ready": true, "strategy": "shared", "repository": ARTIFACTS, "branch": BRANCH,
            "siteUrl": world.repo().site_url(), "token": { "configured": true, "source": "env" },
            "pages": "enabled", "headCommit": commit, "latestBuild": { "status": "built", "commit": commit },
            "deployed": true, "artifact": { "id": "a", "url": published["url"], "live": true, "httpStatus": 200 },
            "registryFile": registry, "problems": [],
        })
    );
}

#[test]
fn each_fault_is_named_with_its_fix() {
    type Spoil = fn(&mut World);
    let cases: [(Spoil, bool, &str); 10] = [
        (|world| world.user.remove_secret("GH_PAGES_TOKEN"), false, "personal-access-tokens"),
        (|world| world.github.revoke_token(world.github.token()), false, "store a new one"),
        (|world| world.repo().delete(), false, "dsh-pages setup --owner octocat"),
        (|world| world.repo().configure(|settings| settings.archived = true), false, "Unarchive"),
        (|world| world.repo().set_site(None), false, "turn it on"),
        (
            |world| world.repo().set_site(Some(Site::new("main", "/"))),
            false,
            "match the Pages source",
        ),
        (
            |world| drop(world.repo().commit(BRANCH, "Break", &[(MANIFEST, "{")])),
            false,
            "restore it",
        ),
        (
            |world| world.repo().set_site(Some(Site { workflow: true, ..Site::default() })),
            true,
            "workflow",
        ),
        (
            |world| {
                world.repo().configure(|settings| {
                    settings.protection = [(BRANCH.into(), Protection::Classic)].into()
                })
            },
            true,
            "lift the protection",
        ),
        (|world| world.user.config[ROW]["aproval"] = json!("off"), true, "aproval"),
    ];
    for (spoil, ready, fix) in cases {
        let mut world = World::new();
        spoil(&mut world);
        let report = world.ok("artifact_status", json!({ "wait": true }));
        assert_eq!(report["ready"], ready, "{report}");
        assert_has(&report["problems"], fix);
    }
}

#[test]
fn waiting_ends_when_the_newest_commit_is_deployed() {
    let world = World::new();
    world.github.configure(|settings| settings.builds = Builds::Hold);
    world.page("a");
    let building = world.ok("artifact_status", json!({ "id": "a" }));
    assert_eq!(
        (&building["deployed"], &building["artifact"]["httpStatus"]),
        (&json!(false), &json!(404))
    );

    let repo = world.repo();
    world.github.inject(
        Fault::new(Effect::Pass).path("/builds/latest").nth(3).before(move || repo.finish_builds()),
    );
    let built = world.ok("artifact_status", json!({ "id": "a", "wait": true }));
    assert_eq!((&built["deployed"], &built["artifact"]["live"]), (&json!(true), &json!(true)));
    assert_eq!(world.user.record().sleeps, [Duration::from_secs(5); 2]);
}

#[test]
fn waiting_ends_on_a_failed_build_and_after_five_minutes() {
    for (builds, said) in
        [(Builds::Fail("Page build failed.".into()), "failed"), (Builds::Hold, "five minutes")]
    {
        let world = World::new();
        world.github.configure(|settings| settings.builds = builds);
        world.page("a");
        let report = world.ok("artifact_status", json!({ "wait": true }));
        assert_eq!(report["deployed"], false);
        assert_has(&report["problems"], said);
        assert!(world.user.record().sleeps.len() <= 60);
    }
}

#[test]
fn a_link_that_redirects_is_not_waited_for() {
    use simulators::{Effect, Fault, Response};
    let world = World::new();
    let url = world.page("a")["url"].clone();
    let moved = Effect::reply(Response::empty(301).with("location", text(&url)));
    let probes = world.github.sites().inject(Fault::new(moved).always());
    let report = world.ok("artifact_status", json!({ "id": "a", "wait": true }));
    assert_eq!((probes.hits(), &report["ready"]), (1, &json!(true)));
    assert_has(&report["problems"], "redirects");
}

#[test]
fn a_site_hidden_from_a_classic_token_is_not_called_off() {
    use simulators::{Effect, Fault, Response};
    let world = World::new();
    let hidden = Response::json(404, &json!({ "message": "Not Found" }))
        .with("x-oauth-scopes", "gist, public_repo");
    world.github.inject(Fault::new(Effect::reply(hidden)).path("/pages").always());
    assert_eq!(world.ok("artifact_status", json!({}))["pages"], "unknown");
    world.repo().set_site(None);
    assert_eq!(world.ok("artifact_status", json!({}))["pages"], "disabled");
}
