//! File paths as text, in the spelling of any system that a host may run on.

/// The component cannot ask which system it runs on, so it reads that from a path of the host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// Only `/` separates names. A backslash or a colon is an ordinary character.
    Posix,
    /// Either slash separates names, and their case does not matter.
    Windows,
}

/// Where an absolute path starts.
#[derive(PartialEq, Eq)]
enum Anchor {
    Root,
    Drive(u8),
    /// As in `\\server\share`.
    Network,
}

impl System {
    /// Git for Windows spells a network path `//server/share`.
    pub fn of(absolute: &str) -> Self {
        if absolute.starts_with('/') && !absolute.starts_with("//") {
            Self::Posix
        } else {
            Self::Windows
        }
    }

    pub fn is_absolute(self, path: &str) -> bool {
        self.split_anchor(path).is_some()
    }

    /// The names in a path, with `.` and `..` resolved. None if it climbs above where it starts.
    fn resolve(self, path: &str) -> Option<Vec<&str>> {
        let mut names = Vec::new();
        for name in path.split(self.separators()) {
            step(&mut names, name)?;
        }
        Some(names)
    }

    /// What is left of an absolute path once it has reached `folder`. None if it never does.
    /// The rest is not resolved, and may climb out again.
    pub fn after<'a>(self, folder: &str, path: &'a str) -> Option<&'a str> {
        let (folder_anchor, folder) = self.split_anchor(folder)?;
        let (anchor, mut rest) = self.split_anchor(path)?;
        if anchor != folder_anchor {
            return None;
        }
        let (folder, mut walked) = (self.resolve(folder)?, Vec::new());
        while !self.same_names(&walked, &folder) {
            if rest.is_empty() {
                return None;
            }
            let (name, further) = rest.split_once(self.separators()).unwrap_or((rest, ""));
            step(&mut walked, name)?;
            rest = further;
        }
        Some(rest)
    }

    /// The names that lead from `folder` to `path`, which is absolute or starts at `folder`.
    /// None if it leads outside.
    pub fn inside<'a>(self, folder: &str, path: &'a str) -> Option<Vec<&'a str>> {
        self.resolve(if self.is_absolute(path) { self.after(folder, path)? } else { path })
    }

    fn separators(self) -> &'static [char] {
        match self {
            Self::Posix => &['/'],
            Self::Windows => &['/', '\\'],
        }
    }

    fn split_anchor(self, path: &str) -> Option<(Anchor, &str)> {
        if self == Self::Posix {
            return Some((Anchor::Root, path.strip_prefix('/')?));
        }
        // This prefix only lifts the limit on a path's length.
        let path = path.strip_prefix(r"\\?\").filter(|rest| has_drive(rest)).unwrap_or(path);
        match path.as_bytes() {
            [drive, ..] if has_drive(path) => {
                Some((Anchor::Drive(drive.to_ascii_uppercase()), &path[3..]))
            }
            [b'/' | b'\\', b'/' | b'\\', ..] => Some((Anchor::Network, &path[2..])),
            [b'/' | b'\\', ..] => Some((Anchor::Root, &path[1..])),
            _ => None,
        }
    }

    fn same_names(self, ours: &[&str], theirs: &[&str]) -> bool {
        let folded = |names: &[&str]| names.join("/").to_lowercase();
        ours == theirs || self == Self::Windows && folded(ours) == folded(theirs)
    }
}

/// For an option, which is checked before any path of the host's is known.
pub fn is_absolute(path: &str) -> bool {
    System::Posix.is_absolute(path) || System::Windows.is_absolute(path)
}

/// `inside` is joined by `/`, as the workspace gives it. The result is spelled as `root` is.
pub fn join(root: &str, inside: &str) -> String {
    let separator = if root.starts_with('/') { "/" } else { "\\" };
    match inside {
        "" => root.to_owned(),
        _ => [root.trim_end_matches(['/', '\\']), &inside.replace('/', separator)].join(separator),
    }
}

/// Whether Windows cannot have a file of this name.
pub fn windows_reserves(name: &str) -> bool {
    name.contains(|c| c < ' ' || r#"<>:"/\|?*"#.contains(c)) || is_windows_device(name)
}

/// Follows one name of a path. None if that climbs above the start.
fn step<'a>(names: &mut Vec<&'a str>, name: &'a str) -> Option<()> {
    match name {
        "" | "." => {}
        ".." => drop(names.pop()?),
        _ => names.push(name),
    }
    Some(())
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// Windows takes these for devices in every folder, and with any extension.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ').to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|port| port.chars().count() == 1 && "123456789¹²³".contains(port))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::System;

    fn inside(folder: &str, path: &str) -> Option<String> {
        System::of(folder).inside(folder, path).map(|names| names.join("/"))
    }

    #[test]
    fn a_path_is_read_by_the_rules_of_its_folders_system() {
        for (folder, path, expected) in [
            (r"C:\proj", r"C:\proj\a.txt", Some("a.txt")),
            ("C:/proj", r"c:\PROJ\src/A.txt", Some("src/A.txt")),
            (r"c:\Über\", "C:/über", Some("")),
            (r"C:\", r"C:\a", Some("a")),
            (r"C:\proj", r"\\?\C:\proj\a", Some("a")),
            (r"C:\proj", r"C:\other\..\proj\a", Some("a")),
            (r"C:\proj", r".\src\..\a.txt", Some("a.txt")),
            ("//server/share/proj", r"\\SERVER\share\proj\a", Some("a")),
            (r"C:\proj", r"..\x", None),
            (r"C:\proj", r"src/..\..\x", None),
            (r"C:\proj", r"C:\proj\..\x", None),
            (r"C:\proj", r"C:\project\a", None),
            (r"C:\proj", r"D:\proj\a", None),
            (r"C:\proj", r"D:\..\C:\proj\a", None),
            (r"C:\proj", r"\proj\a", None),
            (r"\\server\share", r"\server\share\a", None),
            ("/proj", "/proj//src/./a", Some("src/a")),
            ("/", "/a", Some("a")),
            ("/proj", r"..\x", Some(r"..\x")),
            ("/proj", r"\x", Some(r"\x")),
            ("/proj", "C:/x", Some("C:/x")),
            (r"/a\b", r"/a\b/c", Some("c")),
            (r"/a\b", "/a/b/c", None),
            ("/proj", "/PROJ/a", None),
            ("/proj", "/proj/../x", None),
        ] {
            assert_eq!(inside(folder, path).as_deref(), expected, "{path} in {folder}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn windows_reads_either_slash_as_posix_reads_its_own(path in r"([/\\](\.\.|\.|w|é|)){1,6}") {
            let posix = path.replace('\\', "/");
            prop_assert_eq!(inside(r"C:\W", &format!("c:{path}")), inside("/w", &posix));
            prop_assert_eq!(inside(r"C:\W", &format!(".{path}")), inside("/w", &format!(".{posix}")));
        }
    }
}
