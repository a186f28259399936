//! Code, formulas and diagrams. What cannot be rendered shows as its source, with a warning.

use math_core::MathDisplay;

use super::document::Style;
use super::escape::{self, push};
use super::math::Math;
use super::warnings::excerpt;
use super::writer::Writer;

const MAX_DIAGRAMS: usize = 200;

impl Writer<'_> {
    pub(super) fn fenced_block(&mut self, info: &str, code: &str) {
        let language = info.split([' ', '\t', ',', '{']).next().unwrap_or_default();
        let outcome = if language.eq_ignore_ascii_case("mermaid") {
            self.diagram(code).map_err(|why| ("diagram", why))
        } else if language.eq_ignore_ascii_case("math") {
            self.mathml(code, MathDisplay::Block).map_err(|why| ("formula", why))
        } else {
            return self.code_block(language, code);
        };
        if let Err((what, why)) = outcome {
            self.warn(format!("the {what} is shown as source: {}", excerpt(&why)));
            self.code_block(language, code);
        }
    }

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

    fn mathml(&mut self, latex: &str, display: MathDisplay) -> Result<(), String> {
        let mathml = self.math.get_or_insert_with(Math::new).convert(latex, display)?;
        self.body.styles.add(Style::Math);
        if display == MathDisplay::Block {
            push!(self.body.html, "<span class=\"formula\" tabindex=\"0\">", &mathml, "</span>");
        } else {
            self.body.html.push_str(&mathml);
        }
        Ok(())
    }

    fn diagram(&mut self, source: &str) -> Result<(), String> {
        self.diagrams += 1;
        if self.diagrams > MAX_DIAGRAMS {
            return Err(format!("a page may have {MAX_DIAGRAMS} diagrams"));
        }
        // No heading's id has a capital letter.
        let svg = self.resolver.draw(source, &format!("Diagram{}", self.diagrams))?;
        self.body.styles.add(Style::Diagram);
        self.body.html.push_str("<figure class=\"diagram\" tabindex=\"0\"");
        if let Some(width) = natural_width(&svg) {
            self.body.html.push_str(&format!(" style=\"--width:{width}px\""));
        }
        push!(self.body.html, ">", &svg, "</figure>\n");
        Ok(())
    }
}

/// Lets a wide diagram scroll on a phone, where it would shrink past reading.
fn natural_width(svg: &str) -> Option<u32> {
    let (_, view_box) = svg.split_once("viewBox=\"")?;
    view_box.split(' ').nth(2)?.split('.').next()?.parse().ok()
}
