//! The options on the settings page.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{
    Pages, destination,
    options::{CHOOSABLE, Options, Strategy, Visibility},
    status::source_name,
};
use crate::{
    config::settings,
    consent::Policy,
    error::{Error, Result},
    text::quoted,
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Form {
    token: Token,
    /// The shared repository's name, for as long as `repository` is blank.
    default_repo: String,
    options: Fields,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Token {
    name: String,
    /// Absent if there is no token.
    source: Option<&'static str>,
    create_url: String,
}

/// Blank means unset.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Fields {
    repo_strategy: Strategy,
    repository: String,
    owner: String,
    repo_prefix: String,
    repo_visibility: Visibility,
    branch: String,
    #[serde(flatten)]
    author: Author,
    approval: Policy,
    block_secrets: bool,
    noindex: bool,
}

/// `commitAuthor`, as two fields.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Author {
    #[serde(rename = "authorName", alias = "name")]
    name: String,
    #[serde(rename = "authorEmail", alias = "email")]
    email: String,
}

impl Author {
    fn of(options: &Options) -> Self {
        Self::deserialize(json!(options.commit_author)).unwrap_or_default()
    }
}

pub fn show(pages: &Pages) -> Form {
    let options = &pages.options;
    Form {
        token: Token {
            name: options.token_env.clone(),
            source: pages.api.token_source().map(source_name),
            create_url: options.endpoint.token_page(),
        },
        default_repo: options.repo.clone(),
        options: Fields {
            repo_strategy: options.strategy,
            repository: options.repository.as_ref().map(ToString::to_string).unwrap_or_default(),
            owner: options.owner.clone().unwrap_or_default(),
            repo_prefix: options.repo_prefix.clone(),
            repo_visibility: options.repo_visibility,
            branch: options.branch.to_string(),
            author: Author::of(options),
            approval: options.approval,
            block_secrets: options.block_secrets,
            noindex: options.noindex,
        },
    }
}

/// Saves all of the edited fields or, if one is not valid, none.
pub fn save(pages: &Pages, mut edits: Map<String, Value>) -> Result<()> {
    let (name, email) = (edits.shift_remove("authorName"), edits.shift_remove("authorEmail"));
    if name.is_some() || email.is_some() {
        let now = Author::of(&pages.options);
        let (name, email) = (name.unwrap_or(now.name.into()), email.unwrap_or(now.email.into()));
        edits.insert("commitAuthor".into(), json!({ "name": name, "email": email }));
    }

    let mut row = pages.profile.clone();
    settings::apply(&mut row, CHOOSABLE)?;
    let mut choices = Vec::new();
    for (option, value) in edits {
        let choosable = CHOOSABLE.iter().find(|(name, _)| *name == option).ok_or_else(|| {
            Error::argument(
                format!("{} cannot be set on the settings page.", quoted(&option)),
                "Set it in the profile's cordis.patch.yml.",
            )
        })?;
        row.set(&option, value.clone());
        // A blank prefix is a prefix. Any other blank has only the profile's value to override.
        let is_unset =
            value == "" && option != "repoPrefix" && pages.profile.raw(&option).is_none();
        choices.push((*choosable, (!is_unset).then_some(value)));
    }
    Options::read(&row).map_err(|fault| Error { hint: "Nothing was saved.".into(), ..fault })?;
    destination::keep(pages, &choices)
}
