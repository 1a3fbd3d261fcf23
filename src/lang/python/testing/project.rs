//! Which runner a Python project uses, how it starts it, and what it leaves out.

use std::sync::Arc;

use globset::GlobSet;
use rustc_hash::FxHashMap;

use super::MARKERS;
use super::invocation::{Invocation, is_own_runner};
use super::settings::{self, Settings};
use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::literals::Written;
use crate::lang::testing::{Tree, files, tasks};
use crate::runners::scripts::{Step, is_expanded};
use crate::runners::{Line, Runner, Suite, line};
use crate::syntax::Grammar;

/// A lockfile, and the package manager that it belongs to.
const MANAGERS: &[(&str, &str)] = &[
    ("uv.lock", "uv"),
    ("poetry.lock", "poetry"),
    ("pdm.lock", "pdm"),
    ("Pipfile.lock", "pipenv"),
];

const LEFT_OUT_EXAMPLE: &str = "belongs to an example, which the project's own tests leave out";

pub struct Project {
    pub settings: Settings,
    /// The usual one comes first.
    tasks: Vec<Task>,
    /// For what no task takes.
    pytest: Arc<Suite>,
    unittest: Arc<Suite>,
    /// A program of its own in its folder, such as `runtests.py`.
    script: Option<Arc<Suite>>,
    pub depends_on_pytest: bool,
    /// Nothing installs it, or puts its folder on the import path.
    is_loose: bool,
    depends_on_pytest_django: bool,
}

struct Task {
    suite: Arc<Suite>,
    /// The files and folders that it names. Empty if it names none.
    targets: Vec<String>,
    ignored: GlobSet,
    /// The names of files that discovery is told to take.
    patterns: GlobSet,
}

pub struct Projects<'t> {
    tree: &'t dyn Tree,
    /// By folder. The root is always one.
    projects: FxHashMap<&'t str, Project>,
    /// By the folder of each `manage.py`.
    sites: FxHashMap<&'t str, Arc<Suite>>,
    /// By the folder of each `conftest.py` that ignores files: those that it always does.
    ignoring: FxHashMap<&'t str, GlobSet>,
}

/// How the package manager starts a program, with what it needs to install pytest.
fn launcher(tree: &dyn Tree, folder: &str) -> Line {
    let manifest = paths::join(folder, "pyproject.toml");
    let found = paths::upwards(folder)
        .find_map(|at| MANAGERS.iter().find(|manager| tree.has(&paths::join(at, manager.0))));
    let Some(&(_, manager)) = found else { return Line::new() };
    let root = tree
        .read(&manifest)
        .filter(|_| manager == "uv")
        .and_then(|text| formats::toml(text).ok())
        .unwrap_or_default();
    let with_pytest = |option: &'static str, table: &str| {
        let lists = root.pointer(table).and_then(|table| table.as_object()).into_iter().flatten();
        let lists = lists.filter(|(_, list)| {
            crate::lang::strings(list).any(|package| package.starts_with("pytest"))
        });
        lists.map(|(name, _)| format!("{option}={name}")).collect::<Line>()
    };
    let lists = [
        with_pytest("--group", "/dependency-groups"),
        with_pytest("--extra", "/project/optional-dependencies"),
    ]
    .concat();
    // uv installs the group `dev` unasked.
    let needed = lists.first().filter(|_| !lists.iter().any(|list| list == "--group=dev"));
    line(&[manager, "run"]).into_iter().chain(needed.cloned()).collect()
}

