//! An HTTP server on loopback for synchronous tests, with a request log, latency and faults.
//! It knows nothing about the service behind it.

mod fault;
mod log;
mod message;
mod port;
mod wire;

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime};

pub use self::fault::{Effect, Fault, Responder};
pub use self::log::{Exchange, Log};
pub use self::message::{Headers, Request, Response};
use self::port::Port;
use self::wire::Wire;
use crate::lock;

/// How long [`Server::record`] waits for the rest of a wave.
pub const SETTLE: Duration = Duration::from_millis(200);

/// Runs on its own threads and stops when dropped.
pub struct Server {
    wire: Arc<Wire>,
    ports: Mutex<Vec<Port>>,
    handle: Handle,
    runtime: Option<Runtime>,
}

impl Server {
    /// A server with no port yet. `service` may block.
    pub fn new(service: impl Fn(&Request) -> Response + Send + Sync + 'static) -> io::Result<Self> {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let wire = Arc::new(Wire {
            service: Arc::new(service),
            conditions: Mutex::default(),
            faults: Mutex::default(),
            traffic: Mutex::default(),
        });
        let handle = runtime.handle().clone();
        Ok(Self { wire, ports: Mutex::default(), handle, runtime: Some(runtime) })
    }

    /// Listens on one more port of 127.0.0.1, any free one for 0, and returns its number.
    pub fn listen(&self, port: u16) -> io::Result<u16> {
        let mut port = Port::reserve(port)?;
        port.open(&self.handle, &self.wire)?;
        let number = port.number;
        lock(&self.ports).push(port);
        Ok(number)
    }

    pub fn log(&self) -> Log {
        Log(lock(&self.wire.traffic).exchanges.clone())
    }

    pub fn clear_log(&self) {
        lock(&self.wire.traffic).exchanges.clear();
    }

    /// Runs `action` and returns its traffic, ready for [`Log::waves`].
    ///
    /// Meanwhile replies are held until nothing has arrived for [`SETTLE`], so requests sent
    /// together overlap however quick the service is. The count can never be too low.
    pub fn record<T>(&self, action: impl FnOnce() -> T) -> (T, Log) {
        let earlier = self.log().len();
        let settle = lock(&self.wire.conditions).settle;
        self.set_settle(settle.max(SETTLE));
        let result = action();
        self.set_settle(settle);
        (result, self.log().since(earlier))
    }

    /// Holds each reply until nothing has arrived for this long.
    pub fn set_settle(&self, settle: Duration) {
        lock(&self.wire.conditions).settle = settle;
    }

    /// Adds this much to each round trip, half on the way in and half on the way out.
    pub fn set_latency(&self, latency: Duration) {
        lock(&self.wire.conditions).latency = latency;
    }

    /// Limits all uploads together. Ends the open connections.
    pub fn set_upload_limit(&self, bytes_per_second: Option<u64>) {
        lock(&self.wire.conditions).upload_bytes_per_second = bytes_per_second;
        self.set_reachable(false);
        self.set_reachable(true);
    }

    /// While it is unreachable, connections are refused, so a client knows that it sent nothing.
    pub fn set_reachable(&self, reachable: bool) {
        for port in lock(&self.ports).iter_mut() {
            let changed = match reachable {
                true => port.open(&self.handle, &self.wire),
                false => port.close(&self.handle),
            };
            changed.expect("the port is still ours");
        }
    }

    /// Returns the fault, for [`Fault::hits`].
    pub fn inject(&self, fault: Fault) -> Fault {
        lock(&self.wire.faults).push(fault.clone());
        fault
    }

    pub fn clear_faults(&self) {
        lock(&self.wire.faults).clear();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_timeout(Duration::from_secs(2));
        }
    }
}
