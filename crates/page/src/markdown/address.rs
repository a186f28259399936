//! Every address that the author wrote passes through here.

use std::borrow::Cow;

use super::Use;
use super::writer::Writer;

impl Writer<'_> {
    /// The address to publish, or `None` for one that could run.
    pub(super) fn address<'a>(&mut self, address: &'a str, usage: Use) -> Option<Cow<'a, str>> {
        if let Some(fragment) = address.strip_prefix('#') {
            self.body.outline.note_link(fragment, self.offset);
            return Some(Cow::Borrowed(address));
        }
        if could_run(address, usage) {
            self.warn("an address that could run a script was dropped");
            return None;
        }
        let resolved = self.resolver.resolve(address, usage);
        let address = resolved.map_or(Cow::Borrowed(address), Cow::Owned);
        if usage == Use::Embed && self.body.preview_image.is_none() && suits_preview(&address) {
            self.body.preview_image = Some(address.to_string());
        }
        Some(address)
    }
}

fn could_run(address: &str, usage: Use) -> bool {
    let starts_with = |prefix: &str| {
        // Browsers skip some white space and control characters in a scheme.
        let significant = address.bytes().filter(|b| *b > b' ').map(|b| b.to_ascii_lowercase());
        significant.take(prefix.len()).eq(prefix.bytes())
    };
    if starts_with("data:") {
        let is_media = ["data:image/", "data:video/", "data:audio/"].into_iter().any(starts_with);
        return !(usage == Use::Embed && is_media);
    }
    starts_with("javascript:") || starts_with("vbscript:")
}

/// A local image in a format that link previews show.
fn suits_preview(address: &str) -> bool {
    let path = address.split(['?', '#']).next().unwrap_or_default();
    let extension = path.rsplit('.').next().unwrap_or_default();
    !path.contains(':')
        && !path.starts_with('/')
        && ["png", "jpg", "jpeg", "gif", "webp"].iter().any(|e| extension.eq_ignore_ascii_case(e))
}
