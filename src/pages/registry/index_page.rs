//! The page beside the registry that lists every artifact for a person.

use std::fmt::Write;

use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};

use super::{Entry, Status};
use crate::github::Endpoint;

pub fn render(entries: &[Entry], endpoint: &Endpoint) -> String {
    let mut rows = String::new();
    for entry in entries {
        let title = text(&entry.title);
        let is_web_link = entry.url.starts_with("https://") || entry.url.starts_with("http://");
        let link = format!(r#"<a href="{}">{title}</a>"#, attribute(&entry.url));
        let (name, state) = match (entry.status, entry.private) {
            (Status::Deleted, _) => (format!("<s>{title}</s>"), "deleted"),
            (_, private) => (
                if is_web_link { link } else { title.into() },
                if private { "live, private link" } else { "live" },
            ),
        };
        let repo = entry.location.repo.to_string();
        writeln!(
            rows,
            r#"<tr><td>{name}<p>{}</p><td><a href="https://{}/{}">{}</a><td>{}<td>{}<td>{}<td>{state}"#,
            text(entry.description.as_deref().unwrap_or_default()),
            endpoint.web_host(),
            attribute(&repo),
            text(&repo),
            entry.kind.name(),
            entry.rev,
            text(&crate::text::prefix(&entry.updated_at, 16).replace('T', " ")),
        )
        .unwrap();
    }
    format!(include_str!("index_page.html"), count = entries.len(), rows = rows)
}
