//! The command lines of JavaScript's runners, as projects write them in their scripts.

use crate::base::paths;
use crate::lang::testing::Tree;
use crate::runners::scripts::{Options, Step, Syntax};
use crate::runners::{Line, Runner, line};

/// The program, the word that must follow it, and its runner.
const PROGRAMS: &[(&str, &str, Runner)] = &[
    ("jest", "", Runner::Jest),
    ("react-scripts", "test", Runner::Jest),
    ("react-app-rewired", "test", Runner::Jest),
    ("craco", "test", Runner::Jest),
    ("vitest", "", Runner::Vitest),
    ("mocha", "", Runner::Mocha),
    ("_mocha", "", Runner::Mocha),
    ("ts-mocha", "", Runner::Mocha),
    ("jasmine", "", Runner::Jasmine),
    ("playwright", "test", Runner::Playwright),
    ("cypress", "run", Runner::Cypress),
    ("bun", "test", Runner::Bun),
    ("deno", "test", Runner::Deno),
];
/// These take `--test`.
const NODES: &[&str] = &["node", "tsx"];
/// These start the rest of their line, and matter to the tests.
const LAUNCHERS: &[&str] = &[
    "node",
    "tsx",
    "ts-node",
    "babel-node",
    "dotenv",
    "dotenvx",
    "env-cmd",
    "xvfb-run",
    "xvfb-maybe",
    "doppler",
    "infisical",
];
/// These start it too, but only find it or measure its coverage.
const PASSING: &[&str] = &["npx", "npm", "pnpm", "yarn", "bunx", "bun", "c8", "nyc", "istanbul"];
/// A lockfile, and how its package manager starts a dependency's program.
const MANAGERS: &[(&str, &[&str])] = &[
    ("pnpm-lock.yaml", &["pnpm", "exec"]),
    ("pnpm-workspace.yaml", &["pnpm", "exec"]),
    ("yarn.lock", &["yarn", "run"]),
    ("package-lock.json", &["npx", "--no", "--"]),
];

fn syntax(runner: Runner) -> Syntax {
    let (valued, lists, switches, dropped) = match runner {
        Runner::Jest => (
            "-c --config --rootDir --env --testEnvironment --globalSetup --globalTeardown --preset \
             --resolver --runner --testRunner --testSequencer --outputFile --coverageDirectory",
            "--projects --roots --testMatch --testRegex --testPathPattern* --testPathIgnorePatterns \
             --modulePath* --selectProjects --ignoreProjects --setupFiles* --reporters",
            "-i -u -o --runInBand --ci --verbose --silent --coverage --forceExit --passWithNoTests \
             --detect* --no-* --watch* --color* --expand --logHeapUsage --runTestsByPath --only*",
            "--watch --watchAll --coverage* --collectCoverage* -u --updateSnapshot -o --onlyChanged \
             --changed* --lastCommit --testPathPattern* --runTestsByPath",
        ),
        Runner::Vitest => (
            "-c --config -r --root --dir --exclude --workspace --project --outputFile* --reporter --mode",
            "",
            "--run --watch -w --coverage --globals --silent --passWithNoTests --no-* --typecheck --ui -u",
            "--run --watch -w --coverage* --ui --open -u --update --changed",
        ),
        Runner::Mocha => (
            "--config --package -r --require --import --loader --file --ignore --exclude --spec \
             --extension -R --reporter -u --ui -g --grep -f --fgrep --watch-* --env-file -p",
            "",
            "--recursive --exit -b --bail --check-leaks --parallel -i --invert --no-* -w --watch",
            "-w --watch* --spec",
        ),
        Runner::Node => (
            "-r --require --import --loader --experimental-loader --env-file* --tsconfig --test-reporter* \
             --test-global-setup --test-name-pattern --test-skip-pattern -C --conditions",
            "",
            "--test --experimental-* --no-* --enable-* --expose-* --test-force-exit --test-only --watch",
            "--watch* --experimental-test-coverage --test-coverage-* --test-update-snapshots",
        ),
        Runner::Jasmine => ("--config --helper --require --reporter", "", "--fail-fast --no-*", ""),
        Runner::Playwright => (
            "-c --config -g --grep --grep-invert --project --reporter --output --tsconfig",
            "",
            "--headed --forbid-only --fully-parallel --pass-with-no-tests --quiet -x --ui --debug",
            "--ui* --debug -u --update-snapshots --last-failed --only-changed",
        ),
        Runner::Cypress => (
            "-C --config-file -P --project -s --spec -c --config -e --env -r --reporter",
            "",
            "",
            "-s --spec --record --parallel --group --key --ci-build-id",
        ),
        Runner::Bun => {
            ("--preload -r --env-file", "", "--coverage --watch", "--watch --coverage* -u")
        }
        _ => (
            "-c --config --import-map --lock --filter",
            "",
            "-A --allow-* --unstable* --no-* --doc --parallel --coverage --watch --trace-leaks",
            "--watch* --coverage",
        ),
    };
    Syntax { valued, lists, switches, dropped }
}

