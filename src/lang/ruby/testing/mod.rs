//! RSpec and Minitest, also under Rails.

mod project;
mod rakefile;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::facts::{ClueKind, SymbolKind};
use crate::lang::testing::scope::Claim;
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree, classes, files};
use crate::runners::{Runner, Suite, TestFile};
use project::{Project, RAKEFILES, Run};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["ruby"],
    compares_words: true,
    open: |tree| Box::new(Ruby::new(tree)),
    markers: &["Gemfile"],
    is_project_file: |name| {
        matches!(name, "Gemfile" | "Gemfile.lock" | "Rakefile" | ".rspec" | ".ruby-version")
            || name.ends_with(".gemspec")
    },
    directives: &["frozen_string_literal", "encoding:", "coding:"],
    is_duck_typed: true,
    imports_run_code: true,
    initialises_on_load: true,
    class_bodies_run: true,
    reopens_types: true,
    is_special_method: |method| method.name().starts_with("to_"),
    implicit_methods: &[
        "initialize",
        "initialize_copy",
        "method_missing",
        "respond_to_missing?",
        "const_missing",
        "included",
        "extended",
        "prepended",
        "inherited",
        "inspect",
        "each",
        "hash",
        "eql?",
        "call",
        "coerce",
        "as_json",
        "marshal_dump",
        "marshal_load",
        "deconstruct",
        "deconstruct_keys",
    ],
    subclass_hook: Some("inherited"),
    passive_bases: &["Object", "StandardError", "RuntimeError", "ArgumentError"],
    ..Ecosystem::PLAIN
};

const HELPERS: &[&str] = &["spec_helper.rb", "rails_helper.rb", "test_helper.rb", "helper.rb"];
const SUPPORT_FOLDERS: &[&str] = &["support", "factories"];
/// Rails starts here, and finds the rest of an application by its folders.
const APPLICATION: &str = "config/application.rb";
const APPLICATION_FOLDERS: &[&str] = &["config", "db", "app", "lib"];

struct Ruby<'t> {
    tree: &'t dyn Tree,
    /// By folder. The root is always one.
    projects: FxHashMap<&'t str, Project>,
}

/// Whether a runner is sure to find a test in it.
fn shows_tests(code: Code) -> bool {
    let symbols = &code.outline.symbols;
    !code.outline.has(ClueKind::Conditional)
        && code.symbols().any(|(_, symbol)| match symbol.kind {
            // One at the top level is a group, which may be empty.
            SymbolKind::Test => symbol.parent != 0,
            SymbolKind::Method => {
                symbol.name().starts_with("test_")
                    && symbols[symbol.parent as usize].kind == SymbolKind::Class
            }
            _ => false,
        })
}

