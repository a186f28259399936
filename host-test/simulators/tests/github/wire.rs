use std::io::ErrorKind;
use std::time::{Duration, Instant};

use dsh_pages_simulators::github::{RateLimit, is_write, moves_branch};
use dsh_pages_simulators::{Effect, Fault};
use serde_json::{Value, json};

use crate::client::{BRANCH, add, agent, seeded};

#[test]
fn requests_sent_together_are_one_wave() {
    let (github, _, client) = seeded();
    client.get("/user");
    let ((), log) = github.record(|| {
        std::thread::scope(|scope| {
            for n in 0..5 {
                let client = &client;
                scope.spawn(move || {
                    std::thread::sleep(Duration::from_millis(n * 15));
                    client.get("/user");
                });
            }
        });
        client.commit(add("a", ""));
    });
    assert_eq!(log.wave_numbers(), [1, 1, 1, 1, 1, 2, 3], "{log}");
    let writes: Vec<_> = log.iter().map(|exchange| is_write(&exchange.request)).collect();
    assert_eq!(writes, [false, false, false, false, false, false, true]);
}

#[test]
fn a_fault_decides_whether_the_write_landed() {
    let (github, repo, client) = seeded();
    for (effect, status, lands) in [
        (Effect::Drop, None, false),
        (Effect::LoseReply, None, true),
        (Effect::error(502), Some(502), false),
        (Effect::error_after(500), Some(500), true),
    ] {
        let fault = github.inject(Fault::new(effect).when(moves_branch));
        let head = client.head();
        let answer = client.try_commit(&head, json!({}));
        assert_eq!(answer.ok().map(|answer| answer.status), status);
        assert_eq!((repo.head(BRANCH) != Some(head), fault.hits()), (lands, 1));
        let last = github.log().last().cloned().unwrap();
        assert_eq!((last.applied, last.status()), (lands, status));
    }
}

#[test]
fn faults_count_the_requests_that_match() {
    let (github, _, client) = seeded();
    github.inject(Fault::new(Effect::error(503)).method("GET").path("/users/").nth(2).times(2));
    let paths = ["/users/octocat", "/user", "/users/octocat", "/users/octocat", "/users/octocat"];
    assert_eq!(paths.map(|path| client.get(path).status), [200, 200, 503, 503, 200]);
}

#[test]
fn rivals_land_before_or_after_and_reads_can_lag() {
    let (github, repo, client) = seeded();
    github.inject(Fault::new(Effect::Pass).body("mutation").before(repo.rival(BRANCH)));
    assert_eq!(client.commit(add("a", "")).error().0, "STALE_DATA");
    github.inject(Fault::new(Effect::LoseReply).when(is_write).after(repo.rival(BRANCH)));
    client.try_commit(&client.head(), add("a", "")).unwrap_err();
    let commits = repo.commits(BRANCH);
    assert_eq!([&commits[0].message, &commits[1].message], ["A rival commit", "Change\n\nDetails"]);

    repo.stale_reads(2);
    assert_eq!(client.repo("GET", "branches/main", Value::Null).status, 200);
    let branch = client.repo("GET", "branches/gh-pages", Value::Null);
    assert_eq!(branch.json["commit"]["sha"], commits[1].oid);
    assert_eq!([client.head(), client.head()], [&*commits[1].oid, &*commits[0].oid]);
}

#[test]
fn each_rate_limit_fits_the_api_that_was_called() {
    let (github, _, client) = seeded();
    let mut seen = Vec::new();
    for limit in RateLimit::all(7) {
        github.inject(Fault::new(limit.effect()).times(2));
        let (rest, graphql) = (client.get("/user"), client.query("{ viewer { login } }"));
        assert!(rest.refusal().1.contains("rate limit") && graphql.json.get("data").is_none());
        let kind = graphql.json["errors"][0]["type"].as_str().unwrap_or("-");
        let spent = rest.header("x-ratelimit-remaining") == Some("0");
        let wait = rest.header("retry-after").unwrap_or(if spent { "reset" } else { "-" });
        seen.push(format!("{} {wait} {} {kind}", rest.status, graphql.status));
    }
    let expected = [
        "403 reset 200 RATE_LIMITED",
        "429 reset 200 RATE_LIMITED",
        "403 reset 200 RATE_LIMIT",
        "403 7 200 RATE_LIMITED",
        "403 - 200 RATE_LIMITED",
        "403 7 403 -",
        "403 - 403 -",
        "429 7 429 -",
        "429 - 429 -",
    ];
    assert_eq!(seen, expected);
}

#[test]
fn stalls_endless_replies_and_outages() {
    let (github, _, client) = seeded();
    github.inject(Fault::new(Effect::Endless));
    let endless = client.try_call("GET", "/user", Value::Null);
    assert!(matches!(endless, Err(ureq::Error::BodyExceedsLimit(_))));

    github.set_reachable(false);
    let refused = client.try_call("GET", "/user", Value::Null);
    assert!(matches!(refused, Err(ureq::Error::Io(e)) if e.kind() == ErrorKind::ConnectionRefused));
    github.set_reachable(true);
    assert_eq!(client.get("/user").status, 200);

    github.inject(Fault::new(Effect::Stall));
    let stalled = agent(Duration::from_millis(300)).get(github.api_url()).call();
    assert!(matches!(stalled, Err(ureq::Error::Timeout(_))));
}

/// Lower bounds only, which a busy machine cannot break.
#[test]
fn latency_and_the_upload_limit_slow_requests_down() {
    let (github, _, client) = seeded();
    github.set_latency(Duration::from_millis(100));
    github.set_upload_limit(Some(1_000_000));
    let start = Instant::now();
    let blob = client.repo("POST", "git/blobs", json!({ "content": "x".repeat(300_000) }));
    assert!(blob.status == 201 && start.elapsed() >= Duration::from_millis(400));
}
