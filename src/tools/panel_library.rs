//! The library and its history view. No agent can call these.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Needs, Present, Tool, required};
use crate::{
    error::Result,
    host::Capabilities,
    htmlrun,
    panels::{
        self,
        library::Library,
        revisions::{Keeper, Revision, Subject, View},
    },
    row::Row,
    text::{bullets, count},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListArguments {
    /// Only what this conversation wrote.
    session: Option<String>,
    /// Also ask GitHub what other machines have published.
    refresh: Option<bool>,
}

pub struct ListLibrary;

impl Tool for ListLibrary {
    const NAME: &str = "library";
    const ROW: &Row = &panels::ROW;
    const DESCRIPTION: &str = "List the artifacts of every configured row, newest first.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = Needs::GITHUB.and_shelf();
    const FOR_AGENTS: bool = false;

    type Arguments = ListArguments;
    type Output = Library;

    fn run(ListArguments { session, refresh }: ListArguments, call: &Call) -> Result<Library> {
        Library::read(&call.config, &call.caller, session.as_deref(), refresh.unwrap_or(false))
    }
}

impl Present for Library {
    fn text(&self) -> String {
        format!("{}.{}", count(self.items.len(), "artifact"), bullets("Note", &self.notes))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Forgotten {
    /// The page's link.
    id: String,
}

pub struct Forget;

impl Tool for Forget {
    const NAME: &str = "library_forget";
    const ROW: &Row = &panels::ROW;
    const DESCRIPTION: &str = "Take an html.run page off the library's list. It stays online.";
    const EFFECT: Effect = Effect::Changes;
    const NEEDS: Needs = Needs::NOTHING.and(Capabilities::STORE);
    const FOR_AGENTS: bool = false;

    type Arguments = Forgotten;
    type Output = Forgotten;

    fn run(page: Forgotten, _: &Call) -> Result<Forgotten> {
        htmlrun::published::forget(&page.id)?;
        Ok(page)
    }
}

impl Present for Forgotten {
    fn text(&self) -> String {
        "The page is off the list, and stays online.".into()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Which {
    destination: Keeper,
    id: String,
    /// An id from revision_list.
    revision: Option<String>,
}

impl Which {
    fn open<'a>(&self, call: &'a Call) -> Result<Subject<'a>> {
        Subject::open(&call.config, &call.caller, self.destination, &self.id)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Whose {
    destination: Keeper,
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Timeline {
    earlier: Vec<Revision>,
}

pub struct RevisionList;

impl Tool for RevisionList {
    const NAME: &str = "revision_list";
    const ROW: &Row = &panels::ROW;
    const DESCRIPTION: &str =
        "List the earlier revisions of a draft or a Pages artifact, newest first.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = ListLibrary::NEEDS;
    const FOR_AGENTS: bool = false;

    type Arguments = Whose;
    type Output = Timeline;

    fn run(Whose { destination, id }: Whose, call: &Call) -> Result<Timeline> {
        let subject = Subject::open(&call.config, &call.caller, destination, &id)?;
        Ok(Timeline { earlier: subject.earlier()? })
    }
}

impl Present for Timeline {
    fn text(&self) -> String {
        count(self.earlier.len(), "earlier revision")
    }
}

pub struct RevisionView;

impl Tool for RevisionView {
    const NAME: &str = "revision_view";
    const ROW: &Row = &panels::ROW;
    const DESCRIPTION: &str = "Give a revision, by default the current one, as one HTML document.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = ListLibrary::NEEDS;
    const FOR_AGENTS: bool = false;

    type Arguments = Which;
    type Output = View;

    fn run(which: Which, call: &Call) -> Result<View> {
        which.open(call)?.view(which.revision.as_deref())
    }
}

impl Present for View {
    fn text(&self) -> String {
        self.title.clone().unwrap_or_default()
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Changes {
    patch: String,
}

pub struct RevisionDiff;

impl Tool for RevisionDiff {
    const NAME: &str = "revision_diff";
    const ROW: &Row = &panels::ROW;
    const DESCRIPTION: &str = "Diff a revision's source with the current one, leaving out no line.";
    const EFFECT: Effect = Effect::Reads;
    const NEEDS: Needs = ListLibrary::NEEDS;
    const FOR_AGENTS: bool = false;

    type Arguments = Which;
    type Output = Changes;

    fn run(which: Which, call: &Call) -> Result<Changes> {
        let revision = required("revision", "diff", which.revision.as_deref())?;
        Ok(Changes { patch: which.open(call)?.changes_since(revision)? })
    }
}

impl Present for Changes {
    fn text(&self) -> String {
        self.patch.clone()
    }
}
