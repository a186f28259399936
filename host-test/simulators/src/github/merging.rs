//! What decides whether a pull request may be merged, and by whom.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::access::Caller;
use super::pulls::Pull;
use super::repository::Repository;
use super::settings::Role;
use super::state::State;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MergeMethod {
    #[default]
    Merge,
    Squash,
    Rebase,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct MergeSettings {
    /// Turned off for the whole repository, which nobody can bypass.
    pub disabled_methods: Vec<MergeMethod>,
    /// By base branch.
    pub rules: BTreeMap<String, MergeRules>,
}

/// What a branch asks of a pull request, besides its required checks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct MergeRules {
    /// A ruleset holds them, and not classic protection.
    pub ruleset: bool,
    pub review: bool,
    pub up_to_date: bool,
    pub linear_history: bool,
    pub queue: bool,
    /// Only a ruleset can limit them.
    pub methods: Option<Vec<MergeMethod>>,
    /// Without this, an administrator's merge goes through whatever it lacks.
    pub binds_admins: bool,
    /// Unsure: a missing review does not make the state BLOCKED for someone who may bypass it.
    pub clean_for_bypassers: bool,
}

impl Repository {
    pub(super) fn merge_rules(&self, branch: &str) -> MergeRules {
        self.settings.merging.rules.get(branch).cloned().unwrap_or_default()
    }

    /// A `PullRequestReviewDecision`.
    pub(super) fn review_decision(&self, pull: &Pull) -> Option<&'static str> {
        let reviewed = |verdict: &&str| pull.reviews.iter().any(|(_, state)| state == verdict);
        let required = self.merge_rules(&pull.base).review.then_some("REVIEW_REQUIRED");
        ["CHANGES_REQUESTED", "APPROVED"].into_iter().find(reviewed).or(required)
    }

    fn lacks_review(&self, pull: &Pull) -> bool {
        self.merge_rules(&pull.base).review && self.review_decision(pull) != Some("APPROVED")
    }

    fn is_behind(&self, pull: &Pull) -> bool {
        self.merge_rules(&pull.base).up_to_date
            && !self.commits_between(pull.head, pull.base_tip).is_empty()
    }

    /// Why the base's rules refuse this merge to someone who may not bypass them.
    pub(super) fn unmet_rule(&self, pull: &Pull, method: MergeMethod) -> Option<String> {
        let rules = self.merge_rules(&pull.base);
        if let Some(check) = pull.unmet_check() {
            Some(format!("Required status check \"{}\" is expected.", check.name))
        } else if self.lacks_review(pull) {
            Some("At least 1 approving review is required by reviewers with write access.".into())
        } else if self.is_behind(pull) {
            Some("Head branch is out of date.".into())
        } else if rules.linear_history && method == MergeMethod::Merge {
            Some("This branch must not contain merge commits.".into())
        } else if rules.ruleset && rules.methods.is_some_and(|all| !all.contains(&method)) {
            Some(format!("{method:?} is not an allowed merge method in this repository."))
        } else {
            None
        }
    }
}

impl State {
    pub(super) fn may_bypass(&self, caller: &Caller, repo: &Repository, pull: &Pull) -> bool {
        self.role(caller, repo) == Some(Role::Admin)
            && !caller.grant.app
            && !repo.merge_rules(&pull.base).binds_admins
    }

    /// A `MergeStateStatus`.
    pub(super) fn merge_state(
        &self,
        caller: &Caller,
        repo: &Repository,
        pull: &Pull,
    ) -> &'static str {
        let overlooks_review =
            repo.merge_rules(&pull.base).clean_for_bypassers && self.may_bypass(caller, repo, pull);
        if pull.closed || pull.computing {
            "UNKNOWN"
        } else if repo.merged_tree(pull.base_tip, pull.head, None).is_none() {
            "DIRTY"
        } else if repo.is_behind(pull) {
            "BEHIND"
        } else if pull.unmet_check().is_some() || repo.lacks_review(pull) && !overlooks_review {
            "BLOCKED"
        } else if pull.checks.iter().any(|check| check.passed != Some(true)) {
            "UNSTABLE"
        } else {
            "CLEAN"
        }
    }
}
