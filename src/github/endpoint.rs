use url::{Host, Url};

/// Where the API of github.com or of an Enterprise Server is.
#[derive(Clone)]
pub struct Endpoint(Url);

impl Default for Endpoint {
    fn default() -> Self {
        Self::parse("https://api.github.com").expect("a valid address")
    }
}

impl Endpoint {
    /// Plain http would expose the token, so it is for loopback only.
    pub fn parse(text: &str) -> Option<Self> {
        let endpoint = Self(Self::plain_url(text)?);
        (endpoint.0.scheme() == "https" || endpoint.is_loopback()).then_some(endpoint)
    }

    /// An http or https address with no credentials, query or fragment.
    pub fn plain_url(text: &str) -> Option<Url> {
        Url::parse(text).ok().filter(|url| {
            matches!(url.scheme(), "http" | "https")
                && url.username().is_empty()
                && url.password().or(url.query()).or(url.fragment()).is_none()
        })
    }

    pub fn rest(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    pub fn graphql(&self) -> String {
        match self.rest().strip_suffix("/api/v3") {
            Some(server) => format!("{server}/api/graphql"),
            None => format!("{}/graphql", self.rest()),
        }
    }

    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        }
    }

    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    /// A proxy on loopback stands for github.com unless its path says otherwise.
    pub fn is_enterprise(&self) -> bool {
        self.rest().ends_with("/api/v3") || !(self.host() == "api.github.com" || self.is_loopback())
    }

    /// Where a person makes a fine-grained token.
    pub fn token_page(&self) -> String {
        format!("https://{}/settings/personal-access-tokens/new", self.web_host())
    }

    /// The host of repository addresses.
    pub fn web_host(&self) -> &str {
        match self.is_enterprise() {
            true => self.host().strip_prefix("api.").unwrap_or(self.host()),
            false => "github.com",
        }
    }
}
