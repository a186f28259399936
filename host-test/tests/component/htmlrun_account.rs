//! Signing in to html.run, and the config file that the official clients share.

use crate::htmlrun::{User, success};
use dsh_pages_host_test::{Approver, Source};
use serde_json::{Value, json};
use simulators::{Effect, Fault, Response};
use std::os::unix::fs::PermissionsExt;

fn check(user: &User) -> Value {
    user.call("check", json!({})).unwrap().value
}

#[test]
fn activation_waits_for_the_user_and_then_tells_the_password() {
    let user = User::signed_out();
    user.service.configure(|settings| settings.view_password = Some("open  sesame".into()));
    let started = user.call("check", json!({})).unwrap();
    let link = started.value["activateUrl"].as_str().unwrap();
    let reply = user.service.log()[0].response.clone().unwrap().body;
    let reply: Value = serde_json::from_slice(&reply).unwrap();
    assert!(
        started.text.contains(link)
            && started.text.contains(reply["data"]["textQr"].as_str().unwrap())
    );
    assert_eq!(user.saved_token().unwrap(), reply["data"]["token"]);
    assert_eq!(user.config_path().metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let pending = user.config();
    assert_eq!(check(&user)["activateUrl"], link);
    assert_eq!(user.publish("page.html").unwrap_err().code, "activation-pending");
    assert_eq!(user.config(), pending);

    user.service.confirm(link);
    let done = user.call("check", json!({})).unwrap();
    assert!(done.text.contains("which visitors need: \"open  sesame\""), "{}", done.text);
    assert!(pending.contains("pending_code") && !user.config().contains("pending_code"));
    user.publish("page.html").unwrap();
}

#[test]
fn a_pending_or_unknown_token_is_replaced_only_with_approval() {
    let mut user = User::signed_out();
    let first = check(&user);
    let again = json!({ "forceNew": true });
    for config in [user.config(), "[default]\ntoken = h_of-another-server\n".into()] {
        user.machine.write(user.config_path(), &config);
        user.machine.approver = Approver::Refuses;
        assert_eq!(user.call("check", again.clone()).unwrap_err().code, "approval-refused");
        assert_eq!(user.config(), config);
        user.machine.approver = Approver::Allows;
        let restarted = user.call("check", again.clone()).unwrap();
        assert_ne!(restarted.value["activateUrl"], first["activateUrl"]);
        assert!(!config.contains(&user.saved_token().unwrap()));
    }
}

#[test]
fn an_outage_or_a_revoked_token_changes_nothing() {
    let user = User::signed_in();
    let config = user.config();
    user.next_reply(Response::json(503, &json!({ "code": 503, "message": "无效的 token" })));
    assert_eq!(user.call("check", json!({})).unwrap_err().code, "service-unavailable");
    user.service.revoke(&user.token);
    assert!(user.call("check", json!({})).unwrap_err().hint.contains("/web/tokens"));
    assert_eq!(user.call("whoami", json!({})).unwrap().value["status"], "unverified");
    assert_eq!(user.config(), config);
}

#[test]
fn login_names_the_account_and_keeps_the_rest_of_the_file() {
    let user = User::signed_in();
    user.machine.write(
        user.config_path(),
        user.config() + "client_id = mine\npending_code = 1\ntheme = dark\n",
    );
    let other = user.service.add_token("Other");
    user.call("login", json!({ "token": format!(" {other}\n") })).unwrap();
    assert!(user.questions()[0].contains("the account that it calls \"Other\""));
    assert_eq!(
        user.config(),
        format!("[default]\ntoken = {other}\nclient_id = mine\ntheme = dark\n")
    );

    user.call("logout", json!({})).unwrap();
    assert_eq!(user.config(), "[default]\nclient_id = mine\ntheme = dark\n");
    assert_eq!(user.call("whoami", json!({})).unwrap().value["status"], "signed-out");
}

#[test]
fn a_failed_or_refused_switch_leaves_the_working_token() {
    let mut user = User::signed_in();
    let other = user.service.add_token("Other");
    let fails = |user: &User, action, arguments, code| {
        let failure = user.call(action, arguments).unwrap_err();
        assert_eq!((failure.code.as_str(), user.saved_token()), (code, Some(user.token.clone())));
    };
    fails(&user, "login", json!({ "token": "h_not-a-real-one" }), "bad-token");
    fails(&user, "login", json!({ "token": "h_a\nbase_url = x" }), "invalid-argument");
    fails(&user, "bind", json!({ "code": "123" }), "invalid-argument");
    fails(&user, "bind", json!({ "code": "00000000" }), "bad-pairing-code");
    user.service.inject(Fault::new(Effect::error(500)).method("POST"));
    fails(&user, "login", json!({ "token": other }), "service-unavailable");
    user.next_reply(success(json!({ "token": "h_a\nbase_url = x" })));
    fails(&user, "bind", json!({ "code": "00000000" }), "service-unavailable");

    user.machine.approver = Approver::Refuses;
    fails(&user, "login", json!({ "token": other }), "approval-refused");
    fails(&user, "bind", json!({ "code": user.service.pairing_code(&other) }), "approval-refused");
    fails(&user, "logout", json!({}), "approval-refused");
}

#[test]
fn an_older_server_takes_a_token_unchecked() {
    let user = User::signed_out();
    user.service.configure(|settings| settings.old = true);
    assert_eq!(user.call("check", json!({})).unwrap_err().code, "service-too-old");
    assert_eq!(
        user.call("login", json!({ "token": user.token })).unwrap().value["status"],
        "unverified"
    );
    user.publish("page.html").unwrap();
}

#[test]
fn a_pairing_code_works_once_and_may_be_for_the_saved_token() {
    let user = User::signed_out();
    for _ in 0..2 {
        let code = user.service.pairing_code(&user.token);
        user.call("bind", json!({ "code": format!("{} {}", &code[..4], &code[4..]) })).unwrap();
        assert_eq!(user.saved_token().as_ref(), Some(&user.token));
        assert!(
            user.call("bind", json!({ "code": code }))
                .unwrap_err()
                .message
                .contains("used already")
        );
    }
}

#[test]
fn the_variable_wins_and_leaves_a_pending_activation_alone() {
    let mut user = User::signed_out();
    check(&user);
    let pending = user.config();
    user.machine.set_secret("HTMLRUN_TOKEN", &user.token, Source::Env);
    assert_eq!(check(&user)["status"], "ready");
    user.machine.set_secret("HTMLRUN_TOKEN", "h_not-a-real-one", Source::Env);
    assert!(user.call("check", json!({})).unwrap_err().hint.contains("HTMLRUN_TOKEN"));
    assert_eq!(user.config(), pending);
    assert!(user.call("logout", json!({})).unwrap().text.contains("HTMLRUN_TOKEN is set"));
}

#[test]
fn a_project_cannot_choose_the_server_and_plain_http_stays_on_loopback() {
    let mut user = User::signed_in();
    user.machine.variables.insert("HTMLRUN_BASE_URL".into(), "http://pages.invalid".into());
    assert!(user.publish("page.html").unwrap_err().message.contains("must be https"));
    user.machine.set_secret("HTMLRUN_BASE_URL", &user.service.url(), Source::ProjectEnv);
    assert!(user.publish("page.html").unwrap_err().message.contains("this project's .env"));
    assert!(user.service.log().is_empty());
}

#[test]
fn a_kill_during_login_leaves_one_token_or_the_other() {
    let user = User::signed_in();
    let other = user.service.add_token("Other");
    let login = json!({ "action": "login", "token": other });
    let mut nth = 1;
    while user.machine.call_killed_at(nth, "htmlrun", login.clone()).is_none() {
        assert!([&user.token, &other].contains(&&user.saved_token().unwrap()));
        nth += 1;
    }
    assert!(nth > 5 && user.saved_token() == Some(other));
}
