//! The requests of a snapshot. Until the Pages settings arrive beside it, the query cannot know
//! which folder is served, so it may ask about both.

use std::fmt::Write;

use super::Wants;
use crate::{
    github::{Retry, graphql::Query},
    host::http::Request,
    pages::{
        Pages,
        location::{Location, MANIFEST, NOJEKYLL, SiteDir, Target},
        site::Site,
        write_test::WriteTest,
    },
};

pub const JEKYLL_FILES: [&str; 9] = [
    "_config.yml",
    "_config.yaml",
    "_config.toml",
    "Gemfile",
    "_layouts",
    "_includes",
    "_posts",
    "_data",
    "_sass",
];

/// GraphQL has no recursion. Deeper folders cost one more wave.
const LISTING_DEPTH: usize = 6;
const TEXT: &str = "{oid size object{...on Blob{text}}}";
const COMMITS: &str = "{nodes{oid message committedDate} pageInfo{hasNextPage endCursor}}";

/// The alias of a field that is asked of each site folder.
pub fn alias(site_dir: SiteDir, field: impl std::fmt::Display) -> String {
    match site_dir {
        SiteDir::Root => format!("root_{field}"),
        SiteDir::Docs => format!("docs_{field}"),
    }
}

/// The fields of a tree that list its files.
pub fn entries() -> String {
    (1..LISTING_DEPTH).fold("entries{name type oid size}".to_owned(), |inner, _| {
        format!("entries{{name type oid size object{{...on Tree{{{inner}}}}}}}")
    })
}

/// The query, then the Pages settings and the write test if they are wanted.
pub fn requests(pages: &Pages, target: &Target, wants: &Wants) -> Vec<(Request, Retry)> {
    let (api, repo) = (&pages.api, &target.location.repo);
    let lists_folder = wants.id.is_some() && !pages.lists_apart.get();
    let retry = if lists_folder { Retry::UnlessGitHubFails } else { Retry::Always };
    let mut requests = vec![(query(pages, target, wants), retry)];
    requests.extend((!wants.skip_site).then(|| (Site::request(api, repo), Retry::Always)));
    requests.extend(wants.write_test.then(|| WriteTest::request(api, repo)));
    requests
}

pub fn query(pages: &Pages, target: &Target, wants: &Wants) -> Request {
    let location = &target.location;
    let of_tree = if pages.lists_apart.get() { "oid".to_owned() } else { entries() };
    let mut query = Query::default();
    let (owner, name) = (query.string(&location.repo.owner), query.string(&location.repo.name));
    let mut fields = format!(
        "oid committedDate tree{{oid}} manifest:file(path:{}){TEXT}",
        query.string(MANIFEST)
    );
    let site_dirs = match target.follows_pages {
        true => vec![SiteDir::Root, SiteDir::Docs],
        false => vec![location.site_dir],
    };
    for site_dir in site_dirs {
        fields +=
            &site_fields(&mut query, &Location { site_dir, ..location.clone() }, wants, &of_tree);
    }
    if let Some(page) = wants.history.as_ref().filter(|page| page.after.is_none()) {
        write!(fields, " recent:history(first:{}){COMMITS}", page.length).unwrap();
    }
    let commit = match &wants.commit {
        Some(id) => format!(
            "object(oid:{}){{...on Commit{{{fields}}}}}",
            query.variable("GitObjectID!", id.as_str())
        ),
        None => format!(
            "ref(qualifiedName:{}){{target{{...on Commit{{{fields}}}}}}}",
            query.string(&location.branch.qualified())
        ),
    };
    let viewer = if target.owner_from_token || wants.viewer { "viewer{login} " } else { "" };
    let selection = format!(
        "{viewer}repository(owner:{owner},name:{name}){{nameWithOwner isPrivate isEmpty isArchived viewerPermission description {commit}}}"
    );
    query.request(&pages.api, &selection)
}

fn site_fields(query: &mut Query, location: &Location, wants: &Wants, of_tree: &str) -> String {
    let site_dir = location.site_dir;
    let mut fields = String::new();
    let mut file = |field: String, path: &str, selection: &str| {
        let (alias, path) = (alias(site_dir, field), query.string(path));
        write!(fields, " {alias}:file(path:{path}){selection}").unwrap();
    };
    file("nojekyll".into(), &site_dir.join(NOJEKYLL), "{oid}");
    if wants.site_files {
        for (index, name) in JEKYLL_FILES.iter().enumerate() {
            file(format!("jekyll{index}"), &site_dir.join(name), "{oid}");
        }
    }
    let Some(id) = &wants.id else { return fields };
    let folder = location.folder(id);
    for (index, name) in wants.texts.iter().enumerate() {
        file(format!("text{index}"), &format!("{folder}{name}"), TEXT);
    }
    let path = folder.strip_suffix('/');
    match path {
        Some(path) => {
            file("folder".into(), path, &format!("{{object{{...on Tree{{{of_tree}}}}}}}"))
        }
        None => write!(fields, " {}:tree{{{of_tree}}}", alias(site_dir, "tree")).unwrap(),
    }
    if let Some(page) = &wants.history {
        let mut arguments = format!("first:{}", page.length);
        for (name, value) in [("path", path), ("after", page.after.as_deref())] {
            if let Some(value) = value {
                write!(arguments, ",{name}:{}", query.string(value)).unwrap();
            }
        }
        write!(fields, " {}:history({arguments}){COMMITS}", alias(site_dir, "history")).unwrap();
    }
    fields
}
