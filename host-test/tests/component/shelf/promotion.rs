//! From the shelf to a link, against the simulators.

use super::*;
use crate::htmlrun::User;
use dsh_pages_host_test::{Approver, Source};
use simulators::GitHub;
use simulators::github::{ARTIFACTS, USER};

fn with_draft(content: &str) -> (GitHub, Machine) {
    let (github, mut user) = (GitHub::seeded(), Machine::new());
    user.config =
        json!({ "gh-pages-artifacts": { "owner": USER, "apiBaseUrl": github.api_url() } });
    user.set_secret("GH_PAGES_TOKEN", github.token(), Source::Env);
    write(&user, "a", content);
    (github, user)
}

#[track_caller]
fn publish(user: &Machine, arguments: Value) -> Value {
    user.call("artifact_publish", arguments).unwrap().value
}

#[track_caller]
fn promote(user: &Machine) -> Value {
    publish(user, json!({ "shelf": "a" }))
}

fn page(github: &GitHub, published: &Value) -> String {
    let path = format!("{}/index.html", published["id"].as_str().unwrap());
    github.repo(ARTIFACTS).read_text("gh-pages", &path).unwrap()
}

#[test]
fn promoting_again_updates_the_same_link() {
    let (github, user) = with_draft("# One\n\nText.\n\n<!-- note to self -->");
    let first = promote(&user);
    assert!(!page(&github, &first).contains("note to self"));
    assert_eq!(promote(&user)["unchanged"], true);

    write(&user, "a", "# Two");
    let second = publish(&user.sharing_home(), json!({ "shelf": on_shelf(&user, "a.html") }));
    assert_eq!(
        [&second["url"], &second["rev"], &second["title"]],
        [&first["url"], &json!(2), &json!("Two")]
    );
    assert!(page(&github, &second).contains("<title>Two</title>"));
}

#[test]
fn an_id_or_a_new_slug_wins_once_it_is_approved() {
    let (_github, mut user) = with_draft("<h1>A</h1>");
    let with_slug = |slug| json!({ "shelf": "a", "slug": slug });
    publish(&user, with_slug("one"));
    assert_eq!(publish(&user, with_slug("one"))["created"], false);
    assert_eq!(publish(&user, with_slug("two"))["created"], true);

    publish(&user, json!({ "shelf": "a", "id": "one", "dryRun": true }));
    user.approver = Approver::Refuses;
    user.call("artifact_publish", with_slug("three")).unwrap_err();
    user.approver = Approver::Allows;
    assert_eq!(promote(&user)["id"], "two");
    publish(&user, json!({ "shelf": "a", "id": "one" }));
    assert_eq!(promote(&user)["id"], "one");
}

#[test]
fn a_deleted_page_is_made_anew_and_as_private_as_it_was() {
    let (_github, user) = with_draft("<h1>A</h1>");
    let first = publish(&user, json!({ "shelf": "a", "private": true }));
    user.elsewhere().call("artifact_delete", json!({ "id": first["url"] })).unwrap();
    let second = promote(&user);
    assert_ne!(second["id"], first["id"]);
    assert_eq!(second["private"], true);
    assert_eq!(promote(&user)["url"], second["url"]);
}

#[test]
fn a_new_draft_under_an_old_name_gets_its_own_link() {
    let (_github, user) = with_draft("<h1>A</h1>");
    promote(&user);
    assert!(run(&user, deleting("a")).text.contains("stays online"));
    write(&user, "a", "<h1>B</h1>");
    assert_eq!(promote(&user)["created"], true);
    fs::remove_file(on_shelf(&user, "a.html")).unwrap();
    write(&user, "a", "<h1>C</h1>");
    assert_eq!(promote(&user)["created"], true);
}

