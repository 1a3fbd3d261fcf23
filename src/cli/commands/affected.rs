//! `revgraph affected`.

use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;

use crate::base::error::{Error, ErrorKind, Result};
use crate::cli::EXIT_GATE;
use crate::cli::context::Context;
use crate::cli::output::Output;
use crate::cli::range::RangeArguments;
use crate::cli::running::Progress;
use crate::git::{Sides, listed_paths};
use crate::project::{Comparison, Project};
use crate::query::Answer;
use crate::query::answers::{
    Affected, AffectedOptions, AffectedProject, Granularity, Runner, Shard, TestCommand,
};
use crate::render::affected::{not_run, saving};
use crate::render::plain;
use crate::render::record::{not_recorded, summary};

/// List, or run, the tests that a change can break
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph affected\n  revgraph affected origin/main...HEAD --run\n  revgraph affected main --runner pytest\n  revgraph affected origin/main...HEAD --audit junit.xml\n  git diff --name-only | revgraph affected --stdin --quiet"
)]
pub struct Arguments {
    #[command(flatten)]
    changes: Changes,
    /// Print only the paths of the test files, or of the projects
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
    /// Keep only the tests of this suite, and run it even if it does not run by default
    #[arg(long, value_name = "NAME")]
    suite: Vec<String>,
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
    /// Renew the recordings of the tests that are run
    #[arg(long, requires = "run", conflicts_with = "is_static")]
    record: bool,
    /// Go by the graph alone, and use no recording
    #[arg(long = "static")]
    is_static: bool,
    /// Say why this test file is selected, or what rules it out
    #[arg(long, value_name = "TEST", conflicts_with_all = ["run", "quiet", "runner", "projects", "audit"])]
    why: Option<String>,
    /// List the affected packages, crates or modules instead of the tests
    #[arg(long, conflicts_with_all = ["run", "runner", "shard", "audit"])]
    projects: bool,
    /// Hold the JUnit reports of a full run against the selection, and exit 1 if it would have
    /// skipped a failure
    #[arg(long, value_name = "JUNIT.xml", num_args = 1..)]
    #[arg(conflicts_with_all = ["run", "quiet", "runner", "runner_arg", "shard"])]
    audit: Vec<PathBuf>,
}

#[derive(Args)]
struct Changes {
    #[command(flatten)]
    range: RangeArguments,
    /// Look paths up at this revision instead of in the working tree
    #[arg(long, conflicts_with = "staged")]
    rev: Option<String>,
    /// Read more paths from standard input, one a line or ended by NUL. Paths without a range
    /// count as changed throughout
    #[arg(long)]
    stdin: bool,
}

