use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::{Error, Result},
    github::{Branch, commit::Author},
    host::Capabilities,
    pages::{
        self,
        setup::{self, SetUp, Wish},
    },
    row::Row,
    text::bullets,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    /// User or organisation. Default: the configured owner, else the login's user.
    owner: Option<String>,
    /// Default: the configured repository, else dsh-artifacts.
    repo: Option<String>,
    /// Default: the configured branch, else gh-pages.
    branch: Option<String>,
    /// Serve /docs even on an existing site. A new site always does.
    docs: Option<bool>,
    /// Make a new repository private. Its pages are public all the same.
    private: Option<bool>,
    /// "Name <email>" for the commits that setup makes.
    author: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    #[serde(flatten)]
    done: SetUp,
    /// How to give dsh-pages a token, and the row for the profile.
    next_steps: String,
}

pub struct Setup;

impl Tool for Setup {
    const NAME: &str = "setup";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str =
        "Create the shared repository and its branch, and turn on GitHub Pages.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs = Needs { github_cli: true, ..Needs::GITHUB.and(Capabilities::APPROVAL) };
    const FOR_AGENTS: bool = false;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output> {
        let branch = |name: String| {
            Branch::parse(&name).ok_or_else(|| {
                Error::argument("--branch is not valid.", format!("Give {}.", Branch::RULE))
            })
        };
        let wish = Wish {
            owner: arguments.owner,
            repo: arguments.repo,
            branch: arguments.branch.map(branch).transpose()?,
            docs: arguments.docs.unwrap_or(false),
            private: arguments.private.unwrap_or(false),
            author: arguments.author.as_deref().map(author).transpose()?,
        };
        let pages = call.pages()?;
        let (token_page, token) =
            (pages.options.endpoint.token_page(), pages.options.token_env.clone());
        let done = setup::setup(pages, &wish)?;

        let SetUp { owner, repo, branch, site_dir, .. } = &done;
        let mut options = vec![("owner", json!(owner)), ("repo", json!(repo))];
        options.extend((branch != "gh-pages").then(|| ("branch", json!(branch))));
        options.extend((!site_dir.is_empty()).then(|| ("siteDir", json!(site_dir))));
        options.extend(wish.author.map(|author| ("commitAuthor", json!(author))));
        let options: String =
            options.iter().map(|(option, value)| format!("\n       {option}: {value}")).collect();
        let next_steps = format!(
            "1. Create a token at {token_page} for {owner}/{repo} only,\n   \
                with Contents: read and write and Pages: read. Export it as {token}.\n\
             2. Run `dsh-pages publish FILE`. To pin these options in DSH, put this row in the profile's cordis.patch.yml:\n\n   - id: {}\n     config:{options}",
            Self::ROW.id
        );
        Ok(Output { done, next_steps })
    }
}

fn author(text: &str) -> Result<Author> {
    let fields = text.trim().strip_suffix('>').and_then(|text| text.split_once('<'));
    fields
        .and_then(|(name, email)| Author::new(name, email))
        .ok_or_else(|| Error::argument("--author is not valid.", r#"Write it as "Name <email>"."#))
}

impl Present for Output {
    fn text(&self) -> String {
        let SetUp { owner, repo, site_url, steps, warnings, .. } = &self.done;
        let state = if steps.is_empty() { "was set up already" } else { "is set up" };
        let site = site_url.as_ref().map(|url| format!(" Its site is {url}")).unwrap_or_default();
        let report = bullets("Done", steps) + &bullets("Warning", warnings);
        format!("{owner}/{repo} {state}.{site}{report}\n\n{}", self.next_steps)
    }
}
