//! What stands between an open pull request and its merge, as far as GitHub tells in advance.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Details, node::Node};
use crate::github::Endpoint;

const FIELDS: &str = "canBeRebased isMergeQueueEnabled viewerCanMergeAsAdmin \
baseRepository{viewerPermission mergeCommitAllowed squashMergeAllowed rebaseMergeAllowed} \
baseRef{refUpdateRule{requiresLinearHistory} \
rules(first:100){nodes{type parameters{...on PullRequestParameters{allowedMergeMethods}}}}}";

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[default]
    Merge,
    Squash,
    Rebase,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Readiness {
    /// No bypass gets past it.
    pub obstacle: Option<Obstacle>,
    pub methods: Vec<Method>,
    /// If there are any, a merge would bypass the base's protection.
    pub unmet_rules: Vec<Rule>,
    /// False if GitHub is sure to refuse a bypass.
    pub offers_bypass: bool,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Obstacle {
    Permission,
    Draft,
    Conflicts,
    Stack,
    Queue,
    Methods,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Review,
    ChangesRequested,
    FailedChecks,
    UnfinishedChecks,
    Behind,
    Other,
}

impl Readiness {
    /// An Enterprise Server has no stacks, and would refuse a query that names them.
    pub(super) fn fields(endpoint: &Endpoint) -> String {
        let is_server = endpoint.rest().ends_with("/api/v3");
        format!("{FIELDS}{}", if is_server { "" } else { " stack{number}" })
    }

    pub(super) fn read(pull: Node, details: &Details, reads_contents: bool) -> Self {
        let role = pull.word("/baseRepository/viewerPermission");
        let methods = allowed_methods(pull, details);
        let obstacles = [
            (
                !reads_contents || matches!(role.as_deref(), Some("read" | "triage")),
                Obstacle::Permission,
            ),
            (pull.flag("/isDraft"), Obstacle::Draft),
            (details.mergeable == "conflicting", Obstacle::Conflicts),
            (pull.count("/stack/number") > 0, Obstacle::Stack),
            (pull.flag("/isMergeQueueEnabled"), Obstacle::Queue),
            (methods.is_empty(), Obstacle::Methods),
        ];
        // This flag is about classic protection. It does not tell who may bypass a ruleset.
        let is_admin = pull.flag("/viewerCanMergeAsAdmin");
        Self {
            obstacle: those_that_hold(obstacles).next(),
            methods,
            unmet_rules: unmet_rules(details, is_admin),
            offers_bypass: is_admin || pull.nodes("/baseRef/rules").next().is_some(),
        }
    }

    /// Such as "a review is required, and checks have failed".
    pub fn unmet_in_words(&self) -> String {
        let words = self.unmet_rules.iter().map(|rule| match rule {
            Rule::Review => "a review is required",
            Rule::ChangesRequested => "changes were requested",
            Rule::FailedChecks => "checks have failed",
            Rule::UnfinishedChecks => "checks have not finished",
            Rule::Behind => "the branch is behind its base",
            Rule::Other => "GitHub does not say which rule is unmet",
        });
        words.collect::<Vec<_>>().join(", and ")
    }

    /// Such as "squash or rebase".
    pub fn methods_in_words(&self) -> String {
        self.methods.iter().map(|method| method.name()).collect::<Vec<_>>().join(" or ")
    }
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Merge => "merge",
            Self::Squash => "squash",
            Self::Rebase => "rebase",
        }
    }
}

impl Obstacle {
    /// Follows the pull request's name.
    pub fn fact(self) -> &'static str {
        match self {
            Self::Permission => "cannot be merged with this token",
            Self::Draft => "is a draft",
            Self::Conflicts => "conflicts with its base",
            Self::Stack => "is part of a stack",
            Self::Queue => "must go through its base's merge queue",
            Self::Methods => "has no merge method that GitHub allows",
        }
    }
}

/// The repository, classic protection and each ruleset can all rule a method out.
fn allowed_methods(pull: Node, details: &Details) -> Vec<Method> {
    let rules = || pull.nodes("/baseRef/rules");
    let is_linear = pull.flag("/baseRef/refUpdateRule/requiresLinearHistory")
        || rules().any(|rule| rule.text("/type") == "REQUIRED_LINEAR_HISTORY");
    let can_rebase = pull.flag("/canBeRebased") || details.is_being_worked_out();
    let methods = those_that_hold([
        (pull.flag("/baseRepository/mergeCommitAllowed") && !is_linear, Method::Merge),
        (pull.flag("/baseRepository/squashMergeAllowed"), Method::Squash),
        (pull.flag("/baseRepository/rebaseMergeAllowed") && can_rebase, Method::Rebase),
    ]);
    let lists: Vec<_> =
        rules().filter_map(|rule| rule.words("/parameters/allowedMergeMethods")).collect();
    methods.filter(|method| lists.iter().all(|list| list.contains(&method.name().into()))).collect()
}

fn unmet_rules(details: &Details, is_admin: bool) -> Vec<Rule> {
    let is_blocked = details.merge_state == "blocked";
    let (review, checks) = (details.review_decision.as_deref(), details.checks_state.as_str());
    let mut unmet: Vec<_> = those_that_hold([
        // The state can be clean for someone who may do without reviews.
        (review == Some("review_required"), Rule::Review),
        (review == Some("changes_requested") && (is_blocked || is_admin), Rule::ChangesRequested),
        (is_blocked && matches!(checks, "failure" | "error"), Rule::FailedChecks),
        (is_blocked && matches!(checks, "pending" | "expected"), Rule::UnfinishedChecks),
        (details.merge_state == "behind", Rule::Behind),
    ])
    .collect();
    if is_blocked && unmet.is_empty() {
        unmet.push(Rule::Other);
    }
    unmet
}

fn those_that_hold<T>(cases: impl IntoIterator<Item = (bool, T)>) -> impl Iterator<Item = T> {
    cases.into_iter().filter_map(|(holds, item)| holds.then_some(item))
}
