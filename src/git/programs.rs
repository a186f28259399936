//! Keeps git from running the programs that a repository names, while the user's own keep working.
//!
//! DSH does not sandbox what a plugin starts, and an agent can write `.git/config` and hooks.

use super::{
    command::without_logins,
    place::Place,
    settings::{Setting, Settings},
};
use crate::{
    host::workspace::{self, Failure},
    text,
};

pub type Overrides = Vec<(String, String)>;

pub const NO_HOOKS: &str = "/dev/null";

/// For every command, approved or not. Each submodule has a configuration of its own, so git never
/// enters one.
const ALWAYS: &[(&str, &str)] = &[
    ("core.fsmonitor", ""),
    ("core.quotePath", "false"),
    // What is shown and screened must be the objects that are sent.
    ("core.useReplaceRefs", "false"),
    ("color.ui", "false"),
    ("diff.autoRefreshIndex", "false"),
    ("diff.submodule", "short"),
    ("log.showSignature", "false"),
    ("status.submoduleSummary", "false"),
    ("submodule.recurse", "false"),
    ("fetch.recurseSubmodules", "no"),
    ("push.recurseSubmodules", "no"),
    // A pull moves the branch in its prompt, and no other.
    ("rebase.updateRefs", "false"),
    ("gc.auto", "0"),
    ("maintenance.auto", "false"),
];

/// Each key that can name a program or do as much harm, and a harmless value for when the user has none of their own.
const PROGRAM_KEYS: &[(&str, &str)] = &[
    ("filter.*.clean", ""),
    ("filter.*.smudge", ""),
    ("filter.*.process", ""),
    ("diff.external", "true"),
    ("diff.*.command", "true"),
    ("diff.*.textconv", "cat"),
    ("merge.*.driver", "false"),
    ("hook.*.command", "true"),
    ("gpg.program", "gpg"),
    ("gpg.openpgp.program", "gpg"),
    ("gpg.x509.program", "gpgsm"),
    ("gpg.ssh.program", "ssh-keygen"),
    ("gpg.ssh.defaultkeycommand", "false"),
    ("core.sshcommand", "ssh"),
    ("core.alternaterefscommand", "true"),
    ("pull.twohead", "recursive"),
    ("branch.*.mergeoptions", ""),
    // A line break in it would add an `exec` step.
    ("rebase.instructionformat", "%s"),
    // These would hand the user's login to a proxy, or write a file anywhere.
    ("http*.sslverify", "true"),
    ("http*.sslcainfo", ""),
    ("http*.sslcapath", ""),
    ("http*.savecookies", "false"),
    // Git LFS is the user's filter, but reads the repository's configuration.
    ("lfs.*.clean", "false"),
    ("lfs.*.smudge", "false"),
    ("lfs.*.path", "false"),
];

const CREDENTIAL_HELPER: &str = "credential*.helper";

/// Programs that no override can replace. [`super::remote`] and the list of transports stop them.
const TRANSPORT_KEYS: &[&str] =
    &["remote.*.uploadpack", "remote.*.receivepack", "remote.*.vcs", "core.gitproxy"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Reading,
    /// A change whose question nobody saw.
    Unasked,
    Approved,
}

pub fn overrides(settings: &Settings, place: &Place, trust: Trust) -> Overrides {
    let mut overrides = Overrides::new();
    let mut set = |key: &str, value: &str| overrides.push((key.to_owned(), value.to_owned()));
    ALWAYS.iter().for_each(|(key, value)| set(key, value));
    if trust == Trust::Approved {
        return overrides;
    }

    let hooks = users_hooks(settings, place).filter(|_| trust == Trust::Unasked);
    set("core.hooksPath", hooks.unwrap_or(NO_HOOKS));

    for setting in named(settings) {
        let Some((_, harmless)) = PROGRAM_KEYS.iter().find(|(pattern, _)| setting.is(pattern))
        else {
            continue;
        };
        set(&setting.key, settings.users(&setting.key).unwrap_or(harmless));
        if let Some((filter, _)) = setting.key.rsplit_once('.').filter(|_| setting.is("filter.*")) {
            // A read does without the filter. A change fails instead, or a file that the filter
            // encrypts would be staged in the clear.
            set(
                &format!("{filter}.required"),
                if trust == Trust::Reading { "false" } else { "true" },
            );
        }
    }

    if named(settings).any(|setting| setting.is(CREDENTIAL_HELPER)) {
        // Helpers add up, and an empty one clears the list.
        set("credential.helper", "");
        let users = settings
            .0
            .iter()
            .filter(|setting| setting.is(CREDENTIAL_HELPER) && !setting.from_repository);
        users.for_each(|helper| set(&helper.key, &helper.value));
    }
    overrides
}

