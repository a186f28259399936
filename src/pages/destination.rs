//! Shows and changes where new artifacts go.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Pages,
    location::{Layout, Location},
    options::{BRANCH, REPOSITORY, STRATEGY, Strategy},
    registry::Registry,
    snapshot::{Snapshot, Wants},
};
use crate::{
    config::settings::{self, Choosable},
    consent::Plan,
    error::{Error, Result},
    github::Repo,
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Destination {
    pub strategy: Strategy,
    pub strategy_source: &'static str,
    pub repository: String,
    pub repository_source: &'static str,
    pub branch: String,
    pub new_repositories: String,
    pub site_url: Option<String>,
    pub pages: Option<&'static str>,
    pub registry_file: String,
    pub index_file: String,
    pub settings_file: String,
    /// The options that decide the destination, and where each value came from.
    pub options: Vec<InEffect>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct InEffect {
    pub option: &'static str,
    pub value: String,
    pub source: &'static str,
}

pub struct Choice {
    question: String,
    values: Vec<(Choosable, Option<Value>)>,
}

impl Plan for Choice {
    fn question(&self, _room: usize) -> String {
        format!(
            "{}\nThis lasts across sessions. Existing artifacts stay where they are.",
            self.question
        )
    }
}

impl Choice {
    pub fn link(pages: &Pages, repository: &str) -> Result<Self> {
        let options = &pages.options;
        let repo = Repo::parse(repository, &options.endpoint).ok_or_else(|| {
            Error::argument(
                format!("That does not name a repository on {}.", options.endpoint.web_host()),
                "Give owner/name, or the repository's URL.",
            )
        })?;
        let snapshot =
            Snapshot::read(pages, &pages.target(repo, Layout::Folder), &Wants::default())?;
        let visibility = if snapshot.check_pushable()?.is_private { "private" } else { "public" };
        let location = &snapshot.location;
        let site = snapshot
            .site
            .url(options, location)
            .map(|url| format!(" at {url}"))
            .unwrap_or_default();
        Ok(Self {
            question: format!(
                "Publish new artifacts{site} from now on, through branch {} of the {visibility} repository {}?",
                location.branch, location.repo
            ),
            values: vec![
                (REPOSITORY, Some(json!(location.repo.to_string()))),
                (STRATEGY, Some(json!(Strategy::Shared))),
            ],
        })
    }

    /// What `setup` has prepared. None if the parts that it was told are in effect already.
    pub(super) fn place(pages: &Pages, place: &Location, repo: bool, branch: bool) -> Option<Self> {
        let options = &pages.options;
        let owner_known = options.repository.is_some() || options.owner.is_some();
        let mut values = Vec::new();
        if repo && !(owner_known && options.is_shared(&place.repo)) {
            values.push((REPOSITORY, Some(json!(place.repo.to_string()))));
        }
        if repo && options.strategy != Strategy::Shared {
            values.push((STRATEGY, Some(json!(Strategy::Shared))));
        }
        if branch && options.branch != place.branch {
            values.push((BRANCH, Some(json!(place.branch))));
        }
        let question = format!(
            "Publish new artifacts through branch {} of {} from now on?",
            place.branch, place.repo
        );
        (!values.is_empty()).then_some(Self { question, values })
    }

    /// None if nothing is linked.
    pub fn unlink(pages: &Pages) -> Result<Option<Self>> {
        let fallback = super::Options::read(&pages.profile)?.shared_name();
        Ok((source(pages, REPOSITORY.0) == CHOSEN).then(|| Self {
            question: format!(
                "Unlink {}, and use {fallback} as the shared repository from now on?",
                pages.options.shared_name()
            ),
            values: vec![(REPOSITORY, None)],
        }))
    }

    /// None if that strategy is in effect.
    pub fn strategy(pages: &Pages, strategy: Strategy) -> Option<Self> {
        let question = match strategy {
            Strategy::Shared => {
                format!(
                    "Put new artifacts in the shared repository {} from now on?",
                    pages.options.shared_name()
                )
            }
            Strategy::PerArtifact => {
                format!(
                    "Create a repository for each new artifact from now on, as {}?",
                    new_repositories(pages, None)
                )
            }
        };
        (strategy != pages.options.strategy)
            .then(|| Self { question, values: vec![(STRATEGY, Some(json!(strategy)))] })
    }

    pub fn save(self, pages: &Pages) -> Result<()> {
        keep(pages, &pages.approve(self)?.values)
    }
}

pub(super) fn keep(pages: &Pages, values: &[(Choosable, Option<Value>)]) -> Result<()> {
    settings::choose(&pages.profile, values)?;
    // The registry's older form of a choice would otherwise go on overriding this one.
    if pages.registry.link().is_some() || pages.registry.strategy().is_some() {
        Registry::update(&pages.options.endpoint, |registry| {
            for (option, _) in values {
                match *option {
                    REPOSITORY => registry.forget_setting("link"),
                    STRATEGY => registry.forget_setting("strategy"),
                    _ => {}
                }
            }
        })?;
    }
    Ok(())
}

pub(super) const CHECK_BASE_URL: &str =
    "Links are made from the baseUrl option. Check that it is the linked repository's site.";
const CHOSEN: &str = "chosen";

fn source(pages: &Pages, option: &str) -> &'static str {
    let in_registry = (option == REPOSITORY.0 && pages.registry.link().is_some())
        || (option == STRATEGY.0 && pages.registry.strategy().is_some());
    match pages.profile.raw(option) {
        _ if in_registry || pages.chosen.iter().any(|chosen| chosen == option) => CHOSEN,
        Some(_) => "profile",
        None => "default",
    }
}

fn new_repositories(pages: &Pages, token_user: Option<&str>) -> String {
    let options = &pages.options;
    let owner = options.owner.as_deref().or(token_user).unwrap_or(options.owner_name());
    format!("{owner}/{}<id> ({})", options.repo_prefix, options.repo_visibility.name())
}

pub fn show(pages: &Pages) -> Destination {
    let options = &pages.options;
    let write_test = options.strategy == Strategy::Shared;
    let wants = Wants { site_files: true, write_test, ..Wants::default() };
    let read = pages.shared_target().and_then(|target| Snapshot::read(pages, &target, &wants));
    let snapshot = read.as_ref().ok();
    let shared =
        snapshot.filter(|snapshot| options.strategy == Strategy::Shared && snapshot.repo.is_some());
    let token_user = snapshot
        .filter(|_| options.repository.is_none())
        .map(|snapshot| &snapshot.location.repo.owner);
    let repository = snapshot
        .map_or_else(|| options.shared_name(), |snapshot| snapshot.location.repo.to_string());
    let site_dir =
        shared.map(|snapshot| snapshot.location.site_dir).or(options.site_dir).unwrap_or_default();
    let values = [
        ("repoStrategy", json!(options.strategy).as_str().unwrap_or_default().to_owned()),
        ("repository", options.repository.as_ref().map(Repo::to_string).unwrap_or_default()),
        ("owner", options.owner.as_ref().or(token_user).cloned().unwrap_or_default()),
        ("repo", options.repo.clone()),
        ("branch", options.branch.to_string()),
        ("siteDir", site_dir.source_path().to_owned()),
        ("pathPrefix", options.path_prefix.clone()),
        ("baseUrl", options.base_url.clone().unwrap_or_default()),
        ("repoPrefix", options.repo_prefix.clone()),
        ("repoVisibility", options.repo_visibility.name().to_owned()),
    ];
    let in_effect = |(option, value)| {
        let source = match (option, source(pages, option)) {
            ("owner", "default") => "token user",
            ("siteDir", "default")
                if shared.is_some_and(|snapshot| snapshot.site.source().is_some()) =>
            {
                "Pages settings"
            }
            (_, source) => source,
        };
        InEffect { option, value, source }
    };
    Destination {
        strategy: options.strategy,
        strategy_source: if source(pages, STRATEGY.0) == CHOSEN { "user" } else { "config" },
        repository,
        repository_source: match source(pages, REPOSITORY.0) {
            CHOSEN => "linked",
            _ if options.repository.is_some() || options.owner.is_some() => "config",
            _ => "token user",
        },
        branch: options.branch.to_string(),
        new_repositories: new_repositories(pages, token_user.map(String::as_str)),
        site_url: shared.and_then(|snapshot| snapshot.site.url(options, &snapshot.location).ok()),
        pages: shared.map(|snapshot| snapshot.site.state()),
        registry_file: Registry::file(),
        index_file: Registry::index_file(),
        settings_file: settings::location(),
        options: values.into_iter().map(in_effect).collect(),
        warnings: warnings(pages, &read),
    }
}

fn warnings(pages: &Pages, read: &Result<Snapshot>) -> Vec<String> {
    let snapshot = match read {
        Err(fault) => return vec![fault.to_string()],
        Ok(_) if pages.options.strategy == Strategy::PerArtifact => return Vec::new(),
        Ok(snapshot) => snapshot,
    };
    if let Err(fault) = snapshot.check_pushable() {
        return vec![fault.to_string()];
    }
    let faults = [
        snapshot.check_not_jekyll(),
        snapshot.check_enabled(),
        snapshot.check_served(&pages.options),
        snapshot.check_manifest_unserved(),
    ];
    let mut warnings: Vec<_> =
        faults.into_iter().filter_map(Result::err).map(|fault| fault.to_string()).collect();
    warnings.extend(snapshot.write_test.warning());
    warnings.extend(snapshot.workflow_note().into_iter().chain(snapshot.user_site_note()));
    if pages.options.base_url.is_some() && source(pages, REPOSITORY.0) == CHOSEN {
        warnings.push(CHECK_BASE_URL.into());
    }
    warnings
}
