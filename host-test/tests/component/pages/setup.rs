use super::*;
use dsh_pages_host_test::{Answer, Approver, Door};
use simulators::github::{Access, Grant, Plan, Site};
use simulators::{Effect, Fault};

fn at_a_terminal(github: GitHub) -> World {
    let mut world = World::on(github).with("owner", Value::Null);
    world.user.caller.door = Door::Terminal;
    world
}

#[test]
fn a_new_site_is_served_from_docs_and_setup_is_safe_to_repeat() {
    for auto_enable in [false, true] {
        let world = at_a_terminal(GitHub::start());
        world.github.configure(|settings| settings.auto_enable_pages = auto_enable);
        let done = world.ok("setup", json!({ "author": "Pages Bot <bot@example.com>" }));
        assert_eq!(
            (world.questions().len(), text(&done["siteUrl"])),
            (3, &*world.repo().site_url())
        );
        assert_eq!(world.repo().site(), Some(Site::new(BRANCH, "/docs")));
        assert_eq!(world.repo().files(BRANCH), ["docs/.nojekyll"]);
        assert_eq!(world.repo().commits(BRANCH)[0].author_name, "Pages Bot");
        assert_has(&visit_text(&world.page("a")["url"]), "First words.");

        world.github.clear_log();
        assert_eq!(world.ok("setup", json!({}))["steps"], json!([]));
        assert_eq!(writes(&world.github.log()), ["POST git/blobs"], "only the token is tested");
    }
}

#[test]
fn the_login_of_gh_comes_before_the_publishing_token() {
    let mut world = at_a_terminal(GitHub::start());
    let weak =
        world.github.add_token(USER, Grant { administration: Access::None, ..Grant::default() });
    world.user.set_secret("GH_PAGES_TOKEN", &weak, Source::Env);
    assert_has(&world.refused("permission-denied", "setup", json!({})).hint, "Administration");
    world.user.gh_login("github.com", world.github.token());
    world.github.set_plan(USER, Plan::Paid);
    world.ok("setup", json!({ "repo": "team", "branch": "site", "private": true }));
    assert!(world.github.repo("octocat/team").settings().private);

    world.user.remove_secret("GH_PAGES_TOKEN");
    world.refused("no-token", "artifact_publish", json!({ "content": "A" }));
}

#[test]
fn a_site_in_use_keeps_its_links() {
    let world = at_a_terminal(GitHub::seeded());
    world.page("a");
    assert_eq!(world.ok("setup", json!({}))["steps"], json!([]));
    world.refused("site-in-use", "setup", json!({ "docs": true }));
    world.refused("invalid-argument", "setup", json!({ "repo": "octocat.github.io" }));
}

#[test]
fn declining_stops_setup_except_for_a_switch_of_source() {
    let mut world = at_a_terminal(GitHub::start());
    world.user.approver = Approver::Refuses;
    world.refused("approval-refused", "setup", json!({}));

    let repo = world.github.create_repo(ARTIFACTS);
    repo.commit("main", "Start", &[("index.html", "Home")]);
    repo.set_site(Some(Site::new("main", "/")));
    world.user.approver =
        Approver::scripted(|question| match question.text.starts_with("Switch") {
            true => Answer::Refused,
            false => Answer::Allowed,
        });
    assert_has(&world.ok("setup", json!({}))["warnings"], "will not work");
    assert_eq!(repo.site(), Some(Site::new("main", "/")));
}

#[test]
fn setup_survives_a_lost_request_or_reply_at_any_step() {
    for nth in 1.. {
        for effect in [Effect::Drop, Effect::LoseReply] {
            let world = at_a_terminal(GitHub::start());
            let fault = world.github.inject(Fault::new(effect).nth(nth));
            world.ok("setup", json!({}));
            assert_eq!(world.repo().commits(BRANCH).len(), 1);
            assert_eq!(world.repo().site(), Some(Site::new(BRANCH, "/docs")));
            if fault.hits() == 0 {
                assert!(nth > 8);
                return;
            }
        }
    }
}

#[test]
fn an_organisation_that_forbids_pages_is_named_as_the_cause() {
    for strategy in ["shared", "per-artifact"] {
        let world = at_a_terminal(GitHub::start()).with("owner", "acme");
        world.github.add_org("acme", &[(USER, simulators::github::Role::Admin)]);
        world.github.configure(|settings| settings.pages_forbidden_in = vec!["acme".into()]);
        world.github.create_repo("acme/dsh-artifacts").commit("main", "Start", &[("a", "")]);
        let world = world.with("repoStrategy", strategy);
        let said = match world.user.call("artifact_publish", json!({ "content": "A" })) {
            Ok(published) => published.text,
            Err(failure) => failure.hint,
        };
        assert_has(&said, "Member privileges");
        let failure = world.user.call("setup", json!({})).unwrap_err();
        assert_eq!(failure.code, "pages-forbidden");
        assert_has(&failure.hint, "Member privileges");
    }
}
