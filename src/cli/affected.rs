//! The command that chooses tests.

use std::io::Read;
use std::process::{ExitCode, ExitStatus};

use clap::{Args, Subcommand};
use serde::Serialize;

use super::output::Output;
use crate::error::{Error, ErrorKind, Result};
use crate::project::{Project, Range};
use crate::query::Answer;
use crate::query::answers::{Affected, AffectedOptions, Granularity, Runner, Shard, TestCommand};
use crate::render::plain;

#[derive(Subcommand)]
pub enum Command {
    /// List, or run, the tests that a change can break
    #[command(
        after_help = "Examples:\n  revgraph affected\n  revgraph affected origin/main...HEAD --run\n  revgraph affected main --runner pytest\n  git diff --name-only | revgraph affected --stdin --quiet"
    )]
    Affected(Arguments),
}

#[derive(Args)]
pub struct Arguments {
    /// A range as for `git diff` [default: HEAD against the working tree], then paths. Paths
    /// narrow a range; without one they count as changed throughout
    #[arg(value_name = "RANGE|PATH")]
    targets: Vec<String>,
    /// Paths, even if they look like revisions
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,
    /// Compare with the index instead of the working tree
    #[arg(long, alias = "cached")]
    staged: bool,
    /// Look paths up at this revision instead of in the working tree
    #[arg(long, conflicts_with = "staged")]
    rev: Option<String>,
    /// Read more paths from standard input, one a line or ended by NUL
    #[arg(long)]
    stdin: bool,
    /// Print only the paths of the test files
    #[arg(long, short, conflicts_with = "json")]
    quiet: bool,
    /// The files that are tests, in place of the runners' conventions
    #[arg(long, value_name = "GLOB")]
    filter: Vec<String>,
    /// Leave out tests more than N steps from a change, which may miss some [default: no limit]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// What a test depends on
    #[arg(long, default_value = "symbol")]
    granularity: Granularity,
    /// Keep the I-th of N parts of the selection
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print the commands that make this runner run the selection
    #[arg(long, value_name = "NAME")]
    runner: Option<Runner>,
    /// One more argument for the runner
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    runner_arg: Vec<String>,
    /// Run the selection, by default with each project's own runner, and exit as it does
    #[arg(long, conflicts_with_all = ["json", "rev"])]
    run: bool,
}

#[derive(Serialize)]
struct WithCommands<'a> {
    #[serde(flatten)]
    answer: &'a Answer<Affected>,
    commands: &'a [TestCommand],
}

pub fn execute(project: &Project, command: &Command, output: &Output) -> Result<ExitCode> {
    let Command::Affected(arguments) = command;
    let answer = ask(project, arguments)?;
    let (selection, runner) = (&answer.body, arguments.runner);
    let commands = selection.commands(runner, &arguments.runner_arg);
    if let Some(runner) = runner {
        let others = selection.tests.iter().filter(|test| !test.runs_under(runner)).count();
        if others > 0 {
            output.warning(&format!("{runner} cannot run {others} of the affected test files; --run without --runner runs them all"));
        }
    }
    if output.is_json {
        let json = serde_json::to_string(&WithCommands { answer: &answer, commands: &commands });
        output.raw(&(json.map_err(|error| Error::from_output(error.into()))? + "\n"))?;
    } else if arguments.run || arguments.quiet || runner.is_some() {
        answer.notes.iter().for_each(|note| output.warning(note));
        if arguments.run {
            return run(project, selection, &commands, arguments.quiet, output);
        }
        let lines: Vec<String> = match runner {
            Some(_) => commands.iter().map(TestCommand::to_string).collect(),
            None => selection.tests.iter().map(|test| test.path.clone()).collect(),
        };
        output.raw(&lines.iter().map(|line| format!("{}\n", plain(line))).collect::<String>())?;
    } else {
        output.answer(&answer)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn ask(project: &Project, arguments: &Arguments) -> Result<Answer<Affected>> {
    let (spec, paths) = match arguments.targets.split_first() {
        Some((first, rest)) if !arguments.paths.is_empty() || is_range(project, first) => {
            (Some(first.as_str()), rest)
        }
        _ => (None, &arguments.targets[..]),
    };
    let mut paths = [paths, &arguments.paths].concat();
    let has_paths = arguments.stdin || !paths.is_empty();
    if arguments.stdin {
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes).map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot read standard input: {cause}"))
        })?;
        paths.extend(listed_paths(&String::from_utf8_lossy(&bytes)));
    }
    if arguments.rev.is_some() && (spec.is_some() || !has_paths) {
        return Err(Error::new(ErrorKind::Usage, "--rev goes with paths, and not with a range")
            .with_hint("for the tests of one commit, name the range REV~..REV"));
    }
    let at_rev = arguments.rev.as_ref().map(|rev| format!("{rev}..{rev}"));
    let range = match spec.or(at_rev.as_deref()) {
        base if arguments.staged => Range::Staged(base),
        Some(spec) => Range::Revisions(spec),
        None => Range::Uncommitted,
    };
    let options = AffectedOptions {
        paths: has_paths.then_some(paths),
        assume_changed: has_paths && spec.is_none() && !arguments.staged,
        filter: arguments.filter.clone(),
        depth: arguments.depth,
        granularity: arguments.granularity,
        shard: arguments.shard,
    };
    project.affected(range, &options)
}

