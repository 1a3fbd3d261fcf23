//! JUnit, Kotest, ScalaTest and their kin, under Maven, Gradle, sbt and Mill.

use super::text::occurrences;
use super::{Code, Conventions, Ecosystem, Tree, classes};
use crate::facts::{DeclFlags, DeclKind, SymbolKind};
use crate::lang::paths;
use crate::runners::{Case, Runner, Suite, Target, TestFile};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["java", "kotlin", "scala"],
    by_name: &["kotlin", "scala"],
    open: |tree| Box::new(Jvm { tree }),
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
    reflection: &["getMethod", "getMethods", "getDeclaredMethod", "getDeclaredMethods"],
    loaders: &[
        "forName",
        "loadClass",
        "ServiceLoader",
        "SpringBootTest",
        "WebMvcTest",
        "WebFluxTest",
        "DataJpaTest",
        "ContextConfiguration",
        "SpringJUnitConfig",
        "QuarkusTest",
        "MicronautTest",
    ],
    ..Ecosystem::PLAIN
};

const BUILD_FILES: &[&str] = &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"];
const ABSTRACT: &str = "abstract class ";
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
}

fn class_name(path: &str) -> &str {
    paths::file_name(path).trim_end_matches(".java")
}

fn qualified(code: Code, class: &str) -> String {
    [code.facts.name(code.facts.package), class].join(".").trim_start_matches('.').to_owned()
}

impl Jvm<'_> {
    /// Outside Java a file holds any number of classes, under any names.
    fn suite_of_classes(&self, code: Code) -> Option<TestFile> {
        let source = self.tree.read(code.path).unwrap_or("");
        let names = classes::holders(code, classes::starts_with_test).into_iter();
        let names = names.filter(|name| !classes::is_abstract(source, name));
        // Scala's package may be written in several clauses, and every runner takes a bare name.
        let is_scala = code.path.ends_with(".scala");
        let names: Vec<_> = names
            .map(|name| if is_scala { name.to_owned() } else { qualified(code, name) })
            .collect();
        (!names.is_empty())
            .then(|| self.project_suite(code.path).named(names.iter().map(String::as_str)))
    }

    fn project_suite(&self, path: &str) -> TestFile {
        let module = self.tree.nearest(path, BUILD_FILES).unwrap_or("");
        let has = |folder: &str, name: &str| self.tree.has(&paths::join(folder, name));
        // The whole build is started, because a module needs the current code of the others.
        let outermost = |name| {
            paths::ancestors(path).filter(|folder| has(folder, name)).last().unwrap_or(module)
        };
        if has(module, "pom.xml") {
            let root = outermost("pom.xml");
            return TestFile::whole(
                Suite::new(Runner::Maven, root).wrapped(has(root, "mvnw").then_some("./mvnw")),
            );
        } else if has(module, "build.sbt") {
            return TestFile::whole(Suite::new(Runner::Sbt, outermost("build.sbt")));
        } else if let Some(root) = self.tree.nearest(path, MILL_FILES) {
            return TestFile::whole(
                Suite::new(Runner::Mill, root).wrapped(has(root, "mill").then_some("./mill")),
            );
        }
        let root =
            self.tree.nearest(path, &["settings.gradle", "settings.gradle.kts"]).unwrap_or(module);
        // A build can configure all its modules from the root, so the sources tell where one is.
        let sources =
            paths::ancestors(path).filter(|folder| paths::file_name(folder) == "src").last();
        let module = sources.map_or(module, paths::folder);
        let set = sources.and_then(|sources| path[sources.len() + 1..].split('/').next());
        let is_android = has(module, "src/main/AndroidManifest.xml");
        let is_multiplatform = !self.tree.below(&paths::join(module, "src/commonMain")).is_empty();
        // These tasks stand for several others, and refuse `--tests`.
        let (task, takes_filters) = match set.filter(|set| set.ends_with("Test")) {
            Some("androidTest" | "androidInstrumentedTest" | "androidDeviceTest") => {
                ("connectedAndroidTest", false)
            }
            Some(set) if set == "jvmTest" || !is_multiplatform => (set, true),
            Some(_) => ("allTests", false),
            None => ("test", !is_android),
        };
        let module = module.strip_prefix(root).unwrap_or("").trim_start_matches('/').to_owned();
        TestFile {
            target: Target::Gradle { module, task: task.to_owned(), takes_filters },
            ..TestFile::whole(
                Suite::new(Runner::Gradle, root)
                    .wrapped(has(root, "gradlew").then_some("./gradlew")),
            )
        }
    }
}

impl Conventions for Jvm<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        if !code.path.ends_with(".java") {
            return self.suite_of_classes(code);
        }
        let name = class_name(code.path);
        let tests: Vec<_> =
            code.symbols().filter(|(_, symbol)| symbol.flags.contains(DeclFlags::TEST)).collect();
        let has_test_name = (name.starts_with("Test")
            || ["Test", "Tests", "TestCase", "IT"].iter().any(|suffix| name.ends_with(suffix)))
            && paths::folder(code.path).to_lowercase().contains("test");
        let facts = code.facts;
        let own = facts
            .decls
            .iter()
            .find(|decl| decl.kind == DeclKind::Class && facts.name(decl.key) == name);
        // Tests can be inherited, gathered by a suite, or marked by an annotation of the project's own.
        let inherits = own.is_some_and(|class| !class.bases.is_empty());
        let is_annotated =
            code.symbols().any(|(_, symbol)| symbol.flags.contains(DeclFlags::DECORATED));
        let may_have_others =
            inherits || (tests.is_empty() && is_annotated) || facts.decls.is_empty();
        if tests.is_empty() && !(has_test_name && may_have_others) {
            return None;
        }
        let is_nested = |parent: u32| code.outline.symbols[parent as usize].key != name;
        let has_nested = tests.iter().any(|(_, test)| is_nested(test.parent));
        let is_abstract = code
            .symbols()
            .any(|(_, class)| class.key == name && class.kind == SymbolKind::Interface)
            || self.tree.read(code.path).is_some_and(|source| {
                occurrences(source, ABSTRACT)
                    .filter_map(|from| from[ABSTRACT.len()..].strip_prefix(name))
                    .any(|rest| rest.starts_with([' ', '<']))
            });
        if is_abstract && !has_nested {
            return None;
        }
        let cases =
            tests.iter().map(|&(symbol, test)| Case { symbol, name: test.name().to_owned() });
        Some(TestFile {
            cases: cases.collect(),
            is_open_ended: may_have_others || has_nested,
            ..self.whole(code)
        })
    }

    fn whole(&self, code: Code) -> TestFile {
        let suite = self.project_suite(code.path);
        if code.path.ends_with(".java") {
            suite.named([qualified(code, class_name(code.path)).as_str()])
        } else {
            suite
        }
    }

    /// The full name of a class, as reflection takes it.
    fn modules_named<'s>(&self, _from: &str, text: &'s str) -> Vec<(String, Option<&'s str>)> {
        let class = text.split('$').next().unwrap_or(text);
        if !class.rsplit_once('.').is_some_and(|(_, name)| name.starts_with(char::is_uppercase)) {
            return Vec::new();
        }
        let suffix = format!("/{}.java", class.replace('.', "/"));
        self.tree
            .paths()
            .iter()
            .filter(|path| path.ends_with(&suffix))
            .map(|path| (path.clone(), None))
            .collect()
    }
}
