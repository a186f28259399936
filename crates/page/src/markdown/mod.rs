//! Markdown to a finished HTML document.

use crate::Head;

/// How a document uses an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// Shown in the page, such as an image or a video.
    Embed,
    Link,
}

pub trait Resolver {
    /// The address to write in place of the author's, or `None` to keep it.
    fn resolve(&mut self, address: &str, usage: Use) -> Option<String>;
    fn draw(&mut self, source: &str, id: &str) -> Result<String, String>;
}

pub struct Rendered {
    /// From the front matter, else the first heading.
    pub title: Option<String>,
    /// From the front matter, else the first paragraph.
    pub description: Option<String>,
    /// Each starts "line N: ".
    pub warnings: Vec<String>,
}

pub fn render(_source: &str, _resolver: &mut dyn Resolver) -> Rendered {
    todo!()
}

impl Rendered {
    /// The whole document. `marked_tags` go right after the charset.
    pub fn into_document(self, _head: &Head, _marked_tags: &str) -> String {
        todo!()
    }
}
