//! A Cargo package: its targets, and the files that each of them is built from.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::modules::{self, Modules};
use crate::base::paths;
use crate::facts::{Condition, Macro};
use crate::lang::strings;
use crate::lang::testing::Tree;

/// The kinds of target besides the library, each with its folder and the key that turns the search off.
const SEARCHED: &[(&str, &str, &str)] = &[
    ("bin", "src/bin", "autobins"),
    ("test", "tests", "autotests"),
    ("example", "examples", "autoexamples"),
    ("bench", "benches", "autobenches"),
];

pub struct Package {
    pub folder: String,
    pub name: String,
    pub manifest: Value,
    pub targets: Vec<Target>,
    /// The root of its build script.
    pub script: Option<String>,
    modules: OnceLock<Modules>,
    test_macros: OnceLock<FxHashSet<String>>,
}

pub struct Target {
    /// As its table in the manifest is named.
    pub kind: &'static str,
    pub name: String,
    pub root: String,
    /// A plain `cargo test` runs it.
    pub is_tested: bool,
    pub has_harness: bool,
    pub has_doctests: bool,
    /// Its `required-features`.
    pub condition: Condition,
}

/// Where a file hangs in a target.
#[derive(Clone)]
pub struct Place {
    pub target: usize,
    /// How the names of its tests start. Empty for the root, and where that is not known.
    pub prefix: String,
    /// Under which it is a part of the target.
    pub condition: Condition,
}

impl Target {
    fn new(kind: &'static str, name: &str, root: String, table: &Value) -> Self {
        let types = table.get("crate-type").or(table.get("crate_type"));
        let is_linkable = types.is_none_or(|types| {
            strings(types).any(|one| matches!(one, "lib" | "rlib" | "proc-macro"))
        });
        let features = strings(&table["required-features"]);
        Self {
            kind,
            name: name.to_owned(),
            root,
            is_tested: table["test"].as_bool().unwrap_or(!matches!(kind, "example" | "bench")),
            has_harness: table["harness"] != false,
            has_doctests: kind == "lib" && table["doctest"] != false && is_linkable,
            condition: Condition::All(
                features.map(|name| Condition::Name(format!("feature={name}"))).collect(),
            ),
        }
    }

    /// Whether a plain `cargo test` may leave it out.
    pub fn is_special(&self) -> bool {
        !self.is_tested || self.condition.holds(&|_| None).is_none()
    }

    pub fn flag(&self) -> String {
        if self.kind == "lib" {
            "--lib".to_owned()
        } else {
            format!("--{}={}", self.kind, self.name)
        }
    }
}

impl Package {
    /// How nextest's names for the tests at that place start: with the binary, and then the module.
    pub fn label_of(&self, place: &Place) -> String {
        let Target { kind, name, .. } = &self.targets[place.target];
        let binary = match *kind {
            "lib" => String::new(),
            "test" => format!("::{name}"),
            _ => format!("::{kind}/{name}"),
        };
        format!("{}{binary} {}", self.name, place.prefix)
    }

    pub fn new(tree: &dyn Tree, folder: &str, manifest: Value) -> Option<Self> {
        let (name, at) = (manifest["package"]["name"].as_str()?, |path| paths::join(folder, path));
        let library = at(manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs"));
        let mut targets = vec![Target::new("lib", name, library, &manifest["lib"])];
        for &(kind, home, automatic) in SEARCHED {
            let home = at(home);
            let found = tree.below(&home).iter().filter_map(|path| {
                let rest = &path[home.len() + 1..];
                let name = rest.strip_suffix("/main.rs").or(rest.strip_suffix(".rs"))?;
                (!name.contains('/') && !name.starts_with('.')).then(|| (name, path.clone()))
            });
            let found: Vec<_> =
                found.chain((kind == "bin").then(|| (name, at("src/main.rs")))).collect();
            let start = targets.len();
            for table in manifest[kind].as_array().into_iter().flatten() {
                let name = table["name"].as_str().unwrap_or("");
                let inferred = found.iter().find(|one| one.0 == name).map(|one| one.1.clone());
                let root = table["path"].as_str().map(at).or(inferred);
                targets.extend(root.map(|root| Target::new(kind, name, root, table)));
            }
            // In the edition of 2015, listing one target of a kind turns the search off.
            let is_2015 =
                manifest["package"].get("edition").is_none_or(|edition| edition == "2015");
            let searches = manifest["package"][automatic]
                .as_bool()
                .unwrap_or(!is_2015 || targets.len() == start);
            let listed = start..targets.len();
            for (name, root) in found.into_iter().filter(|_| searches) {
                if !targets[listed.clone()].iter().any(|own| own.name == name || own.root == root) {
                    targets.push(Target::new(kind, name, root, &Value::Null));
                }
            }
        }
        targets.retain(|target| tree.has(&target.root));
        let script = &manifest["package"]["build"];
        let script = (*script != false).then(|| at(script.as_str().unwrap_or("build.rs")));
        let script = script.filter(|path| tree.has(path));
        let (folder, name) = (folder.to_owned(), name.to_owned());
        Some(Self {
            folder,
            name,
            manifest,
            targets,
            script,
            modules: OnceLock::new(),
            test_macros: OnceLock::new(),
        })
    }

    pub fn roots(&self, kind: &str) -> impl Iterator<Item = &String> {
        self.targets.iter().filter(move |target| target.kind == kind).map(|target| &target.root)
    }

    pub fn is_procedural(&self) -> bool {
        self.manifest["lib"]["proc-macro"] == true || self.manifest["lib"]["proc_macro"] == true
    }

    /// A file that no `mod` names may be declared by a macro, in any target whose folder holds it.
    pub fn places(&self, tree: &dyn Tree, path: &str) -> Vec<Place> {
        if let Some(places) = self.modules(tree).places.get(path) {
            return places.clone();
        }
        let homes = || self.targets.iter().map(|target| paths::folder(&target.root));
        let home =
            homes().filter(|home| paths::is_inside(path, home)).max_by_key(|home| home.len());
        let targets = homes()
            .enumerate()
            .filter(|own| Some(own.1) == home && self.targets[own.0].has_harness);
        targets
            .map(|(target, _)| Place {
                target,
                prefix: String::new(),
                condition: Condition::Unknown,
            })
            .collect()
    }

    pub fn modules(&self, tree: &dyn Tree) -> &Modules {
        self.modules.get_or_init(|| Modules::of(tree, self.targets.iter().map(|it| &it.root)))
    }

    /// Whether it defines a macro of that name which declares tests, itself or through another.
    pub fn has_test_macro(&self, tree: &dyn Tree, name: &str) -> bool {
        let find = || {
            let files = tree.below(&self.folder).iter().filter(|path| path.ends_with(".rs"));
            let all = files.filter_map(|path| modules::items_for_tests(tree, path));
            let (mut callers, mut pending) = (FxHashMap::<&str, Vec<_>>::default(), Vec::new());
            for defined in all.flat_map(|items| &items.macros) {
                if let Macro::Rules { name, has_test, calls } = defined {
                    pending.extend(has_test.then_some(name.as_str()));
                    calls.iter().for_each(|it| callers.entry(it).or_default().push(name.as_str()));
                }
            }
            let mut found = FxHashSet::default();
            while let Some(name) = pending.pop() {
                found.insert(name.to_owned());
                pending.extend(callers.remove(name).unwrap_or_default());
            }
            found
        };
        self.test_macros.get_or_init(find).contains(name)
    }
}
