use super::*;
use simulators::github::{Access, Grant, Plan, Site};

fn served_from(path: &str) -> World {
    let github = GitHub::start();
    github.seed(path);
    World::on(github)
}

fn without_pages_permission(world: World) -> World {
    world.with_token(Grant { pages: Access::None, ..Grant::default() })
}

#[test]
fn an_unset_site_dir_follows_the_pages_source() {
    let world = served_from("/docs");
    assert_has(&visit_text(&world.page("a")["url"]), "First words.");
    assert_eq!(visit(&format!("{}{MANIFEST}", world.repo().site_url())), Err(404));

    let world = without_pages_permission(world);
    assert_eq!(world.page("b")["url"], "https://octocat.github.io/dsh-artifacts/b/");
    assert_has(&world.stored("docs/b/source.md"), "First words.");
}

#[test]
fn a_link_that_pages_would_not_serve_is_refused() {
    let publish = json!({ "content": "A" });
    served_from("/docs").with("siteDir", "").refused(
        "pages-source-mismatch",
        "artifact_publish",
        publish.clone(),
    );
    served_from("/").with("branch", "other").refused(
        "pages-source-mismatch",
        "artifact_publish",
        publish,
    );
}

#[test]
fn a_private_repositorys_list_of_links_is_not_exposed() {
    for path in ["/", "/docs"] {
        let world = served_from(path);
        world.github.set_plan(USER, Plan::Paid);
        world.repo().configure(|settings| settings.private = true);
        match path {
            "/" => assert_has(
                &world
                    .refused("manifest-exposed", "artifact_publish", json!({ "content": "A" }))
                    .hint,
                "--docs",
            ),
            _ => assert_eq!(world.page("a")["warnings"], json!([])),
        }
    }
}

#[test]
fn pages_is_not_turned_on_for_a_branch_that_holds_other_things() {
    let world = World::new();
    world.repo().set_site(None);
    assert_has(&world.page("a")["warnings"], "Pages is off");
    assert_eq!(world.repo().site(), None);
}

#[test]
fn a_jekyll_site_is_left_alone() {
    for marker in ["_config.yml", "_posts/a.md"] {
        let world = World::new();
        world.repo().change(BRANCH, "Jekyll", &[(".nojekyll", None), (marker, Some(b"a"))]);
        world.refused("jekyll-site", "artifact_publish", json!({ "content": "A" }));
        assert_eq!(world.questions().len(), 0);
    }
}

#[test]
fn custom_domains_and_user_sites_give_their_own_addresses() {
    let world = World::new();
    world.repo().set_site(Some(Site { cname: Some("pages.example".into()), ..Site::default() }));
    assert_eq!(world.page("a")["url"], "https://pages.example/a/");

    let world = without_pages_permission(world).with("repo", "octocat.github.io");
    assert_eq!(
        world.publish(json!({ "id": "a", "content": "New" }))["url"],
        "https://pages.example/a/"
    );
    world.github.create_repo("octocat/octocat.github.io").commit(
        BRANCH,
        "Start",
        &[("index.html", "Home")],
    );
    assert_eq!(world.page("b")["url"], "https://octocat.github.io/b/");
}

#[test]
fn a_renamed_repository_is_followed_and_its_links_corrected() {
    let world = World::new();
    world.page("a");
    world.page("b");
    world.repo().rename("renamed");
    let updated = world.publish(json!({ "id": "a", "content": "New" }));
    assert_eq!(updated["repository"], "octocat/renamed");
    assert_has(&visit_text(&updated["url"]), "New");
    world.page("c");
    for row in world.ok("artifact_list", json!({}))["artifacts"].as_array().unwrap() {
        assert_has(&visit_text(&row["url"]), "<main");
    }
    assert_has(&world.ok("artifact_status", json!({}))["problems"], "now named octocat/renamed");
}

#[test]
fn an_enterprise_server_works_and_its_address_is_never_guessed() {
    let github = GitHub::start();
    github.configure(|settings| settings.enterprise = true);
    github.seed("/");
    let world = World::on(github);
    assert_has(&visit_text(&world.page("a")["url"]), "First words.");
    let world = without_pages_permission(world);
    assert_has(
        &world.refused("site-url-unknown", "artifact_publish", json!({ "content": "B" })).hint,
        "baseUrl",
    );
}

