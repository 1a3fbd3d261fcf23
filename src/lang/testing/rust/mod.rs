//! `cargo test` and nextest: inline modules, integration tests and doctests.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::text::{bracketed, identifiers, occurrences, words};
use super::{Code, Conventions, Ecosystem, Tree, Wiring};
use crate::facts::{DeclFlags, SymbolKind};
use crate::lang::{parse_toml, paths};
use crate::runners::{Case, Runner, Suite, Target, TestFile};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["rust"],
    open: |tree| Box::new(Rust::new(tree)),
    markers: &["Cargo.toml"],
    is_project_file: |name| {
        matches!(
            name,
            "Cargo.toml" | "Cargo.lock" | "build.rs" | "rust-toolchain" | "rust-toolchain.toml"
        )
    },
    has_macros: true,
    ..Ecosystem::PLAIN
};

const DECLARING: &[&str] = &["fn", "let", "mut", "struct", "enum", "mod"];
/// What the words after a fence may be for rustdoc to compile the block.
const RUST_FENCES: &[&str] = &["rust", "no_run", "should_panic", "compile_fail", "test_harness"];

struct Rust<'t> {
    tree: &'t dyn Tree,
    /// By folder.
    packages: FxHashMap<&'t str, Package>,
    /// The attributes and derives that the repository defines, with the root of their crate.
    attributes: Vec<(String, String)>,
}

struct Package {
    library: Option<String>,
    is_procedural: bool,
    has_doctests: bool,
    binaries: Vec<String>,
    /// The root files of the integration tests, with their names.
    tests: Vec<(String, String)>,
}

impl Package {
    fn new(tree: &dyn Tree, folder: &str, manifest: &Value) -> Self {
        let at = |path: &str| paths::join(folder, path);
        let targets = |table: &str, home: &str, automatic: &str| {
            let listed = manifest[table].as_array().into_iter().flatten().filter_map(|target| {
                let name = target["name"].as_str()?;
                let path =
                    target["path"].as_str().map_or(format!("{home}/{name}.rs"), str::to_owned);
                Some((at(&path), name.to_owned()))
            });
            let home = at(home);
            let found = tree.below(&home).iter().filter_map(|path| {
                let rest = &path[home.len() + 1..];
                let name = rest.strip_suffix("/main.rs").or(rest.strip_suffix(".rs"))?;
                (!name.contains('/') && manifest["package"][automatic] != false)
                    .then(|| (path.clone(), name.to_owned()))
            });
            listed.chain(found).collect::<Vec<_>>()
        };
        let library = &manifest["lib"];
        let binaries = targets("bin", "src/bin", "autobins").into_iter().map(|target| target.0);
        Self {
            library: Some(at(library["path"].as_str().unwrap_or("src/lib.rs")))
                .filter(|path| tree.has(path)),
            is_procedural: library["proc-macro"] == true || library["proc_macro"] == true,
            has_doctests: library["doctest"] != false,
            binaries: binaries.chain([at("src/main.rs")]).filter(|path| tree.has(path)).collect(),
            tests: targets("test", "tests", "autotests"),
        }
    }
}

