//! Sums a report up as a level, with the reasons for it.

use super::{ChangeKind, Diff, Risk, RiskLevel};
use crate::query::answers::Evidence;

/// This many direct users, tests apart, are more than a reviewer will look at.
const MANY_USERS: usize = 20;
/// This many causes for concern are as bad as a broken reference.
const MANY_CONCERNS: usize = 3;

pub fn assess(diff: &Diff) -> Risk {
    let withdrawn = diff.api.iter().filter(|row| row.kinds != [ChangeKind::Added]).count();
    let users = diff.impacted.iter().filter(|row| row.depth == 1 && !row.is_test).count();
    // Where there are no tests, saying so of each change tells nobody anything.
    let untested = if diff.affected.total > 0 { diff.untested.len() } else { 0 };
    let concerns = [
        (diff.broken.len(), "reference is broken", "references are broken"),
        (withdrawn, "public name is removed or changed", "public names are removed or changed"),
        (diff.cycles.len(), "import cycle is new", "import cycles are new"),
        (if users >= MANY_USERS { users } else { 0 }, "", "symbols use the changed code directly"),
        match diff.untested_evidence {
            Evidence::Graph => (
                untested,
                "changed function is reached by no test",
                "changed functions are reached by no test",
            ),
            Evidence::Recording => (
                untested,
                "changed function is run by no test",
                "changed functions are run by no test",
            ),
        },
        (diff.unanalysed.len(), "changed file was not analysed", "changed files were not analysed"),
        (diff.settings.len(), "file of settings is changed", "files of settings are changed"),
    ];
    let mut reasons: Vec<_> = concerns
        .into_iter()
        .filter(|&(number, ..)| number > 0)
        .map(|(number, one, many)| format!("{number} {}", if number == 1 { one } else { many }))
        .collect();
    let level = match reasons.len() {
        0 => RiskLevel::Low,
        concerns if concerns < MANY_CONCERNS && diff.broken.is_empty() => RiskLevel::Medium,
        _ => RiskLevel::High,
    };
    if reasons.is_empty() {
        let is_idle = diff.changes.is_empty() && diff.impacted.is_empty();
        let reason = if is_idle {
            "no indexed code changed"
        } else {
            "nothing is broken, and no public name is removed or changed"
        };
        reasons.push(reason.to_owned());
    }
    Risk { level, reasons }
}
