//! jest, vitest, mocha and node:test. The tests of a file share its state, so files run whole.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::components::Components;
use super::javascript_config::{Config, is_config, resolve, runner_of};
use super::{Code, Conventions, Ecosystem, Runner, Suite, Tree, Wiring, files};
use crate::facts::{DEFAULT_EXPORT, Decl, DeclFlags, DeclId, DeclKind, Expr, SiteRole, SymbolKind};
use crate::lang::paths;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["typescript", "tsx", "javascript", "svelte", "vue"],
    open: |tree| Box::new(JavaScript::new(tree)),
    markers: &["package.json", "deno.json"],
    is_project_file: |name| {
        is_config(name)
            || PROJECT_FILES.contains(&name)
            || [".babelrc", "babel.config.", "svelte.config.", "nuxt.config."]
                .iter()
                .any(|prefix| name.starts_with(prefix))
    },
    directives: &["@jsx", "@jest-environment", "@vitest-environment", "@ts-"],
    is_duck_typed: true,
    follows_external_calls: true,
    imports_run_code: true,
    has_type_imports: true,
    initialises_on_load: true,
    is_special_method: |method| {
        PROTOCOL_METHODS.contains(&method.name())
            || method.name().starts_with('[')
            || method.flags.intersects(DeclFlags::DECORATED | DeclFlags::PROPERTY)
    },
    passive_bases: &["Error", "TypeError", "RangeError", "Object"],
    reflection: &["getOwnPropertyNames", "ownKeys"],
    loaders: &["require", "importActual", "requireActual"],
    ..Ecosystem::PLAIN
};

const PROJECT_FILES: &[&str] = &[
    "package-lock.json",
    "npm-shrinkwrap.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "bun.lock",
    "bun.lockb",
    "pnpm-workspace.yaml",
    "lerna.json",
    "deno.json",
    "deno.lock",
    "jsconfig.json",
    ".npmrc",
    ".yarnrc",
    ".yarnrc.yml",
    ".nvmrc",
    ".node-version",
    ".swcrc",
];
const PROTOCOL_METHODS: &[&str] = &[
    "toString",
    "toJSON",
    "valueOf",
    "then",
    "next",
    "return",
    "throw",
    "handleEvent",
    "start",
    "pull",
    "cancel",
    "transform",
    "flush",
];
const TEST_FUNCTIONS: &[&str] = &["describe", "it", "test", "suite", "context"];

struct JavaScript<'t> {
    tree: &'t dyn Tree,
    /// By folder.
    configs: FxHashMap<&'t str, Config>,
    /// The manual mocks of packages, which jest applies unasked.
    mocks: Vec<&'t str>,
    /// The folders that have a runtime for markup.
    runtime_homes: Vec<&'t str>,
    components: Components<'t>,
}

impl<'t> JavaScript<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let mut configs = FxHashMap::<_, Config>::default();
        let is_own = |path: &&String| !path.contains("node_modules/");
        for path in
            tree.paths().iter().filter(is_own).filter(|path| is_config(paths::file_name(path)))
        {
            configs.entry(paths::folder(path)).or_default().add(tree, path);
        }
        let mocks = tree
            .paths()
            .iter()
            .map(String::as_str)
            .filter(|path| path.contains("__mocks__/"))
            .collect();
        let runtimes =
            tree.paths().iter().filter(|path| paths::file_name(path).starts_with("jsx-runtime."));
        let runtime_homes = runtimes.map(|runtime| paths::folder(runtime)).collect();
        Self { tree, configs, mocks, runtime_homes, components: Components::new(tree) }
    }

    /// Nearest first.
    fn configs_of<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a str, &'a Config)> {
        paths::ancestors(path).filter_map(|folder| Some((folder, self.configs.get(folder)?)))
    }

    /// `export default { a, b }`, with nothing in it but names.
    fn export_lines(&self, code: Code) -> Option<Range<u32>> {
        let facts = code.facts;
        let is_default =
            |decl: &&Decl| facts.name(decl.name) == DEFAULT_EXPORT && decl.parent == DeclId::FILE;
        let value = facts.decls.iter().find(is_default)?.value;
        match *facts.expr(value) {
            Expr::Decl(id) if facts.decl(id).kind != DeclKind::Record => return None,
            Expr::Name { .. } | Expr::Call { .. } => return None,
            _ => {}
        }
        let (before, rest) = self.tree.read(code.path)?.split_once("\nexport default {")?;
        let list = rest.split_once('}')?.0;
        let first = before.matches('\n').count() as u32 + 2;
        (!list.contains(['{', '(', '[']))
            .then(|| first..first + list.matches('\n').count() as u32 + 1)
    }

    /// The files that the markup in a file is compiled to call, where the repository has them.
    fn markup_runtimes(&self, path: &str) -> Vec<String> {
        if !path.ends_with('x') || self.runtime_homes.is_empty() {
            return Vec::new();
        }
        let pragma = self.tree.read(path).and_then(|source| {
            source.split_once("@jsxImportSource ")?.1.split([' ', '\n', '*']).next()
        });
        let sources: Vec<String> = match pragma {
            Some(source) if source.starts_with('.') => {
                vec![paths::join(paths::folder(path), source)]
            }
            Some(source) => vec![source.to_owned()],
            None => {
                self.configs_of(path).flat_map(|found| found.1.markup_sources.clone()).collect()
            }
        };
        let homes = self.runtime_homes.iter().copied().filter(|home| {
            let is_named =
                |source: &String| home.split('/').any(|part| part == paths::file_name(source));
            sources.iter().any(|source| {
                source == home || (self.tree.below(source).is_empty() && is_named(source))
            })
        });
        let runtimes = homes.flat_map(|home| {
            ["jsx-runtime", "jsx-dev-runtime"].map(|name| paths::join(home, name))
        });
        runtimes.filter_map(|runtime| resolve(self.tree, &runtime)).collect()
    }
}

