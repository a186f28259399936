use dsh_pages_simulators::GitHub;
use dsh_pages_simulators::github::{Access, Grant, Protection, Role, USER};
use serde_json::{Value, json};

use crate::client::{BRANCH, Client, add, fetch, seeded};

#[test]
fn reads_nested_trees_with_aliases_fragments_and_variables() {
    let (_github, repo, client) = seeded();
    repo.commit(BRANCH, "Page", &[("a/index.html", &b"<p>hi"[..]), ("a/img/x.png", b"\0png")]);
    let query = "query($name: String!, $path: String!) { viewer { login repository(name: $name) {
        nameWithOwner viewerPermission isEmpty defaultBranchRef { name }
        none: ref(qualifiedName: \"refs/heads/none\") { name }
        object(expression: $path) { ...on Tree { entries { name type mode size object {
            ...Content ...on Tree { entries { name object { ...Content } } } } } } }
    } } }
    fragment Content on Blob { byteSize isBinary text }";
    let answer = client.graphql(query, json!({ "name": "DSH-artifacts", "path": "gh-pages:a" }));
    let image =
        json!({ "name": "x.png", "object": { "byteSize": 4, "isBinary": true, "text": null } });
    let expected = json!({ "login": "octocat", "repository": {
        "nameWithOwner": "octocat/dsh-artifacts", "viewerPermission": "ADMIN", "isEmpty": false,
        "defaultBranchRef": { "name": "main" }, "none": null,
        "object": { "entries": [
            { "name": "img", "type": "tree", "mode": 16384, "size": 0, "object": { "entries": [image] } },
            { "name": "index.html", "type": "blob", "mode": 33188, "size": 5,
              "object": { "byteSize": 5, "isBinary": false, "text": "<p>hi" } },
        ] },
    } });
    assert_eq!(answer.unwrap().data()["viewer"], expected);
}

#[test]
fn invalid_queries_fail_and_unsimulated_ones_are_loud() {
    let (_github, _, client) = seeded();
    let invalid = client.query("{ viewer { pages } }");
    assert!(invalid.text.contains("does not have a field `pages`"), "{}", invalid.text);
    assert_eq!((invalid.status, invalid.json.get("data")), (200, None));
    assert_eq!(
        client.query("{ viewer { bio } }").refusal(),
        (501, "User.bio is valid, but not simulated")
    );
    assert_eq!(
        client.at_head("parents { nodes { oid } }").error().0,
        "MISSING_PAGINATION_BOUNDARIES"
    );
    assert_eq!(
        client.at_head("history(first: 101) { totalCount }").error().0,
        "EXCESSIVE_PAGINATION"
    );
}

#[test]
fn large_and_missing_files() {
    let (github, repo, client) = seeded();
    let files = [("fits", 512_000), ("cut", 512_001), ("huge", 10 * 1024 * 1024 + 1)];
    repo.commit(BRANCH, "Sizes", &files.map(|(name, size)| (name, "x".repeat(size))));
    let file = |path| {
        client.at_head(&format!(
            "file(path: \"{path}\") {{ object {{ ...on Blob {{ isTruncated text }} }} }}"
        ))
    };
    for (path, truncated) in [("fits", false), ("cut", true)] {
        let blob = file(path).data()["r"]["ref"]["target"]["file"]["object"].clone();
        assert_eq!(
            (blob["text"].as_str().unwrap().len(), &blob["isTruncated"]),
            (512_000, &json!(truncated))
        );
    }
    assert_eq!(file("huge").error().1, "Could not resolve file over 10mb.");
    let missing = file("none");
    assert_eq!(missing.error().0, "NOT_FOUND");
    assert_eq!(missing.json["errors"][0]["path"], json!(["r", "ref", "target", "file"]));
    github.configure(|settings| settings.missing_file_is_error = false);
    assert_eq!(file("none").data()["r"]["ref"]["target"], json!({ "file": null }));
}

#[test]
fn history_follows_a_path_page_by_page() {
    let (_github, repo, client) = seeded();
    for (message, path) in [("1", "a/x"), ("other", "b/x"), ("2", "a/y"), ("3", "a/x")] {
        repo.commit(BRANCH, message, &[(path, message)]);
    }
    let page = |after: &Value| {
        let fields = "totalCount pageInfo { hasNextPage endCursor } nodes { message }";
        let answer = client
            .at_head(&format!("history(first: 2, after: {after}, path: \"a\") {{ {fields} }}"));
        answer.data()["r"]["ref"]["target"]["history"].clone()
    };
    let first = page(&Value::Null);
    assert_eq!(first["nodes"], json!([{ "message": "3" }, { "message": "2" }]));
    assert_eq!(
        (&first["totalCount"], &first["pageInfo"]["hasNextPage"]),
        (&json!(3), &json!(true))
    );
    let second = page(&first["pageInfo"]["endCursor"]);
    assert_eq!(second["nodes"], json!([{ "message": "1" }]));
    assert_eq!(second["pageInfo"]["hasNextPage"], false);
}