pub fn settings_option(runner: Runner) -> &'static str {
    if runner == Runner::Cypress { "--config-file" } else { "--config" }
}

/// A step, taken apart.
pub struct Invocation {
    pub runner: Runner,
    /// Up to the runner's options.
    pub start: Line,
    pub options: Options,
    /// It is jest as Create React App starts it.
    pub is_react_app: bool,
}

impl Invocation {
    pub fn plain(runner: Runner) -> Self {
        Self {
            runner,
            start: line(runner.command()),
            options: Options::default(),
            is_react_app: false,
        }
    }

    pub fn with_settings(runner: Runner, file: &str) -> Self {
        let words = line(&[settings_option(runner), file]);
        Self { options: Options::parse(&words, &syntax(runner), &|_| false), ..Self::plain(runner) }
    }

    /// `None` unless the step runs tests with a known runner.
    pub fn of(tree: &dyn Tree, step: &Step) -> Option<Self> {
        let words = &step.words;
        let program = |at: usize| {
            paths::file_name(&words[at]).trim_end_matches(".js").trim_end_matches(".mjs")
        };
        let (at, length, runner) = (0..words.len()).find_map(|at| {
            let is_own_script = words[at].contains('.') && !words[at].contains("node_modules/");
            let known = PROGRAMS.iter().find(|(name, next, _)| {
                *name == program(at)
                    && (next.is_empty() || words.get(at + 1).is_some_and(|word| word == next))
            });
            let is_node =
                NODES.contains(&program(at)) && words[at..].iter().any(|word| word == "--test");
            (known
                .filter(|_| !is_own_script)
                .map(|known| (at, 1 + usize::from(!known.1.is_empty()), known.2)))
            .or(is_node.then_some((at, 1, Runner::Node)))
        })?;
        let kept_from = (0..at).find(|&at| LAUNCHERS.contains(&program(at))).unwrap_or(at);
        let is_elsewhere = |word: &String| {
            ["--filter", "-F", "--workspace", "workspace", "-C", "--cwd", "--dir"]
                .iter()
                .any(|option| word.starts_with(option))
        };
        if kept_from > 0
            && (!PASSING.contains(&program(0)) || words[..kept_from].iter().any(is_elsewhere))
        {
            return None;
        }
        let (mut start, mut rest) = (words[kept_from..at + length].to_vec(), &words[at + length..]);
        if kept_from == at {
            start[0] = program(at).to_owned();
        }
        if runner == Runner::Vitest {
            match rest.first().map(String::as_str) {
                Some("run" | "watch" | "dev") => rest = &rest[1..],
                Some("bench" | "typecheck" | "related" | "list" | "init") => return None,
                _ => {}
            }
            start.push("run".to_owned());
        }
        let is_react_app = runner == Runner::Jest && length == 2;
        start.extend(is_react_app.then(|| "--watchAll=false".to_owned()));
        let is_path = |word: &str| tree.has_entry(&paths::join(&step.folder, word));
        Some(Self {
            runner,
            start,
            options: Options::parse(rest, &syntax(runner), &is_path),
            is_react_app,
        })
    }

    pub fn command(&self) -> Line {
        self.start.iter().cloned().chain(self.options.kept()).collect()
    }

    pub fn launcher(&self, tree: &dyn Tree, folder: &str) -> Line {
        let is_runtime =
            self.start.first().is_none_or(|one| matches!(one.as_str(), "node" | "bun" | "deno"));
        line(if is_runtime { &[] } else { manager(tree, folder) })
    }
}

/// How the package manager of a folder starts a dependency's program.
pub fn manager(tree: &dyn Tree, folder: &str) -> &'static [&'static str] {
    let found = paths::upwards(folder)
        .find_map(|at| MANAGERS.iter().find(|manager| tree.has(&paths::join(at, manager.0))));
    found.unwrap_or(&MANAGERS[MANAGERS.len() - 1]).1
}
