use super::*;
use simulators::github::{Plan, Role};

fn per_artifact() -> World {
    World::on(GitHub::start()).with("repoStrategy", "per-artifact")
}

#[test]
fn an_artifact_gets_a_repository_with_a_site_a_topic_and_a_homepage() {
    for (owner, auto_enable, lag) in [(USER, false, 0), ("acme", true, 0), (USER, false, 3)] {
        let world = per_artifact().with("owner", owner);
        world.github.add_org("acme", &[(USER, Role::Admin)]);
        world.github.configure(|settings| {
            (settings.auto_enable_pages, settings.new_repository_lag) = (auto_enable, lag)
        });
        let published = world.page("tides");
        let repo = world.github.repo(&format!("{owner}/artifact-tides"));
        assert_eq!(
            (&published["newRepository"], text(&published["url"])),
            (&json!(true), &*repo.site_url())
        );
        assert_has(&visit_text(&published["url"]), "First words.");
        assert_eq!(repo.files(BRANCH), [MANIFEST, ".nojekyll", "index.html", "source.md"]);
        assert_eq!(
            (repo.settings().topics, repo.settings().homepage),
            (vec!["dsh-artifact".into()], Some(repo.site_url()))
        );
        assert_has(
            &world.questions()[0],
            &format!("Creates the public repository {owner}/artifact-tides"),
        );
    }
}

#[test]
fn files_that_people_put_beside_the_page_are_never_touched() {
    let world = per_artifact();
    world.user.write("site/index.html", "<!doctype html><title>Site</title>");
    world.user.write("site/_next/app.js", "1");
    world.user.write("site/CNAME", "wrong.example");
    assert_has(&world.publish(json!({ "slug": "a", "path": "site" }))["warnings"], "CNAME");
    let repo = world.github.repo("octocat/artifact-a");
    repo.commit(
        BRANCH,
        "By hand",
        &[("CNAME", "pages.example"), ("LICENSE", "Mine"), (".github/a.yml", "a: 1")],
    );
    world.user.write("site/more.css", "p {}");
    world.publish(json!({ "id": "a", "path": "site" }));
    world.user.write("LICENSE", "Theirs");
    world.refused(
        "invalid-argument",
        "artifact_publish",
        json!({ "id": "a", "assets": [{ "path": "LICENSE" }] }),
    );
    assert_has(&world.ok("artifact_delete", json!({ "id": "a" }))["notes"], "remains");
    assert_eq!(repo.files(BRANCH), [MANIFEST, ".github/a.yml", ".nojekyll", "CNAME", "LICENSE"]);
    assert_eq!(repo.read_text(BRANCH, "CNAME").unwrap(), "pages.example");
}

#[test]
fn someone_elses_repository_of_that_name_is_not_taken_over() {
    let world = per_artifact();
    world.github.create_repo("octocat/artifact-a").commit("main", "Mine", &[("README.md", "Mine")]);
    world.refused("id-taken", "artifact_publish", json!({ "slug": "a", "content": "A" }));
}

#[test]
fn a_create_that_failed_halfway_finishes_when_repeated() {
    let world = per_artifact().with("repoVisibility", "private");
    let failure = world.user.call("artifact_publish", json!({ "content": "# A" })).unwrap_err();
    assert_eq!(failure.code, "site-unfinished");
    assert_has(&failure.hint, "paid");
    world.github.set_plan(USER, Plan::Paid);
    let published = world.publish(json!({ "content": "# A" }));
    assert_eq!((world.github.repos().len(), &published["rev"]), (1, &json!(1)));
    assert_has(&visit_text(&published["url"]), "<h1");
    assert_eq!(world.github.repos()[0].settings().topics, ["dsh-artifact"]);
}
