//! Things that go wrong, aimed at chosen requests.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use super::{Request, Response};

pub type Responder = Arc<dyn Fn(&Request) -> Response + Send + Sync>;
type Hook = Arc<dyn Fn() + Send + Sync>;
type Filter = Arc<dyn Fn(&Request) -> bool + Send + Sync>;

#[derive(Clone)]
pub enum Effect {
    /// Serves the request as usual, so that only the fault's hooks act.
    Pass,
    /// Closes the connection without applying the request.
    Drop,
    /// Applies the request, then closes the connection.
    LoseReply,
    /// Answers with this instead of applying the request.
    Reply(Responder),
    /// Applies the request, then answers with this.
    ReplyAfter(Responder),
    /// Neither applies nor answers, and keeps the connection open.
    Stall,
    /// Applies the request, then keeps the connection open and silent.
    StallAfter,
    /// Applies the request, then sends a body that never ends.
    Endless,
    /// Applies the request, then answers this much later.
    Delay(Duration),
}

impl Effect {
    pub fn reply(response: Response) -> Self {
        Self::Reply(Arc::new(move |_| response.clone()))
    }

    /// An error status, with the request not applied.
    pub fn error(status: u16) -> Self {
        Self::reply(server_error(status))
    }

    /// An error status that hides a success.
    pub fn error_after(status: u16) -> Self {
        Self::ReplyAfter(Arc::new(move |_| server_error(status)))
    }

    pub(super) fn applies_request(&self) -> bool {
        !matches!(self, Self::Drop | Self::Reply(_) | Self::Stall)
    }
}

fn server_error(status: u16) -> Response {
    Response::json(status, &json!({ "message": "Server Error" }))
}

/// By default a fault hits the next request, once. Clones share their counts.
#[derive(Clone)]
pub struct Fault {
    pub(super) effect: Effect,
    pub(super) before: Vec<Hook>,
    pub(super) after: Vec<Hook>,
    filters: Vec<Filter>,
    nth: usize,
    times: usize,
    seen: Arc<AtomicUsize>,
    hits: Arc<AtomicUsize>,
}

impl Fault {
    pub fn new(effect: Effect) -> Self {
        Self {
            effect,
            before: Vec::new(),
            after: Vec::new(),
            filters: Vec::new(),
            nth: 1,
            times: 1,
            seen: Arc::default(),
            hits: Arc::default(),
        }
    }

    /// Only requests that pass this test, and every other one given.
    #[must_use]
    pub fn when(mut self, filter: impl Fn(&Request) -> bool + Send + Sync + 'static) -> Self {
        self.filters.push(Arc::new(filter));
        self
    }

    #[must_use]
    pub fn method(self, method: &str) -> Self {
        let method = method.to_owned();
        self.when(move |request| request.method.eq_ignore_ascii_case(&method))
    }

    /// Only requests whose decoded path contains `part`.
    #[must_use]
    pub fn path(self, part: &str) -> Self {
        let part = part.to_owned();
        self.when(move |request| request.decoded_path().contains(&part))
    }

    /// Only requests whose body contains `part`.
    #[must_use]
    pub fn body(self, part: &str) -> Self {
        let part = part.to_owned();
        self.when(move |request| request.text().contains(&part))
    }

    /// Starts at the `nth` matching request from now, counted from 1.
    #[must_use]
    pub fn nth(self, nth: usize) -> Self {
        Self { nth, ..self }
    }

    #[must_use]
    pub fn times(self, times: usize) -> Self {
        Self { times, ..self }
    }

    #[must_use]
    pub fn always(self) -> Self {
        self.times(usize::MAX)
    }

    /// Runs `hook` just before the request would be applied.
    #[must_use]
    pub fn before(mut self, hook: impl Fn() + Send + Sync + 'static) -> Self {
        self.before.push(Arc::new(hook));
        self
    }

    /// Runs `hook` just after that, before the client hears anything.
    #[must_use]
    pub fn after(mut self, hook: impl Fn() + Send + Sync + 'static) -> Self {
        self.after.push(Arc::new(hook));
        self
    }

    /// How many requests it has hit. Assert this, or a test may pass with no fault at all.
    pub fn hits(&self) -> usize {
        self.hits.load(Ordering::SeqCst)
    }

    fn is_due(&self, request: &Request) -> bool {
        self.hits() < self.times
            && self.filters.iter().all(|filter| filter(request))
            && self.seen.fetch_add(1, Ordering::SeqCst) + 1 >= self.nth
    }
}

/// Every fault counts the request; the first one that is due hits it.
pub(super) fn choose(faults: &[Fault], request: &Request) -> Option<Fault> {
    let due: Vec<_> = faults.iter().filter(|fault| fault.is_due(request)).collect();
    let fault = *due.first()?;
    fault.hits.fetch_add(1, Ordering::SeqCst);
    Some(fault.clone())
}
