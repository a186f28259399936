//! Elements that need more than a `data:` address to keep their meaning.

use html_escape::encode_double_quoted_attribute;

use super::Inliner;
use crate::Error;
use crate::media::{self, media_type};
use crate::names::file_name;
use crate::scan::{Reference, Role, Tag};
use crate::splice::Splice;
use crate::text::{BOM, find_markup};

impl<'a> Inliner<'a> {
    pub(super) fn element(
        &mut self,
        html: &str,
        tag: &Tag,
        reference: &Reference,
        target: &'a str,
        splice: &mut Splice,
    ) -> Result<(), Error> {
        let is_hint = tag.has_rel(html, &["preload", "modulepreload", "prefetch", "manifest"])
            && !tag.has_rel(html, &["stylesheet"]);
        match (tag.name.as_str(), reference.role) {
            // A stylesheet that loads without blocking: its handler turns the hint into the real thing.
            ("link", Role::Stylesheet) if tag.has("onload") => {}
            ("link", _) if is_hint => {
                splice.replace(tag.span.clone(), "");
                return Ok(());
            }
            ("link", Role::Stylesheet)
                if !tag.has_rel(html, &["alternate"]) && !tag.has("disabled") =>
            {
                return self.as_text(html, tag, "style", reference, target, splice);
            }
            // Only a script with a `src` can be deferred, or fire `load`.
            ("script", Role::Script)
                if !["defer", "async", "onload"].iter().any(|name| tag.has(name))
                    && tag.has("src") =>
            {
                return self.as_text(html, tag, "script", reference, target, splice);
            }
            ("script", Role::Module) => {
                self.module_script(html, tag, reference, target, splice);
                return Ok(());
            }
            ("use", _) => {
                self.warnings.add(format!(
                    "{target} cannot be inlined for a <use> element. Put its symbols in the page."
                ));
                return Ok(());
            }
            (_, Role::Link) if media_type(target) == media::HTML => {
                return self.link_to_page(reference, target, splice);
            }
            (_, Role::Link | Role::Download) => name_download(html, tag, target, splice),
            _ => {}
        }
        self.address(reference, target, splice)
    }

    /// Makes the file the text of a `<style>` or `<script>`, where HTML lets it stand there.
    fn as_text(
        &mut self,
        html: &str,
        tag: &Tag,
        element: &str,
        reference: &Reference,
        target: &'a str,
        splice: &mut Splice,
    ) -> Result<(), Error> {
        let before = self.added;
        let code = self.code(target)?;
        let ends_early = |text: &str| {
            let ends = [&format!("</{element}"), "</noscript", "<!--"];
            ends.iter().any(|markup| find_markup(text, markup).next().is_some())
        };
        match str::from_utf8(&code).ok().filter(|text| !ends_early(text) && !text.contains('\0')) {
            Some(text) => {
                self.count(before, text.len())?;
                let (start, text) = (start_tag(html, tag, element), text.trim_start_matches(BOM));
                splice
                    .replace(tag.span.start..tag.end_tag.end, format!("{start}{text}</{element}>"));
            }
            None => {
                let url = super::encode(target, &code);
                self.count(before, url.len())?;
                reference.write(url, splice);
            }
        }
        Ok(())
    }

    /// The module is in the import map, where other modules find the same instance.
    fn module_script(
        &mut self,
        html: &str,
        tag: &Tag,
        reference: &Reference,
        target: &'a str,
        splice: &mut Splice,
    ) {
        let import = format!("import \"{}\";", self.specifier(target));
        if tag.has("onload") {
            reference.write(super::encode("entry.js", import.as_bytes()), splice);
        } else {
            let start = start_tag(html, tag, "script");
            splice.replace(tag.span.start..tag.end_tag.end, format!("{start}{import}</script>"));
        }
    }

    fn link_to_page(
        &self,
        reference: &Reference,
        target: &str,
        splice: &mut Splice,
    ) -> Result<(), Error> {
        if self.open.last() == Some(&target) {
            let fragment = reference.address.fragment();
            reference.write(if fragment.is_empty() { "#".to_owned() } else { fragment }, splice);
            return Ok(());
        }
        Err(Error::new(
            "several-pages",
            format!(
                "This is a site of several pages, such as {target}, and only one page fits in a single document."
            ),
            "Give the path of one file, or publish the folder as a public page.",
        ))
    }
}

/// A browser does not navigate to `data:`, and finds no file name in it.
fn name_download(html: &str, tag: &Tag, target: &str, splice: &mut Splice) {
    let attribute = format!("download=\"{}\"", encode_double_quoted_attribute(file_name(target)));
    match tag.attribute("download") {
        Some(download) if html[download.value.clone()].is_empty() => {
            splice.replace(download.span.clone(), attribute);
        }
        Some(_) => {}
        None => splice.insert(tag.span.start + "<".len() + tag.name.len(), format!(" {attribute}")),
    }
}

/// The start tag of `element`, with the attributes of `tag` that are not about fetching.
fn start_tag(html: &str, tag: &Tag, element: &str) -> String {
    let dropped =
        ["src", "href", "rel", "integrity", "crossorigin", "referrerpolicy", "charset", "as"];
    let mut start = format!("<{element}");
    for attribute in
        tag.attributes.iter().filter(|attribute| !dropped.contains(&attribute.name.as_str()))
    {
        start.push(' ');
        start.push_str(&html[attribute.span.clone()]);
    }
    start + ">"
}
