//! Makes a snapshot of the replies, and fetches the rare parts that did not fit in them.

use serde::Deserialize;
use serde_json::Value;

use super::{
    History, Listing, PastCommit, RepoFacts, Snapshot, Wants,
    query::{self, JEKYLL_FILES, alias},
};
use crate::{
    error::{Error, Result},
    github::{
        Api, Blob, BlobId, Blobs, Reply, Repo,
        commit::Head,
        graphql::{Answer, take},
    },
    pages::{
        Pages,
        location::{Layout, Location, MANIFEST, SiteDir, Target},
        manifest::Manifest,
        site::Site,
        write_test::WriteTest,
    },
};

/// The most that GitHub serves of one file.
const MAX_FILE_BYTES: u64 = 100 << 20;

#[derive(Deserialize)]
struct Entry {
    #[serde(default, alias = "path")]
    name: String,
    #[serde(default, rename = "type")]
    kind: String,
    #[serde(alias = "sha")]
    oid: BlobId,
    #[serde(default)]
    size: u64,
    object: Option<Object>,
}

#[derive(Deserialize)]
struct Object {
    text: Option<String>,
    entries: Option<Vec<Entry>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Commits {
    nodes: Vec<PastCommit>,
    page_info: PageInfo,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

/// Returns the token's user too, if the target asked for it.
pub fn interpret(
    pages: &Pages,
    target: &Target,
    wants: &Wants,
    replies: Vec<Result<Reply>>,
) -> Result<(Snapshot, Option<String>)> {
    let (api, mut replies) = (&pages.api, replies.into_iter());
    let mut location = target.location.clone();
    let mut answer =
        answer(pages, target, wants, replies.next().expect("the query is always sent"))?;
    let site = match wants.skip_site {
        true => Site::Unknown,
        false => Site::read_checked(api, &location.repo, replies.next().expect("it was sent")?)?,
    };
    let write_test = replies.next().map(|reply| WriteTest::read(api, &location.repo, reply));

    let data = &mut answer.data;
    let pointer =
        if wants.commit.is_some() { "/repository/object" } else { "/repository/ref/target" };
    let mut commit = data.pointer_mut(pointer).map(Value::take).unwrap_or_default();
    let viewer = take(data, "/viewer/login")?;
    let repo: Option<RepoFacts> = take(data, "/repository")?;
    if let Some(named) =
        repo.as_ref().and_then(|facts| Repo::parse(&facts.name_with_owner, &api.endpoint))
    {
        location.repo = named;
    }
    let has = |site_dir, field: &str| !commit[alias(site_dir, field)].is_null();
    if target.follows_pages {
        let source = site.source().filter(|source| source.branch == location.branch.as_str());
        let looks_like_docs = has(SiteDir::Docs, "nojekyll") && !has(SiteDir::Root, "nojekyll");
        let guess = if looks_like_docs { SiteDir::Docs } else { SiteDir::Root };
        location.site_dir = source.map_or(guess, |source| source.path);
    }
    let site_dir = location.site_dir;
    let mut snapshot = Snapshot {
        head: Head::of(&commit),
        head_date: commit["committedDate"].as_str().map(str::to_owned),
        has_nojekyll: has(site_dir, "nojekyll"),
        jekyll_file: (JEKYLL_FILES.into_iter().enumerate())
            .find_map(|(index, name)| has(site_dir, &format!("jekyll{index}")).then_some(name)),
        folder_exists: has(site_dir, "folder"),
        location,
        repo,
        site,
        write_test: write_test.unwrap_or_default(),
        manifest: Ok(Manifest::default()),
        has_manifest: false,
        folder: Listing::new(),
        blobs: Blobs::default(),
        history: history(&mut commit, site_dir)?,
    };
    let huge =
        answer.errors.iter().any(|error| error.field() == "manifest" && error.is_oversized_file());
    snapshot.load_manifest(api, take(&mut commit, "/manifest")?, huge)?;
    snapshot.load_folder(api, &mut commit, wants)?;
    Ok((snapshot, viewer))
}

/// GitHub may give up on listing a large folder. The query is then sent without the listing, which
/// `load_folder` gets through REST.
fn answer(pages: &Pages, target: &Target, wants: &Wants, reply: Result<Reply>) -> Result<Answer> {
    let doing = format!("show {}", target.location.repo);
    if wants.id.is_none() {
        return Answer::read(reply?, &doing);
    }
    if let Some(answer) = Answer::read_unless_too_large(reply, &doing)? {
        return Ok(answer);
    }
    pages.lists_apart.set(true);
    Answer::read(pages.api.send(query::query(pages, target, wants))?, &doing)
}

fn history(commit: &mut Value, site_dir: SiteDir) -> Result<History> {
    let mut commits = |field: &str| {
        take::<Option<Commits>>(commit, &format!("/{field}")).map(Option::unwrap_or_default)
    };
    let Commits { nodes, page_info } = commits(&alias(site_dir, "history"))?;
    let next = page_info.end_cursor.filter(|_| page_info.has_next_page);
    Ok(History { of_folder: nodes, next, of_branch: commits("recent")?.nodes })
}

impl Snapshot {
    fn load_manifest(&mut self, api: &Api, entry: Option<Entry>, huge: bool) -> Result<()> {
        let Location { repo, .. } = &self.location;
        self.manifest = match (entry, &self.head) {
            (Some(entry), _) => {
                let blob = remember(&mut self.blobs, entry);
                Manifest::parse(self.blobs.read(api, repo, &blob)?, &self.location)
            }
            (None, Some(head)) if huge => {
                let path = format!("/repos/{repo}/contents/{MANIFEST}?ref={}", head.commit);
                let reply = api.send(api.get_raw(&path, MAX_FILE_BYTES))?;
                Manifest::parse(&reply.success("send the manifest")?.into_bytes(), &self.location)
            }
            (None, _) => return Ok(()),
        };
        self.has_manifest = true;
        Ok(())
    }

    fn load_folder(&mut self, api: &Api, commit: &mut Value, wants: &Wants) -> Result<()> {
        #[derive(Deserialize)]
        struct Tree {
            tree: Vec<Entry>,
            truncated: bool,
        }

        let field = |name: &str| format!("/{}", alias(self.location.site_dir, name));
        for index in 0..wants.texts.len() {
            if let Some(entry) = take(commit, &field(&format!("text{index}")))? {
                remember(&mut self.blobs, entry);
            }
        }
        let tree = field(match self.location.layout {
            Layout::Root if self.location.site_dir == SiteDir::Root => "tree",
            _ => "folder/object",
        });
        let entries: Option<Vec<Entry>> = take(commit, &format!("{tree}/entries"))?;
        let unlisted: Option<BlobId> = take(commit, &format!("{tree}/oid"))?;
        let mut deeper = Vec::from_iter(unlisted.map(|tree| (String::new(), tree)));
        list("", entries.unwrap_or_default(), &mut self.folder, &mut deeper);

        let repo = &self.location.repo;
        let request = |(_, tree): &(_, BlobId)| {
            api.get(&format!("/repos/{repo}/git/trees/{}?recursive=1", tree.as_str()))
        };
        for ((folder, _), reply) in
            deeper.iter().zip(api.send_all(deeper.iter().map(request).collect()))
        {
            let Tree { tree, truncated } = reply?.success("list a folder")?.json()?;
            if truncated {
                return Err(Error::new(
                    "too-many-files",
                    format!(
                        "The artifact's folder in {repo} holds more files than GitHub will list."
                    ),
                    "Remove the surplus with git.",
                ));
            }
            list(folder, tree, &mut self.folder, &mut Vec::new());
        }
        Ok(())
    }
}

/// Keeps whatever text came with the entry, and returns the blob that the entry names.
fn remember(blobs: &mut Blobs, entry: Entry) -> Blob {
    if let Some(text) = entry.object.and_then(|object| object.text) {
        blobs.add(text.into_bytes());
    }
    Blob { id: entry.oid, size: entry.size }
}

/// Folders whose entries were not sent go to `deeper`.
fn list(
    folder: &str,
    entries: Vec<Entry>,
    files: &mut Listing,
    deeper: &mut Vec<(String, BlobId)>,
) {
    for Entry { name, kind, oid, size, object } in entries {
        match (kind.as_str(), object.and_then(|object| object.entries)) {
            ("blob", _) => drop(files.insert(format!("{folder}{name}"), Blob { id: oid, size })),
            ("tree", Some(entries)) => list(&format!("{folder}{name}/"), entries, files, deeper),
            ("tree", None) => deeper.push((format!("{folder}{name}/"), oid)),
            _ => {}
        }
    }
}
