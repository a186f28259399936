//! Replacements of spans, which leave every other byte as it was.

use std::ops::Range;

#[derive(Clone, Default)]
pub struct Splice(Vec<(Range<usize>, String)>);

impl Splice {
    pub fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        self.0.push((span, text.into()));
    }

    pub fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.replace(offset..offset, text);
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Insertions at one offset keep their order. A span inside a replaced one is passed over.
    pub fn apply(mut self, source: &[u8]) -> Vec<u8> {
        self.0.sort_by_key(|(span, _)| (span.start, !span.is_empty()));
        let added: usize = self.0.iter().map(|(_, text)| text.len()).sum();
        let mut result = Vec::with_capacity(source.len() + added);
        let mut copied = 0;
        for (span, text) in self.0 {
            if span.start >= copied {
                result.extend_from_slice(&source[copied..span.start]);
                result.extend_from_slice(text.as_bytes());
                copied = span.end;
            }
        }
        result.extend_from_slice(&source[copied..]);
        result
    }

    pub fn apply_to_text(self, source: &str) -> String {
        String::from_utf8(self.apply(source.as_bytes())).expect("spans end between characters")
    }
}
