//! Code and formulas. A formula that cannot be rendered shows as its source, with a warning.

use math_core::MathDisplay;

use super::document::Style;
use super::escape::{self, push};
use super::math::Math;
use super::warnings::excerpt;
use super::writer::Writer;

impl Writer<'_> {
    pub(super) fn code_block(&mut self, language: &str, code: &str) {
        self.body.styles.add(Style::Code);
        let html = &mut self.body.html;
        html.push_str("<pre tabindex=\"0\"><code");
        if !language.is_empty() {
            html.push_str(" class=\"language-");
            escape::attribute_value(html, language);
            html.push('"');
        }
        html.push('>');
        if self.highlighter.write(html, language, code) {
            self.body.styles.add(Style::Highlight);
        }
        html.push_str("</code></pre>\n");
    }

    pub(super) fn formula(&mut self, latex: &str, display: MathDisplay) {
        // GitHub's other spelling is $`…`$.
        let bare = latex.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).unwrap_or(latex);
        self.note_formula(bare);
        if let Err(why) = self.mathml(bare, display) {
            self.warn(format!("the formula is shown as source: {}", excerpt(&why)));
            let dollars = if display == MathDisplay::Block { "$$" } else { "$" };
            push!(self.body.html, "<code>", dollars);
            escape::text(&mut self.body.html, latex);
            push!(self.body.html, dollars, "</code>");
        }
    }

    pub(super) fn mathml(&mut self, latex: &str, display: MathDisplay) -> Result<(), String> {
        let mathml = self.math.get_or_insert_with(Math::new).convert(latex, display)?;
        self.body.styles.add(Style::Math);
        if display == MathDisplay::Block {
            push!(self.body.html, "<span class=\"formula\" tabindex=\"0\">", &mathml, "</span>");
        } else {
            self.body.html.push_str(&mathml);
        }
        Ok(())
    }
}