impl Project {
    /// `home` is the folder of pytest's settings.
    fn read(tree: &dyn Tree, folder: &str, home: &str) -> Self {
        // The tasks of a folder above may step into this one.
        let steps_in = |above: &str| {
            let is_here = |step: &Step| above == folder || paths::is_within(&step.folder, folder);
            tasks::test_steps(tree, above, &|step| {
                is_here(step) && Invocation::of(tree, step).is_some()
            })
        };
        let steps = paths::upwards(folder)
            .map(steps_in)
            .find(|steps| !steps.is_empty())
            .unwrap_or_default();
        let mut found: Vec<_> = steps
            .iter()
            .filter_map(|(name, step)| Some((name, step, Invocation::of(tree, step)?)))
            .collect();
        // Beside a known runner, a program of the project's own is another way to start that.
        if found.iter().any(|found| found.2.runner != Runner::Script) {
            found.retain(|found| found.2.runner != Runner::Script);
        }
        let usual = found
            .iter()
            .find(|(_, step, task)| task.runner == Runner::Pytest && step.folder == folder);
        let (settings, launcher) =
            (Settings::read(tree, home, usual.map(|found| &found.2)), launcher(tree, folder));
        let suite = |runner, folder: &str| {
            let is_pytest = runner == Runner::Pytest;
            Suite {
                launcher: launcher.clone(),
                partial_options: line(if is_pytest && settings.measures_coverage {
                    &["--cov-fail-under=0"]
                } else {
                    &[]
                }),
                deselects: is_pytest && settings.deselects,
                ..Suite::new(runner, folder)
            }
        };
        let tasks = found.iter().map(|(name, step, task)| {
            let Invocation { runner, start, options, .. } = task;
            let written = options
                .targets
                .iter()
                .map(String::as_str)
                .chain(options.values("-s --start-directory"));
            let place = |target: &str| {
                let fixed = target
                    .split("::")
                    .next()
                    .unwrap_or(target)
                    .split('/')
                    .take_while(|part| !part.contains(['*', '?', '{']));
                let as_path = paths::join(&step.folder, &fixed.collect::<Vec<_>>().join("/"));
                let as_module = paths::join(&step.folder, &target.replace('.', "/"));
                [as_path, format!("{as_module}.py"), as_module]
                    .into_iter()
                    .find(|path| tree.has_entry(path) && !is_expanded(target))
            };
            let targets: Option<Vec<_>> = written.map(place).collect();
            let plain = suite(*runner, &step.folder);
            let suite = Suite {
                environment: step.environment.clone(),
                launcher: if task.launcher.is_empty() {
                    plain.launcher.clone()
                } else {
                    task.launcher.clone()
                },
                command: start.iter().cloned().chain(options.kept()).collect(),
                // Django finds a label through its settings.
                targets: options
                    .plain_targets()
                    .filter(|_| targets.is_some() || *runner == Runner::Django),
                ..plain
            };
            let ignored = options
                .values("--ignore")
                .flat_map(|path| settings::subtree(&paths::join(&step.folder, path)));
            Task {
                suite: suite.of_script(name).into(),
                targets: targets.unwrap_or_default(),
                ignored: settings::globs(ignored),
                patterns: settings::globs(
                    options
                        .values("-p --pattern")
                        .filter(|_| *runner != Runner::Pytest)
                        .map(str::to_owned),
                ),
            }
        });
        let tasks = tasks.collect();
        let is_manifest = |path: &&String| {
            let name = paths::relative(path, folder);
            MARKERS.contains(&name)
                || name == "Pipfile"
                || (name.contains("requirements") && name.matches('/').count() < 2)
        };
        let manifests: Vec<_> = tree
            .below(folder)
            .iter()
            .filter(is_manifest)
            .filter_map(|path| tree.read(path))
            .collect();
        let depends_on = |name: &str| manifests.iter().any(|text| text.contains(name));
        Self {
            pytest: suite(Runner::Pytest, folder).into(),
            unittest: suite(Runner::Unittest, folder).into(),
            script: tree
                .below(folder)
                .iter()
                .find(|path| {
                    !settings.is_written
                        && paths::folder(path) == folder
                        && is_own_runner(paths::file_name(path))
                })
                .map(|path| {
                    let command = line(&[Runner::Unittest.command()[0], paths::file_name(path)]);
                    Suite { command, ..suite(Runner::Script, folder) }.into()
                }),
            is_loose: !settings.is_written
                && ["pyproject.toml", "setup.py", "conftest.py"]
                    .iter()
                    .all(|name| !tree.has(&paths::join(folder, name))),
            depends_on_pytest: depends_on("pytest"),
            depends_on_pytest_django: depends_on("pytest-django") || depends_on("pytest_django"),
            tasks,
            settings,
        }
    }

    /// The project in a folder below the root, or `None` if it is only a part of `outer`, the
    /// nearest that says how it is tested.
    fn nested(tree: &dyn Tree, folder: &str, outer: Option<&Self>) -> Option<Self> {
        let mut own = Self::read(tree, folder, folder);
        let has = |name: &str| tree.has(&paths::join(folder, name));
        let has_lockfile = MANAGERS.iter().any(|manager| has(manager.0));
        let is_separate = has_lockfile || !own.tasks.is_empty();
        let is_package = has("pyproject.toml") || has("setup.py");
        // Settings may lie among the tests, which still run from their project's folder.
        if own.settings.is_written
            && !is_separate
            && !is_package
            && files::is_in_test_folder(&paths::join(folder, "file"))
        {
            let mut project = Self::read(tree, tree.nearest(folder, MARKERS).unwrap_or(""), folder);
            Arc::make_mut(&mut project.pytest).targets = None;
            return Some(project);
        }
        let Some(outer) = outer else { return Some(own) };
        let targets = outer.tasks.iter().flat_map(|task| &task.targets);
        let starts: Vec<_> = outer.settings.test_paths.iter().chain(targets).collect();
        let is_covered = starts.is_empty()
            || starts
                .iter()
                .any(|start| paths::is_within(folder, start) || paths::is_within(start, folder));
        // pytest takes the settings of a folder above, but `testpaths` holds only when it starts there.
        if outer.settings.is_written && !own.settings.is_written {
            if is_covered && !is_separate {
                return None;
            }
            own = Self::read(tree, folder, &outer.pytest.folder);
            own.settings.test_paths.clear();
        }
        if !is_covered && files::is_example(folder) {
            let tasks = own.tasks.iter_mut().map(|task| &mut task.suite);
            for suite in tasks.chain([&mut own.pytest, &mut own.unittest]) {
                *suite = Suite::clone(suite).on_request(folder, LEFT_OUT_EXAMPLE).into();
            }
        }
        Some(own)
    }

