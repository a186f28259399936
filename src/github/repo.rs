//! Names that are safe to put into a URL's path as they are.

use serde::{Deserialize, Serialize};
use url::Url;

use super::Endpoint;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Repo {
    pub owner: String,
    #[serde(rename = "repo")]
    pub name: String,
}

/// The underscore is for Enterprise managed users.
pub fn is_owner_name(name: &str) -> bool {
    (1..=39).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

pub fn is_repo_name(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && !matches!(name, "." | "..")
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

/// Of a URL or an scp-style address. None for a local path, however much it looks like owner/name.
pub fn host_and_path(address: &str) -> Option<(String, String)> {
    let url = match address.split_once(':')? {
        (_, rest) if rest.starts_with("//") => Url::parse(address),
        (host, path) => Url::parse(&format!("ssh://{host}/{path}")),
    };
    let url = url.ok()?;
    Some((url.host_str()?.to_lowercase(), url.path().trim_matches('/').to_owned()))
}

impl Repo {
    pub fn new(owner: &str, name: &str) -> Option<Self> {
        (is_owner_name(owner) && is_repo_name(name))
            .then(|| Self { owner: owner.to_owned(), name: name.to_owned() })
    }

    /// Reads `owner/name`, `host/owner/name`, a URL or an scp-style remote on the endpoint's host.
    pub fn parse(text: &str, endpoint: &Endpoint) -> Option<Self> {
        let text = text.trim().trim_matches('/');
        let (host, path) = match text.contains(':') {
            true => host_and_path(text)?,
            false if text.matches('/').count() > 1 => host_and_path(&format!("ssh://{text}"))?,
            false => return Self::from_path(text),
        };
        Self::at(&host, &path, endpoint)
    }

    /// From [`host_and_path`]. None on any host but the endpoint's.
    pub fn at(host: &str, path: &str, endpoint: &Endpoint) -> Option<Self> {
        let known = [endpoint.web_host(), endpoint.host()];
        Self::from_path(path).filter(|_| known.contains(&host.trim_start_matches("www.")))
    }

    fn from_path(path: &str) -> Option<Self> {
        let (owner, name) = path.split_once('/')?;
        Self::new(owner, name.strip_suffix(".git").unwrap_or(name))
    }

    /// `<owner>.github.io`, which is served at the root of its domain.
    pub fn is_user_site(&self) -> bool {
        self.name.eq_ignore_ascii_case(&format!("{}.github.io", self.owner))
    }
}

/// GitHub ignores letter case in both parts.
impl PartialEq for Repo {
    fn eq(&self, other: &Self) -> bool {
        self.owner.eq_ignore_ascii_case(&other.owner) && self.name.eq_ignore_ascii_case(&other.name)
    }
}

impl std::fmt::Display for Repo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.owner, self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Branch(String);

impl Branch {
    pub const RULE: &str =
        "1 to 200 letters, digits and ._/- with no .., //, outer / or .lock ending";

    pub fn parse(name: &str) -> Option<Self> {
        let valid = name.len() <= 200
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "._/-".contains(c))
            && name.split('/').all(|part| !matches!(part, "" | "."))
            && !name.contains("..")
            && !name.ends_with(".lock");
        valid.then(|| Self(name.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn qualified(&self) -> String {
        format!("refs/heads/{self}")
    }
}

impl TryFrom<String> for Branch {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::parse(&name).ok_or(Self::RULE)
    }
}

impl std::fmt::Display for Branch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_remote_form_names_the_same_repository(
            owner in "[a-zA-Z0-9][a-z0-9-]{0,20}",
            name in "[a-z_][a-z0-9_-]{0,20}",
            server in prop::sample::select(vec![
                "", "github.com/", "https://www.GitHub.com/", "git@github.com:",
                "ssh://git@github.com:22/", "https://user:pw@github.com/",
            ]),
            ending in prop::sample::select(vec!["", ".git", "/", ".git/"]),
        ) {
            let parsed = Repo::parse(&format!("{server}{owner}/{name}{ending}"), &Endpoint::default());
            prop_assert_eq!(parsed.unwrap().to_string(), format!("{owner}/{name}"));
        }
    }

    #[test]
    fn other_hosts_and_deeper_paths_are_refused() {
        for text in [
            "https://gitlab.example/a/b",
            "https://github.com/a/b/tree/main",
            "https://other.example/x@github.com/a/b",
            "a/..",
            "a",
        ] {
            assert_eq!(Repo::parse(text, &Endpoint::default()), None, "{text}");
        }
    }
}
