//! JUnit under Maven and Gradle.

use super::{Case, Code, Conventions, Ecosystem, Runner, Suite, Tree, Wiring};
use crate::facts::{DeclFlags, DeclKind, SymbolKind};
use crate::lang::paths;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["java"],
    open: |tree| Box::new(Java { tree }),
    markers: BUILD_FILES,
    is_project_file: |name| {
        matches!(name, "pom.xml" | "gradle.properties" | "gradle.lockfile" | "gradlew" | "mvnw")
            || name.ends_with(".gradle")
            || name.ends_with(".gradle.kts")
    },
    directives: &[],
    is_duck_typed: false,
    follows_external_calls: false,
    imports_run_code: false,
    initialises_on_load: true,
    class_bodies_run: false,
    has_macros: false,
    has_folder_packages: false,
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
    is_hook: |_| false,
    subclass_hook: None,
    passive_bases: &["Object", "Serializable", "Cloneable", "RandomAccess"],
    plain_decorators: &[],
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
};

const BUILD_FILES: &[&str] = &["pom.xml", "build.gradle", "build.gradle.kts"];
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

struct Java<'t> {
    tree: &'t dyn Tree,
}

fn class_name(path: &str) -> &str {
    paths::file_name(path).trim_end_matches(".java")
}

impl Conventions for Java<'_> {
    fn suite(&self, code: Code) -> Option<Suite> {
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
                [' ', '<'].iter().any(|end| source.contains(&format!("abstract class {name}{end}")))
            });
        if is_abstract && !has_nested {
            return None;
        }
        let cases =
            tests.iter().map(|&(symbol, test)| Case { symbol, name: test.name().to_owned() });
        Some(Suite {
            cases: cases.collect(),
            is_open_ended: may_have_others || has_nested,
            ..self.whole_suite(code)
        })
    }

    fn whole_suite(&self, code: Code) -> Suite {
        let module = self.tree.nearest(code.path, BUILD_FILES).unwrap_or("");
        let has = |folder: &str, name: &str| self.tree.has(&paths::join(folder, name));
        let class = [code.facts.name(code.facts.package), class_name(code.path)].join(".");
        let class = class.trim_start_matches('.').to_owned();
        if has(module, "pom.xml") {
            // The whole reactor is built, because a module needs the current code of the others.
            let root = paths::ancestors(code.path)
                .filter(|folder| has(folder, "pom.xml"))
                .last()
                .unwrap_or(module);
            let wrapper = has(root, "mvnw").then_some("./mvnw");
            return Suite { wrapper, target: vec![class], ..Suite::whole(Runner::Maven, root) };
        }
        let root = self
            .tree
            .nearest(code.path, &["settings.gradle", "settings.gradle.kts"])
            .unwrap_or(module);
        // A build can configure all its modules from the root, so the sources tell where one is.
        let sources =
            paths::ancestors(code.path).filter(|folder| paths::file_name(folder) == "src").last();
        let module = sources.map_or(module, paths::folder);
        let project = module.strip_prefix(root).unwrap_or("").trim_start_matches('/');
        Suite {
            wrapper: has(root, "gradlew").then_some("./gradlew"),
            target: vec![class, project.to_owned()],
            ..Suite::whole(Runner::Gradle, root)
        }
    }

    fn wiring(&self, _code: Code) -> Wiring {
        Wiring::default()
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
