//! `revgraph record`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::EXIT_GATE;
use crate::cli::context::Context;
use crate::cli::running::Progress;
use crate::query::answers::{RecordOptions, Shard};

/// Run the test files that have no valid recording, and record what each executes
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph record\n  revgraph record --all --runner-arg=-n4\n  revgraph record --from coverage/*.lcov"
)]
pub struct Arguments {
    /// Record every test file anew
    #[arg(long)]
    all: bool,
    /// Record only the tests of this suite, even if it does not run by default
    #[arg(long, value_name = "NAME")]
    suite: Vec<String>,
    /// Record the I-th of N parts of the tests
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// One more argument for the runner
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    runner_arg: Vec<String>,
    /// Run nothing, and take in LCOV that has a `TN:` section for each test file
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["suite", "shard", "runner_arg"])]
    from: Vec<PathBuf>,
    /// The revision that the LCOV was measured at [default: the working tree]
    #[arg(long, requires = "from")]
    rev: Option<String>,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let (project, output) = (context.project()?, &context.output);
    if !arguments.from.is_empty() {
        let files: Vec<_> = arguments.from.iter().map(|file| context.path(file)).collect();
        let answer = project.record_from(&files, arguments.rev.as_deref())?;
        let status = if answer.body.recorded.is_empty() { EXIT_GATE } else { 0 };
        return output.answer(&answer).map(|()| ExitCode::from(status));
    }
    let (suites, shard) = (arguments.suite.clone(), arguments.shard);
    let mut recording = project.begin_recording(output.is_json)?;
    let wanted = recording.wanted(&RecordOptions { all: arguments.all, suites, shard })?;
    let jobs = recording.jobs(&wanted, None, &arguments.runner_arg);
    let progress = Progress { output, is_quiet: output.is_json };
    let failure = progress.run_all(&jobs, |job| &job.command, |job| recording.run(job))?;
    output.answer(&recording.finish(shard.is_some())?)?;
    Ok(failure.unwrap_or(ExitCode::SUCCESS))
}
