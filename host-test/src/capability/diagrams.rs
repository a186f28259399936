//! Draws each diagram in a fresh instance of the second component, which is granted nothing.

use crate::Wasm;
use crate::bindings::{Capabilities, Diagram, diagrams};
use crate::instance::{Instance, no_grant};
use wasmtime::Result;

impl diagrams::Host for Instance {
    fn draw(&mut self, source: String, id: String) -> Result<Result<String, String>> {
        self.enter(Capabilities::DIAGRAMS)?;
        let drawn = self.wait(|instance| {
            Instance::run(Wasm::Diagram, &instance.machine, no_grant(), |store, guest| {
                let diagram = Diagram::new(&mut *store, guest)?;
                diagram.dsh_pages_diagrams().call_draw(store, &source, &id)
            })
        });
        // A diagram that traps costs the page that diagram alone.
        Ok(drawn.unwrap_or_else(|trap| Err(trap.cause.to_string())))
    }
}
