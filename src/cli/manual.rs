//! Shell completions and manual pages, made from the definition of the arguments.

use std::path::{Path, PathBuf};

use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;

use super::arguments::Arguments;
use super::output::Output;
use crate::base::error::{Error, ErrorKind, Result};

#[derive(Subcommand)]
pub enum Command {
    /// Print the completion script for a shell
    #[command(
        after_help = "Examples:\n  revgraph completions bash > ~/.local/share/bash-completion/completions/revgraph\n  revgraph completions fish > ~/.config/fish/completions/revgraph.fish"
    )]
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
    /// Print the manual page, or write a page for each command
    #[command(
        after_help = "Examples:\n  revgraph man | man -l -\n  revgraph man ~/.local/share/man/man1"
    )]
    Man {
        /// The folder to write the pages to
        #[arg(value_name = "DIR")]
        pages: Option<PathBuf>,
    },
}

pub fn execute(command: &Command, output: &Output) -> Result<()> {
    let mut definition = Arguments::command();
    let mut text = Vec::new();
    match command {
        Command::Completions { shell } => {
            clap_complete::generate(*shell, &mut definition, "revgraph", &mut text);
        }
        Command::Man { pages: None } => {
            clap_mangen::Man::new(definition).render(&mut text).map_err(Error::from_output)?;
        }
        Command::Man { pages: Some(folder) } => write_pages(definition, folder)?,
    }
    output.raw(&String::from_utf8_lossy(&text))
}

fn write_pages(definition: clap::Command, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(definition, folder))
        .map_err(|error| {
            Error::caused(ErrorKind::Io, format!("cannot write to {}", folder.display()), error)
        })
}
