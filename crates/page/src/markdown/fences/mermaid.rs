//! A Mermaid diagram, as inline SVG.

use crate::markdown::document::Style;
use crate::markdown::escape::push;
use crate::markdown::writer::Writer;

const MAX_DIAGRAMS: usize = 200;

pub fn render(writer: &mut Writer, source: &str) -> Result<(), String> {
    writer.diagrams += 1;
    if writer.diagrams > MAX_DIAGRAMS {
        return Err(format!("a page may have {MAX_DIAGRAMS} diagrams"));
    }
    // No heading's id has a capital letter.
    let svg = writer.resolver.draw(source, &format!("Diagram{}", writer.diagrams))?;
    writer.body.styles.add(Style::Diagram);
    writer.body.html.push_str("<figure class=\"diagram\" tabindex=\"0\"");
    if let Some(width) = natural_width(&svg) {
        writer.body.html.push_str(&format!(" style=\"--width:{width}px\""));
    }
    push!(writer.body.html, ">", &svg, "</figure>\n");
    Ok(())
}

/// Lets a wide diagram scroll on a phone, where it would shrink past reading.
fn natural_width(svg: &str) -> Option<u32> {
    let (_, view_box) = svg.split_once("viewBox=\"")?;
    view_box.split(' ').nth(2)?.split('.').next()?.parse().ok()
}