impl Conventions for JavaScript<'_> {
    fn suite(&self, code: Code) -> Option<Suite> {
        let name = paths::file_name(code.path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let has_test_name = stem.ends_with(".test") || stem.ends_with(".spec");
        // Tests inside a named function are a shared suite, which runs where it is called.
        let declares_tests = || {
            code.symbols().any(|(_, symbol)| symbol.kind == SymbolKind::Test && symbol.parent == 0)
        };
        let calls_runner = || {
            (files::is_in_test_folder(code.path) || stem.contains("test") || stem.contains("spec"))
                && code.top_level(SiteRole::Call).any(|name| TEST_FUNCTIONS.contains(&name))
        };
        let is_test = has_test_name
            || ((declares_tests() || calls_runner()) && !files::is_fixture(code.path));
        (is_test && runner_of(name).is_none()).then(|| self.whole_suite(code))
    }

    fn whole_suite(&self, code: Code) -> Suite {
        let imported = code.specifiers().find_map(|specifier| match specifier {
            "vitest" => Some(Runner::Vitest),
            "@jest/globals" => Some(Runner::Jest),
            "node:test" => Some(Runner::Node),
            _ => None,
        });
        let fitting = || {
            self.configs_of(code.path).filter(|(_, config)| {
                config.runner.is_some()
                    && imported.is_none_or(|runner| config.runner == Some(runner))
            })
        };
        // A workspace's packages may each depend on the runner and leave the settings to its root.
        let home =
            fitting().find(|(_, config)| !config.setup.is_empty()).or_else(|| fitting().next());
        let runner = imported.or(home.and_then(|found| found.1.runner)).unwrap_or(Runner::Node);
        let folder = home
            .map(|found| found.0)
            .or(self.tree.nearest(code.path, ECOSYSTEM.markers))
            .unwrap_or("");
        let mut tools: Vec<_> =
            self.configs_of(code.path).flat_map(|found| found.1.setup.clone()).collect();
        let package_mocks = self.mocks.iter().filter(|mock| {
            paths::is_inside(mock, folder)
                && resolve(self.tree, &mock.replace("__mocks__/", "")).is_none()
        });
        tools.extend(package_mocks.map(|&mock| mock.to_owned()));
        Suite { tools, ..Suite::whole(runner, folder) }
    }

    fn wiring(&self, code: Code) -> Wiring {
        let mut mapped = Vec::new();
        for (pattern, target) in self.configs_of(code.path).flat_map(|found| &found.1.mappers) {
            for specifier in code.specifiers().filter(|specifier| pattern.is_match(specifier)) {
                mapped.extend(resolve(
                    self.tree,
                    &paths::join("", &pattern.replace(specifier, target)),
                ));
            }
        }
        let mut uses = self.markup_runtimes(code.path);
        let mock = format!("__mocks__/{}", paths::file_name(code.path));
        uses.extend(
            Some(paths::join(paths::folder(code.path), &mock)).filter(|mock| self.tree.has(mock)),
        );
        let mut wiring = Wiring {
            uses,
            mapped,
            export_lines: self.export_lines(code).unwrap_or_default(),
            ..Wiring::default()
        };
        self.components.add_wiring(self.tree, code.path, &mut wiring);
        wiring
    }

    /// A relative path, as mocks and workers take it.
    fn modules_named<'s>(&self, from: &str, text: &'s str) -> Vec<(String, Option<&'s str>)> {
        let is_relative = text.starts_with("./") || text.starts_with("../");
        let found =
            is_relative.then(|| resolve(self.tree, &paths::join(paths::folder(from), text)));
        found.flatten().into_iter().map(|path| (path, None)).collect()
    }
}
