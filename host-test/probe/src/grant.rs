//! A grant, as a test writes it in JSON.

use crate::bindings::exports::dsh::pages::tools as wit;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Written {
    capabilities: Vec<Capability>,
    origins: Vec<String>,
    probe: Probe,
    bindings: Vec<Binding>,
    areas: Vec<Area>,
    programs: Option<Programs>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Programs {
    git: Option<String>,
    gh: Option<String>,
    subcommands: Vec<String>,
    timeout_ms: Option<u32>,
    max_output_bytes: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Capability {
    Http,
    Workspace,
    Credentials,
    Approval,
    Store,
    Diagrams,
    Git,
    Edit,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Probe {
    #[default]
    Nowhere,
    AnyHttps,
    Loopback,
}

#[derive(Deserialize)]
struct Binding {
    name: String,
    secret: Secret,
    origin: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Secret {
    Named(String),
    GithubCli(String),
    Profile(Profile),
}

/// A setting is written as its variable and its key.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Profile {
    folder_variable: String,
    folder: String,
    file: String,
    section: String,
    secret: [String; 2],
    address: [String; 2],
    open_keys: Vec<String>,
}

#[derive(Deserialize)]
struct Area {
    name: String,
    folder: Folder,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Folder {
    UnderHome(String),
    Absolute(String),
}

impl From<Written> for wit::Grant {
    fn from(grant: Written) -> Self {
        Self {
            capabilities: grant.capabilities.into_iter().map(wit::Capabilities::from).collect(),
            origins: grant.origins,
            probe: match grant.probe {
                Probe::Nowhere => wit::Probe::Nowhere,
                Probe::AnyHttps => wit::Probe::AnyHttps,
                Probe::Loopback => wit::Probe::Loopback,
            },
            bindings: grant.bindings.into_iter().map(Into::into).collect(),
            areas: grant.areas.into_iter().map(Into::into).collect(),
            programs: grant.programs.map(|programs| wit::Programs {
                git: programs.git.unwrap_or_else(|| "git".into()),
                gh: programs.gh.unwrap_or_else(|| "gh".into()),
                subcommands: programs.subcommands,
                timeout_ms: programs.timeout_ms.unwrap_or(20_000),
                max_output_bytes: programs.max_output_bytes.unwrap_or(1 << 20),
            }),
        }
    }
}

impl From<Capability> for wit::Capabilities {
    fn from(capability: Capability) -> Self {
        match capability {
            Capability::Http => Self::HTTP,
            Capability::Workspace => Self::WORKSPACE,
            Capability::Credentials => Self::CREDENTIALS,
            Capability::Approval => Self::APPROVAL,
            Capability::Store => Self::STORE,
            Capability::Diagrams => Self::DIAGRAMS,
            Capability::Git => Self::GIT,
            Capability::Edit => Self::EDIT,
        }
    }
}

impl From<Binding> for wit::Binding {
    fn from(Binding { name, secret, origin }: Binding) -> Self {
        let secret = match secret {
            Secret::Named(name) => wit::Secret::Named(name),
            Secret::GithubCli(host) => wit::Secret::GithubCli(host),
            Secret::Profile(profile) => wit::Secret::Profile(profile.into()),
        };
        Self { name, secret, origin }
    }
}

impl From<Profile> for wit::Profile {
    fn from(profile: Profile) -> Self {
        let Profile { folder_variable, folder, file, section, secret, address, open_keys } =
            profile;
        let [secret, address] =
            [secret, address].map(|[variable, key]| wit::Setting { variable, key });
        Self { folder_variable, folder, file, section, secret, address, open_keys }
    }
}

impl From<Area> for wit::Area {
    fn from(Area { name, folder }: Area) -> Self {
        let folder = match folder {
            Folder::UnderHome(path) => wit::Folder::UnderHome(path),
            Folder::Absolute(path) => wit::Folder::Absolute(path),
        };
        Self { name, folder }
    }
}
