use std::fs;
use std::path::Path;
use std::process::Command;

use dsh_pages_simulators::github::{Access, Grant, Protection, Repo, USER};
use serde_json::json;

use crate::client::{BRANCH, add, fetch, seeded};

fn git(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new("git")
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
        .args(arguments)
        .current_dir(folder)
        .envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")])
        .envs([("GIT_TERMINAL_PROMPT", "0"), ("no_proxy", "*")])
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap().trim().to_owned();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn remote(repo: &Repo, token: &str) -> String {
    repo.clone_url().replace("://", &format!("://x-access-token:{token}@"))
}

#[test]
fn stock_git_clones_and_checks_what_the_api_wrote() {
    let (_github, repo, client) = seeded();
    // These names sort differently as files and as folders.
    repo.commit(BRANCH, "Names", &[("a/x", "1"), ("a.b", "2"), ("a-b/y", "3"), ("a0", "4")]);
    client.commit(add("文档/图 1.bin", [0, 255, 1])).data();
    client.commit(json!({ "deletions": [{ "path": "a-b/y" }] })).data();

    let work = tempfile::tempdir().unwrap();
    git(work.path(), &["clone", "-b", BRANCH, &repo.clone_url(), "."]).unwrap();
    git(work.path(), &["fsck", "--strict"]).unwrap();
    git(&repo.path(), &["fsck", "--strict"]).unwrap();
    assert_eq!(fs::read(work.path().join("文档/图 1.bin")).unwrap(), [0, 255, 1]);
    assert_eq!(repo.files(BRANCH), [".nojekyll", "a.b", "a/x", "a0", "文档/图 1.bin"]);
    let last = git(work.path(), &["log", "-1", "--format=%an|%cn|%s|%b"]);
    assert_eq!(last.unwrap(), "octocat|GitHub|Change|Details");
}

#[test]
fn pushes_and_api_writes_see_each_other() {
    let (github, repo, client) = seeded();
    let work = tempfile::tempdir().unwrap();
    let work = work.path();
    git(work, &["clone", "-b", BRANCH, &remote(&repo, github.token()), "."]).unwrap();
    // Past 100 objects, git would by default keep the push as a pack.
    (0..150).for_each(|n| fs::write(work.join(format!("{n}.txt")), n.to_string()).unwrap());
    git(work, &["add", "."]).unwrap();
    git(work, &["commit", "-m", "Pushed"]).unwrap();
    git(work, &["push"]).unwrap();
    assert_eq!(client.head(), git(work, &["rev-parse", "HEAD"]).unwrap());
    assert_eq!(fetch(&format!("{}149.txt", repo.site_url())).text, "149");

    client.commit(add("api.txt", "api")).data();
    git(work, &["commit", "--allow-empty", "-m", "Behind"]).unwrap();
    assert!(git(work, &["push"]).unwrap_err().contains("rejected"));
    git(work, &["pull", "--rebase"]).unwrap();
    assert!(work.join("api.txt").exists());

    repo.configure(|s| s.protection.insert(BRANCH.into(), Protection::Classic));
    assert!(git(work, &["push"]).unwrap_err().contains("GH006"));
    git(work, &["push", "origin", "HEAD:refs/heads/topic/one"]).unwrap();
    assert_eq!(repo.commits("topic/one")[0].message, "Behind\n");
}

#[test]
fn git_needs_the_right_token() {
    let (github, repo, _) = seeded();
    repo.configure(|settings| settings.private = true);
    let work = tempfile::tempdir().unwrap();
    let clone = |url: &str| git(work.path(), &["clone", url, "."]);
    assert!(clone(&repo.clone_url()).unwrap_err().contains("could not read Username"));
    assert!(clone(&remote(&repo, &github.add_user("other"))).unwrap_err().contains("not found"));
    let reader = github.add_token(USER, Grant { contents: Access::Read, ..Grant::default() });
    clone(&remote(&repo, &reader)).unwrap();
    assert!(git(work.path(), &["push", "origin", "HEAD:new"]).unwrap_err().contains("403"));
}

#[test]
fn racing_commits_into_a_large_tree_all_land_once() {
    let (github, repo, client) = seeded();
    // These writers test the store, and never pause as GitHub would make them.
    github.configure(|settings| settings.secondary_limits = None);
    let folders: Vec<_> = (0..5000).map(|n| (format!("old-{n}/index.html"), "old")).collect();
    repo.commit(BRANCH, "Many folders", &folders);
    std::thread::scope(|scope| {
        for writer in 0..8 {
            let client = &client;
            scope.spawn(move || {
                for n in 0..25 {
                    let change = add(&format!("new-{writer}-{n}/index.html"), "new");
                    while client.commit(change.clone()).json["errors"].is_array() {}
                }
            });
        }
    });
    assert_eq!(repo.commits(BRANCH).len(), 202);
    assert_eq!(repo.files(BRANCH).len(), 5201);
    git(&repo.path(), &["fsck", "--strict"]).unwrap();
}
