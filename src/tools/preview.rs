use super::{Call, Effect, Needs, Present, Tool};
use crate::{
    error::Result,
    host::Capabilities,
    pages::{
        self,
        offline::{self, Built, Wish},
    },
    row::Row,
    text::{self, bullets, quoted},
};

pub struct Preview;

impl Tool for Preview {
    const NAME: &str = "preview";
    const ROW: &Row = &pages::ROW;
    const DESCRIPTION: &str =
        "Build the files that a publish would send, with no token and no network.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::NOTHING
        .and(Capabilities::WORKSPACE)
        .and(Capabilities::DIAGRAMS)
        .and(Capabilities::CREDENTIALS)
        .and(Capabilities::STORE);
    const FOR_AGENTS: bool = false;

    type Arguments = Wish;
    type Output = Built;

    fn run(wish: Wish, call: &Call) -> Result<Built> {
        offline::build(&call.pages()?, wish)
    }
}

impl Present for Built {
    fn text(&self) -> String {
        let size = text::size(self.files.iter().map(|file| file.bytes).sum());
        let files = text::count(self.files.len(), "file");
        format!("{} has {files}, {size} in all.", quoted(&self.title))
            + &bullets("Warning", &self.warnings)
    }
}
