//! `revgraph explain`.

use std::process::ExitCode;

use clap::Args;

use crate::base::error::Result;
use crate::cli::arguments::At;
use crate::cli::context::Context;

/// Say what each name on a line resolves to and by which steps, or why it does not
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph explain src/shop.py:12\n  revgraph explain src/shop.py:12 --all"
)]
pub struct Arguments {
    /// The line that has the wrong edge, or lacks one
    #[arg(value_name = "PATH:LINE", value_parser = path_and_line)]
    place: (String, u32),
    #[command(flatten)]
    at: At,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { place: (path, line), at } = arguments;
    context.answer(&context.snapshot(at)?.explain(path, *line)?)
}

/// A column after the line, as editors and compilers write it, is passed over.
fn path_and_line(text: &str) -> std::result::Result<(String, u32), &'static str> {
    fn split(text: &str) -> Option<(&str, u32)> {
        let (path, number) = text.rsplit_once(':')?;
        Some((path, number.parse().ok()?))
    }
    let place = split(text).map(|place| split(place.0).unwrap_or(place));
    let place = place.map(|(path, line)| (path.to_owned(), line));
    place.ok_or("a file and a line in it are needed, as in src/shop.py:12")
}
