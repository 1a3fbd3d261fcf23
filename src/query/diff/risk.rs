//! Sums a report up as a level, with the reasons for it. Each reason is evidence of harm: the size
//! of a change, or its lack of tests, is none.

use rustc_hash::FxHashMap;

use super::{Bump, Change, Diff, FileRole, Risk, RiskLevel};
use crate::link::EdgeKind;

/// This many direct users of one symbol, tests apart, are more than a reviewer will look at.
const MANY_USERS: usize = 20;
/// This many causes for concern are as bad as a broken reference.
const MANY_CONCERNS: usize = 3;
const CHECKED: &str = "no fault was found in names, arguments, access, implementations, results or requests; \
                       the types of values were not checked";

pub fn assess(diff: &Diff) -> Risk {
    let withdrawn = diff.api.iter().filter(|row| row.bump == Bump::Major).count();
    let of_data = diff.other_files.iter().filter(|file| file.role <= FileRole::Schema).count();
    let mut users = FxHashMap::<&str, Vec<EdgeKind>>::default();
    for row in diff.impacted.iter().filter(|row| row.depth == 1 && !row.is_test) {
        users.entry(&row.via).or_default().push(row.kind);
    }
    let written =
        diff.changes.iter().filter(|change| !change.is_generated && change.before.is_some());
    // A type or a table that gains a member is the same to its users, but a constant may hold a function.
    let count = |change: &Change| {
        let (kind, edges) = (change.symbol.kind, users.get(change.symbol.id.as_str())?);
        let runs_it =
            |edge: &&EdgeKind| kind.is_callable() || !kind.is_type() && **edge == EdgeKind::Calls;
        Some(edges.iter().filter(runs_it).count())
    };
    let users = written.filter_map(count).max();
    let concerns = [
        (diff.broken.len(), "reference is broken", "references are broken"),
        (diff.suspected.len(), "reference is probably broken", "references are probably broken"),
        (diff.violations.len(), "new edge breaks a rule", "new edges break a rule"),
        (withdrawn, "public name is removed or changed", "public names are removed or changed"),
        (of_data, "migration or schema is changed", "migrations or schemas are changed"),
        (diff.cycles.len(), "import cycle is new", "import cycles are new"),
        (
            users.filter(|&users| users >= MANY_USERS).unwrap_or(0),
            "",
            "symbols use one changed function directly",
        ),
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
    let is_idle = diff.changes.is_empty() && diff.impacted.is_empty();
    if is_idle && reasons.is_empty() {
        reasons.push("no symbol changed, so no reference was checked".to_owned());
    } else if !is_idle
        && diff.broken.is_empty()
        && diff.suspected.is_empty()
        && diff.unanalysed.is_empty()
    {
        reasons.push(CHECKED.to_owned());
    }
    Risk { level, reasons }
}
