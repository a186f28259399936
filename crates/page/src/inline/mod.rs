//! A bundle as one document, for a frame that may load nothing but inline and `data:` sources.

mod elements;
mod modules;

use std::collections::BTreeSet;

use base64_simd::STANDARD;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use self::modules::Modules;
use crate::media::{self, media_type};
use crate::names::{self, INDEX};
use crate::scan::{self, Code, Found, Reference, Role};
use crate::splice::Splice;
use crate::warnings::{self, Warnings};
use crate::{Error, Files, marked};

/// The most that inlining adds to a page. A file counts once for each place that holds it.
pub const MAX_INLINED_BYTES: usize = 64 * 1024 * 1024;
/// How deep stylesheets and frames may lie inside one another.
const MAX_NESTING: usize = 16;

/// One self-contained document, with its warnings, from the files of a finished bundle.
pub fn inline(files: &Files) -> Result<(String, Vec<String>), Error> {
    if !files.contains_key(INDEX) {
        return Err(Error::new(
            "no-front-page",
            "There is no index.html.",
            "Publish a page with it.",
        ));
    }
    let mut inliner = Inliner {
        files,
        used: BTreeSet::new(),
        open: Vec::new(),
        modules: Modules::default(),
        added: 0,
        warnings: Warnings::default(),
    };
    let document = inliner.page(INDEX)?;
    inliner.report_unused();
    Ok((document, inliner.warnings.into_list()))
}

struct Inliner<'a> {
    files: &'a Files,
    used: BTreeSet<&'a str>,
    /// The files that are being inlined, the outermost first.
    open: Vec<&'a str>,
    /// The modules that the innermost page imports.
    modules: Modules<'a>,
    added: usize,
    warnings: Warnings,
}

impl<'a> Inliner<'a> {
    fn page(&mut self, name: &'a str) -> Result<String, Error> {
        let html = String::from_utf8_lossy(&self.files[name].bytes);
        let document = scan::html(&html);
        let outer_modules = std::mem::take(&mut self.modules);
        self.open.push(name);
        let mut splice = Splice::default();
        marked::settle(&html, &mut splice);
        self.check_imports(name, &document.found);
        for reference in &document.found.references {
            let Some(target) = self.target(name, reference) else { continue };
            match reference.tag {
                Some(tag) => {
                    self.element(&html, &document.tags[tag], reference, target, &mut splice)?
                }
                None => self.address(reference, target, &mut splice)?,
            }
        }
        self.import_map(name, &html, &document.outline, &mut splice)?;
        let policies = &document.outline.policies;
        if !splice.is_empty() && policies.iter().any(|policy| forbids_inlining(policy)) {
            self.warnings
                .add(format!("The content security policy of {name} may block its inlined files."));
        }
        self.open.pop();
        self.modules = outer_modules;
        Ok(splice.apply_to_text(&html))
    }

    /// The file of the bundle that a reference in `from` reaches. The draft warned of the others.
    fn target(&mut self, from: &'a str, reference: &Reference) -> Option<&'a str> {
        let page = self.open.iter().rfind(|name| media_type(name) == media::HTML);
        let base = page.filter(|_| reference.role == Role::Fetch).unwrap_or(&from);
        self.find(&reference.address.reaches(base)?)
    }

    fn find(&mut self, name: &str) -> Option<&'a str> {
        let (name, _) = self.files.get_key_value(name)?;
        self.used.insert(name);
        Some(name)
    }

    /// Puts the file itself in place of its address.
    fn address(
        &mut self,
        reference: &Reference,
        target: &'a str,
        splice: &mut Splice,
    ) -> Result<(), Error> {
        if reference.role.is_guess() {
            self.check_worker(target);
        }
        let address = match reference.role {
            Role::Import => self.specifier(target),
            Role::Chunk if media_type(target) == media::CSS => self.stylesheet_chunk(target)?,
            // The import map has the module, so there is nothing to load ahead.
            Role::Chunk => encode(target, b""),
            _ => self.data_url(target)? + &reference.address.fragment(),
        };
        reference.write(address, splice);
        Ok(())
    }

    fn data_url(&mut self, name: &'a str) -> Result<String, Error> {
        let before = self.added;
        let url = match media_type(name) {
            // A browser, too, passes over a stylesheet or a frame that holds itself.
            _ if self.open.contains(&name) => encode(name, b""),
            media::HTML => encode(
                name,
                self.nested(name, |this| Ok(this.page(name)?.into_bytes()))?.as_slice(),
            ),
            media::CSS | media::JAVASCRIPT => encode(name, &self.code(name)?),
            _ => encode(name, &self.files[name].bytes),
        };
        self.count(before, url.len())?;
        Ok(url)
    }

