//! `revgraph ui`.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, Stdio};

use clap::Args;

use super::{Output, warn_on_stderr};
use crate::cli::arguments::At;
use crate::error::Result;
use crate::ui::Site;

#[derive(Args)]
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

pub fn run(folder: Option<&Path>, arguments: &Arguments, output: &Output) -> Result<()> {
    let rev = arguments.at.rev();
    Site::open(folder, rev, warn_on_stderr())?.serve(arguments.port, |root| {
        let encode = |byte: u8| match byte.is_ascii_alphanumeric() {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        let view =
            rev.map(|rev| format!("#map?rev={}", rev.bytes().map(encode).collect::<String>()));
        let url = format!("{root}{}", view.unwrap_or_default());
        if !arguments.no_open && std::io::stdout().is_terminal() {
            open_in_browser(&url);
        }
        output.raw(&match output.is_json {
            true => format!("{}\n", serde_json::json!({"schema": 1, "url": url})),
            false => format!("Showing the graph at {url} (Ctrl-C stops)\n"),
        })
    })
}

/// If that fails, the address has been printed.
fn open_in_browser(url: &str) {
    let mut command = Command::new(match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    });
    command.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let _ = std::thread::Builder::new().spawn(move || command.status());
}
