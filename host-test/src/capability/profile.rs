//! Another program's credentials file and variables, as the call found them.

use super::store;
use crate::Machine;
use crate::bindings::{Source, tools};
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;

pub(crate) struct Profile {
    pub path: PathBuf,
    /// The variable's and the file's, the one in effect first.
    pub secrets: Vec<(String, Source)>,
    /// Or why the profile serves only for leak checks.
    pub address: Result<String, String>,
    layout: tools::Profile,
    values: BTreeMap<String, String>,
}

impl Profile {
    pub fn open(machine: &Machine, layout: &tools::Profile, default: Option<&str>) -> Self {
        let mut fault = default.is_none().then(|| "the binding has no origin".to_owned());
        let mut variable = |name: &str| {
            let (value, source) = machine.variable(name)?;
            if source == Source::ProjectEnv {
                fault = Some(format!("{name} comes from this project's .env"));
            }
            Some(value.trim().to_owned()).filter(|value| !value.is_empty())
        };
        let [folder, secret, address] =
            [&layout.folder_variable, &layout.secret.variable, &layout.address.variable]
                .map(|name| variable(name));
        let path =
            machine.user_home().join(folder.as_ref().unwrap_or(&layout.folder)).join(&layout.file);
        let text = read(&path).inspect_err(|cause| fault = Some(cause.clone())).unwrap_or_default();
        let values = entries(&text, &layout.section);

        let saved = values.get(&layout.secret.key).map(|value| (value.clone(), Source::File));
        let secrets = secret.map(|value| (value, Source::Env)).into_iter().chain(saved).collect();
        let address = address.as_ref().or(values.get(&layout.address.key)).map(String::as_str);
        let address = fault.map_or(Ok(address.or(default).unwrap_or_default().to_owned()), Err);
        Self { path, secrets, address, layout: layout.clone(), values }
    }

    pub fn open_values(&self) -> Vec<(String, String)> {
        self.values.clone().into_iter().filter(|(key, _)| self.is_open(key)).collect()
    }

    pub fn write(&mut self, changes: &[(String, Option<String>)]) -> Result<(), String> {
        let tools::Profile { section, secret, .. } = &self.layout;
        self.address.clone()?;
        for (key, value) in changes {
            let is_plain =
                value.iter().flat_map(|value| value.chars()).all(|c| c.is_ascii_graphic());
            if !is_plain || !(*key == secret.key || self.is_open(key)) {
                return Err(format!("{key} may not be set so"));
            }
        }
        let _lock = store::lock_folder_of(&self.path).map_err(|error| error.to_string())?;
        let text = read(&self.path)?;
        if entries(&text, section).get(&secret.key) != self.values.get(&secret.key) {
            return Err(format!("another process changed {} meanwhile", secret.key));
        }
        let text = changed(&text, section, changes);
        store::replace(&self.path, text.as_bytes()).map_err(|error| error.to_string())?;
        self.values = entries(&text, section);
        Ok(())
    }

    fn is_open(&self, key: &str) -> bool {
        self.layout.open_keys.iter().any(|open| open == key)
    }
}

fn read(path: &std::path::Path) -> Result<String, String> {
    match std::fs::read_to_string(path) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}').to_owned()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        Err(error) => Err(format!("{} cannot be read: {error}", path.display())),
    }
}

enum Meaning<'a> {
    Heading,
    Entry(String, &'a str),
    Other,
}

/// Lines above the first heading count as the section's. Names have no letter case.
fn parse<'a>(text: &'a str, section: &'a str) -> impl Iterator<Item = (&'a str, Meaning<'a>)> {
    let mut inside = true;
    text.lines().map(move |line| {
        let heading = line.trim().strip_prefix('[').and_then(|rest| rest.rsplit_once(']'));
        inside = heading.map_or(inside, |(name, _)| name.trim().eq_ignore_ascii_case(section));
        let meaning = match line.split_once(['=', ':']) {
            _ if !inside || line.trim().starts_with(['#', ';']) => Meaning::Other,
            _ if heading.is_some() => Meaning::Heading,
            Some((key, value)) => Meaning::Entry(key.trim().to_lowercase(), value.trim()),
            None => Meaning::Other,
        };
        (line, meaning)
    })
}

fn entries(text: &str, section: &str) -> BTreeMap<String, String> {
    let entry = |(_, meaning)| match meaning {
        Meaning::Entry(key, value) if !value.is_empty() => Some((key, value.to_owned())),
        _ => None,
    };
    parse(text, section).filter_map(entry).collect()
}

fn changed(text: &str, section: &str, changes: &[(String, Option<String>)]) -> String {
    let (mut lines, mut heading) = (Vec::new(), None);
    for (line, meaning) in parse(text, section) {
        match meaning {
            Meaning::Entry(key, _) if changes.iter().any(|(changed, _)| *changed == key) => {
                continue;
            }
            Meaning::Heading => heading = heading.or(Some(lines.len())),
            _ => {}
        }
        lines.push(line.to_owned());
    }
    if heading.is_none() {
        lines.insert(0, format!("[{section}]"));
    }
    let at = heading.unwrap_or(0) + 1;
    let set =
        changes.iter().filter_map(|(key, value)| Some(format!("{key} = {}", value.as_ref()?)));
    lines.splice(at..at, set);
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    lines.join(ending) + ending
}
