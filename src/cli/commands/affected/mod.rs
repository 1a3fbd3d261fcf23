//! The command that chooses tests.

mod question;
mod run;

use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::cli::output::Output;
use crate::project::Project;
use crate::query::Answer;
use crate::query::answers::{Affected, AffectedOptions, Granularity, Runner, Shard, TestCommand};
use crate::render::affected::not_run;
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
    #[command(flatten)]
    changes: question::Changes,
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
}

#[derive(Serialize)]
struct WithCommands<'a> {
    #[serde(flatten)]
    answer: &'a Answer<Affected>,
    commands: &'a [TestCommand],
}

pub fn execute(project: &Project, command: &Command, output: &Output) -> Result<ExitCode> {
    let Command::Affected(arguments) = command;
    let options = AffectedOptions {
        filter: arguments.filter.clone(),
        depth: arguments.depth,
        granularity: arguments.granularity,
        suites: arguments.suite.clone(),
        shard: arguments.shard,
        ..AffectedOptions::default()
    };
    let mut answer = question::ask(project, &arguments.changes, options)?;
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
    } else if arguments.run || arguments.quiet || runner.is_some() {
        answer.notes.iter().for_each(|note| output.warning(note));
        if arguments.run || runner.is_some() {
            not_run(selection).for_each(|line| output.warning(&line));
        }
        if arguments.run {
            return run::run(project, selection, &commands, arguments, output);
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
