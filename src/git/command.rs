//! One run of git, and its failures in plain words.

use super::start::Start;
use crate::{
    error::{Error, Result},
    host::git,
    text, wording,
};
use Step::{Anyone, Person};

const MAX_QUOTED: usize = 2000;
const FILTER_HINT: Step =
    Anyone("A filter that only the repository names runs only in an approved change.");
const LOG_IN: Step = Person("give git a login, as gh auth setup-git does.");

/// A next step, by who may take it.
enum Step {
    Anyone(&'static str),
    Person(&'static str),
}

/// What git says, the code for it, and the next step.
const KNOWN_FAILURES: &[(&str, &str, Step)] = &[
    (
        "not a git repository",
        "not-a-repository",
        Person("open a folder that has one, or run git init."),
    ),
    (
        "must be run in a work tree",
        "not-a-repository",
        Anyone("Open the repository's working folder."),
    ),
    ("dubious ownership", "not-a-repository", Person("add the folder to git's safe.directory.")),
    ("tell me who you are", "no-identity", Person("set user.name and user.email with git config.")),
    (
        ".lock': File exists",
        "repository-busy",
        Anyone("Another git is at work there. Try again when it has finished."),
    ),
    ("would be overwritten", "local-changes", Anyone("Commit or move those files first.")),
    ("cannot rebase:", "local-changes", Anyone("Commit the changes first.")),
    (
        "not fully merged",
        "not-merged",
        Anyone("Merge or push it first. Only a person, with git itself, can force its deletion."),
    ),
    (
        "find remote ref",
        "no-upstream",
        Anyone("The remote has no such branch. Push it first, or use another remote."),
    ),
    ("Not possible to fast-forward", "diverged", Anyone("Pull with mode rebase or merge.")),
    ("terminal prompts disabled", "git-login", LOG_IN),
    ("Authentication failed", "git-login", LOG_IN),
    ("Permission denied (publickey", "git-login", Person("add the key to the ssh agent.")),
    (
        "' not allowed",
        "needs-approval",
        Anyone("That transport is used only in an approved change; a read uses none."),
    ),
    ("clean filter '", "filter-failed", FILTER_HINT),
    (": smudge filter ", "filter-failed", FILTER_HINT),
];

#[derive(Clone)]
pub struct Command(git::Command);

pub struct Output {
    subcommand: String,
    /// None if git was stopped at the limit on its output.
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Command {
    /// With no transport, so that not even a partial clone reaches for its remote.
    pub fn new(
        start: &Start,
        subcommand: &str,
        config: &[(String, String)],
        max_output_bytes: u32,
    ) -> Self {
        Self(git::Command {
            folder: start.folder.clone(),
            subcommand: subcommand.into(),
            arguments: Vec::new(),
            config: config.to_vec(),
            transports: Some(Vec::new()),
            input: Vec::new(),
            max_output_bytes,
        })
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn config(mut self, key: &str, value: &str) -> Self {
        self.0.config.push((key.into(), value.into()));
        self
    }

    /// None leaves them to git's own rules.
    pub fn transports(mut self, names: Option<&[&str]>) -> Self {
        self.0.transports = names.map(|names| names.iter().map(|&name| name.into()).collect());
        self
    }

    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.input = bytes.into();
        self
    }

    pub fn max_output(mut self, bytes: u32) -> Self {
        self.0.max_output_bytes = bytes;
        self
    }

    /// However git ends.
    pub fn output(self) -> Result<Output> {
        let [output] = together([self])?;
        Ok(output)
    }

    /// All that git prints, if it succeeds.
    pub fn run(self) -> Result<Vec<u8>> {
        self.output()?.success()
    }

    pub fn text(self) -> Result<String> {
        self.output()?.text()
    }
}

pub fn together<const N: usize>(commands: [Command; N]) -> Result<[Output; N]> {
    let batch = commands.map(|command| command.0);
    let outputs = git::run(&batch).into_iter().zip(batch).map(|(result, command)| {
        let git::Output { status, stdout, stderr } =
            result.map_err(|error| not_run(&command, error))?;
        Ok(Output { subcommand: command.subcommand, status, stdout, stderr })
    });
    let outputs: Vec<_> = outputs.collect::<Result<_>>()?;
    Ok(outputs.try_into().ok().expect("the host answers each command"))
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.status == Some(0)
    }

    pub fn success(self) -> Result<Vec<u8>> {
        if self.succeeded() { Ok(self.stdout) } else { Err(self.failure()) }
    }

    /// Without the final line break.
    pub fn text(self) -> Result<String> {
        Ok(lossy(&self.success()?).trim_end_matches('\n').to_owned())
    }

    /// For a question that git answers with status 1 when there is no such thing.
    pub fn optional(self) -> Result<Option<String>> {
        if self.status == Some(1) { Ok(None) } else { self.text().map(Some) }
    }

    pub fn failure(&self) -> Error {
        if self.status.is_none() {
            return Error::new(
                "too-large",
                format!(
                    "git {} printed more than {}.",
                    self.subcommand,
                    text::size(self.stdout.len() as u64)
                ),
                format!(
                    "Name fewer paths, ignore generated files, or {}raise maxOutputBytes.",
                    wording::have_user()
                ),
            );
        }
        let said = lossy(if self.stderr.is_empty() { &self.stdout } else { &self.stderr });
        let known = KNOWN_FAILURES.iter().find(|(phrase, ..)| said.contains(phrase));
        let (code, hint) = match known {
            Some((_, code, Anyone(step))) => (*code, (*step).to_owned()),
            Some((_, code, Person(step))) => (*code, wording::user_must(step)),
            None => ("git-failed", "Deal with what git says, then try again.".to_owned()),
        };
        Error::new(code, format!("git {} failed: {}.", self.subcommand, excerpt(&said)), hint)
    }
}

fn not_run(command: &git::Command, error: git::Error) -> Error {
    let subcommand = &command.subcommand;
    match error {
        git::Error::NoWorkspace => Error::new(
            "no-workspace",
            "This session has no workspace.",
            "Open a folder that has a git repository.",
        ),
        git::Error::TimedOut => Error::new(
            "timeout",
            format!("git {subcommand} did not finish in time, and was stopped."),
            format!(
                "Check the repository's status to see what it had done. If it needs longer, {}raise commandTimeoutMs.",
                wording::have_user()
            ),
        ),
        git::Error::Denied => Error::new(
            "git-denied",
            format!("The host does not let this tool run git {subcommand}."),
            "Report this as a fault of dsh-pages.",
        ),
        git::Error::Failed(cause) => Error::new(
            "no-git",
            format!("git could not be started: {cause}."),
            "Install git, or set gitBinary to its path.",
        ),
    }
}

pub fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The complete fields of output that was asked for with `-z`.
pub fn fields(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == 0).filter_map(|field| field.strip_suffix(&[0]))
}

/// Quotes what git or a hook printed. Of much, the start and the end, where the verdict is.
pub fn excerpt(said: &str) -> String {
    // Git's own hints advise commands that these tools do not offer.
    let lines: Vec<_> = said.lines().filter(|line| !line.starts_with("hint:")).collect();
    let mut said = without_logins(&lines.join(" "));
    if said.len() > MAX_QUOTED {
        let start = said.ceil_char_boundary(MAX_QUOTED / 4);
        let end = said.ceil_char_boundary(said.len() - MAX_QUOTED * 3 / 4);
        said.replace_range(start..end, " ... ");
    }
    text::quoted(&said)
}

/// Drops the user, password and query of every URL, and collapses white space.
pub fn without_logins(text: &str) -> String {
    text.split_whitespace().map(without_login).collect::<Vec<_>>().join(" ")
}

/// Not by a URL parser: git's messages quote URLs that are not valid, and their passwords too.
fn without_login(word: &str) -> String {
    let Some((scheme, rest)) = word.split_once("://") else { return word.to_owned() };
    let is_web = scheme.ends_with("http") || scheme.ends_with("https");
    let starts_query = |c| is_web && matches!(c, '?' | '#');
    let authority = rest.split(|c| c == '/' || starts_query(c)).next().unwrap_or_default();
    let host = authority.rsplit(['@', ']']).next().unwrap_or_default();
    let password_has_slash =
        host.split_once(':').is_some_and(|(_, port)| port.contains(|c: char| !c.is_ascii_digit()));
    // An `@` in the path must not make what follows it pass for the host.
    let login_end = if password_has_slash { rest } else { authority }.rfind('@');
    let place = &rest[login_end.map_or(0, |at| at + 1)..];
    match place.split_once(starts_query) {
        Some((place, _)) => format!("{scheme}://{place}?..."),
        None => format!("{scheme}://{place}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_url_loses_its_login_and_keeps_its_host() {
        for (url, shown) in [
            ("https://me:p@ss@a.example/r", "https://a.example/r"),
            ("'https://me:pa/ss@a.example/r':", "'https://a.example/r':"),
            ("https://a.example/r?token=pass", "https://a.example/r?..."),
            ("https://a.example:8/x@b.example/r", "https://a.example:8/x@b.example/r"),
            ("https://[::1]/x@b.example/r", "https://[::1]/x@b.example/r"),
            ("https://a.example#@b.example/r", "https://a.example?..."),
            ("ssh://b.example?@a.example/r", "ssh://a.example/r"),
            ("file:///home/me@work/r", "file:///home/me@work/r"),
        ] {
            assert_eq!(super::without_logins(url), shown);
        }
    }
}
