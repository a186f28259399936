//! The GitHub Pages tools, through the real component and against the simulator.

mod approval;
mod arguments;
mod crowds;
mod deploys;
mod destination;
mod faults;
mod formats;
mod history;
mod limits;
mod listing;
mod live_check;
mod namesakes;
mod options;
mod own_repository;
mod private;
mod publishing;
mod released;
mod republishing;
mod round_trips;
mod secrets;
mod setup;
mod sites;
mod status;
mod updating;
mod workspace;
mod write_access;

use dsh_pages_host_test::{Door, Failure, Machine, Source};
use serde_json::{Value, json};
use simulators::github::{ARTIFACTS, Grant, Repo, USER, is_write};
use simulators::{GitHub, Log};
use std::process::Command;

pub const ROW: &str = "gh-pages-artifacts";
pub const BRANCH: &str = "gh-pages";
pub const MANIFEST: &str = ".dsh-artifacts.json";

/// A user with a token, and the GitHub that it opens.
pub struct World {
    pub github: GitHub,
    pub user: Machine,
}

impl World {
    /// The shared repository is ready, and served from its root.
    pub fn new() -> Self {
        Self::on(GitHub::seeded())
    }

    pub fn on(github: GitHub) -> Self {
        let mut user = Machine::new();
        user.config = json!({ ROW: { "owner": USER, "apiBaseUrl": github.api_url() } });
        user.set_secret("GH_PAGES_TOKEN", github.token(), Source::Env);
        user.clock.on_skip(github.time_skipper());
        Self { github, user }
    }

    pub fn with_token(mut self, grant: Grant) -> Self {
        self.user.set_secret("GH_PAGES_TOKEN", &self.github.add_token(USER, grant), Source::Env);
        self
    }

    pub fn with(mut self, option: &str, value: impl Into<Value>) -> Self {
        self.user.config[ROW][option] = value.into();
        self
    }

    pub fn repo(&self) -> Repo {
        self.github.repo(ARTIFACTS)
    }

    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> Value {
        ok(&self.user, tool, arguments)
    }

    #[track_caller]
    pub fn publish(&self, arguments: Value) -> Value {
        self.ok("artifact_publish", arguments)
    }

    /// Publishes a small Markdown page under this id.
    #[track_caller]
    pub fn page(&self, id: &str) -> Value {
        self.publish(json!({ "slug": id, "content": format!("# Page {id}\n\nFirst words.\n") }))
    }

    /// Expects this error, and that no branch moved.
    #[track_caller]
    pub fn refused(&self, code: &str, tool: &str, arguments: Value) -> Failure {
        let heads = || self.github.repos().iter().map(|repo| repo.head(BRANCH)).collect::<Vec<_>>();
        let before = heads();
        let failure = self.user.call(tool, arguments).expect_err("the call should fail");
        assert_eq!(failure.code, code, "{failure}");
        assert!(!failure.hint.is_empty());
        assert_eq!(heads(), before);
        failure
    }

    /// As `dsh-pages publish FILE` does.
    #[track_caller]
    pub fn publish_file(&self, name: &str, mut arguments: Value) -> Value {
        arguments["page"]["path"] = json!(self.user.workspace().join(name));
        ok(&self.through(Door::Terminal), "publish_file", arguments)
    }

    pub fn through(&self, door: Door) -> Machine {
        let mut user = self.user.clone();
        user.caller.door = door;
        user
    }

    pub fn damage_registry(&self) {
        self.user.write(self.user.home().join(ROW).join("registry.json"), "{");
    }

    pub fn manifest(&self) -> Value {
        manifest_of(&self.repo())
    }

    pub fn registry(&self) -> Value {
        let path = self.user.home().join(ROW).join("registry.json");
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn stored(&self, path: &str) -> String {
        self.repo().read_text(BRANCH, path).unwrap_or_else(|| panic!("{path} is not on the branch"))
    }

    /// The questions asked since this was last called.
    pub fn questions(&self) -> Vec<String> {
        self.user.take_record().questions.into_iter().map(|question| question.text).collect()
    }
}

#[track_caller]
pub fn ok(user: &Machine, tool: &str, arguments: Value) -> Value {
    match user.call(tool, arguments) {
        Ok(outcome) => outcome.value,
        Err(failure) => panic!("{tool} failed: {failure}"),
    }
}

/// Each request that writes, as its method and its path within the repository.
pub fn writes(log: &Log) -> Vec<String> {
    let requests = log.iter().map(|exchange| &exchange.request).filter(|request| is_write(request));
    let name = |request: &simulators::Request| {
        format!("{} {}", request.method, request.path.splitn(5, '/').last().unwrap())
    };
    requests.map(name).collect()
}

pub fn manifest_of(repo: &Repo) -> Value {
    repo.read(BRANCH, MANIFEST).map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap())
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[track_caller]
pub fn assert_has(haystack: &(impl ToString + ?Sized), needle: &str) {
    let haystack = haystack.to_string();
    assert!(haystack.contains(needle), "{needle:?} is not in {haystack}");
}

/// The body of a link on the simulator's site, or its error status.
pub fn visit(url: &str) -> Result<Vec<u8>, u16> {
    assert!(url.starts_with("http://127.0.0.1:"), "{url} is not the simulator's");
    match ureq::get(url).call() {
        Ok(mut response) => {
            Ok(response.body_mut().with_config().limit(u64::MAX).read_to_vec().unwrap())
        }
        Err(ureq::Error::StatusCode(status)) => Err(status),
        Err(error) => panic!("{url}: {error}"),
    }
}

#[track_caller]
pub fn visit_text(url: &Value) -> String {
    String::from_utf8(visit(text(url)).unwrap()).unwrap()
}

/// Runs stock git in the bare repository.
#[track_caller]
pub fn git(repo: &Repo, arguments: &[&str]) -> Vec<u8> {
    let output =
        Command::new("git").arg("--git-dir").arg(repo.path()).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Bytes that are no text, and differ with the seed.
pub fn binary(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes[2..]);
    bytes[1] = 0xff;
    bytes
}

/// A manifest of `count` artifacts, as dsh-gh-pages-artifacts writes them.
pub fn crowded_manifest(count: usize) -> String {
    let record = |number| {
        let id = format!("report-{number:05}");
        let record = json!({
            "id": id, "title": format!("Report {number}"), "kind": "markdown",
            "createdAt": "2026-03-04T09:15:00.000Z", "updatedAt": "2026-03-04T09:15:00.000Z",
            "rev": 1, "files": ["index.html", "source.md"], "description": "Tides and winds. ".repeat(6),
        });
        (id, record)
    };
    let artifacts: Value = (0..count).map(record).collect();
    format!("{:#}\n", json!({ "version": 1, "artifacts": artifacts, "tombstones": [] }))
}
