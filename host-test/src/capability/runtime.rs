//! Time, randomness and progress.

use crate::bindings::{Capabilities, runtime};
use crate::instance::Instance;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, UNIX_EPOCH};
use wasmtime::Result;

// A virtual sleep still takes a little real time, so that racing writers spread out.
const SPEED_UP: u32 = 50;
const LONGEST_NAP: Duration = Duration::from_millis(40);

/// The real time, plus all that sleeps have skipped. Clones tell the same time.
#[derive(Clone, Default)]
pub struct Clock {
    /// Whether a sleep really takes its whole length.
    pub real: bool,
    skipped_ms: Arc<AtomicU64>,
    on_skip: Option<Arc<dyn Fn(Duration) + Send + Sync>>,
}

impl Clock {
    /// Milliseconds since 1970.
    pub fn now(&self) -> u64 {
        let real = UNIX_EPOCH.elapsed().expect("it is after 1970");
        millis(real) + self.skipped_ms.load(Ordering::SeqCst)
    }

    pub fn advance(&self, time: Duration) {
        self.skipped_ms.fetch_add(millis(time), Ordering::SeqCst);
        self.announce(time);
    }

    /// Tells `listener` of every skip, so that a simulator's clock can keep up.
    pub fn on_skip(&mut self, listener: impl Fn(Duration) + Send + Sync + 'static) {
        self.on_skip = Some(Arc::new(listener));
    }

    fn sleep(&self, time: Duration) {
        let nap = if self.real { time } else { (time / SPEED_UP).min(LONGEST_NAP) };
        // Sleeps that overlap skip the same stretch of time once.
        let skipped = self.skipped_ms.load(Ordering::SeqCst) + millis(time) - millis(nap);
        thread::sleep(nap);
        let before = self.skipped_ms.fetch_max(skipped, Ordering::SeqCst);
        self.announce(Duration::from_millis(skipped.saturating_sub(before)));
    }

    fn announce(&self, skipped: Duration) {
        if let Some(listener) = &self.on_skip {
            listener(skipped);
        }
    }
}

fn millis(time: Duration) -> u64 {
    time.as_millis().try_into().expect("milliseconds fit 64 bits")
}

impl runtime::Host for Instance {
    fn now(&mut self) -> Result<u64> {
        self.enter(Capabilities::empty())?;
        Ok(self.machine.clock.now())
    }

    fn sleep(&mut self, ms: u32) -> Result<()> {
        self.enter(Capabilities::empty())?;
        let time = Duration::from_millis(ms.into());
        self.machine.note(|record| record.sleeps.push(time));
        self.wait(|instance| instance.machine.clock.sleep(time));
        Ok(())
    }

    fn random(&mut self, length: u32) -> Result<Vec<u8>> {
        self.enter(Capabilities::empty())?;
        let mut bytes = vec![0; length as usize];
        getrandom::fill(&mut bytes).expect("the system has randomness");
        Ok(bytes)
    }

    fn progress(&mut self, message: String) -> Result<()> {
        self.enter(Capabilities::empty())?;
        self.machine.secrets.assert_not_in("a progress message", &message);
        self.machine.note(|record| record.progress.push(message));
        Ok(())
    }
}
