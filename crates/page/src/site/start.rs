//! From a request to the first files of the walk.

use super::walk::{Mode, Walk};
use super::{Body, FRONT, Node, Site, folder};
use crate::names::{self, INDEX, MARKDOWN_SOURCE};
use crate::text::{BOM, decode_as};
use crate::{Context, Error, Files, Kind, Request, Source};

pub fn gather(request: Request, context: &mut dyn Context) -> Result<Site, Error> {
    let Request { source, assets, kept } = request;
    let mut walk = Walk::new(context);
    let mut others = Vec::new();
    match source {
        Source::File { path, kind, bytes } => walk.add_front_file(Mode::File, path, kind, bytes)?,
        Source::Inline { kind, text } => walk.add_front(Mode::Inline, None, kind, text),
        Source::Stored { kind, text } => walk.add_front(Mode::Stored, None, kind, text),
        Source::Folder { path } => others = folder::open(&mut walk, &path)?,
    }
    walk.add_kept(kept)?;
    walk.add_named(assets)?;
    folder::add_all(&mut walk, others)?;
    walk.reopen_kept_pages()?;
    walk.run()
}

impl Walk<'_> {
    pub(super) fn add_front_file(
        &mut self,
        mode: Mode,
        path: String,
        kind: Kind,
        bytes: Vec<u8>,
    ) -> Result<(), Error> {
        let text = decode_as(&path, Some(kind), bytes)?;
        crate::refuse_blank(&path, &text)?;
        self.root = names::folder(&path).to_owned();
        self.add_front(mode, Some(path), kind, text);
        Ok(())
    }

    fn add_front(&mut self, mode: Mode, origin: Option<String>, kind: Kind, mut text: String) {
        self.mode = mode;
        if text.starts_with(BOM) {
            text.remove(0);
        }
        let source = (kind == Kind::Markdown).then(|| Body::Bytes(text.clone().into_bytes()));
        let node = |name: &str, body| Node {
            name: name.to_owned(),
            place: name.to_owned(),
            origin: origin.clone(),
            body,
            ..Node::default()
        };
        self.add(node(INDEX, Body::Text(kind, text)));
        self.site[FRONT].source = source.map(|body| self.add(node(MARKDOWN_SOURCE, body)));
        self.own_source = self.site[FRONT].source.unwrap_or(FRONT);
        self.by_origin.extend(origin.map(|path| (path, self.own_source)));
    }

    fn add_named(&mut self, assets: Files) -> Result<(), Error> {
        for (name, file) in assets {
            check_name(&name)?;
            let id = self.add_named_file(name, file.origin, file.bytes);
            self.replaces_stylesheet |= self.site[id].is_stylesheet();
            self.replaces_script |= self.site[id].is_script();
            let page = &self.site[self.site.page_of(id)];
            if page.kept.is_some() {
                let (source, page) = (&self.site[id].name, &page.name);
                let warning = format!(
                    "{page} is not rendered anew from {source}. For that, publish the folder again."
                );
                self.site.warnings.add(warning);
            }
        }
        Ok(())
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
