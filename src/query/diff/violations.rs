//! The edges against a `[[rule]]` that a change adds.

use rustc_hash::FxHashSet;

use super::Violation;
use super::changes::Differences;
use crate::base::error::Result;
use crate::query::rules::{Target, breaches};

/// What a file used already, it may use again: moving a call between its functions adds nothing.
pub fn added(differences: &Differences) -> Result<Vec<Violation>> {
    let (rules, mut rows) = (differences.new.filter()?.settings.rules, Vec::new());
    for &(old, new) in differences.pairing.files.iter().filter(|_| !rules.is_empty()) {
        let Some(new) = new else { continue };
        let mut known = FxHashSet::default();
        for breach in old.map_or(Ok(Vec::new()), |old| breaches(differences.old, old, &rules))? {
            let target = match breach.target {
                Target::Symbol(symbol) => differences.successor(symbol)?.map(Target::Symbol),
                package => Some(package),
            };
            known.extend(target.map(|target| (breach.rule, target)));
        }
        let all = breaches(differences.new, new, &rules)?.into_iter();
        rows.extend(
            all.filter(|it| !known.contains(&(it.rule, it.target.clone())))
                .map(|it| it.describe(&rules)),
        );
    }
    Ok(rows)
}