    /// Vite tells a stylesheet by the end of its path, which here is an open comment.
    fn stylesheet_chunk(&mut self, name: &'a str) -> Result<String, Error> {
        let before = self.added;
        let css = percent_encode(&self.code(name)?, NON_ALPHANUMERIC).to_string();
        let url = format!("data:text/css;charset=utf-8,{css}/*.css");
        self.count(before, url.len())?;
        Ok(url)
    }

    /// A stylesheet or a script, with what it refers to inlined.
    fn code(&mut self, name: &'a str) -> Result<Vec<u8>, Error> {
        self.nested(name, |this| {
            let code = Code::new(this.files[name].bytes.clone());
            let found = code.scan(name);
            this.check_imports(name, &found);
            let mut splice = Splice::default();
            this.open.push(name);
            for reference in &found.references {
                if let Some(target) = this.target(name, reference) {
                    this.address(reference, target, &mut splice)?;
                }
            }
            this.open.pop();
            Ok(code.into_utf8(splice))
        })
    }

    fn nested(
        &mut self,
        name: &str,
        inline: impl FnOnce(&mut Self) -> Result<Vec<u8>, Error>,
    ) -> Result<Vec<u8>, Error> {
        if self.open.len() <= MAX_NESTING {
            return inline(self);
        }
        Err(Error::new(
            "too-deeply-nested",
            format!("{name} lies more than {MAX_NESTING} stylesheets or frames deep."),
            "Import the stylesheets from the page, or from one file.",
        ))
    }

    /// Records that `length` bytes now stand for all that was added since the total was `before`.
    fn count(&mut self, before: usize, length: usize) -> Result<(), Error> {
        self.added = before + length;
        if self.added <= MAX_INLINED_BYTES {
            return Ok(());
        }
        Err(Error::new(
            "too-large",
            format!(
                "As one document, the page would be over {} MiB: a file is copied to each place that uses it.",
                MAX_INLINED_BYTES >> 20
            ),
            "Use smaller files or fewer copies of them, or publish it as a public page.",
        ))
    }

    fn check_imports(&mut self, name: &str, found: &Found) {
        if found.has_computed_import {
            self.warnings.add(format!(
                "{name} computes the address of an import, which cannot reach a local file once inlined."
            ));
        }
    }

    /// A script that is loaded by its address runs as a worker, which has no import map.
    fn check_worker(&mut self, name: &str) {
        if media_type(name) != media::JAVASCRIPT {
            return;
        }
        let found = Code::new(self.files[name].bytes.clone()).scan(name);
        if found.references.iter().any(|reference| reference.role == Role::Import) {
            self.warnings.add(format!(
                "The imports of the worker {name} cannot be inlined. Bundle it into one file."
            ));
        }
    }

    fn report_unused(&mut self) {
        let origins: BTreeSet<_> =
            self.used.iter().filter_map(|&name| self.files[name].origin.as_ref()).collect();
        let unused = self.files.iter().filter(|(name, file)| {
            let is_copy = file.origin.as_ref().is_some_and(|origin| origins.contains(origin));
            !names::is_reserved(name) && !self.used.contains(name.as_str()) && !is_copy
        });
        let unused: Vec<String> = unused.map(|(name, _)| name.clone()).collect();
        if !unused.is_empty() {
            let files = warnings::list(&unused);
            self.warnings
                .add(format!("Not inlined, because no address in the page names them: {files}."));
        }
    }
}

fn encode(name: &str, bytes: &[u8]) -> String {
    let kind = media_type(name);
    let is_text = kind.starts_with("text/") && str::from_utf8(bytes).is_ok();
    let mut url = format!("data:{kind}{};base64,", if is_text { ";charset=utf-8" } else { "" });
    STANDARD.encode_append(bytes, &mut url);
    url
}

fn forbids_inlining(policy: &str) -> bool {
    let governs = |directive: &&str| {
        let name = directive.split_whitespace().next().unwrap_or_default();
        ["default-src", "script-src", "style-src", "img-src", "font-src", "media-src"]
            .contains(&name)
    };
    policy.split(';').filter(governs).any(|directive| !directive.contains("data:"))
}
