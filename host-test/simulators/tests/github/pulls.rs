use dsh_pages_simulators::github::{MergeMethod, MergeRules, Repo};
use serde_json::json;

use crate::client::{BRANCH, seeded};

type Arrange = fn(&Repo);

fn protect(repo: &Repo, rules: MergeRules) {
    repo.configure(|settings| settings.merging.rules.insert(BRANCH.into(), rules));
}

#[test]
fn an_administrator_merges_past_a_rule_but_not_past_a_queue_a_stack_or_a_setting() {
    let cases: [(Arrange, u16, &str); 5] = [
        (|repo| protect(repo, MergeRules { review: true, ..Default::default() }), 200, "merged"),
        (
            |repo| {
                protect(repo, MergeRules { review: true, binds_admins: true, ..Default::default() })
            },
            405,
            "approving review",
        ),
        (
            |repo| protect(repo, MergeRules { queue: true, ..Default::default() }),
            405,
            "merge queue",
        ),
        (|repo| repo.change_pull(1, |pull| pull.stack = Some(2)), 403, "stacked"),
        (
            |repo| repo.configure(|all| all.merging.disabled_methods.push(MergeMethod::Merge)),
            405,
            "Merge commits are not allowed",
        ),
    ];
    for (arrange, status, words) in cases {
        let (_github, repo, client) = seeded();
        repo.set_branch("topic", Some(BRANCH));
        repo.commit("topic", "Add a", &[("a", "a")]);
        client.repo("POST", "pulls", json!({ "title": "A", "head": "topic", "base": BRANCH }));
        arrange(&repo);
        let answer = client.repo("PUT", "pulls/1/merge", json!({}));
        assert!(answer.status == status && answer.text.contains(words), "{}", answer.text);
        assert_eq!(repo.pulls()[0].is_merged(), status == 200);
    }
}