#[derive(Serialize)]
struct WithCommands<'a> {
    #[serde(flatten)]
    answer: &'a Answer<Affected>,
    commands: &'a [TestCommand],
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let (project, output) = (context.project()?, &context.output);
    let options = AffectedOptions {
        filter: arguments.filter.clone(),
        depth: arguments.depth,
        granularity: arguments.granularity,
        suites: arguments.suite.clone(),
        shard: arguments.shard,
        why: arguments.why.clone(),
        is_static: arguments.is_static,
        ..AffectedOptions::default()
    };
    let (comparison, options) = question(project, &arguments.changes, options)?;
    if !arguments.audit.is_empty() {
        let answer = comparison.audit(&options, &arguments.audit)?;
        output.answer(&answer)?;
        return Ok(if answer.body.safe { ExitCode::SUCCESS } else { ExitCode::from(EXIT_GATE) });
    }
    let mut answer = comparison.affected(&options)?;
    let never_run = answer.body.not_run.len();
    answer.body.not_run = answer.body.not_run_under(arguments.runner);
    let (selection, runner) = (&answer.body, arguments.runner);
    let commands = selection.commands(runner, &arguments.runner_arg);
    if let Some(runner) = runner {
        let others = selection.not_run.len() - never_run;
        if others > 0 {
            output.warning(&format!("{runner} cannot run {others} of the affected test files; --run without --runner runs those"));
        }
    }
    if output.is_json {
        let json = serde_json::to_string(&WithCommands { answer: &answer, commands: &commands });
        output.raw(&(json.map_err(|error| Error::from_output(error.into()))? + "\n"))?;
    } else if arguments.projects {
        answer.notes.iter().for_each(|note| output.warning(note));
        let line = |project: &AffectedProject| match arguments.quiet {
            true => {
                format!("{}\n", plain(if project.path.is_empty() { "." } else { &project.path }))
            }
            false => format!("{}\n", plain(&project.name)),
        };
        output.raw(&selection.projects.iter().map(line).collect::<String>())?;
    } else if arguments.run || arguments.quiet || runner.is_some() {
        answer.notes.iter().for_each(|note| output.warning(note));
        if arguments.run || runner.is_some() {
            not_run(selection).for_each(|line| output.warning(&line));
        }
        if arguments.run {
            return run_tests(project, selection, &commands, arguments, output);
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

/// What is asked about: a range, paths, or both.
fn question(
    project: &Project,
    arguments: &Changes,
    options: AffectedOptions,
) -> Result<(Comparison, AffectedOptions)> {
    let repository = project.repository();
    let mut named = arguments.range.read(repository, is_like_a_file)?;
    let has_range = named.revisions.is_some() || named.staged;
    let mut paths = if has_range { named.paths_from_here(repository) } else { named.paths.clone() };
    let has_paths = arguments.stdin || !paths.is_empty();
    if arguments.stdin {
        paths.extend(standard_input()?);
    }
    if let Some(rev) = &arguments.rev {
        if has_range || !has_paths {
            let message = "--rev goes with paths, and not with a range";
            return Err(Error::new(ErrorKind::Usage, message)
                .with_hint("for the tests of one commit, name the range REV^!"));
        }
        let revision = repository.resolve(rev)?;
        named.revisions = Some(Sides { old: revision, new: Some(revision) }.to_string());
    }
    let options = AffectedOptions {
        paths: has_paths.then_some(paths),
        assume_changed: has_paths && !has_range,
        ..options
    };
    Ok((project.compare_without_copies(named.range())?, options))
}

/// `REV:file.py` is git's name of a blob.
fn is_like_a_file(word: &str) -> bool {
    let ending = word.rsplit_once('.').map(|(_, ending)| ending).filter(|_| !word.contains(':'));
    ending.is_some_and(|ending| ending.starts_with(char::is_alphabetic) && !ending.contains('/'))
}

fn standard_input() -> Result<Vec<String>> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::caused(ErrorKind::Io, "cannot read standard input", cause))?;
    // Paths are bytes, but PowerShell hands a list on as text with a byte order mark.
    Ok(match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => listed_paths(encoding.decode(&bytes).0.as_bytes()),
        None => listed_paths(&bytes),
    })
}

/// Runs every command, and exits as the first that failed did.
fn run_tests(
    project: &Project,
    selection: &Affected,
    commands: &[TestCommand],
    arguments: &Arguments,
    output: &Output,
) -> Result<ExitCode> {
    let root = project.checkout()?;
    if let Some(runner) = arguments.runner.filter(|&runner| selection.is_stranger(runner)) {
        let problem = format!("none of the tests is written for {runner}");
        return Err(Error::new(ErrorKind::Usage, problem)
            .with_hint("leave out --runner, or name the runner under [[tests.suite]]"));
    }
    let progress = Progress { output, is_quiet: arguments.quiet };
    let reason = selection.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
    let (selected, total) = (selection.tests.len(), selection.total);
    progress.say(&format!("{selected} of {total} test files affected{reason}"))?;
    saving(selection).map(|line| progress.say(&line)).transpose()?;
    let failure = if arguments.record {
        let mut recording = project.begin_recording(false)?;
        let jobs = recording.jobs(selection, arguments.runner, &arguments.runner_arg);
        let failure = progress.run_all(&jobs, |job| &job.command, |job| recording.run(job))?;
        let recorded = recording.finish(arguments.shard.is_some())?.body;
        not_recorded(&recorded).for_each(|line| output.warning(&line));
        progress.say(&summary(&recorded))?;
        failure
    } else {
        progress.run_all(commands, |command| command, |command| command.run(root))?
    };
    match failure {
        None if !selection.projects_without_tests.is_empty() && arguments.runner.is_none() => Err(
            Error::new(ErrorKind::Usage, "the change is to a project in which no tests were recognised")
                .with_hint("name the runner with --runner, or in .revgraph.toml describe the tests under [[tests.suite]] or list the project under `select_none`"),
        ),
        _ => Ok(failure.unwrap_or(ExitCode::SUCCESS)),
    }
}