/// A word that is neither a revision nor like a path is a mistyped revision, and is reported so.
fn is_range(project: &Project, word: &str) -> bool {
    let repository = &project.catalog.repository;
    let exists = |root: &std::path::Path| {
        root.join(repository.prefix()).join(word).exists() || root.join(word).exists()
    };
    let has_extension = word
        .rsplit_once('.')
        .is_some_and(|(_, end)| end.starts_with(char::is_alphabetic) && !end.contains('/'));
    let has_dots = word.contains("..") && !word.contains("../");
    repository.resolve(word).is_ok()
        || (!repository.work_dir().is_some_and(exists) && (has_dots || !has_extension))
}

/// The paths that `git diff --name-only` prints, with or without `-z`.
fn listed_paths(text: &str) -> Vec<String> {
    if text.contains('\0') {
        return text.split('\0').filter(|path| !path.is_empty()).map(str::to_owned).collect();
    }
    text.lines().filter(|line| !line.trim().is_empty()).map(unquote).collect()
}

/// Git writes an unusual path as a C string.
fn unquote(line: &str) -> String {
    let Some(quoted) = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return line.to_owned();
    };
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), 4)
            }
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', escaped, ..] => (escaped, 2),
            _ => (rest[0], 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Runs every command, and exits as the first that failed did.
fn run(
    project: &Project,
    selection: &Affected,
    commands: &[TestCommand],
    is_quiet: bool,
    output: &Output,
) -> Result<ExitCode> {
    let root = project.catalog.repository.work_dir().ok_or_else(|| {
        Error::new(ErrorKind::Usage, "a bare repository has no files to run tests in")
            .with_hint("run this in a checkout")
    })?;
    if selection.all && commands.is_empty() && selection.total == 0 {
        let problem = "everything must run, but no tests were recognised";
        return Err(
            Error::new(ErrorKind::Usage, problem).with_hint("name the runner with --runner")
        );
    }
    let say =
        |line: String| if is_quiet { Ok(()) } else { output.raw(&format!("{}\n", plain(&line))) };
    let reason = selection.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
    say(format!("{} of {} test files affected{reason}", selection.tests.len(), selection.total))?;
    let mut failure = None;
    for command in commands {
        say(format!("$ {command}"))?;
        let status = command.run(root)?;
        failure = failure.or((!status.success()).then_some(status));
    }
    Ok(failure.map_or(ExitCode::SUCCESS, exit_code))
}

fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ExitCode::from(128 + signal as u8);
    }
    ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
}
