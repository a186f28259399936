use super::*;
use dsh_pages_host_test::{Answer, Approver};

#[test]
fn the_question_leads_with_the_link_and_accounts_for_every_file() {
    let world = World::new().with("baseUrl", "https://pages.example");
    world.user.write(
        "out/a.html",
        "<!doctype html><html><head><meta charset=utf-8></head><img src='my chart.png'></html>",
    );
    world.user.write("out/my chart.png", binary(1, 2048));
    world.user.write("raw/figures.csv", "a,b\n");
    let assets = json!([{ "path": "raw/figures.csv", "name": "data.csv" }]);
    world.publish(json!({ "slug": "a", "path": "out/a.html", "title": "Say \"yes\"", "description": "Q3", "assets": assets }));
    world.publish(json!({ "id": "a", "removeAssets": ["data.csv"] }));
    world.ok("artifact_delete", json!({ "id": "a" }));
    let collapsed: Vec<_> =
        world.questions().iter().map(|question| question.replace('\n', " ")).collect();
    insta::assert_snapshot!(collapsed.join("\n\n"));
}

#[test]
fn a_large_folder_is_brief_in_a_question_and_whole_in_a_panel_and_a_dry_run() {
    let world = World::new();
    let chapters: Vec<_> =
        (0..80).map(|number| format!("part-{}/chapter-{number}.md", number / 3)).collect();
    let links: String = chapters.iter().map(|path| format!("- [Next]({path})\n")).collect();
    world.user.write(
        "book/README.md",
        format!("# {}\n\n{}\n\n{links}", "Title ".repeat(30), "Words ".repeat(80)),
    );
    for path in &chapters {
        world.user.write(format!("book/{path}"), "# Chapter");
    }
    world.user.write("book/part-9/customers.csv", "name\n");
    let arguments = json!({ "slug": "book", "path": "book" });
    let names_all = |text: &str| chapters.iter().all(|path| text.contains(path.as_str()));

    let mut dry_run = arguments.clone();
    dry_run["dryRun"] = true.into();
    assert!(names_all(&world.user.call("artifact_publish", dry_run).unwrap().text));
    let mut panel = world.through(Door::Panel);
    panel.approver = Approver::Refuses;
    panel.call("artifact_publish", arguments.clone()).unwrap_err();
    assert!(names_all(&world.questions()[0]));

    let outcome = world.user.call("artifact_publish", arguments).unwrap();
    let question = world.questions().remove(0);
    assert!(
        question
            .starts_with(&format!("Anyone can read the page at {} ", text(&outcome.value["url"])))
    );
    for brief in [&question, &outcome.text] {
        assert_has(brief, "Adds 163 files");
        assert_has(brief, "does not lead to them: part-9/customers.csv (5 B).");
        assert!(brief.len() < 700, "{brief}");
    }

    world.user.write(format!("book/{}", chapters[7]), "# Changed");
    let update =
        world.user.call("artifact_publish", json!({ "id": "book", "path": "book" })).unwrap();
    assert_has(&update.text, "Keeps 161 files unchanged.");
    assert_has(&update.text, "Sends: part-2/chapter-7.html (");
    world.ok("artifact_delete", json!({ "id": "book" }));
    assert!(world.questions().iter().all(|question| question.len() < 700));
}

#[test]
fn without_a_yes_nothing_is_written() {
    for (approver, code) in
        [(Approver::Refuses, "approval-refused"), (Approver::Absent, "approval-unavailable")]
    {
        let mut world = World::new();
        world.page("a");
        world.publish(json!({ "id": "a", "content": "Second" }));
        world.github.clear_log();
        world.user.approver = approver;
        world.refused(code, "artifact_publish", json!({ "content": "New" }));
        world.refused(code, "artifact_publish", json!({ "id": "a", "content": "Changed" }));
        world.refused(code, "artifact_delete", json!({ "id": "a" }));
        world.refused(
            code,
            "artifact_history",
            json!({ "id": "a", "action": "restore", "rev": 1 }),
        );
        world.refused(
            code,
            "artifact_repository",
            json!({ "action": "link", "repository": ARTIFACTS }),
        );
        world.refused(
            code,
            "artifact_repository",
            json!({ "action": "set_strategy", "strategy": "per-artifact" }),
        );
        assert!(
            !world
                .github
                .log()
                .iter()
                .any(|exchange| simulators::github::is_write(&exchange.request))
        );
        assert!(!world.user.home().join("dsh-pages/settings.json").exists());
    }
}

