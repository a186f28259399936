//! Makes room for long labels where Mermaid's layout has fixed sizes, and keeps them legible.

use serde_json::{Value, json};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The width of an average column of text, as a share of the font size.
const COLUMN: f64 = 0.53;
const PIE_WIDTH: f64 = 440.0;
const X_AXIS_WIDTH: f64 = 620.0;

fn width(text: &str, font_size: f64) -> f64 {
    text.trim().width() as f64 * COLUMN * font_size
}

/// Each of these settings is read by one type of diagram only.
pub fn configure(config: &mut Value, source: &str) {
    let after = |keyword| source.lines().filter_map(move |line| line.split_once(keyword));

    let sections = after("section ").flat_map(|(_, name)| name.split("<br"));
    let widest = sections.map(|name| width(name, 13.0)).fold(0.0, f64::max);
    config["gantt"]["leftPadding"] = json!((widest + 24.0).clamp(48.0, 260.0).round());

    if let Some((_, title)) = after("title ").next() {
        let size = (PIE_WIDTH / width(title, 1.0)).clamp(12.0, 20.0).floor();
        config["themeVariables"]["pieTitleTextSize"] = json!(format!("{size}px"));
    }

    let is_horizontal = after("xychart").any(|(_, rest)| rest.contains("horizontal"));
    let categories = after("x-axis").find_map(|(_, axis)| axis.split_once('['));
    if let Some((_, list)) = categories.filter(|_| !is_horizontal) {
        let labels = list.split(',').map(|label| width(label.trim_matches([' ', '"', ']']), 14.0));
        if labels.clone().fold(0.0, f64::max) * labels.count() as f64 > X_AXIS_WIDTH {
            config["xyChart"]["xAxis"]["labelRotation"] = json!(-45);
        }
    }
}

pub fn adjust(source: &str) -> String {
    let lines = source.lines().map(|line| {
        wrap_note(line).or_else(|| lighten_text(line)).unwrap_or_else(|| line.to_owned()) + "\n"
    });
    lines.collect()
}

/// A note over two participants is as wide as their distance, whatever its text.
fn wrap_note(line: &str) -> Option<String> {
    let (place, text) = line.split_once(':')?;
    let is_spanning =
        place.trim_start().to_ascii_lowercase().starts_with("note over ") && place.contains(',');
    (is_spanning && !text.contains("wrap:")).then(|| format!("{place}:wrap:{text}"))
}

/// Labels are dark, so a dark fill needs a colour for its text.
fn lighten_text(line: &str) -> Option<String> {
    let statement = line.trim().trim_end_matches(';');
    let is_style = statement.starts_with("style ") || statement.starts_with("classDef ");
    let (_, fill) =
        statement.split_once("fill:").filter(|_| is_style && !line.contains("color:"))?;
    let hex = fill.trim_start().strip_prefix('#')?.split([',', ' ', ';']).next()?;
    let digits: Vec<u32> = hex.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let ([red, green, blue] | [red, _, green, _, blue, _]) = digits[..] else { return None };
    let brightness = 3 * red + 6 * green + blue;
    (brightness < 65 && !statement.contains(';')).then(|| format!("{statement},color:#fff"))
}

/// Mermaid ends a wrapped line of Chinese with a hyphen, as if it had cut a word.
pub fn without_cjk_hyphens(svg: &str) -> String {
    let mut kept = String::with_capacity(svg.len());
    for piece in svg.split_inclusive("</tspan>") {
        let is_wide = |c: char| c.width() == Some(2);
        match piece.strip_suffix("-</tspan>").filter(|text| text.ends_with(is_wide)) {
            Some(text) => kept.extend([text, "</tspan>"]),
            None => kept.push_str(piece),
        }
    }
    kept
}
