//! Secrets under a heading such as "Password", in a Markdown table or in CSV.

use crate::assignment::{is_secret, is_unmistakable};
use crate::findings::Report;
use crate::label::{Label, Name};
use crate::scan::{self, is, leading, skip, skip_back};
use crate::unescape::line_end;

const MAX_HEADER: usize = 2048;
/// Anything longer is a sentence.
const MAX_HEADING: usize = 40;

pub fn find(text: &[u8], report: Report) {
    // CSV is a file of its own, or a block of code.
    check_csv(text, 0, report);
    let mut line_start = 0;
    scan::for_each_byte(
        text,
        |bytes| is(bytes, b'\n'),
        |at| {
            let next = &text[at + 1..];
            if is_fence(&text[line_start..]) {
                check_csv(text, at + 1, report);
            } else if is_rule(next) {
                check(text, line_start, line_end(text, at + 1), b'|', report);
            }
            line_start = at + 1;
            line_start
        },
    );
}

fn is_fence(line: &[u8]) -> bool {
    skip(line, |byte| byte == b' ').starts_with(b"```")
}

/// Whether the text starts with the line under a table's headings.
fn is_rule(text: &[u8]) -> bool {
    let line = leading(text, |byte| matches!(byte, b'|' | b'-' | b':' | b' ' | b'>' | b'\r'));
    matches!(text[line.len()..], [b'\n', ..]) && line.contains(&b'|') && line.contains(&b'-')
}

fn check_csv(text: &[u8], start: usize, report: Report) {
    let end = line_end(text, start);
    if let Some(&separator) = text[start..end].iter().find(|byte| b",;\t".contains(byte)) {
        check(text, start, end, separator, report);
    }
}

/// A column is one finding, so that a person can allow a table of sample accounts.
/// The headings are on the line from `start`, and the rows follow the line end at `rows`.
fn check(text: &[u8], start: usize, rows: usize, separator: u8, report: Report) {
    let end = line_end(text, start);
    if end - start > MAX_HEADER {
        return;
    }
    let headings = cells(&text[start..end], separator).map(|heading| {
        let heading = heading.strip_suffix(b":").unwrap_or(heading);
        let name = Label::ending(heading).filter(|_| heading.len() <= MAX_HEADING)?.name;
        Some((name, Vec::new()))
    });
    let mut columns: Vec<_> = headings.collect();
    if columns.iter().all(Option::is_none) {
        return;
    }
    // It stops wherever another table may start, which keeps the search linear.
    let is_row = |row: &&[u8]| row.contains(&separator) && !is_fence(row) && !is_rule(row);
    for row in text[rows..].split_inclusive(|&byte| byte == b'\n').skip(1).take_while(is_row) {
        for (cell, column) in cells(row, separator).zip(&mut columns) {
            if let Some((name, secrets)) = column
                && is_secret_cell(*name, cell)
            {
                secrets.extend_from_slice(cell);
            }
        }
    }
    for (name, secrets) in columns.iter().flatten().filter(|(_, secrets)| !secrets.is_empty()) {
        let is_password = *name == Name::Password;
        report(
            if is_password { "a column of passwords" } else { "a column of keys" },
            start,
            secrets,
        );
    }
}

fn cells(row: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let is_margin = |byte| b" \r\n\"'`*".contains(&byte);
    row.split(move |&byte| byte == separator)
        .map(move |cell| skip_back(skip(cell, is_margin), is_margin))
}

fn is_secret_cell(name: Name, cell: &[u8]) -> bool {
    // A table of a blockchain's tokens lists their public addresses.
    cell.iter().all(u8::is_ascii_graphic)
        && !cell.starts_with(b"0x")
        && is_secret(name, cell)
        && is_unmistakable(cell)
}
