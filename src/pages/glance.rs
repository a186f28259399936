//! Reads only the manifests of several branches, in one request.

use super::{
    Pages,
    location::{Location, MANIFEST},
    manifest::Manifest,
};
use crate::{
    error::Result,
    github::{
        Reply,
        graphql::{Answer, Query},
    },
    host::http::Request,
};

pub struct Glance {
    /// None if it is out of sight or damaged.
    pub manifest: Option<Manifest>,
    pub is_renamed: bool,
}

pub fn request(pages: &Pages, group: &[Location]) -> Request {
    let mut query = Query::default();
    let field = |(index, Location { repo, branch, .. }): (usize, &Location)| {
        format!(
            "r{index}:repository(owner:{},name:{}){{nameWithOwner object(expression:{}){{...on Blob{{text}}}}}}",
            query.string(&repo.owner),
            query.string(&repo.name),
            query.string(&format!("{}:{MANIFEST}", branch.qualified())),
        )
    };
    let selection: String = group.iter().enumerate().map(field).collect();
    query.request(&pages.api, &selection)
}

pub fn read(reply: Reply, group: &[Location]) -> Result<Vec<Glance>> {
    let data = Answer::read(reply, "show the repositories of earlier artifacts")?.data;
    let glance = |(index, location): (usize, &Location)| {
        let repository = &data[format!("r{index}")];
        let text = repository["object"]["text"].as_str().unwrap_or_default();
        Glance {
            manifest: Manifest::parse(text.as_bytes(), location).ok(),
            is_renamed: repository["nameWithOwner"] != location.repo.to_string(),
        }
    };
    Ok(group.iter().enumerate().map(glance).collect())
}