    fn tasks_of<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a Task> {
        self.tasks.iter().filter(move |task| {
            let starts = if task.targets.is_empty() && task.suite.runner == Runner::Pytest {
                &self.settings.test_paths
            } else {
                &task.targets
            };
            let is_below = if starts.is_empty() {
                paths::is_inside(path, &task.suite.folder)
            } else {
                starts.iter().any(|start| paths::is_within(path, start))
            };
            is_below && !task.ignored.is_match(path)
        })
    }
}

/// The files in the lists `collect_ignore` and `collect_ignore_glob` as they are first written.
fn always_ignored(source: &str, folder: &str) -> GlobSet {
    if !source.contains("collect_ignore") {
        return GlobSet::empty();
    }
    let module = Written::of_code(&Grammar::new(tree_sitter_python::LANGUAGE.into()), source);
    let listed = |name: &str| {
        let Some(Written::List(items)) = module.get(name) else { return Line::new() };
        let paths = items.iter().map(|item| Some(paths::join(folder, item.as_text()?)));
        paths.collect::<Option<Line>>().unwrap_or_default()
    };
    let globs =
        listed("collect_ignore_glob").into_iter().flat_map(|glob| [format!("{glob}/*"), glob]);
    settings::globs(
        listed("collect_ignore").iter().flat_map(|path| settings::subtree(path)).chain(globs),
    )
}

