//! From a plan to the right to carry it out: approval, the lock, and what git may then run.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Repository,
    command::Command,
    options::MutationApproval,
    programs::{self, Overrides, Trust},
    remote::BUILT_IN_TRANSPORTS,
};
use crate::{
    consent::{self, Policy, Question},
    error::{Error, Result},
    host::{Door, git},
    text,
};

const MAX_LISTED: usize = 30;
/// Hooks print what they like, and must not be stopped for it.
const MAX_CHANGE_OUTPUT_BYTES: u32 = 64 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// Changes only the index.
    Staging,
    Ordinary,
    /// Changes the user's commits or words, in a way that can be put back.
    Reversible,
    /// Discards something, or changes what other people get.
    Destructive,
    /// Cannot be done safely unasked, whatever `mutationApproval` says.
    AlwaysAsk,
}

/// Holds the repository's lock until the call ends.
pub struct Change<'a> {
    /// As it is now, which may not be as it was when the plan was made.
    pub repository: Repository<'a>,
    pub trust: Trust,
    overrides: Overrides,
    own_programs: Vec<String>,
}

/// The result of a change.
#[derive(Default, Serialize, JsonSchema)]
pub struct Done {
    pub summary: String,
    /// False if there was nothing to do.
    pub changed: bool,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub notes: Vec<String>,
}

impl Done {
    pub fn unchanged(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.summary, text::bullets("Note", &self.notes))
    }
}

impl<'a> Repository<'a> {
    /// Asks if the risk calls for it. True if a person has seen the question and agreed.
    pub(super) fn ask(&self, question: String, risk: Risk) -> Result<bool> {
        let asks_from = match self.options.mutation_approval {
            _ if self.caller.door == Door::Panel => Risk::Destructive,
            MutationApproval::All => Risk::Staging,
            MutationApproval::Destructive => Risk::Reversible,
            MutationApproval::None => Risk::AlwaysAsk,
        };
        if risk < asks_from {
            return Ok(false);
        }
        consent::approve(Question(question), Policy::Always, self.caller).map(|_| true)
    }

    /// The lock is taken after the answer, so that an open prompt holds nobody up. The caller must
    /// therefore check that its plan still stands.
    pub(super) fn approve(&self, plan: &str, risk: Risk) -> Result<Change<'a>> {
        let own_programs = programs::describe(&self.settings, &self.place);
        let mut question = format!("{plan}\nRepository: {}.", text::file_name(&self.place.top));
        let folder = self.place.callers_folder();
        if !folder.is_empty() {
            question += &format!(" Paths start in its folder {}.", text::file_name(&folder));
        }
        if !own_programs.is_empty() {
            question += &format!(
                "\nGit may use this repository's own programs and settings, outside the sandbox: {}.",
                own_programs.join("; ")
            );
        }
        // A click is no consent to a program that nobody has seen, and must not skip it either.
        let needs_own_programs = match risk {
            Risk::Staging => programs::has_part_in_staging(&self.settings),
            _ => !own_programs.is_empty(),
        };
        let risk = self.risk_of_click(needs_own_programs, risk);
        let trust = if self.ask(question, risk)? { Trust::Approved } else { Trust::Unasked };

        git::lock(&self.place.common_dir);
        let now = Self::open_with(self.options.clone(), self.caller)?;
        let same = now.place == self.place
            && programs::describe(&now.settings, &now.place) == own_programs;
        still(same, "The repository's configuration")?;
        let overrides = programs::overrides(&now.settings, &now.place, trust);
        Ok(Change { repository: now, trust, overrides, own_programs })
    }

    /// A panel asks as well when its button `leaves_unsaid` something that the question has.
    pub(super) fn risk_of_click(&self, leaves_unsaid: bool, otherwise: Risk) -> Risk {
        if leaves_unsaid && self.caller.door == Door::Panel { Risk::AlwaysAsk } else { otherwise }
    }

    /// For a change that checks out other files. It would reach outside a workspace that is only a
    /// part of the repository, and could bring in configuration that the repository includes.
    pub(super) fn checkout_risk(&self, otherwise: Risk) -> Risk {
        let includes = self.settings.of_repository().any(|setting| setting.is("include*.path"));
        if includes || !self.place.prefix.is_empty() {
            Risk::AlwaysAsk
        } else {
            self.write_risk(otherwise)
        }
    }

    /// For a change that writes files: without its filter, git would stop half way.
    pub(super) fn write_risk(&self, otherwise: Risk) -> Risk {
        if programs::has_own_filter(&self.settings) { Risk::AlwaysAsk } else { otherwise }
    }
}

impl Change<'_> {
    pub fn git(&self, subcommand: &str) -> Command {
        let transports = (self.trust != Trust::Approved).then_some(BUILT_IN_TRANSPORTS);
        let command = Command::new(
            &self.repository.place.start,
            subcommand,
            &self.overrides,
            MAX_CHANGE_OUTPUT_BYTES,
        );
        // A partial clone would fetch by itself, with the repository's own `uploadpack`.
        let names_uploadpack = self
            .repository
            .settings
            .of_repository()
            .any(|setting| setting.is("remote.*.uploadpack"));
        let explicit = matches!(subcommand, "fetch" | "ls-remote" | "push");
        match transports {
            Some(_) if names_uploadpack && !explicit => command,
            _ => command.transports(transports),
        }
    }

    pub fn done(&self, summary: String) -> Done {
        let mut notes = Vec::new();
        // A panel asks whenever they have a part to play.
        let unasked = self.trust == Trust::Unasked && self.repository.caller.door != Door::Panel;
        if unasked && !self.own_programs.is_empty() {
            notes.push(format!(
                "Nobody was asked, so the repository's own programs did not run, and its risky settings were ignored: {}.",
                self.own_programs.join("; ")
            ));
        }
        Done { summary, changed: true, notes, ..Done::default() }
    }
}

/// Fails unless what was approved is still what would happen.
pub fn still(unchanged: bool, what: &str) -> Result<()> {
    if unchanged {
        return Ok(());
    }
    Err(Error::new(
        "changed-meanwhile",
        format!("{what} changed after this step was planned, so it was not carried out."),
        "Look at the new state, then call again.",
    ))
}

/// The first items, and how many more there are.
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MAX_LISTED);
    let list = items.take(MAX_LISTED).collect::<Vec<_>>().join(", ");
    if more == 0 { list } else { format!("{list} and {more} more") }
}
