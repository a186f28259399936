//! Text for people, measured as the stored formats measure it: in UTF-16 code units.

use icu_properties::props::{EnumeratedProperty, GeneralCategory};

use crate::{
    error::{Error, Result},
    wording,
};

pub fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// The longest start of `text` that fits in `units` and splits no character.
pub fn prefix(text: &str, units: usize) -> &str {
    let mut used = 0;
    let end = text.char_indices().find(|(_, c)| {
        used += c.len_utf16();
        used > units
    });
    &text[..end.map_or(text.len(), |(index, _)| index)]
}

/// Where the window really starts, and its text. It splits no character and, short of the end,
/// is never empty.
pub fn window(whole: &str, offset: usize, limit: usize) -> (usize, &str) {
    let skipped = prefix(whole, offset);
    let rest = &whole[skipped.len()..];
    let Some(first) = rest.chars().next() else { return (offset, "") };
    (length(skipped), prefix(rest, limit.max(first.len_utf16())))
}

pub fn shorten(text: &str, units: usize) -> String {
    if length(text) <= units { text.to_owned() } else { format!("{}...", prefix(text, units - 3)) }
}

pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each character, and whether it could hide or reorder what a reader sees.
fn classify(text: &str) -> impl Iterator<Item = (char, bool)> {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    let mut after_visible_non_ascii = false;
    text.chars().map(move |c| {
        // Emoji and several scripts are spelled with joiners.
        let joins = matches!(c, '\u{200c}' | '\u{200d}') && after_visible_non_ascii;
        let invisible = matches!(
            GeneralCategory::for_char(c),
            Control | Format | LineSeparator | ParagraphSeparator
        );
        after_visible_non_ascii = !invisible && !c.is_ascii();
        (c, invisible && !joins)
    })
}

pub fn first_hidden_character(text: &str) -> Option<char> {
    classify(text).find(|(_, hidden)| *hidden).map(|(c, _)| c)
}

/// Checks an argument that is shown on one line, such as a title.
pub fn line(argument: &str, text: &str, max_units: usize) -> Result<String> {
    let text = text.trim();
    let fault = if text.is_empty() {
        "is blank".to_owned()
    } else if length(text) > max_units {
        format!("has {} characters", length(text))
    } else if let Some(c) = first_hidden_character(text) {
        format!("contains the control or invisible character U+{:04X}", u32::from(c))
    } else {
        return Ok(text.to_owned());
    };
    Err(Error::argument(
        format!("{} {fault}.", wording::argument(argument)),
        format!("Give one line of 1 to {max_units} visible characters, or leave it out."),
    ))
}

/// Makes a valid [`line`] of text from elsewhere, if anything is left of it.
pub fn to_line(text: &str, max_units: usize) -> Option<String> {
    let collapsed = collapse_whitespace(text);
    let visible: String =
        classify(&collapsed).filter(|(_, hidden)| !hidden).map(|(c, _)| c).collect();
    Some(shorten(visible.trim(), max_units)).filter(|line| !line.is_empty())
}

/// In quotes, escaped so that the text cannot pass for the sentence around it.
pub fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for (c, hidden) in classify(text) {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            _ if hidden => out.extend(c.escape_unicode()),
            _ => out.push(c),
        }
    }
    out + "\""
}

/// A file name, quoted only where it needs to be.
pub fn file_name(name: &str) -> String {
    let plain = name.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
    if plain && !name.is_empty() { name.to_owned() } else { quoted(name) }
}

pub fn size(bytes: u64) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1024.0 / 1024.0),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// One line for each item, to follow a sentence.
pub fn bullets(label: &str, items: &[String]) -> String {
    items.iter().map(|item| format!("\n{label}: {item}")).collect()
}

/// UTC with milliseconds, such as `2026-03-04T09:15:00.000Z`.
pub fn timestamp(epoch_ms: u64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(epoch_ms as i64).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_becomes_a_valid_line(text in "(\\PC|[\n\t\u{200d}\u{202e} ]){0,40}", max in 4usize..30) {
            if let Some(line) = super::to_line(&text, max) {
                prop_assert_eq!(super::line("title", &line, max).unwrap(), line);
            }
        }

        #[test]
        fn windows_join_into_the_whole(whole in "[a中😀\n]{0,40}", limit in 1usize..7) {
            let mut joined = String::new();
            while joined.len() < whole.len() {
                let (offset, content) = super::window(&whole, super::length(&joined), limit);
                prop_assert_eq!(offset, super::length(&joined));
                prop_assert!(!content.is_empty());
                joined += content;
            }
            prop_assert_eq!(joined, whole);
        }

        #[test]
        fn quoted_text_hides_nothing(text in any::<String>()) {
            prop_assert_eq!(super::first_hidden_character(&super::quoted(&text)), None);
        }
    }
}
