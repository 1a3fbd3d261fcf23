//! What each runner takes for a test, given its settings file and its options.

use serde_json::{Value, json};

use super::evaluate::{Evaluator, get, items, merge};
use super::invocation::Invocation;
use super::setup::{SETUP_KEYS, resolve};
use crate::base::paths;
use crate::lang::testing::Tree;
use crate::lang::testing::scope::{Pattern, Scope, place};
use crate::runners::scripts::Options;
use crate::runners::{Line, Runner};

const JEST_TESTS: &[&str] =
    &["**/__tests__/**/*.?([mc])[jt]s?(x)", "**/?(*.)+(spec|test).?([mc])[jt]s?(x)"];
const NAMED_TESTS: &[&str] = &["**/*.{test,spec}.?(c|m)[jt]s?(x)"];
const NODE_TESTS: &[&str] = &["**/{*[._-]test,test-*,test,test/**/*}.?(c|m)[jt]s"];
const BUN_TESTS: &[&str] = &["**/*[._]{test,spec}.?(c|m)[jt]s?(x)"];
const DENO_TESTS: &[&str] = &["**/{*[._]test,test,__tests__/**/*}.?(m)[jt]s?(x)"];
const SCRIPTS: &[&str] = &[".js", ".ts", ".mjs", ".mts", ".cjs", ".cts", ".json"];

/// The names that a runner looks for in its folder, without their ends and with them.
fn usual_files(runner: Runner) -> (&'static [&'static str], &'static [&'static str]) {
    match runner {
        Runner::Jest => (&["jest.config"], SCRIPTS),
        Runner::Vitest => (&["vitest.config", "vite.config"], SCRIPTS),
        Runner::Mocha => {
            (&[".mocharc"], &[".cjs", ".js", ".mjs", ".yaml", ".yml", ".jsonc", ".json"])
        }
        Runner::Jasmine => (&["spec/support/jasmine"], SCRIPTS),
        Runner::Playwright => (&["playwright.config"], SCRIPTS),
        Runner::Cypress => (&["cypress.config"], SCRIPTS),
        Runner::Bun => (&["bunfig"], &[".toml"]),
        Runner::Deno => (&["deno"], &[".json", ".jsonc"]),
        _ => (&[], &[]),
    }
}

fn find(tree: &dyn Tree, folder: &str, (stems, ends): (&[&str], &[&str])) -> Option<String> {
    let names = stems.iter().flat_map(|stem| ends.iter().map(move |end| [*stem, end].concat()));
    names.map(|name| paths::join(folder, &name)).find(|path| tree.has(path))
}

/// The settings file that a runner started in the folder reads unasked.
pub fn usual_file(tree: &dyn Tree, runner: Runner, folder: &str) -> Option<String> {
    find(tree, folder, usual_files(runner))
}

/// What one invocation's settings say.
#[derive(Default)]
pub struct Settings {
    pub file: Option<String>,
    /// It takes what any of them takes.
    pub scopes: Vec<Scope>,
    /// Files that hold tests beside their code, if they hold any.
    pub in_source: Vec<Scope>,
    /// The settings files, and what they name for set-up, each with the folder that it applies to.
    pub tools: Vec<(String, String)>,
    pub has_projects: bool,
    pub starts_server: bool,
    pub deselects: bool,
    pub passes_empty: bool,
    pub partial_options: Line,
}

struct Reader<'a> {
    tree: &'a dyn Tree,
    folder: &'a str,
    options: &'a Options,
    settings: Settings,
}

/// The globs of a setting, or the defaults if it is absent.
fn globs(folder: &str, written: Option<&Value>, defaults: &[&str]) -> Vec<Option<Pattern>> {
    let mut globs: Vec<_> = written.into_iter().flat_map(items).collect();
    if written.is_none_or(|written| written.is_null() || globs.contains(&None)) {
        globs.extend(defaults.iter().copied().map(Some));
    }
    let is_positive = |glob: &Option<&str>| glob.is_none_or(|glob| !glob.starts_with('!'));
    globs.into_iter().filter(is_positive).map(|glob| Pattern::glob(folder, glob?)).collect()
}

