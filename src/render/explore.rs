//! The text of an exploration: the flow, the source, who depends on it, and what is left out.

use super::flows::flow_rows;
use super::lines::{FAINT, Lines, PLACE, PLAIN, STRONG};
use super::{Render, count, place};
use crate::query::answers::{Correction, Dependents, Exploration, ExploredFile};
use crate::query::{Answer, Symbol};

/// The length of an answer's text, in bytes and without styles.
pub fn size(answer: &Answer<Exploration>) -> usize {
    anstream::adapter::strip_str(&super::text(answer, usize::MAX)).map(str::len).sum()
}

impl Render for Exploration {
    fn render(&self, revision: &str, out: &mut Lines) {
        let found = match self.symbols.len() + self.left_out.len() {
            0 => "No code shown".to_owned(),
            _ => format!(
                "{} in {}",
                count(self.symbols.len(), "symbol"),
                count(self.files.len(), "file")
            ),
        };
        out.line(STRONG, &format!("{found} at {revision}"));
        self.corrections.iter().for_each(|correction| out.warning(&corrected(correction)));
        if !self.flows.is_empty() {
            out.heading("Flow");
            for row in self.flows.iter().flat_map(flow_rows) {
                // Aligning the columns would spend the budget on spaces.
                out.table([row]);
            }
        }
        self.files.iter().for_each(|file| source(file, &self.symbols, out));
        if !self.dependents.is_empty() {
            out.heading("Used by");
            self.dependents.iter().for_each(|dependents| used_by(dependents, out));
        }
        if !self.left_out.is_empty() {
            out.heading("Left out");
            let mut rest: Vec<_> = self.left_out.iter().collect();
            while let Some(path) = rest.first().map(|symbol| symbol.path.clone()) {
                let own = rest.extract_if(.., |symbol| symbol.path == path);
                let names: Vec<_> = own.map(|own| place(&own.qualified_name, own.line)).collect();
                out.table([vec![(PLACE, path), (PLAIN, names.join(", "))]]);
            }
        }
    }
}

fn corrected(Correction { typed, nearest, is_applied }: &Correction) -> String {
    match nearest.join(", ") {
        nearest if *is_applied => format!("The code has no `{typed}`; read as `{nearest}`."),
        nearest if nearest.is_empty() => format!("The code has no `{typed}`."),
        nearest => format!("The code has no `{typed}`; the nearest names are {nearest}."),
    }
}

/// Above each run of lines stands the symbol that starts there with all its lines, or else a gap.
fn source(file: &ExploredFile, symbols: &[Symbol], out: &mut Lines) {
    out.blank();
    out.line(PLACE.bold(), &file.path);
    let mut own: Vec<_> = symbols.iter().filter(|symbol| symbol.path == file.path).collect();
    own.sort_by_key(|symbol| symbol.line);
    for range in &file.ranges {
        let starts = own.iter().find(|symbol| (range.line..=range.end_line).contains(&symbol.line));
        // A run that starts in the tail of one function is not the next one's.
        let is_ending = |symbol: &&Symbol| {
            symbol.line < range.line
                && symbol.end_line >= range.line
                && starts.is_some_and(|next| symbol.end_line < next.line)
        };
        let starts = starts.filter(|_| !own.iter().any(is_ending));
        let is_plain = |symbol: &&&Symbol| {
            symbol.name == symbol.qualified_name && symbol.end_line <= range.end_line
        };
        match starts.filter(|symbol| !is_plain(symbol)) {
            Some(Symbol { qualified_name, line, end_line, .. }) => {
                out.line(FAINT, &format!("  … {qualified_name} {line}-{end_line}"));
            }
            None if range.line > 1 => out.line(FAINT, "  …"),
            None => {}
        }
        out.source(range.line, &range.text);
    }
}

fn used_by(dependents: &Dependents, out: &mut Lines) {
    let names = dependents.results.iter();
    let mut names: Vec<_> = names
        .map(|user| format!("{} {}", user.qualified_name, place(&user.path, user.line)))
        .collect();
    match dependents.total.map(|total| total - names.len()) {
        Some(0) => {}
        Some(more) => names.push(format!("and {more} more")),
        None => names.push("many files; `callers` lists them".into()),
    }
    let name = &dependents.symbol.qualified_name;
    out.table([vec![(STRONG, format!("{name}:")), (PLAIN, names.join(", "))]]);
}
