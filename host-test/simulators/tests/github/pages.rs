use std::time::Duration;

use dsh_pages_simulators::github::{Builds, Grant, Plan, Site, USER};
use serde_json::{Value, json};

use crate::client::{BRANCH, Client, add, fetch, seeded, send};

#[test]
fn serves_the_site_as_pages_does() {
    let (_github, repo, _) = seeded();
    repo.commit(BRANCH, "Pages", &[("报 告/index.html", "page"), ("_a/s.css", "css")]);
    let get = |path: &str| fetch(&format!("{}{path}", repo.site_url()));
    let folder = "%E6%8A%A5%20%E5%91%8A";
    let page = get(&format!("{folder}/"));
    assert_eq!((&*page.text, page.header("cache-control")), ("page", Some("max-age=600")));
    assert_eq!(page.header("content-type"), Some("text/html; charset=utf-8"));
    assert_eq!(get(folder).header("location"), Some(&*format!("/dsh-artifacts/{folder}/")));
    assert_eq!(fetch(repo.site_url().trim_end_matches('/')).status, 301);
    assert_eq!([get("_a/s.css").status, get("_a/S.css").status, get("").status], [200, 404, 404]);
    let head = send("HEAD", &format!("{}_a/s.css", repo.site_url()), &[], &Value::Null).unwrap();
    assert_eq!((&*head.text, head.header("content-length")), ("", Some("3")));

    repo.change(BRANCH, "Use Jekyll", &[(".nojekyll", None)]);
    assert_eq!([get("_a/s.css").status, get(&format!("{folder}/")).status], [404, 200]);
}

#[test]
fn builds_can_be_held_and_can_fail() {
    let (github, repo, client) = seeded();
    let latest = || client.repo("GET", "pages/builds/latest", Value::Null).json;
    repo.commit(BRANCH, "First", &[("index.html", "first")]);
    github.configure(|settings| settings.builds = Builds::Hold);
    let second = repo.commit(BRANCH, "Second", &[("index.html", "second")]);
    assert_eq!((&latest()["status"], &latest()["commit"]), (&json!("building"), &json!(second)));
    assert_eq!(fetch(&repo.site_url()).text, "first");
    repo.finish_builds();
    assert_eq!(fetch(&repo.site_url()).text, "second");

    github.configure(|settings| settings.builds = Builds::Fail("Page build failed.".into()));
    repo.commit(BRANCH, "Third", &[("index.html", "third")]);
    assert_eq!(latest()["error"]["message"], "Page build failed.");
    assert_eq!(fetch(&repo.site_url()).text, "second");

    github.configure(|s| (s.builds, s.graphql_commits_build) = (Builds::Instant, false));
    client.commit(add("index.html", "fourth")).data();
    assert_eq!(fetch(&repo.site_url()).text, "second");
    assert_eq!(client.repo("POST", "pages/builds", json!({})).json["status"], "queued");
    assert_eq!(fetch(&repo.site_url()).text, "fourth");

    repo.set_site(Some(Site { workflow: true, ..Site::default() }));
    repo.commit(BRANCH, "Fifth", &[("index.html", "fifth")]);
    assert_eq!(client.repo("GET", "pages", Value::Null).json["status"], Value::Null);
    assert_eq!(fetch(&repo.site_url()).text, "fourth");
}

#[test]
fn turning_pages_on_has_conditions() {
    let (github, repo, client) = seeded();
    let enable = |branch| client.repo("POST", "pages", json!({ "source": { "branch": branch } }));
    assert_eq!(enable(BRANCH).refusal(), (409, "GitHub Pages is already enabled."));
    repo.set_site(None);
    assert!(enable("none").refusal().1.contains("must exist"));
    repo.configure(|settings| settings.private = true);
    assert!(enable(BRANCH).refusal().1.contains("current plan"));
    github.set_plan(USER, Plan::Paid);
    assert_eq!(enable(BRANCH).status, 201);

    let other = github.create_repo("octocat/other");
    other.commit(BRANCH, "First", &[("index.html", "other")]);
    assert_eq!(fetch(&other.site_url()).text, "other");
}

#[test]
fn a_user_site_is_at_the_root_and_lends_its_domain() {
    let (github, project, client) = seeded();
    project.commit(BRANCH, "Page", &[("index.html", "project")]);
    let home = github.create_repo("octocat/octocat.github.io");
    home.commit("main", "Home", &[("docs/index.html", "home"), ("outside.html", "")]);
    home.set_site(Some(Site::new("main", "/docs")));
    let origin = github.site_origin(USER);
    assert_eq!(home.site_url(), format!("{origin}/"));
    assert_eq!(fetch(&home.site_url()).text, "home");
    assert_eq!(fetch(&format!("{origin}/outside.html")).status, 404);

    client.call("PUT", "/repos/octocat/octocat.github.io/pages", json!({ "cname": "pages.test" }));
    assert_eq!(home.read_text("main", "docs/CNAME").unwrap(), "pages.test");
    assert_eq!(project.site_url(), "https://pages.test/dsh-artifacts/");
    let url = format!("{origin}/dsh-artifacts/");
    assert_eq!(send("GET", &url, &[("host", "pages.test")], &Value::Null).unwrap().text, "project");
}

#[test]
fn a_build_can_be_late_or_never_start() {
    let (github, repo, client) = seeded();
    let latest = || client.repo("GET", "pages/builds/latest", Value::Null);
    let first = client.head();
    github.configure(|s| s.builds = Builds::DelayMs(3_600_000));
    let app = github.add_token(USER, Grant { app: true, ..Grant::default() });
    Client::new(&github, &app).commit(add("a", "")).data();
    assert_eq!(latest().json["commit"], first);
    client.commit(add("b", "")).data();
    assert_eq!(latest().json["status"], "building");

    repo.set_site(Some(Site { workflow: true, ..Site::default() }));
    assert_eq!(latest().status, 404);
    github.configure(|settings| settings.no_build_is_404 = false);
    assert_eq!(latest().json["status"], "queued");
}

#[test]
fn a_new_source_is_served_only_after_a_build_is_asked_for() {
    let (_github, repo, client) = seeded();
    repo.commit(BRANCH, "Both", &[("index.html", "root"), ("docs/index.html", "docs")]);
    client.repo("PUT", "pages", json!({ "source": { "branch": BRANCH, "path": "/docs" } }));
    assert_eq!(fetch(&repo.site_url()).text, "root");
    client.repo("POST", "pages/builds", json!({}));
    assert_eq!(fetch(&repo.site_url()).text, "docs");
}

#[test]
fn the_cdn_keeps_a_404_whatever_the_query_until_a_purge_or_for_ten_minutes() {
    let (github, repo, _) = seeded();
    let status = |path: &str| fetch(&format!("{}{path}", repo.site_url())).status;
    assert_eq!(status("a/"), 404);
    repo.commit(BRANCH, "A", &[("a/index.html", "a")]);
    assert_eq!([status("a/"), status("b/?early")], [200, 404]);

    github.configure(|settings| settings.deploy_purges_cdn = false);
    repo.commit(BRANCH, "B", &[("b/index.html", "b")]);
    assert_eq!([status("b/"), status("b/?late"), status("b/index.html")], [404, 404, 200]);
    github.time_skipper()(Duration::from_secs(600));
    assert_eq!(status("b/"), 200);
}
