//! Lists and views pull requests, each in one GraphQL request.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{PullRequests, node::Node, readiness::Readiness};
use crate::{
    error::{Error, Result},
    github::graphql::{self, Answer, Problem, Query},
    text::file_name,
    wording,
};

const SUMMARY: &str = "id number title url state isDraft updatedAt author{login} baseRefName headRefName headRefOid headRepository{nameWithOwner}";
const DETAILS: &str = "body mergeable mergeStateStatus reviewDecision additions deletions changedFiles mergeCommit{oid} \
latestReviews(first:50){nodes{author{login} state body}} \
comments(last:20){totalCount nodes{url author{login} viewerDidAuthor body}} \
commits(last:1){totalCount nodes{commit{statusCheckRollup{state contexts(first:100){nodes{\
...on CheckRun{name status conclusion detailsUrl} ...on StatusContext{context state targetUrl}}}}}}}";
/// Fields that need a permission besides Pull requests. A view does without them.
const MAY_BE_HIDDEN: [&str; 4] = ["commits", "mergeCommit", "baseRef", "stack"];
const NEWEST_FIRST: &str = "orderBy:{field:CREATED_AT,direction:DESC}";

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    Open,
    Closed,
    Merged,
    All,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PullRequest {
    #[serde(skip)]
    pub id: String,
    pub number: u64,
    pub title: String,
    pub url: String,
    /// open, closed or merged.
    pub state: String,
    pub draft: bool,
    pub author: String,
    pub base: String,
    pub head: String,
    /// The head's commit.
    pub sha: String,
    /// Absent if the fork was deleted.
    pub head_repository: Option<String>,
    pub updated_at: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    pub body: String,
    /// mergeable, conflicting, or unknown while GitHub works it out.
    pub mergeable: String,
    /// Such as clean, blocked or behind.
    pub merge_state: String,
    pub merge_commit: Option<String>,
    pub review_decision: Option<String>,
    /// Absent unless it is open.
    pub readiness: Option<Readiness>,
    /// success, failure, error, pending, expected, none, or unavailable to this token.
    pub checks_state: String,
    pub checks: Vec<Check>,
    pub reviews: Vec<Review>,
    /// The latest of `commentCount`.
    pub comments: Vec<Comment>,
    pub comment_count: u64,
    pub commits: u64,
    pub changed_files: u64,
    pub additions: u64,
    pub deletions: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct Check {
    pub name: String,
    pub state: String,
    pub url: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Review {
    pub author: String,
    pub state: String,
    pub body: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Comment {
    pub url: String,
    pub author: String,
    pub mine: bool,
    pub body: String,
}

/// What GitHub kept from this token.
#[derive(Clone, Copy)]
struct Hidden {
    checks: bool,
    contents: bool,
}

impl PullRequests<'_> {
    /// Newest first, with the cursor of the next page.
    pub fn list(
        &self,
        state: State,
        base: Option<&str>,
        limit: usize,
        cursor: Option<&str>,
    ) -> Result<(Vec<PullRequest>, Option<String>)> {
        let states = match state {
            State::Open => "OPEN",
            State::Closed => "CLOSED,MERGED",
            State::Merged => "MERGED",
            State::All => "OPEN,CLOSED,MERGED",
        };
        let mut query = Query::default();
        let after = query.variable("String", cursor);
        let base = query.variable("String", base);
        let page = format!(
            "pullRequests(states:[{states}],baseRefName:{base},first:{limit},after:{after},{NEWEST_FIRST}){{pageInfo{{hasNextPage endCursor}} nodes{{{SUMMARY}}}}}"
        );
        let (repository, _) = self.query(query, &page)?;
        let page = Node(&repository["pullRequests"]);
        let next =
            page.optional("/pageInfo/endCursor").filter(|_| page.flag("/pageInfo/hasNextPage"));
        Ok((page.nodes("").map(Node::pull_request).collect(), next))
    }

    /// Without a number, the current branch's: an open one if there is one, else the latest.
    pub fn view(&self, number: Option<u32>) -> Result<(PullRequest, Details)> {
        if let Some(number) = number {
            return self.view_number(number.into());
        }
        let head = self.local.head()?;
        let branch = head.on_branch()?;
        let upstream = self.local.branch_setting(branch, "merge").unwrap_or_default();
        if let Some(number) = upstream
            .strip_prefix("refs/pull/")
            .and_then(|rest| rest.strip_suffix("/head")?.parse().ok())
        {
            return self.view_number(number);
        }
        let (_, home) = self.home_of(branch)?;
        let mut query = Query::default();
        let name = query.string(branch);
        let fields = self.all_fields();
        let selection = format!(
            "pullRequests(headRefName:{name},first:30,{NEWEST_FIRST}){{nodes{{{fields}}}}}"
        );
        let (repository, hidden) = self.query(query, &selection)?;
        let all = Node(&repository)
            .nodes("/pullRequests")
            .map(|node| (node.pull_request(), node.details(hidden)));
        all.filter(|(pull, _)| pull.comes_from(&home))
            .min_by_key(|(pull, _)| !pull.is_open())
            .ok_or_else(|| {
                Error::new(
                    "no-pull-request",
                    format!(
                        "The branch {} has no pull request in {}.",
                        file_name(branch),
                        self.repo
                    ),
                    wording::for_panel("Pass number, or create one.", "Create one."),
                )
            })
    }

    pub(super) fn view_number(&self, number: u64) -> Result<(PullRequest, Details)> {
        let selection =
            format!("pullRequest(number:{}){{{}}}", number.min(i32::MAX as u64), self.all_fields());
        let (repository, hidden) = self.query(Query::default(), &selection)?;
        let node = Node(&repository["pullRequest"]);
        if node.0.is_null() {
            return Err(Error::new(
                "no-pull-request",
                format!("{} has no pull request #{number}.", self.repo),
                wording::for_panel(
                    "The action list shows those that it has.",
                    "Choose one from the list.",
                ),
            ));
        }
        Ok((node.pull_request(), node.details(hidden)))
    }

    fn all_fields(&self) -> String {
        format!("{SUMMARY} {DETAILS} {}", Readiness::fields(&self.local.options.endpoint))
    }

    /// The repository's default branch, and the open pull requests from branches of this name.
    pub(super) fn open_from(&self, branch: &str) -> Result<(Option<String>, Vec<PullRequest>)> {
        let mut query = Query::default();
        let name = query.string(branch);
        let selection = format!(
            "defaultBranchRef{{name}} pullRequests(headRefName:{name},states:[OPEN],first:100,{NEWEST_FIRST}){{nodes{{{SUMMARY}}}}}"
        );
        let (repository, _) = self.query(query, &selection)?;
        let repository = Node(&repository);
        Ok((
            repository.optional("/defaultBranchRef/name"),
            repository.nodes("/pullRequests").map(Node::pull_request).collect(),
        ))
    }

    pub(super) fn require_base(&self, base: &str) -> Result<()> {
        let mut query = Query::default();
        let name = query.string(&format!("refs/heads/{base}"));
        let (repository, _) = self.query(query, &format!("ref(qualifiedName:{name}){{name}}"))?;
        if !repository["ref"].is_null() {
            return Ok(());
        }
        Err(Error::new(
            "unknown-ref",
            format!("{} has no branch {}, so nothing was changed.", self.repo, file_name(base)),
            "Name the base without its remote.",
        ))
    }

    /// Selects from the repository. Fails if anything is refused that a view cannot do without.
    fn query(&self, mut query: Query, selection: &str) -> Result<(Value, Hidden)> {
        let doing = "read the repository's pull requests and branches";
        let (owner, name) = (query.string(&self.repo.owner), query.string(&self.repo.name));
        let request = query
            .request(&self.api, &format!("repository(owner:{owner},name:{name}){{{selection}}}"));
        let mut answer: Answer = self.api.send(request)?.success(doing)?.json()?;
        let is_in = |problem: &Problem, field: &str| problem.path.contains(&field.into());
        let (tolerated, others): (Vec<_>, Vec<_>) =
            answer.errors.iter().partition(|problem| can_do_without(problem, &answer.data));
        // The checks are a field of the last commit.
        let in_commits = || tolerated.iter().filter(|problem| is_in(problem, "commits"));
        let hidden = Hidden {
            checks: in_commits().next().is_some(),
            contents: in_commits()
                .any(|problem| problem.kind == "FORBIDDEN" && !is_in(problem, "statusCheckRollup")),
        };
        if let Some(problem) = others.iter().find(|problem| problem.kind != "NOT_FOUND") {
            return Err(problem.refusal(doing));
        }
        let repository: Option<Value> = graphql::take(&mut answer.data, "/repository")?;
        let repository = repository.ok_or_else(|| {
            Error::new(
                "repository-not-found",
                format!("{} does not exist, or {} cannot see it.", self.repo, self.api.token_name),
                "Check the remote's URL and the token's access.",
            )
        })?;
        Ok((repository, hidden))
    }
}

/// Whether it hides no more than one of [`MAY_BE_HIDDEN`]. An error in a field that cannot be null
/// takes the whole pull request with it.
fn can_do_without(problem: &Problem, data: &Value) -> bool {
    let mut parent = data;
    for step in &problem.path {
        parent = match step.as_str() {
            Some(field) if MAY_BE_HIDDEN.contains(&field) => return !parent.is_null(),
            Some(field) => &parent[field],
            None => &parent[step.as_u64().unwrap_or_default() as usize],
        };
    }
    false
}

impl Details {
    /// GitHub starts to work out the merge state when someone asks for it.
    pub(super) fn is_being_worked_out(&self) -> bool {
        self.mergeable == "unknown" || self.merge_state == "unknown"
    }
}

impl PullRequest {
    pub fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub(super) fn comes_from(&self, repo: &crate::github::Repo) -> bool {
        self.head_repository
            .as_ref()
            .is_some_and(|name| name.eq_ignore_ascii_case(&repo.to_string()))
    }

    /// From what REST answers to a write.
    pub(super) fn from_rest(body: &Value) -> Self {
        let node = Node(body);
        Self {
            id: node.text("/node_id"),
            number: node.count("/number"),
            title: node.text("/title"),
            url: node.text("/html_url"),
            state: if node.flag("/merged") { "merged".into() } else { node.text("/state") },
            draft: node.flag("/draft"),
            author: node.text("/user/login"),
            base: node.text("/base/ref"),
            head: node.text("/head/ref"),
            sha: node.text("/head/sha"),
            head_repository: node.optional("/head/repo/full_name"),
            updated_at: node.text("/updated_at"),
        }
    }
}

impl Node<'_> {
    fn author(self) -> String {
        self.optional("/author/login").unwrap_or_else(|| "ghost".into())
    }

    fn pull_request(self) -> PullRequest {
        PullRequest {
            id: self.text("/id"),
            number: self.count("/number"),
            title: self.text("/title"),
            url: self.text("/url"),
            state: self.word("/state").unwrap_or_default(),
            draft: self.flag("/isDraft"),
            author: self.author(),
            base: self.text("/baseRefName"),
            head: self.text("/headRefName"),
            sha: self.text("/headRefOid"),
            head_repository: self.optional("/headRepository/nameWithOwner"),
            updated_at: self.text("/updatedAt"),
        }
    }

    fn details(self, hidden: Hidden) -> Details {
        let rollup = Node(
            self.0.pointer("/commits/nodes/0/commit/statusCheckRollup").unwrap_or(&Value::Null),
        );
        let check = |node: Node| Check {
            name: node.optional("/name").unwrap_or_else(|| node.text("/context")),
            state: ["/conclusion", "/status", "/state"]
                .iter()
                .find_map(|field| node.word(field))
                .unwrap_or_default(),
            url: node.optional("/detailsUrl").or(node.optional("/targetUrl")),
        };
        let review = |node: Node| Review {
            author: node.author(),
            state: node.word("/state").unwrap_or_default(),
            body: node.text("/body"),
        };
        let comment = |node: Node| Comment {
            url: node.text("/url"),
            author: node.author(),
            mine: node.flag("/viewerDidAuthor"),
            body: node.text("/body"),
        };
        let mut details = Details {
            body: self.text("/body"),
            mergeable: self.word("/mergeable").unwrap_or_default(),
            merge_state: self.word("/mergeStateStatus").unwrap_or_default(),
            merge_commit: self.optional("/mergeCommit/oid"),
            review_decision: self.word("/reviewDecision"),
            readiness: None,
            checks_state: rollup
                .word("/state")
                .unwrap_or_else(|| if hidden.checks { "unavailable" } else { "none" }.into()),
            checks: rollup.nodes("/contexts").map(check).collect(),
            reviews: self.nodes("/latestReviews").map(review).collect(),
            comments: self.nodes("/comments").map(comment).collect(),
            comment_count: self.count("/comments/totalCount"),
            commits: self.count("/commits/totalCount"),
            changed_files: self.count("/changedFiles"),
            additions: self.count("/additions"),
            deletions: self.count("/deletions"),
        };
        if self.text("/state") == "OPEN" {
            details.readiness = Some(Readiness::read(self, &details, !hidden.contents));
        }
        details
    }
}
