//! Who is calling, and what they may do.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::git::Signature;
use super::repository::Repository;
use super::settings::{Access, Grant, Role};
use super::state::State;
use crate::Request;

#[derive(Clone, Debug)]
pub struct Caller {
    pub token: String,
    /// The token's user, or the account that its App is installed on.
    pub account: String,
    pub grant: Grant,
}

impl Caller {
    pub fn login(&self) -> &str {
        if self.grant.app { "github-actions[bot]" } else { &self.account }
    }

    pub fn signature(&self) -> Signature {
        signature_of(self.login())
    }

    pub fn not_accessible(&self) -> String {
        let kind = if self.grant.app { "integration" } else { "personal access token" };
        format!("Resource not accessible by {kind}")
    }
}

pub fn signature_of(login: &str) -> Signature {
    Signature::now(login, &format!("{login}@users.noreply.github.com"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    ReadContents,
    WriteContents,
    ReadPages,
    BuildPages,
    ManagePages,
    Administer,
    WritePulls,
}

impl Need {
    /// The value of `X-Accepted-GitHub-Permissions`.
    pub fn header(self) -> &'static str {
        match self {
            Self::ReadContents => "contents=read",
            Self::WriteContents => "contents=write",
            Self::ReadPages => "pages=read",
            Self::BuildPages => "pages=write",
            Self::ManagePages => "pages=write,administration=write",
            Self::Administer => "administration=write",
            Self::WritePulls => "pull_requests=write",
        }
    }

    fn role(self) -> Role {
        match self {
            Self::ReadContents | Self::ReadPages | Self::WritePulls => Role::Read,
            Self::WriteContents | Self::BuildPages => Role::Write,
            Self::ManagePages => Role::Maintain,
            Self::Administer => Role::Admin,
        }
    }

    fn is_granted(self, grant: &Grant) -> bool {
        match self {
            Self::ReadContents => grant.contents >= Access::Read,
            Self::WriteContents => grant.contents == Access::Write,
            Self::ReadPages => grant.pages >= Access::Read,
            Self::BuildPages => grant.pages == Access::Write,
            Self::ManagePages => grant.pages.min(grant.administration) == Access::Write,
            Self::Administer => grant.administration == Access::Write,
            Self::WritePulls => grant.pull_requests == Access::Write,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denied {
    Anonymous,
    /// The token lacks the permission.
    Token,
    /// The token has it, but its user does not.
    Role,
}

pub struct BadCredentials;

impl State {
    pub fn authenticate(&self, request: &Request) -> Result<Option<Caller>, BadCredentials> {
        let Some(header) = request.header("authorization") else { return Ok(None) };
        let (scheme, value) = header.split_once(' ').ok_or(BadCredentials)?;
        let caller = match scheme.to_ascii_lowercase().as_str() {
            "bearer" | "token" => self.tokens.get(value),
            "basic" => {
                let pair = BASE64_STANDARD.decode(value).map_err(|_| BadCredentials)?;
                String::from_utf8_lossy(&pair).split(':').find_map(|part| self.tokens.get(part))
            }
            _ => None,
        };
        caller.cloned().map(Some).ok_or(BadCredentials)
    }

    /// The role of the caller's account, whatever the token allows.
    pub fn role(&self, caller: &Caller, repo: &Repository) -> Option<Role> {
        if repo.owner == caller.account {
            return Some(Role::Admin);
        }
        let member = self.owner(repo).members.as_ref().and_then(|all| all.get(&caller.account));
        let given = member.max(repo.settings.collaborators.get(&caller.account));
        given.copied().filter(|_| !caller.grant.app)
    }

    pub fn can_see(&self, caller: Option<&Caller>, repo: &Repository) -> bool {
        !repo.settings.private
            || caller.is_some_and(|c| covers(&c.grant, repo) && self.role(c, repo).is_some())
    }

    pub fn permit(
        &self,
        caller: Option<&Caller>,
        repo: &Repository,
        need: Need,
    ) -> Result<(), Denied> {
        if need == Need::ReadContents && !repo.settings.private {
            return Ok(());
        }
        let caller = caller.ok_or(Denied::Anonymous)?;
        if !covers(&caller.grant, repo) || !need.is_granted(&caller.grant) {
            return Err(Denied::Token);
        }
        let role = self.role(caller, repo).unwrap_or(Role::Read);
        if role >= need.role() { Ok(()) } else { Err(Denied::Role) }
    }
}

fn covers(grant: &Grant, repo: &Repository) -> bool {
    let names = || repo.former_names.iter().chain([&repo.name]);
    let is_repo = |listed: &String| {
        names().any(|name| listed.eq_ignore_ascii_case(&format!("{}/{name}", repo.owner)))
    };
    grant.repositories.as_ref().is_none_or(|listed| listed.iter().any(is_repo))
}