impl<'t> Ruby<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let is_marker = |path: &&String| {
            let name = paths::file_name(path);
            matches!(name, "Gemfile" | ".rspec")
                || RAKEFILES.contains(&name)
                || name.ends_with(".gemspec")
        };
        let mut folders: Vec<_> =
            tree.paths().iter().filter(is_marker).map(|path| paths::folder(path)).collect();
        // Without any of those, a project is where its folder of tests is.
        let bare =
            tree.paths().iter().filter(|path| path.ends_with(".rb") && files::has_test_name(path));
        let bare = bare.filter(|path| !folders.iter().any(|folder| paths::is_inside(path, folder)));
        let homes = bare.filter_map(|path| {
            paths::ancestors(path)
                .filter(|at| matches!(paths::file_name(at), "spec" | "test"))
                .last()
        });
        folders.extend(Vec::from_iter(homes.map(paths::folder).chain([""])));
        folders.sort_unstable();
        folders.dedup();
        Self {
            tree,
            projects: folders.into_iter().map(|at| (at, Project::read(tree, at))).collect(),
        }
    }

    /// The nearest first.
    fn around<'s>(&'s self, path: &'s str) -> impl Iterator<Item = &'s Project> {
        paths::ancestors(path).filter_map(|folder| self.projects.get(folder))
    }

    /// The file under the suites that take it, or the strongest claim of those that do not.
    fn taken(&self, code: Code, is_conventional: bool) -> Result<TestFile, Claim> {
        let (path, mut strongest) = (code.path, Claim::None);
        let project = self.around(path).next().unwrap_or(&self.projects[""]);
        let mut takes = |run: &&Run| {
            let claim = run.scope.claim(path);
            strongest = strongest.max(claim);
            claim >= Claim::MayTake
                || (claim == Claim::MayTakeAny && is_conventional && self.runner_fits(path, run))
        };
        let tasks = self
            .around(path)
            .map(|project| Vec::from_iter(project.tasks.iter().filter(&mut takes)));
        let mut runs = tasks.into_iter().find(|runs| !runs.is_empty()).unwrap_or_default();
        let has_task = project
            .tasks
            .iter()
            .any(|run| run.suite.runner == Runner::Rspec && run.suite.opt_in.is_none());
        if runs.is_empty() && !has_task && !self.is_for_minitest(path) && takes(&&project.rspec) {
            runs.push(&project.rspec);
        }
        runs.sort_by_key(|run| run.suite.opt_in.is_some());
        let mut file = self.under(code, runs.first().ok_or(strongest)?.suite.clone());
        file.suites = runs.iter().map(|run| run.suite.clone()).collect();
        file.setup
            .extend(runs.iter().flat_map(|run| run.setup.clone()).filter(|other| other != path));
        Ok(file)
    }

    fn is_for_minitest(&self, path: &str) -> bool {
        let helpers = self.tree.above(path, HELPERS);
        let files = helpers.iter().map(String::as_str).chain([path]);
        files.filter_map(|path| self.tree.outline(path)).any(|it| it.has(ClueKind::Runner))
    }

    fn is_for_rspec(&self, path: &str) -> bool {
        path.ends_with("_spec.rb") && !self.is_for_minitest(path)
    }

    fn runner_fits(&self, path: &str, run: &Run) -> bool {
        (run.suite.runner == Runner::Rspec) == self.is_for_rspec(path)
    }

    /// For a file that no setting takes.
    fn by_convention(&self, code: Code) -> TestFile {
        let project = self.around(code.path).next().unwrap_or(&self.projects[""]);
        let suite =
            if self.is_for_rspec(code.path) { &project.rspec.suite } else { &project.minitest };
        let is_system = paths::is_inside(code.path, &paths::join(&suite.folder, "test/system"));
        let plain = || Suite { targets: None, ..Suite::clone(suite) };
        let task = project.tasks.iter().find(|run| run.suite.runner == suite.runner);
        let suite = match (suite.runner, task) {
            (Runner::Rails, _) if is_system => {
                plain().on_request("system", "is a system test, which `rails test` leaves out")
            }
            (_, Some(task)) => plain().on_request(
                &suite.name,
                &format!("is not among what the task `{}` runs", task.suite.name),
            ),
            (Runner::Rspec, None) if project.has_specs => {
                plain().on_request(&suite.name, "is not among the files that RSpec looks for")
            }
            _ => plain(),
        };
        self.under(code, suite.into())
    }

    fn under(&self, code: Code, suite: Arc<Suite>) -> TestFile {
        let setup = self.tree.above(code.path, HELPERS);
        let mut tools = self.tree.above(code.path, &[APPLICATION]);
        tools.extend(
            setup
                .iter()
                .flat_map(|helper| self.tree.within(paths::folder(helper), SUPPORT_FOLDERS)),
        );
        let may_be_empty = !shows_tests(code);
        TestFile { setup, tools, may_be_empty, ..TestFile::whole(suite) }
    }
}

impl Conventions for Ruby<'_> {
    fn may_hold_tests(&self, path: &str) -> bool {
        let mut runs = self.around(path).flat_map(|it| it.tasks.iter().chain([&it.rspec]));
        files::has_test_name(path) || runs.any(|run| run.scope.claim(path) >= Claim::MayTake)
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        let name = paths::file_name(code.path);
        let has_tests = || !classes::holders(code, classes::starts_with_test).is_empty();
        let has_suffix = name.ends_with("_spec.rb") || name.ends_with("_test.rb");
        let is_among_tests = files::is_in_test_folder(code.path);
        let is_conventional = ((has_suffix && is_among_tests)
            || ((has_suffix || name.starts_with("test_")) && has_tests()))
            && !files::is_fixture(code.path);
        if HELPERS.contains(&name) && !has_tests() {
            return None;
        }
        match self.taken(code, is_conventional) {
            Ok(file) => Some(file),
            Err(claim) => {
                (is_conventional && claim != Claim::LeavesOut).then(|| self.by_convention(code))
            }
        }
    }

    fn whole(&self, code: Code) -> TestFile {
        self.taken(code, true).unwrap_or_else(|_| {
            let file = self.by_convention(code);
            TestFile {
                suites: vec![Suite { opt_in: None, ..Suite::clone(&file.suites[0]) }.into()],
                ..file
            }
        })
    }

    fn is_unmarked_project(&self, folder: &str) -> bool {
        self.project_name(folder).is_some()
    }

    /// A gem's specification is named after it.
    fn project_name(&self, folder: &str) -> Option<String> {
        let files = self.projects.get(folder).map(|_| self.tree.below(folder))?.iter();
        let mut names =
            files.filter_map(|path| paths::relative(path, folder).strip_suffix(".gemspec"));
        names.find(|name| !name.contains('/')).map(str::to_owned)
    }

    fn used_by(&self, path: &str) -> Vec<String> {
        self.tree.starters(path, APPLICATION, APPLICATION_FOLDERS)
    }
}
