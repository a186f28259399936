//! Screens paths and content for secrets, with no I/O of its own.
//!
//! Content is unpacked ([`archive`], [`embedded`], [`binary`], [`utf16`]) into texts. Each text is
//! read in three forms: as it is, with escapes and highlighting undone ([`unescape`]), and with
//! lines joined ([`joined`]). [`held`] asks the host about those forms, and the rule modules look
//! for known shapes in them.

mod archive;
mod assignment;
mod binary;
mod code;
mod column;
mod command;
mod embedded;
mod findings;
mod held;
mod http;
mod joined;
mod label;
mod path;
mod private_key;
mod prose;
mod scan;
mod shape;
mod text;
mod token;
mod unescape;
mod utf16;
mod value;

use findings::Findings;
pub use findings::{Finding, MAX_FINDINGS};
pub use path::{PathRefusal, screen_path};
use text::Text;

/// Finds secrets in a file's bytes. `holds` says whether bytes contain a credential of the host's.
///
/// Findings that nobody may allow come first, then the rest by line.
pub fn screen(bytes: &[u8], holds: &mut dyn FnMut(&[u8]) -> bool) -> Vec<Finding> {
    let mut findings = Findings::default();
    let mut held_line = None;
    let complete = for_each_text(bytes, &mut |text| {
        held_line = held_line.or_else(|| held::find_line(text, holds));
        findings.add_shapes_in(text);
    });
    if !complete {
        findings.add("an archive too large to screen", 1, bytes);
    }
    findings.finish(held_line)
}

/// Like [`screen`], but looks only for the host's credentials, and in archives only as far as
/// their limits allow.
pub fn screen_held(bytes: &[u8], holds: &mut dyn FnMut(&[u8]) -> bool) -> Option<Finding> {
    let mut held_line = None;
    for_each_text(bytes, &mut |text| {
        held_line = held_line.or_else(|| held::find_line(text, holds));
    });
    held_line.map(Finding::held)
}

/// Visits the file and all that is packed in it. False if an archive was past the limits.
fn for_each_text(bytes: &[u8], visit: &mut dyn FnMut(&Text)) -> bool {
    archive::for_each_file(bytes, &mut |file, line| {
        let mut read = |text: &[u8]| visit(&Text { line, ..Text::new(text) });
        utf16::for_each_reading(file, &mut read);
        read(&binary::legible(file));
    })
}