#[test]
fn on_ghe_com_no_link_is_given_before_github_has_picked_it() {
    let github = GitHub::start();
    github.configure(|settings| (settings.enterprise, settings.data_residency) = (true, true));
    github.seed("/").set_site(None);
    let world = World::on(github);
    world.refused("pages-disabled", "artifact_publish", json!({ "content": "A" }));
    assert_eq!(world.ok("artifact_status", json!({}))["siteUrl"], Value::Null);

    let world = world.with("repoStrategy", "per-artifact");
    let page = visit_text(&world.page("a")["url"]);
    assert!(page.contains("First words.") && !page.contains("og:url"), "{page}");
    assert_has(&world.questions()[0], "at an address that GitHub picks");
}

#[test]
fn the_other_reading_of_each_unsure_fact_works_too() {
    let mut world = World::new();
    world.github.configure(|settings| {
        (settings.missing_file_is_error, settings.no_build_is_404) = (false, false)
    });
    let app = world.github.add_token(USER, Grant { app: true, ..Grant::default() });
    world.user.set_secret("GH_PAGES_TOKEN", &app, Source::Env);
    world.page("a");
    assert_eq!(world.ok("artifact_status", json!({ "id": "a" }))["artifact"]["live"], true);
    world.ok("artifact_delete", json!({ "id": "a" }));
}

/// A teammate has published `a` under the prefix `p/q`, and two other folders have its name.
fn beside_a_teammate(served: &str) -> (World, Machine, Value) {
    let github = GitHub::start();
    github.seed(served);
    let World { github, user: teammate } = World::on(github).with("pathPrefix", "p/q");
    let url =
        ok(&teammate, "artifact_publish", json!({ "slug": "a", "content": "A" }))["url"].clone();
    let world = World { github, user: teammate.elsewhere() }.with("pathPrefix", "");
    let decoys = ["a/index.html", "blog/a/index.html", "docs/a/index.html"];
    world.repo().commit(BRANCH, "By hand", &decoys.map(|path| (path, "Not the artifact's")));
    (world, teammate, url)
}

#[test]
fn an_artifact_under_another_prefix_is_listed_with_its_own_link() {
    for served in ["/", "/docs"] {
        let (world, teammate, url) = beside_a_teammate(served);
        let newest = || world.ok("artifact_list", json!({}))["artifacts"][0]["url"].clone();
        assert_eq!(newest(), url, "{served}");
        let later = ok(&teammate, "artifact_publish", json!({ "content": "B" }));
        assert_eq!(newest(), later["url"], "{served}");
        assert_eq!(world.github.record(newest).1.waves(), 1);
    }
}

#[test]
fn an_artifact_under_another_prefix_is_neither_copied_nor_left_online() {
    let (world, _teammate, url) = beside_a_teammate("/");
    assert_eq!(world.publish(json!({ "id": "a", "content": "Second" }))["url"], url);
    let world = World { user: world.user.elsewhere(), ..world };
    world.ok("artifact_delete", json!({ "id": url }));
    assert_eq!(visit(text(&url)), Err(404));
    assert_eq!(world.stored("a/index.html"), world.stored("blog/a/index.html"));
}

#[test]
fn a_wrong_folder_in_the_registry_is_corrected_by_the_first_list_or_by_opening_the_artifact() {
    let (world, teammate, url) = beside_a_teammate("/");
    let registry = |user: &Machine| user.home().join(ROW).join("registry.json");
    let right = std::fs::read_to_string(registry(&teammate)).unwrap();
    let wrong = right.replace("p/q/", "").replace("p/q", "");
    let listed = || world.ok("artifact_list", json!({}))["artifacts"][0]["url"].clone();
    world.user.write(registry(&world.user), &wrong);
    assert_eq!(listed(), url);

    world.user.write(registry(&world.user), &wrong);
    assert_eq!(world.ok("artifact_read", json!({ "id": "a" }))["content"], "A");
    assert_eq!(listed(), url);
}

#[test]
fn a_folder_that_no_commit_ties_to_the_artifact_is_left_alone() {
    let world = World::new();
    let files =
        ["p/report-00000/index.html", "p/report-00000/source.md"].map(|path| (path, "A".into()));
    world.repo().commit(
        BRANCH,
        "Squashed",
        &[&files[..], &[(MANIFEST, crowded_manifest(1))]].concat(),
    );
    let id = json!({ "id": "report-00000" });
    assert_has(
        &world.refused("artifact-elsewhere", "artifact_delete", id.clone()).hint,
        "pathPrefix",
    );
    world.with("pathPrefix", "p").ok("artifact_delete", id);
}

#[test]
fn an_artifact_whose_files_were_removed_by_hand_can_be_published_again() {
    let world = World::new();
    let url = world.page("a")["url"].clone();
    world.repo().change(BRANCH, "By hand", &[("a/index.html", None), ("a/source.md", None)]);
    world.publish(json!({ "id": "a", "content": "Second" }));
    assert_has(&visit_text(&url), "Second");
}
