//! Import maps, which give every module one address without touching the modules.

use serde_json::{Map, Value};

use crate::address::{Address, is_path_specifier};
use crate::scan::Outline;
use crate::splice::Splice;

#[derive(Clone, Default, PartialEq)]
pub struct ImportMap(Map<String, Value>);

impl ImportMap {
    /// The document's first map, or an empty one. `None` if it is not valid.
    pub fn of(html: &str, outline: &Outline) -> Option<Self> {
        let Some(json) = outline.import_maps.first() else { return Some(Self::default()) };
        let map: Map<String, Value> = serde_json::from_str(&html[json.clone()]).ok()?;
        map.get("imports").is_none_or(Value::is_object).then_some(Self(map))
    }

    /// The specifiers, scoped or not, that are mapped to local addresses.
    pub fn local_entries(&self) -> Vec<(String, Address)> {
        let mut entries = Vec::new();
        self.clone().update(|specifier, address| {
            entries.push((specifier.to_owned(), address.clone()));
            Change::Keep
        });
        entries
    }

    /// Offers each local entry to `change`.
    pub fn update(&mut self, mut change: impl FnMut(&str, &Address) -> Change) {
        let tables = self.0.iter_mut().flat_map(|(key, value)| match (key.as_str(), value) {
            ("imports", imports) => vec![imports],
            ("scopes", Value::Object(scopes)) => scopes.values_mut().collect(),
            _ => Vec::new(),
        });
        for table in tables.filter_map(Value::as_object_mut) {
            table.retain(|specifier, value| {
                let path = value.as_str().filter(|address| is_path_specifier(address));
                match path.and_then(Address::parse).map(|address| change(specifier, &address)) {
                    Some(Change::Remove) => return false,
                    Some(Change::Set(address)) => *value = address.into(),
                    Some(Change::Keep) | None => {}
                }
                true
            });
        }
    }

    /// Maps `specifier`, unless the author has.
    pub fn add(&mut self, specifier: String, address: String) {
        if let Value::Object(imports) = self.0.entry("imports").or_insert_with(|| Map::new().into())
        {
            imports.entry(specifier).or_insert(address.into());
        }
    }

    /// Puts the map in place of the document's own, or before its first script.
    pub fn write(self, outline: &Outline, splice: &mut Splice) {
        let json = Value::Object(self.0).to_string().replace('<', "\\u003c");
        if let Some(own) = outline.import_maps.first() {
            splice.replace(own.clone(), json);
        } else if let Some(at) = outline.first_script {
            splice.insert(at, format!("<script type=\"importmap\">{json}</script>"));
        }
    }
}

pub enum Change {
    Keep,
    Set(String),
    Remove,
}

/// Whether a content security policy lets an inline script, and so an import map, take effect.
pub fn is_allowed_by(policy: &str) -> bool {
    let policy = policy.to_ascii_lowercase();
    let sources = ["script-src-elem", "script-src", "default-src"].iter().find_map(|name| {
        policy.split(';').find(|directive| directive.split_whitespace().next() == Some(name))
    });
    sources.is_none_or(|sources| {
        let overrides = ["'nonce-", "'sha", "'strict-dynamic'"];
        sources.contains("'unsafe-inline'")
            && !overrides.iter().any(|source| sources.contains(source))
    })
}
