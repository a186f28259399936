//! A small blocking client.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use dsh_pages_simulators::GitHub;
use dsh_pages_simulators::github::{ARTIFACTS, Repo};
use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

pub const REPO: &str = "/repos/octocat/dsh-artifacts";
pub const BRANCH: &str = "gh-pages";

pub fn seeded() -> (GitHub, Repo, Client) {
    let github = GitHub::seeded();
    let (repo, client) = (github.repo(ARTIFACTS), Client::new(&github, github.token()));
    (github, repo, client)
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub json: Value,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    /// The status and message of a REST error.
    pub fn refusal(&self) -> (u16, &str) {
        (self.status, self.json["message"].as_str().unwrap_or_default())
    }

    /// The type and message of the first GraphQL error.
    #[track_caller]
    pub fn error(&self) -> (&str, &str) {
        assert_eq!(self.status, 200);
        let error = &self.json["errors"][0];
        (error["type"].as_str().unwrap_or_default(), error["message"].as_str().expect(&self.text))
    }

    #[track_caller]
    pub fn data(&self) -> &Value {
        assert!(self.status == 200 && self.json["errors"].is_null(), "{}", self.text);
        &self.json["data"]
    }
}

pub fn agent(timeout: Duration) -> ureq::Agent {
    let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
    config.http_status_as_error(false).timeout_global(Some(timeout)).build().into()
}

pub fn send(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: &Value,
) -> Result<Answer, ureq::Error> {
    let agent = agent(Duration::from_secs(120));
    let request = Request::builder().method(method).uri(url);
    let request = headers.iter().fold(request, |request, &(k, v)| request.header(k, v));
    let mut response = match body {
        Value::Null => agent.run(request.body(())?)?,
        body => agent.run(request.body(body.to_string())?)?,
    };
    let text = String::from_utf8_lossy(&response.body_mut().read_to_vec()?).into_owned();
    let json = serde_json::from_str(&text).unwrap_or_default();
    Ok(Answer {
        status: response.status().as_u16(),
        headers: response.headers().clone(),
        text,
        json,
    })
}

pub fn fetch(url: &str) -> Answer {
    send("GET", url, &[], &Value::Null).unwrap()
}

pub struct Client {
    api: String,
    graphql: String,
    pub authorization: String,
}

impl Client {
    pub fn new(github: &GitHub, token: &str) -> Self {
        let authorization = format!("Bearer {token}");
        Self { api: github.api_url(), graphql: github.graphql_url(), authorization }
    }

    pub fn try_call(&self, method: &str, path: &str, body: Value) -> Result<Answer, ureq::Error> {
        let url = format!("{}{path}", self.api);
        send(method, &url, &[("authorization", &self.authorization)], &body)
    }

    pub fn call(&self, method: &str, path: &str, body: Value) -> Answer {
        self.try_call(method, path, body).unwrap()
    }

    pub fn get(&self, path: &str) -> Answer {
        self.call("GET", path, Value::Null)
    }

    /// A call under the seeded repository.
    pub fn repo(&self, method: &str, path: &str, body: Value) -> Answer {
        self.call(method, &format!("{REPO}/{path}"), body)
    }

    pub fn graphql(&self, query: &str, variables: Value) -> Result<Answer, ureq::Error> {
        let body = json!({ "query": query, "variables": variables });
        send("POST", &self.graphql, &[("authorization", &self.authorization)], &body)
    }

    pub fn query(&self, query: &str) -> Answer {
        self.graphql(query, Value::Null).unwrap()
    }

    /// Selects `fields` of the commit at the head of the seeded branch, as `r.ref.target`.
    pub fn at_head(&self, fields: &str) -> Answer {
        self.query(&format!(
            r#"{{ r: repository(owner: "octocat", name: "dsh-artifacts") {{
                ref(qualifiedName: "refs/heads/gh-pages") {{ target {{ ...on Commit {{ {fields} }} }} }}
            }} }}"#
        ))
    }

    pub fn head(&self) -> String {
        self.at_head("oid").data()["r"]["ref"]["target"]["oid"].as_str().unwrap().into()
    }

    pub fn try_commit(&self, head: &str, changes: Value) -> Result<Answer, ureq::Error> {
        let query = "mutation($input: CreateCommitOnBranchInput!) {
            createCommitOnBranch(input: $input) { commit { oid } ref { target { oid } } }
        }";
        let input = json!({
            "branch": { "repositoryNameWithOwner": ARTIFACTS, "branchName": BRANCH },
            "expectedHeadOid": head,
            "message": { "headline": "Change", "body": "Details" },
            "fileChanges": changes,
        });
        self.graphql(query, json!({ "input": input }))
    }

    pub fn commit(&self, changes: Value) -> Answer {
        self.try_commit(&self.head(), changes).unwrap()
    }
}

pub fn add(path: &str, content: impl AsRef<[u8]>) -> Value {
    json!({ "additions": [{ "path": path, "contents": BASE64_STANDARD.encode(content) }] })
}
