//! What a template says outside its code is its output, so there every edit is a change.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::facts::Outline;

/// Adds each line to the hash of the innermost symbol around it. A symbol shares its first line and
/// its last with those around it. Only the ends of lines do not count.
pub(super) fn count_all_text(outline: &mut Outline, text: &str) {
    let symbols = &mut outline.symbols;
    let lines: Vec<_> = text.lines().collect();
    let mut owners = vec![0; lines.len()];
    let span = |lines: std::ops::RangeInclusive<u32>| {
        (*lines.start() as usize).saturating_sub(1)..*lines.end() as usize
    };
    for (index, symbol) in symbols.iter().enumerate().skip(1) {
        let span = span(symbol.lines());
        let inner = owners.get_mut(span.start + 1..span.end.saturating_sub(1));
        inner.unwrap_or_default().fill(index);
    }
    // Hashed once, as any number of symbols may stand on one line.
    let hashes: Vec<_> = lines.iter().map(|line| xxh3_64_with_seed(line.as_bytes(), 0)).collect();
    let add = |hash: &mut u64, line: u64| *hash = xxh3_64_with_seed(&line.to_le_bytes(), *hash);
    for (&owner, &line) in owners.iter().zip(&hashes) {
        add(&mut symbols[owner].body_hash, line);
    }
    for symbol in symbols.iter_mut().skip(1) {
        let span = span(symbol.lines());
        for number in [span.start, span.end.saturating_sub(1)] {
            add(&mut symbol.body_hash, hashes.get(number).copied().unwrap_or_default());
        }
    }
}
