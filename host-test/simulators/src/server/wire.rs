//! The way of one request: over the link, past the faults, to the service and into the log.

use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use http_body_util::{BodyExt, Either, Full};
use hyper::body::{Body, Bytes, Frame, Incoming};
use tokio::time::{Instant, sleep, sleep_until};

use super::fault::{self, Responder};
use super::{Effect, Exchange, Fault, Request, Response};
use crate::lock;

/// The settle time is counted in ticks, so that it stretches when the machine is busy.
const TICK: Duration = Duration::from_millis(5);

pub(super) struct Wire {
    pub service: Responder,
    pub conditions: Mutex<Conditions>,
    pub faults: Mutex<Vec<Fault>>,
    pub traffic: Mutex<Traffic>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Conditions {
    pub latency: Duration,
    pub upload_bytes_per_second: Option<u64>,
    pub settle: Duration,
}

#[derive(Default)]
pub(super) struct Traffic {
    pub exchanges: Vec<Exchange>,
    /// Counts connections, starts, pieces of bodies and ends.
    clock: u64,
    last_arrival: u64,
    link_free_at: Option<Instant>,
}

impl Traffic {
    pub fn note_arrival(&mut self) -> u64 {
        self.clock += 1;
        self.last_arrival = self.clock;
        self.clock
    }
}

/// A request's place in the log. Dropping it, also when the client hangs up, marks the end.
struct Entry {
    wire: Arc<Wire>,
    started: u64,
}

impl Entry {
    fn open(wire: &Arc<Wire>, request: Request) -> Self {
        let mut traffic = lock(&wire.traffic);
        let started = traffic.note_arrival();
        traffic.exchanges.push(Exchange {
            request,
            response: None,
            applied: false,
            faulted: false,
            started,
            ended: None,
        });
        Self { wire: wire.clone(), started }
    }

    fn update(&self, change: impl FnOnce(&mut Exchange, u64)) {
        let traffic = &mut *lock(&self.wire.traffic);
        traffic.clock += 1;
        // It is gone if the log was cleared meanwhile.
        if let Some(exchange) = traffic.exchanges.iter_mut().rfind(|e| e.started == self.started) {
            change(exchange, traffic.clock);
        }
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.update(|exchange, now| exchange.ended = Some(now));
    }
}

type Reply = hyper::Response<Either<Full<Bytes>, Endless>>;

impl Wire {
    /// An error makes hyper close the connection without a word.
    pub async fn carry(
        self: Arc<Self>,
        incoming: hyper::Request<Incoming>,
        port: u16,
    ) -> io::Result<Reply> {
        let conditions = *lock(&self.conditions);
        let (head, body) = incoming.into_parts();
        let text = |value: &[u8]| String::from_utf8_lossy(value).into_owned();
        let mut request = Request {
            method: head.method.to_string(),
            path: head.uri.path().into(),
            query: head.uri.query().unwrap_or_default().into(),
            headers: head.headers.iter().map(|(k, v)| (k.to_string(), text(v.as_ref()))).collect(),
            body: Bytes::new(),
            port,
        };
        let entry = Entry::open(&self, request.clone());
        request.body = self.upload(body, conditions.upload_bytes_per_second).await?;

        let fault = fault::choose(&lock(&self.faults), &request);
        let faulted = fault.is_some();
        let fault = fault.unwrap_or_else(|| Fault::new(Effect::Pass));
        let effect = fault.effect.clone();
        entry.update(|exchange, _| {
            exchange.request.body = request.body.clone();
            exchange.faulted = faulted;
        });

        pause(conditions.latency / 2).await;
        entry.update(|exchange, _| exchange.applied = effect.applies_request());
        let service = self.service.clone();
        let response = tokio::task::spawn_blocking(move || apply(&service, &fault, &request))
            .await
            .unwrap_or_else(|panic| Some(Response::bytes(501, "text/plain", panic.to_string())));
        pause(conditions.latency / 2).await;
        self.settle(conditions.settle).await;

        match effect {
            Effect::Stall | Effect::StallAfter => std::future::pending().await,
            Effect::Endless => return Ok(hyper::Response::new(Either::Right(Endless))),
            Effect::Delay(delay) => sleep(delay).await,
            _ => {}
        }
        let response = response.ok_or(io::ErrorKind::ConnectionAborted)?;
        entry.update(|exchange, _| exchange.response = Some(response.clone()));
        let mut reply = hyper::Response::builder().status(response.status);
        for (name, value) in response.headers {
            reply = reply.header(name, value);
        }
        reply.body(Either::Left(Full::new(response.body))).map_err(io::Error::other)
    }

    /// Concurrent uploads share one link.
    async fn upload(&self, mut body: Incoming, bytes_per_second: Option<u64>) -> io::Result<Bytes> {
        let mut received = Vec::new();
        while let Some(frame) = body.frame().await {
            let Ok(data) = frame.map_err(io::Error::other)?.into_data() else { continue };
            received.extend_from_slice(&data);
            lock(&self.traffic).note_arrival();
            if let Some(rate) = bytes_per_second {
                sleep_until(self.book_link(data.len() as f64 / rate as f64)).await;
            }
        }
        Ok(received.into())
    }

    fn book_link(&self, seconds: f64) -> Instant {
        let free_at = &mut lock(&self.traffic).link_free_at;
        let now = Instant::now();
        let start = free_at.map_or(now, |at| at.max(now));
        *free_at.insert(start + Duration::from_secs_f64(seconds))
    }

    /// Waits until nothing has arrived for `settle`.
    async fn settle(&self, settle: Duration) {
        let mut quiet = Duration::ZERO;
        let mut seen = lock(&self.traffic).last_arrival;
        while quiet < settle {
            sleep(TICK).await;
            let latest = lock(&self.traffic).last_arrival;
            quiet = if latest == seen { quiet + TICK } else { Duration::ZERO };
            seen = latest;
        }
    }
}

fn apply(service: &Responder, fault: &Fault, request: &Request) -> Option<Response> {
    fault.before.iter().for_each(|hook| hook());
    let response = fault.effect.applies_request().then(|| service(request));
    fault.after.iter().for_each(|hook| hook());
    match &fault.effect {
        Effect::Reply(responder) | Effect::ReplyAfter(responder) => Some(responder(request)),
        Effect::LoseReply => None,
        _ => response,
    }
}

/// Tokio rounds even a zero sleep up to a millisecond.
async fn pause(duration: Duration) {
    if !duration.is_zero() {
        sleep(duration).await;
    }
}

/// White space for ever, which a JSON parser never rejects.
pub(super) struct Endless;

impl Body for Endless {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        static SPACES: [u8; 65_536] = [b' '; 65_536];
        Poll::Ready(Some(Ok(Frame::data(Bytes::from_static(&SPACES)))))
    }
}
