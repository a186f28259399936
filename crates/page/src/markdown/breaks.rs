//! What a line end inside a paragraph means. CommonMark always makes it a space.

use super::locale::is_cjk;
use super::marks;

/// Whether the line is a field, as in `**Owner:** Data`, or an item of a list typed by hand.
pub fn stands_alone(next: &str) -> bool {
    let next = without_margin(next);
    let Some(bold) = next.strip_prefix("**") else {
        let after_number = next.trim_start_matches(|c: char| c.is_ascii_digit());
        return next.starts_with(is_bullet)
            || (after_number.len() < next.len() && after_number.starts_with('、'));
    };
    let line = marks::remove(bold.lines().next().unwrap_or_default());
    line.split_once("**").is_some_and(|(label, value)| {
        label.ends_with([':', '：']) || value.starts_with([':', '：'])
    })
}

/// Chinese and Japanese have no spaces, so one would show as a gap.
pub fn joins(before: &str, next: &str) -> bool {
    let has_no_spaces = |c: char| is_cjk(c) && !('\u{ac00}'..='\u{d7af}').contains(&c);
    before.ends_with(has_no_spaces) && without_margin(next).starts_with(has_no_spaces)
}

fn without_margin(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>'])
}

fn is_bullet(c: char) -> bool {
    matches!(c, '•' | '①'..='⑳' | '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}')
}
