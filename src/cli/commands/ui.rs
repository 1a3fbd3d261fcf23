//! `revgraph ui`.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::At;
use crate::cli::context::Context;
use crate::cli::output::warn_on_stderr;
use crate::server::ui::Site;

/// Look at the map, a symbol, a flow or a diff in the browser
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph ui\n  revgraph ui --rev v1.2.0 --port 8000 --no-open"
)]
pub struct Arguments {
    /// The port on 127.0.0.1 [default: 7728, or any that is free]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address; without a terminal no browser is opened either
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let (folder, output) = (context.folder, &context.output);
    let site = Site::open(folder, arguments.at.rev(), warn_on_stderr())?;
    site.serve(arguments.port, |url, launcher| {
        if !arguments.no_open && std::io::stdout().is_terminal() {
            open_in_browser(launcher);
        }
        let launcher = launcher.display().to_string();
        output.raw(&match output.is_json {
            true => format!("{}\n", serde_json::json!({"schema": 1, "url": url, "file": launcher})),
            false => format!("Showing the graph at {url} (Ctrl-C stops)\n"),
        })
    })?;
    Ok(ExitCode::SUCCESS)
}

/// By way of a file, as every user can read a command line. If that fails, the address has been
/// printed.
fn open_in_browser(launcher: &Path) {
    let mut command = Command::new(match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    });
    command.arg(launcher).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let _ = std::thread::Builder::new().spawn(move || command.status());
}
