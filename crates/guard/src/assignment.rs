//! Secrets that only their context gives away: a named value, an HTTP header, a URL's password.
//! All of them are found from a `:` or an `=`.

use crate::findings::Report;
use crate::scan::{self, ends_with_any_case, first, is, last, leading, skip, skip_back, trailing};
use crate::value::{has_letter_and_digit, is_phrase, is_placeholder, looks_generated};

const FULL_WIDTH_COLON: &[u8] = "：".as_bytes();
/// The search goes on inside a rejected value only if it is this short, which keeps it linear.
const SHORT_VALUE: usize = 48;
const MAX_NAME: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Name {
    Password,
    Key,
    AwsSecret,
    Authorization,
}

/// How names end, in lower case and without separators. The first match counts.
const ENDINGS: &[(&str, Option<Name>)] = &[
    ("password", Some(Name::Password)),
    ("passwd", Some(Name::Password)),
    ("passphrase", Some(Name::Password)),
    ("oldpwd", None),
    ("pwd", Some(Name::Password)),
    ("bypass", None),
    ("compass", None),
    ("renderpass", None),
    ("pass", Some(Name::Password)),
    ("密码", Some(Name::Password)),
    ("口令", Some(Name::Password)),
    ("secretaccesskey", Some(Name::AwsSecret)),
    ("authorization", Some(Name::Authorization)),
    ("pagetoken", None),
    ("nexttoken", None),
    ("continuationtoken", None),
    ("publickeytoken", None),
    ("token", Some(Name::Key)),
    ("secret", Some(Name::Key)),
    ("secretkeybase", Some(Name::Key)),
    ("apikey", Some(Name::Key)),
    ("appkey", Some(Name::Key)),
    ("accesskey", Some(Name::Key)),
    ("accountkey", Some(Name::Key)),
    ("authkey", Some(Name::Key)),
    ("encryptionkey", Some(Name::Key)),
    ("masterkey", Some(Name::Key)),
    ("privatekey", Some(Name::Key)),
    ("secretkey", Some(Name::Key)),
    ("signingkey", Some(Name::Key)),
    ("subscriptionkey", Some(Name::Key)),
    ("密钥", Some(Name::Key)),
    ("令牌", Some(Name::Key)),
];

/// A value after a separator, and its kind if it is a secret.
type Judged<'a> = (&'a [u8], Option<&'static str>);

pub fn find(text: &[u8], report: Report) {
    let separators = |bytes| is(bytes, b':') | is(bytes, b'=') | is(bytes, FULL_WIDTH_COLON[2]);
    scan::for_each_byte(text, separators, |at| {
        let (head, after) = text.split_at(at + 1);
        let judged = match head {
            [.., b':'] if after.starts_with(b"//") => url_password(&after[2..]),
            [before @ .., b':' | b'='] => named_value(before, after),
            _ => head.strip_suffix(FULL_WIDTH_COLON).and_then(|before| named_value(before, after)),
        };
        let Some((value, kind)) = judged else { return at + 1 };
        if let Some(kind) = kind {
            report(kind, at, value);
        }
        at + 1 + if kind.is_some() || value.len() > SHORT_VALUE { value.len() } else { 0 }
    });
}

fn url_password(rest: &[u8]) -> Option<Judged<'_>> {
    let authority = leading(rest, |byte| byte > b' ' && !b"/\"'`<>".contains(&byte));
    let (user_info, host) = authority.split_at(memchr::memrchr(b'@', authority)?);
    let (user, password) = user_info.split_at(memchr::memchr(b':', user_info)?);
    let password = &password[1..];
    let is_port = matches!(skip(password, |byte| byte.is_ascii_digit()), [b'?' | b'#' | b',', ..]);
    let is_stock = ["pwd", "pw", "admin", "root", "guest", "x-oauth-basic"]
        .iter()
        .any(|stock| password.eq_ignore_ascii_case(stock.as_bytes()));
    let is_real = password.len() >= 3
        && host.len() > 1
        && password != user
        && !user.contains(&b'?')
        && !(is_port || is_stock || is_placeholder(password));
    is_real.then_some((password, Some("a password in a URL")))
}

fn named_value<'a>(before: &[u8], after: &'a [u8]) -> Option<Judged<'a>> {
    let label = skip_back(last(before, 2 * MAX_NAME), is_decoration);
    let name = classify(label)?;
    let lead = leading(first(after, MAX_NAME), |byte| matches!(byte, b' ' | b'\t' | b'=' | b'>'));
    let rest = &after[lead.len()..];
    // Markdown's `**Password:** value`.
    let rest = rest.strip_prefix(b"** ").unwrap_or(rest);
    let quote = rest.first().copied().filter(|byte| b"\"'`".contains(byte));
    let rest = &rest[usize::from(quote.is_some())..];
    if name == Name::Authorization {
        return authorization(rest);
    }

    let word = trailing(label, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_tight = lead.is_empty() && before.ends_with(word);
    let is_variable = is_tight && !word.is_empty() && !word.iter().any(u8::is_ascii_lowercase);
    let opener = label[..label.len() - word.len()].last();
    let value = match quote {
        Some(quote) => leading(rest, |byte| byte.is_ascii_graphic() && byte != quote),
        None if matches!(opener, Some(b'?' | b'&')) => leading(rest, |b| is_bare(b) && b != b'&'),
        None if is_variable => leading(rest, |byte| is_bare(byte) || b"()[]{}".contains(&byte)),
        None => leading(rest, is_bare),
    };
    let next = rest.get(value.len()).copied();
    let is_literal = match quote {
        Some(_) => next == quote && !is_between_strings(value),
        None => !is_code(value, next, is_tight),
    };
    let value = if quote.is_some() { value } else { skip_back(value, |byte| byte == b'.') };
    let kind = match name {
        Name::Password => "a password",
        Name::AwsSecret => "an AWS secret key",
        _ => "a secret key or token",
    };
    Some((value, (is_literal && is_secret(name, value)).then_some(kind)))
}

