//! A workspace and a published page in memory.

use std::collections::{BTreeMap, BTreeSet};

use dsh_pages_page::{
    Bundle, Child, Context, Error, File, Files, Head, Kind, Request, Source, Unavailable, draft,
    source_name, strip_marked_tags,
};

pub const HEAD: Head = Head {
    title: "Tides",
    description: None,
    url: Some("https://example.test/p/tides/"),
    csp: "object-src 'none'; base-uri 'none'",
    noindex: true,
};

pub const TAGS: &str = r#"
<meta http-equiv="Content-Security-Policy" content="object-src 'none'; base-uri 'none'" data-dsh-artifacts>
<meta name="robots" content="noindex, nofollow" data-dsh-artifacts>"#;

#[derive(Default)]
pub struct Workspace {
    pub files: BTreeMap<String, Vec<u8>>,
    pub published: Files,
    pub kept_reads: Vec<String>,
}

impl Workspace {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|&(path, text)| (path.to_owned(), text.into())).collect();
        Self { files, ..Self::default() }
    }

    /// Another machine, which has the published page and none of its sources.
    pub fn elsewhere(bundle: &Bundle) -> Self {
        Self { published: bundle.files.clone(), ..Self::default() }
    }

    pub fn set(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert(path.to_owned(), bytes.into());
    }

    pub fn source(&self, path: &str) -> Source {
        match (self.files.get(path), Kind::of_path(path)) {
            (Some(bytes), Some(kind)) => {
                Source::File { path: path.into(), kind, bytes: bytes.clone() }
            }
            _ => Source::Folder { path: path.into() },
        }
    }

    /// `assets` are pairs of a name and a path.
    pub fn build(
        &mut self,
        source: Source,
        assets: &[(&str, &str)],
        head: &Head,
    ) -> Result<Bundle, Error> {
        let assets: Files = assets
            .iter()
            .map(|&(name, path)| {
                let file = File {
                    bytes: self.files[path].clone(),
                    origin: Some(path.into()),
                    rendered: false,
                    referred_to: false,
                };
                (name.to_owned(), file)
            })
            .collect();
        let index =
            self.published.get("index.html").map(|file| String::from_utf8_lossy(&file.bytes));
        let old_source = source_name(Kind::Html, &index.unwrap_or_default());
        let stays = (self.published.iter()).filter(|(name, _)| *name != old_source);
        let kept = stays.map(|(name, file)| (name.clone(), blob_id(&file.bytes))).collect();
        Ok(draft(Request { source, assets, kept }, self)?.finish(head))
    }

    pub fn publish(&mut self, path: &str) -> Bundle {
        self.publish_with(path, &[])
    }

    pub fn publish_with(&mut self, path: &str, assets: &[(&str, &str)]) -> Bundle {
        self.build(self.source(path), assets, &HEAD).unwrap()
    }

    pub fn refusal(&mut self, path: &str) -> Error {
        self.build(self.source(path), &[], &HEAD).err().expect("a refusal")
    }

    /// Publishes the stored source again.
    pub fn update(&mut self, assets: &[(&str, &str)]) -> Bundle {
        let (kind, text) = stored_source(&self.published);
        self.build(Source::Stored { kind, text }, assets, &HEAD).unwrap()
    }
}

impl Context for Workspace {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, Unavailable> {
        screen(path)?;
        self.files.get(path).cloned().ok_or(Unavailable::Missing)
    }

    fn children(&mut self, folder: &str) -> Result<Vec<Child>, Unavailable> {
        screen(folder)?;
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let below = self.files.keys().filter_map(|path| path.strip_prefix(&prefix));
        let entries: BTreeSet<_> = below
            .map(|rest| rest.split_once('/').map_or((rest, false), |(name, _)| (name, true)))
            .collect();
        if entries.is_empty() {
            return Err(Unavailable::Missing);
        }
        let child = |(name, is_folder)| Child { path: format!("{prefix}{name}"), is_folder };
        Ok(entries.into_iter().rev().map(child).collect())
    }

    fn workspace_path(&mut self, absolute: &str) -> Option<String> {
        let path = absolute.strip_prefix("/home/kim/w/")?;
        self.files.contains_key(path).then(|| path.to_owned())
    }

    fn read_kept(&mut self, name: &str) -> Result<Vec<u8>, Unavailable> {
        self.kept_reads.push(name.to_owned());
        self.published.get(name).map(|file| file.bytes.clone()).ok_or(Unavailable::Missing)
    }

    fn draw(&mut self, _source: &str, _id: &str) -> Result<String, String> {
        Err("no diagrams here".to_owned())
    }
}

fn screen(path: &str) -> Result<(), Unavailable> {
    assert!(
        !path.starts_with('/') && !path.split('/').any(|part| part == ".."),
        "asked for {path}"
    );
    if path.contains("secret") {
        return Err(Unavailable::Refused("its name is that of a credential file".to_owned()));
    }
    if path.contains("huge") {
        let error = Error { code: "too-large", message: path.to_owned(), hint: String::new() };
        return Err(Unavailable::Fatal(error));
    }
    Ok(())
}

pub fn blob_id(bytes: &[u8]) -> String {
    let object = [format!("blob {}\0", bytes.len()).as_bytes(), bytes].concat();
    sha1_smol::Sha1::from(object).digest().to_string()
}

pub fn text<'a>(bundle: &'a Bundle, name: &str) -> &'a str {
    let file = bundle.files.get(name).unwrap_or_else(|| panic!("no {name} in {:?}", names(bundle)));
    str::from_utf8(&file.bytes).unwrap()
}

pub fn names(bundle: &Bundle) -> Vec<&str> {
    bundle.files.keys().map(String::as_str).collect()
}

/// `name?v=…`, with the version that its published bytes have.
pub fn versioned(bundle: &Bundle, name: &str) -> String {
    format!("{name}?v={}", &blob_id(&bundle.files[name].bytes)[..10])
}

pub fn stored_source(files: &Files) -> (Kind, String) {
    let text = |name: &str| str::from_utf8(&files[name].bytes).unwrap();
    if files.contains_key("source.md") {
        return (Kind::Markdown, text("source.md").to_owned());
    }
    (Kind::Html, strip_marked_tags(text(source_name(Kind::Html, text("index.html")))))
}

pub fn page(body: &str) -> String {
    format!(
        "<!doctype html><html><head><meta charset=utf-8><title>T</title></head><body>{body}</body></html>"
    )
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
}

#[track_caller]
pub fn assert_warns(warnings: &[String], expected: &[&str]) {
    assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    assert_holds(&warnings.join("\n"), expected);
}

/// The stored source gives the same page on a machine with no workspace.
#[track_caller]
pub fn assert_survives_update(first: &Bundle) {
    let again = Workspace::elsewhere(first).update(&[]);
    for name in names(&again) {
        assert_eq!(text(&again, name), text(first, name), "{name}");
    }
    assert!(again.files.contains_key("index.html"));
    assert_eq!(again.dropped, [""; 0]);
    assert_eq!(again.files.contains_key("source.html"), first.files.contains_key("source.html"));
}
