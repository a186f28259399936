//! Writes the gathered files: working addresses, versions and the marked tags.

mod modules;
mod pages;

use sha1_smol::Sha1;

use crate::address::{Version, dotted};
use crate::names::is_fingerprinted;
use crate::scan::Role;
use crate::site::{Body, Edge, FRONT, Id, Site};
use crate::splice::Splice;
use crate::{Bundle, File, Files, Head, marked, record};

/// The hex digits of a blob id that make a version.
const STAMP_LENGTH: usize = 10;

struct Writer<'a> {
    site: Site,
    head: &'a Head<'a>,
    marked_tags: String,
    /// The version of each script and stylesheet that has its final bytes.
    stamps: Vec<Option<String>>,
    has_several_scripts: bool,
    /// The scripts that no page loads as a classic one, which a computed `import()` may mean.
    importable: Vec<Id>,
    pages: usize,
    /// How many entries have been added to import maps.
    map_entries: usize,
    /// What the way back to the front page says.
    home: Option<String>,
}

pub fn bundle(site: Site, head: &Head) -> Bundle {
    let mut writer = Writer {
        head,
        marked_tags: marked::tags(head),
        stamps: vec![None; site.nodes.len()],
        has_several_scripts: site.nodes.iter().filter(|node| node.is_script()).nth(1).is_some(),
        importable: modules::importable(&site),
        pages: site.nodes.iter().filter(|node| matches!(node.body, Body::Html(_))).count(),
        map_entries: 0,
        home: site.summary().1,
        site,
    };
    for id in imports_first(&writer.site) {
        writer.write_asset(id);
    }
    let reached = record::reachable(&writer.site.records, [&writer.site[FRONT].name]);
    let mut files = Files::new();
    for id in writer.site.ids() {
        let (bytes, rendered) = match std::mem::take(&mut writer.site[id].body) {
            Body::Bytes(bytes) => (bytes, false),
            Body::Markdown(page) => (writer.markdown_page(id, *page), true),
            Body::Html(page) => {
                let (bytes, source) = writer.html_page(id, &page);
                let origin = writer.site[FRONT].origin.clone();
                let source =
                    source.map(|bytes| File { bytes, origin, rendered: false, referred_to: true });
                let rendered = source.is_some();
                files.extend(source.map(|file| (writer.site.html_source_name().to_owned(), file)));
                (bytes, rendered)
            }
            Body::Absent | Body::Text(..) | Body::Code(_) => continue,
        };
        let node = &writer.site[id];
        if writer.site.kept_blob(id).is_none_or(|kept| kept != blob_id(&bytes)) {
            let (origin, referred_to) = (node.origin.clone(), reached.contains(&node.name));
            files.insert(node.name.clone(), File { bytes, origin, rendered, referred_to });
        }
    }
    let Site { mut dropped, warnings, .. } = writer.site;
    dropped.retain(|name| !files.contains_key(name));
    Bundle { files, dropped, warnings: warnings.into_list() }
}

/// Every file, with a stylesheet after those that it imports, whose versions it holds.
fn imports_first(site: &Site) -> Vec<Id> {
    let mut order = Vec::with_capacity(site.nodes.len());
    let mut seen = vec![false; site.nodes.len()];
    let mut stack: Vec<(Id, bool)> = site.ids().rev().map(|id| (id, false)).collect();
    while let Some((id, is_ready)) = stack.pop() {
        if is_ready {
            order.push(id);
        } else if !std::mem::replace(&mut seen[id], true) {
            stack.push((id, true));
            let imports =
                site[id].edges.iter().filter(|edge| edge.reference.role == Role::Stylesheet);
            stack.extend(imports.rev().map(|edge| (edge.target, false)));
        }
    }
    order
}

impl Writer<'_> {
    fn write_asset(&mut self, id: Id) {
        let splice = matches!(self.site[id].body, Body::Code(_)).then(|| self.addresses(id, false));
        let node = &mut self.site[id];
        node.body = match (std::mem::take(&mut node.body), splice) {
            (Body::Code(code), Some(splice)) => Body::Bytes(code.into_bytes(splice)),
            (body, _) => body,
        };
        // JSON is the one other thing that `import` takes.
        let takes_version =
            node.is_script() || node.is_stylesheet() || node.name.ends_with(".json");
        if takes_version && !is_fingerprinted(&node.name) {
            let blob = match &node.body {
                Body::Bytes(bytes) => Some(blob_id(bytes)),
                _ => self.site.kept_blob(id).map(String::from),
            };
            self.stamps[id] = blob.map(|blob| blob.chars().take(STAMP_LENGTH).collect());
        }
    }

    /// The changes to the addresses in a file.
    fn addresses(&self, id: Id, versions_modules: bool) -> Splice {
        let mut splice = Splice::default();
        for edge in &self.site[id].edges {
            let (from, to) = (&self.site[edge.base].name, &self.site[edge.target].name);
            let reference = &edge.reference;
            if let Some(address) =
                reference.address.rewritten(from, to, self.version(edge, versions_modules))
            {
                let is_import = reference.role == Role::Import;
                reference.write(if is_import { dotted(address) } else { address }, &mut splice);
            }
        }
        splice
    }

    /// A module's address is its identity, so every import leaves the version to the import map.
    fn version(&self, edge: &Edge, versions_modules: bool) -> Version<'_> {
        let stamp = self.stamps[edge.target].as_deref().map_or(Version::Keep, Version::Set);
        match edge.reference.role {
            Role::Stylesheet | Role::Script => stamp,
            Role::Module | Role::Import
                if edge.reference.address.has_own_query()
                    || is_fingerprinted(&self.site[edge.target].name) =>
            {
                Version::Keep
            }
            Role::Module if versions_modules => stamp,
            Role::Module | Role::Import => Version::Remove,
            _ => Version::Keep,
        }
    }
}

/// What git calls these bytes, so a version is the same whether a file is read or kept.
fn blob_id(bytes: &[u8]) -> String {
    let mut hash = Sha1::from(format!("blob {}\0", bytes.len()));
    hash.update(bytes);
    hash.digest().to_string()
}
