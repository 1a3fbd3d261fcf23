//! Running a command with no shell in between.

use std::fmt;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use anstream::adapter::StripBytes;
use serde::Serialize;

use super::Line;
use super::results::{Finding, Report, Signs};
use crate::base::error::{Error, ErrorKind, Result};

/// These make a runner use colour although its output passes through a pipe.
const COLOUR: [(&str, &str); 2] = [("PY_COLORS", "1"), ("CARGO_TERM_COLOR", "always")];
/// A process that a test left behind may keep the pipes open. It gets this long a pause, and
/// this many more reads, after the runner has ended.
const PAUSE: Duration = Duration::from_millis(250);
const LATE_READS: usize = 256;
/// The rest of a longer line says nothing about the run.
const MAX_LINE: usize = 1024;

/// Changes a process before it is started.
type Adapt<'a> = &'a dyn Fn(&mut Command);

/// One run of a test runner. `Display` gives it as a line for a POSIX shell at the repository's root.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TestCommand {
    /// Where it runs, from the root of the repository. Empty for the root.
    pub folder: String,
    /// The program and its arguments. Variables are set with a leading `env NAME=value`.
    pub arguments: Vec<String>,
    /// `None` if the exit status says it all.
    #[serde(skip)]
    pub(super) signs: Option<Signs>,
    /// It was given tests that are known to be there.
    #[serde(skip)]
    pub(super) must_find: bool,
    /// The whole files, for when the runner ends with this status: it does not know a case.
    #[serde(skip)]
    pub(super) whole_files: Option<(i32, Box<TestCommand>)>,
    /// The same without the project's package manager, for a machine that lacks it.
    #[serde(skip)]
    pub(super) unmanaged: Option<Box<TestCommand>>,
}

impl TestCommand {
    pub(super) fn new(folder: &str, arguments: Line) -> Self {
        let (signs, whole_files, unmanaged) = (None, None, None);
        Self {
            folder: folder.to_owned(),
            arguments,
            signs,
            must_find: false,
            whole_files,
            unmanaged,
        }
    }

    /// What [`run`](Self::run) starts on this machine. A project's lockfile names its package
    /// manager, but its dependencies may have been installed with another.
    pub fn as_installed(&self) -> &Self {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let file = [self.program(), std::env::consts::EXE_SUFFIX].concat();
        let is_installed = std::env::split_paths(&folders).any(|at| at.join(&file).is_file());
        self.unmanaged.as_deref().filter(|_| !is_installed).unwrap_or(self)
    }

    /// The variables that it sets, and the rest.
    fn parts(&self) -> (&[String], &[String]) {
        match self.arguments.split_first() {
            Some((first, rest)) if first == "env" => {
                rest.split_at(rest.iter().take_while(|word| word.contains('=')).count())
            }
            _ => (&[], &self.arguments),
        }
    }

    fn program(&self) -> &str {
        self.parts().1.first().map_or("", String::as_str)
    }

    /// The process to start, for a working tree at `root`.
    pub fn process(&self, root: &Path) -> Command {
        let (folder, program, (variables, words)) =
            (root.join(&self.folder), self.program(), self.parts());
        let is_own = program.contains('/');
        let mut command = Command::new(if is_own { folder.join(program) } else { program.into() });
        command.args(words.iter().skip(1)).current_dir(folder);
        command.envs(variables.iter().filter_map(|variable| variable.split_once('=')));
        command
    }

    /// Runs it to its end, on this process's streams. It is an error if the runner finds none of
    /// the tests that it was given, and a success if the project skips or deselects them all.
    pub fn run(&self, root: &Path) -> Result<ExitStatus> {
        self.run_with(root, false, &|_| {})
    }

    /// With `is_aside`, all its output goes to stderr.
    pub(crate) fn run_with(&self, root: &Path, is_aside: bool, adapt: Adapt) -> Result<ExitStatus> {
        self.as_installed().run_as_it_is(root, is_aside, adapt)
    }

    /// Runs it to its end, and passes nothing on.
    pub(super) fn output(&self, root: &Path) -> Result<Output> {
        self.process(root).output().map_err(|cause| self.cannot_start(cause))
    }