fn is_decoration(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'"' | b'\'' | b'`' | b']' | b'*')
}

/// A byte of a value without quotes.
fn is_bare(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"\"'`<>,;()[]{}".contains(&byte)
}

/// What kind of secret the name at the end of `label` announces.
#[inline]
fn classify(label: &[u8]) -> Option<Name> {
    // Nearly every separator is turned away here.
    let tail = label.last_chunk::<4>()?.map(|byte| byte.to_ascii_lowercase());
    match &tail {
        b"word" | b"sswd" | b"rase" | b"pass" | b"tion" | b"oken" | b"cret" | b"base" => {}
        [_, b'k', b'e', b'y'] | [_, b'p', b'w', b'd'] | [_, 0xe4..=0xe9, _, _] => {}
        _ => return None,
    }
    let mut squeezed = [0; 20];
    let letters = label.iter().rev().filter(|byte| !matches!(byte, b'_' | b'-' | b'.' | b' '));
    for (slot, letter) in squeezed.iter_mut().rev().zip(letters) {
        *slot = letter.to_ascii_lowercase();
    }
    let (ending, name) = ENDINGS.iter().find(|(ending, _)| {
        ending.as_bytes().last() == squeezed.last() && squeezed.ends_with(ending.as_bytes())
    })?;
    // In prose, "first pass:" announces nothing.
    name.filter(|_| *ending != "pass" || !ends_with_any_case(label, " pass") || is_shouted(label))
}

fn is_shouted(label: &[u8]) -> bool {
    label.ends_with(b"PASS")
}

/// In `"token="+a.b2+"&c"`, what looks like a string is the code between two.
fn is_between_strings(value: &[u8]) -> bool {
    matches!(value, [b'+', .., b'+' | b',' | b'(' | b'='] | [b',' | b')' | b';' | b'}', ..])
        || value.starts_with(b".concat(")
        || (value.starts_with(b"+") && value.iter().any(|byte| b".(,;".contains(byte)))
}

/// Whether a value without quotes is an expression. `next` is the byte after it.
fn is_code(value: &[u8], next: Option<u8>, is_tight: bool) -> bool {
    let is_name = |part: &[u8]| {
        part.first().is_some_and(|byte| !byte.is_ascii_digit())
            && part.iter().all(|&byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte))
            && (part.len() < 12 || !looks_generated(part))
    };
    let operands =
        || value.split(|byte| b".?:|&=!+".contains(byte)).filter(|part| !part.is_empty());
    let has_operator = value.windows(2).any(|pair| {
        matches!(pair, [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$'])
            || matches!(pair, b"||" | b"&&" | b"??" | b"::" | b"==")
    });
    let is_number = |part: &[u8]| part.iter().all(u8::is_ascii_digit);
    matches!(next, Some(b'(' | b'['))
        || value.ends_with(b")")
        || (has_operator && operands().all(|part| is_name(part) || is_number(part)))
        || (!is_tight && matches!(next, Some(b',' | b';' | b')' | b'}' | b'<')) && is_camel(value))
        || (value.contains(&b'_') && is_phrase(value) && is_name(value) && !is_tight)
}

/// A variable or a type, such as `utf8Bytes` or `Uint8Array`: its digits are not at its end.
fn is_camel(value: &[u8]) -> bool {
    value.iter().all(u8::is_ascii_alphanumeric)
        && value.split(u8::is_ascii_digit).filter(|part| !part.is_empty()).count() <= 2
        && value.last().is_some_and(u8::is_ascii_lowercase)
}

fn is_secret(name: Name, value: &[u8]) -> bool {
    let is_random_letters = value.len() >= 20 && looks_generated(value);
    let is_place = matches!(value, [b'/' | b'~' | b'.', ..] if is_phrase(value))
        || value.windows(3).any(|three| three == b"://");
    let is_strong = match name {
        Name::Password => value.len() >= 8,
        _ => value.len() >= 12 && !is_phrase(value),
    };
    is_strong
        && (has_letter_and_digit(value) || is_random_letters)
        && !is_place
        && !is_placeholder(value)
}

fn authorization(rest: &[u8]) -> Option<Judged<'_>> {
    let scheme = leading(first(rest, 8), |byte| byte.is_ascii_alphabetic());
    let credentials = rest[scheme.len()..].strip_prefix(b" ").unwrap_or(rest);
    let value = leading(credentials, |b| b.is_ascii_alphanumeric() || b"-._~+/=:|".contains(&b));
    let value = skip_back(value, |byte| byte == b'.');
    let is_real = if scheme.eq_ignore_ascii_case(b"basic") {
        is_real_login(value)
    } else {
        is_secret(Name::Key, value) && !is_code(value, None, true)
    };
    Some((value, is_real.then_some("an authorization header")))
}

fn is_real_login(encoded: &[u8]) -> bool {
    use base64::Engine;
    let encoded = skip_back(encoded, |byte| byte == b'=');
    let Ok(login) = base64::engine::general_purpose::STANDARD_NO_PAD.decode(encoded) else {
        return false;
    };
    let Some(colon) = memchr::memchr(b':', &login) else { return false };
    // Some services take the key as the user, with no password.
    let secret = if colon + 1 == login.len() { &login[..colon] } else { &login[colon + 1..] };
    // "open sesame" is the example of RFC 7617.
    str::from_utf8(&login).is_ok() && secret != b"open sesame" && !is_placeholder(secret)
}
