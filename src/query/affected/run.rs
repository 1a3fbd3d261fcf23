//! Which command runs each selected test, and why none runs the rest.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::answers::{Affected, AffectedTest, NotRun};
use crate::base::paths;
use crate::runners::recording::{Job, Recorder};
use crate::runners::{Batch, Pick, Runner, Suite, TestCommand, TestFile};

impl Affected {
    /// The commands that run the selection: none if it is empty. With a `runner`, the tests that it
    /// cannot take are left out; without, each test gets its project's. `extra` is passed to each.
    pub fn commands(&self, runner: Option<Runner>, extra: &[String]) -> Vec<TestCommand> {
        self.steps(runner, extra, |batch| batch.commands())
    }

    /// The same under a recorder, which needs each file whole.
    pub(crate) fn jobs(
        &self,
        recorder: &Recorder,
        runner: Option<Runner>,
        extra: &[String],
    ) -> Vec<Job> {
        self.steps(runner, extra, |batch| {
            let is_whole = batch.suite.runner.can_record();
            let mut picks = batch.picks.to_vec();
            picks.iter_mut().filter(|_| is_whole).for_each(|pick| pick.cases = None);
            recorder.jobs(Batch { picks: &picks, ..batch })
        })
    }

    /// What `spell` makes of each suite's batch, after the preparation that has not yet been done.
    fn steps<T: From<TestCommand>>(
        &self,
        runner: Option<Runner>,
        extra: &[String],
        spell: impl Fn(Batch) -> Vec<T>,
    ) -> Vec<T> {
        let mut tests = Vec::from_iter(&self.tests);
        // A failure shows soonest if the nearest come first, and among those the quickest.
        if !self.times.is_empty() {
            tests.sort_by_key(|test| (test.distance, self.times.get(&test.path)));
        }
        let mut groups = BTreeMap::<Cow<Suite>, Vec<Pick>>::new();
        for test in tests {
            let pick = Pick { path: &test.path, tests: &test.file, cases: test.cases.as_deref() };
            for suite in test.suites_under(runner).unwrap_or_default() {
                groups.entry(suite).or_default().push(pick);
            }
        }
        // A runner that is named may know the tests that were not recognised.
        for folder in &self.projects_without_tests {
            groups
                .extend(runner.map(|runner| (Cow::Owned(Suite::new(runner, folder)), Vec::new())));
        }
        let (mut steps, mut prepared) = (Vec::new(), Vec::new());
        for (suite, picks) in &groups {
            let is_everything = picks.is_empty() || self.is_all_that_it_finds(suite, picks);
            let batch = Batch { suite, picks, is_everything, extra };
            for step in batch.preparation() {
                if !prepared.contains(&step) {
                    prepared.push(step.clone());
                    steps.push(step.into());
                }
            }
            steps.extend(spell(batch));
        }
        steps
    }

    /// The selected files that none of the [`commands`](Self::commands) runs.
    pub fn not_run_under(&self, runner: Option<Runner>) -> Vec<NotRun> {
        let left_out = |test: &AffectedTest| {
            let why = test.suites_under(runner).err()?;
            Some(NotRun { path: test.path.clone(), reason: format!("it {why}") })
        };
        self.tests.iter().filter_map(left_out).collect()
    }

    /// Whether the runner is named by mistake: no test is its own, and it cannot take the selected
    /// ones that are in its language.
    pub(crate) fn is_stranger(&self, runner: Runner) -> bool {
        let akin = || self.tests.iter().filter(|test| runner.is_akin_to(test.runner));
        !self.runners.contains(&runner)
            && akin().next().is_some()
            && akin().all(|test| !test.runs_under(runner))
    }

    /// Whether the runner, given no selection, would run the picks and no other test that is known.
    fn is_all_that_it_finds(&self, suite: &Suite, picks: &[Pick]) -> bool {
        let is_in_its_way = |test: &&AffectedTest| {
            paths::is_inside(&test.path, &suite.folder) && suite.runner.is_akin_to(test.runner)
        };
        (self.is_unrestricted || self.whole_suites.contains(suite))
            && (!suite.runner.searches_below()
                || self.tests.iter().filter(is_in_its_way).count() == picks.len())
    }
}

impl AffectedTest {
    /// Keeps its suites of these names, whether or not they run by default. Whether it has any.
    pub(super) fn keep_suites(&mut self, names: &[String]) -> bool {
        let named = self.file.suites.iter().filter(|suite| names.contains(&suite.name));
        let suites: Vec<_> =
            named.map(|suite| Arc::new(Suite { opt_in: None, ..Suite::clone(suite) })).collect();
        let has_any = !suites.is_empty();
        if has_any {
            self.set_file(TestFile { suites, ..self.file.clone() });
        }
        has_any
    }

    /// Whether the runner can run it.
    pub fn runs_under(&self, runner: Runner) -> bool {
        self.suites_under(Some(runner)).is_ok()
    }

    /// The error completes "it ...".
    fn suites_under(&self, runner: Option<Runner>) -> Result<Vec<Cow<'_, Suite>>, String> {
        let file = &self.file;
        if let Some(obstacle) = &file.obstacle {
            return Err(obstacle.clone());
        }
        let usual = || file.suites.iter().map(Arc::as_ref).filter(|suite| suite.opt_in.is_none());
        let Some(first) = usual().next() else {
            let Suite { opt_in, name, .. } = &*file.suites[0];
            let why = opt_in.as_deref().unwrap_or_default();
            return Err(format!(
                "{why}; --suite {} runs it",
                shlex::try_quote(name).unwrap_or_default()
            ));
        };
        let own = usual().filter(|suite| runner.is_none_or(|runner| suite.runner == runner));
        let own: Vec<_> = own.map(Cow::Borrowed).collect();
        match runner.filter(|_| own.is_empty()) {
            None => Ok(own),
            Some(runner) if !file.is_bound && runner.stands_in_for(first.runner) => {
                Ok(vec![Cow::Owned(first.under(runner))])
            }
            Some(runner) => Err(format!("is run by {}, not by {runner}", first.runner)),
        }
    }
}
