//! The commands that compare revisions, and the hooks that keep them fast.

use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};

use super::EXIT_GATE;
use super::arguments::{At, SYMBOL_HELP};
use super::output::Output;
use super::range::RangeArguments;
use crate::base::error::{Error, ErrorKind, Result};
use crate::install::git_hooks::{self, Request};
use crate::project::Project;
use crate::query::answers::Problem;
use crate::render::diff::{markdown, sarif};
use crate::render::html;

#[derive(Subcommand)]
pub enum Command {
    /// Say what a change does: what it edits, breaks and reaches
    #[command(
        after_help = "Examples:\n  revgraph diff\n  revgraph diff --staged --fail-on broken\n  revgraph diff origin/main...HEAD --format markdown"
    )]
    Diff(DiffArguments),
    /// Merge two commits in memory and find what only the result breaks
    #[command(
        after_help = "Example:\n  revgraph merge-check origin/main HEAD\n\nExits with 1 if a reference breaks or the text conflicts."
    )]
    MergeCheck {
        /// A branch, a tag or a commit
        #[arg(value_name = "A")]
        ours: String,
        /// The one to merge with it
        #[arg(value_name = "B")]
        theirs: String,
    },
    /// List the commits that changed a symbol, through renames and moves
    #[command(after_help = "Example:\n  revgraph history src/cart.ts#Cart.total")]
    History {
        #[arg(help = SYMBOL_HELP)]
        symbol: String,
        /// The most changes to give
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
        #[command(flatten)]
        at: At,
    },
    /// Index in the background after each commit, merge, checkout and rebase
    #[command(subcommand, after_help = "Example:\n  revgraph hooks install")]
    Hooks(HooksCommand),
}

#[derive(Subcommand)]
pub enum HooksCommand {
    /// Add the hooks; those that are there keep running
    #[command(after_help = "Example:\n  revgraph hooks install")]
    Install,
    /// Remove the hooks, and put back those that were there
    #[command(after_help = "Example:\n  revgraph hooks uninstall")]
    Uninstall,
    /// Say which hooks are installed, and whether their last run failed
    #[command(after_help = "Example:\n  revgraph hooks status")]
    Status,
    /// What the hooks start: index HEAD, unless another run is already waiting to
    #[command(after_help = "Example:\n  revgraph hooks run &")]
    Run,
}

#[derive(Args)]
pub struct DiffArguments {
    #[command(flatten)]
    range: RangeArguments,
    /// How to write the report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Exit with 1 if the report has any of these
    #[arg(long, value_name = "GATE", value_delimiter = ',')]
    fail_on: Vec<Gate>,
    /// The web page of the repository, for the links in Markdown [default: that of `origin`]
    #[arg(long, value_name = "URL")]
    repo_url: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For a terminal
    Text,
    /// For a comment on a pull request
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// One page with a picture of the change, for a CI artefact
    Html,
    /// The same as --json
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Gate {
    /// A broken reference
    Broken,
    /// A changed function that no test reaches
    Untested,
    /// A new import cycle
    Cycle,
}

pub fn execute(project: &Project, command: &Command, output: &Output) -> Result<ExitCode> {
    match command {
        Command::Diff(arguments) => diff(project, arguments, output),
        Command::MergeCheck { ours, theirs } => {
            let answer = project.merge_check(ours, theirs)?;
            let check = &answer.body;
            let has_tripped = !check.broken.is_empty() || !check.conflicts.is_empty();
            gate(output.answer(&answer), &check.unanalysed, has_tripped)
        }
        Command::History { symbol, limit, at } => {
            output.answer(&project.history(symbol, at.rev(), output.limit(*limit))?)?;
            Ok(ExitCode::SUCCESS)
        }
        Command::Hooks(command) => {
            let handle =
                |request| output.answer(&git_hooks::handle(&project.catalog.repository, request)?);
            match command {
                HooksCommand::Install => handle(Request::Install),
                HooksCommand::Uninstall => handle(Request::Uninstall),
                HooksCommand::Status => handle(Request::Status),
                HooksCommand::Run => git_hooks::index_head(project),
            }?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn diff(project: &Project, arguments: &DiffArguments, output: &Output) -> Result<ExitCode> {
    if output.is_json && matches!(arguments.format, Format::Markdown | Format::Sarif | Format::Html)
    {
        return Err(Error::new(ErrorKind::Usage, "--json and --format ask for different reports")
            .with_hint("leave one of them out"));
    } else if arguments
        .repo_url
        .as_ref()
        .is_some_and(|url| !url.starts_with("https://") && !url.starts_with("http://"))
    {
        return Err(Error::new(ErrorKind::Usage, "--repo-url is no web address")
            .with_hint("give one such as https://example.com/team/app"));
    }
    let repository = &project.catalog.repository;
    let compared = arguments.range.read(repository, |_| false)?;
    let paths = compared.paths_from_here(repository);
    let (answer, patches) = match arguments.format {
        Format::Html => project.diff_with_patches(compared.range(), &paths)?,
        _ => (project.diff_at(compared.range(), &paths)?, Vec::new()),
    };
    let written = match arguments.format {
        Format::Text => output.answer(&answer),
        Format::Json => Output::new(true, true).answer(&answer),
        Format::Html => output.raw(&html::report(&answer, &patches)),
        Format::Sarif => output.raw(&sarif(&answer)),
        Format::Markdown => {
            let address =
                arguments.repo_url.clone().or_else(|| project.catalog.repository.web_address());
            output.raw(&markdown(&answer, address.as_deref()))
        }
    };
    if arguments.fail_on.is_empty() {
        return written.map(|()| ExitCode::SUCCESS);
    }
    let diff = &answer.body;
    if diff.lacks_tests && arguments.fail_on.iter().any(|gate| matches!(gate, Gate::Untested)) {
        return Err(Error::new(
            ErrorKind::Repository,
            "cannot tell what is untested in so large a graph",
        )
        .with_hint("raise `git config revgraph.maxReportSymbols`"));
    }
    let has_tripped = arguments.fail_on.iter().any(|gate| match gate {
        Gate::Broken => !diff.broken.is_empty(),
        Gate::Untested => !diff.untested.is_empty(),
        Gate::Cycle => !diff.cycles.is_empty(),
    });
    gate(written, &diff.unanalysed, has_tripped)
}

/// A gate gives its verdict also when nobody reads the report to its end.
fn gate(written: Result<()>, unanalysed: &[Problem], has_tripped: bool) -> Result<ExitCode> {
    written.or_else(
        |error| if error.kind() == ErrorKind::ClosedOutput { Ok(()) } else { Err(error) },
    )?;
    if let Some(Problem { path, reason, .. }) = unanalysed.first() {
        let message = format!("cannot judge the change without {path}: {reason}");
        let hint =
            "mend that, or list the file under `exclude` in .revgraph.toml in a change of its own";
        return Err(Error::new(ErrorKind::Repository, message).with_hint(hint));
    }
    Ok(if has_tripped { ExitCode::from(EXIT_GATE) } else { ExitCode::SUCCESS })
}
