//! The command lines of `cargo test` and nextest.

use std::collections::{BTreeMap, BTreeSet};

use super::selectors::{few, from_folder};
use super::{Batch, Line, Pick, Runner, Target, TestCommand, line};
use crate::base::paths;

/// The starts of the flags that choose targets. With any of them, Cargo runs no doctest.
const TARGET_FLAGS: &[&str] =
    &["--lib", "--bin", "--test", "--example", "--bench", "--all-targets"];

/// What makes Cargo build and run the tests of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CargoChoice {
    /// The folder of its workspace.
    pub workspace: String,
    /// Its own, and those that turn on features for it. Empty in a workspace of one.
    pub packages: Line,
    /// Those that choose its targets. Empty if only its examples run.
    pub flags: Line,
    /// How the names of all its tests start.
    pub prefix: Option<String>,
    /// A part of the names of all its doctests.
    pub examples: Option<String>,
}

fn choice<'a>(pick: &Pick<'a>) -> Option<&'a CargoChoice> {
    if let Target::Cargo(choice) = &pick.tests.target { Some(choice) } else { None }
}

/// They match parts of names, so that the cases which a macro makes of a test run with it.
fn filters<'p>(pick: &'p Pick) -> Option<Vec<&'p str>> {
    pick.case_names().or_else(|| Some(vec![choice(pick)?.prefix.as_deref()?]))
}

fn chooses_targets(word: &str) -> bool {
    TARGET_FLAGS.iter().any(|flag| word.starts_with(flag)) && !word.starts_with("--test-")
}

impl Batch<'_> {
    pub(super) fn cargo(&self) -> Vec<TestCommand> {
        let own = self.suite.command.iter().take_while(|word| *word != "--");
        let own: Vec<_> = own.chain(self.suite.targets.iter().flatten()).collect();
        let has_tests = !own.iter().any(|word| *word == "--doc");
        let has_doctests = !own.iter().any(|word| chooses_targets(word));
        if let Some(targets) = self.suite.targets.clone().filter(|_| self.is_everything) {
            // Only Cargo itself runs doctests.
            let is_apart = self.suite.runner == Runner::Nextest && has_doctests;
            let documented: Vec<_> =
                self.picks.iter().copied().filter(Pick::has_examples).collect();
            let tests = (has_tests || !is_apart).then(|| self.cargo_command(targets.clone(), None));
            let doctests = (is_apart && !documented.is_empty())
                .then(|| self.of(&documented).doctests(targets, None));
            return tests.into_iter().chain(doctests).collect();
        }
        // By workspace: tests with names, whole targets, and doctests.
        let mut groups = BTreeMap::<(&str, usize), Vec<Pick>>::new();
        for pick in self.picks {
            let workspace = choice(pick).map_or(&self.suite.folder, |choice| &choice.workspace);
            let is_built = choice(pick).is_none_or(|choice| !choice.flags.is_empty());
            let names = filters(pick);
            if has_tests && is_built && names.as_ref().is_none_or(|names| !names.is_empty()) {
                groups.entry((workspace, usize::from(names.is_none()))).or_default().push(*pick);
            }
            if has_doctests && pick.has_examples() {
                groups.entry((workspace, 2)).or_default().push(*pick);
            }
        }
        let command = |(&(workspace, kind), picks): (&(&str, usize), &Vec<Pick>)| {
            let choices = || picks.iter().filter_map(choice);
            let mut flags = Line::new();
            if workspace != self.suite.folder
                && !own.iter().any(|word| word.starts_with("--manifest-path"))
            {
                let manifest =
                    from_folder(&self.suite.folder, &paths::join(workspace, "Cargo.toml"));
                flags.push(format!("--manifest-path={manifest}"));
            }
            let packages: BTreeSet<_> = choices().flat_map(|choice| &choice.packages).collect();
            flags.extend(packages.into_iter().map(|name| format!("--package={name}")));
            if kind == 2 {
                let files = picks.iter().map(|pick| Some(vec![choice(pick)?.examples.as_deref()?]));
                return self.of(picks).doctests(flags, few(files));
            }
            // Cargo refuses to be told twice.
            let targets = choices().flat_map(|choice| choice.flags.clone());
            flags.extend(BTreeSet::from_iter(
                targets.filter(|flag| !self.suite.command.contains(flag)),
            ));
            self.of(picks).cargo_command(flags, few(picks.iter().map(filters)))
        };
        groups.iter().map(command).collect()
    }

    fn doctests(&self, mut flags: Line, files: Option<Vec<&str>>) -> TestCommand {
        let is_cargo = self.suite.runner == Runner::Cargo;
        let suite = &if is_cargo { self.suite.clone() } else { self.suite.under(Runner::Cargo) };
        let flag = "--doc".to_owned();
        flags.extend((!flags.contains(&flag) && !suite.command.contains(&flag)).then_some(flag));
        Batch { suite, ..*self }.cargo_command(flags, files)
    }

    fn cargo_command(&self, flags: Line, names: Option<Vec<&str>>) -> TestCommand {
        // What follows the project's `--` is for the test programs, as the filters are.
        let mut parts = self.suite.command.splitn(2, |word| word == "--");
        let (start, late) = (parts.next().unwrap_or(&[]), parts.next().unwrap_or(&[]));
        // More filters would add to what the project's own choose.
        let names = names.filter(|_| !self.suite.deselects).unwrap_or_default();
        let late = [late, &line(&names)].concat();
        let dashes = (!late.is_empty()).then(|| "--".to_owned());
        self.command_of(start.to_vec(), flags.into_iter().chain(dashes).chain(late))
    }
}
