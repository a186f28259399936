use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool, required, within};
use crate::{
    error::Result,
    git::{
        self, Done,
        pull_request::{
            self, Changed, Details, Edit, Merge, Method, Proposal, PullRequest, PullRequests,
            Readiness, State,
        },
    },
    given,
    host::Capabilities,
    row::Row,
    text::{self, count, file_name, quoted},
};

const MAX_BODY_SHOWN: usize = 8000;
const MAX_COMMENT_SHOWN: usize = 1500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    action: Action,
    /// Default: the current branch's.
    #[serde(default, deserialize_with = "given::given")]
    number: Option<u32>,
    title: Option<String>,
    /// The description, or the comment.
    body: Option<String>,
    base: Option<String>,
    draft: Option<bool>,
    /// Filters list; in edit, closes or reopens.
    #[serde(default, deserialize_with = "given::given")]
    state: Option<State>,
    #[serde(default, deserialize_with = "given::given")]
    method: Option<Method>,
    /// Merge only if this is still the head.
    sha: Option<String>,
    /// Merge despite branch protection. Only if the user asks for that; they must confirm.
    bypass: Option<bool>,
    /// For list: 1 to 100. Default 30.
    limit: Option<usize>,
    cursor: Option<String>,
    /// Whose pull requests. Default: upstream, else origin.
    remote: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    List,
    View,
    Create,
    Edit,
    Checkout,
    Merge,
    Comment,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    #[serde(flatten)]
    done: Done,
    repository: String,
    pull_requests: Option<Vec<PullRequest>>,
    next_cursor: Option<String>,
    pull_request: Option<PullRequest>,
    details: Option<Details>,
}

pub struct GithubPr;

impl Tool for GithubPr {
    const NAME: &str = "github_pr";
    const ROW: &Row = &git::ROW;
    const DESCRIPTION: &str = "Work with this repository's GitHub pull requests. view shows checks, reviews, comments and mergeability. create needs title, and pushes the current branch.";
    const EFFECT: Effect = Effect::Depends;
    const NEEDS: Needs = Needs::git(&[
        "symbolic-ref",
        "hash-object",
        "check-ref-format",
        "for-each-ref",
        "remote",
        "log",
        "diff",
        "ls-remote",
        "fetch",
        "merge-base",
        "switch",
        "merge",
        "push",
    ])
    .screening()
    .and(Capabilities::HTTP);

    type Arguments = Arguments;
    type Output = Output;

    fn changes(arguments: &Arguments) -> bool {
        !matches!(arguments.action, Action::List | Action::View)
    }

    fn run(arguments: Arguments, call: &Call) -> Result<Output> {
        let pulls = PullRequests::open(call.repository()?, given::text(&arguments.remote))?;
        let output = act(&pulls, &arguments).map_err(pull_request::with_own_hint)?;
        Ok(Output { repository: pulls.repo.to_string(), ..output })
    }
}

