use super::*;
use simulators::github::{Role, Site};

fn with_team_repository() -> World {
    let world = World::new();
    world.github.add_org("acme", &[(USER, Role::Write)]);
    let team = world.github.create_repo("acme/team");
    team.commit(BRANCH, "Start", &[(".nojekyll", "")]);
    team.set_site(Some(Site::default()));
    world
}

fn source_of<'a>(shown: &'a Value, option: &str) -> &'a str {
    text(
        &shown["options"].as_array().unwrap().iter().find(|row| row["option"] == option).unwrap()["source"],
    )
}

#[test]
fn a_link_moves_new_artifacts_only_and_unlink_undoes_it() {
    let world = with_team_repository();
    world.page("before");
    let linked = world.ok(
        "artifact_repository",
        json!({ "action": "link", "repository": "https://github.com/acme/team.git" }),
    );
    assert_eq!(
        (text(&linked["repository"]), text(&linked["repositorySource"])),
        ("acme/team", "linked")
    );
    assert_has(world.questions().last().unwrap(), text(&linked["siteUrl"]));
    let sources =
        ["repository", "owner", "branch", "siteDir"].map(|option| source_of(&linked, option));
    assert_eq!(sources, ["chosen", "profile", "default", "Pages settings"]);

    assert_eq!(world.page("after")["repository"], "acme/team");
    assert_eq!(world.publish(json!({ "id": "before", "content": "New" }))["repository"], ARTIFACTS);
    assert_eq!(world.ok("artifact_list", json!({}))["total"], 2);

    let unlinked = world.ok("artifact_repository", json!({ "action": "unlink" }));
    assert_eq!(
        (text(&unlinked["repository"]), text(&unlinked["repositorySource"])),
        (ARTIFACTS, "config")
    );
    world.refused("id-taken", "artifact_publish", json!({ "slug": "after", "content": "A" }));
}

#[test]
fn a_later_edit_of_the_profile_wins_over_a_choice() {
    let world = with_team_repository().with("repoStrategy", "per-artifact");
    world.ok("artifact_repository", json!({ "action": "link", "repository": "acme/team" }));
    let show = |world: &World| world.ok("artifact_repository", json!({ "action": "show" }));
    assert_eq!(
        (text(&show(&world)["strategy"]), text(&show(&world)["strategySource"])),
        ("shared", "user")
    );

    let without_profile = world.with("repoStrategy", Value::Null).with("owner", Value::Null);
    assert_eq!(show(&without_profile)["repository"], "acme/team");
    let unrelated = without_profile.with("noindex", false);
    assert_eq!(show(&unrelated)["repository"], "acme/team");
    let edited = unrelated.with("repo", "dsh-artifacts");
    assert_eq!(show(&edited)["repository"], ARTIFACTS);
}

#[test]
fn only_a_repository_that_can_be_pushed_to_is_linked() {
    let world = World::new();
    world.github.add_user("hubot");
    world.github.create_repo("hubot/theirs");
    world.github.create_repo("octocat/old").configure(|settings| settings.archived = true);
    for (repository, code) in [
        ("hubot/theirs", "permission-denied"),
        ("octocat/old", "repository-archived"),
        ("octocat/absent", "repository-not-found"),
        ("https://gitlab.example/a/b", "invalid-argument"),
    ] {
        world.refused(
            code,
            "artifact_repository",
            json!({ "action": "link", "repository": repository }),
        );
    }
    assert_eq!(world.questions().len(), 0);
}

#[test]
fn a_kill_at_any_point_leaves_the_settings_readable() {
    for nth in 1.. {
        let world = World::new();
        let choose = json!({ "action": "set_strategy", "strategy": "per-artifact" });
        let finished = world.user.call_killed_at(nth, "artifact_repository", choose).is_some();
        let shown = world.ok("artifact_repository", json!({ "action": "show" }));
        if finished {
            assert_eq!(shown["strategy"], "per-artifact");
            return;
        }
    }
}

#[test]
fn the_base_url_of_the_profiles_repository_is_not_used_for_a_linked_one() {
    for repo in [json!("dsh-artifacts"), Value::Null] {
        let world = World::new().with("repo", repo).with("baseUrl", "https://pages.example");
        world.github.create_repo("octocat/team").commit("main", "Start", &[("README.md", "Team")]);
        world.ok("artifact_repository", json!({ "action": "link", "repository": "octocat/team" }));
        assert_has(&visit_text(&world.page("a")["url"]), "First words.");
        world.ok("artifact_repository", json!({ "action": "link", "repository": ARTIFACTS }));
        assert_eq!(world.page("b")["url"], "https://pages.example/b/");
    }
}

#[test]
fn a_base_url_of_no_named_repository_is_used_for_a_linked_one_with_a_warning() {
    let world =
        with_team_repository().with("owner", Value::Null).with("baseUrl", "https://pages.example");
    assert_eq!(world.page("a")["warnings"], json!([]));
    world.ok("artifact_repository", json!({ "action": "link", "repository": "acme/team" }));
    let published = world.page("b");
    assert_eq!(published["url"], "https://pages.example/b/");
    assert_has(&published["warnings"], "baseUrl");
}
