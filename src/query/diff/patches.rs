//! The changed lines of each symbol in a diff, for the page and the HTML report.

use std::collections::BTreeSet;

use serde::Serialize;

use super::texts::Texts;
use super::{Change, Diff};
use crate::base::error::Result;
use crate::facts::PartKind;
use crate::git::changed_lines;
use crate::graph::Graph;
use crate::query::Symbol;
use crate::query::lookup::show::declared_runs;
use crate::query::settings_change::{Judgements, under_each_settings};

const CONTEXT: usize = 3;
const MAX_LINES: usize = 300;
const MAX_LINES_IN_ALL: usize = 40_000;
const MAX_WIDTH: usize = 400;

#[derive(Default, Serialize)]
pub(crate) struct Patch {
    /// The old number, the new number and the text. A line that both sides have has both numbers.
    lines: Vec<(Option<u32>, Option<u32>, String)>,
    omitted: usize,
}

/// One for each change. That of generated code is empty.
pub(crate) fn patches(old: &Graph, new: &Graph, diff: &Diff) -> Result<Vec<Patch>> {
    let texts = Texts::new(&new.catalog.repository);
    let patches_in = |[old, new]: [&Graph; 2]| {
        let mut room = MAX_LINES_IN_ALL;
        let patch = |Change { kinds, symbol, before, is_generated, .. }: &Change| {
            if *is_generated {
                return Ok(Patch::default());
            }
            let is_removed = kinds.contains(&super::ChangeKind::Removed);
            let before = own_lines(old, &texts, before.as_ref().or(is_removed.then_some(symbol)))?;
            let after = own_lines(new, &texts, Some(symbol).filter(|_| !is_removed))?;
            let patch = Patch::between(&before, &after, room.min(MAX_LINES));
            room -= patch.lines.len();
            Ok(patch)
        };
        diff.changes.iter().map(patch).collect::<Result<Vec<_>>>()
    };
    let Judgements { latest: mut patches, earlier, .. } =
        under_each_settings([old, new], patches_in)?;
    // A change may be in a file that only the old settings take in.
    for others in earlier {
        let pairs = patches.iter_mut().zip(others);
        pairs.filter(|(patch, _)| patch.lines.is_empty()).for_each(|(patch, other)| *patch = other);
    }
    Ok(patches)
}

/// With their numbers. The members of a file or a type are left out: they are changes of their own.
fn own_lines<'t>(
    graph: &Graph,
    texts: &'t Texts,
    symbol: Option<&Symbol>,
) -> Result<Vec<(u32, &'t str)>> {
    let Some(Symbol { id, path, .. }) = symbol else { return Ok(Vec::new()) };
    let key = id.get(path.len() + 1..).unwrap_or_default();
    let file = graph.file(path)?.filter(|file| file.links_hash.is_some());
    let Some(symbol) = file.and_then(|file| file.symbol(key)) else { return Ok(Vec::new()) };
    let text = texts.of(symbol.file)?;
    let runs = declared_runs(symbol, &text.source, |number| text.line(number));
    let mut numbers: BTreeSet<_> =
        symbol.outline().parts(PartKind::Header).chain(runs).flatten().collect();
    for member in symbol.children().filter(|_| symbol.is_file() || symbol.kind().is_type()) {
        for number in member.outline().declarations().flatten() {
            if symbol.is_file() || number != symbol.outline().line {
                numbers.remove(&number);
            }
        }
    }
    let numbered = |number| Some((number, text.lines(number, number).lines().next()?));
    let mut lines: Vec<_> = numbers.into_iter().filter_map(numbered).collect();
    lines.dedup_by(|line, previous| line.1.trim().is_empty() && previous.1.trim().is_empty());
    Ok(lines)
}

impl Patch {
    fn between(old: &[(u32, &str)], new: &[(u32, &str)], limit: usize) -> Self {
        let hunks = changed_lines(old.iter().map(|line| line.1), new.iter().map(|line| line.1));
        let (mut lines, mut shown) = (Vec::new(), 0);
        for (place, (before, after)) in hunks.iter().enumerate() {
            let lead = CONTEXT.min(after.start - shown);
            let next = hunks.get(place + 1).map_or(new.len(), |hunk| hunk.1.start);
            shown = next.min(after.end + CONTEXT);
            let same = |from_old: usize, from_new: usize, count| {
                let pairs = old[from_old..].iter().zip(&new[from_new..]).take(count);
                pairs.map(|(old, new)| (Some(old.0), Some(new.0), new.1))
            };
            lines.extend(same(before.start - lead, after.start - lead, lead));
            lines.extend(
                old[before.clone()].iter().map(|&(number, text)| (Some(number), None, text)),
            );
            lines.extend(
                new[after.clone()].iter().map(|&(number, text)| (None, Some(number), text)),
            );
            lines.extend(same(before.end, after.end, shown - after.end));
        }
        let cut = |text: &str| match text.char_indices().nth(MAX_WIDTH) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.to_owned(),
        };
        Self {
            omitted: lines.len().saturating_sub(limit),
            lines: lines
                .into_iter()
                .take(limit)
                .map(|(old, new, text)| (old, new, cut(text)))
                .collect(),
        }
    }
}
