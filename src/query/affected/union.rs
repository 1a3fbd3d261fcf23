//! One selection out of those that were made under different settings.

use std::collections::BTreeSet;

use super::Selection;
use super::answers::{Affected, AffectedTest};
use super::run::TestCommand;
use crate::query::inventory::Problem;

impl Selection {
    /// `settings` are the files that made the settings differ.
    pub fn union(mut self, earlier: Vec<Self>, settings: &[Problem]) -> Self {
        if earlier.is_empty() {
            return self;
        }
        let affected = &mut self.affected;
        let mut reasons = Vec::from_iter(affected.reason.take());
        for other in earlier {
            other.affected.tests.into_iter().for_each(|test| add(&mut affected.tests, test));
            affected.all |= other.affected.all;
            reasons.extend(other.affected.reason.filter(|reason| !reasons.contains(reason)));
            self.too_far = self.too_far.max(other.too_far);
            self.test_files.extend(other.test_files);
        }
        let selected: BTreeSet<_> = affected.tests.iter().map(|test| &test.path).collect();
        affected.total = self.test_files.len();
        affected.all &= selected.len() == affected.total;
        reasons.extend(settings.iter().map(|file| format!("{} {}", file.path, file.reason)));
        affected.reason = (!reasons.is_empty()).then(|| reasons.join("; "));
        self
    }
}

/// A file that the two settings run in different ways is listed for each.
fn add(tests: &mut Vec<AffectedTest>, test: AffectedTest) {
    let place = tests.partition_point(|known| known.path < test.path);
    let Some(known) = tests.get_mut(place).filter(|known| known.path == test.path) else {
        return tests.insert(place, test);
    };
    let (ours, theirs) = (commands_of(known), commands_of(&test));
    if ours == theirs {
        known.cases = known.cases.take().zip(test.cases).map(|(mut cases, mut others)| {
            others.retain(|case| !cases.contains(case));
            cases.append(&mut others);
            cases
        });
    } else if ours.is_empty() {
        *known = test;
    } else if !theirs.is_empty() {
        tests.insert(place + 1, test);
    }
}

fn commands_of(test: &AffectedTest) -> Vec<TestCommand> {
    let tests = vec![AffectedTest { cases: None, ..test.clone() }];
    Affected { tests, ..Affected::default() }.commands(None, &[])
}