#[test]
fn the_policy_and_full_access_decide_whether_to_ask() {
    let full = Some("danger-full-access");
    for (policy, sandbox, prompts, asks) in [
        ("unless-full-access", full, Some("never"), false),
        ("unless-full-access", full, None, false),
        ("unless-full-access", full, Some("ask"), true),
        ("unless-full-access", Some("workspace-write"), Some("never"), true),
        ("unless-full-access", None, None, true),
        ("always", full, Some("never"), true),
        ("off", Some("workspace-write"), Some("ask"), false),
    ] {
        let mut world = World::new().with("approval", policy);
        world.user.caller.sandbox_mode = sandbox.map(Into::into);
        world.user.caller.approval_policy = prompts.map(Into::into);
        world.page("a");
        assert_eq!(world.questions().len(), usize::from(asks), "{policy} {sandbox:?} {prompts:?}");
    }
}

#[test]
fn the_bytes_that_were_approved_are_the_bytes_that_ship() {
    let mut world = World::new();
    world.user.write("a.md", "Approved");
    let meanwhile = world.user.clone();
    world.user.approver = Approver::scripted(move |_| {
        meanwhile.write("a.md", "Swapped");
        Answer::Allowed
    });
    world.publish(json!({ "slug": "a", "path": "a.md" }));
    assert_eq!(world.stored("a/source.md"), "Approved");
}

#[test]
fn the_revision_shown_is_the_one_replaced_or_the_call_stops() {
    for (tool, arguments) in [
        ("artifact_publish", json!({ "id": "a", "content": "Mine" })),
        ("artifact_delete", json!({ "id": "a" })),
    ] {
        let mut world = World::new();
        world.page("a");
        let teammate = world.user.elsewhere();
        world.user.approver = Approver::scripted(move |_| {
            ok(&teammate, "artifact_publish", json!({ "id": "a", "content": "Theirs" }));
            Answer::Allowed
        });
        let failure = world.user.call(tool, arguments).unwrap_err();
        assert_eq!(failure.code, "conflict");
        assert_eq!(world.stored("a/source.md"), "Theirs");
    }
}

#[test]
fn subagents_and_presets_get_what_the_options_say_also_when_they_call_anyway() {
    let offered = |world: &World| {
        let tools = world.user.describe(Some(&world.user.caller)).tools.into_iter();
        tools
            .filter(|tool| tool.row == ROW && tool.for_agents)
            .map(|tool| tool.name)
            .collect::<Vec<_>>()
    };
    let mut world = World::new();
    world.page("a");
    world.user.caller.subagent = true;
    assert_eq!(
        offered(&world),
        [
            "artifact_list",
            "artifact_read",
            "artifact_status",
            "artifact_repository",
            "artifact_history"
        ]
    );
    world.ok("artifact_repository", json!({ "action": "show" }));
    world.ok("artifact_history", json!({ "id": "a", "action": "list" }));
    for (tool, arguments) in [
        ("artifact_publish", json!({ "content": "A" })),
        ("artifact_delete", json!({ "id": "a" })),
        ("artifact_repository", json!({ "action": "unlink" })),
        ("artifact_history", json!({ "id": "a", "action": "restore", "rev": 1 })),
    ] {
        assert_has(&world.refused("not-allowed", tool, arguments).message, "subagentAccess");
    }

    let world = world.with("subagentAccess", "full");
    world.page("b");
    let mut world = world.with("subagentAccess", "none");
    assert_eq!(offered(&world).len(), 0);
    world.refused("not-allowed", "artifact_list", json!({}));

    world.user.caller.subagent = false;
    world.refused("not-allowed", "setup", json!({}));
    world.user.caller.preset = Some("minimal".into());
    assert_eq!(offered(&world).len(), 0);
    assert_has(
        &world.refused("not-allowed", "artifact_list", json!({})).message,
        "hideFromPresets",
    );
    assert_eq!(offered(&world.with("hideFromPresets", json!([]))).len(), 7);
}

#[test]
fn approval_that_is_off_in_a_profile_stays_on_outside_dsh() {
    let mut world = World::new().with("approval", "off");
    world.page("a");
    assert_eq!(world.questions().len(), 0);
    world.user.config["borrowedFrom"] = "web".into();
    world.page("b");
    assert_eq!(world.questions().len(), 1);
}
