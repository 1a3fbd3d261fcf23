//! JUnit, Kotest, ScalaTest and their kin, under Maven, Gradle, sbt and Mill.

mod gradle;
mod gradle_projects;
mod maven;

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::paths;
use crate::facts::{ClueKind, DeclFlags, SymbolKind};
use crate::lang::testing::project_graph::ProjectGraph;
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree, classes, files};
use crate::runners::{Case, Runner, Suite, TestFile};
use gradle::Gradle;
use gradle_projects::Build;
use maven::Maven;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["java", "kotlin", "scala"],
    compares_words: true,
    open: |tree| Box::new(Jvm::new(tree)),
    markers: BUILD_FILES,
    is_project_file: |name| {
        matches!(name, "pom.xml" | "gradle.properties" | "gradle.lockfile" | "gradlew" | "mvnw")
            || [".gradle", ".gradle.kts", ".sbt", ".versions.toml"]
                .iter()
                .any(|end| name.ends_with(end))
            || MILL_FILES.contains(&name)
    },
    initialises_on_load: true,
    has_injection: true,
    is_special_method: |method| {
        // Frameworks call what is annotated, and serialisers call accessors.
        let is_accessor = ["get", "set", "is"].iter().any(|prefix| {
            method
                .name()
                .strip_prefix(prefix)
                .is_some_and(|rest| rest.starts_with(char::is_uppercase))
        });
        let is_private = method.flags.intersects(DeclFlags::PRIVATE | DeclFlags::STATIC);
        OBJECT_METHODS.contains(&method.name())
            || method.flags.contains(DeclFlags::DECORATED)
            || (is_accessor && !is_private)
    },
    implicit_methods: &[
        "apply",
        "unapply",
        "unapplySeq",
        "update",
        "map",
        "flatMap",
        "withFilter",
        "foreach",
    ],
    passive_bases: &["Object", "Serializable", "Cloneable", "RandomAccess"],
    ..Ecosystem::PLAIN
};

const BUILD_FILES: &[&str] = &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"];
const MILL_FILES: &[&str] = &["build.mill", "build.mill.scala", "build.sc"];
const OBJECT_METHODS: &[&str] = &[
    "toString",
    "equals",
    "hashCode",
    "clone",
    "finalize",
    "readObject",
    "readObjectNoData",
    "writeObject",
    "readResolve",
    "writeReplace",
];

struct Jvm<'t> {
    tree: &'t dyn Tree,
    maven: Maven<'t>,
    gradle: Gradle<'t>,
    builds: Vec<Build<'t>>,
    /// The folders with one of the [`BUILD_FILES`], and those with one of Mill's.
    modules: FxHashSet<&'t str>,
    mill_roots: FxHashSet<&'t str>,
    /// That of Maven's modules, and that of each of Gradle's builds.
    graphs: OnceLock<Vec<Option<ProjectGraph>>>,
    /// The files of Java, by their class.
    by_name: OnceLock<FxHashMap<&'t str, Vec<&'t str>>>,
}

fn class_name(path: &str) -> &str {
    paths::file_name(path).trim_end_matches(".java")
}

fn qualified(code: Code, class: &str) -> String {
    [&*code.outline.package, class].join(".").trim_start_matches('.').to_owned()
}

fn has_test_name(path: &str) -> bool {
    let name = class_name(path);
    (name.starts_with("Test")
        || ["Test", "Tests", "TestCase", "IT", "ITCase", "Suite"]
            .iter()
            .any(|it| name.ends_with(it)))
        && paths::folder(path).to_lowercase().contains("test")
}

impl<'t> Jvm<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let folders_with = |names: &[&str]| {
            let files = tree.paths().iter().filter(|path| names.contains(&paths::file_name(path)));
            files.map(|path| paths::folder(path)).collect()
        };
        Self {
            tree,
            maven: Maven::read(tree),
            gradle: Gradle::default(),
            builds: gradle_projects::builds(tree),
            modules: folders_with(BUILD_FILES),
            mill_roots: folders_with(MILL_FILES),
            graphs: OnceLock::new(),
            by_name: OnceLock::new(),
        }
    }

    fn nearest_module<'p>(&self, path: &'p str) -> &'p str {
        paths::ancestors(path).find(|folder| self.modules.contains(folder)).unwrap_or("")
    }

    /// In the innermost build that has it, unless that is only its root.
    fn gradle_name(&self, folder: &str) -> Option<&str> {
        self.builds.iter().filter_map(|build| build.name_of(folder)).max_by_key(|name| name.len())
    }

    /// Outside Java a file holds any number of classes, under any names.
    fn suite_of_classes(&self, code: Code) -> Option<TestFile> {
        let names = classes::holders(code, classes::starts_with_test).into_iter();
        let names = names.filter(|name| !classes::is_abstract(code, name));
        // Scala's package may be written in several clauses, and every runner takes a bare name.
        let is_scala = code.path.ends_with(".scala");
        let names: Vec<_> = names
            .map(|name| if is_scala { name.to_owned() } else { qualified(code, name) })
            .collect();
        (!names.is_empty()).then(|| self.project_suite(code.path, names))
    }

    /// The files in which a JUnit suite looks for tests without naming them.
    fn searched(&self, Code { path, outline, .. }: Code) -> Vec<String> {
        let searches = outline.has(ClueKind::Searches);
        let is_source_set = |at: &&str| searches && paths::file_name(paths::folder(at)) == "src";
        paths::ancestors(path)
            .find(is_source_set)
            .map_or(&[][..], |at| self.tree.below(at))
            .to_vec()
    }

    fn project_suite(&self, path: &str, classes: Vec<String>) -> TestFile {
        let module = self.nearest_module(path);
        let has = |folder: &str, name: &str| self.tree.has(&paths::join(folder, name));
        // ScalaTest has a Maven plugin of its own, which goes by no names.
        let named = if path.ends_with(".scala") { &[] } else { &classes[..] };
        let mut file = if let Some(file) = self.maven.file(self.tree, module, named) {
            file
        } else if has(module, "build.sbt") {
            let root = paths::ancestors(path).filter(|folder| has(folder, "build.sbt")).last();
            let is_apart = path.starts_with("src/it/") || path.contains("/src/it/");
            let why = "is in the configuration `it`, which `sbt test` leaves out";
            TestFile {
                obstacle: is_apart.then(|| why.to_owned()),
                ..TestFile::whole(Suite::new(Runner::Sbt, root.unwrap_or(module)))
            }
        } else if let Some(root) = paths::ancestors(path).find(|it| self.mill_roots.contains(it)) {
            TestFile::whole(
                Suite::new(Runner::Mill, root).wrapped(has(root, "mill").then_some("./mill")),
            )
        } else {
            self.gradle.file(self.tree, path, module)
        };
        let own = &path[module.len()..];
        let is_below = |folder: &str| own.trim_start_matches('/').starts_with(folder);
        if ["src/main/", "src/testFixtures/", "src/test/resources/"].into_iter().any(is_below) {
            file.obstacle =
                Some("is not among the sources that the build takes tests from".to_owned());
        }
        TestFile { classes, ..file }
    }
}