impl<'t> Projects<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        let mut projects = FxHashMap::from_iter([("", Project::read(tree, "", ""))]);
        let (mut sites, mut ignoring) = (Vec::new(), FxHashMap::default());
        let mut folders = Vec::new();
        for path in tree.paths().iter().filter(|path| !files::is_fixture(path)) {
            let (folder, name) = (paths::folder(path), paths::file_name(path));
            let has = |word: &str| tree.read(path).is_some_and(|source| source.contains(word));
            match name {
                "manage.py" if has("django") => sites.push(folder),
                "conftest.py" if has("collect_ignore") || has("pytest_ignore_collect") => {
                    ignoring.insert(folder, always_ignored(tree.read(path).unwrap_or(""), folder));
                }
                _ if MARKERS.contains(&name)
                    || settings::FILES.iter().any(|file| file.0 == name) =>
                {
                    folders.push(folder)
                }
                _ => {}
            }
        }
        // A site that lies in no project is one.
        folders.extend(sites.iter().filter(|site| tree.nearest_from(site, MARKERS).is_none()));
        folders.sort_unstable();
        folders.dedup();
        for folder in folders.into_iter().filter(|folder| !folder.is_empty()) {
            let mut above = paths::ancestors(folder).filter_map(|above| projects.get(above));
            let outer = above.find(|outer| outer.settings.is_written || !outer.tasks.is_empty());
            let nested = Project::nested(tree, folder, outer);
            projects.extend(nested.map(|project| (folder, project)));
        }
        let mut this = Self { tree, projects, sites: FxHashMap::default(), ignoring };
        for folder in sites {
            let Suite { launcher, name, opt_in, .. } =
                Suite::clone(&this.of(&paths::join(folder, "manage.py")).unittest);
            let plain = Suite { launcher, ..Suite::new(Runner::Django, folder) };
            let suite = if opt_in.is_some() { Suite { name, opt_in, ..plain } } else { plain };
            this.sites.insert(folder, suite.into());
        }
        this
    }

    pub fn of(&self, path: &str) -> &Project {
        paths::ancestors(path)
            .find_map(|folder| self.projects.get(folder))
            .unwrap_or(&self.projects[""])
    }

    fn site_of(&self, path: &str) -> Option<&Arc<Suite>> {
        paths::ancestors(path).find_map(|folder| self.sites.get(folder))
    }

    pub fn manage_py(&self, path: &str) -> Option<String> {
        Some(paths::join(&self.site_of(path)?.folder, "manage.py"))
    }

    /// Whether the project's settings keep pytest from the file.
    pub fn leaves_out(&self, path: &str) -> bool {
        let project = self.of(path);
        let (settings, task) = (&project.settings, project.tasks_of(path).next());
        let starts = task
            .map(|task| &task.targets)
            .filter(|targets| !targets.is_empty())
            .unwrap_or(&settings.test_paths);
        let is_outside =
            !starts.is_empty() && !starts.iter().any(|start| paths::is_within(path, start));
        let is_ignored = paths::ancestors(path)
            .filter_map(|folder| self.ignoring.get(folder))
            .any(|ignored| ignored.is_match(path));
        self.usual_runner(path).is_none_or(|runner| runner == Runner::Pytest)
            && (is_outside || is_ignored || settings.ignores(path, starts))
    }

    /// Where a search must start to let a `conftest.py` decide whether the file is collected.
    pub fn ignoring_folder<'a>(&'a self, path: &'a str) -> Option<&'a str> {
        let project = self.of(path);
        let hook =
            paths::ancestors(path).filter(|folder| self.ignoring.contains_key(folder)).last()?;
        let targets = project.tasks_of(path).take(1).flat_map(|task| &task.targets);
        let starts = targets.chain(&project.settings.test_paths).map(String::as_str);
        let start = starts
            .chain([hook, &project.pytest.folder])
            .filter(|start| paths::is_within(path, start))
            .max_by_key(|start| start.len());
        start.filter(|start| *start != path)
    }

    /// What the project shows that it runs the file with.
    pub fn usual_runner(&self, path: &str) -> Option<Runner> {
        let project = self.of(path);
        let has_conftest = || !self.tree.above(path, &["conftest.py"]).is_empty();
        if let Some(task) = project.tasks_of(path).next() {
            Some(task.suite.runner)
        } else if self.site_of(path).is_some() {
            let uses_pytest = !project.settings.django.is_empty()
                || project.depends_on_pytest_django
                || has_conftest();
            Some(if uses_pytest { Runner::Pytest } else { Runner::Django })
        } else {
            (project.settings.is_written || project.depends_on_pytest || has_conftest())
                .then_some(Runner::Pytest)
                .or(project.script.as_ref().map(|_| Runner::Script))
        }
    }

    /// The runner for a file of `TestCase` classes that pytest does not collect.
    pub fn plain_runner(&self, path: &str) -> Runner {
        let mut runners = self.of(path).tasks_of(path).map(|task| task.suite.runner);
        let own = self.of(path).script.as_ref().map_or(Runner::Unittest, |_| Runner::Script);
        let other = if self.site_of(path).is_some() { Runner::Django } else { own };
        runners.find(|&runner| runner != Runner::Pytest).unwrap_or(other)
    }

    /// Whether a task names the file, or has a pattern for it.
    pub fn is_asked_for(&self, path: &str) -> bool {
        self.of(path).tasks_of(path).any(|task| {
            task.patterns.is_match(paths::file_name(path))
                || task.targets.iter().any(|target| target == path)
        })
    }

    /// Whether a task that takes the file says where its runner starts to search.
    pub fn has_targets(&self, path: &str) -> bool {
        self.of(path)
            .tasks_of(path)
            .any(|task| task.suite.targets.as_ref().is_none_or(|own| !own.is_empty()))
    }

    /// Each step of the first task that takes the file, or else the runner as it is. `imports_own`
    /// says whether the file imports a module that lies in a folder.
    pub fn suites(
        &self,
        path: &str,
        runner: Runner,
        imports_own: &dyn Fn(&str) -> bool,
    ) -> Vec<Arc<Suite>> {
        let project = self.of(path);
        let tasks = || {
            project.tasks_of(path).map(|task| &task.suite).filter(|suite| suite.runner == runner)
        };
        if let Some(first) = tasks().min_by_key(|suite| suite.opt_in.is_some()) {
            let mut steps: Vec<_> =
                tasks().filter(|suite| suite.name == first.name).cloned().collect();
            steps.sort();
            steps.dedup();
            return steps;
        }
        let plain = match runner {
            Runner::Pytest => &project.pytest,
            Runner::Django => self.site_of(path).unwrap_or(&project.unittest),
            Runner::Script => project.script.as_ref().unwrap_or(&project.unittest),
            _ => &project.unittest,
        };
        let suite = match project.tasks.iter().find(|task| task.suite.runner == runner) {
            Some(task) => {
                let why =
                    format!("is not among what the project's `{}` task runs", task.suite.name);
                Suite { targets: None, ..Suite::clone(&task.suite) }.on_request(&plain.name, &why)
            }
            // Such a project is tested with `python -m pytest`, but that Python may lack pytest.
            None if runner == Runner::Pytest && project.is_loose && imports_own(&plain.folder) => {
                Suite { command: line(&["pytest", "-o", "pythonpath=."]), ..Suite::clone(plain) }
            }
            None => return vec![plain.clone()],
        };
        vec![suite.into()]
    }
}
