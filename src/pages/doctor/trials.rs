//! The live checks. Each judges by what GitHub gives back afterwards.

use page::Kind;

use super::{Checkup, Finding, cdn::EarlyVisit, failed};
use crate::{
    error::Result,
    github::commit::Author,
    pages::{
        Pages,
        artifact::{Artifact, Prefetch},
        compose::{self, Update, Wish},
        delete,
        history::{History, HistoryWindow},
        plan::Proposal,
        publish::{self, Journal, Published},
        registry::Registry,
        status::{self, Report},
    },
    sources::Loader,
};

const MAX_PAGE_BYTES: u64 = 1 << 10;

pub struct Trials<'a> {
    pages: Pages<'a>,
    /// The id and link of each page that has to be deleted.
    made: Vec<(String, String)>,
    /// Whether a build of the first page can only have been started by its commit.
    commit_alone_builds: bool,
}

/// A change that has read the branch and is yet to be sent.
struct Composed(Journal, Proposal);

impl<'a> Trials<'a> {
    pub fn new(pages: Pages<'a>, site_is_idle: bool) -> Self {
        Self { pages, made: Vec::new(), commit_alone_builds: site_is_idle }
    }

    /// Returns the links of the pages that could not be deleted.
    pub fn run(mut self, checkup: &mut Checkup) -> Vec<String> {
        let Some((id, early_visit)) = checkup.check_and_keep("publish", || self.publish()) else {
            return Vec::new();
        };
        let mut findings = Vec::new();
        if checkup.check("deploy", || self.deploy(&id, &mut findings)) {
            findings.extend(early_visit.findings(&self.pages.options));
        }
        checkup.findings.extend(findings);
        checkup.check("update", || self.update(&id));
        checkup.check("race", || self.race());
        checkup.check("conflict", || self.conflict(&id));
        checkup.check("read", || self.read(&id));
        checkup.check("delete", || self.delete());
        self.made.into_iter().map(|(_, url)| url).collect()
    }

    fn publish(&mut self) -> Result<((String, EarlyVisit), String)> {
        let change = self.compose(None, "first")?;
        let spot = &change.1.spot;
        // After an App's commit, dsh-pages asks for a build itself.
        self.commit_alone_builds &= !spot.snapshot.token_is_an_app();
        let early_visit = EarlyVisit::make(&spot.url);
        let Published { id, url, .. } = self.send(change)?;
        Ok(((id, early_visit), format!("Published {url}")))
    }

    fn deploy(&self, id: &str, findings: &mut Vec<Finding>) -> Result<String> {
        let report = status::status(&self.pages, Some(id), true)?;
        findings.push(self.judge_mutation(&report));
        match report.artifact.is_some_and(|artifact| artifact.live) {
            true => Ok("The link answers.".into()),
            false => {
                Err(failed(format!("The link does not answer. {}", report.problems.join(" "))))
            }
        }
    }

    fn judge_mutation(&self, report: &Report) -> Finding {
        let build = report.latest_build.as_ref();
        let has_begun = build.is_some_and(|build| build.commit == report.head_commit);
        if !self.commit_alone_builds || !(has_begun || report.build_missing) {
            let detail = "This run cannot tell whether a commit through GraphQL starts a Pages build. That takes a person's token and a site whose builds end.";
            return Finding::open("mutation", detail);
        }
        Finding::settled(
            "mutation",
            has_begun,
            "A commit through GraphQL (createCommitOnBranch) started a Pages build.",
            "A commit through GraphQL (createCommitOnBranch) started no Pages build within two minutes. Set the commitAuthor option, which commits through the Git Data API.",
        )
    }

    fn update(&mut self, id: &str) -> Result<String> {
        self.send(self.compose(Some(id), "second")?)?;
        self.expect(id, "second")?;
        // A commit with an author of its own takes the other road, which large pages take too.
        self.pages.options.commit_author =
            Author::new("dsh-pages doctor", "doctor@example.invalid");
        let sent = self.compose(Some(id), "third").and_then(|change| self.send(change));
        self.pages.options.commit_author = None;
        sent?;
        self.expect(id, "third")?;
        Ok("Updated through GraphQL, then through the Git Data API.".into())
    }

