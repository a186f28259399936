//! A fence for tests alone, which shows the first line of a file, and the tests of reading one.

use crate::markdown::writer::Writer;
use crate::{Bundle, Child, Context, Error, Head, Kind, Request, Source, Unavailable, draft};

pub fn render(writer: &mut Writer, address: &str) -> Result<(), String> {
    let bytes = writer.resolver.read(address)?;
    writer.code_block("", String::from_utf8_lossy(&bytes).lines().next().unwrap_or_default());
    Ok(())
}

struct Workspace;

impl Context for Workspace {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, Unavailable> {
        assert!(!path.contains("..") && !path.contains(':'), "asked for {path}");
        match path {
            "data/rows.csv" => Ok(b"shown\nwithheld".into()),
            "docs/.env" => Err(Unavailable::Refused("it is hidden".to_owned())),
            "docs/huge.csv" => Err(Unavailable::Fatal(Error::new("too-large", "", ""))),
            _ => Err(Unavailable::Missing),
        }
    }

    fn children(&mut self, _folder: &str) -> Result<Vec<Child>, Unavailable> {
        Err(Unavailable::Missing)
    }

    fn read_kept(&mut self, _name: &str) -> Result<Vec<u8>, Unavailable> {
        Err(Unavailable::Missing)
    }

    fn draw(&mut self, _source: &str, _id: &str) -> Result<String, String> {
        Err(String::new())
    }
}

fn publish(address: &str) -> Result<Bundle, Error> {
    let bytes = format!("```include\n{address}\n```").into_bytes();
    let source = Source::File { path: "docs/report.md".to_owned(), kind: Kind::Markdown, bytes };
    let request = Request { source, assets: Default::default(), kept: Default::default() };
    let head = Head { title: "", description: None, url: None, csp: "", noindex: false };
    Ok(draft(request, &mut Workspace)?.finish(&head))
}

#[test]
fn a_fence_reads_a_file_without_publishing_it() {
    for address in ["../data/rows.csv", "/data/rows.csv"] {
        let Bundle { files, warnings, .. } = publish(address).unwrap();
        assert_eq!(Vec::from_iter(files.keys()), ["index.html", "source.md"]);
        let page = String::from_utf8_lossy(&files["index.html"].bytes);
        assert!(page.contains("<code>shown</code>") && !page.contains("withheld"), "{page}");
        assert_eq!(warnings, [""; 0]);
    }
}

#[test]
fn a_fence_is_told_why_it_cannot_have_a_file() {
    for (address, why) in [
        ("rows.csv", "was not found"),
        (".env", "cannot be read: it is hidden"),
        ("../../rows.csv", "is no path inside the workspace"),
        ("C:/rows.csv", "is no path inside the workspace"),
        ("https://example.test/rows.csv", "is no path inside the workspace"),
    ] {
        let expected = format!("line 1: the file is shown as source: {address} {why}");
        assert_eq!(publish(address).unwrap().warnings, [expected]);
    }
    assert_eq!(publish("huge.csv").err().map(|error| error.code), Some("too-large"));
}
