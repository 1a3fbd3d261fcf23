//! Whether shell text may run tests. Unlike [`crate::runners::scripts`], this has to judge any
//! text, with its loops and pipes, and so goes by the words of each command.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::packages::{is_listed, members};
use crate::lang::testing::{Tree, files, tools, words};
use crate::runners::scripts::Scripts;

const RUNNERS: &str = "pytest py.test unittest nosetests nose2 trial stestr behave jest vitest mocha \
    jasmine karma ava tap uvu cypress playwright wdio nextest tarpaulin llvm-cov gotestsum ginkgo \
    ctest rspec cucumber phpunit pest behat busted bats prove cibuildwheel revgraph";
/// Builds that run the tests as a part of most of their goals.
const BUILDS: &str = "mvn mvnw gradle gradlew gradlew.bat sbt mill bazel bazelisk ant fastlane";
/// Each word that these are given is a task.
const TASK_RUNNERS: &str = "make gmake just tox nox task rake invoke inv poe mage xtask";
/// These are given a task, a program, or a command of their own.
const MANAGERS: &str = "npm pnpm yarn bun turbo nx lerna vp hatch pdm pixi composer mise";
const BEFORE_PROGRAM: &str = "if then elif else do while until ! { - sudo time env exec";
/// These start nothing, whatever they are given.
const PLAIN_PROGRAMS: &str = "echo printf exit return set export local cd ls cat cp mv rm mkdir \
    touch chmod tar unzip zip curl wget git gh jq sed awk grep tee diff [ [[ test for case fi done \
    esac } _ pip pip3 apt apt-get apk dnf yum brew choco rustup sleep";
const INSTALLERS: &str =
    "pip* npm pnpm yarn bun uv poetry pdm cargo go gem bundle conda *mamba playwright";
const SHELL_SCRIPTS: &str = "sh bash ps1 bat cmd";
const OTHER_SCRIPTS: &str = "py js mjs cjs ts mts rb pl php lua exe";
const LINTERS: &str = "black pyflakes pycodestyle fmt gofmt vet tsc sphinx-build mkdocs twine";
const TEST_WORDS: &str = "test tests testing testsuite unittest* runtests pytest doctest* spec \
    specs e2e cypress playwright cibuildwheel";
/// A variable with one of these in its name may hold a whole command.
const COMMAND_WORDS: &str = "*cmd *command *commands *script *task run *runner test*";
const IDLE_WORDS: &str = "lint* fmt format* style typing types typecheck* mypy pyright flake8 ruff \
    clippy doc docs html linkcheck spell* release publish deploy version changeset* changelog pack \
    clean audit outdated config cache store info view whoami label* stale codeql scorecard* \
    security commit slsa* provenance";

/// By its own words, without the tasks and scripts that it calls.
pub fn may_run_tests(text: &str) -> bool {
    commands(text).iter().any(|command| names_tests(command))
}

pub fn is_test_name(name: &str) -> bool {
    has_word(TEST_WORDS, name)
}

pub fn is_idle_name(name: &str) -> bool {
    has_word(IDLE_WORDS, name) && !is_test_name(name)
}

/// Follows the tasks and the scripts of a repository.
pub struct Commands<'t> {
    tree: &'t dyn Tree,
    tasks: OnceCell<Vec<(String, String)>>,
    /// The tasks and scripts that the present question has led to.
    seen: RefCell<BTreeSet<String>>,
}

