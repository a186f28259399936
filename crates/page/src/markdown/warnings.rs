//! Warnings, kept by offset so that lines are counted only when there is one.

const MAX_WARNINGS: usize = 50;

#[derive(Default)]
pub struct Warnings(Vec<(usize, String)>);

impl Warnings {
    pub fn add(&mut self, offset: usize, message: impl Into<String>) {
        self.0.push((offset, message.into()));
    }

    pub fn into_lines(mut self, source: &str, first_line: usize) -> Vec<String> {
        self.0.sort();
        self.0.dedup();
        let total = self.0.len();
        if total > MAX_WARNINGS {
            self.0.truncate(MAX_WARNINGS);
            self.0[MAX_WARNINGS - 1].1 =
                format!("{} more warnings from here on are not listed", total + 1 - MAX_WARNINGS);
        }
        let (mut line, mut counted) = (first_line, 0);
        let with_line = |(offset, message): (usize, String)| {
            line += memchr::memchr_iter(b'\n', &source.as_bytes()[counted..offset]).count();
            counted = offset;
            format!("line {line}: {message}")
        };
        self.0.into_iter().map(with_line).collect()
    }
}

/// The start of `text` on one line, short enough to quote.
pub fn excerpt(text: &str) -> String {
    super::summary::one_line(text, 160)
}
