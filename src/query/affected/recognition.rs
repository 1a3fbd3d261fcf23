//! Which files are tests: the runners' conventions, and the settings over them.

use globset::GlobSet;

use crate::lang::testing::{Code, Conventions, Suite};
use crate::snapshot::Settings;

#[derive(Clone, Copy)]
pub struct Recognition<'a> {
    pub settings: &'a Settings,
    pub filter: &'a GlobSet,
}

impl Recognition<'_> {
    pub fn suite(self, conventions: &dyn Conventions, code: Code) -> Option<Suite> {
        let (tests, is_filtered) = (&self.settings.tests, !self.filter.is_empty());
        let is_forced = if is_filtered { self.filter } else { &tests.include }.is_match(code.path);
        if if is_filtered { !is_forced } else { tests.exclude.is_match(code.path) } {
            return None;
        }
        conventions.suite(code).or_else(|| is_forced.then(|| conventions.whole_suite(code)))
    }
}
