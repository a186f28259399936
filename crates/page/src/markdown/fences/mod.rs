//! Fenced blocks that are rendered rather than shown as code. A new one is a file here and a row.

#[cfg(test)]
mod include;
mod mermaid;

use math_core::MathDisplay;

use super::warnings::excerpt;
use super::writer::Writer;

struct Fence {
    language: &'static str,
    /// What a warning calls the block.
    noun: &'static str,
    /// Writes the block, or writes nothing and says why not.
    render: fn(&mut Writer, &str) -> Result<(), String>,
}

const FENCES: &[Fence] = &[
    Fence { language: "math", noun: "formula", render: math },
    Fence { language: "mermaid", noun: "diagram", render: mermaid::render },
    #[cfg(test)]
    Fence { language: "include", noun: "file", render: include::render },
];

fn math(writer: &mut Writer, latex: &str) -> Result<(), String> {
    writer.mathml(latex, MathDisplay::Block)
}

impl Writer<'_> {
    /// A block that cannot be rendered shows as its source, with a warning.
    pub(super) fn fenced_block(&mut self, info: &str, code: &str) {
        let language = info.split([' ', '\t', ',', '{']).next().unwrap_or_default();
        let fence = FENCES.iter().find(|fence| fence.language.eq_ignore_ascii_case(language));
        let Some(fence) = fence else { return self.code_block(language, code) };
        if let Err(why) = (fence.render)(self, code) {
            self.warn(format!("the {} is shown as source: {}", fence.noun, excerpt(&why)));
            self.code_block(language, code);
        }
    }
}