impl<'t> Commands<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        Self { tree, tasks: OnceCell::new(), seen: RefCell::default() }
    }

    pub fn may_run_tests(&self, text: &str) -> bool {
        self.seen.take();
        self.text(text)
    }

    /// Whether all that it does is known, and is no test.
    pub fn is_idle(&self, text: &str) -> bool {
        commands(text).iter().all(|command| is_plain(command) || lints(command))
    }

    pub fn only_lints(&self, text: &str) -> bool {
        commands(text).iter().all(|command| !is_plain(command) && lints(command))
    }

    fn text(&self, text: &str) -> bool {
        let found = commands(text).into_iter().find(|command| self.command(command));
        found.inspect(|command| tracing::debug!(?command, "may run tests")).is_some()
    }

    fn command(&self, command: &[String]) -> bool {
        if is_plain(command) || lints(command) {
            return false;
        }
        let mut operands = command.iter().filter(|word| !word.starts_with(['-', '+']));
        let program = operands.next().map_or("", String::as_str);
        let has = |list| command.iter().any(|word| is_listed(list, paths::file_name(word)));
        // PowerShell assigns with `$name = value`.
        let variable = paths::file_name(program).strip_prefix('$');
        let is_computed = (variable.is_some_and(|it| it == "_" || has_word(COMMAND_WORDS, it))
            && !has("= --help --version"))
            || (is_listed("cargo cross go dotnet", program)
                && operands.next().is_some_and(|word| word.starts_with('$')));
        is_computed
            || names_tests(command)
            || (has(BUILDS) && !has("-DskipTests* -Dmaven.test.skip*"))
            || (has("compose docker-compose") && has("run up exec"))
            || self.task(command)
            || command.iter().any(|word| self.script(word))
    }

    fn task(&self, command: &[String]) -> bool {
        let is_caller = |word: &String| is_listed(TASK_RUNNERS, word) || is_listed(MANAGERS, word);
        let Some(start) = command.iter().position(is_caller) else { return false };
        let (caller, rest) = (&command[start], &command[start + 1..]);
        let names =
            rest.iter().filter(|word| !word.contains('=') && !is_listed("-* run exec r", word));
        let names = Vec::from_iter(names.flat_map(|word| word.split(',')));
        let is_idle = |name: &&str| {
            let tasks = self.tasks.get_or_init(|| tasks_of(self.tree)).iter();
            let own = Vec::from_iter(tasks.filter(|task| task.0 == *name));
            // In another folder or package, the name means another task.
            let is_here = names.len() == rest.iter().filter(|word| *word != "run").count();
            match own.is_empty() || !is_here || !is_listed("make just npm pnpm yarn bun", caller) {
                true => is_idle_name(name) || (*name == "build" && is_listed(MANAGERS, caller)),
                false => {
                    !self.seen.borrow_mut().insert((*name).to_owned())
                        || !own.iter().any(|task| self.text(&task.1))
                }
            }
        };
        match is_listed(MANAGERS, caller) {
            true => !names.is_empty() && !names.iter().any(is_idle),
            false => names.is_empty() || !names.iter().all(is_idle),
        }
    }

    fn script(&self, word: &str) -> bool {
        let is_shell = is_listed(SHELL_SCRIPTS, files::extension(word));
        let is_program = is_listed(OTHER_SCRIPTS, files::extension(word))
            || (files::extension(word).is_empty() && word.contains('/'));
        // A variable before a path is most often the root of the checkout.
        let below = word.split_once('/').filter(|_| word.starts_with('$'));
        let path = paths::join("", below.map_or(word, |found| found.1));
        if !(is_shell || is_program) || !self.seen.borrow_mut().insert(path.clone()) {
            return false;
        }
        match self.tree.read(&path) {
            Some(text) if is_shell || text.lines().next().is_some_and(|it| it.ends_with("sh")) => {
                self.text(text)
            }
            Some(text) => {
                words(text).any(|word| is_listed(RUNNERS, word))
                    || text
                        .split(['"', '\''])
                        .any(|string| is_listed("test *:test", string) || string.ends_with(" test"))
            }
            None => is_shell && !word.contains([':', '*']) && !is_idle_name(word),
        }
    }
}

fn tasks_of(tree: &dyn Tree) -> Vec<(String, String)> {
    let recipes = ["GNUmakefile", "Makefile", "makefile", "justfile", "Justfile"];
    let recipes = recipes.iter().filter_map(|name| tree.read(name));
    let mut tasks = Vec::from_iter(recipes.flat_map(|text| Scripts::of_recipes(text, "").texts));
    let package = tree.read("package.json").and_then(|text| formats::json(text).ok());
    let scripts = package.iter().flat_map(|package| members(&package["scripts"]));
    tasks.extend(scripts.filter_map(|(name, text)| Some((name.clone(), text.as_str()?.into()))));
    tasks
}

fn has_word(list: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    text.split(|letter: char| !letter.is_alphanumeric()).any(|word| is_listed(list, word))
}

fn names_tests(command: &[String]) -> bool {
    let is_test = |word: &String| {
        is_listed(RUNNERS, paths::file_name(word))
            || word == "--test"
            || (may_be_started(word) && is_test_name(word))
    };
    !is_plain(command) && !lints(command) && command.iter().any(is_test)
}

/// Whether it may be a command, a task or a script, and is no option or data file.
fn may_be_started(word: &str) -> bool {
    let extension = files::extension(word);
    let is_script = is_listed(SHELL_SCRIPTS, extension) || is_listed(OTHER_SCRIPTS, extension);
    let is_data = word.contains('/') && (!extension.is_empty() || word.contains('*'));
    !word.starts_with('-') && !word.contains("://") && (is_script || !is_data)
}

