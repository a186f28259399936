//! File paths as text, in the spelling of any system that a host may run on.

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || matches!(path.get(1..3), Some(":/" | ":\\"))
}

/// `inside` is joined by `/`, as the workspace gives it. The result is spelled as `root` is.
pub fn join(root: &str, inside: &str) -> String {
    let separator = if root.starts_with('/') { "/" } else { "\\" };
    match inside {
        "" => root.to_owned(),
        _ => [root.trim_end_matches(['/', '\\']), &inside.replace('/', separator)].join(separator),
    }
}

/// The parts of a path, with `.` and `..` resolved. None if it climbs above where it starts.
pub fn resolve<'a>(path: &'a str, separators: &[char]) -> Option<Vec<&'a str>> {
    let mut parts = Vec::new();
    for part in path.split(separators) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts)
}