/// Those of a setting's globs that start with `!`.
fn negated(folder: &str, written: Option<&Value>) -> Vec<Option<Pattern>> {
    let globs = written.into_iter().flat_map(items).filter_map(|glob| glob?.strip_prefix('!'));
    globs.map(|glob| Pattern::glob(folder, glob)).collect()
}

fn regexes(written: Option<&Value>) -> Vec<Option<Pattern>> {
    written.into_iter().flat_map(items).map(|source| Pattern::regex("", source?)).collect()
}

/// Puts a folder in the place of jest's `<rootDir>`.
fn rooted(value: &Value, root: &str) -> Value {
    match value {
        Value::String(text) => {
            text.replace("<rootDir>", format!("/{root}").trim_end_matches('/')).into()
        }
        Value::Array(items) => items.iter().map(|item| rooted(item, root)).collect(),
        other => other.clone(),
    }
}

fn strings_below(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(strings_below).collect(),
        Value::Object(entries) => entries.values().flat_map(strings_below).collect(),
        other => Vec::from_iter(other.as_str()),
    }
}

impl Settings {
    pub fn read(tree: &dyn Tree, folder: &str, invocation: &Invocation) -> Self {
        let (runner, options) = (invocation.runner, &invocation.options);
        let mut reader = Reader { tree, folder, options, settings: Self::default() };
        let option = match runner {
            Runner::Cypress => "-C --config-file",
            Runner::Mocha => "--config",
            _ => "-c --config",
        };
        let home = &options
            .values("-P -r --root")
            .next()
            .filter(|_| matches!(runner, Runner::Vitest | Runner::Cypress));
        let home = &place(folder, home.unwrap_or(""));
        let file = match options.values(option).next().map(|named| place(home, named)) {
            Some(named) => usual_file(tree, runner, &named).or(Some(named)),
            None => usual_file(tree, runner, home),
        };
        let config = match &file {
            Some(file) => reader.load(file, home),
            None => reader.in_manifest(runner, home).unwrap_or(json!({})),
        };
        let at = file.as_deref().map_or(home.as_str(), paths::folder);
        reader.settings.passes_empty = options.has("--passWithNoTests --pass-with-no-tests");
        match runner {
            Runner::Jest if invocation.is_react_app => {
                let base = json!({ "roots": ["<rootDir>/src"], "passWithNoTests": null });
                reader.jest(&merge(config, base), at, 0)
            }
            Runner::Jest => reader.jest(&config, at, 0),
            Runner::Vitest => reader.vitest(&config, home, 0),
            Runner::Mocha => reader.mocha(&config),
            Runner::Playwright => reader.playwright(&config, at),
            Runner::Cypress => reader.cypress(&config, home),
            Runner::Jasmine => reader.jasmine(&config),
            _ => reader.runtime(runner, &config),
        }
        let preloads = Vec::from_iter(
            options
                .values("-r --require --import --loader --file --preload --helper --setupFiles*"),
        );
        reader.add_tools(&preloads.into(), folder, "");
        Self { file, ..reader.settings }
    }

    /// The settings files that it reads besides its own.
    pub fn other_files(&self) -> impl Iterator<Item = &str> {
        self.tools
            .iter()
            .map(|tool| tool.1.as_str())
            .filter(|path| Some(*path) != self.file.as_deref())
    }
}

