//! What a release stored opens whole. `host-test/released/record.mjs` made the files, with that release.

use super::{private::github_knows, *};
use simulators::{HtmlRun, htmlrun::ACCOUNT};
use std::fs;
use std::path::{Path, PathBuf};

const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/released/version-1");
const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// A user who has just upgraded, and both services as the release left them.
struct Upgraded {
    world: World,
    html_run: HtmlRun,
    /// What the release answered.
    calls: Value,
}

impl std::ops::Deref for Upgraded {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Upgraded {
    fn new() -> Self {
        let (mut world, html_run) = (World::new(), HtmlRun::start().unwrap());
        let token = html_run.add_token(ACCOUNT);
        world.user.variables.insert("HTMLRUN_BASE_URL".into(), html_run.url());
        for row in ["artifact", "htmlrun"] {
            world.user.config[row] = json!({});
        }
        let user = &world.user;
        user.write(
            user.user_home().join(".htmlrun/config"),
            format!("[default]\ntoken = {token}\n"),
        );

        let places = [
            ("{api}", world.github.api_url()),
            ("{site}", world.github.site_origin(USER)),
            ("{htmlrun}", html_run.url()),
            ("{home}", user.home().display().to_string()),
            ("{workspace}", user.workspace().display().to_string()),
            ("{tomorrow}", (user.clock.now() + DAY_MS).to_string()),
        ];
        let read = |path: &Path| {
            let stored = fs::read_to_string(path).unwrap();
            places.iter().fold(stored, |text, (name, place)| text.replace(name, place))
        };
        let recorded = Path::new(VERSION_1);
        for (from, to) in [("home", user.home()), ("workspace", user.workspace())] {
            let from = recorded.join(from);
            for file in files_under(&from) {
                user.write(to.join(file.strip_prefix(&from).unwrap()), read(&file));
            }
        }
        // The simulator reads no packs, and only a push unpacks what it brings.
        let (clone, site) = (user.user_home().join("clone"), world.repo().path());
        let [clone, site] = [&clone, &site].map(|path| path.to_str().unwrap());
        git(&world.repo(), &["clone", "--bare", &format!("{VERSION_1}/site.bundle"), clone]);
        git(&world.repo(), &["--git-dir", clone, "push", "--force", site, BRANCH]);
        world.repo().deploy();

        let calls: Value = serde_json::from_str(&read(&recorded.join("calls.json"))).unwrap();
        for upload in calls["uploads"].as_array().unwrap() {
            let body = json!({ "path": upload["path"], "html": upload["html"], "cliVersion": "1" });
            let request = ureq::post(format!("{}/api/publish", html_run.url()));
            let request = request.header("authorization", format!("Bearer {token}"));
            request.content_type("application/json").send(body.to_string()).unwrap();
        }
        Self { world, html_run, calls }
    }

    fn was(&self, page: &str) -> &Value {
        &self.calls["pages"][page]
    }

    #[track_caller]
    fn source(&self, page: &str) -> String {
        text(&self.ok("artifact_read", json!({ "id": self.was(page)["id"] }))["content"]).into()
    }

    /// The update is the next revision at the old link, and has lost no file.
    #[track_caller]
    fn assert_follows(&self, page: &str, update: &Value) {
        let was = self.was(page);
        assert_eq!(update["rev"], was["rev"].as_u64().unwrap() + 1, "{update}");
        for field in ["id", "url", "files", "private"] {
            assert_eq!(update[field], was[field], "{field} of {page}");
        }
    }

