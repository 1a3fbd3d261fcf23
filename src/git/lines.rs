//! The lines that differ between two texts, as git would find them.

use std::ops::Range;

use gix::diff::blob::{Algorithm, InternedInput, diff_with_slider_heuristics};

/// The runs of `old` that give way to runs of `new`, in order. Either run may be empty.
pub(crate) fn changed_lines<'t>(
    old: impl Iterator<Item = &'t str>,
    new: impl Iterator<Item = &'t str>,
) -> Vec<(Range<usize>, Range<usize>)> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let widen = |lines: Range<u32>| lines.start as usize..lines.end as usize;
    let diff = diff_with_slider_heuristics(Algorithm::Histogram, &input);
    diff.hunks().map(|hunk| (widen(hunk.before), widen(hunk.after))).collect()
}
