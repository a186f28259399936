//! Fake secrets and their encodings, made at run time so that no file holds one.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use dsh_pages_guard::{Finding, screen};
use fastrand::Rng;

const DIGITS: &str = "0123456789";
const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Screens with a host that holds nothing.
pub fn shapes(bytes: impl AsRef<[u8]>) -> Vec<Finding> {
    screen(bytes.as_ref(), &mut |_| false)
}

/// Fills in a template. `‹a36›` is 36 random characters of alphabet `a`, `‹=text›` is the base64
/// of the text, `‹›` is nothing and `⏎` is a line feed.
pub fn expand(template: &str, rng: &mut Rng) -> String {
    let mut text = template.replace('⏎', "\n");
    while let Some((before, rest)) = text.rsplit_once('‹') {
        let (slot, after) = rest.split_once('›').expect("a slot is closed");
        text = format!("{before}{}{after}", fill(slot, rng));
    }
    text
}

fn fill(slot: &str, rng: &mut Rng) -> String {
    let Some((code, argument)) = slot.split_at_checked(1) else { return String::new() };
    let alphabet = match code {
        "=" => return STANDARD.encode(argument),
        "a" => [LOWER, UPPER, DIGITS].concat(),
        "u" => [LOWER, UPPER, DIGITS, "-_"].concat(),
        "b" => [LOWER, UPPER, DIGITS, "+/"].concat(),
        "L" => [LOWER, UPPER].concat(),
        "l" => LOWER.to_owned(),
        "C" => [UPPER, "234567"].concat(),
        "h" => [DIGITS, "abcdef"].concat(),
        "d" => DIGITS.to_owned(),
        _ => panic!("unknown alphabet in {slot}"),
    };
    let length = argument.parse().expect("a slot has a length");
    (0..length).map(|_| char::from(alphabet.as_bytes()[rng.usize(..alphabet.len())])).collect()
}
