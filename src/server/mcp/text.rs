//! The command line's text, made fit for a model: no styles, no padding, and within a budget.
//!
//! Escapes in a repository's text are spelled out when it is rendered, so the styles that remain
//! tell reliably which parts of a line are the repository's.

use anstream::adapter::strip_str;

use crate::base::error::Error;
use crate::query::Answer;
use crate::render::lines::{FAINT, PLACE};
use crate::render::{self, Render, plain};

pub const NO_ROOM_FOR_COMMANDS: &str = "The commands that run them need a larger `budget`.\n";
/// A longer line is data or generated code.
const MAX_LINE: usize = 400;
const MAX_ERROR: usize = 2000;

/// What the command line's hints are called here. Whole phrases, since a name may hold a flag.
const REWORDINGS: &[(&str, &str)] = &[
    ("(--all shows ", "(a larger `budget` shows "),
    ("`--limit` shows them", "a larger `limit` shows them"),
    ("`revgraph status`", "`status`"),
    ("`revgraph search`", "`search`"),
    ("--filter or `[tests]`", "`[tests]`"),
    ("DISTINCT ends, or raise `--budget`", "DISTINCT ends"),
    ("name one with `-C DIR`", "start the server with `-C DIR`"),
];

/// A line of styled text, by what it shows.
enum Line<'t> {
    Source(u32, &'t str),
    /// Documentation, which is all faint.
    Prose(&'t str),
    Other(&'t str),
}

/// At most `room` characters. Every list and every piece of source gives way evenly.
pub fn answer<T: Render>(answer: &Answer<T>, room: usize) -> String {
    let with_rows = |rows| compact(&render::text(answer, rows), rows);
    // No row is shorter than a few characters.
    let (mut fitting, mut too_many) = (1, room / 4);
    let whole = with_rows(too_many);
    if whole.len() <= room {
        return whole;
    }
    while too_many - fitting > 1 {
        let rows = fitting.midpoint(too_many);
        *if with_rows(rows).len() <= room { &mut fitting } else { &mut too_many } = rows;
    }
    cut_to(with_rows(fitting), room)
}

pub fn error(error: &Error) -> String {
    let line = |text: &str| shorten(reword(&plain(text)), MAX_ERROR);
    let hint = error.hint().map(|hint| format!("\nHint: {}", line(hint)));
    line(&error.to_string()) + &hint.unwrap_or_default()
}

/// Each piece of source or documentation keeps its first `max_lines`.
fn compact(styled: &str, max_lines: usize) -> String {
    let (faint, reset) = (FAINT.to_string(), format!("{FAINT:#}"));
    let classify = |line| {
        let faint_part = |text| str::strip_prefix(text, &faint)?.split_once(&reset);
        let source = || {
            let (number, rest) = faint_part(str::strip_prefix(line, "  ")?)?;
            let code = rest.strip_prefix("  ").filter(|code| !code.contains('\x1b'))?;
            Some(Line::Source(number.trim().parse().ok()?, code))
        };
        match faint_part(line) {
            Some((prose, "")) if !prose.starts_with("  … and ") => Line::Prose(prose),
            _ => source().unwrap_or(Line::Other(line)),
        }
    };
    let lines: Vec<_> = styled.lines().map(classify).collect();
    let is_one_piece = |a: &Line, b: &Line| {
        matches!((a, b), (Line::Source(..), Line::Source(..)) | (Line::Prose(_), Line::Prose(_)))
    };
    let mut text = String::new();
    for piece in lines.chunk_by(is_one_piece) {
        for line in piece.iter().take(max_lines) {
            let line = match *line {
                Line::Source(number, code) => format!("{number}\t{code}"),
                Line::Prose(prose) => prose.to_owned(),
                Line::Other(line) => compact_line(line, &reset),
            };
            text += &shorten(line, MAX_LINE);
            text.push('\n');
        }
        if piece.len() > max_lines {
            text += &more_lines(piece.len() - max_lines);
        }
    }
    text
}

fn more_lines(count: usize) -> String {
    let noun = if count == 1 { "line" } else { "lines" };
    format!("… and {count} more {noun} (a larger `budget` shows them)\n")
}

fn compact_line(line: &str, reset: &str) -> String {
    let (is_row, place) = (line.starts_with("  "), PLACE.to_string());
    // The indentation of a row is its depth in a tree.
    let (indentation, line) = line.split_at(line.len() - line.trim_start_matches(' ').len());
    let mut text = indentation.to_owned();
    for piece in line.split(reset) {
        let (mut unstyled, styled) = piece.split_at(piece.find('\x1b').unwrap_or(piece.len()));
        while let Some((cell, rest)) = unstyled.split_once("  ").filter(|_| is_row) {
            text.extend([cell, "  "]);
            unstyled = rest.trim_start_matches(' ');
        }
        let cell = strip_str(styled).to_string();
        text += unstyled;
        text += &if styled.starts_with(&place) { cell } else { reword(&cell) };
    }
    text
}

fn reword(text: &str) -> String {
    REWORDINGS.iter().fold(text.to_owned(), |text, (flag, argument)| {
        if text.contains(flag) { text.replace(flag, argument) } else { text }
    })
}

fn shorten(mut line: String, length: usize) -> String {
    if line.len() > length {
        let rest = line.split_off(line.floor_char_boundary(length));
        line += &format!("… ({} more characters)", rest.chars().count());
    }
    line
}

/// Drops lines from the end, but keeps the summary and the notes on what the answer lacks.
fn cut_to(text: String, room: usize) -> String {
    if text.len() <= room {
        return text;
    }
    let mut left = room.saturating_sub(more_lines(text.len()).len());
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let body = lines.iter().rposition(|line| !line.starts_with("Incomplete: ")).unwrap_or(0) + 1;
    let mut fitting = |lines: &[&str]| {
        let fits = |line: &&&str| left.checked_sub(line.len()).map(|rest| left = rest).is_some();
        lines.iter().take_while(fits).copied().map(str::to_owned).collect::<Vec<_>>()
    };
    let (summary, notes) = (fitting(&lines[..1]), fitting(&lines[body..]));
    let rows = fitting(&lines[1..body]);
    let cut = lines.len() - summary.len() - notes.len() - rows.len();
    [summary, rows, vec![more_lines(cut)], notes].concat().concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::Lines;
    use crate::render::lines::PLAIN;

    #[test]
    fn hints_and_padding_change_but_source_and_paths_do_not() {
        let mut out = Lines::new(2);
        let row = |path: &str| vec![(PLACE, path.into()), (PLAIN, "f".into()), (FAINT, "x".into())];
        out.table([row("a   (--all shows ).py:1"), row("b.py:2"), row("c.py:3")]);
        out.source(9, "say(\"--all shows\",   1)\n\n  third");
        assert_eq!(
            compact(&out.finish(), 2),
            "  a   (--all shows ).py:1  f  x\n  b.py:2  f  x\n  … and 1 more (a larger `budget` shows them)\n\
             9\tsay(\"--all shows\",   1)\n10\t\n… and 1 more line (a larger `budget` shows them)\n"
        );
    }

    #[test]
    fn the_last_resort_keeps_the_summary_and_the_notes() {
        let text = format!("Summary\n{}Incomplete: why.\n", "  a row\n".repeat(50));
        assert_eq!(
            cut_to(text, 100),
            "Summary\n  a row\n  a row\n… and 48 more lines (a larger `budget` shows them)\nIncomplete: why.\n"
        );
    }
}
