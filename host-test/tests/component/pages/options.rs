use super::*;

#[test]
fn a_bad_value_names_the_option_and_what_is_allowed() {
    for (option, value, allowed) in [
        ("owner", json!("-a"), "login"),
        ("repo", json!("a/b"), "without the owner"),
        ("repository", json!("https://gitlab.example/a/b"), "github.com"),
        ("repoStrategy", json!("each"), "shared or per-artifact"),
        ("repoPrefix", json!("a b"), "0 to 40"),
        ("repoVisibility", json!("internal"), "public or private"),
        ("registryDir", json!("here"), "absolute"),
        ("branch", json!("a..b"), ".lock"),
        ("siteDir", json!("site"), "docs"),
        ("pathPrefix", json!("../a"), "letter or digit"),
        ("baseUrl", json!("https://a:b@pages.example"), "no credentials"),
        ("tokenEnv", json!(format!("ghp_{}", "a1".repeat(18))), "not the token itself"),
        ("apiBaseUrl", json!("http://github.example"), "loopback"),
        ("approval", json!("never"), "always or off"),
        ("hideFromPresets", json!("minimal"), "list"),
        ("subagentAccess", json!(true), "full or none"),
        ("noindex", json!("yes"), "true or false"),
        ("csp", json!("a\nb"), "one line"),
        ("blockSecrets", json!(0), "true or false"),
        ("maxPublishBytes", json!(10), "1024"),
        ("commitAuthor", json!({ "name": "Bot" }), "both or neither"),
        ("promptGuidance", json!("no"), "true or false"),
        ("bundledSkill", json!([]), "true or false"),
    ] {
        let world = World::new().with(option, value);
        let failure = world.refused("invalid-config", "artifact_list", json!({}));
        assert_has(&failure.message, &format!("option {option} "));
        assert_has(&failure.message, allowed);
        assert!(world.user.describe(None).tools.iter().any(|tool| tool.name == "artifact_list"));
    }
}

#[test]
fn a_row_with_every_option_set_works() {
    let mut world = World::new();
    let repo = world.github.create_repo("octocat/team");
    world.user.set_secret("TEAM_TOKEN", world.github.token(), Source::File);
    world.user.remove_secret("GH_PAGES_TOKEN");
    world.user.config[ROW] = json!({
        "owner": "", "repo": "unused", "repository": "git@github.com:octocat/team.git", "repoStrategy": "shared",
        "repoPrefix": "", "repoVisibility": "private", "branch": "site/live", "siteDir": "docs", "pathPrefix": "/p/",
        "baseUrl": "https://pages.example/team", "tokenEnv": "TEAM_TOKEN", "apiBaseUrl": world.github.api_url() + "/",
        "approval": "off", "hideFromPresets": [], "subagentAccess": "none", "noindex": false, "csp": "",
        "blockSecrets": false, "maxPublishBytes": 2048, "commitAuthor": {}, "promptGuidance": false, "bundledSkill": false,
    });
    assert_eq!(world.page("a")["url"], "https://pages.example/team/p/a/");
    assert_eq!(
        repo.files("site/live"),
        [MANIFEST, "docs/.nojekyll", "docs/p/a/index.html", "docs/p/a/source.md"]
    );
    assert!(
        !repo.read_text("site/live", "docs/p/a/index.html").unwrap().contains("data-dsh-artifacts")
    );
    let catalog = world.user.describe(None);
    assert!(catalog.prompt_sections.iter().all(|section| section.row != ROW));
    assert!(catalog.skills.iter().all(|skill| skill.row != ROW));
}

#[test]
fn a_token_from_a_projects_env_file_needs_an_owner() {
    let mut world = World::new();
    world.user.set_secret("GH_PAGES_TOKEN", world.github.token(), Source::ProjectEnv);
    world.page("a");
    world.with("owner", Value::Null).refused(
        "owner-required",
        "artifact_publish",
        json!({ "content": "B" }),
    );
}

#[test]
fn a_new_token_of_another_user_is_noticed() {
    let mut world = World::new().with("owner", Value::Null);
    world.page("a");
    let token = world.github.add_user("hubot");
    world.github.create_repo("hubot/dsh-artifacts");
    world.user.set_secret("GH_PAGES_TOKEN", &token, Source::Env);
    assert_eq!(world.page("b")["repository"], "hubot/dsh-artifacts");
}

#[test]
fn a_missing_bad_or_weak_token_is_explained() {
    use simulators::github::{Access, Grant};
    let mut world = World::new();
    let publish = json!({ "content": "A" });
    let weak = world.github.add_token(USER, Grant { contents: Access::Read, ..Grant::default() });
    world.user.set_secret("GH_PAGES_TOKEN", &weak, Source::Env);
    assert_has(
        &world.refused("permission-denied", "artifact_publish", publish.clone()).hint,
        "Contents",
    );
    world.github.revoke_token(&weak);
    world.refused("bad-token", "artifact_publish", publish.clone());
    world.user.remove_secret("GH_PAGES_TOKEN");
    assert_has(
        &world.refused("no-token", "artifact_publish", publish).hint,
        "personal-access-tokens",
    );
}

#[test]
fn a_misspelt_option_of_any_row_is_pointed_out() {
    let mut world = World::new().with("noIndex", true);
    world.user.config["artifact"] = json!({ "root": "/shelf", "pallete": {} });
    world.user.config["htmlrun"] = json!({ "cliPath": "x", "owner": "a" });
    world.user.config["git-workbench"] = json!({ "gitBinary": "git", "mutationAproval": "all" });
    let status = world.ok("artifact_status", json!({}));
    let checkup = ok(&world.through(Door::Terminal), "doctor", json!({ "node": "24.0.0" }));
    assert_eq!((&status["ready"], &checkup["notes"]), (&json!(true), &status["problems"]));
    assert_eq!(status["problems"].as_array().unwrap().len(), 4, "{status}");
    for option in [
        "\"noIndex\" of gh-pages-artifacts",
        "\"pallete\" of artifact",
        "\"owner\" of htmlrun",
        "\"mutationAproval\" of git-workbench",
    ] {
        assert!(status["problems"].as_array().unwrap().iter().any(|n| text(n).contains(option)));
    }
}
