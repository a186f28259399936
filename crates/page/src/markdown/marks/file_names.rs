//! Lets a file's name have spaces, as in `![](Screenshot 1.png)`. CommonMark would show it as text.

use memchr::memmem;

use super::{Edit, SPACE};
use crate::Kind;
use crate::media::is_media;

/// Longer than a path that anybody types.
const MAX_BYTES: usize = 255;

pub fn find(source: &str, edits: &mut Vec<Edit>) {
    for start in memmem::find_iter(source.as_bytes(), "](").map(|at| at + 2) {
        let rest = &source[start..source.floor_char_boundary(start + MAX_BYTES)];
        let first_end = memchr::memchr2(b' ', b')', rest.as_bytes());
        if first_end.is_none_or(|at| rest.as_bytes()[at] == b')') {
            continue;
        }
        // A title, angle brackets or another link mean that the author knows the syntax.
        let rest = rest.split(['\n', '"', '\'', '<', '[', ']', '`']).next().unwrap_or_default();
        let mut names = rest.match_indices(')').map(|(end, _)| &rest[..end]);
        let name = names.find(|name| name.matches('(').count() == name.matches(')').count());
        if let Some(name) = name.filter(|name| is_media(name) || Kind::of_path(name).is_some()) {
            let spaces = name.match_indices(' ').filter(|(at, _)| !name[..*at].trim().is_empty());
            edits.extend(spaces.map(|(at, _)| (start + at..start + at + 1, SPACE)));
        }
    }
}
