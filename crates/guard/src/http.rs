//! Credentials in URLs and authorization headers.

use base64_simd::STANDARD_NO_PAD;

use crate::assignment::{Judged, is_secret};
use crate::code::is_code;
use crate::findings::Report;
use crate::label::Name;
use crate::scan::{first, leading, skip, skip_back};
use crate::value::{is_placeholder, is_stand_in, looks_generated};

/// Addresses whose path is all that it takes to post as someone.
const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
    "api.telegram.org/bot",
    "open.feishu.cn/open-apis/bot/v2/hook/",
    "qyapi.weixin.qq.com/cgi-bin/webhook/send?key=",
];
const STOCK_PASSWORDS: &[&str] = &["pwd", "admin", "root", "guest", "p@ss", "x-oauth-basic"];

/// Judges what follows `://`.
pub fn url(rest: &[u8]) -> Option<Judged<'_>> {
    webhook(rest).or_else(|| url_password(rest))
}

fn webhook(rest: &[u8]) -> Option<Judged<'_>> {
    let path = WEBHOOKS.iter().find_map(|start| rest.strip_prefix(start.as_bytes()))?;
    let path = leading(path, |byte| byte.is_ascii_alphanumeric() || b"/:_-".contains(&byte));
    let mut parts = path.split(|byte| b"/:".contains(byte));
    let is_real = parts.any(|part| part.len() >= 24 && looks_generated(part) && !is_stand_in(part));
    Some((path, is_real.then_some("a webhook address")))
}

fn url_password(rest: &[u8]) -> Option<Judged<'_>> {
    let authority = leading(rest, |byte| byte > b' ' && !b"/\"'`<>".contains(&byte));
    let (user_info, host) = authority.split_at(memchr::memrchr(b'@', authority)?);
    let (user, password) = user_info.split_at(memchr::memchr(b':', user_info)?);
    let password = &password[1..];
    let is_port = matches!(skip(password, |byte| byte.is_ascii_digit()), [b'?' | b'#' | b',', ..]);
    let is_real =
        host.len() > 1 && !user.contains(&b'?') && !is_port && is_password(user, password);
    is_real.then_some((password, Some("a password in a URL")))
}

fn is_password(user: &[u8], password: &[u8]) -> bool {
    password.len() >= 3
        && password != user
        && !STOCK_PASSWORDS.iter().any(|stock| password.eq_ignore_ascii_case(stock.as_bytes()))
        && !is_placeholder(password)
}

/// Code often keeps a header's name apart from its value.
pub fn find_bearer(text: &[u8], report: Report) {
    for at in memchr::memmem::find_iter(text, "Bearer ") {
        if let Some((value, Some(kind))) = authorization(&text[at..])
            && looks_generated(value)
        {
            report(kind, at, value);
        }
    }
}

/// Judges a header's value, with or without a scheme.
pub fn authorization(rest: &[u8]) -> Option<Judged<'_>> {
    let scheme = leading(first(rest, 8), |byte| byte.is_ascii_alphabetic());
    let credentials = rest[scheme.len()..].strip_prefix(b" ").unwrap_or(rest);
    let value = leading(credentials, |b| b.is_ascii_alphanumeric() || b"-._~+/=:|".contains(&b));
    if value.ends_with(b"...") {
        return Some((value, None));
    }
    let value = skip_back(value, |byte| byte == b'.');
    let is_real = if scheme.eq_ignore_ascii_case(b"basic") {
        is_real_login(value)
    } else {
        is_secret(Name::Key, value) && !is_code(value, credentials.get(value.len()).copied(), true)
    };
    Some((value, is_real.then_some("an authorization header")))
}

pub fn is_real_login(encoded: &[u8]) -> bool {
    let encoded = skip_back(encoded, |byte| byte == b'=');
    let Ok(login) = STANDARD_NO_PAD.decode_to_vec(encoded) else {
        return false;
    };
    let Some(colon) = memchr::memchr(b':', &login) else { return false };
    // Some services take the key as the user, with no password.
    let secret = if colon + 1 == login.len() { &login[..colon] } else { &login[colon + 1..] };
    // "open sesame" is the example of RFC 7617.
    str::from_utf8(&login).is_ok() && secret != b"open sesame" && !is_placeholder(secret)
}
