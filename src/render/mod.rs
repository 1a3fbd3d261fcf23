//! Turns answers into text and reports for people. JSON needs no code here: an answer serialises
//! itself.
//!
//! Each command has a module of its name, where the body of its answer implements [`Render`]. That
//! writes to [`Lines`], which keeps what comes from a repository from being read as a terminal
//! escape or as a line of the report. [`symbols`] and [`problems`] are rows that several commands
//! share, and [`web`] is the page for browsers.

pub mod affected;
mod audit;
mod cache;
mod callers;
mod check;
mod cypher;
pub mod diff;
mod explain;
pub mod explore;
mod files;
mod flows;
mod gc;
mod history;
mod index;
pub mod lines;
pub mod map;
mod merge_check;
mod path;
mod problems;
pub mod record;
mod search;
mod show;
mod status;
mod symbols;
mod verify;
pub mod web;

pub use lines::{Lines, plain};

use crate::query::Answer;

/// The body of an answer that has a text form.
pub trait Render {
    /// Starts with a summary that names `revision`.
    fn render(&self, revision: &str, out: &mut Lines);
}

/// The text of an answer, with ANSI styles. A list longer than `max_rows` is cut and counted.
pub fn text<T: Render>(answer: &Answer<T>, max_rows: usize) -> String {
    let mut out = Lines::new(max_rows);
    answer.body.render(&answer.subject.abbreviated(), &mut out);
    if !answer.notes.is_empty() {
        out.blank();
    }
    answer.notes.iter().for_each(|note| out.warning(&format!("Incomplete: {note}.")));
    out.finish()
}

/// `1 file`, `2,048 files`.
fn count(number: usize, noun: &str) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let suffix = match () {
        () if number == 1 => "",
        () if noun.ends_with(['s', 'h']) => "es",
        () => "s",
    };
    format!("{} {noun}{suffix}", groups.join(","))
}

fn place(path: &str, line: u32) -> String {
    format!("{path}:{line}")
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

fn duration(seconds: f64) -> String {
    if seconds < 120.0 { format!("{seconds:.1} s") } else { format!("{:.1} min", seconds / 60.0) }
}