#[test]
fn lists_the_repositories_that_the_caller_can_see() {
    let (github, _, client) = seeded();
    github.add_org("team", &[]);
    github.create_repo("team/b").configure(|settings| settings.topics = vec!["pages".into()]);
    github.create_repo("team/a");
    github.create_repo("team/hidden").configure(|settings| settings.private = true);
    let answer = client.query(
        r#"{ repositoryOwner(login: "TEAM") { __typename
            repositories(first: 9, ownerAffiliations: OWNER, orderBy: {field: NAME, direction: ASC}) {
                nodes { name repositoryTopics(first: 20) { nodes { topic { name } } } } } }
            nobody: repositoryOwner(login: "nobody") { login } }"#,
    );
    let nodes = json!([
        { "name": "a", "repositoryTopics": { "nodes": [] } },
        { "name": "b", "repositoryTopics": { "nodes": [{ "topic": { "name": "pages" } }] } },
    ]);
    let owner = json!({ "__typename": "Organization", "repositories": { "nodes": nodes } });
    assert_eq!(answer.data(), &json!({ "repositoryOwner": owner, "nobody": null }));
    assert_eq!(
        client.query(r#"{ repository(owner: "team", name: "hidden") { id } }"#).error().0,
        "NOT_FOUND"
    );
}

#[test]
fn a_lost_race_comes_in_both_shapes() {
    let (_github, repo, client) = seeded();
    let old = client.head();
    let new = repo.commit(BRANCH, "Rival", &[("rival", "")]);
    let stale = client.try_commit(&old, add("a", "")).unwrap();
    let message =
        format!("Expected branch to point to \"{old}\" but it did not.  Pull and try again.");
    assert_eq!(stale.error(), ("STALE_DATA", &*message));
    assert_eq!(stale.json["data"], json!({ "createCommitOnBranch": null }));
    let simultaneous = client.try_commit(&old, add("a", "")).unwrap();
    assert_eq!(simultaneous.error().0, "FORBIDDEN");
    assert!(simultaneous.error().1.contains(&format!("is at {new} but expected {old}")));
}

#[test]
fn bad_changes_leave_the_branch_alone() {
    let (github, repo, client) = seeded();
    let head = repo.commit(BRANCH, "Folder", &[("a/x", "")]);
    let kind = |changes| client.commit(changes).error().0.to_owned();
    assert_eq!(kind(json!({ "deletions": [{ "path": "none" }] })), "NOT_FOUND");
    assert_eq!(kind(json!({ "deletions": [{ "path": "a" }] })), "NOT_FOUND");
    for path in ["a", "a/x/y", "/b", "../b", ".git/config"] {
        assert_eq!(kind(add(path, "")), "UNPROCESSABLE", "{path}");
    }
    let mut twice = add("a/x", "");
    twice["deletions"] = json!([{ "path": "a/x" }]);
    assert_eq!(kind(twice), "UNPROCESSABLE");
    for contents in [json!("YQ"), json!("YQ==\n"), Value::Null] {
        let answer = client.commit(json!({ "additions": [{ "path": "b", "contents": contents }] }));
        assert!(
            answer.error().1.starts_with("Variable $input of type CreateCommitOnBranchInput! was")
        );
    }
    github.configure(|settings| settings.max_commit_bytes = 3);
    assert_eq!(client.commit(add("b", "four")).status, 413);
    github.configure(|settings| settings.max_files_per_commit = Some(0));
    assert_eq!(kind(add("b", "")), "UNPROCESSABLE");
    assert_eq!(client.head(), head);

    client.commit(json!({})).data();
    assert_eq!(repo.commits(BRANCH)[0].parents, [&*head], "no changes make an empty commit");
    repo.set_branch(BRANCH, None);
    assert_eq!(client.try_commit(&head, json!({})).unwrap().error().0, "NOT_FOUND");
}

#[test]
fn rules_and_permissions_refuse_a_commit() {
    let (github, repo, client) = seeded();
    let protect = |rule| repo.configure(|settings| settings.protection.insert(BRANCH.into(), rule));
    protect(Protection::Classic);
    assert_eq!(client.commit(add("a", "")).error().0, "BRANCH_PROTECTION_RULE_VIOLATION");
    protect(Protection::Ruleset);
    assert!(
        client.commit(add("a", "")).error().1.starts_with("Repository rule violations found\n\n")
    );
    protect(Protection::SignedCommits);
    client.commit(add("a", "")).data();

    repo.configure(|settings| settings.push_protection = true);
    assert!(
        client.commit(add("a", github.token())).error().1.contains("Secret detected in content")
    );

    let app = Grant { app: true, contents: Access::Read, ..Grant::default() };
    let app = Client::new(&github, &github.add_token(USER, app));
    assert_eq!(
        app.commit(add("b", "")).error(),
        ("FORBIDDEN", "Resource not accessible by integration")
    );
    let answer = app
        .query(r#"{ repository(owner: "octocat", name: "dsh-artifacts") { viewerPermission } }"#);
    assert_eq!(answer.data()["repository"], json!({ "viewerPermission": null }));

    let other = Client::new(&github, &github.add_user("other"));
    assert_eq!(other.commit(add("b", "")).error().0, "FORBIDDEN");
    repo.configure(|settings| settings.collaborators.insert("other".into(), Role::Write));
    other.commit(add("b", "")).data();
    repo.configure(|settings| settings.archived = true);
    assert!(client.commit(add("c", "")).error().1.contains("archived"));
}

#[test]
fn enterprise_server_has_its_own_paths() {
    let github = GitHub::seeded();
    let dot_com = Client::new(&github, github.token());
    github.configure(|settings| settings.enterprise = true);
    assert!(github.graphql_url().ends_with("/api/graphql"));
    let client = Client::new(&github, github.token());
    client.commit(add("index.html", "hello")).data();
    let site = client.repo("GET", "pages", Value::Null).json["html_url"].clone();
    assert_eq!(site, format!("{}/pages/octocat/dsh-artifacts/", github.site_origin(USER)));
    assert_eq!(fetch(site.as_str().unwrap()).text, "hello");
    assert_eq!(
        (dot_com.get("/user").status, dot_com.query("{ viewer { login } }").status),
        (404, 404)
    );
}
