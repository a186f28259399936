//! Puts quotes around flowchart labels such as `A[retry(3)]`, which Mermaid refuses without them.

/// Longer openers come first.
const SHAPES: [(&str, &str); 9] = [
    ("([", "])"),
    ("[(", ")]"),
    ("[[", "]]"),
    ("((", "))"),
    ("{{", "}}"),
    ("[", "]"),
    ("(", ")"),
    ("{", "}"),
    ("|", "|"),
];
const RESERVED: [char; 9] = ['(', ')', '[', ']', '{', '}', '|', '"', '@'];
const WITHOUT_LABELS: [&str; 5] = ["%%", "style ", "classDef ", "linkStyle ", "click "];

/// `None` unless the source is a flowchart.
pub fn labels(source: &str) -> Option<String> {
    let starts_flowchart = |line| matches!(first_word(line), "graph" | "flowchart");
    let lines = source.lines().map(|line| quote_line(line) + "\n");
    source.lines().any(starts_flowchart).then(|| lines.collect())
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

fn quote_line(line: &str) -> String {
    let statement = line.trim();
    if WITHOUT_LABELS.iter().any(|start| statement.starts_with(start)) || line.contains("@{") {
        return line.to_owned();
    }
    if let Some(title) = statement.strip_prefix("subgraph ").filter(|title| !title.contains('[')) {
        return format!("subgraph {}", quoted(title));
    }
    let (mut done, mut rest) = (String::new(), line);
    while let Some(at) = rest.find(['[', '(', '{', '|', '"']) {
        let (before, from) = rest.split_at(at);
        let shape = SHAPES.iter().find(|(open, _)| from.starts_with(open));
        let (open, close) = shape.unwrap_or(&("\"", "\""));
        let inside = &from[open.len()..];
        let Some(end) = label_end(inside, close) else { break };
        let label = &inside[..end];
        let label = if shape.is_some() { quoted(label) } else { label.to_owned() };
        done.extend([before, open, &label, close]);
        rest = &inside[end + close.len()..];
    }
    done + rest
}

/// The first `close` outside the label's own brackets and quotes.
fn label_end(text: &str, close: &str) -> Option<usize> {
    let (mut depth, mut in_quotes) = (0_usize, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if depth == 0 && !in_quotes && text[at..].starts_with(close) => return Some(at),
            '"' => in_quotes = !in_quotes,
            '(' | '[' | '{' if !in_quotes => depth += 1,
            ')' | ']' | '}' if !in_quotes => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

fn quoted(label: &str) -> String {
    let text = label.trim();
    if !text.contains(RESERVED) || (text.starts_with('"') && text.ends_with('"')) {
        return label.to_owned();
    }
    format!("\"{}\"", text.replace('"', "#quot;"))
}
