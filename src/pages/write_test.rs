//! Whether a token may write. No read can tell: every token reads a public repository, and the
//! permission that GitHub reports is its user's. So the test stores the content of `.nojekyll` as
//! a blob, which makes no commit and changes no file.

use serde_json::json;

use super::location::NOJEKYLL_CONTENT;
use crate::{
    error::{Error, Result},
    github::{Api, Reply, Repo, Retry},
    host::http::Request,
    wording,
};

#[derive(Default)]
pub struct WriteTest {
    pub refusal: Option<Error>,
    /// Why the test gave no answer.
    pub doubt: Option<String>,
}

impl WriteTest {
    /// A check is not worth waiting out a rate limit for.
    pub fn request(api: &Api, repo: &Repo) -> (Request, Retry) {
        let blob = json!({ "content": NOJEKYLL_CONTENT });
        (api.json("POST", &format!("/repos/{repo}/git/blobs"), &blob), Retry::Never)
    }

    pub fn run(api: &Api, repo: &Repo) -> Self {
        Self::read(api, repo, api.send_each(vec![Self::request(api, repo)]).remove(0))
    }

    pub fn read(api: &Api, repo: &Repo, reply: Result<Reply>) -> Self {
        let name = &api.token_name;
        let fault = match reply {
            // An empty repository takes no blob, and says so only to a token that may write.
            Ok(reply) if matches!(reply.status(), 201 | 409) => return Self::default(),
            Ok(reply) if is_denial(&reply) => {
                let refusal = Error::new(
                    "permission-denied",
                    format!("The token in {name} may not write to {repo}."),
                    wording::user_must(
                        "give it access to that repository, with Contents: read and write.",
                    ),
                );
                return Self { refusal: Some(refusal), doubt: None };
            }
            Ok(reply) => reply.refusal(&format!("write to {repo}")),
            Err(fault) => fault,
        };
        let doubt =
            format!("It is not known whether the token in {name} may write. {}", fault.message);
        Self { refusal: None, doubt: Some(doubt) }
    }

    pub fn warning(&self) -> Option<String> {
        self.refusal.as_ref().map(Error::to_string).or_else(|| self.doubt.clone())
    }
}

/// A classic token that lacks the scope is told 404.
fn is_denial(reply: &Reply) -> bool {
    reply.status() == 403 || (reply.status() == 404 && reply.header("x-oauth-scopes").is_some())
}
