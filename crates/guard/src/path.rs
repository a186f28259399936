//! Names that must not be published, whatever the file holds.

/// Why a path must not be published.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathRefusal {
    /// The file, or a folder above it, has a name that starts with a dot.
    Hidden,
    /// The name is one that credential files have.
    Credential,
}

const NAMES: &[&str] = &["_netrc", "kubeconfig", "credentials", "wp-config.php"];
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const EXTENSIONS: &[&str] = &[
    "asc",
    "env",
    "gpg",
    "jks",
    "kdbx",
    "key",
    "keystore",
    "keytab",
    "kubeconfig",
    "ovpn",
    "p12",
    "p8",
    "pem",
    "pfx",
    "ppk",
    "tfstate",
    "tfvars",
];
const SETTINGS_EXTENSIONS: &[&str] = &["json", "yaml", "yml", "toml", "ini"];
const JSON_PREFIXES: &[&str] = &[
    "service-account",
    "service_account",
    "serviceaccount",
    "client_secret",
    "application_default_credentials",
];
const BACKUP_SUFFIXES: &[&str] = &["~", ".bak", ".backup", ".old", ".orig"];

/// Screens a relative path joined by `/`.
pub fn screen_path(path: &str) -> Result<(), PathRefusal> {
    let names = || path.split(['/', '\\']).filter(|name| !matches!(*name, "" | "." | ".."));
    if names().any(|name| name.starts_with('.')) {
        return Err(PathRefusal::Hidden);
    }
    match names().next_back() {
        Some(name) if is_credential_name(&name.to_ascii_lowercase()) => {
            Err(PathRefusal::Credential)
        }
        _ => Ok(()),
    }
}

fn is_credential_name(name: &str) -> bool {
    // Windows opens `a.pem.` and `a.pem ` as `a.pem`.
    let name = name.trim_end_matches(['.', ' ']);
    let name = BACKUP_SUFFIXES.iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_settings = SETTINGS_EXTENSIONS.contains(&extension);

    NAMES.contains(&name)
        || EXTENSIONS.contains(&extension)
        || (matches!(extension, "" | "pub") && SSH_KEYS.iter().any(|key| stem.starts_with(key)))
        || (stem == "credentials" && extension == "csv")
        || (is_settings && matches!(stem, "credentials" | "secret" | "secrets" | "kubeconfig"))
        || (extension == "json" && JSON_PREFIXES.iter().any(|start| stem.starts_with(start)))
        || (extension == "json" && (stem.ends_with(".tfvars") || stem.ends_with(".tfstate")))
}
