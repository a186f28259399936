//! One export call: a fresh instance, with its grant and its limits.

use crate::bindings::{Capabilities, Grant, Probe, Secret};
use crate::capability::git::RepositoryLock;
use crate::capability::profile::Profile;
use crate::engine::{ENGINE, Wasm};
use crate::{Cause, Machine, Trap};
use std::collections::HashMap;
use std::time::{Duration, Instant};
use wasmtime::component::{self, ResourceTable};
use wasmtime::{ResourceLimiter, Result, Store, UpdateDeadline};
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

const MAX_STDERR_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub memory_bytes: usize,
    /// For the guest's own running time: approvals, sleeps, fetches and diagrams do not count.
    pub deadline: Duration,
    /// Shortens every request's `stall-ms` to at most this.
    pub stall: Duration,
    /// Kills a call just before its host call of this number, counting from 1.
    pub kill_at_host_call: Option<usize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory_bytes: 1 << 30,
            deadline: Duration::from_secs(60),
            stall: Duration::MAX,
            kill_at_host_call: None,
        }
    }
}

pub(crate) struct Instance {
    pub machine: Machine,
    pub grant: Grant,
    pub repository_lock: Option<RepositoryLock>,
    pub profiles: HashMap<String, Profile>,
    /// Bindings and the values that the guest gave them.
    pub tried: Vec<(String, String)>,
    host_calls: usize,
    started: Instant,
    paused: Duration,
    wasi: WasiCtx,
    resources: ResourceTable,
}

pub(crate) fn no_grant() -> Grant {
    Grant {
        capabilities: Capabilities::empty(),
        origins: Vec::new(),
        probe: Probe::Nowhere,
        bindings: Vec::new(),
        areas: Vec::new(),
        programs: None,
    }
}

impl Instance {
    /// Instantiates `wasm`, lets `export` call it, and throws the instance away.
    pub fn run<T>(
        wasm: Wasm,
        machine: &Machine,
        grant: Grant,
        export: impl FnOnce(&mut Store<Self>, &component::Instance) -> Result<T>,
    ) -> Result<T, Trap> {
        let linked = wasm.linked();
        let stderr = MemoryOutputPipe::new(MAX_STDERR_BYTES);
        let wasi =
            WasiCtx::builder().stderr(stderr.clone()).allow_tcp(false).allow_udp(false).build();
        let profiles = grant.bindings.iter().filter_map(|binding| {
            let Secret::Profile(layout) = &binding.secret else { return None };
            Some((binding.name.clone(), Profile::open(machine, layout, binding.origin.as_deref())))
        });
        let instance = Self {
            profiles: profiles.collect(),
            tried: Vec::new(),
            machine: machine.clone(),
            grant,
            repository_lock: None,
            host_calls: 0,
            started: Instant::now(),
            paused: Duration::ZERO,
            wasi,
            resources: ResourceTable::new(),
        };

        let mut store = Store::new(&ENGINE, instance);
        store.limiter(|instance| &mut instance.machine.limits);
        store.set_hostcall_fuel(machine.limits.memory_bytes);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|store| store.data().check_deadline());

        let result = linked.instantiate(&mut store).and_then(|guest| export(&mut store, &guest));
        result.map_err(|error| Trap {
            cause: error.downcast_ref().copied().unwrap_or(Cause::Crashed),
            detail: format!("{}{error:?}", String::from_utf8_lossy(&stderr.contents())),
        })
    }

    /// Every import starts here.
    pub fn enter(&mut self, needed: Capabilities) -> Result<(), Cause> {
        self.host_calls += 1;
        if self.machine.limits.kill_at_host_call == Some(self.host_calls) {
            return Err(Cause::Killed);
        }
        if !self.grant.capabilities.contains(needed) {
            return Err(Cause::NotGranted(needed));
        }
        Ok(())
    }

    /// Waits with the deadline paused.
    pub fn wait<T>(&mut self, wait: impl FnOnce(&Self) -> T) -> T {
        let since = Instant::now();
        let result = wait(self);
        self.paused += since.elapsed();
        result
    }

    fn check_deadline(&self) -> Result<UpdateDeadline> {
        if self.started.elapsed() > self.machine.limits.deadline + self.paused {
            return Err(Cause::Deadline.into());
        }
        Ok(UpdateDeadline::Continue(1))
    }
}

impl WasiView for Instance {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.resources }
    }
}

impl ResourceLimiter for Limits {
    fn memory_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        if desired > self.memory_bytes { Err(Cause::MemoryCap.into()) } else { Ok(true) }
    }

    fn table_growing(&mut self, _: usize, _: usize, _: Option<usize>) -> Result<bool> {
        Ok(true)
    }
}