    /// Both writers read the same head, so the second commit must be refused and built again.
    fn race(&mut self) -> Result<String> {
        let (one, other) = (self.compose(None, "one")?, self.compose(None, "other")?);
        let (one, other) = (self.send(one)?, self.send(other)?);
        self.expect(&one.id, "one")?;
        self.expect(&other.id, "other")?;
        Ok("Two pages built on one commit both landed.".into())
    }

    fn conflict(&mut self, id: &str) -> Result<String> {
        let (winner, loser) = (self.compose(Some(id), "winner")?, self.compose(Some(id), "loser")?);
        self.send(winner)?;
        match self.send(loser) {
            Err(refusal) if refusal.code == "conflict" => self.expect(id, "winner")?,
            Err(fault) => return Err(fault),
            Ok(_) => return Err(failed("A stale update replaced a newer one.")),
        }
        Ok("The later of two updates to one revision was refused.".into())
    }

    fn read(&self, id: &str) -> Result<String> {
        let pages = &self.pages;
        let mut history = History::read(pages, id, Prefetch::Nothing, HistoryWindow::default())?;
        let first = history.open(pages, 1, &Prefetch::Source)?;
        same(&history.artifact.spot.source(pages, &first)?, "first")?;
        Ok("Revision 1 came back from history as it was written.".into())
    }

    fn delete(&mut self) -> Result<String> {
        while let Some((id, _)) = self.made.last() {
            delete::delete(&self.pages, id)?;
            // With no registry to answer for it, GitHub is asked.
            self.pages.registry = Registry::default();
            match Artifact::find(&self.pages, id, Prefetch::Nothing) {
                Err(gone) if gone.code == "deleted" => self.made.pop(),
                Err(fault) => return Err(fault),
                Ok(_) => return Err(failed(format!("GitHub still shows {id}."))),
            };
            self.pages.registry = Registry::load()?;
        }
        Ok("The test pages are gone.".into())
    }

    fn compose(&self, id: Option<&str>, word: &str) -> Result<Composed> {
        // No later run is a repeat of this one.
        let journal = Journal::open(&[&u128::from_le_bytes(crate::host::random()).to_string()])?;
        let mut loader = Loader::fixed(MAX_PAGE_BYTES);
        let source = loader.content(page(word), Kind::Markdown)?;
        let assets = page::Files::new();
        let wish = Wish { loader, assets, title: None, description: None, private: None };
        let proposal = match id {
            Some(id) => {
                let update = Update { source: Some(source), ..Update::default() };
                compose::update(&self.pages, &journal, wish, id, update)?
            }
            None => compose::create(&self.pages, &journal, wish, source, None)?,
        };
        Ok(Composed(journal, proposal))
    }

    fn send(&mut self, Composed(journal, proposal): Composed) -> Result<Published> {
        let published = publish::publish(&self.pages, &journal, proposal)?;
        self.made.extend(published.created.then(|| (published.id.clone(), published.url.clone())));
        self.pages.registry = Registry::load()?;
        Ok(published)
    }

    fn expect(&self, id: &str, word: &str) -> Result<()> {
        let mut artifact = Artifact::find(&self.pages, id, Prefetch::Source)?;
        let edition = artifact.open(&self.pages)?;
        same(&artifact.spot.source(&self.pages, &edition)?, word)
    }
}

fn page(word: &str) -> String {
    format!("# Doctor check\n\nA test page of dsh-pages (测试): {word}.\n")
}

fn same(source: &str, word: &str) -> Result<()> {
    match source == page(word) {
        true => Ok(()),
        false => Err(failed("GitHub gave back other text than was published.")),
    }
}