    fn write_draft(&self, name: &str, content: &str) {
        self.ok("artifact", json!({ "command": "write", "path": name, "content": content }));
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn every_page_and_draft_opens_and_nothing_is_rewritten() {
    let upgraded = Upgraded::new();
    let head = upgraded.repo().head(BRANCH);
    let listed = upgraded.ok("artifact_list", json!({ "includeDeleted": true }));
    let entry =
        |id: &Value| listed["artifacts"].as_array().unwrap().iter().find(|row| row["id"] == *id);

    for (page, words) in [
        ("report", "Second words"),
        ("salaries", "Second figures"),
        ("memo", "Agent figures"),
        ("manual", "[Guide](guide.md)"),
        ("app", "<h1>App</h1>"),
        ("plan", "Second draft"),
        ("bonus", "First figures"),
    ] {
        let was = upgraded.was(page);
        for field in ["url", "title", "rev"] {
            assert_eq!(entry(&was["id"]).unwrap()[field], was[field], "{field} of {page}");
        }
        assert_has(&upgraded.source(page), words);
    }
    assert_eq!(entry(&json!("gone")).unwrap()["status"], "deleted");

    let panel = upgraded.through(Door::Panel);
    let titles = |arguments| {
        let library = ok(&panel, "library", arguments);
        let label =
            |item: &Value| format!("{} {}", text(&item["destination"]), text(&item["title"]));
        let mut titles: Vec<_> = library["items"].as_array().unwrap().iter().map(label).collect();
        titles.sort();
        titles.join(", ")
    };
    assert_eq!(
        titles(json!({ "session": "first-session" })),
        "htmlrun Plan, htmlrun Scrap, pages App, pages Bonus, pages Plan, pages 备忘录, shelf Bonus, shelf Plan, shelf Salaries"
    );
    let revisions = ok(&panel, "artifact_revisions", json!({ "action": "list", "path": "plan" }));
    let oldest = &revisions["revisions"].as_array().unwrap().last().unwrap()["id"];
    let first =
        ok(&panel, "artifact_revisions", json!({ "action": "read", "path": "plan", "id": oldest }));
    assert_has(&first["content"], "First draft");
    assert_eq!(upgraded.repo().head(BRANCH), head);
}

#[test]
fn each_source_updates_its_old_link() {
    let upgraded = Upgraded::new();
    for (page, path, file, content) in [
        (
            "report",
            "report.md",
            "report.md",
            "# Report\n\nThird words.\n\n![A chart](img/chart.svg)\n",
        ),
        (
            "salaries",
            "salaries.md",
            "salaries.md",
            "# Salaries\n\nThird figures.\n\n![A chart](img/chart.svg)\n",
        ),
        ("manual", "manual", "manual/guide.md", "# Guide\n\nThird steps.\n"),
    ] {
        upgraded.user.write(file, content);
        upgraded.assert_follows(page, &upgraded.publish_file(path, json!({})));
    }
    assert_has(&upgraded.stored("manual/guide.html"), "Third steps");
    assert_has(&upgraded.source("salaries"), "Third figures");

    let edits = json!([{ "old": "<h1>App", "new": "<h1>Tool" }]);
    upgraded.assert_follows("app", &upgraded.publish(json!({ "id": "app", "edits": edits })));
    for draft in ["plan", "bonus"] {
        let edits = json!([{ "old": "# ", "new": "# New " }]);
        upgraded.ok("artifact", json!({ "command": "write", "path": draft, "edits": edits }));
        upgraded.assert_follows(draft, &upgraded.publish(json!({ "shelf": draft })));
    }

    let promote = |draft| upgraded.ok("htmlrun", json!({ "action": "publish", "shelf": draft }));
    assert_eq!(promote("plan")["url"], upgraded.calls["planOnHtmlRun"]["url"]);
    assert_has(&upgraded.html_run.artifacts()[0].html, "New Plan");
    upgraded.write_draft("scrap", "# Another scrap");
    assert_ne!(promote("scrap")["url"], upgraded.calls["scrapOnHtmlRun"]["url"]);
}

#[test]
fn a_file_is_kept_for_the_reason_that_it_was_published() {
    let upgraded = Upgraded::new();
    upgraded.user.write("report.md", "# Report\n\nNo chart.\n");
    let report = upgraded.publish_file("report.md", json!({}));
    assert_eq!(report["files"], json!(["index.html", "rows.csv", "source.md"]));

    fs::remove_file(upgraded.user.workspace().join("manual/old.txt")).unwrap();
    let manual = upgraded.publish_file("manual", json!({}));
    assert_eq!(
        manual["files"],
        json!(["guide.html", "guide.md", "index.html", "rows.csv", "source.md"])
    );
}

#[test]
fn an_old_revision_is_restored_with_its_files_and_under_the_current_key() {
    let upgraded = Upgraded::new();
    for page in ["report", "salaries", "manual"] {
        let arguments = json!({ "id": upgraded.was(page)["id"], "action": "restore", "rev": 1 });
        upgraded.assert_follows(page, &upgraded.ok("artifact_history", arguments)["restored"]);
    }
    assert_has(&upgraded.stored("report/img/chart.svg"), "red");
    assert_has(&upgraded.stored("manual/guide.html"), "First steps");

    let read = |link: &str| {
        upgraded.user.elsewhere().call("artifact_read", json!({ "id": upgraded.was(link)["url"] }))
    };
    assert_has(&read("salaries").unwrap().value["content"], "First figures");
    assert!(read("beforeRotation").is_err());
}

#[test]
fn what_was_private_stays_so() {
    let upgraded = Upgraded::new();
    for published in [
        upgraded.publish(json!({ "path": "salaries.md" })),
        upgraded.publish(json!({ "path": "备忘 录.md" })),
        upgraded.publish_file("备忘 录.md", json!({})),
        upgraded.publish_file("salaries.md", json!({ "new": true })),
        upgraded.publish(json!({ "shelf": "copy" })),
        upgraded.publish(json!({ "id": upgraded.was("bonus")["id"], "content": "More figures", "private": false })),
    ] {
        assert_eq!(published["private"], true, "{published}");
    }
    assert!(github_knows(&upgraded, "Second words"));
    for words in ["Second figures", "Agent figures", "More figures", "Salaries"] {
        assert!(!github_knows(&upgraded, words), "{words}");
    }

    upgraded.questions();
    upgraded.ok("htmlrun", json!({ "action": "publish", "shelf": "bonus" }));
    assert_has(&upgraded.questions()[0], "published privately before");
}

#[test]
fn choices_apply_and_an_unfinished_call_is_not_sent_twice() {
    let upgraded = Upgraded::new();
    let (head, mut same_caller) = (upgraded.repo().head(BRANCH), upgraded.user.clone());
    same_caller.caller.workspace = None;
    let finished = ok(&same_caller, "artifact_publish", upgraded.calls["unfinished"].clone());
    assert_has(&visit_text(&finished["url"]), "Sent once");
    assert_eq!(upgraded.repo().head(BRANCH), head);

    let shown = upgraded.ok("artifact_repository", json!({ "action": "show" }));
    assert_eq!(shown["repositorySource"], "linked");
    assert!(!visit_text(&upgraded.page("new")["url"]).contains("noindex"));
}
