use dsh_pages_simulators::GitHub;
use dsh_pages_simulators::github::{Access, Grant, Protection, Role, USER};
use serde_json::{Value, json};

use crate::client::{BRANCH, Client, REPO, seeded, send};

fn entry(path: &str, key: &str, value: Value) -> Value {
    json!({ "path": path, "mode": "100644", "type": "blob", key: value })
}

/// Makes a commit on `parent` that no branch points at.
fn loose_commit(client: &Client, parent: &str, entries: Value) -> Value {
    let tree = client.repo("POST", "git/trees", json!({ "base_tree": parent, "tree": entries }));
    let author = json!({ "name": "Writer", "email": "writer@example.com" });
    let commit =
        json!({ "message": "m", "tree": tree.json["sha"], "parents": [parent], "author": author });
    client.repo("POST", "git/commits", commit).json["sha"].clone()
}

#[test]
fn git_data_makes_a_commit_and_only_moves_forward() {
    let (_github, repo, client) = seeded();
    let base = repo.commit(BRANCH, "Base", &[("old/x", ""), ("kept", "")]);
    let blob = client.repo("POST", "git/blobs", json!({ "content": "AP8=", "encoding": "base64" }));
    let entries = json!([
        entry("a/b.bin", "sha", blob.json["sha"].clone()),
        entry("a/c.txt", "content", json!("text")),
        entry("old/x", "sha", Value::Null),
    ]);
    let winner = loose_commit(&client, &base, entries);
    let loser = loose_commit(&client, &base, json!([entry("z", "content", json!(""))]));
    let update =
        |sha: &Value| client.repo("PATCH", "git/refs/heads%2Fgh-pages", json!({ "sha": sha }));
    assert_eq!(update(&winner).status, 200);
    assert_eq!(update(&loser).refusal(), (422, "Update is not a fast forward"));
    assert_eq!(update(&loser).refusal(), (422, "Reference cannot be updated"));
    assert_eq!(update(&blob.json["sha"]).refusal(), (422, "Object is not a commit"));
    assert_eq!(repo.files(BRANCH), [".nojekyll", "a/b.bin", "a/c.txt", "kept"]);
    assert_eq!(repo.read(BRANCH, "a/b.bin").unwrap(), [0, 255]);
    assert_eq!(repo.commits(BRANCH)[0].committer_name, "Writer");

    let create = |name| client.repo("POST", "git/refs", json!({ "ref": name, "sha": loser }));
    assert_eq!(create("refs/heads/gh-pages").refusal(), (422, "Reference already exists"));
    assert_eq!(create("refs/heads/gh-pages/below").status, 422);
    assert_eq!(create("refs/heads/topic/one").status, 201);
    assert_eq!(create("refs/heads/topic").status, 422);
    assert_eq!(client.repo("GET", "git/ref/heads/gh", Value::Null).status, 404);
    assert_eq!(
        client.repo("GET", "git/refs/heads/gh", Value::Null).json[0]["ref"],
        "refs/heads/gh-pages"
    );
    repo.configure(|settings| settings.protection.insert(BRANCH.into(), Protection::SignedCommits));
    assert!(update(&winner).refusal().1.starts_with("Repository rule violations found"));
}

#[test]
fn bad_trees_are_refused() {
    let (github, _, client) = seeded();
    github.configure(|settings| settings.max_inline_tree_bytes = 3);
    for (entry, message) in [
        (entry("none", "sha", Value::Null), "GitRPC::BadObjectState"),
        (entry("/a", "content", json!("")), "tree.path cannot start with a slash"),
        (entry("a", "type", json!("blob")), "Must supply either tree.sha or tree.content."),
        (entry("a", "content", json!("four")), "Sorry, your request timed out."),
    ] {
        let answer = client.repo("POST", "git/trees", json!({ "tree": [entry] }));
        assert!(answer.status == 422 && answer.refusal().1.starts_with(message), "{}", answer.text);
    }
}

#[test]
fn an_empty_or_new_repository_refuses_git_data() {
    let github = GitHub::start();
    let client = Client::new(&github, github.token());
    let create = |body| client.call("POST", "/user/repos", body);
    assert_eq!(create(json!({ "name": "dsh-artifacts" })).status, 201);
    let duplicate = create(json!({ "name": "DSH-Artifacts" }));
    assert_eq!(duplicate.json["errors"][0]["message"], "name already exists on this account");
    let blob = || client.repo("POST", "git/blobs", json!({ "content": "" }));
    assert_eq!(blob().refusal(), (409, "Git Repository is empty."));
    assert_eq!(client.repo("PATCH", "git/refs/heads/main", json!({ "sha": "" })).status, 404);
    let first = json!({ "message": "First", "content": "YQ==", "branch": BRANCH });
    assert_eq!(client.repo("PUT", "contents/a", first.clone()).status, 201);
    assert_eq!(client.repo("PUT", "contents/a", first).status, 422);
    assert_eq!(blob().status, 201);
    assert_eq!(client.get(REPO).json["default_branch"], BRANCH);

    github.configure(|settings| settings.new_repository_lag = 1);
    create(json!({ "name": "slow", "auto_init": true }));
    let status = || client.get("/repos/octocat/slow/git/ref/heads/main").status;
    assert_eq!([status(), status()], [409, 200]);
}

