//! What a server was asked, what it answered, and in which order.

use std::fmt;
use std::ops::Deref;

use serde_json::{Value, json};

use super::{Request, Response};

#[derive(Clone, Debug)]
pub struct Exchange {
    pub request: Request,
    /// None if the reply was lost, never ended or is still due.
    pub response: Option<Response>,
    /// Whether the service saw the request.
    pub applied: bool,
    /// Whether a fault hit the request.
    pub faulted: bool,
    /// Starts and ends are numbered by one counter, which gives their order.
    pub started: u64,
    pub ended: Option<u64>,
}

impl Exchange {
    pub fn status(&self) -> Option<u16> {
        self.response.as_ref().map(|response| response.status)
    }
}

/// Exchanges in the order that they started. Prints as one line each.
#[derive(Clone, Debug, Default)]
pub struct Log(pub(super) Vec<Exchange>);

impl Log {
    /// Serial round trips: the longest chain in which each request started after the one
    /// before it had ended. See [`Server::record`](super::Server::record).
    pub fn waves(&self) -> usize {
        self.wave_numbers().into_iter().max().unwrap_or(0)
    }

    /// The wave of each exchange, counted from 1.
    pub fn wave_numbers(&self) -> Vec<usize> {
        let mut numbers: Vec<usize> = Vec::new();
        for exchange in &self.0 {
            let earlier = self.0.iter().zip(&numbers);
            let finished = earlier.filter(|(e, _)| e.ended.is_some_and(|at| at < exchange.started));
            let previous = finished.map(|(_, &number)| number).max().unwrap_or(0);
            numbers.push(previous + 1);
        }
        numbers
    }

    /// The form that `host-test/support/openapi.mjs` checks. Bodies are given as text.
    pub fn to_json(&self) -> Value {
        let describe = |(exchange, wave): (&Exchange, usize)| {
            let Exchange { request, response, applied, faulted, started, ended } = exchange;
            let response = response.as_ref().map(|Response { status, headers, body }| {
                json!({ "status": status, "headers": headers, "body": String::from_utf8_lossy(body) })
            });
            json!({
                "method": request.method, "path": request.path, "query": request.query,
                "headers": request.headers, "body": request.text(), "response": response,
                "applied": applied, "faulted": faulted,
                "started": started, "ended": ended, "wave": wave,
            })
        };
        self.0.iter().zip(self.wave_numbers()).map(describe).collect()
    }

    /// The part of the log after its first `count` exchanges.
    #[must_use]
    pub fn since(&self, count: usize) -> Self {
        Self(self.0[count..].to_vec())
    }
}

impl Deref for Log {
    type Target = [Exchange];

    fn deref(&self) -> &[Exchange] {
        &self.0
    }
}

impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (exchange, wave) in self.0.iter().zip(self.wave_numbers()) {
            let Request { method, path, body, .. } = &exchange.request;
            let status = exchange.status().map_or("no reply".into(), |status| status.to_string());
            let fault = if exchange.faulted { " (fault)" } else { "" };
            writeln!(f, "wave {wave}: {method} {path} [{} bytes] -> {status}{fault}", body.len())?;
        }
        Ok(())
    }
}
