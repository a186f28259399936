//! Asks a scripted person.

use crate::bindings::{Answer, Capabilities, approval};
use crate::instance::Instance;
use std::sync::Arc;
use wasmtime::Result;

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: String,
    pub person_only: bool,
}

#[derive(Clone)]
pub enum Approver {
    Allows,
    Refuses,
    /// There is nobody to ask.
    Absent,
    /// `--yes`, with nobody to ask.
    InAdvance,
    Scripted(Arc<dyn Fn(&Question) -> Answer + Send + Sync>),
}

impl Approver {
    /// A person who reads the question, and may act before answering.
    pub fn scripted(answer: impl Fn(&Question) -> Answer + Send + Sync + 'static) -> Self {
        Self::Scripted(Arc::new(answer))
    }

    fn answer(&self, question: &Question) -> Answer {
        match self {
            Self::InAdvance if question.person_only => Answer::Unavailable,
            Self::Allows | Self::InAdvance => Answer::Allowed,
            Self::Refuses => Answer::Refused,
            Self::Absent => Answer::Unavailable,
            Self::Scripted(answer) => answer(question),
        }
    }
}

impl approval::Host for Instance {
    fn ask(&mut self, text: String, person_only: bool) -> Result<Answer> {
        self.enter(Capabilities::APPROVAL)?;
        self.machine.secrets.assert_not_in("a question", &text);
        let question = Question { text, person_only };
        self.machine.note(|record| record.questions.push(question.clone()));
        Ok(self.wait(|instance| instance.machine.approver.answer(&question)))
    }
}
