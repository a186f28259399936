//! Keeps a table's cell whole when its code or formula holds a bar, as in `string | null`.

use memchr::memmem;

use super::{BAR, Edit};

/// Only a row with more cells than its header is changed, because it would lose the last ones.
pub fn find(source: &str, edits: &mut Vec<Edit>) {
    let bytes = source.as_bytes();
    let (mut columns, mut previous_end) = (0, None);
    for newline in memmem::find_iter(bytes, "\n|") {
        let start = newline + 1;
        let end = memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |at| start + at);
        let row = &source[start..end];
        if previous_end.replace(end) != Some(newline) {
            columns = bars(row).count();
        } else if memchr::memchr2(b'`', b'$', row.as_bytes()).is_some() {
            let surplus = bars(row).count().saturating_sub(columns);
            if surplus > 0 {
                let mut readings = ['`', '$'].into_iter().map(|sign| bars_between(row, sign));
                let inner = readings.find(|inner| inner.len() == surplus).unwrap_or_default();
                edits.extend(inner.into_iter().map(|at| (start + at..start + at + 1, BAR)));
            }
        }
    }
}

fn bars(row: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'|', row.as_bytes()).filter(|at| !row[..*at].ends_with('\\'))
}

fn bars_between(row: &str, sign: char) -> Vec<usize> {
    let mut inner = Vec::new();
    let mut open = None;
    for (at, _) in row.match_indices(sign) {
        // A dollar sign before a digit, or after a space, closes no formula.
        let is_price = sign == '$'
            && (row[..at].ends_with(' ')
                || row[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
        match open.take().filter(|_| !is_price) {
            Some(start) => inner.extend(bars(&row[start..at]).map(|bar| start + bar)),
            None => open = Some(at),
        }
    }
    inner
}
