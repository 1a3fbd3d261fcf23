//! The command lines of Python's runners, as projects write them in their tasks.

use crate::base::paths;
use crate::lang::testing::Tree;
use crate::runners::scripts::{Options, Step, Syntax, is_expanded};
use crate::runners::{Line, Runner, line};

/// These start the rest of their line in the project's environment.
const LAUNCHERS: &[&str] = &["uv", "poetry", "pdm", "pipenv", "xvfb-run"];
/// These start it too, and add nothing that a test needs.
const PASSING: &[&str] = &["python", "coverage", "time", "hatch", "rye", "pixi"];

pub const PYTEST: Syntax = Syntax {
    valued: "-c --config-file -p -k -m -o --override-ini -W --rootdir --confcutdir --ignore* --deselect \
             --ds --dc --cov --cov-config --cov-report --doctest-glob --basetemp --junit* --html",
    lists: "",
    switches: "-v* -q* -s -x -l --verbose --quiet --exitfirst --strict* --doctest-modules --pyargs \
               --no-* --cov-append --cov-branch --lf --ff --pdb --reuse-db --create-db",
    // Several commands would overwrite one report, and workers cost more than a selection.
    dropped: "--cov* --junit* --html --self-contained-html -n* --numprocesses --dist --lf --last-failed \
              --pdb -f --looponfail --snapshot-update --testmon* --pyargs",
};
const UNITTEST: Syntax = Syntax {
    valued: "-s --start-directory -t --top-level-directory -p --pattern -k",
    lists: "",
    switches: "-v --verbose -q --quiet -b --buffer -f --failfast -c --catch --locals",
    dropped: "-s --start-directory -t --top-level-directory -p --pattern",
};
const DJANGO: Syntax = Syntax {
    valued: "--settings --pythonpath --testrunner --tag --exclude-tag -k -p --pattern -t --top-level-directory",
    lists: "",
    switches: "--noinput --no-* --keepdb --failfast -b --buffer -r --reverse --debug-* --timing --pdb",
    // Without a number, `--parallel` and `--shuffle` would take the first label for one.
    dropped: "--parallel --shuffle --pdb",
};

pub fn is_own_runner(name: &str) -> bool {
    name.starts_with("run") && name.ends_with(".py") && name.contains("test")
}

pub struct Invocation {
    pub runner: Runner,
    /// Empty if the step names none.
    pub launcher: Line,
    /// Up to the runner's options.
    pub start: Line,
    pub options: Options,
}

impl Invocation {
    /// `None` unless the step runs tests with a known runner on this machine.
    pub fn of(tree: &dyn Tree, step: &Step) -> Option<Self> {
        let words: Vec<_> = step.words.iter().map(|word| paths::file_name(word)).collect();
        let python = Runner::Unittest.command()[0];
        let (at, length, runner, start) = (0..words.len()).find_map(|at| match words[at..] {
            ["pytest" | "py.test", ..] => Some((at, 1, Runner::Pytest, line(&["pytest"]))),
            ["-m", "pytest", ..] => Some((at, 2, Runner::Pytest, line(&[python, "-m", "pytest"]))),
            ["-m", "unittest", ..] => {
                Some((at, 2, Runner::Unittest, line(Runner::Unittest.command())))
            }
            ["manage.py", "test", ..] => {
                Some((at, 2, Runner::Django, line(&[python, &step.words[at], "test"])))
            }
            ["django-admin", "test", ..] => {
                Some((at, 2, Runner::Django, line(&[python, "-m", "django", "test"])))
            }
            ["-m", "django", "test", ..] => {
                Some((at, 3, Runner::Django, line(&[python, "-m", "django", "test"])))
            }
            // A program of the project's own, such as `runtests.py`, takes no selection.
            [program, ..]
                if is_own_runner(program)
                    && at > 0
                    && tree.has(&paths::join(&step.folder, &step.words[at])) =>
            {
                let start = [python.to_owned()]
                    .into_iter()
                    .chain(step.words[at..].iter().filter(|word| !is_expanded(word)).cloned());
                Some((at, words.len() - at, Runner::Script, start.collect()))
            }
            _ => None,
        })?;
        let is_passing =
            |word: &str| is_expanded(word) || PASSING.iter().any(|name| word.starts_with(name));
        let has_launcher = LAUNCHERS.contains(&words[0]);
        let is_installing =
            words[..at].iter().any(|word| matches!(*word, "install" | "add" | "--with"));
        if is_installing || (at > 0 && !has_launcher && !is_passing(words[0])) {
            return None;
        }
        let launcher = step.words[..at].iter().take_while(|word| has_launcher && !is_passing(word));
        let syntax = match runner {
            Runner::Pytest => &PYTEST,
            Runner::Unittest => &UNITTEST,
            _ => &DJANGO,
        };
        let is_path = |word: &str| word == "." || tree.has_entry(&paths::join(&step.folder, word));
        let mut options = Options::parse(&step.words[at + length..], syntax, &is_path);
        options.targets.retain(|word| word != "discover");
        Some(Self { runner, launcher: launcher.cloned().collect(), start, options })
    }
}
