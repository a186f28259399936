//! Lends the page pipeline the files that a page refers to.

use page::{Child, Draft, Unavailable};

use super::{Loader, why};
use crate::{
    error::{Error, Result},
    host::{
        diagrams,
        workspace::{self, Failure},
    },
    wording,
};

const MAX_FOLDER_ENTRIES: u32 = 20_000;

impl Loader {
    pub fn draft(
        &mut self,
        request: page::Request,
        published: &mut dyn Published,
    ) -> Result<Draft> {
        Ok(page::draft(request, &mut Lent { loader: self, published })?)
    }
}

/// The files that a page already has at its destination.
pub trait Published {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>>;

    /// False when the page is only being rebuilt, and so must not pick up new files.
    fn may_grow(&self) -> bool {
        true
    }
}

pub struct NothingPublished;

impl Published for NothingPublished {
    fn read(&mut self, _name: &str) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

struct Lent<'a> {
    loader: &'a mut Loader,
    published: &'a mut dyn Published,
}

impl Lent<'_> {
    fn admit(&self, path: &str) -> Result<(), Unavailable> {
        if !self.loader.follows_references || !self.published.may_grow() {
            return Err(Unavailable::Missing);
        }
        guard::screen_path(path).map_err(|refusal| Unavailable::Refused(why(refusal).to_owned()))
    }
}

impl page::Context for Lent<'_> {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, Unavailable> {
        self.admit(path)?;
        self.loader.read(&self.loader.workspace_path(path)).map_err(fatal)?.map_err(unavailable)
    }

    fn children(&mut self, folder: &str) -> Result<Vec<Child>, Unavailable> {
        self.admit(folder)?;
        let folder = &self.loader.workspace_path(folder);
        self.loader.consulted.insert(folder.to_owned());
        let entries = match workspace::children(folder, MAX_FOLDER_ENTRIES) {
            // Leaving a whole folder out would publish a site with a hole in it.
            Err(failure @ (Failure::TooLarge(_) | Failure::Failed(_))) => {
                return Err(fatal(failure.explain(folder)));
            }
            entries => entries.map_err(unavailable)?,
        };
        let children = entries.into_iter().filter_map(|entry| {
            let path = self.loader.checkout.inside(&entry.path)?.to_owned();
            Some(Child { path, is_folder: entry.kind == workspace::Kind::Folder })
        });
        Ok(children.collect())
    }

    fn workspace_path(&mut self, absolute: &str) -> Option<String> {
        self.admit("").ok()?;
        let entry = workspace::stat(absolute).ok()?;
        let path = self.loader.checkout.inside(&entry.path)?;
        (entry.kind == workspace::Kind::File).then(|| path.to_owned())
    }

    fn text_folder(&self) -> &str {
        &self.loader.text_folder
    }

    fn read_kept(&mut self, name: &str) -> Result<Vec<u8>, Unavailable> {
        self.published.read(name).map_err(fatal)?.ok_or(Unavailable::Missing)
    }

    fn draw(&mut self, source: &str, id: &str) -> Result<String, String> {
        diagrams::draw(source, id)
    }

    fn way_to_add_a_file(&self) -> Option<&'static str> {
        let way = wording::for_command("name it in `assets`", "name it with --asset");
        wording::for_panel(self.loader.takes_assets.then_some(way), None)
    }
}

fn fatal(error: Error) -> Unavailable {
    Unavailable::Fatal(error.into())
}

fn unavailable(failure: Failure) -> Unavailable {
    match failure {
        Failure::Missing => Unavailable::Missing,
        failure => Unavailable::Refused(failure.cause()),
    }
}