    fn cannot_start(&self, cause: io::Error) -> Error {
        Error::caused(ErrorKind::Io, format!("cannot start `{}`", self.program()), cause)
            .with_hint("put it on the PATH, or give the command under [[tests.suite]]")
    }

    fn run_as_it_is(&self, root: &Path, is_aside: bool, adapt: Adapt) -> Result<ExitStatus> {
        let cannot_start = |cause| self.cannot_start(cause);
        if !root.join(&self.folder).is_dir() {
            return Err(Error::new(
                ErrorKind::Io,
                format!("there is no folder `{}` to run the tests in", self.folder),
            ));
        }
        let mut process = self.process(root);
        adapt(&mut process);
        if is_aside {
            process.stdout(io::stderr());
        }
        let Some(signs) = self.signs else { return process.status().map_err(cannot_start) };
        if io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none() {
            process.envs(COLOUR.into_iter().filter(|(name, _)| std::env::var_os(name).is_none()));
        }
        let mut report = Report::new(signs);
        let child = process.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let status = child.and_then(|it| relay(it, is_aside, &mut report)).map_err(cannot_start)?;
        if let Some((code, whole)) = &self.whole_files
            && status.code() == Some(*code)
        {
            let _ = writeln!(io::stderr(), "Running the whole files instead.");
            return whole.run_as_it_is(root, is_aside, adapt);
        }
        match report.finding(status) {
            Finding::Tests => Ok(status),
            Finding::Nothing if self.must_find => Err(Error::new(
                ErrorKind::Usage,
                "the runner found none of the tests that it was given",
            )
            .with_hint("say how they are run under [[tests.suite]] in .revgraph.toml")),
            Finding::Nothing | Finding::OnlySkipped => Ok(ExitStatus::default()),
        }
    }
}

/// Passes the child's output on as it comes, and shows each line to the report.
fn relay(mut child: Child, is_aside: bool, report: &mut Report) -> io::Result<ExitStatus> {
    fn forward(
        from: Option<impl Read + Send + 'static>,
        id: usize,
        to: SyncSender<(usize, Vec<u8>)>,
    ) {
        let Some(mut from) = from else { return };
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                if to.send((id, buffer[..length].to_vec())).is_err() {
                    break;
                }
            }
        });
    }
    let (sender, pieces) = sync_channel(8);
    forward(child.stdout.take(), 0, sender.clone());
    forward(child.stderr.take(), 1, sender);
    let mut outputs: [Box<dyn Write>; 2] = [Box::new(io::stdout()), Box::new(io::stderr())];
    if is_aside {
        outputs[0] = Box::new(io::stderr());
    }
    let mut lines = [(); 2].map(|()| (StripBytes::new(), Vec::new()));
    let mut late_reads = 0;
    while late_reads < LATE_READS {
        let has_ended = child.try_wait()?.is_some();
        late_reads += usize::from(has_ended);
        let (id, piece) = match pieces.recv_timeout(PAUSE) {
            Ok(received) => received,
            Err(RecvTimeoutError::Timeout) if !has_ended => continue,
            Err(_) => break,
        };
        // The verdict stands also when nobody reads on.
        let _ = outputs[id].write_all(&piece).and_then(|()| outputs[id].flush());
        let (styles, line) = &mut lines[id];
        for &byte in styles.strip_next(&piece).flatten() {
            if byte == b'\n' {
                report.read(line);
                line.clear();
            } else if line.len() < MAX_LINE {
                line.push(byte);
            }
        }
    }
    lines.iter().for_each(|(_, line)| report.read(line));
    child.wait()
}

/// The words as one line for a POSIX shell. `shlex` would quote every word with `=` in it, and
/// `'NAME=value' command` sets no variable.
pub fn quoted(words: &[String]) -> String {
    let quote = |word: &String| {
        let is_plain =
            |letter: char| letter.is_ascii_alphanumeric() || "_-./:=,+@".contains(letter);
        if !word.is_empty() && word.chars().all(is_plain) {
            word.clone()
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

impl fmt::Display for TestCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = quoted(&self.arguments);
        if self.folder.is_empty() {
            formatter.write_str(&line)
        } else {
            write!(formatter, "(cd {} && {line})", quoted(&[format!("./{}", self.folder)]))
        }
    }
}