fn is_plain(command: &[String]) -> bool {
    let installs = |pair: &[String]| {
        is_listed(INSTALLERS, &pair[0]) && is_listed("install binstall i add ci sync", &pair[1])
    };
    command.first().is_none_or(|program| is_listed(PLAIN_PROGRAMS, program))
        || command.windows(2).any(installs)
}

/// Whether its program, after any launcher, is a linter or the like.
fn lints(command: &[String]) -> bool {
    let launchers = "-* +* python* uv uvx poetry pdm pipenv pipx npx pnpm yarn bunx bundle cargo go \
        run exec dlx tool";
    let mut programs = command.iter().filter(|word| !is_listed(launchers, word));
    let is_linter = |program: &String| tools::is_tool(program) || is_listed(LINTERS, program);
    programs.next().is_some_and(is_linter) && !programs.any(|word| is_listed(RUNNERS, word))
}

/// The words of each simple command, from its program on.
fn commands(text: &str) -> Vec<Vec<String>> {
    // An expression of the service becomes a variable, and a condition of the shell a plain word.
    static EXPRESSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\$)\{\{.*?\}\}|(?s:\[\[ .*?\]\])").expect("it is a valid pattern")
    });
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let text = Vec::from_iter(lines).join("\n").replace("\\\n", " ");
    let text = EXPRESSION.replace_all(&text, "${1}_");
    let is_break = |letter| "\n;&|()`".contains(letter);
    let mut quote = None;
    let mut pieces = Vec::from_iter(text.split(|letter| {
        if matches!(letter, '"' | '\'') && quote.is_none_or(|open| open == letter) {
            quote = quote.xor(Some(letter));
        }
        quote.is_none() && is_break(letter)
    }));
    // An apostrophe in a comment or a here-document opens no string.
    if quote.is_some() {
        pieces = text.split(is_break).collect();
    }
    let words_of = |piece: &str| {
        let words =
            shlex::split(piece).unwrap_or_else(|| piece.split(' ').map(Into::into).collect());
        let is_prefix = |word: &String| word.contains('=') || is_listed(BEFORE_PROGRAM, word);
        let words = words.into_iter().skip_while(|word| word.is_empty() || is_prefix(word));
        let words =
            words.flat_map(|word| Vec::from_iter(word.split_whitespace().map(String::from)));
        Vec::from_iter(words.filter(|word| word != "$"))
    };
    pieces.into_iter().map(words_of).filter(|words| !words.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Files(Vec<String>, Vec<&'static str>);

    impl Tree for Files {
        fn paths(&self) -> &[String] {
            &self.0
        }

        fn read(&self, path: &str) -> Option<&str> {
            Some(self.1[self.0.iter().position(|known| known == path)?])
        }
    }

    #[test]
    fn tests_are_found_through_launchers_tasks_and_scripts() {
        let (names, texts) = [
            ("Makefile", "all: tidy\n\tgo test ./...\ntidy:\n\tgofmt -l .\n"),
            ("ci/pack.sh", "tar cf out.tar tests\n"),
            ("ci/run.sh", "for v in 1 2; do ./ci/run.sh; cargo +$v nextest run; done\n"),
            ("package.json", r#"{ "scripts": { "verify": "jest", "check": "eslint test" } }"#),
        ]
        .map(|(name, text)| (name.to_owned(), text))
        .into_iter()
        .unzip();
        let files = Files(names, texts);
        let commands = Commands::new(&files);
        for text in [
            "uv run --locked tox run",
            "tox -e lint,py312",
            "make",
            "make tidy all",
            "npm ci && npm run verify",
            "xvfb-run -a coverage run -m pytest | tee log",
            "if true; then python manage.py test; fi",
            "echo it's late\nnode test/*.js",
            "docker run image sh -c 'cd app; rspec'",
            "${{ matrix.command }}",
            "cargo ${{ matrix.task }}",
            "${{ github.workspace }}/ci/run.sh",
            "./elsewhere.sh",
            "./gradlew build",
        ] {
            assert!(commands.may_run_tests(text), "{text}");
        }
        for text in [
            "pip install pytest && flake8 src tests",
            "uv run tox run -e typing",
            "make tidy",
            "npm run check; npm publish",
            "cargo clippy --tests",
            "cargo run -- tests/data.json",
            "# pytest\necho \"no tests | here\"",
            "[[ $a == tests || $b == 1 ]] && touch flag",
            "bash ci/pack.sh",
            "$Drive = 'D:'",
            "mvn package -DskipTests",
        ] {
            assert!(!commands.may_run_tests(text), "{text}");
        }
    }
}
