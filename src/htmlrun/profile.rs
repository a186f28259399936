//! `~/.htmlrun/config` and the variables that win over it. The host keeps the token to itself.

use serde_json::{Value, json};
use url::Url;

use super::api::CLIENT_VERSION;
use crate::{
    error::{Error, Result},
    github::Endpoint,
    host::{
        self, Binding, ProfileLayout, Secret, Setting,
        credentials::{self, ProfileView, Source},
    },
    wording::Place,
};

pub const BINDING: &str = "htmlrun-token";
pub const TOKEN_VARIABLE: &str = "HTMLRUN_TOKEN";

const TOKEN: &str = "token";
const PENDING_CODE: &str = "pending_code";
const CLIENT_ID: &str = "client_id";

pub fn binding() -> Binding {
    Binding { origin: Some("https://html.run".into()), ..watched_token() }
}

/// For a leak check: the token is looked for, and cannot be sent.
pub fn watched_token() -> Binding {
    let setting =
        |variable: &str, key: &str| Setting { variable: variable.into(), key: key.into() };
    let layout = ProfileLayout {
        folder_variable: "HTMLRUN_CONFIG_DIR".into(),
        folder: ".htmlrun".into(),
        file: "config".into(),
        section: "default".into(),
        secret: setting(TOKEN_VARIABLE, TOKEN),
        address: setting("HTMLRUN_BASE_URL", "base_url"),
        open_keys: vec![PENDING_CODE.into(), CLIENT_ID.into()],
    };
    Binding { name: BINDING.into(), secret: Secret::Profile(layout), origin: None }
}

pub struct Profile {
    view: ProfileView,
    /// With no final `/`.
    pub server: String,
    /// Where the token in effect came from when the call began.
    pub token: Option<Source>,
}

impl Profile {
    pub fn read() -> Result<Self> {
        let view = credentials::read_profile(BINDING).map_err(|cause| {
            Error::new(
                "invalid-config",
                format!("The html.run settings cannot be used: {cause}."),
                "Keep the config file readable and in UTF-8, and export HTMLRUN_ variables in the shell or put them in $DSH_HOME/.env.",
            )
        })?;
        // The address is not repeated: it may hold a password.
        let endpoint = Endpoint::parse(&view.address).ok_or_else(|| {
            Error::new(
                "invalid-config",
                "The address of html.run must be https, or http on loopback, with no credentials, query or fragment.",
                format!("Correct HTMLRUN_BASE_URL, or base_url in {}.", view.path),
            )
        })?;
        Ok(Self { server: endpoint.rest().to_owned(), token: credentials::find(BINDING), view })
    }

    pub fn path(&self) -> &str {
        &self.view.path
    }

    pub fn token_is_from_variable(&self) -> bool {
        self.token == Some(Source::Env)
    }

    /// Set while the saved token, if that is the one in effect, waits to be confirmed.
    pub fn pending_code(&self) -> Option<&str> {
        self.value(PENDING_CODE).filter(|_| self.token == Some(Source::File))
    }

    /// A link from the service, whole, and safe to show on a line of its own.
    pub fn link(&self, address: &str) -> Option<String> {
        let url = Url::parse(&self.server).ok()?.join(address).ok()?;
        let is_web = matches!(url.scheme(), "http" | "https");
        (is_web && !address.trim().is_empty() && url.as_str().len() <= 1000).then(|| url.into())
    }

    /// How this computer introduces itself. Its id is saved first if it is new.
    pub fn device(&self) -> Result<Value> {
        let id = self.value(CLIENT_ID).map_or_else(
            || uuid::Builder::from_random_bytes(host::random()).into_uuid().to_string(),
            str::to_owned,
        );
        // Even when it is not new: a file that cannot be written must not cost a one-time token.
        self.write(&[(CLIENT_ID, Some(&id))])?;
        Ok(json!({
            "clientId": id,
            "hostname": self.view.hostname,
            "osInfo": self.view.system,
            "cliVersion": CLIENT_VERSION,
        }))
    }

    pub fn save_token(&self, token: &str, pending_code: Option<&str>) -> Result<()> {
        if is_held_already(token) {
            return self.write(&[(PENDING_CODE, pending_code)]);
        }
        credentials::hold(BINDING, token);
        self.write(&[(TOKEN, Some(token)), (PENDING_CODE, pending_code)])
    }

    pub fn confirm_token(&self) -> Result<()> {
        self.write(&[(PENDING_CODE, None)])
    }

    pub fn remove_token(&self) -> Result<()> {
        self.write(&[(TOKEN, None), (PENDING_CODE, None)])
    }

    fn value(&self, key: &str) -> Option<&str> {
        self.view.values.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    fn write(&self, changes: &[(&str, Option<&str>)]) -> Result<()> {
        let owned = |&(key, value): &(&str, Option<&str>)| (key.into(), value.map(Into::into));
        let changes: Vec<_> = changes.iter().map(owned).collect();
        credentials::write_profile(BINDING, &changes).map_err(|cause| {
            Error::new(
                "store-failed",
                format!("{} could not be written: {cause}.", self.path()),
                format!(
                    "It is as it was. Check that folder's permissions, then use {}.",
                    Place::SignIn
                ),
            )
        })
    }
}

/// The host blanks such a token out of a reply, and the stars must not be saved in its place.
pub fn is_held_already(token: &str) -> bool {
    token.bytes().all(|byte| byte == b'*')
}
