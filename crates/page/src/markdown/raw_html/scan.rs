//! Cuts raw HTML into tags and text. Nothing's safety rests on it: text is escaped, and a tag is
//! rebuilt from what the sanitiser keeps.

pub struct Tag<'a> {
    pub name: &'a str,
    /// All between the name and the closing `>`.
    pub attributes: &'a str,
    pub is_end: bool,
    pub has_handler: bool,
}

pub enum Token<'a> {
    Text,
    Tag(Tag<'a>),
    Comment { is_closed: bool },
}

/// The first token of `html`, which is not empty, and its length.
pub fn next(html: &str) -> (Token<'_>, usize) {
    if html.starts_with("<!--") {
        // `<!-->` is a whole comment.
        let end = html[2..].find("-->").map(|at| at + 5);
        return (Token::Comment { is_closed: end.is_some() }, end.unwrap_or(html.len()));
    }
    match tag(html) {
        Ok((tag, length)) => (Token::Tag(tag), length),
        Err(scanned) => {
            let rest = &html.as_bytes()[scanned..];
            (Token::Text, scanned + memchr::memchr(b'<', rest).unwrap_or(rest.len()))
        }
    }
}

/// The tag and its length, or how many bytes are known to be text.
fn tag(html: &str) -> Result<(Tag<'_>, usize), usize> {
    let is_end = html.starts_with("</");
    let from_name = html.strip_prefix(if is_end { "</" } else { "<" }).ok_or(0_usize)?;
    let rest = from_name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let name = &from_name[..from_name.len() - rest.len()];
    if !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || !rest.starts_with(|c: char| c.is_ascii_whitespace() || c == '/' || c == '>')
    {
        return Err(1);
    }
    let (bytes, before) = (rest.as_bytes(), html.len() - rest.len());
    let (mut at, mut previous, mut has_handler) = (0, b' ', false);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'>' => {
                let tag = Tag { name, attributes: &rest[..at], is_end, has_handler };
                return Ok((tag, before + at + 1));
            }
            b'<' => return Err(before + at),
            b'"' | b'\'' if previous == b'=' => {
                at += 1 + memchr::memchr(byte, &bytes[at + 1..]).ok_or(before + at)?;
            }
            b'o' | b'O' if previous != b'=' && bytes[at - 1].is_ascii_whitespace() => {
                has_handler |= matches!(bytes.get(at + 1), Some(b'n' | b'N'));
            }
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            previous = byte;
        }
        at += 1;
    }
    Err(html.len())
}
