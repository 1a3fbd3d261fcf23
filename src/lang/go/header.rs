//! The build constraints above a file's package clause. `go/build` finds them by lines, not by syntax.

use crate::extract::Spotted;
use crate::facts::ClueKind;

/// The line that starts with `//go:build`, or else what follows `//` in each `+build` line.
pub fn constraints(source: &str) -> Vec<Spotted<'_>> {
    // An old constraint counts only if a blank line follows its comment.
    let (mut old, mut settled, mut in_block) = (Vec::new(), 0, false);
    for line in source.lines().map(str::trim) {
        if in_block || line.starts_with("/*") {
            in_block = !line.contains("*/");
        } else if line.strip_prefix("//go:build").is_some_and(|it| it.starts_with([' ', '\t'])) {
            return vec![(ClueKind::Directive, 0, line)];
        } else if let Some(comment) = line.strip_prefix("//").map(str::trim_start) {
            old.extend(comment.starts_with("+build ").then_some((ClueKind::Directive, 0, comment)));
        } else if line.is_empty() {
            settled = old.len();
        } else {
            break;
        }
    }
    old.truncate(settled);
    old
}
