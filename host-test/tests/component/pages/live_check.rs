//! `doctor --live`, with the simulator playing each unproven point both ways.

use super::*;
use simulators::github::{Builds, Grant, Settings, Site};
use simulators::{Effect, Fault};

const SCRATCH: &str = "octocat/dsh-pages-doctor";

fn run(world: &World) -> (Value, String) {
    let outcome = world.through(Door::Terminal).call("doctor_live", json!({})).unwrap();
    (outcome.value, outcome.text)
}

#[track_caller]
fn answer<'a>(checkup: &'a Value, name: &str) -> &'a Value {
    let mut findings = checkup["findings"].as_array().expect("there are findings").iter();
    &findings.find(|found| found["name"] == name).unwrap_or_else(|| panic!("{checkup:#}"))["answer"]
}

#[test]
fn each_unproven_point_is_settled_in_words_whichever_way_github_behaves() {
    type Switch = fn(&mut Settings, bool);
    let points: [(&str, Switch, [&str; 2]); 6] = [
        (
            "mutation",
            |s, on| s.graphql_commits_build = on,
            ["started no Pages build", "started a Pages build"],
        ),
        (
            "gh-pages",
            |s, on| s.auto_enable_pages = on,
            ["did not turn Pages on", "turned Pages on by itself"],
        ),
        (
            "source",
            |s, on| s.source_change_builds = on,
            ["source started no build", "source started a build"],
        ),
        (
            "cdn-query",
            |s, on| s.cdn_ignores_query = on,
            ["another query apart", "ignores an address's query"],
        ),
        ("cdn-purge", |s, on| s.deploy_purges_cdn = on, ["kept a 404 after", "cleared a 404"]),
        (
            "listing",
            |s, on| s.max_query_entries = if on { 6000 } else { 2000 },
            ["could not list", "One query listed"],
        ),
    ];
    for (name, switch, words) in points {
        for on in [false, true] {
            let world = World::new();
            world.github.configure(|settings| switch(settings, on));
            let (checkup, said) = run(&world);
            assert_eq!(answer(&checkup, name), on, "{said}");
            assert_has(&said, words[usize::from(on)]);
            // Only a commit that starts no build keeps a page from its readers.
            assert_eq!(checkup["passed"], on || name != "mutation", "{said}");
        }
    }
}

#[test]
fn what_the_client_assumes_of_uploads_and_addresses_is_tried_too() {
    for holds in [true, false] {
        let world = World::new();
        if !holds {
            let nothing = json!({ "data": { "repository": { "b0": null } } });
            let hidden = Effect::reply(simulators::Response::json(200, &nothing));
            world.github.inject(Fault::new(hidden).body("b0:object"));
            let is_stand_in = |request: &simulators::Request| request.path.ends_with("/index");
            world.github.sites().inject(Fault::new(Effect::error(404)).when(is_stand_in).always());
        }
        let (checkup, said) = run(&world);
        assert_eq!(
            [answer(&checkup, "uploads"), answer(&checkup, "stand-in")],
            [holds, holds],
            "{said}"
        );
    }
}

#[test]
fn a_point_that_a_run_cannot_try_is_left_open() {
    let world = World::new();
    run(&world);
    let (second, said) = run(&world);
    assert_eq!(["gh-pages", "source"].map(|name| answer(&second, name)), [&Value::Null; 2]);
    assert_eq!(
        (answer(&second, "mutation"), &second["passed"]),
        (&json!(true), &json!(true)),
        "{said}"
    );

    let world = world.with_token(Grant { app: true, ..Grant::default() });
    let as_app = ok(&world.through(Door::Terminal), "doctor_live", json!({ "repo": SCRATCH }));
    assert!(answer(&as_app, "mutation").is_null());

    let world = World::new();
    world.github.configure(|settings| settings.builds = Builds::Hold);
    assert!(answer(&run(&world).0, "mutation").is_null());
}

#[test]
fn someone_elses_gh_pages_branch_is_neither_changed_nor_served() {
    let world = World::new();
    let repo = world.github.create_repo(SCRATCH);
    let head = repo.commit(BRANCH, "Mine", &[("index.html", "Mine")]);
    let failure = world.through(Door::Terminal).call("doctor_live", json!({})).unwrap_err();
    assert_has(&failure.message, "has a GitHub Pages site");

    repo.set_site(None);
    assert!(answer(&run(&world).0, "gh-pages").is_null());
    assert_eq!(
        (repo.head(BRANCH), repo.site()),
        (Some(head), Some(Site::new("dsh-pages-doctor", "/docs")))
    );
}

#[test]
fn a_run_that_stopped_on_the_trial_branch_does_not_bar_the_next() {
    let world = World::new();
    world.github.inject(Fault::new(Effect::Drop).method("PUT").always());
    let (stopped, said) = run(&world);
    assert_eq!(stopped["passed"], false);
    assert_has(&said, "Left behind: The repository");
    assert_eq!(world.github.repo(SCRATCH).site(), Some(Site::default()));
    world.github.clear_faults();
    assert_eq!(run(&world).0["passed"], true);
}
