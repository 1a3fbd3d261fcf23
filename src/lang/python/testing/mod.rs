//! pytest, unittest and Django's runner.

mod contents;
pub mod django;
mod ecosystem;
mod invocation;
mod packages;
mod plugins;
mod project;
mod settings;

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::base::role::{Purpose, Role};
use crate::facts::{DeclKind, STAR, SiteRole};
use crate::lang::formats;
use crate::lang::testing::text::identifiers;
use crate::lang::testing::{Code, Conventions, Tree, files};
use crate::runners::{Runner, Target, TestFile};
use contents::Contents;
use plugins::Listed;
use project::{Project, Projects};

pub use ecosystem::ECOSYSTEM;
use ecosystem::MARKERS;
pub use packages::PACKAGES;

struct Python<'t> {
    tree: &'t dyn Tree,
    projects: Projects<'t>,
    /// Modules and packages by the last part of their dotted name.
    modules: FxHashMap<&'t str, Vec<&'t str>>,
    /// The entry points for pytest, each after its manifest.
    entry_points: Vec<(&'t str, String)>,
    /// By path, as they are read.
    listed: Mutex<FxHashMap<String, Arc<Listed>>>,
}

fn imports(code: Code, package: &str) -> bool {
    code.specifiers().any(|specifier| specifier.split('.').next() == Some(package))
}

