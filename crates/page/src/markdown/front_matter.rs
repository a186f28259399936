//! The three fields of front matter that a page uses.
//!
//! It is read by line, because authors write `title: Q3: results`, which a YAML parser refuses.

use super::summary::one_line;

const MAX_CHARS: usize = 1000;

#[derive(Default)]
pub struct FrontMatter {
    pub title: Option<String>,
    pub description: Option<String>,
    pub lang: Option<String>,
}

/// The front matter and the Markdown after it.
pub fn split(source: &str) -> (FrontMatter, &str) {
    parse(source).unwrap_or((FrontMatter::default(), source))
}

fn parse(source: &str) -> Option<(FrontMatter, &str)> {
    let mut lines = source.split_inclusive('\n');
    let opening = lines.next()?;
    let fence = opening.trim_end();
    let separator = match fence {
        "---" => ':',
        "+++" => '=',
        _ => return None,
    };
    let mut end = opening.len();
    let mut fields: Vec<(&str, String)> = Vec::new();
    for line in lines {
        end += line.len();
        let line = line.trim_end();
        if line == fence || line == "..." {
            return (!fields.is_empty()).then(|| (from_fields(&fields), &source[end..]));
        }
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if line.starts_with([' ', '\t', '-', '[', ']', '}']) {
            let (_, value) = fields.last_mut()?;
            value.push(' ');
            value.push_str(line.trim_start());
        } else {
            let (key, value) = line.split_once(separator)?;
            let is_key = |c: char| c.is_alphanumeric() || "_-. \"'".contains(c);
            if !key.chars().all(is_key) || key.split_whitespace().count() > 3 {
                return None;
            }
            fields.push((key.trim_end(), value.to_owned()));
        }
    }
    None
}

fn from_fields(fields: &[(&str, String)]) -> FrontMatter {
    let field = |name: &str| {
        let (_, value) = fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(one_line(&scalar(value.trim()), MAX_CHARS)).filter(|text| !text.is_empty())
    };
    FrontMatter { title: field("title"), description: field("description"), lang: field("lang") }
}

fn scalar(value: &str) -> String {
    let (first_word, rest) = value.split_once(' ').unwrap_or((value, ""));
    if matches!(first_word, "|" | "|-" | "|+" | ">" | ">-" | ">+") {
        return rest.to_owned();
    }
    let quoted = |quote: char| {
        let (inner, after) = value.strip_prefix(quote)?.rsplit_once(quote)?;
        (after.is_empty() || after.trim_start().starts_with('#')).then_some(inner)
    };
    if let Some(inner) = quoted('"') {
        serde_json::from_str(&value[..inner.len() + 2]).unwrap_or_else(|_| inner.to_owned())
    } else if let Some(inner) = quoted('\'') {
        inner.replace("''", "'")
    } else {
        value.split_once(" # ").map_or(value, |(text, _comment)| text).to_owned()
    }
}