impl<'t> Rust<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let manifests = tree.paths().iter().filter(|path| paths::file_name(path) == "Cargo.toml");
        let packages: FxHashMap<_, _> = manifests
            .filter_map(|path| {
                let manifest = parse_toml(tree.read(path)?)
                    .ok()
                    .filter(|found| found.get("package").is_some())?;
                Some((paths::folder(path), Package::new(tree, paths::folder(path), &manifest)))
            })
            .collect();
        let mut attributes = Vec::new();
        for root in packages
            .values()
            .filter(|package| package.is_procedural)
            .flat_map(|package| &package.library)
        {
            for rest in tree.read(root).unwrap_or("").split("#[proc_macro_").skip(1) {
                let name =
                    rest.strip_prefix("derive(").or_else(|| Some(rest.split_once("pub fn ")?.1));
                let name = name.and_then(|name| name.split(['(', ')', ',']).next());
                attributes.extend(name.map(|name| (name.trim().to_owned(), root.clone())));
            }
        }
        attributes.sort_unstable();
        Self { tree, packages, attributes }
    }

    fn package_of<'p>(&self, path: &'p str) -> Option<(&'p str, &Package)> {
        paths::ancestors(path).find_map(|folder| Some((folder, self.packages.get(folder)?)))
    }

    fn is_integration_test(&self, path: &str) -> bool {
        self.package_of(path).is_some_and(|(folder, package)| {
            paths::is_inside(path, &paths::join(folder, "tests"))
                || package.tests.iter().any(|test| test.0 == path)
        })
    }

    fn example_lines<'s>(&self, path: &str, source: &'s str) -> impl Iterator<Item = &'s str> {
        let is_in_library = self.package_of(path).is_some_and(|(_, package)| {
            let root = package.library.as_deref().filter(|_| package.has_doctests);
            root.is_some_and(|root| paths::is_inside(path, paths::folder(root)))
                && !package.binaries.iter().any(|binary| binary == path)
        });
        let source = if is_in_library && !self.is_integration_test(path) { source } else { "" };
        let has_page = occurrences(source, "doc = include_str!(").any(|rest| {
            let page = rest.split('"').nth(1).map(|name| paths::join(paths::folder(path), name));
            page.and_then(|page| self.tree.read(&page)).is_some_and(|page| page.contains("```"))
        });
        // The examples of an included page belong to this file, and its text stands for them.
        has_page.then_some(source).into_iter().chain(fenced_code(source))
    }

    /// The crates of the repository's own attribute macros that the source uses.
    fn generators(&self, source: &str) -> Vec<String> {
        let mut roots = Vec::new();
        let source = if self.attributes.is_empty() { "" } else { source };
        for attribute in occurrences(source, "#[").map(bracketed) {
            let is_derive = attribute.contains("derive(");
            let head =
                if is_derive { attribute } else { attribute.split('(').next().unwrap_or("") };
            for word in words(head).filter(|_| attribute != "#[test]") {
                roots.extend(self.attributes.iter().filter(|own| own.0 == word).map(|own| &own.1));
            }
        }
        roots.sort_unstable();
        roots.dedup();
        roots.into_iter().cloned().collect()
    }
}

impl Conventions for Rust<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        let calls_macros = |flags: DeclFlags| flags.contains(DeclFlags::OPEN);
        // A module that calls macros may get tests from them, and its name selects them all.
        let cases: Vec<_> = code
            .symbols()
            .filter(|(_, symbol)| {
                symbol.flags.contains(DeclFlags::TEST)
                    || (symbol.kind == SymbolKind::Module
                        && symbol.key.contains("test")
                        && calls_macros(symbol.flags))
            })
            .map(|(symbol, found)| Case { symbol, name: found.qualified_name().replace('.', "::") })
            .collect();
        let package = self.package_of(code.path).map(|found| found.1);
        let is_root =
            package.is_some_and(|package| package.tests.iter().any(|test| test.0 == code.path));
        let has_main = code.symbols().any(|(_, symbol)| symbol.key == "main");
        let is_for_tests = self.is_integration_test(code.path)
            || matches!(paths::file_name(code.path), "tests.rs" | "test.rs");
        let is_open_ended =
            (is_for_tests && calls_macros(code.outline.symbols[0].flags)) || (is_root && has_main);
        let has_examples = self
            .tree
            .read(code.path)
            .is_some_and(|source| self.example_lines(code.path, source).next().is_some());
        (is_open_ended || has_examples || !cases.is_empty()).then(|| TestFile {
            cases,
            is_open_ended,
            has_examples,
            ..self.whole(code)
        })
    }

    fn whole(&self, code: Code) -> TestFile {
        let Some((folder, package)) = self.package_of(code.path) else {
            return TestFile::whole(Suite::new(Runner::Cargo, ""));
        };
        let is_integration = self.is_integration_test(code.path);
        let is_below = |name| paths::is_inside(code.path, &paths::join(folder, name));
        let target = match package.tests.iter().find(|test| test.0 == code.path) {
            Some((_, name)) => vec![format!("--test={name}")],
            None if is_integration => vec!["--test=*".to_owned()],
            None if is_below("examples") => vec!["--examples".to_owned()],
            None if is_below("benches") => vec!["--benches".to_owned()],
            None => {
                let kinds = [
                    ("--lib", package.library.is_some()),
                    ("--bins", !package.binaries.is_empty()),
                ];
                kinds.iter().filter(|kind| kind.1).map(|kind| kind.0.to_owned()).collect()
            }
        };
        TestFile {
            target: Target::Cargo {
                flags: target,
                path: code.path[folder.len()..].trim_start_matches('/').to_owned(),
            },
            // Cargo builds a package's programs for its integration tests to run.
            tools: if is_integration { package.binaries.clone() } else { Vec::new() },
            ..TestFile::whole(Suite::new(Runner::Cargo, folder))
        }
    }

    fn wiring(&self, code: Code) -> Wiring {
        let source = self.tree.read(code.path).unwrap_or("");
        let (home, package) = self.package_of(code.path).unzip();
        let folders = paths::ancestors(code.path).take_while(|&folder| Some(folder) != home);
        let parents = folders.flat_map(|folder| {
            [paths::join(folder, "mod.rs"), paths::join(folder, "lib.rs"), format!("{folder}.rs")]
        });
        let mut mentions = Vec::new();
        let mut lines = Vec::new();
        for (index, symbol) in code.symbols().filter(|(_, symbol)| symbol.kind == SymbolKind::Macro)
        {
            if lines.is_empty() {
                lines.extend(source.lines());
            }
            let body =
                lines.get(symbol.line as usize - 1..*symbol.lines().end() as usize).unwrap_or(&[]);
            let body = body.iter().copied().filter(|line| !line.trim_start().starts_with("//"));
            mentions.extend(identifiers(body, DECLARING).into_iter().map(|name| (index, name)));
        }
        if package.is_some_and(|package| package.is_procedural) {
            let quotes = ["quote!", "quote_spanned!"].map(|name| occurrences(source, name));
            let quoted = quotes.into_iter().flatten().map(bracketed);
            mentions.extend(identifiers(quoted, DECLARING).into_iter().map(|name| (0, name)));
        }
        let embeds = occurrences(source, "include_")
            .filter(|rest| rest.starts_with("include_str!") || rest.starts_with("include_bytes!"))
            .filter_map(|rest| bracketed(rest).rsplit('"').nth(1));
        Wiring {
            loads: parents.filter(|parent| self.tree.has(parent)).collect(),
            uses: self.generators(source),
            mentions,
            example_mentions: identifiers(self.example_lines(code.path, source), DECLARING),
            embeds: embeds.map(str::to_owned).collect(),
            ..Wiring::default()
        }
    }

    fn examples<'s>(&self, path: &str, source: &'s str) -> Vec<&'s str> {
        self.example_lines(path, source).collect()
    }
}

