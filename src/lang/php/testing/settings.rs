//! How a project starts PHPUnit or Pest, and the files that its `phpunit.xml` takes.

use std::sync::Arc;

use roxmltree::{Document, Node};

use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::scope::{Claim, Pattern, Scope};
use crate::lang::testing::{Tree, tasks};
use crate::runners::scripts::{Options, Step, Syntax};
use crate::runners::{Line, Runner, Suite};

/// In the order in which PHPUnit looks for them.
pub const FILES: &[&str] = &["phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"];
const SYNTAX: Syntax = Syntax {
    valued: "-c --configuration --bootstrap --testsuite --group --exclude-group --filter -d --coverage-* --log-*",
    lists: "",
    switches: "--no-* --stop-on-* --fail-on-* --testdox --colors -v --verbose --debug --parallel --display-*",
    dropped: "--coverage* --log-* --min --filter --parallel --testsuite",
};

pub struct Project {
    pub suite: Arc<Suite>,
    /// By name, with whether each runs by default.
    suites: Vec<(String, bool, Scope)>,
    /// The files that are loaded before the tests.
    pub setup: Vec<String>,
}

/// Where the runner's arguments start.
fn start_of(step: &Step) -> Option<usize> {
    let is_runner =
        |word: &String| matches!(paths::file_name(word), "phpunit" | "simple-phpunit" | "pest");
    let at = step.words.iter().position(is_runner)?;
    (at == 0 || step.words[0].trim_start_matches('@') == "php").then_some(at + 1)
}

fn scope_of(suite: Node, folder: &str) -> Scope {
    let entries = |name: &'static str| {
        let named = suite.children().filter(move |child| child.has_tag_name(name));
        named.filter_map(|child| Some((child, child.text()?.trim())))
    };
    let folders = entries("directory").map(|(node, path)| {
        let (prefix, suffix) = (
            node.attribute("prefix").unwrap_or(""),
            node.attribute("suffix").unwrap_or("Test.php"),
        );
        Pattern::glob(folder, &format!("./{}/**/{prefix}*{suffix}", path.trim_end_matches('/')))
    });
    let mut scope = Scope::default();
    scope.require(folders.chain(entries("file").map(|(_, path)| Pattern::glob(folder, path))));
    scope.exclude(entries("exclude").map(|(_, path)| Pattern::glob(folder, path)));
    scope
}

