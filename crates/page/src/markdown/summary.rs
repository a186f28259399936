//! The description that a document gives of itself: its first paragraph of prose.

use super::emoji;

const MAX_CHARS: usize = 200;

#[derive(Default)]
pub struct Summary {
    found: Option<String>,
    paragraph: Option<String>,
    /// A row of badges or links describes nothing.
    has_prose: bool,
}

impl Summary {
    pub fn start_paragraph(&mut self) {
        if self.found.is_none() {
            self.paragraph = Some(String::new());
        }
    }

    pub fn add(&mut self, text: &str, in_link: bool) {
        if let Some(paragraph) = &mut self.paragraph {
            paragraph.push_str(text);
            self.has_prose |= !in_link && text.chars().any(char::is_alphabetic);
        }
    }

    /// For lines of fields, such as a date and an author.
    pub fn skip_paragraph(&mut self) {
        self.paragraph = None;
        self.has_prose = false;
    }

    pub fn end_paragraph(&mut self) {
        if let Some(paragraph) = self.paragraph.take().filter(|_| self.has_prose) {
            self.found = Some(one_line(&emoji::replace(&paragraph), MAX_CHARS));
        }
    }

    pub fn finish(self) -> Option<String> {
        self.found
    }
}

pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}

/// Collapses white space, and cuts to `max_chars` with an ellipsis, between words if one is near.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let words = text.split(is_blank);
    let mut line = String::new();
    for word in words.filter(|word| !word.is_empty()).take(max_chars) {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    if line.len() > max_chars && line.chars().nth(max_chars).is_some() {
        let end = line.char_indices().nth(max_chars - 1).map_or(0, |(at, _)| at);
        let space = line[..end].rfind(' ').filter(|space| end - space < 24);
        line.truncate(space.unwrap_or(end));
        line.push('…');
    }
    line
}
