//! Languages that are coloured a line at a time.

use std::ops::Range;

use super::{Class, Painter};

/// Each line's range, without its line end, and its text.
fn lines(code: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    code.split('\n').scan(0, |start, line| {
        let range = *start..*start + line.len();
        *start = range.end + 1;
        Some((range, line))
    })
}

pub fn diff(painter: &mut Painter) {
    let mut lines = lines(painter.code).peekable();
    let mut after_old_name = false;
    while let Some((range, line)) = lines.next() {
        // Alone, `--- x` is the removal of a line that starts `-- x`.
        let is_old_name = line.starts_with("--- ")
            && lines.peek().is_some_and(|(_, next)| next.starts_with("+++ "));
        let is_header = is_old_name
            || after_old_name
            || line.starts_with("diff ")
            || line.starts_with("index ");
        after_old_name = is_old_name;
        match line.bytes().next() {
            _ if is_header => painter.paint(range, Class::Comment),
            Some(b'+') => painter.paint(range, Class::Added),
            Some(b'-') => painter.paint(range, Class::Removed),
            Some(b'@') => painter.paint(range, Class::Function),
            _ => {}
        }
    }
}

pub fn markdown(painter: &mut Painter) {
    for (range, line) in lines(painter.code) {
        let text = line.trim_start();
        let start = range.end - text.len();
        match text.as_bytes() {
            [b'#', ..] => painter.paint(start..range.end, Class::Keyword),
            [b'>', ..] => painter.paint(start..range.end, Class::Comment),
            [b'`', b'`', b'`', ..] => painter.paint(start..range.end, Class::String),
            [b'-' | b'*' | b'+', b' ', ..] => painter.paint(start..start + 1, Class::Constant),
            _ => {}
        }
    }
}

/// The commands of a terminal session, without their prompts and output.
pub fn commands(code: &str) -> impl Iterator<Item = Range<usize>> {
    lines(code).filter_map(|(range, line)| {
        let command = ["$ ", "% ", "> "].iter().find_map(|prompt| line.strip_prefix(prompt))?;
        Some(range.end - command.len()..range.end)
    })
}
