//! Holds secrets, and never hands one to the guest.

use crate::bindings::{Capabilities, Secret, Source, credentials, tools::Binding};
use crate::instance::Instance;
use memchr::memmem;
use std::collections::HashMap;
use wasmtime::Result;

/// A shorter value would be found in innocent text.
const MIN_SEARCHED_BYTES: usize = 8;

#[derive(Clone, Default)]
pub struct Secrets {
    pub named: HashMap<String, (String, Source)>,
    pub github_cli: HashMap<String, String>,
}

impl Secrets {
    pub fn get(&self, secret: &Secret) -> Option<(&str, Source)> {
        let (value, source) = match secret {
            Secret::Named(name) => self.named.get(name).map(|(value, source)| (value, *source))?,
            Secret::GithubCli(host) => (self.github_cli.get(host)?, Source::GithubCli),
        };
        (!value.is_empty()).then_some((value, source))
    }

    /// Fails the test if `text` holds any of the machine's secrets, granted or not.
    pub fn assert_not_in(&self, place: &str, text: &str) {
        let named = self.named.iter().map(|(name, (value, _))| (name, value));
        for (name, value) in named.chain(&self.github_cli) {
            let leaked = value.len() >= MIN_SEARCHED_BYTES && text.contains(value);
            assert!(!leaked, "the secret {name} leaked into {place}: {text}");
        }
    }
}

impl Instance {
    pub(super) fn binding(&self, name: &str) -> Option<&Binding> {
        self.grant.bindings.iter().find(|binding| binding.name == name)
    }

    /// Overwrites each byte of each held value with `*`.
    pub(super) fn blank(&self, bytes: &mut [u8]) {
        // Find all before blanking any: one value may contain or overlap another.
        let found: Vec<_> = self
            .held()
            .flat_map(|value| memmem::find_iter(bytes, value).map(|at| at..at + value.len()))
            .collect();
        for range in found {
            bytes[range].fill(b'*');
        }
    }

    fn held(&self) -> impl Iterator<Item = &str> {
        let bindings = self.grant.bindings.iter();
        bindings
            .filter_map(|binding| self.machine.secrets.get(&binding.secret))
            .map(|(value, _)| value)
            .filter(|value| value.len() >= MIN_SEARCHED_BYTES)
    }
}

impl credentials::Host for Instance {
    fn find(&mut self, name: String) -> Result<Option<Source>> {
        self.enter(Capabilities::CREDENTIALS)?;
        let found = self.binding(&name).and_then(|bound| self.machine.secrets.get(&bound.secret));
        Ok(found.map(|(_, source)| source))
    }

    fn held_in(&mut self, bytes: Vec<u8>) -> Result<bool> {
        self.enter(Capabilities::CREDENTIALS)?;
        Ok(self.held().any(|value| memmem::find(&bytes, value.as_bytes()).is_some()))
    }
}
