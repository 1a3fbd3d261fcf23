//! The command line: it parses arguments, asks a [`Project`](crate::Project), and prints. Only this
//! module talks to the terminal. It is public for the binary's sake and is no part of the
//! library's API.
//!
//! Each command is a file in `commands/`, and is run with a `Context`. The other modules here hold
//! what several commands share.

mod agent_settings;
mod arguments;
mod commands;
mod context;
mod gate;
mod log;
mod output;
mod progress;
mod range;
mod running;

use std::process::ExitCode;

use clap::Parser;

use crate::base::error::ErrorKind;
pub use crate::syntax::use_fast_allocator;
use arguments::CommandLine;
use context::Context;

const EXIT_GATE: u8 = 1;
const EXIT_ERROR: u8 = 2;

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let command_line = CommandLine::parse();
    let context = Context::new(&command_line);
    let outcome = log::start(command_line.verbose).and_then(|()| {
        let _phase = tracing::info_span!("run").entered();
        commands::run(&context, &command_line.command)
    });
    context.print_store_warnings();
    match outcome {
        Ok(code) => code,
        Err(error) if error.kind() == ErrorKind::ClosedOutput => ExitCode::SUCCESS,
        Err(error) => {
            context.output.error(&error);
            ExitCode::from(EXIT_ERROR)
        }
    }
}
