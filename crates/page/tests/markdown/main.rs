//! The Markdown renderer, from source to finished page.

mod blocks;
mod habits;
mod head;
mod html;
mod inline;
mod properties;
mod spec;

use std::path::Path;

use dsh_pages_page::Head;
use dsh_pages_page::markdown::{self, Resolver, Use};

/// Moves addresses that start `local/` to `assets/`, and draws only `graph` diagrams.
#[derive(Default)]
struct Recorder {
    addresses: Vec<(String, Use)>,
}

impl Resolver for Recorder {
    fn resolve(&mut self, address: &str, usage: Use) -> Option<String> {
        self.addresses.push((address.to_owned(), usage));
        address.strip_prefix("local/").map(|name| format!("assets/{name}"))
    }

    fn read(&mut self, address: &str) -> Result<Vec<u8>, String> {
        Err(format!("{address} was not found"))
    }

    fn draw(&mut self, source: &str, id: &str) -> Result<String, String> {
        if source.starts_with("graph") {
            Ok(format!(r#"<svg id="{id}" viewBox="0 0 320.5 80"></svg>"#))
        } else {
            Err("unknown\ndiagram".to_owned())
        }
    }
}

struct Page {
    document: String,
    title: Option<String>,
    description: Option<String>,
    warnings: Vec<String>,
    addresses: Vec<(String, Use)>,
}

impl Page {
    fn body(&self) -> &str {
        let (_, body) = self.document.split_once("<main class=\"doc\">\n").unwrap();
        body.strip_suffix("</main>\n</body>\n</html>\n").unwrap().trim_end()
    }
}

const UNTITLED: Head = Head { title: "", description: None, url: None, csp: "", noindex: false };

fn render(source: &str) -> Page {
    render_with(source, &UNTITLED, "")
}

fn render_with(source: &str, head: &Head, marked_tags: &str) -> Page {
    let mut recorder = Recorder::default();
    let rendered = markdown::render(source, &mut recorder);
    Page {
        title: rendered.title.clone(),
        description: rendered.description.clone(),
        warnings: rendered.warnings.clone(),
        addresses: recorder.addresses,
        document: rendered.into_document(head, marked_tags),
    }
}

#[track_caller]
fn check(source: &str, body: &str) {
    assert_eq!(render(source).body(), body, "for {source:?}");
}

#[track_caller]
fn check_inline(source: &str, html: &str) {
    check(source, &format!("<p>{html}</p>"));
}

#[track_caller]
fn check_has(source: &str, part: &str) {
    let page = render(source);
    assert!(page.body().contains(part), "{source:?} gave {:?}, without {part:?}", page.body());
}

/// A public test file.
fn corpus(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpora");
    std::fs::read_to_string(folder.join(name)).unwrap()
}

/// The text of HTML whose attribute values hold no `>`.
fn text_of(html: &str) -> String {
    let pieces = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    html_escape::decode_html_entities(&pieces.collect::<String>()).into_owned()
}
