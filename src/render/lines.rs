//! Lines and aligned tables, with styles.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const PLACE: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// A wider cell pushes its own row over, rather than every row.
const MAX_COLUMN: usize = 64;

pub type Row = Vec<(Style, String)>;

pub struct Lines {
    text: String,
    max_rows: usize,
}

impl Lines {
    pub fn new(max_rows: usize) -> Self {
        Self { text: String::new(), max_rows }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn max_rows(&self) -> usize {
        self.max_rows
    }

    pub fn shows_all(&self) -> bool {
        self.max_rows == usize::MAX
    }

    pub fn line(&mut self, style: Style, text: &str) {
        let _ = writeln!(self.text, "{style}{}{style:#}", plain(text));
    }

    pub fn heading(&mut self, text: &str) {
        self.blank();
        self.line(STRONG, text);
    }

    pub fn warning(&mut self, text: &str) {
        self.line(CAUTION, text);
    }

    pub fn blank(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn table(&mut self, rows: impl IntoIterator<Item = Row>) {
        self.table_of(self.max_rows, rows);
    }

    /// Shows the first `limit` rows and counts the rest.
    pub fn table_of(&mut self, limit: usize, rows: impl IntoIterator<Item = Row>) {
        let mut rows = rows.into_iter();
        let shown: Vec<Row> = rows.by_ref().take(limit).collect();
        let width_of = |text: &str| plain(text).chars().count();
        let columns = 0..shown.iter().map(Vec::len).max().unwrap_or(0);
        let widths: Vec<_> = columns
            .map(|column| {
                shown
                    .iter()
                    .filter_map(|row| Some(width_of(&row.get(column)?.1)))
                    .max()
                    .unwrap_or(0)
                    .min(MAX_COLUMN)
            })
            .collect();
        for row in &shown {
            let mut padding = 0;
            for ((style, cell), &width) in row.iter().zip(&widths).filter(|&(_, &width)| width > 0)
            {
                padding += 2;
                if !cell.is_empty() {
                    let _ = write!(self.text, "{:padding$}{style}{}{style:#}", "", plain(cell));
                    padding = 0;
                }
                padding += width.saturating_sub(width_of(cell));
            }
            self.text.push('\n');
        }
        self.cut(rows.count());
    }

    /// Says how many rows are not shown.
    pub fn cut(&mut self, rows: usize) {
        if rows > 0 {
            self.line(FAINT, &format!("  … and {rows} more (--all shows them)"));
        }
    }

    pub fn source(&mut self, first_line: u32, text: &str) {
        let width = (first_line as usize + text.lines().count()).to_string().len();
        for (line, number) in text.lines().zip(first_line..) {
            let _ = writeln!(self.text, "  {FAINT}{number:>width$}{FAINT:#}  {}", plain(line));
        }
    }
}

/// Spells out the characters that a terminal would obey, or that would reorder the text around them.
pub fn plain(text: &str) -> Cow<'_, str> {
    let is_active = |letter: char| {
        (letter.is_control() && letter != '\t')
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars()
        .map(|letter| {
            if is_active(letter) { letter.escape_default().to_string() } else { letter.to_string() }
        })
        .collect()
}
