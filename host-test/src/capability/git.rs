//! Runs real git in the workspace. The machine's home is git's too, so `.gitconfig` there is the user's.

use crate::bindings::Capabilities;
use crate::bindings::git::{self, Command, Error, Output};
use crate::instance::Instance;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{self, Child};
use std::sync::{Condvar, Mutex};
use std::thread;
use std::time::{Duration, Instant};
use wasmtime::Result;

const UNATTENDED: [(&str, &str); 5] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GIT_EDITOR", ":"),
    ("GIT_SEQUENCE_EDITOR", ":"),
    ("GIT_OPTIONAL_LOCKS", "0"),
];

static LOCKED: Mutex<Vec<String>> = Mutex::new(Vec::new());
static FREED: Condvar = Condvar::new();

pub struct RepositoryLock(String);

impl RepositoryLock {
    fn take(name: String) -> Self {
        let mut locked =
            FREED.wait_while(LOCKED.lock().unwrap(), |all| all.contains(&name)).unwrap();
        locked.push(name.clone());
        Self(name)
    }
}

impl Drop for RepositoryLock {
    fn drop(&mut self) {
        LOCKED.lock().unwrap().retain(|name| *name != self.0);
        FREED.notify_all();
    }
}

impl git::Host for Instance {
    fn run(&mut self, batch: Vec<Command>) -> Result<Vec<Result<Output, Error>>> {
        self.enter(Capabilities::GIT)?;
        Ok(self.wait(|this| batch.iter().map(|command| this.run_git(command, &batch)).collect()))
    }

    fn lock(&mut self, repository: String) -> Result<()> {
        self.enter(Capabilities::GIT)?;
        if self.repository_lock.is_none() {
            self.repository_lock = Some(self.wait(|_| RepositoryLock::take(repository)));
        }
        Ok(())
    }
}

impl Instance {
    fn run_git(&self, command: &Command, batch: &[Command]) -> Result<Output, Error> {
        let programs = self.grant.programs.as_ref().ok_or(Error::Denied)?;
        if !batch.iter().all(|command| programs.subcommands.contains(&command.subcommand)) {
            return Err(Error::Denied);
        }
        let folder = self.local_folder(&command.folder).ok_or(Error::NoWorkspace)?;

        let mut git = process::Command::new(&programs.git);
        git.arg("-C")
            .arg(folder)
            .args(["--no-pager", &command.subcommand])
            .args(&command.arguments);
        git.env_clear().envs(UNATTENDED).envs(crate::LOOPBACK_ONLY_GIT);
        git.env("HOME", self.machine.home()).process_group(0);
        git.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.envs(command.transports.as_ref().map(|names| ("GIT_ALLOW_PROTOCOL", names.join(":"))));
        git.env("GIT_CONFIG_COUNT", command.config.len().to_string());
        for (index, (key, value)) in command.config.iter().enumerate() {
            git.env(format!("GIT_CONFIG_KEY_{index}"), key);
            git.env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        let max_bytes = command.max_output_bytes.min(programs.max_output_bytes);
        let timeout = Duration::from_millis(programs.timeout_ms.into());
        collect(git, &command.input, max_bytes.into(), timeout)
    }
}

/// The streams are temporary files, so that neither side can block the other.
fn collect(
    mut git: process::Command,
    input: &[u8],
    max_bytes: u64,
    timeout: Duration,
) -> Result<Output, Error> {
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    stdin.write_all(input)?;
    stdin.rewind()?;
    let mut child =
        git.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let started = Instant::now();
    let status = loop {
        let ended = child.try_wait()?;
        if stdout.metadata()?.len() > max_bytes {
            stop(&mut child)?;
            break None;
        } else if let Some(status) = ended {
            break Some(status.code().unwrap_or(-1));
        } else if started.elapsed() > timeout {
            stop(&mut child)?;
            return Err(Error::TimedOut);
        }
        thread::sleep(Duration::from_millis(1));
    };
    let read = |mut file: std::fs::File| {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(max_bytes).read_to_end(&mut bytes).map(|_| bytes)
    };
    Ok(Output { status, stdout: read(stdout)?, stderr: read(stderr)? })
}

fn stop(child: &mut Child) -> io::Result<()> {
    if child.try_wait()?.is_none() {
        // The standard library cannot signal a process group.
        let group = format!("kill -s TERM -- -{}", child.id());
        process::Command::new("sh").args(["-c", &group]).output()?;
    }
    child.wait().map(drop)
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}
