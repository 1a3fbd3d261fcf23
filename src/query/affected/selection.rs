//! The tests that are selected under one version of the settings, and the answer that is made of those.

use std::collections::{BTreeMap, BTreeSet};

use super::answers::{
    Affected, AffectedOptions, AffectedProject, AffectedTest, RecordedTime, Runner, TestCommand,
    Verdict,
};
use super::program::Program;
use super::seeds::Seeds;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::paths;
use crate::query::lookup::inventory::Problem;
use crate::snapshot::Settings;

const REASONS_TOLD: usize = 3;

#[derive(Default)]
pub struct Selection {
    affected: Affected,
    /// The number of tests that are further from a change than was asked for.
    pub(super) too_far: usize,
    suite_names: BTreeSet<String>,
}

impl Selection {
    pub(super) fn new(
        program: &Program,
        settings: &Settings,
        seeds: Seeds,
        mut tests: Vec<AffectedTest>,
        too_far: usize,
    ) -> Self {
        let Seeds { all, mut reasons, without_tests, .. } = seeds;
        let all = all.is_some();
        let untold = reasons.split_off(reasons.len().min(if all { 1 } else { REASONS_TOLD }));
        reasons.extend((!all && !untold.is_empty()).then(|| format!("and {} more", untold.len())));
        tests.sort_by(|one, other| one.path.cmp(&other.path));
        let documents =
            program.inventory().documents.iter().map(|(path, file)| (path.as_str(), file));
        let files: Vec<_> = program
            .test_files()
            .map(|(module, file)| (module.path(), file))
            .chain(documents)
            .collect();
        let suites = || {
            files
                .iter()
                .flat_map(|&(path, file)| file.suites.iter().map(move |suite| (path, suite)))
        };
        let declared = settings.tests.suites.iter().filter_map(|suite| suite.name.as_ref());
        let names: BTreeSet<_> = suites().map(|(_, suite)| &suite.name).chain(declared).collect();
        // A site's settings and its runner say more about its tests than is read, so it is best left to find them.
        let sites = || {
            suites().filter(|(_, suite)| {
                suite.runner == Runner::Django && !settings.tests.chooses_files()
            })
        };
        let mut whole_suites: BTreeSet<_> = sites().map(|(_, suite)| suite.clone()).collect();
        for (_, suite) in sites().filter(|(path, _)| {
            tests.binary_search_by(|test| test.path.as_str().cmp(path)).is_err()
        }) {
            whole_suites.remove(suite);
        }
        let affected = Affected {
            all,
            whole_suites,
            runners: suites().map(|(_, suite)| suite.runner).collect(),
            reason: (!reasons.is_empty()).then(|| reasons.join("; ")),
            total: files.len(),
            tests,
            not_run: Vec::new(),
            projects_without_tests: if all && files.is_empty() {
                vec![String::new()]
            } else {
                without_tests
            },
            is_unrestricted: all && !settings.tests.chooses_files(),
            files: super::audit::known_files(program),
            ..Affected::default()
        };
        Self { affected, too_far, suite_names: names.into_iter().cloned().collect() }
    }

    pub(super) fn describe(
        &mut self,
        unreached: Vec<String>,
        projects: Vec<AffectedProject>,
        why: Option<Verdict>,
    ) {
        (self.affected.unreached, self.affected.projects, self.affected.why) =
            (unreached, projects, why);
    }

    /// For a question that nothing narrows.
    pub fn into_affected(self) -> Affected {
        let Affected { tests, files, times, .. } = &self.affected;
        let selected: BTreeSet<_> = tests.iter().map(|test| &test.path).collect();
        let seconds = |is_selected| {
            let own = times.iter().filter(|it| selected.contains(it.0) == is_selected);
            own.map(|it| u64::from(*it.1)).sum::<u64>() as f64 / 1e3
        };
        let untimed = files.len() - times.len();
        let time = (!times.is_empty()).then(|| RecordedTime {
            selected: seconds(true),
            saved: seconds(false),
            untimed,
        });
        Affected { not_run: self.affected.not_run_under(None), time, ..self.affected }
    }

    pub(super) fn set_times(&mut self, times: &BTreeMap<String, u32>) {
        let own = times.iter().filter(|it| self.affected.files.contains_key(it.0));
        self.affected.times = own.map(|(path, &millis)| (path.clone(), millis)).collect();
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.affected.tests.iter().map(|test| test.path.as_str())
    }

    /// With only the suites and the shard that were asked for.
    pub(super) fn narrowed(mut self, options: &AffectedOptions) -> Result<Affected> {
        let AffectedOptions { filter, suites, shard, .. } = options;
        if let Some(name) = suites.iter().find(|name| !self.suite_names.contains(*name)) {
            let hint = match Vec::from_iter(self.suite_names).join(", ") {
                known if known.is_empty() => "name one under [[tests.suite]]".to_owned(),
                known => format!("there are: {known}"),
            };
            return Err(
                Error::new(ErrorKind::Usage, format!("there is no suite `{name}`")).with_hint(hint)
            );
        }
        let affected = &mut self.affected;
        let is_asked_about = |test: &&AffectedTest| options.why.as_ref() == Some(&test.path);
        let asked_about = affected.tests.iter().find(is_asked_about).cloned();
        if !filter.is_empty() || !suites.is_empty() || shard.is_some() {
            (affected.is_unrestricted, affected.whole_suites) = (false, BTreeSet::new());
        }
        if !suites.is_empty() {
            affected.projects_without_tests.clear();
            affected.tests.retain_mut(|test| test.keep_suites(suites));
        }
        let mut affected = self.into_affected();
        if let Some(shard) = shard {
            shard.keep_own(&mut affected.tests, &affected.times);
            affected.not_run = affected.not_run_under(None);
        }
        if let Some(AffectedTest { path, cases, because, .. }) = asked_about {
            let selected = affected.tests.iter().any(|test| test.path == path);
            let not_run = affected.not_run.iter().find(|file| file.path == path);
            let reason = match selected {
                true => not_run.map(|file| file.reason.clone()),
                false => Some("it reaches a change, but is in another suite or shard".to_owned()),
            };
            affected.why = Some(Verdict { path, selected, cases, reason, because });
        }
        Ok(affected)
    }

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
            affected.unreached.retain(|path| other.affected.unreached.contains(path));
            affected.projects.extend(other.affected.projects);
            affected.is_unrestricted &= other.affected.is_unrestricted;
            affected.projects_without_tests.extend(other.affected.projects_without_tests);
            affected.whole_suites.retain(|suite| other.affected.whole_suites.contains(suite));
            self.suite_names.extend(other.suite_names);
            reasons.extend(other.affected.reason.filter(|reason| !reasons.contains(reason)));
            self.too_far = self.too_far.max(other.too_far);
            for (path, file) in other.affected.files {
                affected.files.entry(path).or_insert(file);
            }
        }
        affected.projects.sort_by(|a, b| (&a.path, &a.name).cmp(&(&b.path, &b.name)));
        affected.projects.dedup_by(|a, b| (&a.path, &a.name) == (&b.path, &b.name));
        let selected: BTreeSet<_> = affected.tests.iter().map(|test| &test.path).collect();
        affected.total = affected.files.len();
        affected.all &= selected.len() == affected.total;
        // Settings that name a project's tests answer for it; those that only pass it over do not.
        let has_tests =
            |folder: &String| affected.files.keys().any(|path| paths::is_inside(path, folder));
        let folders = BTreeSet::from_iter(std::mem::take(&mut affected.projects_without_tests));
        affected.projects_without_tests =
            folders.into_iter().filter(|folder| !has_tests(folder)).collect();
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
