//! A folder as a site: all its files, its front pages, and a page for each Markdown file.

use std::collections::BTreeMap;

use super::tenure::Tenure;
use super::walk::{Mode, Walk, too_many_files};
use super::{Body, MAX_FILES, Node};
use crate::names::{self, INDEX};
use crate::text::decode;
use crate::{Child, Error, Kind, Unavailable, warnings};

const MAX_DEPTH: usize = 32;

/// Starts the walk with the folder's front page, and returns the paths of its other files.
pub fn open(walk: &mut Walk, path: &str) -> Result<Vec<String>, Error> {
    let root = names::join("", path);
    let label = if root.is_empty() { "." } else { path };
    let children = walk.context.children(&root).map_err(|why| unavailable(label, why))?;
    let mut listing = Listing::default();
    listing.add(walk, children, 0)?;
    let Listing { mut files, hidden, packages } = listing;
    if !hidden.is_empty() {
        walk.site.warnings.add(format!("Hidden files were left out: {}.", warnings::list(&hidden)));
    }
    if !packages.is_empty() {
        let folders = warnings::list(&packages);
        walk.site
            .warnings
            .add(format!("{folders} was left out, apart from files that pages load."));
    }

    let front = front_pages(&files).remove(root.as_str()).map(String::from).ok_or_else(|| {
        Error::new(
            "no-front-page",
            format!("The folder \"{label}\" has no index.html, index.md or README.md."),
            "Add one as the front page, or give the path of a single file.",
        )
    })?;
    files.retain(|file| *file != front);
    let bytes = walk.context.read(&front).map_err(|why| unavailable(&front, why))?;
    let kind = Kind::of_path(&front).expect("only pages have a front page rank");
    walk.add_front_file(Mode::Folder, front, kind, bytes)?;
    Ok(files)
}

pub fn add_all(walk: &mut Walk, paths: Vec<String>) -> Result<(), Error> {
    let mut sources = Vec::new();
    for path in &paths {
        let place = names::below(&walk.root, path).unwrap_or(path).to_owned();
        if let Some(id) =
            walk.site.find(&names::name_of(&place)).filter(|&id| walk.site[id].kept.is_none())
        {
            if !walk.site[id].is_named {
                walk.site
                    .warnings
                    .add(format!("{path} was left out: its published name is taken."));
            }
            sources.push((id, path));
            continue;
        }
        match walk.context.read(path) {
            Ok(bytes) => {
                let id = walk.add_found(place, path.clone(), bytes)?;
                if !matches!(walk.site[id].tenure, Tenure::Named(_)) {
                    walk.site[id].tenure = Tenure::Folder;
                }
                sources.push((id, path));
            }
            Err(why) => leave_out(walk, path, why)?,
        }
    }

    let fronts = front_pages(&paths);
    sources.retain(|(_, path)| Kind::of_path(path) == Some(Kind::Markdown));
    for (id, path) in sources {
        let source = &walk.site[id];
        let Body::Bytes(bytes) = &source.body else { continue };
        let folder = names::folder(path);
        let is_front = folder != walk.root && fronts.get(folder) == Some(&path.as_str());
        let mut choices = names::page_names(&source.name);
        choices.truncate(2);
        choices.extend(is_front.then(|| names::join(names::folder(&source.name), INDEX)));
        let is_free =
            |name: &String| walk.site.find(name).is_none_or(|id| walk.site[id].kept.is_some());
        let Some(name) = choices.into_iter().rfind(is_free) else { continue };
        let body = Body::Text(Kind::Markdown, decode(path, bytes)?);
        let origin = source.origin.clone();
        let (tenure, source) = (Tenure::Folder, Some(id));
        walk.add(Node {
            place: name.clone(),
            name,
            origin,
            tenure,
            body,
            source,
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

#[derive(Default)]
struct Listing {
    files: Vec<String>,
    hidden: Vec<String>,
    packages: Vec<String>,
}

impl Listing {
    fn add(
        &mut self,
        walk: &mut Walk,
        mut children: Vec<Child>,
        depth: usize,
    ) -> Result<(), Error> {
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
                _ => match walk.context.children(&path) {
                    Ok(children) => self.add(walk, children, depth + 1)?,
                    Err(why) => leave_out(walk, &path, why)?,
                },
            }
            if self.files.len() > MAX_FILES {
                return Err(too_many_files());
            }
        }
        Ok(())
    }
}

fn leave_out(walk: &mut Walk, path: &str, why: Unavailable) -> Result<(), Error> {
    let reason = match why {
        Unavailable::Fatal(error) => return Err(error),
        Unavailable::Missing => "it could not be found".to_owned(),
        Unavailable::Refused(reason) => reason,
    };
    walk.warn_left_out(path, &reason);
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
