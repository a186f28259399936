//! Exact, unique replacements in a page's source.

use std::ops::Range;

use memchr::memmem;

use crate::Error;
use crate::text::line_at;

/// How many of an ambiguous edit's matches are listed.
const LISTED_MATCHES: usize = 10;

/// Applies exact, unique replacements, all or none.
///
/// Each edit sees the result of those before it. LF and CRLF match each other, and new text takes
/// the line ending of the line that it goes into.
pub fn apply_edits(text: &str, edits: &[(&str, &str)]) -> Result<String, Error> {
    let mut result = text.to_owned();
    for (index, &(old, new)) in edits.iter().enumerate() {
        let label = format!("Edit {} of {}", index + 1, edits.len());
        let span = find_once(&result, old, &label).map_err(|mut error| {
            if error.code == "edit-not-found" && find_once(text, old, &label).is_ok() {
                error.message =
                    format!("{label} matches nothing: an earlier edit changed that text.");
            }
            error.message.push_str(" Nothing was changed.");
            error
        })?;
        let mut new = new.replace("\r\n", "\n");
        if line_ends_in_crlf(&result, span.start) {
            new = new.replace('\n', "\r\n");
        }
        result.replace_range(span, &new);
    }
    Ok(result)
}

fn line_ends_in_crlf(text: &str, offset: usize) -> bool {
    let next = text[offset..].find('\n').map(|at| offset + at);
    next.or_else(|| text.rfind('\n')).is_some_and(|at| text[..at].ends_with('\r'))
}

fn find_once(text: &str, old: &str, label: &str) -> Result<Range<usize>, Error> {
    if old.is_empty() {
        return Err(Error::new(
            "edit-empty",
            format!("{label} has an empty `old`."),
            "To insert text, put the text beside it in both `old` and `new`.",
        ));
    }
    let (plain, old) = (text.replace("\r\n", "\n"), old.replace("\r\n", "\n"));
    let finder = memmem::Finder::new(&old);
    let mut matches: Vec<usize> = finder.find_iter(plain.as_bytes()).collect();
    if let [only] = matches[..] {
        // A second match may overlap the first.
        matches.extend(finder.find(&plain.as_bytes()[only + 1..]).map(|at| only + 1 + at));
    }
    match matches[..] {
        [start] => Ok(with_crlf(text, start)..with_crlf(text, start + old.len())),
        [] => Err(Error::new(
            "edit-not-found",
            format!("{label} matches nothing: {}.", near_miss(&plain, &old)),
            "Read the page's source and copy `old` from it exactly.",
        )),
        _ => Err(Error::new(
            "edit-ambiguous",
            format!("{label} matches {} times, on {}.", matches.len(), lines(&plain, &matches)),
            "Add the text around it to `old` and `new`, so that it matches once.",
        )),
    }
}

/// The offset in `text` of what is at `offset` once each CRLF is an LF.
fn with_crlf(text: &str, offset: usize) -> usize {
    let breaks = memmem::find_iter(text.as_bytes(), "\r\n").enumerate();
    offset + breaks.take_while(|&(earlier, at)| at - earlier < offset).count()
}

fn lines(text: &str, matches: &[usize]) -> String {
    let mut lines: Vec<String> =
        matches.iter().take(LISTED_MATCHES).map(|&at| line_at(text, at).to_string()).collect();
    lines.dedup();
    let noun = if lines.len() == 1 { "line" } else { "lines" };
    let more = if matches.len() > LISTED_MATCHES { " and further on" } else { "" };
    format!("{noun} {}{more}", lines.join(", "))
}

/// Maps a character to the one that it is compared as, or drops it.
type Fold = fn(char) -> Option<char>;

fn near_miss(text: &str, old: &str) -> String {
    let differences: [(&str, Fold); 3] = [
        ("whitespace", |c| (!c.is_whitespace()).then_some(c)),
        ("letter case", |c| c.to_lowercase().next()),
        ("the kind of quotes or dashes", |c| match c {
            '‘' | '’' | '“' | '”' | '\'' => Some('"'),
            '–' | '—' => Some('-'),
            _ => Some(c),
        }),
    ];
    for (difference, fold) in differences {
        if let Some(at) = find_folded(text, old, fold) {
            return format!(
                "the text on line {} differs from `old` in {difference}",
                line_at(text, at)
            );
        }
    }
    let first_line = old.lines().map(str::trim).find(|line| !line.is_empty());
    match first_line.and_then(|line| text.find(line)) {
        Some(at) => {
            format!("`old` starts like line {}, but goes on differently", line_at(text, at))
        }
        None => "the source does not contain `old`".to_owned(),
    }
}

fn find_folded(text: &str, old: &str, fold: Fold) -> Option<usize> {
    let folded = |text: &str| text.chars().filter_map(fold).collect::<String>();
    let (haystack, needle) = (folded(text), folded(old));
    let at = haystack.find(&needle).filter(|_| !needle.is_empty())?;
    let mut compared = text.char_indices().filter(|&(_, c)| fold(c).is_some());
    compared.nth(haystack[..at].chars().count()).map(|(offset, _)| offset)
}
