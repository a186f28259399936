//! Holds secrets, and never hands one to the guest.

use super::profile::Profile;
use crate::bindings::{Capabilities, Secret, Source, credentials, tools::Binding};
use crate::instance::Instance;
use memchr::memmem;
use std::collections::HashMap;
use url::Url;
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
            Secret::Profile(_) => return None,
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

    /// The one in effect comes first.
    pub(super) fn values_of(&self, binding: &Binding) -> Vec<(&str, Source)> {
        let tried = self.tried.iter().rev().filter(|(name, _)| *name == binding.name);
        let saved = self.profiles.get(&binding.name).into_iter().flat_map(|each| &each.secrets);
        tried
            .map(|(_, value)| (value.as_str(), Source::Other))
            .chain(saved.map(|(value, source)| (value.as_str(), *source)))
            .chain(self.machine.secrets.get(&binding.secret))
            .collect()
    }

    pub(super) fn origin_of(&self, binding: &Binding) -> Option<String> {
        let Some(profile) = self.profiles.get(&binding.name) else { return binding.origin.clone() };
        Some(Url::parse(profile.address.as_ref().ok()?).ok()?.origin().ascii_serialization())
    }

    fn profile(&mut self, name: &str) -> Result<&mut Profile, String> {
        self.profiles.get_mut(name).ok_or(format!("{name} is not a profile of the grant"))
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
            .flat_map(|binding| self.values_of(binding))
            .map(|(value, _)| value)
            .filter(|value| value.len() >= MIN_SEARCHED_BYTES)
    }
}

impl credentials::Host for Instance {
    fn find(&mut self, name: String) -> Result<Option<Source>> {
        self.enter(Capabilities::CREDENTIALS)?;
        let found = self.binding(&name).and_then(|bound| self.values_of(bound).first().copied());
        Ok(found.map(|(_, source)| source))
    }

    fn held_in(&mut self, bytes: Vec<u8>) -> Result<bool> {
        self.enter(Capabilities::CREDENTIALS)?;
        Ok(self.held().any(|value| memmem::find(&bytes, value.as_bytes()).is_some()))
    }

    fn hold(&mut self, name: String, value: String) -> Result<()> {
        self.enter(Capabilities::CREDENTIALS)?;
        self.tried.push((name, value));
        Ok(())
    }

    fn read_profile(&mut self, name: String) -> Result<Result<credentials::ProfileView, String>> {
        self.enter(Capabilities::CREDENTIALS)?;
        Ok(self.profile(&name).and_then(|profile| {
            Ok(credentials::ProfileView {
                address: profile.address.clone()?,
                path: profile.path.display().to_string(),
                values: profile.open_values(),
                hostname: "test-machine".into(),
                system: "Linux-6.1.0".into(),
            })
        }))
    }

    fn write_profile(
        &mut self,
        name: String,
        changes: Vec<(String, Option<String>)>,
    ) -> Result<Result<(), String>> {
        self.enter(Capabilities::CREDENTIALS)?;
        Ok(self.profile(&name).and_then(|profile| profile.write(&changes)))
    }
}
