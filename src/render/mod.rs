//! Turns answers into text for people. JSON needs no code here: an answer serialises itself.
//!
//! Everything that comes from a repository goes through [`Page`], which keeps it from being read
//! as a terminal escape or as a line of the report.

pub mod affected;
mod cypher;
pub mod diff;
mod explain;
pub mod explore;
mod flows;
pub mod lines;
pub mod map;
mod search;
mod status;
mod symbols;
mod verify;

pub use lines::{Page, plain};

use crate::query::Answer;

/// The body of an answer that has a text form.
pub trait Render {
    /// Starts with a summary that names `revision`.
    fn render(&self, revision: &str, page: &mut Page);
}

/// The text of an answer, with ANSI styles. A list longer than `max_rows` is cut and counted.
pub fn text<T: Render>(answer: &Answer<T>, max_rows: usize) -> String {
    let mut page = Page::new(max_rows);
    answer.body.render(&answer.subject.abbreviated(), &mut page);
    if !answer.notes.is_empty() {
        page.blank();
    }
    answer.notes.iter().for_each(|note| page.warning(&format!("Incomplete: {note}.")));
    page.finish()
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