impl Conventions for Jvm<'_> {
    fn may_hide_tests(&self, path: &str) -> bool {
        if path.ends_with(".java") { has_test_name(path) } else { files::is_among_tests(path) }
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        if !code.path.ends_with(".java") {
            return self.suite_of_classes(code);
        }
        let name = class_name(code.path);
        let tests: Vec<_> =
            code.symbols().filter(|(_, symbol)| symbol.flags.contains(DeclFlags::TEST)).collect();
        let own = code.symbols().map(|it| it.1).find(|class| class.key().as_str() == name);
        let own = own.filter(|class| class.kind == SymbolKind::Class);
        // Tests can be inherited, gathered by a suite, or marked by an annotation of the project's own.
        let inherits = own.is_some_and(|class| code.outline.bases(class).next().is_some());
        let is_annotated =
            code.symbols().any(|(_, symbol)| symbol.flags.contains(DeclFlags::DECORATED));
        let may_have_others =
            inherits || (tests.is_empty() && is_annotated) || code.outline.has(ClueKind::Unread);
        if tests.is_empty() && !(has_test_name(code.path) && may_have_others) {
            return None;
        }
        let is_nested = |parent: u32| code.outline.symbols[parent as usize].key().as_str() != name;
        let has_nested = tests.iter().any(|(_, test)| is_nested(test.parent));
        let is_abstract = classes::is_abstract(code, name);
        if is_abstract && !has_nested {
            return None;
        }
        let cases =
            tests.iter().map(|&(symbol, test)| Case { symbol, name: test.name().to_owned() });
        let file = self.whole(code);
        // What the build leaves out may still be a member of a suite, which runs all of it.
        let runs_whole = file.obstacle.is_some()
            || code.outline.has(ClueKind::RunsWhole)
            || tests.iter().any(|(_, test)| test.kind.is_type());
        Some(TestFile {
            cases: cases.collect(),
            is_open_ended: may_have_others || has_nested || runs_whole,
            may_be_empty: tests.is_empty() || is_abstract,
            tools: self.searched(code),
            ..file
        })
    }

    fn whole(&self, code: Code) -> TestFile {
        let class = code.path.ends_with(".java").then(|| qualified(code, class_name(code.path)));
        self.project_suite(code.path, Vec::from_iter(class))
    }

    fn is_unmarked_project(&self, folder: &str) -> bool {
        self.gradle_name(folder).is_some()
    }

    fn project_name(&self, folder: &str) -> Option<String> {
        self.maven.name_of(folder).or_else(|| self.gradle_name(folder)).map(str::to_owned)
    }

    fn may_depend(&self, from: &str, to: &str) -> bool {
        let place = |path| gradle::source_set(path, self.nearest_module(path));
        let ((user, own_set), (used, other_set)) = (place(from), place(to));
        if !matches!(files::extension(from), "java" | "kt" | "scala") {
            return true;
        }
        let graphs = self.graphs.get_or_init(|| {
            let of_gradle = self.builds.iter().map(|build| build.graph(self.tree));
            of_gradle.chain([self.maven.graph()]).collect()
        });
        // A repository may have several builds of the same modules.
        let mut known = graphs.iter().flatten().filter(|graph| graph.has(user)).peekable();
        if graphs.iter().any(Option::is_none) {
            true
        } else if user == used {
            (own_set, other_set) != (Some("main"), Some("test"))
        } else {
            known.peek().is_none() || known.any(|graph| graph.may_use(user, used))
        }
    }

    /// The full name of a class, as reflection takes it.
    fn modules_named<'s>(&self, _from: &str, text: &'s str) -> Vec<(String, Option<&'s str>)> {
        let class = text.split('$').next().unwrap_or(text);
        if !class.rsplit_once('.').is_some_and(|(_, name)| name.starts_with(char::is_uppercase)) {
            return Vec::new();
        }
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for path in self.tree.paths().iter().filter(|path| path.ends_with(".java")) {
                by_name.entry(class_name(path)).or_default().push(path.as_str());
            }
            by_name
        });
        let suffix = format!("/{}.java", class.replace('.', "/"));
        let namesakes = by_name.get(class_name(&suffix)).into_iter().flatten();
        namesakes.filter(|it| it.ends_with(&suffix)).map(|&it| (it.to_owned(), None)).collect()
    }
}
