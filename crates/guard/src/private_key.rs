//! PEM and PGP private keys. An opening line with no key after it is documentation or a parser.

use memchr::memmem;

use crate::findings::Report;
use crate::scan::{first, skip};
use crate::value::{is_stand_in, looks_generated};

const LABEL: &[u8] = b"PRIVATE KEY";
/// Room for armour headers, such as `Proc-Type` and `Comment`, before the key starts.
const HEADERS: usize = 320;

pub fn find(text: &[u8], report: Report) {
    for at in memmem::find_iter(text, LABEL) {
        let rest = &text[at + LABEL.len()..];
        let rest = rest.strip_prefix(b" BLOCK").unwrap_or(rest);
        let opens = memmem::find(crate::scan::last(&text[..at], 32), b"BEGIN ").is_some();
        if !opens || !rest.trim_ascii_start().starts_with(b"--") {
            continue;
        }
        // The closing line, or else the next key's opening line, ends the body.
        let body = skip(rest, |byte| matches!(byte, b' ' | b'-'));
        let body = &body[..memmem::find(body, LABEL).unwrap_or(body.len())];
        let body = &body[..memmem::find(body, b"----").unwrap_or(body.len())];
        if first(body, HEADERS).split(|byte| b" \t\r\n\"'<>".contains(byte)).any(is_key_material) {
            // Keys of one type start alike, so the whole body tells them apart.
            let key: Vec<u8> = body.iter().copied().filter(u8::is_ascii_alphanumeric).collect();
            report("a private key", at, &key);
        }
    }
}

fn is_key_material(word: &[u8]) -> bool {
    word.len() >= 16
        && word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=-".contains(byte))
        && (word.starts_with(b"MII") || looks_generated(word))
        && !is_stand_in(word)
}