impl<'t> Python<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let mut modules = FxHashMap::<_, Vec<_>>::default();
        let mut entry_points = Vec::new();
        for path in tree.paths() {
            let own = plugins::entry_points(tree, path);
            entry_points.extend(own.into_iter().map(|target| (path.as_str(), target)));
            if let Some(module) = module_of(path) {
                modules.entry(paths::file_name(module)).or_default().push(path.as_str());
            }
        }
        Self {
            tree,
            projects: Projects::new(tree),
            modules,
            entry_points,
            listed: Mutex::default(),
        }
    }

    fn listed_in(&self, path: &str) -> Arc<Listed> {
        let known = || self.listed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listed) = known().get(path) {
            return listed.clone();
        }
        let listed = Arc::new(Listed::of(self.tree.read(path).unwrap_or("")));
        known().insert(path.to_owned(), listed.clone());
        listed
    }

    /// The files that pytest loads before the tests, and those that give it an object as a plugin.
    fn setup_of(
        &self,
        code: Code,
        project: &Project,
        runner: Runner,
    ) -> (Vec<String>, Vec<String>) {
        let (path, mut objects) = (code.path, Vec::new());
        let mut setup = self.tree.above(path, &["conftest.py"]);
        let installed = self.entry_points.iter().filter(|(manifest, _)| {
            let is_apart =
                files::is_fixture(manifest) || files::is_example(paths::folder(manifest));
            runner == Runner::Pytest
                && (!is_apart || paths::is_inside(path, paths::folder(manifest)))
        });
        let mut names = project.settings.plugins.clone();
        names.extend(installed.map(|(_, target)| target.clone()));
        if code.facts().names.find(plugins::LIST).is_some() {
            names.extend(self.listed_in(path).names.clone());
        }
        // A plugin can list others.
        for next in 0.. {
            for name in std::mem::take(&mut names) {
                for (file, member) in self.modules_at(path, &name, 1) {
                    let list = if member.is_some() { &mut objects } else { &mut setup };
                    if !list.contains(&file) && !file.ends_with("/__main__.py") {
                        list.push(file);
                    }
                }
            }
            let Some(file) = setup.get(next).cloned() else { break };
            let listed = self.listed_in(&file);
            names.clone_from(&listed.names);
            if listed.is_computed {
                let new = plugins::possible(self.tree, &file).filter(|it| !setup.contains(it));
                let new: Vec<_> = new.cloned().collect();
                setup.extend(new);
            }
        }
        (setup, objects)
    }

    /// Those whose dotted name is the longest start of the text, of at least `shortest` parts.
    fn modules_at<'s>(
        &self,
        from: &str,
        text: &'s str,
        shortest: usize,
    ) -> Vec<(String, Option<&'s str>)> {
        let parts: Vec<_> = text.trim_start_matches('.').split(['.', ':']).collect();
        for length in (shortest..=parts.len()).rev() {
            let Some(candidates) = self.modules.get(parts[length - 1]) else { continue };
            let wanted = parts[..length].join("/");
            let is_importable = |path: &&&str| {
                let root = module_of(path).and_then(|module| module.strip_suffix(&wanted));
                root.is_some_and(|root| {
                    (root.is_empty() || root.ends_with('/'))
                        && (text.starts_with('.')
                            || paths::folder(path) == paths::folder(from)
                            || !self.tree.has(&format!("{root}__init__.py")))
                })
            };
            let member = parts.get(length).copied();
            let mut found = Vec::new();
            for &path in candidates.iter().filter(is_importable) {
                let program =
                    path.strip_suffix("__init__.py").map(|package| format!("{package}__main__.py"));
                found.extend(program.filter(|_| member.is_none()).map(|program| (program, None)));
                found.push((path.to_owned(), member));
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn runs_doctests(&self, path: &str) -> bool {
        self.projects.of(path).settings.runs_doctests
    }

    /// `needs_pytest` if no other runner would find all its tests.
    fn test_file(
        &self,
        code: Code,
        project: &Project,
        runner: Runner,
        needs_pytest: bool,
    ) -> TestFile {
        let (path, is_pytest) = (code.path, runner == Runner::Pytest);
        let (setup, mut tools) = self.setup_of(code, project, runner);
        let django = project.settings.django.iter().flat_map(|name| self.modules_at(path, name, 1));
        tools.extend(django.map(|found| found.0).chain(self.projects.manage_py(path)));
        let imports_own =
            |folder: &str| self.top_of(path, folder) != folder && self.imports_from(code, folder);
        let mut suites = self.projects.suites(path, runner, &imports_own);
        let (folder, home) = (suites[0].folder.clone(), paths::folder(path));
        let top = self.top_of(path, &folder);
        let skips_itself = code.top_level(SiteRole::Call).any(|name| name == "SkipTest");
        let target = match runner {
            Runner::Pytest => self
                .projects
                .ignoring_folder(path)
                .map_or(Target::None, |start| Target::Searched(start.to_owned())),
            _ if skips_itself => Target::Searched(top.to_owned()),
            Runner::Unittest if top != folder && (top != home || self.imports_from(code, top)) => {
                Target::Searched(top.to_owned())
            }
            Runner::Django if top != folder && top != home => self.label_of(path, &folder, top),
            _ => Target::None,
        };
        // Discovery stays out of a folder that is no package.
        if runner == Runner::Django && top != folder && !self.projects.has_targets(path) {
            for suite in suites.iter_mut().map(Arc::make_mut) {
                suite.targets = None;
                if top == home && !files::is_in_test_folder(path) {
                    *suite = suite
                        .clone()
                        .on_request(home, "lies in no package, where Django does not look");
                }
            }
        }
        let whole = TestFile::whole(suites[0].clone());
        TestFile {
            is_bound: needs_pytest && is_pytest,
            // Where several steps take it, one of them is enough.
            may_be_empty: (is_pytest && target != Target::None) || suites.len() > 1,
            target,
            suites,
            setup,
            tools,
            fixtures: project.settings.fixtures.clone(),
            ..whole
        }
    }

    /// The folder that holds the file's outermost package below `folder`.
    fn top_of<'p>(&self, path: &'p str, folder: &str) -> &'p str {
        let is_top = |at: &&str| *at == folder || !self.tree.has(&paths::join(at, "__init__.py"));
        paths::ancestors(path).find(is_top).unwrap_or("")
    }

    /// Whether the file imports a module or a package that lies in the folder.
    fn imports_from(&self, code: Code, folder: &str) -> bool {
        let mut firsts = code
            .specifiers()
            .filter_map(|specifier| specifier.split('.').next())
            .filter(|first| !first.is_empty());
        firsts.any(|first| {
            ["/__init__.py", ".py"]
                .iter()
                .any(|end| self.tree.has(&paths::join(folder, &format!("{first}{end}"))))
        })
    }

    /// Applications in a folder such as `apps` are imported with its name, or from it. The settings tell.
    fn label_of(&self, path: &str, site: &str, top: &str) -> Target {
        let dotted =
            |from: &str| paths::relative(path, from).trim_end_matches(".py").replace('/', ".");
        if !paths::is_inside(path, site) {
            return Target::Searched(top.to_owned());
        }
        let (long, short) = (dotted(site), dotted(top));
        let start = &long[..long.len() - short.len()];
        let settings = self
            .tree
            .below(site)
            .iter()
            .filter(|own| own.contains("settings") && own.ends_with(".py"));
        let is_long = settings
            .filter_map(|own| self.tree.read(own))
            .any(|text| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{start}"))));
        if is_long { Target::None } else { Target::Project(short) }
    }
}

impl Conventions for Python<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        let (path, facts, project) = (code.path, code.facts(), self.projects.of(code.path));
        let (name, settings) = (paths::file_name(path), &project.settings);
        let is_asked_for = self.projects.is_asked_for(path);
        let has_pytest_name = (settings.names_file(path) || is_asked_for) && name != "conftest.py";
        let has_unittest_name = is_asked_for
            || !settings.has_own_file_names
                && (name.starts_with("test")
                    || (name == "__init__.py" && files::is_in_test_folder(path)));
        if !(has_pytest_name || has_unittest_name || settings.runs_doctests)
            || !name.ends_with(".py")
            || self.projects.leaves_out(path)
        {
            return None;
        }
        let mut contents = Contents::of(code, settings, has_pytest_name);
        if !has_pytest_name && !has_unittest_name {
            (contents.cases, contents.has_test_cases) = (Vec::new(), false);
        }
        let borrows_tests = facts.decls.iter().any(|decl| {
            let name = facts.name(decl.name);
            let is_test_name = settings.names_function(name) || settings.names_class(name);
            matches!(decl.kind, DeclKind::Alias | DeclKind::Variable)
                && decl.parent.index() == 0
                && (name == STAR || (is_test_name && !matches!(name, "TestCase" | "TestClient")))
        });
        let is_called =
            |wanted: &[&str]| code.top_level(SiteRole::Call).any(|name| wanted.contains(&name));
        let has_loader =
            code.symbols().any(|(_, symbol)| symbol.parent == 0 && symbol.name() == "load_tests");
        let has_examples = settings.runs_doctests
            && self.tree.read(path).is_some_and(|source| source.contains(">>> "));
        // An application's `tests.py` may hold nothing but imports of its tests.
        let gathers_tests = has_unittest_name
            && (has_loader
                || (borrows_tests
                    && matches!(name, "tests.py" | "__init__.py")
                    && self.projects.usual_runner(path) != Some(Runner::Pytest)));
        if !(has_pytest_name || has_examples || gathers_tests || contents.has_test_cases) {
            return None;
        }
        let needs_pytest = has_examples || imports(code, "pytest");
        let is_for_unittest = contents.has_test_cases || gathers_tests;
        let runner = match self.projects.usual_runner(path) {
            _ if has_examples => Runner::Pytest,
            // pytest would pass it over.
            _ if !has_pytest_name => self.projects.plain_runner(path),
            Some(runner @ (Runner::Pytest | Runner::Script)) => runner,
            _ if needs_pytest => Runner::Pytest,
            Some(runner)
                if is_for_unittest || !contents.has_plain_tests || !project.depends_on_pytest =>
            {
                runner
            }
            None if !contents.has_plain_tests && (imports(code, "unittest") || is_for_unittest) => {
                Runner::Unittest
            }
            _ => Runner::Pytest,
        };
        let file = self.test_file(code, project, runner, needs_pytest || contents.has_plain_tests);
        let shows_tests = contents.has_own_tests && (runner == Runner::Pytest || is_for_unittest);
        // Only its name speaks for it, and the runner would not come across it.
        if runner != Runner::Pytest
            && !is_for_unittest
            && !borrows_tests
            && self.top_of(path, &file.suites[0].folder) != file.suites[0].folder
        {
            return None;
        }
        // A module that skips itself has no cases to ask for.
        let hides_tests = borrows_tests
            || has_loader
            || is_called(&["globals", "setattr", "importorskip", "skip"]);
        Some(TestFile {
            is_open_ended: (has_pytest_name || has_unittest_name)
                && (hides_tests || (contents.cases.is_empty() && !has_examples)),
            may_be_empty: file.may_be_empty || !shows_tests,
            cases: contents.cases,
            has_examples,
            ..file
        })
    }

    fn whole(&self, code: Code) -> TestFile {
        let project = self.projects.of(code.path);
        let contents = Contents::of(code, &project.settings, true);
        let needs_pytest = contents.has_plain_tests || imports(code, "pytest");
        let runner = match self.projects.usual_runner(code.path) {
            _ if needs_pytest => Runner::Pytest,
            None if contents.has_test_cases => Runner::Unittest,
            usual => usual.unwrap_or(Runner::Pytest),
        };
        self.test_file(code, project, runner, needs_pytest)
    }

    fn documents(&self) -> Vec<(String, TestFile)> {
        let is_collected = |path: &&String| {
            matches!(files::extension(path), "txt" | "rst" | "md" | "doctest")
                && self.projects.of(path).settings.names_document(path)
                && !self.projects.leaves_out(path)
                && self.tree.read(path).is_some_and(|text| text.contains(">>> "))
        };
        let whole = |path: &String| TestFile {
            is_bound: true,
            ..TestFile::whole(self.projects.suites(path, Runner::Pytest, &|_| false).remove(0))
        };
        self.tree
            .paths()
            .iter()
            .filter(is_collected)
            .map(|path| (path.clone(), whole(path)))
            .collect()
    }

    fn project_name(&self, folder: &str) -> Option<String> {
        let read = |name| self.tree.read(&paths::join(folder, name));
        let project = read("pyproject.toml").and_then(|text| formats::toml(text).ok());
        let setup = read("setup.cfg").and_then(|text| formats::ini(text).ok());
        let places = [
            (&project, "/project/name"),
            (&project, "/tool/poetry/name"),
            (&setup, "/metadata/name"),
        ];
        let name = places.into_iter().find_map(|(file, key)| file.as_ref()?.pointer(key)?.as_str());
        name.map(str::to_owned)
    }

    fn may_hold_tests(&self, path: &str) -> bool {
        let (name, settings) = (paths::file_name(path), &self.projects.of(path).settings);
        name.starts_with("test")
            || name == "__init__.py"
            || settings.runs_doctests
            || settings.names_file(path)
            || self.projects.is_asked_for(path)
    }

    fn loads(&self, path: &str) -> Vec<String> {
        self.tree.above(path, &["__init__.py"])
    }

    fn loaded_by(&self, path: &str) -> Vec<String> {
        let is_package = paths::file_name(path) == "__init__.py";
        if is_package { self.tree.below(paths::folder(path)).to_vec() } else { Vec::new() }
    }

    /// A bare name that happens to be that of a package's module is seldom meant for it.
    fn may_start(&self, from: &str, text: &str, path: &str) -> bool {
        let is_at_hand = paths::folder(from) == paths::folder(path)
            || Role::of(from, Purpose::Selection) == Role::Test
            || !self.tree.has(&paths::join(paths::folder(path), "__init__.py"));
        text.contains('/') || (is_at_hand && text != "__init__.py")
    }

    fn example_names(&self, path: &str) -> Vec<String> {
        let examples = self.examples(path, self.tree.read(path).unwrap_or(""));
        identifiers(examples.iter().map(String::as_str), &["def", "class"])
    }

    /// `package.module`, `package.module.member` or `package.module:member`.
    fn modules_named<'s>(&self, from: &str, text: &'s str) -> Vec<(String, Option<&'s str>)> {
        // Outside tests a lone word is nearly always something else.
        let is_in_tests = files::is_in_test_folder(from) || paths::file_name(from).contains("test");
        let shortest = if is_in_tests || text.starts_with('.') { 1 } else { 2 };
        let mut found = self.modules_at(from, text, shortest);
        // A lone word may load a package or start it, but says nothing of what is in it.
        for (path, member) in found.iter_mut().filter(|_| !text.contains(['.', ':'])) {
            *member = path.ends_with("/__init__.py").then_some("");
        }
        // A plugin is only loaded, and the tests ask for its fixtures by name.
        if !found.is_empty() && self.listed_in(from).names.iter().any(|name| name == text) {
            found.retain(|(path, _)| !path.ends_with("/__main__.py"));
            found.iter_mut().for_each(|(_, member)| *member = Some(plugins::LIST));
        }
        found
    }

    /// Any folder that is no package may be on the import path. A package brings its modules.
    fn modules_meant(&self, from: &str, specifier: &str) -> Vec<String> {
        let wanted = specifier.replace('.', "/");
        let (first, last) = (specifier.split('.').next().unwrap_or(""), paths::file_name(&wanted));
        let is_meant = |module: &&str| {
            let root =
                module.strip_suffix(&wanted).filter(|root| root.is_empty() || root.ends_with('/'));
            root.is_some_and(|root| !self.tree.has(&format!("{root}__init__.py")))
        };
        let candidates = self
            .modules
            .get(last)
            .into_iter()
            .flatten()
            .filter(|&&path| path != from && !files::is_fixture(path));
        let found =
            candidates.filter(|path| module_of(path).is_some_and(|module| is_meant(&module)));
        let with_members = |&path: &&str| match path.strip_suffix("/__init__.py") {
            Some(package) => self
                .tree
                .below(package)
                .iter()
                .filter(|own| paths::folder(own) == package)
                .cloned()
                .collect(),
            None => vec![path.to_owned()],
        };
        found
            .filter(|_| !first.is_empty() && !crate::lang::python::is_standard(first))
            .flat_map(with_members)
            .collect()
    }

    fn examples(&self, path: &str, source: &str) -> Vec<String> {
        if !self.runs_doctests(path) {
            return Vec::new();
        }
        let mut is_inside = false;
        let lines = source.lines().map(str::trim).filter(|line| {
            let ends = line.is_empty() || line.starts_with("\"\"\"") || line.starts_with("'''");
            is_inside = line.contains(">>> ") || (is_inside && !ends);
            is_inside
        });
        lines.map(str::to_owned).collect()
    }
}

fn is_standard(path: &str) -> bool {
    super::dependencies::is_standard(path)
        || super::is_standard(path.split('.').next().unwrap_or(path))
}

fn module_of(path: &str) -> Option<&str> {
    path.strip_suffix("/__init__.py").or_else(|| path.strip_suffix(".py"))
}
