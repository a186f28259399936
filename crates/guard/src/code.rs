//! Tells an expression from a literal, in no language in particular.

use crate::value::{is_phrase, looks_generated};

/// In `"token="+a.b2+"&c"`, what looks like a string is the code between two.
pub fn is_between_strings(value: &[u8]) -> bool {
    matches!(value, [b'+', .., b'+' | b',' | b'(' | b'='] | [b',' | b')' | b';' | b'}', ..])
        || value.starts_with(b".concat(")
        || (value.starts_with(b"+") && value.iter().any(|byte| b".(,;".contains(byte)))
}

/// Whether a value without quotes is an expression. `next` is the byte after it.
pub fn is_code(value: &[u8], next: Option<u8>, is_tight: bool) -> bool {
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

/// A variable or a type, such as `utf8Bytes`, `Uint8Array` or `keyAsPkcs8`.
pub fn is_camel(value: &[u8]) -> bool {
    let count = |test: fn(&u8) -> bool| value.iter().filter(|byte| test(byte)).count();
    value.iter().all(u8::is_ascii_alphanumeric)
        && count(u8::is_ascii_digit) <= 3
        && count(u8::is_ascii_uppercase) * 3 <= value.len()
        && value.iter().skip(1).any(u8::is_ascii_uppercase)
        && value.split(u8::is_ascii_digit).filter(|part| !part.is_empty()).count() <= 2
}