#[test]
fn a_draft_picks_up_no_workspace_file() {
    let (_github, user) = with_draft("<img src=chart.png>");
    user.write("chart.png", "of another project");
    for published in [promote(&user), promote(&user)] {
        assert_eq!(published["files"], json!(["index.html"]));
        assert!(published["warnings"].to_string().contains("chart.png"));
    }
}

#[test]
fn a_draft_is_screened_and_a_deck_is_pointed_out() {
    let (github, mut user) = with_draft("");
    write(&user, "a", &format!("<p>{}</p>", github.token()));
    user.approver = Approver::InAdvance;
    let commits = github.repo(ARTIFACTS).head("gh-pages");
    assert!(
        user.call("artifact_publish", json!({ "shelf": "a" })).unwrap_err().code.contains("secret")
    );
    assert_eq!(github.repo(ARTIFACTS).head("gh-pages"), commits);

    let deck = json!({ "command": "write", "path": "a", "content": "<section>A</section>", "kind": "slides" });
    run(&user, deck);
    assert!(promote(&user)["warnings"].to_string().contains("no deck renderer"));
}

#[test]
fn a_bad_shelf_row_stops_only_promotions() {
    let (_github, mut user) = with_draft("<h1>A</h1>");
    user.config["artifact"] = json!({ "root": 5 });
    publish(&user, json!({ "content": "# Plain" }));
    let failure = user.call("artifact_publish", json!({ "shelf": "a" })).unwrap_err();
    assert_eq!(failure.code, "invalid-config");
}

#[test]
fn a_killed_promotion_makes_no_second_page() {
    for nth in (1..).step_by(2) {
        let (github, user) = with_draft("<h1>A</h1>");
        let finished = user.call_killed_at(nth, "artifact_publish", json!({ "shelf": "a" }));
        promote(&user);
        let manifest = github.repo(ARTIFACTS).read_text("gh-pages", ".dsh-artifacts.json").unwrap();
        assert_eq!(manifest.matches("createdAt").count(), 1, "killed at {nth}");
        if finished.is_some() {
            break;
        }
    }
}

#[test]
fn a_secret_in_an_inlined_file_stops_every_promotion() {
    let password = concat!("k9Tq2vLx", "8RmZ4wPn");
    let script = format!("const db = {{ password: \"{password}\" }};");
    let files = [
        ("app.js", script.clone()),
        ("main.js", "import './app.js';".into()),
        ("a.svg", format!("<svg><script>{script}</script></svg>")),
        ("a.css", "p { background: url(a.svg) }".into()),
        ("b.css", "@import 'a.css';".into()),
    ];
    for html in [
        "<script defer src=app.js></script>",
        "<script type=module src=main.js></script>",
        "<img src=a.svg>",
        "<link rel=stylesheet href=b.css>",
    ] {
        let ((github, mut user), htmlrun) = (with_draft(""), User::signed_in());
        user.variables.insert("HTMLRUN_BASE_URL".into(), htmlrun.service.url());
        user.set_secret("HTMLRUN_TOKEN", &htmlrun.token, Source::Env);
        user.approver = Approver::InAdvance;
        for (name, text) in &files {
            user.write(name, text);
        }
        user.write("index.html", html);
        run(&user, json!({ "command": "write", "path": "a", "file": "index.html" }));
        assert!(!stored(&user, "a.html").contains(password), "{html} is not encoded");

        let head = github.repo(ARTIFACTS).head("gh-pages");
        for (tool, arguments) in [
            ("artifact_publish", json!({ "shelf": "a" })),
            ("artifact_publish", json!({ "shelf": "a", "private": true })),
            ("htmlrun", json!({ "action": "publish", "shelf": "a" })),
        ] {
            let refusal = user.call(tool, arguments).expect_err(html);
            assert_eq!(refusal.code, "secret-found", "{html}: {refusal}");
            assert!(!refusal.to_string().contains(password));
        }
        assert_eq!(github.repo(ARTIFACTS).head("gh-pages"), head);
        assert!(htmlrun.service.artifacts().is_empty());
    }
}
