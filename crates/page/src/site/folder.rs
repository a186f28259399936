//! A folder as a site: all its files, its front pages, and a page for each Markdown file.

use std::collections::BTreeMap;

use super::locate::Locator;
use super::{Body, MAX_FILES, Node, too_many_files};
use crate::names::{self, INDEX};
use crate::record::Provenance;
use crate::text::decode;
use crate::warnings::{self, Warnings};
use crate::{Child, Context, Error, Kind, Unavailable};

const MAX_DEPTH: usize = 32;

pub struct Folder {
    /// The path of the front page, whose kind and content follow.
    pub front: String,
    pub kind: Kind,
    pub bytes: Vec<u8>,
    /// The paths of the other files.
    pub others: Vec<String>,
}

pub fn open(
    path: &str,
    context: &mut dyn Context,
    warnings: &mut Warnings,
) -> Result<Folder, Error> {
    let root = names::join("", path);
    let label = if root.is_empty() { "." } else { path };
    let children = context.children(&root).map_err(|why| unavailable(label, why))?;
    let (files, hidden, packages) = Default::default();
    let mut listing = Listing { context, warnings, files, hidden, packages };
    listing.add(children, 0)?;
    let Listing { mut files, hidden, packages, .. } = listing;
    if !hidden.is_empty() {
        warnings.add(format!("Hidden files were left out: {}.", warnings::list(&hidden)));
    }
    if !packages.is_empty() {
        let folders = warnings::list(&packages);
        warnings.add(format!("{folders} was left out, apart from files that pages load."));
    }

    let front = front_pages(&files).remove(root.as_str()).map(String::from).ok_or_else(|| {
        Error::new(
            "no-front-page",
            format!("The folder \"{label}\" has no index.html, index.md or README.md."),
            "Add one as the front page, or give the path of a single file.",
        )
    })?;
    files.retain(|file| *file != front);
    let bytes = context.read(&front).map_err(|why| unavailable(&front, why))?;
    let kind = Kind::of_path(&front).expect("only pages have a front page rank");
    Ok(Folder { front, kind, bytes, others: files })
}

/// Adds the files at `paths`, and a page for each that is Markdown.
pub fn add_all(locator: &mut Locator, paths: Vec<String>) -> Result<(), Error> {
    let mut sources = Vec::new();
    for path in &paths {
        let place = names::below(&locator.root, path).unwrap_or(path);
        if let Some(id) = locator.site.find_fresh(&names::name_of(place)) {
            if !locator.site[id].is_named() {
                locator.site.warnings.add_left_out(path, "its published name is taken");
            }
            sources.push((id, path));
            continue;
        }
        match locator.workspace.context.read(path) {
            Ok(bytes) => {
                let id = locator.add_from_workspace(place, path, bytes, Provenance::InFolder)?;
                sources.push((id, path));
            }
            Err(why) => leave_out(&mut locator.site.warnings, path, why)?,
        }
    }

    let Locator { site, root, .. } = locator;
    let fronts = front_pages(&paths);
    sources.retain(|(_, path)| Kind::of_path(path) == Some(Kind::Markdown));
    for (id, path) in sources {
        let source = &site[id];
        let Body::Bytes(bytes) = &source.body else { continue };
        let folder = names::folder(path);
        let is_front = folder != root && fronts.get(folder) == Some(&path.as_str());
        let mut choices = names::page_names(&source.name);
        choices.truncate(2);
        choices.extend(is_front.then(|| names::join(names::folder(&source.name), INDEX)));
        let is_free = |name: &String| site.find_fresh(name).is_none();
        let Some(name) = choices.into_iter().rfind(is_free) else { continue };
        site.put(Node {
            place: name.clone(),
            name,
            origin: source.origin.clone(),
            provenance: Provenance::Rendered,
            body: Body::Text(Kind::Markdown, decode(path, bytes)?),
            source: Some(id),
            ..Node::default()
        });
    }
    Ok(())
}

/// The front page of each folder that has one.
fn front_pages(paths: &[String]) -> BTreeMap<&str, &str> {
    let mut ranked: Vec<(u8, &str)> = paths
        .iter()
        .filter_map(|path| Some((names::front_page_rank(path)?, path.as_str())))
        .collect();
    ranked.sort_unstable();
    let mut fronts = BTreeMap::new();
    for (_, path) in ranked {
        fronts.entry(names::folder(path)).or_insert(path);
    }
    fronts
}

struct Listing<'a> {
    context: &'a mut dyn Context,
    warnings: &'a mut Warnings,
    files: Vec<String>,
    hidden: Vec<String>,
    packages: Vec<String>,
}

impl Listing<'_> {
    fn add(&mut self, mut children: Vec<Child>, depth: usize) -> Result<(), Error> {
        children.sort_by(|a, b| a.path.cmp(&b.path));
        for Child { path, is_folder } in children {
            match names::file_name(&path) {
                name if name.starts_with('.') => self.hidden.push(path),
                "Thumbs.db" | "desktop.ini" | "__MACOSX" => self.hidden.push(path),
                "node_modules" => self.packages.push(path),
                _ if !is_folder => self.files.push(path),
                _ if depth == MAX_DEPTH => {
                    return Err(Error::new(
                        "folder-too-deep",
                        format!("{path} lies more than {MAX_DEPTH} folders deep."),
                        "Publish a folder that holds only the site.",
                    ));
                }
                _ => match self.context.children(&path) {
                    Ok(children) => self.add(children, depth + 1)?,
                    Err(why) => leave_out(self.warnings, &path, why)?,
                },
            }
            if self.files.len() > MAX_FILES {
                return Err(too_many_files());
            }
        }
        Ok(())
    }
}

fn leave_out(warnings: &mut Warnings, path: &str, why: Unavailable) -> Result<(), Error> {
    let reason = match why {
        Unavailable::Fatal(error) => return Err(error),
        Unavailable::Missing => "it could not be found".to_owned(),
        Unavailable::Refused(reason) => reason,
    };
    warnings.add_left_out(path, &reason);
    Ok(())
}

fn unavailable(path: &str, why: Unavailable) -> Error {
    match why {
        Unavailable::Fatal(error) => error,
        Unavailable::Missing => {
            Error::new("file-not-found", format!("{path} does not exist."), "Check the path.")
        }
        Unavailable::Refused(reason) => Error::new(
            "refused-path",
            format!("{path} cannot be published: {}.", reason.trim_end_matches('.')),
            "Copy what is to be published into a plain folder of the workspace.",
        ),
    }
}
