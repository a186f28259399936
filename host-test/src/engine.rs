//! Finds and compiles the components, once for the process and once on disk.

use crate::bindings::Pages;
use crate::instance::Instance;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;
use std::{env, thread};
use wasmtime::component::{Component, HasSelf, InstancePre, Linker};
use wasmtime::{Cache, CacheConfig, Config, Engine, Result};

/// How often running guests are checked against their deadlines.
const TICK: Duration = Duration::from_millis(20);

pub(crate) static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| start_engine().expect("wasmtime starts"));

fn start_engine() -> Result<Engine> {
    let mut cache = CacheConfig::new();
    cache.with_directory(target_folder().join("wasmtime-cache"));
    let engine =
        Engine::new(Config::new().epoch_interruption(true).cache(Some(Cache::new(cache)?)))?;
    let ticking = engine.clone();
    thread::spawn(move || {
        loop {
            thread::sleep(TICK);
            ticking.increment_epoch();
        }
    });
    Ok(engine)
}

fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target")
}

/// A built component.
#[derive(Clone, Copy, Debug)]
pub enum Wasm {
    Pages,
    Diagram,
    Probe,
}

impl Wasm {
    /// The interfaces that the component imports, sorted and without versions.
    pub fn imports(self) -> Vec<String> {
        let component = self.linked().component().component_type();
        let mut names: Vec<_> = component
            .imports(&ENGINE)
            .map(|(name, _)| name.split_once('@').map_or(name, |(name, _)| name).to_owned())
            .collect();
        names.sort();
        names
    }

    pub(crate) fn linked(self) -> &'static InstancePre<Instance> {
        static LINKED: [OnceLock<InstancePre<Instance>>; 3] = [const { OnceLock::new() }; 3];
        LINKED[self as usize].get_or_init(|| {
            let path = self.path();
            link(&path).unwrap_or_else(|error| panic!("cannot load {}: {error:?}", path.display()))
        })
    }

    fn path(self) -> PathBuf {
        let in_target = |path| target_folder().join("wasm32-wasip2").join(path);
        let (variable, built) = match self {
            Self::Pages => {
                ("DSH_PAGES_WASM", target_folder().with_file_name("dist").join("dsh_pages.wasm"))
            }
            Self::Diagram => {
                ("DSH_PAGES_DIAGRAM_WASM", in_target("diagram/dsh_pages_diagram.wasm"))
            }
            Self::Probe => ("DSH_PAGES_PROBE_WASM", in_target("release/dsh_pages_probe.wasm")),
        };
        let path = env::var_os(variable).map_or(built, PathBuf::from);
        assert!(
            path.is_file(),
            "{} is missing. Run `node scripts/build.ts --probe`, or set {variable} to a built file.",
            path.display()
        );
        path
    }
}

fn link(path: &Path) -> Result<InstancePre<Instance>> {
    let mut linker = Linker::new(&ENGINE);
    wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
    Pages::add_to_linker::<_, HasSelf<_>>(&mut linker, |instance| instance)?;
    linker.instantiate_pre(&Component::from_file(&ENGINE, path)?)
}