impl Reader<'_> {
    fn load(&mut self, path: &str, applies_to: &str) -> Value {
        let mut evaluator = Evaluator::new(self.tree);
        let value = evaluator.file(path);
        self.settings
            .tools
            .extend(evaluator.files.into_iter().map(|file| (applies_to.to_owned(), file)));
        value
    }

    fn in_manifest(&self, runner: Runner, folder: &str) -> Option<Value> {
        Evaluator::new(self.tree)
            .file(&paths::join(folder, "package.json"))
            .get(runner.to_string())
            .cloned()
    }

    fn add_tools(&mut self, written: &Value, root: &str, applies_to: &str) {
        for text in strings_below(written) {
            let path = place(root, text.strip_prefix("<rootDir>/").unwrap_or(text));
            let glob = path.contains('*').then(|| Pattern::glob("", &path)).flatten();
            let matching = glob.iter().flat_map(|glob| {
                self.tree.below(root).iter().filter(|file| glob.matches(file)).cloned()
            });
            let found = matching.chain(resolve(self.tree, &path));
            self.settings.tools.extend(found.map(|file| (applies_to.to_owned(), file)));
        }
    }

    fn add_setup(&mut self, config: &Value, root: &str, applies_to: &str) {
        SETUP_KEYS.iter().for_each(|key| self.add_tools(&config[key], root, applies_to));
    }

    /// An option's values in place of a setting.
    fn setting(&self, config: &Value, key: &str) -> Option<Value> {
        let given = Vec::from_iter(self.options.values(&format!("--{key}")).map(str::to_owned));
        if given.is_empty() { get(config, key).cloned() } else { Some(given.into()) }
    }

    fn target_globs(&self) -> Vec<Option<Pattern>> {
        let targets = self.options.targets.iter();
        targets
            .map(|target| {
                Pattern::glob(self.folder, target).filter(|_| !target.contains(['$', '`']))
            })
            .collect()
    }

    /// Each project that the list names or holds, with its folder.
    fn projects(&mut self, runner: Runner, list: &Value, root: &str) -> Vec<(Value, String)> {
        self.settings.has_projects = true;
        let (mut found, skipped) = (Vec::new(), negated(root, Some(list)));
        for entry in list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice) {
            let Some(written) = entry.as_str() else {
                found.push((entry.clone(), root.to_owned()));
                continue;
            };
            let glob =
                globset::GlobBuilder::new(&place(root, written)).literal_separator(true).build();
            let Ok(glob) = glob.map(|glob| glob.compile_matcher()) else { continue };
            let fixed = written
                .split('/')
                .take_while(|part| !part.contains(['*', '{', '[']))
                .collect::<Vec<_>>();
            let fixed = place(root, &fixed.join("/"));
            let files = self
                .tree
                .below(&fixed)
                .iter()
                .map(String::as_str)
                .chain(self.tree.has(&fixed).then_some(&*fixed));
            let mut entries: Vec<_> =
                files.flat_map(|file| paths::ancestors(file).chain([file])).collect();
            entries.sort_unstable();
            entries.dedup();
            entries.retain(|entry| {
                glob.is_match(entry) && !skipped.iter().flatten().any(|one| one.matches(entry))
            });
            for entry in entries {
                let is_file = self.tree.has(entry);
                let folder = if is_file { paths::folder(entry) } else { entry };
                let config = match if is_file {
                    Some(entry.to_owned())
                } else {
                    usual_file(self.tree, runner, entry)
                } {
                    Some(file) if !SCRIPTS.iter().any(|end| file.ends_with(end)) => continue,
                    Some(file) if paths::file_name(&file) != "package.json" => {
                        self.load(&file, folder)
                    }
                    _ => self.in_manifest(runner, folder).unwrap_or(json!({})),
                };
                found.push((config, folder.to_owned()));
            }
        }
        found
    }

    fn jest(&mut self, config: &Value, at: &str, depth: usize) {
        let root = &place(
            at,
            self.options
                .values("--rootDir")
                .next()
                .or(config["rootDir"].as_str())
                .unwrap_or("")
                .trim_start_matches("<rootDir>/"),
        );
        let preset = config["preset"].as_str().filter(|preset| preset.starts_with('.'));
        let preset = preset.and_then(|preset| {
            resolve(self.tree, &place(root, preset)).or(find(
                self.tree,
                &place(root, preset),
                (&["jest-preset"], SCRIPTS),
            ))
        });
        let config = &match preset.map(|preset| self.load(&preset, root)) {
            Some(Value::Object(mut base)) => {
                base.extend(config.as_object().cloned().unwrap_or_default());
                base.into()
            }
            _ => config.clone(),
        };
        self.add_setup(config, root, if depth == 0 { "" } else { root });
        if depth == 0 {
            self.settings.passes_empty |=
                get(config, "passWithNoTests").is_some_and(|on| on != false);
            let measures = config.get("collectCoverage").is_some_and(|on| on != false);
            self.settings.partial_options.extend(measures.then(|| "--coverage=false".to_owned()));
        }
        let projects = self
            .setting(config, "projects")
            .filter(|_| config.get("projects").is_some() || self.options.has("--projects"));
        if let Some(projects) = projects.filter(|_| depth == 0) {
            for (config, folder) in self.projects(Runner::Jest, &rooted(&projects, root), root) {
                self.jest(&config, &folder, depth + 1);
            }
            return;
        }
        let setting = |key| self.setting(config, key).map(|value| rooted(&value, root));
        let mut scope = Scope::default();
        scope.require(match setting("roots") {
            None => vec![Pattern::regex(root, "")],
            Some(roots) => items(&roots)
                .map(|one| Pattern::regex(&one.map_or(root.clone(), |one| place(root, one)), ""))
                .collect(),
        });
        // Its globs are held against the whole path.
        scope.require(
            match setting("testRegex")
                .filter(|written| !written.is_null() || config.get("testRegex").is_some())
            {
                Some(written) => regexes(Some(&written)),
                None => globs("", setting("testMatch").as_ref(), JEST_TESTS),
            },
        );
        let filters = self
            .options
            .targets
            .iter()
            .map(String::as_str)
            .chain(self.options.values("--testPathPattern*"));
        scope.require(
            filters.map(|filter| {
                Pattern::regex("", &format!("(?i){}", filter.trim_start_matches("./")))
            }),
        );
        scope.exclude(negated("", setting("testMatch").as_ref()));
        for key in ["testPathIgnorePatterns", "modulePathIgnorePatterns"] {
            scope.exclude(regexes(setting(key).as_ref()));
        }
        self.settings.scopes.push(scope);
    }

    fn vitest(&mut self, config: &Value, at: &str, depth: usize) {
        let test = get(config, "test").cloned().unwrap_or(json!({}));
        let root = &place(at, test["root"].as_str().or(config["root"].as_str()).unwrap_or(""));
        self.add_setup(&test, root, if depth == 0 { "" } else { root });
        if depth == 0 {
            self.settings.passes_empty |=
                get(&test, "passWithNoTests").is_some_and(|on| on != false);
            let measures = test["coverage"].get("enabled").is_some_and(|on| on != false);
            self.settings
                .partial_options
                .extend(measures.then(|| "--coverage.enabled=false".to_owned()));
        }
        let named = self.options.values("--workspace").next().or(test["workspace"].as_str());
        let workspace = (named.map(|file| place(root, file)))
            .or_else(|| find(self.tree, root, (&["vitest.workspace", "vitest.projects"], SCRIPTS)));
        let projects = match workspace.filter(|_| depth == 0) {
            Some(file) => Some(self.load(&file, "")),
            // A project's own list counts for nothing, as when it shares the root's settings.
            None => test.get("projects").or(test.get("workspace")).filter(|_| depth == 0).cloned(),
        };
        if let Some(projects) = projects {
            for (own, folder) in self.projects(Runner::Vitest, &projects, root) {
                let base = match &own["extends"] {
                    Value::String(file) => self.load(&place(root, file), ""),
                    Value::Bool(true) => config.clone(),
                    _ => json!({}),
                };
                self.vitest(&merge(base, own), &folder, depth + 1);
            }
            return;
        }
        let folder = &place(
            root,
            self.options.values("--dir").next().or(test["dir"].as_str()).unwrap_or(""),
        );
        let mut scope = Scope::default();
        let filter =
            |filter: &String| format!("(?i){}", regex::escape(filter.trim_start_matches("./")));
        scope.require(
            self.options.targets.iter().map(|one| {
                Pattern::regex(self.folder, &filter(one)).filter(|_| !one.contains('*'))
            }),
        );
        scope.exclude(globs(folder, get(&test, "exclude"), &[]));
        scope.exclude(self.options.values("--exclude").map(|glob| Pattern::glob(folder, glob)));
        scope.exclude(negated(folder, test.get("include")));
        if let Some(written) = test.get("includeSource") {
            let mut scope = scope.clone();
            scope.require(globs(folder, Some(written), &[]));
            self.settings.in_source.push(scope);
        }
        scope.require(globs(folder, get(&test, "include"), NAMED_TESTS));
        scope.require(
            (!folder.is_empty()
                && strings_below(&test["include"])
                    .iter()
                    .all(|glob| !glob.starts_with(['.', '/'])))
            .then(|| Pattern::regex(folder, "")),
        );
        self.settings.scopes.push(scope);
    }

    fn mocha(&mut self, config: &Value) {
        self.add_setup(config, self.folder, "");
        self.settings.deselects = ["grep", "fgrep"].iter().any(|key| config.get(key).is_some());
        let listed = |key: &str| {
            let given = Vec::from_iter(
                self.options.values(&format!("--{key}")).map(|one| Some(one.to_owned())),
            );
            [
                given,
                get(config, key)
                    .into_iter()
                    .flat_map(items)
                    .map(|one| one.map(str::to_owned))
                    .collect(),
            ]
            .concat()
        };
        let mut specs =
            [listed("spec"), self.options.targets.iter().cloned().map(Some).collect()].concat();
        specs.extend(specs.iter().all(Option::is_none).then(|| Some("test".to_owned())));
        let extensions = listed("extension").into_iter().flatten().collect::<Vec<_>>().join(",");
        let extensions =
            if extensions.is_empty() { "js,cjs,mjs" } else { extensions.trim_start_matches('.') }
                .replace(",.", ",");
        let is_recursive = self.options.has("--recursive") || config["recursive"] == true;
        let glob = |spec: Option<String>| {
            let spec = spec.filter(|spec| !spec.contains(['$', '`']))?;
            let is_folder = !self.tree.below(&place(self.folder, &spec)).is_empty();
            let inside =
                format!("{spec}/{}*.{{{extensions}}}", if is_recursive { "**/" } else { "" });
            Pattern::glob(self.folder, &if is_folder { inside } else { spec })
        };
        let mut scope = Scope::default();
        scope.require(specs.into_iter().map(glob));
        scope.exclude(
            [listed("ignore"), listed("exclude")]
                .concat()
                .into_iter()
                .map(|glob| Pattern::glob(self.folder, &glob?)),
        );
        self.settings.scopes.push(scope);
    }

    fn jasmine(&mut self, config: &Value) {
        let folder = &place(self.folder, config["spec_dir"].as_str().unwrap_or("spec"));
        self.add_tools(&config["helpers"], folder, "");
        self.add_tools(&config["requires"], self.folder, "");
        let mut scope = Scope::default();
        scope.require(match self.options.targets.is_empty() {
            true => globs(folder, get(config, "spec_files"), &["**/*[sS]pec.?(m)js"]),
            false => self.target_globs(),
        });
        scope.exclude(negated(folder, config.get("spec_files")));
        self.settings.scopes.push(scope);
    }

    fn playwright(&mut self, config: &Value, at: &str) {
        self.settings.starts_server = config.get("webServer").is_some();
        let own = json!([{}]);
        for project in config
            .get("projects")
            .and_then(Value::as_array)
            .unwrap_or(own.as_array().unwrap_or(&Vec::new()))
        {
            let setting = |key| project.get(key).or(get(config, key));
            self.settings.deselects |= ["grep", "grepInvert"]
                .iter()
                .any(|key| project.get(key).or(config.get(key)).is_some());
            // Each is a glob at any depth or a regular expression, which cannot be told apart here.
            let patterns = |key| {
                let written = setting(key).into_iter().flat_map(items);
                written
                    .flat_map(|one| match one {
                        Some(one) => {
                            let as_regex =
                                Pattern::regex("", one).filter(|_| !one.starts_with('*'));
                            Vec::from_iter(
                                [
                                    Pattern::glob(
                                        "",
                                        &format!("**/{}", one.trim_start_matches("./")),
                                    ),
                                    as_regex,
                                ]
                                .into_iter()
                                .filter(Option::is_some),
                            )
                        }
                        None => vec![None],
                    })
                    .collect::<Vec<_>>()
            };
            let mut scope =
                Scope::within(&place(at, setting("testDir").and_then(Value::as_str).unwrap_or("")));
            scope.require(setting("testDir").filter(|folder| folder.is_null()).map(|_| None));
            scope.require(
                Some(patterns("testMatch"))
                    .filter(|any| !any.is_empty())
                    .unwrap_or_else(|| globs("", None, NAMED_TESTS)),
            );
            scope.require(
                self.options
                    .targets
                    .iter()
                    .map(|filter| Pattern::regex("", filter.trim_start_matches("./"))),
            );
            scope.exclude(patterns("testIgnore"));
            self.settings.scopes.push(scope);
        }
    }

    fn cypress(&mut self, config: &Value, home: &str) {
        let (kind, usual) = match self.options.has("--component") {
            true => ("component", "**/*.cy.[jt]s?(x)"),
            false => ("e2e", "cypress/e2e/**/*.cy.[jt]s?(x)"),
        };
        let config = get(config, kind).cloned().unwrap_or(json!({}));
        let mut scope = Scope::default();
        scope.require(globs(home, get(&config, "specPattern"), &[usual]));
        scope.require(
            self.options
                .values("-s --spec")
                .flat_map(|list| list.split(','))
                .map(|glob| Pattern::glob(self.folder, glob)),
        );
        let at_any_depth = |glob: Option<&str>| Pattern::glob(home, &format!("**/{}", glob?));
        scope.exclude(
            get(&config, "excludeSpecPattern").into_iter().flat_map(items).map(at_any_depth),
        );
        scope.exclude((kind == "component").then(|| Pattern::glob(home, "cypress/e2e")));
        self.settings.scopes.push(scope);
    }

    /// Node, Bun and Deno search the folders that they are given, and run the files.
    fn runtime(&mut self, runner: Runner, config: &Value) {
        let (folder, test) = (self.folder, &config["test"]);
        self.add_tools(&test["preload"], folder, "");
        let usual = match runner {
            Runner::Bun => BUN_TESTS,
            Runner::Deno => DENO_TESTS,
            _ => NODE_TESTS,
        };
        let in_folder = |target: &str| Pattern::glob(&place(folder, target), usual[0]);
        let mut scope = Scope::within(&place(folder, test["root"].as_str().unwrap_or("")));
        let mut targets: Vec<_> = self.options.targets.iter().map(String::as_str).collect();
        if targets.is_empty() {
            targets = Some(strings_below(&test["include"]))
                .filter(|some| !some.is_empty())
                .unwrap_or(vec![""]);
        }
        scope.require(targets.into_iter().map(|target| match target {
            _ if target.contains(['$', '`']) => None,
            _ if !self.tree.below(&place(folder, target)).is_empty() => in_folder(target),
            // Bun takes any part of a path.
            _ if runner == Runner::Bun && !target.contains(['*', '/']) => Pattern::regex(
                folder,
                &format!(
                    r"{}.*\b(test|spec)\.",
                    regex::escape(target.trim_end_matches("test").trim_end_matches("spec"))
                ),
            ),
            _ => Pattern::glob(folder, target),
        }));
        let ignored = [&config["exclude"], &test["exclude"], &test["pathIgnorePatterns"]]
            .into_iter()
            .flat_map(strings_below);
        let ignored =
            ignored.chain(self.options.values("--ignore").flat_map(|list| list.split(',')));
        scope.exclude(
            ignored.filter(|glob| !glob.starts_with('!')).map(|glob| Pattern::glob(folder, glob)),
        );
        self.settings.scopes.push(scope);
    }
}
