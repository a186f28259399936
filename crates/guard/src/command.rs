//! Secrets given to a program on its command line.

use memchr::memmem;

use crate::assignment::{is_secret, is_unmistakable, kind_of};
use crate::findings::Report;
use crate::label::{Label, Name};
use crate::scan::{self, first, is, last, leading, skip};

/// How far a flag may be from its program, and the longest value.
const REACH: usize = 256;

/// A part of a command, and its flag for a password. `mysql -p name` names a database.
const SHORT_FLAGS: &[(&str, &str)] = &[
    ("login ", "p "),
    ("mariadb", "p"),
    ("mongo", "p "),
    ("mysql", "p"),
    ("redis-cli", "a "),
    ("sqlcmd", "P "),
    ("sshpass", "p "),
];

pub fn find(text: &[u8], report: Report) {
    scan::for_each_byte(
        text,
        |bytes| is(bytes, b'-'),
        |at| {
            let (before, flag) = (last(&text[..at], REACH), first(&text[at + 1..], REACH));
            let found = match (before, flag) {
                (_, [b' ', ..]) => None,
                ([.., b' ' | b'\t' | b'\n'], [b'-', flag @ ..]) => long_flag(flag),
                ([.., b' ' | b'\t' | b'\n'], [b'u', b' ', login @ ..]) => curl_login(before, login),
                ([.., b' ' | b'\t' | b'\n'], _) => short_flag(before, flag),
                _ => None,
            };
            if let Some((name, value)) = found {
                report(kind_of(name), at, value);
            }
            at + 1
        },
    );
}

/// `--api-key value`. With `=`, it is an assignment like any other.
fn long_flag(flag: &[u8]) -> Option<(Name, &[u8])> {
    let word = leading(flag, |byte| byte.is_ascii_alphabetic() || byte == b'-');
    let rest = flag[word.len()..].strip_prefix(b" ")?;
    let (name, value) = (Label::ending(word)?.name, argument(rest));
    (is_secret(name, value) && is_unmistakable(value)).then_some((name, value))
}

fn short_flag<'a>(before: &[u8], flag: &'a [u8]) -> Option<(Name, &'a [u8])> {
    SHORT_FLAGS.iter().find_map(|(program, start)| {
        let value = argument(flag.strip_prefix(start.as_bytes())?);
        let is_real =
            is_secret(Name::Password, value) && is_unmistakable(value) && !is_ports(value);
        (is_real && memmem::find(command(before), program.as_bytes()).is_some())
            .then_some((Name::Password, value))
    })
}

/// The command that `before` ends in, which a backslash continues over lines.
fn command(before: &[u8]) -> &[u8] {
    let ends_another = |&at: &usize| match before[..=at] {
        [.., b'\\', b'\n'] | [.., b'\\', b'\r', b'\n'] => false,
        [.., b'\n' | b';' | b'|' | b'`'] | [.., b'&', b'&'] => true,
        _ => false,
    };
    &before[(0..before.len()).rfind(ends_another).unwrap_or(0)..]
}

/// As in `docker run --name mongo -p 27017:27017/tcp`.
fn is_ports(value: &[u8]) -> bool {
    matches!(skip(value, |byte| matches!(byte, b'.'..=b':')), b"tcp" | b"udp")
}

/// `curl -u user:password`, whose command often runs over several lines.
fn curl_login<'a>(before: &[u8], login: &'a [u8]) -> Option<(Name, &'a [u8])> {
    let login = argument(login);
    let value = &login[memchr::memchr(b':', login)? + 1..];
    (is_secret(Name::Password, value) && memmem::find(before, b"curl ").is_some())
        .then_some((Name::Password, value))
}

fn argument(rest: &[u8]) -> &[u8] {
    let rest = skip(rest, |byte| b"\"'".contains(&byte));
    leading(rest, |byte| byte.is_ascii_graphic() && !b"\"'`<".contains(&byte))
}
