//! Finds artifacts' own repositories among the owner's, by their topic.

use serde::Deserialize;
use serde_json::Value;

use crate::{
    error::Result,
    github::{
        Reply, Repo,
        graphql::{Answer, Query, take},
    },
    host::http::Request,
    pages::{
        Pages,
        location::{Layout, Target},
        options::Strategy,
        provision::TOPIC,
        registry::Entry,
    },
};

/// Of 100 repositories each, most recently pushed first.
const MAX_DISCOVERY_PAGES: usize = 10;

pub fn unknown_repositories(
    pages: &Pages,
    known: &[Entry],
    mut reply: Result<Reply>,
) -> Result<Vec<Target>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Listed {
        name_with_owner: String,
        repository_topics: Value,
    }

    let mut targets = Vec::new();
    for page in 1.. {
        let mut data = Answer::read(reply?, "list the owner's repositories")?.data;
        let listed: Option<Vec<Option<Listed>>> = take(&mut data, "/owner/repositories/nodes")?;
        for Listed { name_with_owner, repository_topics } in listed.into_iter().flatten().flatten()
        {
            let mut topics = repository_topics["nodes"].as_array().into_iter().flatten();
            let repo = Repo::parse(&name_with_owner, &pages.options.endpoint)
                .filter(|_| topics.any(|node| node["topic"]["name"] == TOPIC))
                .filter(|repo| !pages.options.is_shared(repo))
                .filter(|repo| !known.iter().any(|entry| entry.location.repo == *repo));
            targets.extend(repo.map(|repo| pages.target(repo, Layout::Root)));
        }
        let info = &data["owner"]["repositories"]["pageInfo"];
        // Under the shared strategy such repositories are rare, and not worth a second wave.
        let wanted = pages.options.strategy == Strategy::PerArtifact && page < MAX_DISCOVERY_PAGES;
        if !wanted || info["hasNextPage"] != true {
            break;
        }
        reply = pages.api.send(request(pages, info["endCursor"].as_str()));
    }
    Ok(targets)
}

pub fn request(pages: &Pages, after: Option<&str>) -> Request {
    let mut query = Query::default();
    let owner = match &pages.options.owner {
        Some(owner) => format!("repositoryOwner(login:{})", query.string(owner)),
        None => "viewer".to_owned(),
    };
    let selection = format!(
        "owner:{owner}{{repositories(first:100,after:{},ownerAffiliations:[OWNER],orderBy:{{field:PUSHED_AT,direction:DESC}})\
         {{nodes{{nameWithOwner repositoryTopics(first:20){{nodes{{topic{{name}}}}}}}} pageInfo{{hasNextPage endCursor}}}}}}",
        query.variable("String", after)
    );
    query.request(&pages.api, &selection)
}