fn act(pulls: &PullRequests, arguments: &Arguments) -> Result<Output> {
    let &Arguments { action, number, draft, state, method, bypass, limit, .. } = arguments;
    let [title, base, sha, cursor] =
        [&arguments.title, &arguments.base, &arguments.sha, &arguments.cursor].map(given::text);
    let body = arguments.body.as_deref();
    let Changed { done, pull_request } = match action {
        Action::List => {
            let (page, next_cursor) = pulls.list(
                state.unwrap_or_default(),
                base,
                within("limit", limit, 30, 100)?,
                cursor,
            )?;
            let done = Done::unchanged(format!(
                "{} in {}.",
                count(page.len(), "pull request"),
                pulls.repo
            ));
            return Ok(Output {
                done,
                pull_requests: Some(page),
                next_cursor,
                ..Output::default()
            });
        }
        Action::View => {
            let (pull, details) = pulls.view(number)?;
            let done = Done::unchanged(line(&pull));
            return Ok(Output {
                done,
                pull_request: Some(pull),
                details: Some(details),
                ..Output::default()
            });
        }
        Action::Create => pulls.create(Proposal {
            title: required("title", "create", title)?,
            body: body.unwrap_or_default(),
            base,
            draft: draft.unwrap_or_default(),
        })?,
        Action::Edit => pulls.edit(number, Edit { title, body, base, state, draft })?,
        Action::Checkout => pulls.checkout(required("number", "checkout", number)?)?,
        Action::Merge => {
            let (method, bypass) = (method.unwrap_or_default(), bypass.unwrap_or_default());
            let mut merged = pulls.merge(number, Merge { method, sha, base, bypass })?;
            if title.or(given::text(&arguments.body)).is_some() {
                merged
                    .done
                    .notes
                    .push("title and body were not used: GitHub writes the message.".into());
            }
            merged
        }
        Action::Comment => pulls.comment(number, required("body", "comment", body)?)?,
    };
    Ok(Output { done, pull_request: Some(pull_request), ..Output::default() })
}

impl Present for Output {
    fn text(&self) -> String {
        let mut lines = vec![self.done.text()];
        lines.extend(self.pull_requests.iter().flatten().map(line));
        lines.extend(
            self.next_cursor.as_ref().map(|cursor| format!("More from cursor {}.", quoted(cursor))),
        );
        lines.extend(self.pull_request.as_ref().map(|pull| pull.url.clone()));
        lines.extend(self.details.iter().flat_map(detail_lines));
        lines.join("\n")
    }
}

fn line(pull: &PullRequest) -> String {
    let state = if pull.draft && pull.is_open() { "draft" } else { &pull.state };
    let (head, base) = (file_name(&pull.head), file_name(&pull.base));
    format!(
        "#{} {} ({state}, by {}): {head} at {} into {base}",
        pull.number,
        quoted(&pull.title),
        pull.author,
        git::short(&pull.sha)
    )
}

fn detail_lines(details: &Details) -> Vec<String> {
    let Details { mergeable, merge_state, checks_state, additions, deletions, .. } = details;
    let (commits, files) =
        (count(details.commits as usize, "commit"), count(details.changed_files as usize, "file"));
    let mut lines = vec![format!(
        "{commits}, {files}, +{additions} -{deletions}. Mergeability: {mergeable} ({merge_state})."
    )];
    lines.extend(details.readiness.as_ref().map(readiness_line));
    lines.push(format!("Checks: {checks_state}"));
    lines.extend(
        details.checks.iter().map(|check| format!("  {}: {}", quoted(&check.name), check.state)),
    );
    lines.push(format!("Reviews: {}", details.review_decision.as_deref().unwrap_or("no decision")));
    lines.extend(details.reviews.iter().map(|review| {
        format!("  {}: {}{}", review.author, review.state, cited(&review.body, MAX_COMMENT_SHOWN))
    }));
    lines.push(format!("Description:{}", cited(&details.body, MAX_BODY_SHOWN)));
    lines.push(format!(
        "Comments (the last {} of {}):",
        details.comments.len(),
        details.comment_count
    ));
    lines.extend(details.comments.iter().map(|comment| {
        format!("  {}:{}", comment.author, cited(&comment.body, MAX_COMMENT_SHOWN))
    }));
    lines
}

fn readiness_line(readiness: &Readiness) -> String {
    let methods = format!("Merge methods: {}.", readiness.methods_in_words());
    match readiness.obstacle {
        Some(obstacle) => format!("It {}.", obstacle.fact()),
        None if readiness.unmet_rules.is_empty() => methods,
        None => format!("Protection blocks a merge: {}. {methods}", readiness.unmet_in_words()),
    }
}

/// Other people's words, marked so that they cannot pass for the tool's.
fn cited(words: &str, max_units: usize) -> String {
    text::shorten(words, max_units).lines().map(|line| format!("\n  > {line}")).collect()
}
