//! `revgraph man`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory};

use crate::base::error::{Error, ErrorKind, Result};
use crate::cli::arguments::CommandLine;
use crate::cli::context::Context;

/// Print the manual page, or write a page for each command
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph man | man -l -\n  revgraph man ~/.local/share/man/man1"
)]
pub struct Arguments {
    /// The folder to write the pages to
    #[arg(value_name = "DIR")]
    pages: Option<PathBuf>,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let definition = CommandLine::command();
    if let Some(folder) = &arguments.pages {
        write_pages(definition, folder)?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(definition).render(&mut page).map_err(Error::from_output)?;
        context.output.raw(&String::from_utf8_lossy(&page))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_pages(definition: clap::Command, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(definition, folder))
        .map_err(|error| {
            Error::caused(ErrorKind::Io, format!("cannot write to {}", folder.display()), error)
        })
}
