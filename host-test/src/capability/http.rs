//! Sends what the grant allows, once each, and only ever to loopback.

use crate::bindings::http::{self, Failure, FailureKind, Request, Response};
use crate::bindings::{Capabilities, Probe};
use crate::instance::Instance;
use std::io::{ErrorKind, Read};
use std::thread;
use std::time::Duration;
use ureq::http::request::Parts;
use ureq::{Agent, Timeout};
use url::{Host, Url};
use wasmtime::Result;

const FORBIDDEN_HEADERS: [&str; 3] = ["authorization", "cookie", "host"];

impl http::Host for Instance {
    fn fetch(&mut self, batch: Vec<Request>) -> Result<Vec<Result<Response, Failure>>> {
        self.enter(Capabilities::HTTP)?;
        let mut replies: Vec<_> = self.wait(|instance| {
            thread::scope(|scope| {
                let stall = instance.machine.limits.stall;
                let mut running = Vec::new();
                for request in &batch {
                    let admitted = instance.admit(request);
                    running.push(scope.spawn(move || exchange(admitted?, request, stall)));
                }
                running.into_iter().map(|each| each.join().expect("no exchange panics")).collect()
            })
        });
        for response in replies.iter_mut().flatten() {
            self.blank(&mut response.body);
            for (_, value) in &mut response.headers {
                let mut bytes = std::mem::take(value).into_bytes();
                self.blank(&mut bytes);
                *value = String::from_utf8(bytes)?;
            }
        }
        Ok(replies)
    }
}

impl Instance {
    /// Checks a request against the grant, and returns its head with the credential attached.
    fn admit(&self, request: &Request) -> Result<Parts, Failure> {
        let url = Url::parse(&request.url).map_err(|_| denied("this is not a web address"))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(denied("only http and https are allowed"));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(denied("an address may not hold a user name or password"));
        }
        let origin = url.origin().ascii_serialization();
        let mut profiles = self.profiles.keys().filter_map(|name| self.binding(name));
        let granted = self.grant.origins.contains(&origin)
            || profiles.any(|binding| self.origin_of(binding).as_ref() == Some(&origin));
        if !granted && !is_probe(self.grant.probe, request, &url) {
            return Err(denied(&format!("{origin} is not among the granted origins")));
        }

        let mut head = ureq::http::Request::builder().method(&*request.method).uri(url.as_str());
        for (name, value) in &request.headers {
            if FORBIDDEN_HEADERS.iter().any(|forbidden| name.eq_ignore_ascii_case(forbidden)) {
                return Err(denied(&format!("only the host sets the header {name}")));
            }
            head = head.header(name, value);
        }
        if let Some(name) = &request.credential {
            head = head.header("authorization", format!("Bearer {}", self.bearer(name, &origin)?));
        }
        let (head, ()) = head.body(()).map_err(|error| denied(&error.to_string()))?.into_parts();

        if url.scheme() != "http" || !is_loopback(&url) {
            return Err(unsent(
                FailureKind::Network,
                "the test host reaches only http on loopback",
            ));
        }
        Ok(head)
    }

    fn bearer(&self, name: &str, origin: &str) -> Result<&str, Failure> {
        let binding = self
            .binding(name)
            .filter(|binding| self.origin_of(binding).as_deref() == Some(origin))
            .ok_or_else(|| denied(&format!("the credential {name} is not bound to {origin}")))?;
        let found = self.values_of(binding).first().copied();
        let (value, _) =
            found.ok_or_else(|| denied(&format!("the credential {name} is not set")))?;
        Ok(value)
    }
}

fn is_probe(probe: Probe, request: &Request, url: &Url) -> bool {
    let in_reach = match probe {
        Probe::Nowhere => false,
        Probe::AnyHttps => url.scheme() == "https",
        Probe::Loopback => is_loopback(url),
    };
    in_reach && request.method == "HEAD" && request.body.is_empty() && request.credential.is_none()
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

fn exchange(head: Parts, request: &Request, max_stall: Duration) -> Result<Response, Failure> {
    let stall = Some(Duration::from_millis(request.stall_ms.into()).min(max_stall));
    // An agent of its own has no pooled connection that could have gone stale.
    let agent = Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .user_agent("")
        .timeout_connect(stall)
        .timeout_per_write(stall)
        .timeout_per_read(stall)
        .build()
        .new_agent();
    let reply = if request.body.is_empty() && head.method.is_safe() {
        agent.run(ureq::http::Request::from_parts(head, ()))
    } else {
        agent.run(ureq::http::Request::from_parts(head, request.body.as_slice()))
    };
    let (head, reply) = reply?.into_parts();

    let cap = request.max_reply_bytes;
    let mut body = Vec::new();
    let mut capped = reply.into_reader().take(cap.saturating_add(1));
    capped.read_to_end(&mut body).map_err(ureq::Error::from)?;
    if body.len() as u64 > cap {
        let detail = format!("the reply is larger than {cap} bytes");
        return Err(Failure { kind: FailureKind::TooLarge, maybe_sent: true, detail });
    }
    let headers = head
        .headers
        .iter()
        .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()))
        .collect();
    Ok(Response { status: head.status.as_u16(), headers, body })
}

fn denied(detail: &str) -> Failure {
    unsent(FailureKind::Denied, detail)
}

fn unsent(kind: FailureKind, detail: &str) -> Failure {
    Failure { kind, maybe_sent: false, detail: detail.into() }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        let (kind, maybe_sent) = match &error {
            ureq::Error::Timeout(phase) => (FailureKind::Stalled, *phase != Timeout::Connect),
            ureq::Error::Io(io) => {
                (FailureKind::Network, io.kind() != ErrorKind::ConnectionRefused)
            }
            _ => (FailureKind::Network, true),
        };
        Self { kind, maybe_sent, detail: error.to_string() }
    }
}

#[cfg(test)]
mod tests {
    use super::{Url, is_loopback};

    #[test]
    fn loopback_is_told_from_its_look_alikes() {
        let check = |host| is_loopback(&Url::parse(&format!("http://{host}/")).unwrap());
        for host in ["127.0.0.1", "127.8.9.1:80", "[::1]", "LOCALHOST"] {
            assert!(check(host), "{host}");
        }
        for host in ["127.0.0.1.invalid", "localhost.invalid", "0.0.0.0", "192.0.2.1", "[::]"] {
            assert!(!check(host), "{host}");
        }
    }
}
