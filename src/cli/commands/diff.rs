//! `revgraph diff`.

use std::process::ExitCode;

use clap::{Args, ValueEnum};

use crate::base::error::{Error, ErrorKind, Result};
use crate::cli::context::Context;
use crate::cli::gate;
use crate::cli::output::Output;
use crate::cli::range::RangeArguments;
use crate::query::answers::Bump;
use crate::render::diff::html;
use crate::render::diff::{markdown, sarif};

/// Say what a change does: what it edits, breaks and reaches
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph diff\n  revgraph diff --staged --fail-on broken\n  revgraph diff origin/main...HEAD --format markdown"
)]
pub struct Arguments {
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
    /// A reference that is broken, or probably is
    Suspected,
    /// A change to the public API that asks for a major version
    Api,
    /// A new edge that a `[[rule]]` denies
    Rules,
    /// A changed function that no test reaches
    Untested,
    /// A new import cycle
    Cycle,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let (project, output) = (context.project()?, &context.output);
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
    let repository = project.repository();
    let named = arguments.range.read(repository, |_| false)?;
    let paths = named.paths_from_here(repository);
    let comparison = project.compare_without_copies(named.range())?;
    let (answer, patches) = match arguments.format {
        Format::Html => comparison.diff_with_patches(&paths)?,
        _ => (comparison.diff_at(&paths)?, Vec::new()),
    };
    let written = match arguments.format {
        Format::Text => output.answer(&answer),
        Format::Json => Output::new(true, true).answer(&answer),
        Format::Html => {
            output.raw(&html::report(&html::Patched::new(&answer, &patches, repository)))
        }
        Format::Sarif => output.raw(&sarif(&answer)),
        Format::Markdown => {
            let address = arguments.repo_url.clone().or_else(|| repository.web_address());
            output.raw(&markdown(&answer, address.as_deref()))
        }
    };
    if arguments.fail_on.is_empty() {
        return written.map(|()| ExitCode::SUCCESS);
    }
    let diff = &answer.body;
    if diff.lacks_coverage && arguments.fail_on.iter().any(|gate| matches!(gate, Gate::Untested)) {
        return Err(Error::new(
            ErrorKind::Repository,
            "cannot tell what is untested in a change that leads to so much code",
        )
        .with_hint("raise `git config revgraph.walkMemory`"));
    }
    let has_tripped = arguments.fail_on.iter().any(|gate| match gate {
        Gate::Broken => !diff.broken.is_empty(),
        Gate::Suspected => !diff.broken.is_empty() || !diff.suspected.is_empty(),
        Gate::Api => diff.versions.iter().any(|version| version.bump == Bump::Major),
        Gate::Rules => !diff.violations.is_empty(),
        Gate::Untested => !diff.untested.is_empty(),
        Gate::Cycle => !diff.cycles.is_empty(),
    });
    gate::verdict(written, &diff.unanalysed, has_tripped)
}
