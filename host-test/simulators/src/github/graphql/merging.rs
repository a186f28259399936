//! The fields of a pull request, its base and its repository that tell whether it can be merged.

use super::node::{Context, Error, Field, NULL, Out, Resolved, leaf, record};
use crate::github::merging::MergeMethod;
use crate::github::pulls::Pull;
use crate::github::repository::Repository;

pub fn of_pull(context: &Context, repo: &Repository, pull: &Pull, field: &Field) -> Resolved {
    let (state, caller) = (&*context.state, context.caller);
    let rules = repo.merge_rules(&pull.base);
    Ok(match field.name {
        "mergeable" => leaf(match state.merge_state(caller, repo, pull) {
            "UNKNOWN" => "UNKNOWN",
            "DIRTY" => "CONFLICTING",
            _ => "MERGEABLE",
        }),
        "mergeStateStatus" => leaf(state.merge_state(caller, repo, pull)),
        "reviewDecision" => leaf(repo.review_decision(pull)),
        "canBeRebased" => leaf(!pull.closed && !pull.computing && repo.can_rebase(pull)),
        "isMergeQueueEnabled" => leaf(rules.queue),
        // The schema speaks of branch protection only, so a ruleset's bypass is not promised.
        "viewerCanMergeAsAdmin" => leaf(!rules.ruleset && state.may_bypass(caller, repo, pull)),
        "stack" if state.settings.enterprise => {
            return Err(Error::Request("Field 'stack' doesn't exist on type 'PullRequest'".into()));
        }
        "stack" => {
            pull.stack.map_or(NULL, |number| record("PullRequestStack", [("number", leaf(number))]))
        }
        _ => return field.not_simulated(),
    })
}

pub fn allows(repo: &Repository, method: MergeMethod) -> bool {
    !repo.settings.merging.disabled_methods.contains(&method)
}

/// `refUpdateRule` has classic protection, and `rules` has the rulesets.
pub fn of_ref(repo: &Repository, name: &str, field: &Field) -> Resolved {
    let all = &repo.settings.merging.rules;
    let rules = name.strip_prefix("refs/heads/").and_then(|branch| all.get(branch));
    if field.name == "refUpdateRule" {
        return Ok(rules.filter(|rules| !rules.ruleset).map_or(NULL, |rules| {
            record("RefUpdateRule", [("requiresLinearHistory", leaf(rules.linear_history))])
        }));
    }
    let mut listed = Vec::new();
    if let Some(rules) = rules.filter(|rules| rules.ruleset) {
        let name = |method| leaf(format!("{method:?}").to_uppercase());
        let methods =
            rules.methods.as_ref().map_or(NULL, |all| Out::List(all.iter().map(name).collect()));
        let parameters = record("PullRequestParameters", [("allowedMergeMethods", methods)]);
        listed.push(("PULL_REQUEST", parameters));
        listed.extend(rules.linear_history.then_some(("REQUIRED_LINEAR_HISTORY", NULL)));
    }
    let kinds = ("RepositoryRuleConnection", "RepositoryRuleEdge");
    field.connection(kinds, &listed, |(kind, parameters)| {
        record("RepositoryRule", [("type", leaf(kind)), ("parameters", parameters.clone())])
    })
}