impl Project {
    pub fn read(tree: &dyn Tree, folder: &str) -> Self {
        let at = |name: &str| paths::join(folder, name);
        let inside = at("_");
        let home = tree.nearest(&inside, &["composer.json"]).unwrap_or(folder);
        let written = tree.read(&paths::join(home, "composer.json")).unwrap_or("");
        let manifest = formats::json(written).unwrap_or_default();
        let runner =
            if written.contains("\"pestphp/pest\"") { Runner::Pest } else { Runner::Phpunit };
        let steps = tasks::test_steps(tree, folder, &|step| {
            start_of(step).is_some() && step.folder == folder
        });
        let steps: Vec<_> =
            steps.iter().filter(|found| found.0 == "test").map(|found| &found.1).collect();
        let step = if let [step] = steps[..] { step.clone() } else { Step::default() };
        let words = &step.words[start_of(&step).unwrap_or(0)..];
        let options = Options::parse(words, &SYNTAX, &|word| tree.has_entry(&at(word)));

        let given = options.values("-c --configuration").last().map_or(folder.to_owned(), at);
        let mut files =
            [given.clone()].into_iter().chain(FILES.iter().map(|name| paths::join(&given, name)));
        let file = files.find(|path| tree.has(path)).unwrap_or_default();
        let document = tree.read(&file).and_then(|text| Document::parse(text).ok());
        let root = document.as_ref().map(Document::root_element);
        let named = |name| {
            root.into_iter()
                .flat_map(|root| root.descendants())
                .filter(move |node| node.has_tag_name(name))
        };
        let usual = options
            .values("--testsuite")
            .last()
            .or(root.and_then(|root| root.attribute("defaultTestSuite")));
        let mut suites: Vec<_> = (named("testsuite")
            .filter(|suite| suite.first_element_child().is_some()))
        .map(|suite| {
            let name = suite.attribute("name").unwrap_or("");
            let is_usual = usual.is_none_or(|usual| usual.split(',').any(|one| one == name));
            (name.to_owned(), is_usual, scope_of(suite, paths::folder(&file)))
        })
        .collect();
        let mut targets = options.plain_targets().unwrap_or_default();
        if !targets.is_empty() {
            let mut scope = Scope::default();
            let below = targets.iter().map(|target| {
                if tree.has(&at(target)) {
                    target.clone()
                } else {
                    format!("{target}/**/*Test.php")
                }
            });
            scope.require(below.map(|glob| Pattern::glob(folder, &glob)));
            suites = vec![(String::new(), true, scope)];
        } else if suites.is_empty() {
            // With no suite in its settings it must be told where to look.
            targets.push(
                ["tests", "test"]
                    .into_iter()
                    .find(|name| tree.has_entry(&at(name)))
                    .unwrap_or(".")
                    .to_owned(),
            );
        }

        let mut suite =
            Suite { environment: step.environment.clone(), ..Suite::new(runner, folder) };
        let up =
            "../".repeat(folder[home.len()..].split('/').filter(|part| !part.is_empty()).count());
        let programs = format!(
            "./{up}{}",
            manifest["config"]["bin-dir"].as_str().unwrap_or("vendor/bin").trim_end_matches('/')
        );
        let lock = tree.read(&paths::join(home, "composer.lock")).unwrap_or("");
        let is_required =
            |name: &str| written.contains(name) || lock.contains(&format!("\"name\": \"{name}"));
        suite.command[0] = match () {
            () if runner == Runner::Pest || is_required("phpunit/phpunit") => {
                format!("{programs}/{runner}")
            }
            () if is_required("symfony/phpunit-bridge") => format!("{programs}/simple-phpunit"),
            () if manifest["require-dev"].as_object().is_some_and(|all| !all.is_empty()) => {
                format!("{programs}/phpunit")
            }
            () => "phpunit".to_owned(),
        };
        suite.command.extend(options.kept());
        suite.command.extend(
            options.values("--testsuite").last().map(|names| format!("--testsuite={names}")),
        );
        match runner {
            Runner::Pest => suite.targets = Some(targets),
            _ => suite.command.extend(targets),
        }
        suite.deselects = named("groups").next().is_some();
        let loaded = ["/autoload/files", "/autoload-dev/files"]
            .into_iter()
            .filter_map(|key| manifest.pointer(key));
        let mut setup: Line =
            loaded.flat_map(crate::lang::strings).map(|path| paths::join(home, path)).collect();
        setup.extend(
            root.and_then(|root| root.attribute("bootstrap"))
                .map(|path| paths::join(paths::folder(&file), path)),
        );
        setup.extend(options.values("--bootstrap").map(at));
        Self { suite: suite.into(), suites, setup }
    }

    /// `None` if the settings name no files.
    pub fn takes(&self, path: &str) -> Option<bool> {
        let takes = self.suites.iter().any(|suite| suite.2.claim(path) >= Claim::MayTakeAny);
        (!self.suites.is_empty()).then_some(takes)
    }

    pub fn suite_of(&self, path: &str) -> Arc<Suite> {
        let taking = self.suites.iter().filter(|suite| suite.2.claim(path) >= Claim::MayTakeAny);
        let Some((name, false, _)) = taking.max_by_key(|suite| suite.1) else {
            return self.suite.clone();
        };
        let mut suite = Suite::clone(&self.suite);
        suite.command.retain(|word| !word.starts_with("--testsuite="));
        suite.command.push(format!("--testsuite={name}"));
        suite.on_request(name, "is in a test suite that does not run by default").into()
    }
}
