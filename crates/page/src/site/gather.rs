//! From a request to the files of its page: add the given ones, resolve references, and reconcile.

use super::locate::{Locator, Mode};
use super::{Body, FRONT, Node, Site, folder, walk};
use crate::names::{self, INDEX, MARKDOWN_SOURCE};
use crate::record::{self, Records, Resolved, Retention};
use crate::text::{BOM, decode_as, refuse_blank};
use crate::{Context, Error, Files, Kind, Request, Source, warnings};

pub fn gather(request: Request, context: &mut dyn Context) -> Result<Site, Error> {
    let mut site = Site { kept_blobs: request.kept, ..Site::default() };
    site.kept_blobs.retain(|name, _| names::suits_an_asset(name));
    let mut in_folder = Vec::new();
    let mode = match request.source {
        Source::File { path, kind, bytes } => {
            add_front_file(&mut site, path, kind, bytes)?;
            Mode::File
        }
        Source::Inline { kind, text } => {
            add_front(&mut site, None, kind, text);
            Mode::Inline
        }
        Source::Stored { kind, text } => {
            add_front(&mut site, None, kind, text);
            Mode::Stored
        }
        Source::Folder { path } => {
            let folder = folder::open(&path, context, &mut site.warnings)?;
            add_front_file(&mut site, folder.front, folder.kind, folder.bytes)?;
            in_folder = folder.others;
            Mode::Folder
        }
    };
    let mut locator = Locator::new(site, mode, context);
    let old = locator.add_kept()?;
    add_named(&mut locator, request.assets)?;
    folder::add_all(&mut locator, in_folder)?;
    walk::run(&mut locator)?;

    let Locator { mut site, mut previous, workspace, .. } = locator;
    let is_folder = mode == Mode::Folder;
    let files = site.nodes.iter().map(|node| (node.name.clone(), site.resolved(node))).collect();
    site.records = record::reconcile(&old, Resolved { is_folder, files });
    if is_folder {
        warn_of_unknown_files(&mut site, &old);
    }
    for name in old.into_keys() {
        if !site.records.contains_key(&name) {
            site.drop_file(name);
        }
    }
    site.published_imports = previous.imports(&site, workspace.context)?;
    Ok(site)
}

fn add_front_file(site: &mut Site, path: String, kind: Kind, bytes: Vec<u8>) -> Result<(), Error> {
    let text = decode_as(&path, Some(kind), bytes)?;
    refuse_blank(&path, &text)?;
    add_front(site, Some(path), kind, text);
    Ok(())
}

fn add_front(site: &mut Site, origin: Option<String>, kind: Kind, mut text: String) {
    if text.starts_with(BOM) {
        text.remove(0);
    }
    let source = (kind == Kind::Markdown).then(|| Body::Bytes(text.clone().into_bytes()));
    let node = |name: &str, body| Node { origin: origin.clone(), body, ..Node::new(name) };
    site.put(node(INDEX, Body::Text(kind, text)));
    site[FRONT].source = source.map(|body| site.put(node(MARKDOWN_SOURCE, body)));
}

fn add_named(locator: &mut Locator, assets: Files) -> Result<(), Error> {
    for (name, file) in assets {
        check_name(&name)?;
        let id = locator.add_named(&name, file.origin, file.bytes);
        let site = &mut locator.site;
        let page = &site[site.page_of(id)];
        if page.is_kept() {
            site.warnings.add(format!(
                "{} is not rendered anew from {name}. For that, publish the folder again.",
                page.name
            ));
        }
    }
    Ok(())
}

/// Warns only the first time that a page becomes a folder, since the answer will not change.
fn warn_of_unknown_files(site: &mut Site, old: &Records) {
    let was_folder = old.values().any(|record| record.retention == Retention::WhileInFolder);
    let unknown = site.records.iter().filter(|(_, record)| record.retention == Retention::Unknown);
    let names: Vec<String> = unknown.map(|(name, _)| name.clone()).collect();
    if !was_folder && !names.is_empty() {
        site.warnings.add(format!(
            "These files are not in the folder, but may have been added as assets, so they stay \
             published until they are removed by name: {}.",
            warnings::list(&names)
        ));
    }
}

fn check_name(name: &str) -> Result<(), Error> {
    let cause = if !names::suits_an_asset(name) {
        "the page itself is published under that name"
    } else if name.contains('\\')
        || name.split('/').any(|part| part.is_empty() || part.starts_with('.'))
    {
        "a name is a relative path, joined by `/`, with no part that is empty or starts with a dot"
    } else {
        return Ok(());
    };
    Err(Error::new(
        "bad-asset-name",
        format!("An asset cannot be named {name}: {cause}."),
        "Give the asset another name.",
    ))
}