#[test]
fn large_contents_need_the_raw_media_type() {
    let (github, repo, client) = seeded();
    let large = "x".repeat(1024 * 1024 + 1);
    repo.commit("main", "Files", &[("large", &*large), ("small", &large[..46])]);
    let object = client.repo("GET", "contents/large", Value::Null).json;
    assert_eq!((&object["content"], &object["encoding"]), (&json!(""), &json!("none")));
    let small = client.repo("GET", "contents/small", Value::Null).json;
    assert_eq!(small["content"].as_str().unwrap().find('\n'), Some(60));
    for path in ["contents/large".into(), format!("git/blobs/{}", object["sha"].as_str().unwrap())]
    {
        let url = format!("{}{REPO}/{path}", github.api_url());
        let raw = send("GET", &url, &[("accept", "application/vnd.github.raw+json")], &Value::Null);
        assert!(raw.unwrap().text == large);
    }
}

#[test]
fn a_renamed_repository_redirects() {
    let (github, repo, client) = seeded();
    repo.rename("pages");
    let moved = client.repo("GET", "git/trees/main?recursive=1", Value::Null);
    assert_eq!(moved.refusal(), (301, "Moved Permanently"));
    let path = moved.header("location").unwrap().strip_prefix(&github.api_url()).unwrap();
    assert!(path.starts_with("/repositories/") && path.ends_with("/git/trees/main?recursive=1"));
    assert_eq!(client.get(path).json["tree"][0]["path"], "README.md");
    assert_eq!(client.call("PATCH", REPO, json!({})).status, 307);
    assert_eq!(client.head(), repo.head(BRANCH).unwrap(), "GraphQL follows the rename");
    assert_eq!(client.get("/repos/octocat/pages/").status, 404);
}

#[test]
fn tokens_have_limits() {
    let (github, repo, _) = seeded();
    let with = |grant| Client::new(&github, &github.add_token(USER, grant));
    assert_eq!(Client::new(&github, "wrong").get("/user").refusal(), (401, "Bad credentials"));
    let url = format!("{}/user", github.api_url());
    assert_eq!(send("GET", &url, &[("user-agent", "")], &Value::Null).unwrap().status, 403);

    let no_admin = with(Grant { administration: Access::None, ..Grant::default() });
    let refused = no_admin.repo("PUT", "pages", json!({}));
    assert_eq!(refused.refusal(), (403, "Resource not accessible by personal access token"));
    assert_eq!(
        refused.header("x-accepted-github-permissions"),
        Some("pages=write,administration=write")
    );

    let elsewhere = with(Grant { repositories: Some(vec![]), ..Grant::default() });
    assert_eq!(elsewhere.repo("POST", "git/blobs", json!({ "content": "" })).status, 403);
    repo.configure(|settings| settings.private = true);
    assert_eq!((elsewhere.get(REPO).status, no_admin.get(REPO).status), (404, 200));

    github.add_org("open", &[(USER, Role::Write)]);
    github.add_org("closed", &[]);
    let owner = with(Grant::default());
    let create =
        |org| owner.call("POST", &format!("/orgs/{org}/repos"), json!({ "name": "r" })).status;
    assert_eq!(["open", "closed", USER].map(create), [201, 403, 404]);
}

#[test]
fn the_hourly_quota_runs_out_for_each_api() {
    let (github, _, client) = seeded();
    github.configure(|settings| settings.rate_limit = 1);
    assert_eq!(client.get("/user").header("x-ratelimit-remaining"), Some("0"));
    assert_eq!(client.get("/user").status, 403);
    client.query("{ viewer { login } }").data();
    assert_eq!(client.query("{ viewer { login } }").error().0, "RATE_LIMITED");
}

#[test]
fn size_ceilings_push_protection_and_etags() {
    let (github, repo, client) = seeded();
    repo.commit("main", "Nested", &[("a/b", "")]);
    github.configure(|s| (s.max_tree_entries, s.max_blob_bytes) = (2, 40));
    let truncated = |path| client.repo("GET", path, Value::Null).json["truncated"].clone();
    assert_eq!(["git/trees/main", "git/trees/main?recursive=false"].map(truncated), [false, true]);

    let blob = |content: &str| client.repo("POST", "git/blobs", json!({ "content": content }));
    assert_eq!([blob(github.token()).status, blob(&"x".repeat(41)).status], [201, 422]);
    repo.configure(|settings| settings.push_protection = true);
    assert!(blob(github.token()).refusal().1.contains("Secret detected in content"));

    let url = format!("{}{REPO}", github.api_url());
    let first = send("GET", &url, &[], &Value::Null).unwrap();
    let etag = first.header("etag").unwrap();
    let again = send("GET", &url, &[("if-none-match", etag)], &Value::Null).unwrap();
    assert_eq!((again.status, again.header("x-ratelimit-used")), (304, Some("1")));
}

#[test]
fn creating_content_is_limited_by_the_minute_and_by_the_hour() {
    let (github, _, client) = seeded();
    github.configure(|s| s.secondary_limits.as_mut().unwrap().content_per_hour = 81);
    let blob = || client.repo("POST", "git/blobs", json!({ "content": "" }));
    let wait = || blob().header("retry-after").unwrap().parse::<u64>().unwrap();
    assert!((0..80).all(|_| blob().status == 201));
    assert!(blob().refusal().1.starts_with("You have exceeded a secondary rate limit"));
    assert_eq!(client.get(REPO).status, 200);
    github.time_skipper()(std::time::Duration::from_secs(wait()));
    assert_eq!(blob().status, 201);
    assert!(wait() > 3000);
}