/// The lines of the doc comments' blocks that rustdoc compiles, each block's fence first.
fn fenced_code(source: &str) -> impl Iterator<Item = &str> {
    let has_block_comment = occurrences(source, "/*").any(|rest| rest[2..].starts_with(['!', '*']));
    let fences: Vec<_> = occurrences(source, "```").map(|rest| source.len() - rest.len()).collect();
    let start = match fences.first() {
        Some(_) if has_block_comment => 0,
        Some(&first) => source[..first].rfind('\n').unwrap_or(0),
        None => source.len(),
    };
    let end = fences.last().copied().unwrap_or(0);
    let (mut fence, mut in_block_comment, mut offset) = (None, false, start);
    let lines = source[start..].split('\n').map_while(move |line| {
        // After the last fence only a block that it left open has more code.
        if offset > end && fence.is_none() {
            return None;
        }
        offset += line.len() + 1;
        let line = line.trim_ascii();
        in_block_comment = (in_block_comment || line.starts_with("/*!") || line.starts_with("/**"))
            && !line.ends_with("*/");
        let comment = line.strip_prefix("///").or_else(|| line.strip_prefix("//!"));
        let Some(text) = comment.or(in_block_comment.then_some(line)) else { return Some(None) };
        let text = text.trim_ascii();
        Some(match (text.strip_prefix("```"), fence) {
            (Some(_), Some(_)) => {
                fence = None;
                None
            }
            (Some(info), None) => fence.insert(is_rust_fence(info)).then_some(info),
            (None, Some(true)) if !text.starts_with("//") => Some(text),
            (None, _) => None,
        })
    });
    lines.flatten()
}

fn is_rust_fence(info: &str) -> bool {
    info.split([',', ' ', '`']).filter(|word| !word.is_empty()).all(|word| {
        RUST_FENCES.contains(&word)
            || word.starts_with("edition")
            || word.starts_with("ignore-")
            || word.starts_with('E')
    })
}
