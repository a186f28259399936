//! Faults as JSON.

use std::sync::Arc;
use std::time::Duration;

use dsh_pages_simulators::github::{RateLimit, is_write, moves_branch};
use dsh_pages_simulators::{Effect, Fault, Response};
use serde::Deserialize;
use serde_json::Value;

use crate::control::{Command, Control};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct FaultSpec {
    effect: EffectSpec,
    method: Option<String>,
    path: Option<String>,
    body: Option<String>,
    only: Option<Kind>,
    nth: Option<usize>,
    times: Option<usize>,
    #[serde(default)]
    always: bool,
    #[serde(default)]
    before: Vec<Value>,
    #[serde(default)]
    after: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Reads,
    Writes,
    BranchMoves,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum EffectSpec {
    Pass,
    Drop,
    LoseReply,
    Error(u16),
    ErrorAfter(u16),
    Reply { status: u16, body: Value },
    RateLimit(RateLimit),
    Stall,
    StallAfter,
    Endless,
    DelayMs(u64),
}

impl From<EffectSpec> for Effect {
    fn from(spec: EffectSpec) -> Self {
        match spec {
            EffectSpec::Pass => Self::Pass,
            EffectSpec::Drop => Self::Drop,
            EffectSpec::LoseReply => Self::LoseReply,
            EffectSpec::Error(status) => Self::error(status),
            EffectSpec::ErrorAfter(status) => Self::error_after(status),
            EffectSpec::Reply { status, body } => Self::reply(Response::json(status, &body)),
            EffectSpec::RateLimit(limit) => limit.effect(),
            EffectSpec::Stall => Self::Stall,
            EffectSpec::StallAfter => Self::StallAfter,
            EffectSpec::Endless => Self::Endless,
            EffectSpec::DelayMs(delay) => Self::Delay(Duration::from_millis(delay)),
        }
    }
}

impl FaultSpec {
    pub fn build(self, control: &Arc<Control>) -> serde_json::Result<Fault> {
        let times = if self.always { usize::MAX } else { self.times.unwrap_or(1) };
        let mut fault = Fault::new(self.effect.into()).nth(self.nth.unwrap_or(1)).times(times);
        if let Some(method) = &self.method {
            fault = fault.method(method);
        }
        if let Some(path) = &self.path {
            fault = fault.path(path);
        }
        if let Some(body) = &self.body {
            fault = fault.body(body);
        }
        fault = match self.only {
            Some(Kind::Reads) => fault.when(|request| !is_write(request)),
            Some(Kind::Writes) => fault.when(is_write),
            Some(Kind::BranchMoves) => fault.when(moves_branch),
            None => fault,
        };
        Ok(fault.before(hook(control, self.before)?).after(hook(control, self.after)?))
    }
}

/// Runs control commands. They are checked now, so that a typing mistake shows at once.
fn hook(
    control: &Arc<Control>,
    commands: Vec<Value>,
) -> serde_json::Result<impl Fn() + Send + Sync + use<>> {
    commands.iter().try_for_each(|command| Command::deserialize(command).map(drop))?;
    let control = Arc::downgrade(control);
    Ok(move || {
        let Some(control) = control.upgrade() else { return };
        for command in &commands {
            control.run(command.clone()).expect("the fault's command runs");
        }
    })
}
