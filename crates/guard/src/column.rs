//! Secrets under a heading such as "Password", in a Markdown table or in CSV.

use memchr::memmem;

use crate::assignment::{is_secret, is_unmistakable};
use crate::findings::Report;
use crate::label::{Label, Name};
use crate::scan::{skip, skip_back};
use crate::unescape::line_end;

const MAX_HEADER: usize = 2048;
/// Anything longer is a sentence.
const MAX_HEADING: usize = 32;

pub fn find(text: &[u8], report: Report) {
    let mut resume = 0;
    for at in memmem::find_iter(text, "\n|").map(|at| at + 1) {
        let starts_table = at > resume;
        resume = line_end(text, at) + 1;
        if starts_table {
            check(text, at, b'|', report);
        }
    }
    // CSV is a file of its own, or a block of code.
    let fences = memmem::find_iter(text, "\n```").map(|at| line_end(text, at + 1) + 1);
    for at in [0].into_iter().chain(fences).filter(|&at| at < text.len()) {
        let header = &text[at..line_end(text, at)];
        if let Some(&separator) = header.iter().find(|byte| b"|,;\t".contains(byte)) {
            check(text, at, separator, report);
        }
    }
}

/// A column is one finding, so that a person can allow a table of sample accounts.
fn check(text: &[u8], start: usize, separator: u8, report: Report) {
    let end = line_end(text, start);
    if end - start > MAX_HEADER {
        return;
    }
    let headings = cells(&text[start..end], separator).map(|heading| {
        let name = Label::ending(heading).filter(|_| heading.len() <= MAX_HEADING)?.name;
        Some((name, Vec::new()))
    });
    let mut columns: Vec<_> = headings.collect();
    if columns.iter().all(Option::is_none) {
        return;
    }
    // It stops wherever another table may start, which keeps the search linear.
    let is_row = |row: &&[u8]| {
        row.contains(&separator)
            && !row.starts_with(b"```")
            && row.starts_with(b"|") == (text[start] == b'|')
    };
    for row in text[end..].split(|&byte| byte == b'\n').skip(1).take_while(is_row) {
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
    let is_margin = |byte| b" \r\"'`*".contains(&byte);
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
