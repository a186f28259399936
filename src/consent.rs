//! Read, plan, ask, apply: what changes anything takes an [`Approved`] plan, and only this module
//! makes one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    host::{
        Caller, Door,
        approval::{self, Answer},
    },
    wording,
};

/// For the question about a public page whose source has a private one.
pub const WAS_PRIVATE: &str = "It was published privately before, and this page is not encrypted.";

/// What fits an approval box or a terminal without scrolling.
const QUESTION_LENGTH: usize = 600;

pub trait Plan {
    /// Everything that will happen, with lists of files cut to keep it near `room` characters. It
    /// must read well with its line breaks collapsed.
    fn question(&self, room: usize) -> String;

    /// Whether a panel's button says all that the question does, so that the click is the answer.
    fn click_is_enough(&self) -> bool {
        false
    }
}

/// A plan that is no more than its question.
pub struct Question(pub String);

impl Plan for Question {
    fn question(&self, _room: usize) -> String {
        self.0.clone()
    }
}

/// A plan that can no longer be changed.
pub struct Approved<P>(P);

impl<P> std::ops::Deref for Approved<P> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.0
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Policy {
    #[default]
    UnlessFullAccess,
    Always,
    Off,
}

pub fn approve<P: Plan>(plan: P, policy: Policy, caller: &Caller) -> Result<Approved<P>> {
    let waived = match policy {
        _ if caller.door == Door::Panel => plan.click_is_enough(),
        Policy::UnlessFullAccess => has_full_access(caller),
        Policy::Always => false,
        Policy::Off => true,
    };
    if waived {
        return Ok(Approved(plan));
    }
    // A panel's dialog scrolls, so it has room for every file.
    let room = if caller.door == Door::Panel { usize::MAX } else { QUESTION_LENGTH };
    match approval::ask(&plan.question(room), false) {
        Answer::Allowed => Ok(Approved(plan)),
        Answer::Refused if !prompts_are_off(caller) => Err(refused()),
        Answer::Refused | Answer::Unavailable => Err(Error::new(
            "approval-unavailable",
            "This needs approval and there is nobody to ask, so nothing was changed.",
            wording::for_person(
                "Use a session that can ask for approval, or have the user change the approval option.",
                wording::for_panel("Run it in a terminal, or pass --yes.", "Repeat the step."),
            ),
        )),
    }
}

/// Asks what only a person may answer: no policy, Full access or `--yes` stands in for them.
pub fn person_allows(question: &str, caller: &Caller) -> bool {
    require_person(question, caller).is_ok()
}

/// As [`person_allows`], with an error that tells a refusal from there being nobody to ask.
pub fn require_person(question: &str, caller: &Caller) -> Result<()> {
    let answer =
        if prompts_are_off(caller) { Answer::Unavailable } else { approval::ask(question, true) };
    match answer {
        Answer::Allowed => Ok(()),
        Answer::Refused => Err(refused()),
        Answer::Unavailable => Err(Error::new(
            "approval-unavailable",
            "Only a person may allow this and there is nobody to ask, so nothing was changed.",
            wording::user_must("answer a prompt, in a terminal or in a session that can ask."),
        )),
    }
}

fn refused() -> Error {
    Error::new(
        "approval-refused",
        wording::for_person(
            "The user did not approve, so nothing was changed.",
            "It was not approved, so nothing was changed.",
        ),
        wording::for_person(
            "Ask the user what they want instead; do not repeat the call.",
            wording::for_panel(
                "Answer y to go ahead.",
                "To go ahead, repeat the step and allow it.",
            ),
        ),
    )
}

fn prompts_are_off(caller: &Caller) -> bool {
    caller.approval_policy.as_deref() == Some("never")
}

fn has_full_access(caller: &Caller) -> bool {
    caller.sandbox_mode.as_deref() == Some("danger-full-access")
        && matches!(caller.approval_policy.as_deref(), None | Some("never"))
}
