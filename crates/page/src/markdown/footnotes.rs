//! Footnotes, numbered by first use and gathered at the end. Their ids hold a colon, which no
//! heading's does.

use rustc_hash::FxHashMap;

use super::escape::push;
use super::locale::Labels;
use super::warnings::{Warnings, excerpt};

struct Definition {
    html: String,
    offset: usize,
}

#[derive(Default)]
pub struct Footnotes {
    numbers: FxHashMap<String, usize>,
    /// By number: the label and how often it is used.
    used: Vec<(String, usize)>,
    definitions: FxHashMap<String, Definition>,
}

impl Footnotes {
    pub fn write_reference(&mut self, html: &mut String, label: &str) {
        let number = *self.numbers.entry(label.to_lowercase()).or_insert_with_key(|label| {
            self.used.push((label.clone(), 0));
            self.used.len()
        });
        let (_, uses) = &mut self.used[number - 1];
        *uses += 1;
        html.push_str(&format!(
            "<sup class=\"note\"><a href=\"#fn:{number}\" id=\"ref:{number}:{uses}\">{number}</a></sup>"
        ));
    }

    pub fn define(&mut self, label: &str, html: String, offset: usize) {
        self.definitions.entry(label.to_lowercase()).or_insert(Definition { html, offset });
    }

    pub fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    pub fn write_list(mut self, html: &mut String, labels: &Labels, warnings: &mut Warnings) {
        let mut items = String::new();
        for (number, (label, uses)) in (1..).zip(&self.used) {
            let note = self.definitions.remove(label).map(|note| note.html).unwrap_or_default();
            let (text, end) = note.split_at(note.strip_suffix("</p>\n").unwrap_or(&note).len());
            push!(items, &format!("<li id=\"fn:{number}\">\n"), text);
            for using in 1..=*uses {
                items.push_str(&format!(
                    " <a class=\"back\" href=\"#ref:{number}:{using}\" aria-label=\"{}\">↩\u{fe0e}</a>",
                    labels.back
                ));
            }
            push!(items, end, "</li>\n");
        }
        if !items.is_empty() {
            push!(html, "<section class=\"footnotes\" aria-label=\"", labels.footnotes, "\">\n");
            push!(html, "<ol>\n", &items, "</ol>\n</section>\n");
        }
        for (label, unused) in self.definitions {
            let label = excerpt(&label);
            warnings.add(unused.offset, format!("footnote [^{label}] is never used, so not shown"));
        }
    }
}