/// The repository's settings that name a program other than the user's own.
fn named(settings: &Settings) -> impl Iterator<Item = &Setting> {
    settings.of_repository().filter(|setting| {
        let mut patterns = PROGRAM_KEYS.iter().map(|(pattern, _)| pattern).chain(TRANSPORT_KEYS);
        let is_program =
            setting.is(CREDENTIAL_HELPER) || patterns.any(|pattern| setting.is(pattern));
        is_program && settings.users(&setting.key) != Some(&setting.value)
    })
}

pub fn has_own_filter(settings: &Settings) -> bool {
    named(settings).any(|setting| setting.is("filter.*"))
}

/// Whether the repository's own programs decide what a staged file holds.
pub fn has_part_in_staging(settings: &Settings) -> bool {
    named(settings).any(|setting| setting.is("filter.*") || setting.is("lfs.*"))
}

/// What a person should know that an approved change may run.
pub fn describe(settings: &Settings, place: &Place) -> Vec<String> {
    // Diff drivers are switched off even then, and a helper's command line may hold a password.
    let shown =
        named(settings).filter(|setting| !setting.is("diff.*")).map(|setting| {
            match setting.is(CREDENTIAL_HELPER) {
                true => "a credential helper".to_owned(),
                false => {
                    let line = format!("{}={}", without_logins(&setting.key), setting.value);
                    text::quoted(&text::shorten(&line, 160))
                }
            }
        });
    hooks(settings, place).into_iter().chain(shown).collect()
}

pub fn lacks_hook(settings: &Settings, place: &Place, name: &str) -> bool {
    let hook = workspace::stat(&format!("{}/{name}", hooks_folder(settings, place)));
    matches!(hook, Err(Failure::Missing))
}

/// The folder that the user's own configuration names, unless the workspace can supply its content.
fn users_hooks<'a>(settings: &'a Settings, place: &Place) -> Option<&'a str> {
    let path = settings.users("core.hookspath")?;
    let is_fixed = place.system().is_absolute(path) || path.starts_with('~');
    (is_fixed && !place.contains(path)).then_some(path)
}

fn hooks_folder(settings: &Settings, place: &Place) -> String {
    match settings.get("core.hookspath") {
        Some(path) if place.system().is_absolute(path) => path.to_owned(),
        // Only git knows the home folder. This much is outside any workspace.
        Some(path) if path.starts_with('~') => format!("/{path}"),
        Some(path) => format!("{}/{path}", place.top),
        None => format!("{}/hooks", place.common_dir),
    }
}

fn hooks(settings: &Settings, place: &Place) -> Option<String> {
    if users_hooks(settings, place).is_some_and(|own| settings.get("core.hookspath") == Some(own)) {
        return None;
    }
    let folder = hooks_folder(settings, place);
    match workspace::children(&folder, 1000) {
        Ok(entries) => {
            let names = entries.iter().filter_map(|entry| entry.path.rsplit('/').next());
            let names: Vec<_> =
                names.filter(|name| !name.contains('.')).map(text::file_name).collect();
            (!names.is_empty()).then(|| format!("its hooks ({})", names.join(", ")))
        }
        Err(Failure::Missing) => None,
        Err(_) => Some("any hooks that it has".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::start::Start;

    /// The folder of hooks for an unasked change in `C:\proj`, given a file of the user's that names one.
    fn hooks_in_use(file: &str, folder: &str) -> String {
        let place = Place::parse(
            "true\nC:/proj\nC:/proj/.git\nC:/proj/.git\n\n",
            Start::at_root(r"C:\proj"),
        )
        .unwrap();
        let canary = crate::git::settings::CANARY;
        let listing = format!(
            "global\0file:{file}\0core.hookspath\n{folder}\0command\0command line:\0{canary}\0"
        );
        let settings = Settings::parse(listing.as_bytes(), &place).unwrap();
        let mut all = overrides(&settings, &place, Trust::Unasked).into_iter();
        all.find(|(key, _)| key == "core.hooksPath").unwrap().1
    }

    #[test]
    fn on_windows_no_spelling_makes_the_workspaces_hooks_the_users() {
        assert_eq!(hooks_in_use("C:/me/.gitconfig", r"C:\me\hooks"), r"C:\me\hooks");
        for folder in [r"C:\proj\hooks", "c:/PROJ/hooks", r"C:\me\..\proj\hooks", r".\hooks"] {
            assert_eq!(hooks_in_use("C:/me/.gitconfig", folder), NO_HOOKS, "{folder}");
        }
        for file in [r"c:\proj\gitconfig", r"C:\proj\link\..\..\gitconfig"] {
            assert_eq!(hooks_in_use(file, r"C:\me\hooks"), NO_HOOKS, "{file}");
        }
    }
}
