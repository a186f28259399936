//! A password with no separator before it: in a sentence, a netrc file or SQL.

use memchr::memmem::find_iter;

use crate::assignment::{is_bare, is_secret, is_unmistakable};
use crate::findings::Report;
use crate::label::Name;
use crate::scan::{first, leading, skip, skip_back};

/// How far a sentence may go between "password" and its value.
const MAX_CLAUSE: usize = 80;

pub fn find(text: &[u8], report: Report) {
    for cue in ["assword ", "PASSWORD ", "IDENTIFIED BY ", "密码 "] {
        for at in find_iter(text, cue) {
            let rest = &text[at + cue.len()..];
            let next = rest.strip_prefix(b"is ").unwrap_or(rest);
            if let Some(value) = password(next).or_else(|| password(after_clause(rest)?)) {
                report("a password", at, value);
            }
        }
    }
}

/// As in "the password of the `ci` account is `…`". So far from its name, a value needs its marks.
fn after_clause(rest: &[u8]) -> Option<&[u8]> {
    let line = leading(first(rest, MAX_CLAUSE), |byte| byte != b'\n');
    let link = line.windows(5).position(|five| matches!(five, b" is `" | b" to `"))?;
    let ends_sentence = line[..link].windows(2).any(|two| two == b". ");
    (!ends_sentence).then_some(&rest[link + 5..])
}

fn password(rest: &[u8]) -> Option<&[u8]> {
    let rest = skip(rest, |byte| b" \"'`*".contains(&byte));
    let value = skip_back(leading(rest, is_bare), |byte| b".*".contains(&byte));
    // A log's next field, as in `reason=bad_password request_id=…`.
    let is_field = matches!(skip(value, |b| b.is_ascii_lowercase() || b == b'_'), [b'=', _, ..]);
    (is_secret(Name::Password, value) && is_unmistakable(value) && !is_field).then_some(value)
}
